"""Pages of entries, the counts for the filters, and the entries that the activity log is about."""

import pytest
from memory_support import an_entry, entry_file

from memobank.memory.browse import EVERYWHERE, MOST_MATCHES, browse, with_ids
from memobank.memory.search import ALL_PROJECTS, SearchFilters
from memobank.memory.session import Memory

EARLY = "2026-01-01T10:00:00Z"
LATE = "2026-02-01T10:00:00Z"
ANY_PROJECT = SearchFilters(project=ALL_PROJECTS)


def add_notes(store, headers):
    notes = {}
    for number, header in enumerate(headers):
        notes[f"notes/n{number}.md"] = entry_file("The pool.", id=f"n{number}", title="Note", **header)
    store.commit(notes)


def test_a_count_is_the_number_of_entries_that_its_filter_finds(project, store):
    add_notes(store, [{"project": "shop", "author": "Ann"}, {"project": "api", "author": "ann"}, {}])
    memory = Memory(str(project.root))
    choices = browse(memory, "", ANY_PROJECT).choices
    assert choices["project"] == {"shop": 1, "api": 1, EVERYWHERE: 1}
    assert list(choices["author"].values()) == [2]
    for name in choices["project"]:
        assert browse(memory, "", ANY_PROJECT, project=name).page.total == 1


@pytest.mark.parametrize(("words", "total"), [("", MOST_MATCHES + 5), ("pool", MOST_MATCHES)])
def test_the_pages_repeat_and_skip_no_entry(project, store, words, total):
    add_notes(store, [{"status": "verified" if n % 3 else "stale"} for n in range(MOST_MATCHES + 5)])
    memory = Memory(str(project.root))
    last = browse(memory, words, ANY_PROJECT, page=99).page
    assert (last.number, last.total, last.is_cut) == (last.last_number, total, bool(words))

    ids = []
    for number in range(1, last.number + 1):
        ids += [row["id"] for row in browse(memory, words, ANY_PROJECT, page=number).page.rows]
    assert len(ids) == len(set(ids)) == total


@pytest.mark.parametrize(
    ("action", "detail", "time", "expected"),
    [
        ("note", "Title", EARLY, "early"),
        ("note", "Title", LATE, None),
        ("lifecycle", "marked stale: Title", LATE, "late"),
        ("edit", "Title", EARLY, None),
        ("note", "Long " * 24, LATE, "long"),
        ("note", "Tit", LATE, None),
        ("note", "Of Bob", LATE, None),
        ("note", "Personal", LATE, None),
        ("gotcha", "Title", LATE, None),
        ("delete", "Title", LATE, None),
        ("status", "Title", LATE, None),
    ],
)
def test_a_line_with_no_id_leads_only_to_the_one_entry_that_it_can_mean(action, detail, time, expected):
    entries = [
        an_entry(id="late", created=LATE, updated=LATE),
        an_entry(id="early", created=EARLY),
        an_entry(id="long", title="Long " * 40),
        an_entry(id="bobs", title="Of Bob", author="Bob"),
        an_entry(id="own", title="Personal", scope="personal"),
    ]
    (record,) = with_ids([{"ts": time, "user": "ann", "action": action, "detail": detail}], "team", entries)
    assert record.get("id") == expected
