"""Memory under settings of git that are not the default."""

import os
import subprocess

import pytest
from memory_support import CODE, Member, assert_in_step, titles


@pytest.fixture
def reftables(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    probe = tmp_path_factory.mktemp("probe")
    subprocess.run(["git", "init", "-q", probe], check=True)
    if not (probe / ".git/reftable").is_dir():
        pytest.skip("reftables need git 2.45")


def test_a_team_works_where_git_makes_reftables(reftables, project, remote, join, tmp_path):
    ann = join("ann")
    ann("save", "From Ann", "--file", "src/db.py")
    bob = Member(project, tmp_path.resolve() / "bob")
    project.git("clone -q", remote.root, bob.folder / "team")
    bob("init", "--path", bob.folder / "team", "--user", "bob")

    # As a git that was killed long ago would leave it.
    lock = bob.folder / "team/.git/reftable/tables.list.lock"
    for command in (["save", "From Bob"], ["sync"]):
        lock.touch()
        os.utime(lock, (0, 0))
        assert bob(*command)["synced"]
        assert not lock.exists()

    assert_in_step(ann, remote)
    assert ann.titles() == ["From Ann", "From Bob"]
    assert titles(bob("why", "src/db.py:1")) == ["From Ann"]


@pytest.mark.parametrize("listed", [None, "no commit", "the reformatting"])
def test_why_follows_the_list_of_ignored_commits_if_git_can_read_it(project, listed):
    first = project.git("rev-parse HEAD").strip()
    project.write({"src/db.py": CODE.replace("connect()", "connect( )")})
    project.git("commit -qam Reformat")
    second = project.git("rev-parse HEAD").strip()
    project.git("config blame.ignoreRevsFile ignored")
    if listed:
        project.write({"ignored": f"{second if listed == 'the reformatting' else listed}\n"})

    (commit,) = project.json("memory", "why", "src/db.py:1")["commits"]
    assert commit["commit"] == (first if listed == "the reformatting" else second)
