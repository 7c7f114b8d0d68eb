import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import doc, ids

from memobank.support.globs import compile_globs, escape


def matches(globs, path):
    return compile_globs("/r", globs.split(" ")).matches(f"/r/{path}")


@pytest.mark.parametrize(
    ("globs", "inside", "outside"),
    [
        ("*.ts", "a.ts .a.ts", "src/a.ts a.tsx"),
        ("src/*", "src/a src/.env", "src/a/b"),
        ("src/**", "src/a src/a/b/.c", "src srcs/a"),
        ("**/*.py", "a.py a/b/c.py", "a.pyc"),
        ("src/**/test_?.py", "src/test_a.py src/x/y/test_b.py", "src/test_ab.py"),
        ("src/**.py", "src/a.py src/a/b.py", "a.py"),
        ("{src,lib}/*.{ts,tsx}", "src/a.ts lib/b.tsx", "bin/a.ts"),
        ("src ./lib/ /bin", "src/a/b lib/a bin/a", "srcs/a x/src/a"),
        ("!src/gen src/**", "src/a", "src/gen/a"),
        ("app/[id]/**", "app/[id]/a app/i/a", "app/x/a"),
        ("app/[user-id]/** app/[[...slug]]/*", "app/[user-id]/a app/[[...slug]]/a", "lib/a"),
        ("src/auth.py#Token.check", "src/auth.py", "src/other.py"),
    ],
)
def test_dialect(globs, inside, outside):
    assert [path for path in f"{inside} {outside}".split() if matches(globs, path)] == inside.split()


def test_hostile_globs_finish():
    assert not matches("*a" * 40 + "b", "a" * 200)
    assert not matches("**/a/" * 30 + "b", "a/" * 100 + "c")


def test_closest_wins(make):
    globs = {
        "z-exact": "src/pay/a.py",
        "y-deep": "src/pay/**",
        "x-long": "src/**/a.py",
        "b": "src/**",
        "a": "**",
    }
    files = {path: text for id, glob in globs.items() for path, text in doc(id, [glob]).items()}
    project = make(files | doc("c", ["**", "src/**"]))
    assert ids(project.json("resolve", "src/pay/a.py")) == ["z-exact", "y-deep", "x-long", "b", "c", "a"]


segments = st.lists(st.sampled_from(["a", "b", "*", "?", "a*", "*b", "*a*", "**"]), min_size=1, max_size=5)
paths = st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=5).map("/".join)


@given(segments, paths)
def test_agrees_with_a_regular_expression(parts, path):
    pieces = ["([^/]+/)*" if p == "**" else p.replace("?", "[^/]").replace("*", "[^/]*") + "/" for p in parts]
    ending = "[^/]+/" if parts[-1] == "**" else "" if re.search(r"[*?]", parts[-1]) else ".*"
    assert matches("/".join(parts), path) == bool(re.fullmatch("".join(pieces) + ending, f"{path}/"))


@given(st.lists(st.text("ab[]{},*?!-^", min_size=1, max_size=6), min_size=1, max_size=3).map("/".join))
def test_an_escaped_path_matches_itself_and_no_text_raises(path):
    matches(path, "a/b")
    if "[" not in path or not re.search(r"[*?]", path):
        assert matches(escape(path), path)
