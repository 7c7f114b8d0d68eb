"""Our dialect of globs."""

import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import doc, ids

from memobank import MemobankError
from memobank.base.globs import compile_globs, escape, union

LONG = 100_000


def compiled(globs):
    """Compile globs that are written with spaces between them."""
    return compile_globs("/r", globs.split(" "))


def matches(globs, path):
    return compiled(globs).matches(f"/r/{path}")


@pytest.mark.parametrize(
    ("globs", "inside", "outside"),
    [
        ("*.ts", "a.ts .a.ts", "src/a.ts a.tsx"),
        ("src/*", "src/a src/.env", "src/a/b"),
        ("src/**", "src/a src/a/b/.c", "src srcs/a"),
        ("**/*.py", "a.py a/b/c.py", "a.pyc"),
        ("src/**/test_?.py", "src/test_a.py src/x/y/test_b.py", "src/test_ab.py"),
        ("src/**.py", "src/a.py src/a/b.py", "a.py"),
        ("a**z", "az abz a/z ab/c/dz", "ab b/z"),
        ("{src,lib}/*.{ts,tsx}", "src/a.ts lib/b.tsx", "bin/a.ts"),
        ("{a,{b,c}d}.py", "a.py bd.py cd.py", "b.py ad.py"),
        ("*.{ts} {{name}}/*", "a.ts {{name}}/a", "name/a"),
        ("src ./lib/ /bin", "src/a/b lib/a bin/a", "srcs/a x/src/a"),
        ("src/../lib/*", "lib/a", "src/a src/lib/a"),
        (r"src\*.py app/\[id\]/*", "src/a.py app/[id]/a", "a.py"),
        ("!src/gen src/**", "src/a", "src/gen/a"),
        ("app/[id]/**", "app/[id]/a app/i/a", "app/x/a"),
        ("[id].[jt]s", "[id].js i.ts", "[id].cs"),
        ("app/[user-id]/** app/[[...slug]]/*", "app/[user-id]/a app/[[...slug]]/a", "lib/a"),
        ("src/auth.py#Token.check", "src/auth.py", "src/other.py"),
        ("src/C#Code", "src/C#Code/a", "src/C"),
    ],
)
def test_dialect(globs, inside, outside):
    matching = [path for path in f"{inside} {outside}".split() if matches(globs, path)]
    assert matching == inside.split()


def test_many_stars_in_a_name_finish():
    assert not matches("*a" * 40 + "b", "a" * 200)


def test_many_double_stars_finish():
    assert not matches("**/a/" * 30 + "b", "a/" * 100 + "c")


@pytest.mark.parametrize("unit", ["[", "{", "}", ".", "#", "a/", "***/", "**a/", ".{a}", "\\"])
def test_a_long_run_finishes(unit):
    assert not matches(unit * LONG + "x", "a/b")


def test_braces_that_are_nested_deep_finish():
    assert not matches("{" * LONG + "a,b" + "}" * LONG, "a")


def test_too_many_alternatives_in_one_pair_of_braces_are_refused():
    with pytest.raises(MemobankError, match="over 1,000 patterns"):
        compiled("{" + "a," * 1000 + "b}")


def test_closest_wins(make):
    project = make(
        doc("z-exact", ["src/pay/a.py"])
        | doc("y-deep", ["src/pay/**"])
        | doc("x-long", ["src/**/a.py"])
        | doc("b", ["src/**"])
        | doc("c", ["**", "src/**"])
        | doc("a", ["**"])
    )
    assert ids(project.json("resolve", "src/pay/a.py")) == ["z-exact", "y-deep", "x-long", "b", "c", "a"]


def test_the_best_pattern_of_a_union_is_not_an_excluded_one():
    globs = union([compiled("src/gen/** !src/gen/api.py"), compiled("src/**")])
    assert globs.best("/r/src/gen/api.py").typed == "src/**"


def test_an_excluded_pattern_does_not_widen_the_anchor_of_another_list():
    globs = union([compiled("src/** !src/a.py"), compiled("src/a.py#check")])
    assert globs.anchors("/r/src/a.py") == ["check"]


def test_a_glob_for_the_whole_file_wins_over_an_anchor():
    assert compiled("src/** src/a.py#check").anchors("/r/src/a.py") == []


def test_an_excluded_folder_can_be_reached_only_through_another_list():
    without_vendor = compiled("** !vendor")
    assert not without_vendor.may_match_below("/r/vendor")
    assert union([without_vendor, compiled("vendor/a.py")]).may_match_below("/r/vendor")


def test_a_narrowed_pattern_keeps_only_its_own_exclusions():
    globs = union([compiled("src/** !src/a"), compiled("src/* !src/b")])
    narrowed = globs.narrowed_to(globs.includes[0])
    assert not narrowed.matches("/r/src/a")
    assert narrowed.matches("/r/src/b")


segment_lists = st.lists(
    st.sampled_from(["a", "b", "*", "?", "a*", "*b", "*a*", "**"]), min_size=1, max_size=5
)
names = st.text("ab", min_size=1, max_size=3)
paths = st.lists(names, min_size=1, max_size=5).map("/".join)


def as_regular_expression(segments):
    """Translate a glob, for a path that has a slash after its last name too."""
    expression = ""
    for segment in segments:
        if segment == "**":
            expression += "([^/]+/)*"
        else:
            expression += segment.replace("?", "[^/]").replace("*", "[^/]*") + "/"

    if segments[-1] == "**":
        return expression + "[^/]+/"
    if segments[-1].isalpha():
        return expression + ".*"
    return expression


@given(segment_lists, paths)
def test_agrees_with_a_regular_expression(segments, path):
    expected = re.fullmatch(as_regular_expression(segments), f"{path}/")
    assert matches("/".join(segments), path) == bool(expected)


glob_lists = st.lists(st.sampled_from(["**", "a", "a/b", "!a", "!a/b", "!b"]), max_size=3).map(" ".join)


@given(glob_lists, glob_lists, glob_lists, st.sampled_from(["a/a", "a/b", "b/a"]))
def test_a_union_matches_what_one_of_its_lists_matches(first, second, third, path):
    first_two = union([compiled(first), compiled(second)])
    all_three = union([first_two, compiled(third)])
    expected = matches(first, path) or matches(second, path) or matches(third, path)
    assert all_three.matches(f"/r/{path}") == expected


odd_names = st.text("ab[]{},*?!-^", min_size=1, max_size=6)
odd_paths = st.lists(odd_names, min_size=1, max_size=3).map("/".join)


@given(odd_paths)
def test_no_text_makes_matching_raise(glob):
    matches(glob, "a/b")


@given(odd_paths)
def test_an_escaped_path_matches_itself(path):
    assume("[" not in path or not re.search(r"[*?]", path))
    assert matches(escape(path), path)


@pytest.mark.parametrize("path", ["two\nlines/a.py", "back\\slash.py", " first/a.py", "last "])
def test_an_escaped_path_survives_a_header(path):
    glob = escape(path)
    assert glob == glob.strip()
    assert glob.splitlines() == [glob]
    assert matches(glob, path)
