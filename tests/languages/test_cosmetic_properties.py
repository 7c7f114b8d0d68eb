"""Random edits: those that keep the meaning are cosmetic, and no others are."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from memobank.languages.base import language_of
from memobank.languages.compare import declarations, is_cosmetic

SAMPLES = {
    "py": "class Pool:\n    def take(self, n=1):\n        return a[n] + b * 2 if n < 3 else -a\n",
    "js": "export class Pool {\n  take(n = 1) { return n < 3 ? a[n] + b * 2 : -a; }\n}\n",
    "ts": "export class Pool {\n  take(n: number = 1) { return n < 3 ? a[n] + b * 2 : -a; }\n}\n",
    "go": "package a\nfunc (p *Pool) take(n int) int { if n < 3 { return a[n] + b * 2 }; return -a }\n",
    "rs": "impl Pool { pub fn take(&self, n: u8) -> u8 { if n < 3 { a[n] + b * 2 } else { -a } } }\n",
    "java": "class Pool { int take(int n) { return n < 3 ? a[n] + b * 2 : -a; } }\n",
    "c": "int take(int n) { return n < 3 ? a[n] + b * 2 : -a; }\n",
    "cpp": "struct Pool { int take(int n) { return n < 3 ? a[n] + b * 2 : -a; } };\n",
    "cs": "class Pool { int Take(int n) { return n < 3 ? a[n] + b * 2 : -a; } }\n",
    "kt": "fun take(n: Int): Int { return if (n < 3) a[n] + b * 2 else -a }\n",
    "php": "<?php function take($n) { return $n < 3 ? $a[$n] + $b * 2 : -$a; }\n",
    "rb": "def take(n)\n  n < 3 ? a[n] + b * 2 : -a\nend\n",
    "scala": "def take(n: Int): Int = if (n < 3) a(n) + b * 2 else -a\n",
    "sh": "take() { echo a + b; }\n",
    "sol": "contract Pool { function take(int n) public { return n < 3 ? a[n] + b * 2 : -a; } }\n",
    "swift": "func take(n: Int) -> Int { return n < 3 ? a[n] + b * 2 : -a }\n",
}
ENDINGS = st.sampled_from(list(SAMPLES))
PROSE = st.text("abc é😀'\"({;", max_size=20)
JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(max_size=3), values, max_size=3),
)


def reformatted(ending, data):
    """Add a comment and a line break after some opening brackets, where every language allows them."""
    marker = language_of(f"a.{ending}").comment_markers.line[0]
    result = ""
    brackets = "{" if ending == "sh" else "([{"  # the `()` after the name of a shell function is one sign
    for character in SAMPLES[ending]:
        result += character
        if character in brackets and data.draw(st.booleans()):
            result += f" {marker} {data.draw(PROSE)}\n"
    return result.encode()


@given(ENDINGS, st.data())
def test_swapping_any_two_different_tokens_is_a_change(ending, data):
    pieces = re.split(r"(\w+|[-+*<])", SAMPLES[ending])
    token_places = st.sampled_from(range(1, len(pieces), 2))
    first = data.draw(token_places)
    second = data.draw(token_places)
    pieces[first], pieces[second] = pieces[second], pieces[first]

    same = is_cosmetic(f"a.{ending}", SAMPLES[ending].encode(), "".join(pieces).encode())

    assert same == (pieces[first] == pieces[second])


@given(ENDINGS, st.data())
def test_comments_and_line_breaks_in_brackets_are_cosmetic(ending, data):
    assert is_cosmetic(f"a.{ending}", SAMPLES[ending].encode(), reformatted(ending, data))


@given(ENDINGS, st.data())
def test_layout_changes_only_the_line_of_a_declaration(ending, data):
    before = declarations(f"a.{ending}", SAMPLES[ending].encode())
    after = declarations(f"a.{ending}", reformatted(ending, data))

    no_lines = {"line": 0, "last_line": 0}
    assert [each._replace(**no_lines) for each in before] == [each._replace(**no_lines) for each in after]


@given(ENDINGS, st.binary(max_size=8), st.integers(0, 60))
def test_any_bytes_in_a_file_give_an_answer(ending, noise, place):
    sample = SAMPLES[ending].encode()
    damaged = sample[:place] + noise + sample[place:]

    if is_cosmetic(f"a.{ending}", sample, damaged):
        assert declarations(f"a.{ending}", damaged)


@given(st.lists(st.sampled_from(["+", "*", "&&", "==", "|"]), min_size=2, max_size=4), st.data())
def test_typescript_parentheses_are_cosmetic_only_if_they_keep_the_grouping(operators, data):
    operands = [data.draw(st.sampled_from(["a", "a!", "a!.b", "!a", "await f<T>()"])) for _ in range(5)]
    grouped = data.draw(st.integers(0, len(operators) - 1))

    def expression(opening, closing):
        terms = list(operands)
        terms[grouped] = opening + terms[grouped]
        terms[grouped + 1] += closing
        code = terms[0]
        for operator, term in zip(operators, terms[1:], strict=False):
            code += f" {operator} {term}"
        return f"v = {code}".encode()

    rank = ["&&", "|", "==", "+", "*"].index
    own_rank = rank(operators[grouped])
    holds_left = grouped == 0 or rank(operators[grouped - 1]) < own_rank
    holds_right = grouped == len(operators) - 1 or rank(operators[grouped + 1]) <= own_rank

    if is_cosmetic("a.ts", expression("", ""), expression("(", ")")):
        assert holds_left
        assert holds_right


@given(JSON_VALUES, JSON_VALUES)
def test_json_is_cosmetic_only_for_the_same_value(old, new):
    same = is_cosmetic("a.json", json.dumps(old).encode(), json.dumps(new, indent=2).encode())

    assert same == (json.dumps(old) == json.dumps(new))
