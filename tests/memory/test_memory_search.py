"""Finding entries: filters, projects, and files that people wrote by hand."""

import json

import pytest
from memory_support import entry_file, save, save_fact, titles
from support import ids, posix_only, remembering


@pytest.fixture
def other_project(make):
    return make({"a.py": ""})


def test_a_search_sees_this_project_and_what_is_for_all(mcp, other_project):
    save(mcp, "Pool size")
    everywhere = save(mcp, "Pool table", everywhere=True)
    mcp("memory_context", project_path=str(other_project.root))
    elsewhere = save(mcp, "Pool party")
    assert set(ids(mcp("memory_search", query="pool"))) == {everywhere, elsewhere}
    assert len(ids(mcp("memory_search", project="*"))) == 3


def test_a_project_has_one_name_in_clones_worktrees_and_subfolders(project, mcp):
    worktree = project.root.parent / "tree"
    project.git("worktree add -q", worktree)
    for folder in (project.clone().root, worktree, project.root / "src"):
        assert mcp("memory_context", project_path=str(folder))["project"] == "shop"


@pytest.mark.parametrize(
    "filters",
    [
        {"query": "pool nine", "match": "all"},
        {"kind": "gotcha", "author": "dev", "scope": "personal"},
        {"tags": ["DB"]},
        {"file": "src"},
        {"changed_since": "main"},
    ],
)
def test_a_filter_leaves_the_other_entry_out(project, mcp, filters):
    pool = save(mcp, "Pool size", "Nine connections.", "gotcha", tags=["db"], files=["src/db.py"])
    save(mcp, "Pool table", everywhere=True)
    project.write({"src/db.py": "CHANGED = 1\n"})
    assert ids(mcp("memory_search", **filters)) == [pool]


def test_what_does_not_fit_the_budget_is_counted(mcp):
    save(mcp, "Pool size")
    save(mcp, "Pool table")
    reply = mcp("memory_search", budget_tokens=80)
    assert len(reply["results"]) == 1
    assert reply["omitted_for_budget"] == 1


def test_entries_of_one_second_come_newest_first(mcp):
    saved = [save(mcp, f"Entry {number}", kind=kind) for number, kind in enumerate(["note", "gotcha"] * 4)]
    assert ids(mcp("memory_search", limit=7)) == saved[:0:-1]


def test_a_malformed_entry_is_a_warning(mcp, store):
    good = save(mcp, "Good")
    store.write({"notes/bad.md": "---\ntitle: [\n<<<<<<< HEAD\n---\n"})
    reply = mcp("memory_search")
    assert ids(reply) == [good]
    assert reply["partial"] is True
    assert "notes/bad.md:3" in reply["warnings"][0]


def test_many_warnings_are_counted(mcp, store):
    store.write({f"notes/{number}.md": "No header." for number in range(13)})
    assert mcp("memory_search")["warnings"][10:] == ["and 3 more"]


@posix_only
def test_a_symlink_is_not_followed(mcp, store, home):
    good = save(mcp, "Good")
    (home / "outside.md").write_text(entry_file(title="Outside"))
    (store.root / "notes/link.md").symlink_to(home / "outside.md")
    assert ids(mcp("memory_search")) == [good]


def test_a_fact_may_hold_a_link_and_its_project_a_bracket(make):
    with remembering(make({"a.py": ""}, name="app [old]")) as mcp:
        id = save_fact(mcp, "See [[db]]", topic="x")
        reply = mcp("memory_search")
    assert ids(reply) == [id]
    assert titles(reply) == ["See [[db]]"]


def test_a_wrapped_bullet_is_one_fact(mcp, store):
    store.write({"db.md": "- It is reset, so\n  NEVER keep data. [added: 2020-01-01]\n"})
    assert titles(mcp("memory_search")) == ["It is reset, so NEVER keep data."]


def test_an_absurd_date_or_limit_does_no_harm(mcp, store):
    store.write({"notes/n.md": entry_file(title="N", created="0001-01-01T00:00:00Z", files=["src/db.py"])})
    assert titles(mcp("memory_search", limit=10**30)) == ["N"]


def test_a_misspelt_author_or_project_gets_a_hint(join):
    alice = join("alice")
    alice("save", "Pool size")
    assert "did you mean 'alice'?" in alice("search", "--author", "alcie")["hint"]
    assert "did you mean 'shop'?" in alice("search", "--project", "shpo")["hint"]
    assert "hint" not in alice("search", "unheard")


def test_search_by_status_and_dates(project, mcp, tmp_path):
    old = {"kind": "note", "title": "Old", "created": "2020-03-04", "files": ["src/db.py"], "status": "stale"}
    (tmp_path / "old.jsonl").write_text(json.dumps(old))
    project.run("memory", "import", tmp_path / "old.jsonl")
    save_fact(mcp, "New")

    assert titles(mcp("memory_search", status="stale")) == ["Old"]
    assert titles(mcp("memory_search", since="2020-03-05")) == ["New"]
    (row,) = mcp("memory_search", since="2020-03-04", until="2020-03-04")["results"]
    assert (row["created"][:10], row["files"]) == ("2020-03-04", ["src/db.py"])
    assert "2026-06-27" in project.error("memory", "search", "--since", "last week")
