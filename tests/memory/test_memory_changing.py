"""Rewriting an entry, moving it between the stores, and promoting it."""

import json

import pytest
from memory_support import TOKEN, Member, entry_file, save, save_fact
from support import Project, ids


@pytest.fixture
def join(project, home):
    project.git("init -q --bare", home / "team.git")

    def join(name):
        member = Member(project, home / name)
        member("init", "--repo", home / "team.git", "--user", name)
        return member

    return join


@pytest.fixture
def ann(join):
    return join("ann")


@pytest.mark.parametrize("kind", ["gotcha", "fact"])
def test_a_rewrite_is_unverified_and_names_its_writer(join, ann, kind, serve):
    with serve(ann) as mcp:
        id = save(mcp, "Keep two", kind=kind)
        mcp("memory_update", id=id, status="verified")
    with serve(join("bob")) as mcp:
        assert mcp("memory_update", id=id, tags=["db"])["status"] == "verified"
        entry = mcp("memory_get", id=mcp("memory_update", id=id, body="Keep one.")["id"])
        (row,) = mcp("memory_search")["results"]
    assert entry["verified"] == ""
    for shown in (entry, row):
        assert (shown["author"], shown["edited_by"], shown["status"]) == ("ann", "bob", "unverified")


def test_the_hook_names_who_rewrote_an_entry(project, store):
    header = {"title": "Keep one", "author": "ann", "edited_by": "bob", "files": ["src/db.py"]}
    store.write({"gotchas/1.md": entry_file(**header)})
    payload = {"tool_name": "Read", "tool_input": {"file_path": "src/db.py"}, "cwd": str(project.root)}
    said = project.out("agent-hook", "claude-code", "--memory", stdin=json.dumps(payload))
    assert "ann, rewritten by bob, unverified" in said


def test_a_rewrite_may_verify_and_the_same_text_is_no_rewrite(mcp):
    id = save(mcp, "Keep two")
    mcp("memory_update", id=id, body="New.", status="verified")
    mcp("memory_update", id=id, body="New.")
    assert mcp("memory_get", id=id)["status"] == "verified"


def test_a_verification_does_not_hold_for_text_that_came_another_way(mcp, store):
    id = save(mcp, "Keep two")
    mcp("memory_update", id=id, status="verified")
    path = f"notes/{id}.md"
    store.write({path: store.read(path).replace("\n", "\r\n")})
    assert mcp("memory_get", id=id)["status"] == "verified"
    store.write({path: store.read(path).replace("Text.", "The opposite.")})
    assert mcp("memory_get", id=id)["status"] == "unverified"


def test_rewriting_a_stale_entry_says_that_it_stays_so(mcp):
    id = save(mcp, "Keep two")
    mcp("memory_update", id=id, status="stale")
    assert "still stale" in mcp("memory_update", id=id, body="Keep three.")["warnings"][0]


def test_a_move_keeps_all_that_an_entry_says(ann, serve):
    personal = Project(ann.folder / "personal")
    personal.commit(
        {
            "notes/n.md": entry_file("Text.", id="n", title="Mine", ticket="T-1", superseded_by="secret"),
            "style.md": "- Prefers tabs [source: ann; ticket: T-2]\n",
        }
    )
    with serve(ann) as mcp:
        for id in ids(mcp("memory_search")):
            mcp("memory_update", id=id, scope="team")
        assert [row["scope"] for row in mcp("memory_search")["results"]] == ["team", "team"]
    shared = ann.git("log -p @{upstream}")
    assert ["ticket: T-1" in shared, "ticket: T-2" in shared, "secret" in shared] == [True, True, False]


def test_taking_an_entry_back_warns_and_tells_the_team_nothing_new(join, ann, serve):
    with serve(ann) as mcp:
        id = save(mcp, "Shared")
        reply = mcp("memory_update", id=id, scope="personal", title="Private thought")
    assert (reply["id"], reply["scope"]) == (id, "personal")
    assert "history keeps it" in reply["warnings"][0]
    assert "Private" not in ann.git("log -p")
    assert (ann.titles(), join("bob").titles()) == (["Private thought"], [])


@pytest.mark.parametrize("saving", [save, save_fact])
def test_a_move_that_stops_halfway_loses_nothing_and_can_be_finished(ann, saving, serve):
    with serve(ann) as mcp:
        id = saving(mcp, "Mine", scope="personal")
        path = mcp("memory_get", id=id)["path"]
        # Work in the file stops the second commit, just where a kill could.
        personal = Project(ann.folder / "personal")
        personal.write({path: personal.read(path) + "\n"})
        mcp.refusal("memory_update", id=id, scope="team")
        personal.git("checkout -q .")
        assert ann.titles() == ["Mine", "Mine"]
        assert mcp("memory_get", id=id)["title"] == "Mine"
        if saving is save:
            assert "scope to keep" in mcp.refusal("memory_update", id=id, body="Private")

        mcp("memory_update", id=id, scope="team")
        assert [row["scope"] for row in mcp("memory_search")["results"]] == ["team"]


def test_what_must_not_be_shared_is_not_moved(ann, serve):
    files = {"notes/n.md": entry_file(TOKEN, title="Key"), "summaries/s.md": entry_file(title="Talk")}
    Project(ann.folder / "personal").commit(files)
    with serve(ann) as mcp:
        assert "credential" in mcp.refusal("memory_update", id="n", scope="team")
        assert "stays personal" in mcp.refusal("memory_update", id="s", scope="team")


def test_the_new_keys_survive_an_export(project, mcp, store, home):
    header = {
        "files": ["src/db.py"],
        "anchors": ["src/db.py#connect"],
        "edited_by": "bob",
        "promoted_to": "p",
    }
    store.commit({"notes/n.md": entry_file(title="Mine", **header)})
    project.write({"all.jsonl": project.out("memory", "export")})
    other = Member(project, home / "other")
    other("import", "all.jsonl")
    assert header.items() <= other("show", "n").items()


@pytest.fixture
def promoted(project, mcp):
    id = save(mcp, "Nine at most", files=["src/db.py#connect"])
    project.git("mv src/db.py src/pool.py")
    assert project.json("memory", "promote", id, "--as", "pool-rules")["created"]
    return id


def test_an_entry_and_its_spec_name_each_other(project, mcp, promoted):
    header = project.bank.get("pool-rules")["frontmatter"]
    assert (header["promoted_from"], header["applies_to"]) == (promoted, ["src/pool.py#connect"])
    assert mcp("memory_get", id=promoted)["promoted_to"] == "pool-rules"


def test_promoting_again_makes_no_second_spec(project, mcp, promoted):
    again = project.json("memory", "promote", promoted, "--as", "another")
    assert (again["path"], again["created"]) == ("docs/specs/pool-rules.md", False)

    renamed = project.read(again["path"]).replace("pool-rules", "renamed").replace("not yet agreed", "")
    project.write({again["path"]: None, "docs/specs/renamed.md": renamed})
    assert not project.json("memory", "promote", promoted)["created"]
    assert mcp("memory_get", id=promoted)["promoted_to"] == "renamed"


def test_a_spec_on_another_branch_is_not_made_again_unasked(project, promoted):
    project.write({"docs/specs/pool-rules.md": None})
    assert "not in this checkout" in project.error("memory", "promote", promoted)
    assert project.json("memory", "promote", promoted, "--as", "anew")["created"]


@pytest.mark.usefixtures("promoted")
def test_the_place_for_a_check_works_once_it_is_filled_in(project):
    path = "docs/specs/pool-rules.md"
    above, _, rest = project.read(path).partition("<!-- Write the entry")
    rule, _, below = rest.partition("\n\n")[2].partition("-->")
    rule = rule.replace("what a line that breaks the rule matches", "breaks|return 1")
    project.write({path: above + rule + below})
    assert project.problems() == []
    assert "src/pool.py:2" in project.out("rules", "--run", code=None)
