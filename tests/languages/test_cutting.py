"""A file is parsed only around an edit. The answers are those of reading the whole file."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memobank.drift.alterations import Interest, alterations_of
from memobank.drift.changed_file import ChangedFile
from memobank.drift.contents import Contents
from memobank.drift.evidence import find_evidence
from memobank.drift.verdict import RealChange
from memobank.languages.base import language_of
from memobank.languages.compare import cut_up, is_cosmetic, parses

SAMPLES = {
    "ts": """\
import { give } from 'a';

// @ts-ignore

export const TEXT = `one

const two = 2;

const three = 3;

const four = 4;

five`;

/* const old = 1;

const older = 2; */
function other() { return take(1) }

@sealed

class Pool {
  take(n) { give(n);

return TEXT; }
}

other();

// why
(give)(Pool);

export function take(a: number): void;

export function take(a) { return a }
""",
    "go": """\
package a

const TEXT = `one

var two = 2

var three = 3

var four = 4

five`

type Pool struct{ size int }

//go:noinline

func (p *Pool) take(n int) { give(n)

give(TEXT) }

func other() { take(1) }

var last = Pool{}
""",
    "py": '''\
import give

TEXT = """one

two = 2

three = 3

four = 4

five"""

@sealed

class Pool:
    def take(self, n):  # noqa
        return give(n, TEXT)

if give:
    other = take(1)

else:
    other = 2

def take(a): return a

last = Pool()
''',
}
NAMES = ["TEXT", "Pool", "take", "Pool.take", "other", "two", "older"]
EDITS = ["", " ", "\n", "\n\n", ";", "x", "take", "()", "/*", "*/", "`", '"""', "// a\n", "# a\n"]


def answers(path, old, new):
    contents = Contents(lambda _path, blob, _limit: {"old": old, "new": new}[blob], cache=None)
    change = RealChange(path, "old", "new", 1)
    file = ChangedFile(change, contents, NAMES)
    interests = [Interest(name, True, True, [file], NAMES, NAMES) for name in NAMES]
    alterations = [list(alterations_of(interest, [file], [file])) for interest in interests]
    return alterations, find_evidence(NAMES, [change], contents)


@given(st.sampled_from(list(SAMPLES)), st.data())
def test_sections_give_the_answers_of_the_whole_file(ending, data):
    pieces = re.findall(r'"""|\w+|\n|.', SAMPLES[ending])
    for _ in range(data.draw(st.integers(1, 2))):
        place = data.draw(st.integers(0, len(pieces) - 1))
        pieces[place : place + data.draw(st.integers(0, 1))] = [data.draw(st.sampled_from(EDITS))]
    edit = path, old, new = f"/a.{ending}", SAMPLES[ending].encode(), "".join(pieces).encode()
    assert len(cut_up(path, old)) > 4
    assert b"".join(cut_up(path, new)) == new

    cosmetic, about_names = is_cosmetic(*edit), answers(*edit)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(language_of(path)), "can_be_cut", lambda *_: False)
        assert cosmetic == is_cosmetic(*edit)
        if parses(path, new):
            assert about_names == answers(*edit)


def test_a_cut_inside_a_string_hides_no_edit():
    old = b"const tick = '`';\n\nconst TEXT = `one\n\nf(a)\n\nf(b)\n\nf(c)\n\nthe usual words\n\nlast`;\n"
    assert b"f(b)\n\n" in cut_up("/a.ts", old)

    assert not is_cosmetic("/a.ts", old, old.replace(b"f(b)", b"f( b )"))
    (text, *_), _ = answers("/a.ts", old, old.replace(b"usual", b"same"))
    assert [each.kind for each in text] == ["declaration"]


@pytest.mark.parametrize(
    ("path", "old"),
    [
        ("/a.ts", b"const TEXT = `Say:\n\\`\\`\\`\n\nf(a)\n\nf(b)\n\nf(c)\n\\`\\`\\`\n`;\n"),
        ("/a.go", b"package a\n\n// a `\nconst TEXT = `\n\nvar a = f(b)\n\nvar c = 1\n`\n"),
        ("/a.py", b'QUOTES = \'"""\'\nTEXT = """\n\nf(a)\n\nf(b)\n\nf(c)\n"""\n'),
    ],
)
def test_an_edit_to_code_inside_a_string_changes_the_string(path, old):
    assert any(b"f(b)" in each and b"TEXT" not in each for each in cut_up(path, old))

    (text, *_), _ = answers(path, old, old.replace(b"f(b)", b"f(x)"))
    assert [each.kind for each in text] == ["declaration"]


def test_a_semicolon_counts_if_the_next_section_could_continue_its_statement():
    old = b"a;\n\nb;\n\nc = d;\n\n// why\n(e)();\n\nf;\n"

    assert not is_cosmetic("a.js", old, old.replace(b"d;", b"d"))
    assert is_cosmetic("a.js", old, old.replace(b"b;", b"b"))


@pytest.mark.parametrize(
    ("ending", "head"), [("go", 'package a\n\nimport "C"'), ("py", "# Databricks notebook source\nimport a")]
)
def test_the_head_of_a_file_can_make_a_distant_comment_count(ending, head):
    line = "\n\nvar b = 1 // why" if ending == "go" else "\n\nb = 1  # why"
    old = head + line * 5

    assert not is_cosmetic(f"a.{ending}", old.encode(), f"{old} not".encode())


@pytest.mark.parametrize(("code", "counts"), [('f("// Output: b")', False), ("f()\n// Output: b", True)])
def test_comments_count_in_go_only_beside_the_real_output_of_an_example(code, counts):
    old = f"package a\n\n// why\nfunc Example() {{\n{code}\n}}\n".encode()

    assert is_cosmetic("a.go", old, old.replace(b"why", b"how")) != counts
