"""Names that differ only in letter case. A teammate's disk may take them for one file."""

import json

from memory_support import found, titles
from support import Project


def save_fact(member, text, topic, *more):
    return member("save", text, "--kind", "fact", "--topic", topic, *more)


def files_of(repository):
    return repository.git("ls-tree -r --name-only HEAD").split()


def assert_fits_any_disk(repository):
    names = repository.git("ls-tree -r -t --name-only HEAD").split()
    assert len({name.lower() for name in names}) == len(names), names


def test_a_topic_in_another_case_is_the_same_topic(join, remote):
    ann = join("Ann")
    first = save_fact(ann, "Pools are small", "Ops/Database")
    save_fact(ann, "Backups are daily", "ops/database")
    save_fact(ann, "Queues are long", "OPS/queues")
    assert save_fact(ann, "Pools are small", "ops/DATABASE")["id"] == first["id"]
    assert sorted(titles(ann("search"))) == ["Backups are daily", "Pools are small", "Queues are long"]
    assert {"Ops/Database.md", "Ops/queues.md"} < set(files_of(remote))
    assert_fits_any_disk(remote)


def test_a_shared_fact_joins_the_teams_topic(join, remote, serve):
    ann = join("Ann")
    save_fact(ann, "Pools are small", "Database")
    personal = save_fact(ann, "Backups are daily", "database", "--scope", "personal")
    with serve(ann) as mcp:
        mcp("memory_update", id=personal["id"], scope="team")
    assert "Backups are daily" in remote.git("show HEAD:Database.md")
    assert_fits_any_disk(remote)


def test_two_spellings_that_were_made_apart_are_joined(join, remote):
    ann, bob = join("Ann"), join("Bob")
    save_fact(ann, "Pools are small", "Ops/Database")
    away = remote.root.rename(remote.root.with_name("away"))
    save_fact(bob, "Backups are daily", "ops/database")
    save_fact(bob, "Queues are long", "ops/queues")
    away.rename(remote.root)
    for member in (bob, ann):
        member("sync")
        assert sorted(titles(member("search"))) == ["Backups are daily", "Pools are small", "Queues are long"]
    assert_fits_any_disk(remote)


def test_a_store_that_has_both_spellings_loses_nothing(join, remote, tmp_path):
    save_fact(join("Ann"), "Deploys are weekly", "ops")
    linux = Project(tmp_path / "linux")
    linux.git("clone -q", remote.root, ".")
    for name, text in (("Database.md", "- Pools are small\n"), ("database.md", "- Backups are daily\n")):
        blob = linux.git("hash-object -w --stdin", stdin=text).strip()
        linux.git(f"-c core.ignorecase=false update-index --add --cacheinfo 100644,{blob},{name}")
    linux.git("commit -q -m both")
    linux.git("push -q")

    bob = join("Bob")
    save_fact(bob, "Locks are short", "Database")
    save_fact(bob, "Rows are wide", "database")
    assert len(titles(bob("search"))) == 5
    assert remote.git("show HEAD:Database.md").count("- ") == 2
    assert remote.git("show HEAD:database.md").count("- ") == 2


def test_a_member_in_another_case_has_the_same_files(join, remote, serve):
    for user, task in (("Ann", "On Linux"), ("ann", "On Windows")):
        with serve(join(user)) as mcp:
            mcp("team_status", task=task)
    assert "On Windows" in remote.git("show HEAD:status/Ann.json")
    assert_fits_any_disk(remote)


def test_an_import_keeps_ids_and_topics_that_differ_only_in_case(project, home):
    rows = [
        {"kind": "note", "id": "Pool", "title": "First"},
        {"kind": "note", "id": "pool", "title": "Second"},
        {"kind": "fact", "path": "Database.md", "title": "Third"},
        {"kind": "fact", "path": "database.md", "title": "Fourth"},
    ]
    project.write({"all.jsonl": "\n".join(map(json.dumps, rows))})
    for _ in range(2):
        project.run("memory", "import", "all.jsonl")
        assert sorted(titles(found(project))) == ["First", "Fourth", "Second", "Third"]
    assert_fits_any_disk(Project(home / "memory/personal"))
