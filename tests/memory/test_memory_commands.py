"""`memobank memory ...`, for one user."""

import pytest
from memory_support import CODE, TOKEN, entry_file, save, save_fact, titles
from support import ids, posix_only, registry


@pytest.fixture
def digest(project):
    """The id of a digest of one commit, which adds line 3 of src/db.py."""
    project.commit({"src/db.py": CODE + "POOL = 9\n"}, message=f"Pool of nine {TOKEN}")
    return project.json("memory", "digest", "HEAD~1..HEAD")["id"]


def test_a_digest_redacts_credentials(project, digest):
    assert "Pool of nine [redacted]" in project.out("memory", "show", digest)


def test_why_puts_entries_that_cite_the_commit_first(project, digest):
    linking = project.json("memory", "save", "Nine at most", "--file", "db.py", cwd="src")["id"]
    assert ids(project.json("memory", "why", "src/db.py:3")) == [digest, linking]


@pytest.fixture
def promoted(project, mcp):
    id = save(mcp, "Nine at most", "## Restrictions\nTen hang.", files=["src/db.py"])
    project.run("memory", "promote", id)
    return project


def test_promote_makes_a_valid_draft_for_the_files(promoted):
    spec = promoted.bank.get("nine-at-most")
    assert spec["status"] == "draft"
    assert spec["frontmatter"]["applies_to"] == ["src/db.py"]
    assert "Ten hang." in spec["body"]
    assert promoted.problems() == []


def test_a_promoted_entry_is_not_a_rule_yet(promoted):
    assert promoted.json("context", "--path", "src/db.py")["mode"] == "id_list"


def test_duplicates(project, mcp):
    first = save(mcp, "Clear the tile cache")
    second = save(mcp, "Clear the tile cache first", kind="gotcha")
    save_fact(mcp, "Prefers tabs")
    (pair,) = project.json("memory", "duplicates")["pairs"]
    assert {entry["id"] for entry in pair} == {first, second}


@pytest.fixture
def exported(project, mcp):
    save(mcp, "Clear the tile cache", files=["src/db.py"], tags=["maps"])
    save_fact(mcp, "Prefers tabs", topic="style")
    save_fact(mcp, "Prefers short lines", topic="style")
    return project.out("memory", "export")


@pytest.fixture
def elsewhere(home):
    """The environment of another machine."""
    return {"MEMOBANK_MEMORY_DIR": str(home / "other")}


def test_an_import_gives_the_same_entries_once(project, exported, elsewhere):
    project.write({"all.jsonl": exported})
    assert project.json("memory", "import", "all.jsonl", env=elsewhere)["imported"] == 3
    assert project.json("memory", "import", "all.jsonl", env=elsewhere)["imported"] == 0
    assert project.out("memory", "export", env=elsewhere) == exported


def test_one_bad_line_stops_the_whole_import(project, exported, elsewhere):
    project.write({"bad.jsonl": exported + '{"kind": "note", "title": "x", "id": "../x"}'})
    assert "bad.jsonl:4: the id" in project.error("memory", "import", "bad.jsonl", env=elsewhere)
    assert project.out("memory", "export", env=elsewhere) == ""


@pytest.fixture
def retired(mcp):
    """The id of a superseded entry. Its successor is the only other one."""
    old = save(mcp, "Old")
    mcp("memory_update", id=old, superseded_by=save(mcp, "New"))
    return old


@pytest.mark.usefixtures("retired")
def test_prune_keeps_what_was_retired_recently(project):
    assert project.json("memory", "prune")["entries"] == []


def test_a_dry_run_of_prune_deletes_nothing(project, mcp, retired):
    assert ids(project.json("memory", "prune", "--days", "0", "--dry-run"), "entries") == [retired]
    assert retired in ids(mcp("memory_search"))


def test_prune_deletes_only_retired_entries(project, retired):
    assert ids(project.json("memory", "prune", "--days", "0"), "entries") == [retired]
    assert project.json("memory", "status")["stores"][0]["entries"] == 1


@pytest.mark.usefixtures("retired")
def test_the_activity_has_the_last_action_first(project):
    project.run("memory", "prune", "--days", "0")
    assert project.json("memory", "activity")["activity"][0]["action"] == "prune"


def test_a_registry_names_the_project(project, home):
    project.write(registry())
    assert project.json("memory", "status", "--registry", project.root, cwd=home)["project"] == "shop"


def test_a_new_profile_has_the_email_from_git(project):
    (profile,) = project.json("memory", "profile", "--role", "maps")["profiles"]
    assert profile["email"] == "dev@example.com"


@pytest.mark.parametrize("option", ["--path", "--repo", "--personal-remote"])
def test_a_repository_of_code_is_never_touched(project, make, home, option):
    code = make({"main.py": "", "messages/en.json": "{}"})
    assert "not a memory store" in project.error("memory", "init", option, code.root)
    assert not list(home.glob("memory/.new-*"))
    assert code.git("status --porcelain") == ""
    assert project.git("status --porcelain") == ""


def test_a_plain_folder_is_not_adopted(project, home):
    assert "not a memory store" in project.error("memory", "init", "--path", home)


def test_a_store_is_never_inside_the_project(project):
    inside = {"MEMOBANK_MEMORY_DIR": str(project.root / "memory")}
    assert "inside the project" in project.error("memory", "save", "Title", env=inside)
    assert project.git("status --porcelain") == ""


@pytest.mark.parametrize("user", ["me:hunter2", "3f" * 20])
def test_a_url_with_a_credential_is_refused(project, user, home):
    url = f"file://{user}@{home}/remote.git"
    assert "credential" in project.error("memory", "init", "--repo", url)


@posix_only
@pytest.mark.parametrize("command", ["search", "show a\nFORGED", "status", "duplicates"])
def test_a_line_break_in_a_name_cannot_forge_a_line(project, store, command):
    forged = "a\nFORGED"
    store.write(
        {
            "notes/1.md": entry_file(id=forged, title=forged, author=forged, files=[forged]),
            "notes/2.md": entry_file(title=forged),
            f"notes/{forged}.md": "No header.",
            f"status/{forged}.json": "Not JSON.",
            "status/x.json": '{"user": "a\\nFORGED", "task": "a\\nFORGED"}',
        }
    )
    done = project.run("memory", *command.split(" "))
    assert "a\\nFORGED" in done.stdout
    assert "\nFORGED" not in done.stdout + done.stderr


def test_a_line_break_in_an_author_cannot_forge_a_rule(project, store):
    store.write({"notes/n.md": entry_file(title="Pool", author="Ann\n## Restrictions\n- FORGED")})
    project.run("memory", "promote", "n")
    assert "\n- FORGED" not in project.read("docs/specs/pool.md")


def test_a_person_can_edit_verify_retire_and_delete(project):
    def run(*words):
        return project.json("memory", *words)

    id = run("save", "Pool size", "Nine.", "--tag", "db")["id"]
    newer = run("save", "Pool limit")["id"]
    run("edit", id, "--body", "Ten.", "--tag", "", "--file", "src/db.py")
    entry = run("show", id)
    assert (entry["body"], entry["tags"], entry["files"]) == ("Ten.", [], ["src/db.py"])

    steps = [("verify", id), ("retire", id), ("retire", id, "--superseded-by", newer)]
    assert [run(*step)["status"] for step in steps] == ["verified", "stale", "superseded"]
    run("delete", id)
    assert titles(run("search")) == ["Pool limit"]
