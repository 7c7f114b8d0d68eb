"""Bash's cosmetic edits, real changes and declarations."""

import pytest
from language_support import assert_cosmetic, assert_real_change, outline, touched

COSMETIC = [
    ("f(){\nls a\n}", "# Why.\nf() {\n\n  ls   a  # why\n}"),
    ("if a; then b; fi", "if a\nthen\n  b\nfi"),
    ("a|b&&c", "a |\n  b &&\n  c"),
    ("a b c", "a \\\n  b \\\n  c"),
    ("a >b", "a > b"),
]
CHANGES = [
    ("a=b", "a= b"),
    ("a b", "a\nb"),
    ("a 2>b", "a 2 >b"),
    ("a &>b", "a & >b"),
    ("a $b$c", "a $b $c"),
    ("a b#c", "a b #c"),
    ("a '$b'", 'a "$b"'),
    ('a "b c"', 'a "b  c"'),
    ("a {b,c}", "a {b, c}"),
    ("a ${b:- c}", "a ${b:-c}"),
    ("a b \\\n c", "a b\\\nc"),
    ("a \\\n b", "a \\\n# why\n b"),
    ("a \\\n b", "a \\\n\n b"),
    ("a <<A\nb\nA", "a <<A\n  b\nA"),
    ("a <<A\n# b\nA", "a <<A\n# c\nA"),
    ("a <<A\n$b\nA", "a <<'A'\n$b\nA"),
    ("[[ $a =~ (b c) ]]", "[[ $a =~ (b  c) ]]"),
    ("#!/bin/sh\na", "#!/bin/bash\na"),
    ("a", "# shellcheck disable=SC2086\na"),
    ("#SBATCH --nodes=1\na", "#SBATCH --nodes=2\na"),
    ('# Usage: a\ngrep "^#" "$0"', '# Usage: b\ngrep "^#" "$0"'),
]
SOURCE = """\
export LIMIT=1
retries=2
deploy() { echo 3; }
function _check { echo 4; }
"""


@pytest.mark.parametrize(("old", "new"), COSMETIC)
def test_cosmetic_edits(old, new):
    assert_cosmetic("a.sh", old, new)


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_real_changes(old, new):
    assert_real_change("a.sh", old, new)


def test_declarations():
    assert outline("a.sh", SOURCE) == ["LIMIT", "(retries)", "deploy", "(_check)"]


@pytest.mark.parametrize(("old", "new", "name"), [("=1", "=9", "LIMIT"), ("echo 3", "echo 9", "deploy")])
def test_an_edit_touches_only_its_declarations(old, new, name):
    assert touched("a.sh", SOURCE, SOURCE.replace(old, new)) == [name]
