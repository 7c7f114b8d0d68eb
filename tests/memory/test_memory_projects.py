"""Which project an entry belongs to, and who sees it there."""

import json

import pytest
from memory_support import CODE, briefing, found, save, titles
from support import Project, registry, remembering

from memobank.memory.worktree import ProjectName


def clone_of(make, name, origin, **remotes):
    project = make({"src/db.py": CODE}, name=name)
    for remote_name, url in {"origin": origin, **remotes}.items():
        project.git("remote add", remote_name, url)
    return project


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


def test_the_entries_of_two_owners_are_not_compared(make):
    alder = clone_of(make, "one", "https://git.example.test/alder/api.git")
    birch = clone_of(make, "two", "https://git.example.test/birch/api.git")
    alder.run("memory", "save", "Always squash commits")
    assert "conflicts" not in birch.json("memory", "save", "Never squash commits")
    assert "conflicts" not in birch.json("memory", "duplicates")


def test_entries_are_compared_however_a_clone_spells_the_project(make):
    upper = clone_of(make, "one", "https://git.example.test/alder/API.git")
    lower = clone_of(make, "two", "https://git.example.test/alder/api.git")
    upper.run("memory", "save", "Always squash commits")
    assert len(lower.json("memory", "save", "Never squash commits").get("conflicts", [])) == 1
    assert lower.json("memory", "save", "Always squash commits")["created"] is False
