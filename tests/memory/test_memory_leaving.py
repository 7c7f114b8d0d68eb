"""Leaving a team, and changing it."""

import pytest
from support import Project
from system_support import remove_tree


@pytest.fixture
def other_remote(tmp_path):
    bare = Project(tmp_path.resolve() / "other.git")
    bare.git("init -q --bare -b trunk")
    return bare


def test_unsent_work_waits_for_its_own_team(join, remote, other_remote):
    ann = join("ann")
    away = remote.root.with_name("away")
    remote.root.rename(away)
    assert not ann("save", "Saved offline")["synced"]
    (ann.folder / "team/draft.md").write_text("- Written by hand\n")
    assert "memory leave" in ann.project.error("memory", "init", "--repo", other_remote.root, env=ann.env)

    reply = ann("leave")
    assert not reply["synced"]
    assert "1 unsent commit" in reply["warnings"][0]
    assert "1 uncommitted file" in reply["warnings"][1]
    assert ann("leave")["left"] is None
    assert ann("save", "Alone")["scope"] == "personal"

    away.rename(remote.root)
    ann("init", "--repo", other_remote.root)
    ann("save", "For the second team")
    assert ann.titles() == ["Alone", "For the second team"]
    assert ann("leave")["synced"]

    ann("init", "--repo", remote.root)
    assert ann.titles() == ["Alone", "Saved offline", "Written by hand"]
    assert "Saved offline" in remote.git("log -p")
    assert "second team" not in remote.git("log -p")
    assert "Saved offline" not in other_remote.git("log -p")


@pytest.mark.parametrize("auto", ["on", "off"])
def test_leaving_pushes_unless_the_store_is_pushed_only_when_asked(join, remote, auto):
    ann = join("ann")
    ann("sync", "--auto", auto)
    ann.git("commit -q --allow-empty -m Unsent")
    assert ann("leave")["synced"] == (auto == "on")
    assert ("Unsent" in remote.git("log")) == (auto == "on")


def test_leaving_an_adopted_store_does_not_bring_back_an_earlier_team(join, tmp_path):
    ann = join("ann")
    ann.git("commit -q --allow-empty -m Unsent")
    adopted = tmp_path.resolve() / "adopted"
    assert "1 unsent commit" in ann("init", "--path", adopted)["warnings"][0]
    ann("save", "Kept")

    assert "no remote" in ann("leave")["warnings"][0]
    assert [store["scope"] for store in ann("status")["stores"]] == ["personal"]
    ann("init", "--path", adopted)
    assert ann.titles() == ["Kept"]

    remove_tree(adopted)
    assert ann("leave")["partial"]
    assert ann("save", "Alone")["scope"] == "personal"
