"""The rules of drift, on file versions that are held in memory."""

import sqlite3
from contextlib import closing

import pytest

from memobank.base.cache import CREATE_TABLE, Cache
from memobank.base.findings import Evidence, Reference
from memobank.base.globs import compile_globs
from memobank.documents.document import Document
from memobank.drift.contents import MAX_READ_BYTES, Contents, has_word
from memobank.drift.differences import count_changed_lines, differing_files, real_changes
from memobank.drift.evidence import find_evidence
from memobank.drift.history import DatedReview
from memobank.drift.references.names import NameSearch, lost_names
from memobank.drift.verdict import RealChange, Verdict, worst_first
from memobank.git.blobs import blob_id
from memobank.git.history import Commit, Version

ROOT = "/project"
OTHER_REPOSITORY = "/library"
PAY = "def pay_out(amount):\n    return amount\n"
OTHER = "def other():\n    return 1\n"


class Files:
    """Compares two sets of files, each given as text by name. Text in `missing` cannot be read."""

    def __init__(self, cache):
        self.missing = set()
        self._texts = {}
        self.contents = Contents(self._read_start, cache)

    def differing(self, old, new):
        return differing_files(self._blobs(old), self._blobs(new))

    def changes(self, old, new, globs=("**",)):
        return list(real_changes(self.differing(old, new), compile_globs(ROOT, globs), self.contents))

    def changed(self, old, new, globs=("**",)):
        return [change.path.removeprefix(f"{ROOT}/") for change in self.changes(old, new, globs)]

    def evidence(self, names, old, new):
        found = find_evidence(names, self.changes(old, new), self.contents)
        return [(evidence.kind, evidence.name, evidence.line) for evidence in found]

    def lost(self, old, new, globs=("**",)):
        search = NameSearch(["pay_out"], self.contents, known={})
        return list(lost_names(search.held_by, self.differing(old, new), compile_globs(ROOT, globs)))

    def _blobs(self, files):
        blobs = {}
        for name, text in files.items():
            blob = blob_id(text.encode())
            self._texts[blob] = text
            blobs[f"{ROOT}/{name}"] = blob
        return blobs

    def _read_start(self, path, blob, limit):
        text = self._texts[blob]
        if text in self.missing:
            return None
        return text.encode()[:limit]


@pytest.fixture
def files():
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(CREATE_TABLE)
        yield Files(Cache(db, {}))


def date(day):
    return f"2026-01-{day:02}"


def commit(number, committed, authored=None):
    """A commit in January. Its time follows its number."""
    return Commit(number, f"id{number}", 100 * number, date(committed), date(authored or committed))


def dated_review(day, moved_forward=True):
    """A review whose date was set by commit 5, on the 20th."""
    return DatedReview(date(day) if day else None, commit(5, 20), moved_forward, ROOT, "spec.md", "blob")


class TestWhatADatedReviewCovers:
    @pytest.mark.parametrize(
        ("change", "is_covered"),
        [
            pytest.param(commit(3, 9), True, id="a day earlier"),
            pytest.param(commit(7, 9), True, id="a day earlier, but later in history"),
            pytest.param(commit(4, 10), True, id="that day, before the review"),
            pytest.param(commit(6, 10), False, id="that day, after the review"),
            pytest.param(commit(4, 11), False, id="a day later, before the date was committed"),
            pytest.param(commit(4, 20, authored=10), True, id="rebased with the review"),
            pytest.param(commit(6, 20, authored=2), False, id="rebased over the review"),
            pytest.param(commit(5, 20), True, id="squashed with the review"),
            pytest.param(commit(6, 21), False, id="later in every way"),
        ],
    )
    def test_with_a_date(self, change, is_covered):
        assert dated_review(10).covers(change, ROOT) == is_covered

    def test_a_squash_counts_only_if_it_moved_the_date_forward(self):
        assert not dated_review(10, moved_forward=False).covers(commit(5, 20), ROOT)

    @pytest.mark.parametrize(("number", "is_covered"), [(4, True), (5, True), (6, False)])
    def test_without_a_date_the_order_decides(self, number, is_covered):
        assert dated_review(None).covers(commit(number, 25), ROOT) == is_covered

    @pytest.mark.parametrize(("number", "time", "is_covered"), [(9, 500, True), (1, 501, False)])
    def test_in_another_repository_the_time_gives_the_order(self, number, time, is_covered):
        change = commit(number, 10)._replace(time=time)
        assert dated_review(10).covers(change, OTHER_REPOSITORY) == is_covered

    def test_the_same_number_in_another_repository_is_not_a_squash(self):
        assert not dated_review(10).covers(commit(5, 20), OTHER_REPOSITORY)

    def test_the_reviewed_version_is_the_newest_covered_one(self):
        versions = [
            Version(commit(1, 1), "old"),
            Version(commit(2, 2), "seen"),
            Version(commit(6, 21), "new"),
        ]
        assert dated_review(10).reviewed_blob(versions, ROOT) == "seen"

    def test_a_file_that_came_later_has_no_reviewed_version(self):
        assert dated_review(10).reviewed_blob([Version(commit(6, 21), "new")], ROOT) is None


class TestWhichDifferencesCount:
    @pytest.mark.parametrize(
        ("old", "new"),
        [
            pytest.param({"a.py": PAY}, {"a.py": PAY}, id="nothing"),
            pytest.param({"a.py": PAY}, {"a.py": f"# Why.\n{PAY}"}, id="a comment"),
            pytest.param({"a.txt": "a\n"}, {"a.txt": "a\r\n"}, id="line ends"),
            pytest.param({"a.py": PAY}, {"b.py": PAY}, id="a move"),
            pytest.param({"a.py": PAY}, {"sub/a.py": f"# Why.\n{PAY}"}, id="a move with a comment"),
        ],
    )
    def test_these_do_not(self, files, old, new):
        assert files.changed(old, new) == []

    @pytest.mark.parametrize(
        ("old", "new", "expected"),
        [
            pytest.param({"a.py": PAY}, {"a.py": OTHER}, ["a.py"], id="an edit"),
            pytest.param({}, {"a.py": ""}, ["a.py"], id="a new empty file"),
            pytest.param({"a.py": "# Why.\n"}, {}, ["a.py"], id="a deleted file of comments"),
            pytest.param({"a.sh": "a\nb\n"}, {"a.sh": "b\na\n"}, ["a.sh"], id="another order"),
            pytest.param({"a.py": PAY}, {"a.py": PAY, "b.py": PAY}, ["b.py"], id="a copy"),
            pytest.param({"a.py": PAY}, {"b.py": PAY, "c.py": PAY}, ["c.py"], id="a move and a copy"),
            pytest.param({"a.py": PAY}, {"sub/a.py": OTHER}, ["a.py", "sub/a.py"], id="a move with an edit"),
            pytest.param(
                {"a.py": PAY, "b.py": OTHER}, {"a.py": OTHER, "b.py": PAY}, ["a.py", "b.py"], id="a swap"
            ),
        ],
    )
    def test_these_do(self, files, old, new, expected):
        assert files.changed(old, new) == expected

    def test_a_file_outside_the_globs_counts_only_as_the_source_of_a_move(self, files):
        old = {"old/a.py": PAY, "old/b.py": OTHER}
        assert files.changed(old, {"new/a.py": PAY}, globs=["new/**"]) == []

    @pytest.mark.parametrize(
        ("new", "expected"),
        [
            pytest.param(PAY + OTHER.replace("1", "2"), [], id="another declaration"),
            pytest.param(OTHER + PAY, [], id="its place"),
            pytest.param(PAY.replace("return ", "return -") + OTHER, ["a.py"], id="its body"),
            pytest.param(OTHER, ["a.py"], id="its removal"),
            pytest.param(PAY + "def (", ["a.py"], id="a syntax error"),
        ],
    )
    def test_an_anchor_narrows_a_file_to_one_declaration(self, files, new, expected):
        assert files.changed({"a.py": PAY + OTHER}, {"a.py": new}, globs=["a.py#pay_out"]) == expected

    def test_one_changed_anchor_of_two_is_enough(self, files):
        new = {"a.py": PAY + OTHER.replace("1", "2")}
        assert files.changed({"a.py": PAY + OTHER}, new, globs=["a.py#pay_out", "a.py#other"]) == ["a.py"]

    def test_an_anchor_in_an_unknown_language_takes_the_whole_file(self, files):
        assert files.changed({"a.xyz": "one"}, {"a.xyz": "two"}, globs=["a.xyz#pay_out"]) == ["a.xyz"]

    @pytest.mark.parametrize("missing", [PAY, f"# Why.\n{PAY}"], ids=["old", "new"])
    def test_a_version_that_cannot_be_read_counts_until_it_can(self, files, missing):
        old = {"a.py": PAY}
        new = {"a.py": f"# Why.\n{PAY}"}
        files.missing.add(missing)
        assert files.changed(old, new) == ["a.py"]
        files.missing.clear()
        assert files.changed(old, new) == []

    @pytest.mark.parametrize(("old", "new"), [("a\r\n", "a\n"), ("a\n", "a\r\n")])
    def test_the_id_of_a_missing_version_shows_that_only_line_ends_differ(self, files, old, new):
        files.missing.add(old)
        assert files.changed({"a.txt": old}, {"a.txt": new}) == []

    def test_versions_that_are_too_large_to_read_still_differ(self, files):
        start = "x" * (MAX_READ_BYTES + 1)
        assert files.changed({"a.txt": start + "a"}, {"a.txt": start + "b"}) == ["a.txt"]


class TestEvidence:
    @pytest.mark.parametrize(
        ("old", "new", "kind", "line"),
        [
            (PAY, PAY.replace("(amount)", "(amount, fee)"), "signature", 1),
            ("def pay_out(\n    a,\n): pass\n", "def pay_out(\n    b,\n): pass\n", "signature", 1),
            (OTHER, OTHER + PAY, "declaration", 3),
            ("x = 1\npay_out(1)\n", "x = 1\npay_out(2)\n", "use", 2),
            ("x = 1\npay_out(1)\n", "x = 1\n", "use", 2),
        ],
    )
    def test_a_name_on_a_changed_line(self, files, old, new, kind, line):
        assert files.evidence(["pay_out"], {"a.py": old}, {"a.py": new}) == [(kind, "pay_out", line)]

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            pytest.param(PAY + OTHER, PAY, id="another line"),
            pytest.param("pay_out_all(1)\n", "pay_out_all(2)\n", id="a longer name"),
            pytest.param("pay_out(1)\n", "if x:\n    pay_out(1)\n", id="only indented"),
        ],
    )
    def test_these_are_not_evidence(self, files, old, new):
        assert files.evidence(["pay_out"], {"a.py": old}, {"a.py": new}) == []

    def test_each_name_gets_its_strongest_evidence_and_signatures_come_first(self, files):
        old = {"a.py": "log_it(1)\npay_out(1)\n", "b.py": PAY}
        new = {"a.py": "log_it(2)\npay_out(2)\n", "b.py": PAY.replace("(amount)", "(amount, fee)")}
        expected = [("signature", "pay_out", 1), ("use", "log_it", 1)]
        assert files.evidence(["log_it", "pay_out"], old, new) == expected


class TestLostNames:
    @pytest.mark.parametrize("new", [{"a.py": OTHER}, {}, {"a.py": "pay_out_all = 1\n"}])
    def test_a_name_that_left_its_file(self, files, new):
        assert files.lost({"a.py": PAY}, new) == ["pay_out"]

    @pytest.mark.parametrize("new", [{"a.py": PAY + OTHER}, {"a.py": OTHER, "b.py": PAY}])
    def test_a_name_that_stays_or_moves_to_a_new_file(self, files, new):
        assert files.lost({"a.py": PAY}, new) == []

    def test_a_name_that_left_a_file_outside_the_globs(self, files):
        assert files.lost({"lib/a.py": PAY}, {}, globs=["src/**"]) == []

    def test_a_name_whose_file_cannot_be_read_is_not_lost(self, files):
        files.missing.add(PAY + OTHER)
        assert files.lost({"a.py": PAY}, {"a.py": PAY + OTHER}) == []

    def test_a_new_file_that_cannot_be_read_does_not_hide_a_lost_name(self, files):
        files.missing.add("data")
        assert files.lost({"a.py": PAY}, {"data.bin": "data"}) == ["pay_out"]


class TestLines:
    @pytest.mark.parametrize("text", [b"pay_out", b"x.pay_out()", b"pay_outs pay_out", b"\npay_out\n"])
    def test_a_whole_word(self, text):
        assert has_word(text, "pay_out")

    @pytest.mark.parametrize(
        "text", [b"", b"_pay_out", b"pay_out2", b"repay_out", b"x = repay_out", b"PAY_OUT"]
    )
    def test_not_a_whole_word(self, text):
        assert not has_word(text, "pay_out")

    def test_lines_that_went_and_came_are_counted_and_moved_ones_are_not(self):
        assert count_changed_lines(b"a\nb\nc\n", b"c\na\nd\ne\n") == 3


def verdict(id, lines=0, evidence=(), **facts):
    """A verdict with so many changed lines, and evidence of these kinds."""
    document = Document(id, "spec", id, "active", f"{ROOT}/{id}.md", "top", "top", "blob")
    changes = (RealChange("a.py", "old", "new", lines),) if lines else ()
    found = tuple(Evidence(kind, "name", "a.py", 1) for kind in evidence)
    return Verdict(document, changes, found, **facts)


GONE = (Reference("path", 1, "a.py", f"{ROOT}/a.py"),)


class TestOrder:
    @pytest.mark.parametrize(
        ("state", "facts"),
        [
            ("broken", {"broken": GONE, "lines": 1, "is_expired": True, "unknown": "why"}),
            ("stale", {"lines": 1, "is_expired": True, "unknown": "why"}),
            ("expired", {"is_expired": True, "unknown": "why"}),
            ("unknown", {"unknown": "why"}),
            ("fresh", {}),
        ],
    )
    def test_the_state_is_the_worst_that_is_true(self, state, facts):
        assert verdict("a", **facts).state == state

    def test_findings_go_by_state_then_evidence_then_size_then_id(self):
        expected = [
            verdict("z", broken=GONE),
            verdict("y", lines=1, evidence=["signature"]),
            verdict("x", lines=1, evidence=["use", "use"]),
            verdict("w", lines=2, evidence=["use"]),
            verdict("v", lines=9),
            verdict("t", lines=1),
            verdict("u", lines=1),
            verdict("s", is_expired=True),
            verdict("r", unknown="why"),
        ]
        assert worst_first([verdict("fresh"), *reversed(expected)]) == expected
