"""A block is read only when a comparison needs it. The answers are those of reading the whole file."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.languages.base import language_of
from memobank.languages.compare import declarations, is_cosmetic

SCRIPT = """
export const table = { take(n) { if (n) { return 'é' + n; } } // why
};
export class Pool {
  take(n) { for (const a of n) { try { give(a, `${() => { b; }}`); } catch { } } } // how
  give = (a) => { return (a); };
}
"""
GO = """
func (p *Pool) take(n int) int {
    if n < 3 { for { give("é", ``) } } // why
    return n
}
var give = func(a string) { b(a) }
"""
SAMPLES = [
    ("js", SCRIPT),
    ("ts", f"namespace Outer {{ {SCRIPT} }}\ndeclare global {{ function f(): void; }}"),
    ("tsx", SCRIPT + "const View = () => { return <a b={() => { c; }}> d </a>; };"),
    ("go", f"package a\n{GO}"),
    ("go", f'package a\nimport "C"\n{GO}'),
    ("go", f"package a\n{GO}func Example() {{\n  {{ a() }}\n  // Output: b\n}}\n"),
    ("rs", "struct Pool;\nimpl Pool { fn take(n: u8) { if n < 3 { 'a: { b(n); } } else { c!{ d, } } } }"),
    ("java", 'class Pool { Pool() { { a(); } } int take(int n) { if (n < 3) { b("é"); } return n; } }'),
    ("cs", "class Pool { int Size { get { return a; } } void Take() {\n#if A\n { b(); }\n#endif\n} }"),
]
EDITS = [
    "",
    " ",
    "\n",
    ";",
    ",",
    "x",
    "(",
    "}",
    "{ }",
    "/* a */",
    "// a\n",
    "// @ts-ignore NOSONAR rustfmt\n",
]


def answers(path, versions):
    """Number each form by the first that is equal to it."""
    found = [declarations(path, version) for version in versions]
    declared = [each for version in found for each in version or ()]
    forms = [each.form for each in declared] + [each.signature for each in declared]
    forms += [language_of(path).normal_form(version) for version in versions]
    return (
        [version is None for version in found],
        [each._replace(form="", signature="") for each in declared],
        [forms.index(form) for form in forms],
    )


@given(st.sampled_from(SAMPLES), st.data())
def test_folded_blocks_give_the_answers_of_the_whole_file(sample, data):
    ending, source = sample
    pieces = re.findall(r"\w+|\s+|.", source)
    versions = [source.encode()]
    for _ in range(4):
        edited = list(pieces)
        place = data.draw(st.integers(0, len(pieces) - 1))
        edited[place : place + data.draw(st.integers(0, 1))] = [data.draw(st.sampled_from(EDITS))]
        versions.append("".join(edited).encode())
    path = f"a.{ending}"
    assert declarations(path, versions[0])

    folded = answers(path, versions)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(language_of(path)), "block_kind", "")
        assert folded == answers(path, versions)


def test_a_token_that_is_missing_inside_a_block_is_a_parse_error():
    assert declarations("a.js", b"function f() { g((a)); }")
    assert declarations("a.js", b"function f() { g((a); }") is None


def test_an_edit_is_found_below_the_deepest_fold():
    def nested(code):
        return f"function f() {'{ if (a) ' * 300}{code}{' }' * 300}".encode()

    assert is_cosmetic("a.js", nested("b + c"), nested("b+c"))
    assert not is_cosmetic("a.js", nested("b + c"), nested("b - c"))
