"""Whose entries a window sees, and the hints that it gets when that is not what it expects."""

import json
import re

import pytest
from hook_support import send
from memory_support import CODE, Member, save, save_fact, titles
from support import Project, registry, remembering

from memobank.memory.worktree import ProjectName


@pytest.fixture
def remote(tmp_path):
    bare = Project(tmp_path / "team.git")
    bare.git("init -q --bare")
    return str(bare.root)


@pytest.fixture
def join(project, remote, tmp_path):
    def as_member(name):
        member = Member(project, tmp_path / name)
        member("init", "--repo", remote, "--user", name)
        return member

    return as_member


def clone_of(make, name, origin, **remotes):
    project = make({"src/db.py": CODE}, name=name)
    for remote_name, url in {"origin": origin, **remotes}.items():
        project.git("remote add", remote_name, url)
    return project


def found(project, *words):
    return project.json("memory", "search", *words)


def briefing(project, env=None):
    reply = send(project, "claude-code", {"hook_event_name": "SessionStart"}, "--memory", env=env)
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://git.example.test/Alder/api.git", "alder/api"),
        ("git@git.example.test:alder/api.git", "alder/api"),
        ("ssh://git@git.example.test:7999/group/alder/api/", "alder/api"),
        ("https://dev.example.test/org/alder/_git/api", "alder/api"),
        ("git.example.test:api", "api"),
        ("/home/ann/api.git", "api"),
        ("file:///home/ann/api", "api"),
        ("C:\\work\\api", "api"),
    ],
)
def test_a_project_is_named_alike_by_each_of_its_urls(url, name):
    assert str(ProjectName.of_url(url)) == name


def test_two_owners_do_not_share_entries(make):
    alder = clone_of(make, "one", "https://git.example.test/alder/api.git")
    birch = clone_of(make, "two", "git@git.example.test:birch/api.git")
    alder.run("memory", "save", "Pool size", "Nine.")
    alder.run("memory", "save", "Pools are small", "--kind", "fact")

    reply = found(birch, "pool")
    assert (reply["results"], "alder/api" in reply["hint"]) == ([], True)
    assert "alder/api" in briefing(birch)
    assert len(found(birch, "--project", "alder/api")["results"]) == 2

    assert birch.json("memory", "save", "Pool size", "Nine.")["created"]
    birch.run("memory", "save", "Pools are small", "--kind", "fact")
    assert len(found(birch)["results"]) == len(found(alder)["results"]) == 2


def test_a_fork_of_the_same_name_shares_with_its_upstream(make):
    url = "https://git.example.test/alder/api.git"
    alder = clone_of(make, "one", url)
    fork = clone_of(make, "two", "https://git.example.test/ann/api.git", upstream=url)
    alder.run("memory", "save", "From upstream")
    fork.run("memory", "save", "From the fork")
    assert sorted(titles(found(alder))) == sorted(titles(found(fork))) == ["From the fork", "From upstream"]


def test_the_registry_names_the_project_of_a_renamed_fork(make):
    url = "https://git.example.test/alder/api.git"
    clone_of(make, "one", url).run("memory", "save", "From upstream")
    fork = clone_of(make, "two", "https://git.example.test/ann/my-api.git", upstream=url)
    assert '"memory": {"project": "alder/api"}' in found(fork, "upstream")["hint"]

    fork.run("memory", "save", "From before")
    fork.write(registry(memory={"project": "alder/api"}))
    assert sorted(titles(found(fork))) == ["From before", "From upstream"]


def test_a_misspelt_author_or_project_gets_a_hint(join):
    alice = join("alice")
    alice("save", "Pool size")
    assert "did you mean 'alice'?" in alice("search", "--author", "alcie")["hint"]
    assert "did you mean 'shop'?" in alice("search", "--project", "shpo")["hint"]
    assert "hint" not in alice("search", "unheard")


def test_a_misspelt_recipient_gets_a_warning(join):
    join("alice")("save", "Pool size")
    with join("bob").serve() as bob:
        assert "did you mean 'alice'?" in bob("msg_send", to="alcie", text="Hi")["warnings"][0]
        assert "warnings" not in bob("msg_send", to="Alice", text="Hi")


def test_a_newcomer_is_told_by_every_tool_and_nothing_is_cloned(project, remote, home):
    project.write(registry(memory={"remote": remote}))
    with remembering(project) as mcp:
        id = save(mcp, "Pool size")
        calls = {
            "memory_context": {},
            "memory_save": {"kind": "note", "title": "Other"},
            "memory_search": {},
            "memory_get": {"id": id},
            "memory_update": {"id": id, "status": "stale"},
            "memory_delete": {"id": id},
            "memory_sync": {},
            "team_status": {},
            "msg_send": {"to": "all", "text": "Hi"},
            "msg_read": {},
            "msg_board": {},
        }
        for tool, arguments in calls.items():
            assert f"memobank memory init --repo={remote}" in mcp(tool, **arguments)["warnings"][0], tool
    assert "you have not joined" in project.out("doctor")
    assert "you have not joined" in briefing(project)
    assert not (home / "memory/team").exists()

    project.run("memory", "init", f"--repo={remote}")
    assert "warnings" not in found(project)
    project.write(registry(memory={"remote": "https://git.example.test/other/memory"}))
    assert "team entries go there" in found(project)["warnings"][0]


def test_doctor_notices_a_memory_server_with_no_team(project):
    project.run("install", "claude-code", "--memory")
    assert "memobank memory init --repo URL" in project.out("doctor", code=None)


def test_your_own_handoff_stays_and_a_teammates_fact_has_its_author(project, join):
    alice, bob = join("alice"), join("bob")
    alice("save", "Gzip half done", "Next: brotli", "--kind", "handoff")
    alice("save", "Deploys are on Tuesdays", "--kind", "fact")
    bob("save", "Docs pass", "Next: changelog", "--kind", "handoff")
    bob("save", "I prefer terse answers", "--kind", "fact", "--everywhere")
    alice("sync")

    text = briefing(project, alice.env)
    assert all(
        part in text for part in ("Next: brotli", "Next: changelog", "Fact: Deploys", "Fact from bob: I")
    )


def test_what_is_saved_outside_any_project_is_found_everywhere(project, tmp_path):
    downloads = Project(tmp_path / "Downloads")
    with remembering(downloads) as desktop:
        save(desktop, "I use pnpm")
        project.run("memory", "save", "Pool size")
        assert titles(desktop("memory_search", query="pool")) == ["Pool size"]
    assert titles(found(project, "pnpm")) == ["I use pnpm"]


def test_claude_desktop_belongs_to_no_project(project, tmp_path):
    config = tmp_path / "desktop.json"
    project.run("install", "claude-desktop", "--memory", "--config", config)
    arguments = json.loads(config.read_text())["mcpServers"]["memobank-memory"]["args"]
    with project.serve(*arguments) as desktop:
        save(desktop, "I use pnpm")
        desktop("memory_context", project_path=str(project.root))
        save(desktop, "Pool size")
    rows = found(project)["results"]
    assert {row["title"]: row["project"] for row in rows} == {"I use pnpm": None, "Pool size": "shop"}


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


@pytest.mark.parametrize("has_dir", [False, True])
def test_install_joins_in_one_command(project, remote, tmp_path, has_dir):
    place = ["--dir", tmp_path / "elsewhere"] if has_dir else []
    command = ["install", "claude-code", "--memory", "--repo", remote, "--user-name", "Ann", *place]
    project.run(*command, "--dry-run")
    assert project.json("memory", "status")["stores"] == []

    project.run(*command)
    project.run(*command)
    assert "memobank-memory" in project.read(".mcp.json")
    assert "profiles/Ann.json" in project.git("--git-dir", remote, "log", "--all", "--name-only")
    assert (tmp_path / "elsewhere/profiles").is_dir() == has_dir


def test_a_wrong_url_changes_no_settings(project, tmp_path):
    project.error("install", "claude-code", "--memory", "--repo", tmp_path / "nowhere")
    assert "go with --memory" in project.error("install", "claude-code", "--user-name", "Ann")
    assert not (project.root / ".mcp.json").exists()


def test_the_tools_have_enums_and_can_speak_chinese(project):
    with (
        project.serve("memory", "serve") as english,
        project.serve("memory", "serve", "--lang", "zh") as chinese,
    ):
        pairs = list(zip(english.tools(), chinese.tools(), strict=True))
        assert "gotcha" in english.refusal("memory_save", kind="gotcah", title="A")
    for tool, translated in pairs:
        assert tool.input_schema == translated.input_schema
        assert set(re.findall("`.*?`", translated.description)) >= set(re.findall(r"`\w+`", tool.description))
        assert not translated.description.isascii()
        for name, field in tool.input_schema["properties"].items():
            assert ("enum" in field) == (name in ("kind", "match", "scope", "status")), (tool.name, name)
