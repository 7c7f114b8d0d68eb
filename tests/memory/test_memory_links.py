"""An entry's links: when its code counts as changed, and where they lead after a move."""

import json

import pytest
from memory_support import entry_file, save, titles
from support import ids

POOL = """\
MAX_SIZE = 2


def pool():
    return MAX_SIZE


def open_cursor():
    return connect_db(1)


def other():
    log_call()
    return 1
"""


@pytest.fixture
def project(make):
    return make({"src/db.py": POOL, "src/web.py": "PORT = 80\n", "limits.yaml": "max_size: 2\n"}, name="shop")


def is_marked(mcp, id):
    return mcp("memory_get", id=id)["code_changed"]


def opening(project, name, session="one"):
    """What the hook adds when an agent reads a file."""
    call = {"tool_name": "Read", "tool_input": {"file_path": name}, "cwd": str(project.root)}
    payload = {"hook_event_name": "PreToolUse", "session_id": session, **call}
    done = project.run("agent-hook", "claude-code", "--memory", stdin=json.dumps(payload))
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize(
    ("body", "link", "old", "new", "marked"),
    [
        ("Keep `pool` above one.", "src/db.py", "return 1", "return 7", False),
        ("Keep `pool` above one.", "src/db.py", "return MAX_SIZE", "return 1", True),
        ("Keep `pool` above one.", "src/db.py", "def pool", "def lake", True),
        ("Keep `pool` above one.", "src/db.py", "return 1", "return (", True),
        ("Close what open_cursor gives.", "src/db.py", "return 1", "return 7", False),
        ("Close what open_cursor gives.", "src/db.py", "connect_db(1)", "connect_db(2)", True),
        ("Close what open_cursor gives.", "src/db.py", "return 1", "return open_cursor()", True),
        ("`pool` needs `log_call()`.", "src/db.py", "log_call()", "pass", True),
        ("Keep the pool above one.", "src/db.py", "return 1", "return 7", True),
        ("Keep the pool above one.", "src/db.py", "return 1", "return 1  # one", False),
        ("Unlike `not_in_this_file`.", "src/db.py", "return 1", "return 7", True),
        ("Unlike `other`.", "src/db.py#pool", "return 1", "return 7", False),
        ("Text.", "src/db.py#pool", "return MAX_SIZE", "return 1", True),
        ("Text.", "src/db.py#misspelt", "return 1", "return 7", True),
    ],
)
def test_only_a_change_near_what_it_says_marks_an_entry(project, mcp, body, link, old, new, marked):
    id = save(mcp, "It deadlocks", body, files=[link])
    project.write({"src/db.py": POOL.replace(old, new)})
    assert is_marked(mcp, id) == marked


def test_a_linked_file_of_which_nothing_is_named_counts_whole(project, mcp):
    id = save(mcp, "Keep `pool` at `max_size`", files=["src/db.py", "limits.yaml"])
    project.write({"limits.yaml": "max_size: 2\nother: 1\n", "src/db.py": POOL + "LATER = 1\n"})
    assert mcp("memory_get", id=id)["changed_files"] == ["limits.yaml"]


def test_a_version_that_git_never_held_leaves_doubt(project, mcp):
    project.write({"src/db.py": POOL + "DRAFT = 1\n"})
    id = save(mcp, "Keep `pool` above one", files=["src/db.py"])
    project.write({"src/db.py": POOL + "DRAFT = 2\n"})
    assert is_marked(mcp, id)


def test_an_anchor_is_stored_beside_its_file(project, mcp):
    id = project.json("memory", "save", "It deadlocks", "--file", "db.py#pool", cwd="src")["id"]
    entry = mcp("memory_get", id=id)
    assert (entry["files"], entry["anchors"]) == (["src/db.py"], ["src/db.py#pool"])


def test_an_anchor_that_the_first_release_stored_is_found(mcp, store):
    store.write({"gotchas/1.md": entry_file(title="It deadlocks", files=["src/db.py#pool"])})
    assert titles(mcp("memory_search", file="src/db.py")) == ["It deadlocks"]


def test_a_name_that_is_not_declared_warns(mcp):
    reply = mcp("memory_save", kind="note", title="It deadlocks", files=["src/db.py#poll"])
    assert "no declaration of poll" in reply["warnings"][0]


def test_a_file_may_have_a_hash_in_its_name(project, mcp):
    project.commit({"notes.txt#old": "x"})
    assert mcp("memory_get", id=save(mcp, "Odd", files=["notes.txt#old"]))["files"] == ["notes.txt#old"]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_link_follows_a_chain_of_moves(project, mcp, is_committed):
    id = save(mcp, "It deadlocks", kind="gotcha", files=["src/db.py#pool"])
    project.commit({"src/db.py": None, "src/pool.py": POOL})
    assert ids(mcp("memory_search", file="src/pool.py")) == [id]
    project.write({"src/pool.py": None, "lib/base.py": POOL.replace("return 1", "return 7")})
    if is_committed:
        project.commit()

    assert "It deadlocks" in opening(project, "lib/base.py")
    assert ids(project.json("memory", "why", "lib/base.py")) == [id]
    for filters in ({"file": "lib"}, {"file": "lib/base.py", "query": "deadlocks"}, {"file": "src/db.py"}):
        assert ids(mcp("memory_search", **filters)) == [id]
    assert "src/db.py, now lib/base.py\n" in project.out("memory", "show", id)
    project.write({"lib/base.py": POOL.replace("return MAX_SIZE", "return 1")})
    assert is_marked(mcp, id)


def test_a_link_follows_a_folder(project, mcp):
    id = save(mcp, "All of it is generated", files=["src"])
    project.git("mv src lib")
    project.commit()
    assert ids(mcp("memory_search", file="lib/web.py")) == [id]


def test_a_deleted_file_leads_nowhere(project, mcp):
    id = save(mcp, "It deadlocks", files=["src/db.py"])
    project.commit({"src/db.py": None, "src/mail.py": "SENDER = 'shop'\n"})
    assert ids(mcp("memory_search", file="src/mail.py")) == []
    assert is_marked(mcp, id)
    assert "src/db.py does not exist" in mcp("memory_update", id=id, status="verified")["warnings"][0]


def test_verifying_records_a_moved_file(project, mcp):
    id = save(mcp, "It deadlocks", files=["src/db.py"])
    project.commit({"src/db.py": None, "src/pool.py": POOL + "LATER = 1\n"})
    assert "warnings" not in mcp("memory_update", id=id, status="verified")
    assert not is_marked(mcp, id)
    project.write({"src/pool.py": POOL})
    assert is_marked(mcp, id)


def test_relinking_hides_no_change(project, mcp):
    id = save(mcp, "It deadlocks", files=["src/db.py"])
    project.commit({"src/db.py": None, "src/pool.py": POOL + "LATER = 1\n"})
    mcp("memory_update", id=id, files=["src/pool.py", "src/web.py#PORT"])
    entry = mcp("memory_get", id=id)
    assert (entry["files"], entry["changed_files"]) == (["src/pool.py", "src/web.py"], ["src/pool.py"])
    mcp("memory_update", id=id, files=[])
    entry = mcp("memory_get", id=id)
    assert entry["files"] == entry["anchors"] == []


def test_a_correction_inherits_links(project, mcp):
    old = save(mcp, "Keep two", kind="gotcha", files=["src/db.py#pool"])
    project.commit({"src/db.py": POOL.replace("return MAX_SIZE", "return 3")})
    new = mcp("memory_get", id=save(mcp, "Keep three", kind="gotcha", supersedes=old))
    assert (new["anchors"], new["code_changed"]) == (["src/db.py#pool"], False)

    newest = save(mcp, "Keep four", kind="gotcha")
    mcp("memory_update", id=new["id"], superseded_by=newest)
    assert mcp("memory_get", id=newest)["files"] == ["src/db.py"]


@pytest.mark.parametrize(
    ("correction", "warning"),
    [
        ({"kind": "gotcha", "files": ["src/web.py"]}, "linked src/db.py"),
        ({"kind": "fact"}, "linked src/db.py"),
    ],
)
def test_a_correction_that_silences_a_file_warns(mcp, correction, warning):
    old = save(mcp, "Keep two", kind="gotcha", files=["src/db.py"])
    assert warning in mcp("memory_save", title="Keep three", supersedes=old, **correction)["warnings"][0]


def test_the_hook_sends_what_is_current_and_a_correction_again(project, mcp):
    stale = save(mcp, "Outdated", kind="gotcha", files=["src/db.py"])
    mcp("memory_update", id=stale, status="stale")
    pattern = save(mcp, "Close cursors", kind="pattern", files=["src/db.py"])
    save(mcp, "Restart it", kind="solution", files=["src/db.py"])
    first = opening(project, "src/db.py")
    assert ["Close cursors" in first, "Restart it" in first, "Outdated" in first] == [True, True, False]

    mcp("memory_update", id=pattern, tags=["db"])
    assert opening(project, "src/db.py") == ""
    mcp("memory_update", id=pattern, body="Even on errors.")
    again = opening(project, "src/db.py")
    assert ["Even on errors." in again, "Restart it" in again] == [True, False]


def test_many_patterns_do_not_crowd_out_a_gotcha(project, mcp, store):
    save(mcp, "It deadlocks", kind="gotcha", files=["src/db.py"])
    later = {"created": "2999-01-01", "files": ["src"]}
    store.write({f"patterns/{number}.md": entry_file(title="Style", **later) for number in range(12)})
    assert "It deadlocks" in opening(project, "src/db.py")


@pytest.mark.parametrize(
    ("place", "anchors"),
    [
        ("5", ["src/db.py#pool"]),
        ("4-5", ["src/db.py#pool"]),
        ("5:12", ["src/db.py#pool"]),
        ("5-9", []),
    ],
)
def test_a_line_becomes_the_declaration_that_holds_it(project, mcp, place, anchors):
    saved = save(mcp, "Keep two", files=[f"src/db.py:{place}"])
    edited = save(mcp, "Keep three")
    project.run("memory", "edit", edited, "--file", f"src/db.py:{place}")
    for entry in (mcp("memory_get", id=saved), mcp("memory_get", id=edited)):
        assert (entry["files"], entry["anchors"]) == (["src/db.py"], anchors)


@pytest.mark.parametrize("glob", ["src/*.py", "**/d?.py", "{src,lib}/db.py"])
def test_a_glob_links_the_files_that_it_matches(project, mcp, glob):
    saved = project.json("memory", "save", "Keep two", "--kind", "gotcha", "--file", glob)
    assert "warnings" not in saved
    assert opening(project, "limits.yaml") == ""
    assert "Keep two" in opening(project, "src/db.py")
    assert titles(mcp("memory_search", file="src/db.py")) == ["Keep two"]
    assert titles(project.json("memory", "why", "src/db.py:5")) == ["Keep two"]

    project.write({"limits.yaml": "max_size: 3\n"})
    assert not is_marked(mcp, saved["id"])
    project.write({"src/db.py": POOL.replace("= 2", "= 3")})
    assert is_marked(mcp, saved["id"])
    mcp("memory_update", id=saved["id"], status="verified")
    assert not is_marked(mcp, saved["id"])

    project.run("memory", "promote", saved["id"])
    assert "keep-two" in project.out("context", "--path", "src/db.py")


def test_a_glob_with_no_blobs_counts_later_commits_to_its_matches(mcp, store):
    for id, glob, year in [("old", "**/*.py", 2001), ("new", "**/*.py", 2999), ("other", "**/*.go", 2001)]:
        store.write({f"notes/{id}.md": entry_file(title=id, files=[glob], created=f"{year}-01-01")})
    assert [is_marked(mcp, id) for id in ("old", "new", "other")] == [True, False, False]


def test_a_glob_that_matches_nothing_warns(mcp):
    assert "matches no file" in mcp("memory_save", kind="note", title="T", files=["*.py"])["warnings"][0]


@pytest.mark.parametrize(("name", "other"), [("app/[id]/page.tsx", "app/i/page.tsx"), ("{a,b}.txt", "a.txt")])
def test_a_real_file_is_no_glob(project, mcp, name, other):
    project.commit({name: "one\n", other: "two\n"})
    save(mcp, "Keep two", files=[name])
    assert [titles(mcp("memory_search", file=each)) for each in (name, other)] == [["Keep two"], []]
