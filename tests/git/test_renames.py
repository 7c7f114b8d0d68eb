"""Which added file is which removed file: the matcher alone, and then every feature that asks it."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import doc

from memobank.git import renames
from memobank.git.blobs import blob_id
from memobank.git.renames import MOST_CANDIDATES, Renames


def matcher(removed, added, reads=None):
    """Both sides give each file's text, or None for a file that cannot be read."""
    texts = removed | added

    def blobs(side):
        return {path: blob_id((path if text is None else text).encode()) for path, text in side.items()}

    def read(paths, limit):
        if reads is not None:
            reads.extend(paths)
        return [None if texts[path] is None else texts[path].encode()[:limit] for path in paths]

    return Renames(blobs(removed), blobs(added), read)


def pairs(removed, added):
    found = matcher(removed, added)
    return {old: found.new_path(old) for old in removed if found.new_path(old)}


def lines(letters):
    return "".join(f"{letter}\n" for letter in letters)


@pytest.mark.parametrize(
    ("new", "is_renamed"),
    [("abxy", True), ("axyz", False), ("ab", True), ("a", False), ("abcdwxyz", True), ("abcdvwxyz", False)],
)
@pytest.mark.parametrize("new_path", ["/b/old.py", "/b/new.ts"])
def test_half_of_the_longer_file_must_be_shared(new, is_renamed, new_path):
    assert bool(pairs({"/a/old.py": lines("abcd")}, {new_path: lines(new)})) == is_renamed


def test_a_formatter_does_not_hide_a_rename():
    old = {"/a.js": "if (a) {\n\tsay('a')\n\tx=[1,2]\n\treturn x\n}\n"}
    new = {"/b.js": 'if (a){\r\n\r\n  say("a");\r\n  x = [1, 2];\r\n  return x;\r\n};\r\n'}
    assert pairs(old, new) == {"/a.js": "/b.js"}


def test_identical_files_are_told_apart_by_their_folders():
    old = dict.fromkeys(["/a/x/__init__.py", "/a/y/__init__.py"], "")
    new = dict.fromkeys(["/b/y/__init__.py", "/c/x/__init__.py"], "")
    assert pairs(old, new) == {"/a/x/__init__.py": "/c/x/__init__.py", "/a/y/__init__.py": "/b/y/__init__.py"}


def test_a_file_whose_best_match_is_taken_gets_its_next_best():
    old = {"/a": lines("abcdefgh"), "/b": lines("abcdefij")}
    new = {"/x": lines("abcdefghz"), "/y": lines("abcijwxy")}
    assert pairs(old, new) == {"/a": "/x", "/b": "/y"}


def test_an_unlike_namesake_does_not_hide_the_real_rename():
    new = {"/b/util.py": lines("wxyz"), "/b/tools.py": lines("abce")}
    assert pairs({"/a/util.py": lines("abcd")}, new) == {"/a/util.py": "/b/tools.py"}


def test_files_that_cannot_be_read_are_not_alike():
    found = matcher({"/a/x": None}, {"/b/x": None})
    assert found.new_path("/a/x") is None
    assert found.has_failed_read


def sides(top):
    names = st.builds(f"/{top}/{{}}/{{}}.{{}}".format, *map(st.sampled_from, ("pq", "abc", ("py", "ts"))))
    return st.dictionaries(names, st.text("abcdef", max_size=5).map(lines), max_size=8)


def are_alike(old, new):
    old, new = set(old.split()), set(new.split())
    return 2 * len(old & new) >= max(len(old), len(new))


@given(sides("old"), sides("new"), st.randoms(use_true_random=False), st.sampled_from([2, MOST_CANDIDATES]))
def test_pairs_are_alike_one_to_one_and_the_same_whoever_asks_first(removed, added, chance, most_candidates):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(renames, "MOST_CANDIDATES", most_candidates)
        found = pairs(removed, added)
        sources = {new: old for old, new in found.items()}
        assert len(sources) == len(found)
        assert all(are_alike(removed[old], added[new]) for old, new in found.items())

        shuffled = [dict(chance.sample(sorted(side.items()), len(side))) for side in (removed, added)]
        assert pairs(*shuffled) == found
        for new in added:
            assert matcher(*shuffled).old_path(new) == sources.get(new)


@given(sides("old"), sides("new"))
def test_no_two_alike_files_are_both_left_over(removed, added):
    found = pairs(removed, added)
    for old in removed.keys() - found.keys():
        for new in added.keys() - set(found.values()):
            assert not are_alike(removed[old], added[new])


def large_commit(count, new_path):
    chance = random.Random(count)
    texts = [lines(chance.random() for _ in range(4)) for _ in range(count)]
    removed = {f"/old/d{n // 10}/f{n}.js": text for n, text in enumerate(texts)}
    added = {new_path.format(folder=n // 10, n=n): f"{text}more\n" for n, text in enumerate(texts)}
    return removed, added


@pytest.mark.parametrize("new_path", ["/new/f{n}.js", "/new/f{n}.ts", "/old/d{folder}/g{n}.js"])
def test_a_large_commit_is_paired_whole(new_path):
    removed, added = large_commit(MOST_CANDIDATES + 50, new_path)
    assert pairs(removed, added) == dict(zip(removed, added, strict=True))


@pytest.mark.parametrize(("new_path", "most"), [("/new/f{n}.js", 2), ("/new/f{n}.ts", 2 * MOST_CANDIDATES)])
def test_one_question_reads_a_bounded_part_of_a_huge_commit(new_path, most):
    reads = []
    found = matcher(*large_commit(10 * MOST_CANDIDATES, new_path), reads)
    assert found.new_path("/old/d99/f999.js") == new_path.format(n=999)
    assert len(reads) <= most


PRICE = "def total(p):\n    x = float(p)\n    y = x + 1\n    z = y * 2\n    w = z - 3\n    return w\n"
RULES = """## Restrictions
- NEVER use a float. See `src/a/price.py`.
  ```yaml check
  id: no-float
  forbid_regex: float
  bad: float(p)
  ```
"""


@pytest.mark.parametrize("mode", ["all", "staged", "ci"])
@pytest.mark.parametrize(
    ("path", "text", "has_moved"),
    [
        ("src/b/price.py", PRICE.replace("    ", "  "), True),
        ("src/b/cost.pyi", PRICE.replace("+ 1", "+ 2"), True),
        ("src/b/price.py", "a = 1\nb = 2\nc = 3\nif p:\n    x = float(q)\n", False),
    ],
)
def test_a_file_has_moved_for_the_checks_for_drift_and_for_fix_or_for_none(make, mode, path, text, has_moved):
    project = make({**doc("money", ["src/**"], RULES), "src/a/price.py": PRICE, "src/keep.py": "k = 1\n"})
    move = {"src/a/price.py": None, path: text}
    {"all": project.write, "staged": project.stage, "ci": project.commit}[mode](move)
    base = "HEAD~" if mode == "ci" else None

    checked = project.bank.check_changes() if mode == "all" else project.bank.check(mode=mode, base=base)
    assert len(checked["violations"]) == (0 if has_moved else 1)

    (finding,) = project.bank.drift(mode=mode, base=base)["findings"]
    assert [each.get("moved_to") for each in finding["references"]] == [path if has_moved else None]

    project.run("fix")
    assert (f"`{path}`" in project.read("docs/specs/money.md")) == has_moved
