"""A store that other tools and people write to as well."""

import json
import re

import pytest
from memory_support import save, titles
from support import ids, remembering

GOTCHA = "gotchas/20260102T030405-ann-1a2b3c.md"

# A store in format version 1, with what other tools write beside it. Every later release must open this.
STORE = {
    GOTCHA: (
        "\ufeff---\r\n"
        "id: 20260102T030405-ann-1a2b3c\r\n"
        "type: gotcha\r\n"
        "title: 'Feet: convert first'\r\n"
        "author: Ann Lee\r\n"
        "created: '2026-01-02T03:04:05Z'\r\n"
        "updated: '2026-01-02T03:04:05Z'\r\n"
        "tags:\r\n- units\r\n"
        "status: unverified\r\n"
        "project: shop\r\n"
        "files:\r\n- a.py\r\n"
        "mood: wary\r\n"
        "---\r\n\r\n"
        "The flag is ignored.\r\n"
    ),
    "notes/n.md": (
        "---\nid: n\ntitle: Pinned\nproject: shop\nfiles: [a.py]\n"
        "blobs: {a.py: e69de29bb2d1d6434b8b29ae775ad8c2e48c5391}\n---\n"
    ),
    "MEMORY.md": (
        "# Memory\n\n- Ships on Fridays [added: 2026-01-02; source: [[people/ann]]]\n\n## Index\n- [[db]]\n"
    ),
    "db.md": "# DB\n\n- Prefers PostgreSQL [added: 2026-01-02; weight: 3]\n\n```\n- no fact\n```\n",
    "status/Ann-Lee.json": (
        '{"user": "Ann Lee", "task": "Units", "progress": null, "updated": "2026-01-02T03:04:05Z"}'
    ),
    "activity/Ann-Lee.jsonl": '<<<<<<< HEAD\n{"ts": "2026-01-02T03:04:05Z", "user": "Ann Lee"}\n=======\n',
    "messages/m1.json": '{"version": 1, "from": "x", "user": "x", "to": "all", "text": "Old", "order": 1}',
    "messages/m2.json": '{"version": 1, "from": "x", "user": "x", "to": "all", "text": "New", "order": 2}',
    "read/ann-lee/ann-lee.txt": "version 1\nm1\n",
}


@pytest.fixture
def store(make, home):
    adopted = make(STORE)
    config = {"version": 1, "user": "Ann Lee", "team_path": adopted.root.as_posix()}
    (home / "memory").mkdir()
    (home / "memory/config.json").write_text(json.dumps(config))
    return adopted


@pytest.fixture
def mcp(make, store):
    with remembering(make({"a.py": ""}, name="shop")) as session:
        yield session


def test_every_entry_is_read(mcp):
    reply = mcp("memory_search")
    assert set(titles(reply)) == {"Feet: convert first", "Pinned", "Ships on Fridays", "Prefers PostgreSQL"}
    assert reply["partial"] is False


def test_a_stored_blob_still_matches_its_file(mcp):
    assert mcp("memory_get", id="n")["code_changed"] is False


def test_read_marks_are_read(mcp):
    assert [message["text"] for message in mcp("msg_read")["messages"]] == ["New"]


def test_statuses_are_read(mcp):
    (member,) = mcp("team_status")["members"]
    assert member["task"] == "Units"
    assert member["old"] is True


def test_an_update_keeps_unknown_keys(mcp, store):
    mcp("memory_update", id="20260102T030405-ann-1a2b3c", status="stale")
    assert "mood: wary" in store.read(GOTCHA)


def test_an_update_of_a_fact_changes_only_its_status_and_time(mcp, store):
    (id,) = ids(mcp("memory_search", query="postgresql"))
    mcp("memory_update", id=id, status="stale")
    without_time = re.sub("; updated: [^]]+", "", store.read("db.md"))
    assert without_time == STORE["db.md"].replace("3]", "3; status: stale]")
    assert mcp("memory_get", id=id)["updated"] > "2026-01-03"


@pytest.fixture
def unfinished(store):
    """Someone's uncommitted work in the store."""
    store.stage({"staged.txt": "Mine."})
    store.write({"db.md": "- Prefers SQLite\n", "activity/Ann-Lee.jsonl": "mine"})
    store.git("config commit.gpgsign true")


@pytest.mark.usefixtures("unfinished")
class TestUncommittedWork:
    def test_a_save_leaves_it_as_it_is(self, mcp, store, home):
        status = store.git("status --porcelain")
        config = (home / ".gitconfig").read_text()
        save(mcp, "Added")
        assert store.git("status --porcelain") == status
        assert (home / ".gitconfig").read_text() == config

    def test_its_files_are_not_edited(self, mcp, store):
        assert "uncommitted changes" in mcp.refusal("memory_save", kind="fact", title="More", topic="db")
        assert store.read("db.md") == "- Prefers SQLite\n"

    def test_it_is_searched(self, mcp):
        save(mcp, "Added")
        assert len(ids(mcp("memory_search", query="sqlite added"))) == 2


def test_an_ignored_file_is_never_committed(mcp, store):
    store.write({".git/info/exclude": "local.md", "local.md": "- Private\n"})
    assert "git ignores it" in mcp.refusal("memory_save", kind="fact", title="More", topic="local")


def test_someone_elses_git_lock_is_not_removed(mcp, store):
    store.write({".git/index.lock": ""})
    assert "git is working in the store" in mcp.refusal("memory_save", kind="note", title="More")
    assert (store.root / ".git/index.lock").exists()


def test_recovery_keeps_what_someone_edited_after_the_kill(mcp, store):
    # As after a kill: the branch has moved, and the files have not followed.
    old_head = store.git("rev-parse HEAD").strip()
    store.commit({"db.md": "- New\n", "other.md": "- Other\n"})
    store.git("read-tree --reset -u", old_head)
    store.write({".git/memobank-journal": old_head, "db.md": "- By hand\n"})

    mcp("memory_search")
    assert store.read("other.md") == "- Other\n"
    assert store.read("db.md") == "- By hand\n"
