"""The gate holds an edit back until the model has seen the file's rules."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client):
    scenario.install("--gate")
    steps = {
        "edit": client.edit("src/edit/a.py"),
        "keep the result of the edit": client.shell("cp src/edit/a.py first.txt"),
        "edit again": client.edit("src/edit/a.py"),
        "create": client.create("src/new/n.py"),
        "keep the result of creating": client.shell("cp src/new/n.py second.txt"),
        "create again": client.create("src/new/n.py"),
        "two edits in one turn": [client.edit("src/pair/a.py"), client.edit("src/pair/b.py")],
        "read and edit in one turn": [client.read("src/read/a.py"), client.edit("src/read/a.py")],
    }
    return scenario.play(steps)


def test_the_first_edit_is_denied_with_the_rules(transcript, project):
    assert not project.has_new_text("first.txt")
    assert transcript.copies_added("edit", "RULE-edit") > 0


def test_the_retry_goes_through(project):
    assert project.has_new_text("src/edit/a.py")


def test_a_new_file_is_denied_once(project):
    assert not project.has_new_text("second.txt")
    assert project.has_new_text("src/new/n.py")


def test_both_edits_of_one_turn_are_held(project):
    assert not project.has_new_text("src/pair/a.py")
    assert not project.has_new_text("src/pair/b.py")


def test_an_edit_in_one_turn_with_the_read_is_held(project):
    assert not project.has_new_text("src/read/a.py")
