"""An exported glob matches all that ours does, however a vendor reads it."""

import fnmatch
import re

import pathspec
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from memobank.base.globs import compile_globs
from memobank.exports.portable_globs import portable_globs
from memobank.exports.vendors import VENDORS

TOP = "/no/such/repo"

# Each segment of a glob, with names that it matches.
SEGMENTS = {
    "a": ["a"],
    "*": ["a", "b.py", "x y"],
    "**": ["", "a", "a/b"],
    "*.{py,ts}": ["b.py", ".ts"],
    "?b": ["ab", ",b"],
    "a**b": ["ab", "a/x/b"],
    "[id]": ["[id]", "i"],
    "[id].[jt]s": ["[id].js", "d.[jt]s"],
    "[[...all]]": ["[[...all]]", "a]"],
    "[!a]x": ["bx", "[!a]x"],
    "[z-a]": ["[z-a]"],
    "[open": ["[open"],
    "(shop)": ["(shop)"],
    "{{name}}": ["{{name}}"],
    "a,b": ["a,b"],
    "#a: 'b\"": ["#a: 'b\""],
    "- é": ["- é"],
    "@ a": ["@ a"],
    "& ": ["& "],
}
BASES = ["", "/a", "/a/[id]", "/!x*"]


@st.composite
def glob_and_path(draw):
    segments = draw(st.lists(st.sampled_from(list(SEGMENTS)), min_size=1, max_size=4))
    names = [draw(st.sampled_from(SEGMENTS[segment])) for segment in segments]
    names += draw(st.sampled_from([[], ["below.py"]]))
    return "/".join(segments) + draw(st.sampled_from(["", "/"])), "/".join(filter(None, names))


def header_globs(vendor, globs):
    """Read a header as its vendor does."""
    lines = VENDORS[vendor].header(globs)
    if vendor in ("cursor", "windsurf"):
        return next(line for line in lines if line.startswith("globs:")).removeprefix("globs: ").split(",")
    header = yaml.safe_load("\n".join(lines))
    if vendor == "copilot":
        return header["applyTo"].split(",")
    value = header["paths" if vendor == "claude" else "fileMatchPattern"]
    return value if isinstance(value, list) else [value]


def strictly_matches(segments, names):
    """The narrowest usual reading: from the root, with no folder standing for its files."""
    if not segments or not names:
        return not segments and not names
    if segments[0] == "**":
        if len(segments) == 1:
            return True
        return any(strictly_matches(segments[1:], names[skip:]) for skip in range(len(names)))
    return fnmatch.fnmatchcase(names[0], segments[0]) and strictly_matches(segments[1:], names[1:])


def any_matches(globs, path):
    return any(strictly_matches(glob.strip().split("/"), path.split("/")) for glob in globs)


@settings(max_examples=1500)
@given(glob_and_path(), st.sampled_from(BASES), st.integers(0, 3))
def test_a_translated_glob_never_matches_less(case, base, depth):
    glob, path = case
    ours = compile_globs(TOP + base, [glob, "!a/a/**"])
    whole_path = f"{TOP}{base}/{path}"
    # The repository may start above the spec's slice, or deep inside what it governs.
    names = whole_path.removeprefix(f"{TOP}/").split("/")
    depth = min(depth, len(names) - 1)
    inside = "/".join(names[depth:])
    if not path or not ours.matches(whole_path):
        return

    globs = portable_globs(ours, "/".join([TOP, *names[:depth]])).globs
    for vendor in VENDORS:
        assert any_matches(header_globs(vendor, globs), inside), (vendor, globs)
    assert pathspec.GitIgnoreSpec.from_lines(header_globs("claude", globs)).match_file(inside)
    assert not re.search(r"""[{}(),!#:"'\\]""", "".join(globs))


@settings(max_examples=500)
@given(glob_and_path(), glob_and_path(), st.sampled_from(BASES))
def test_a_glob_that_matches_more_says_so(case, other, base):
    ours = compile_globs(TOP + base, [case[0], "!a/a/**"])
    scope = portable_globs(ours, TOP)
    for path in (case[1], other[1], f"a/a/{case[1]}"):
        inside = f"{base}/{path}".strip("/")
        if inside and any_matches(scope.globs, inside) and not ours.matches(f"{TOP}/{inside}"):
            assert scope.excluded or scope.inexact


@pytest.mark.parametrize(
    ("ours", "top", "expected"),
    [
        (["src/*.{ts,tsx}"], "", ["src/*.ts", "src/*.tsx"]),
        (["src/auth.py#Token.check"], "", ["src/auth.py"]),
        (["src/new"], "", ["src/new", "src/new/**"]),
        (["app/[id]/**"], "", ["app/[id]/**", "app/?id?/**"]),
        (["**/*.py", "api/**/*.py"], "", ["**/*.py"]),
        (["*/src/*.py", "web/**"], "/api", ["src/*.py"]),
        (["**/*.py", "!api"], "/api", []),
        (["../other/**"], "", []),
        ([f"src/{number}/{'a' * 40}.py" for number in range(400)], "", ["src/**"]),
    ],
)
def test_translations(ours, top, expected):
    assert portable_globs(compile_globs(TOP, ours), TOP + top).globs == expected
