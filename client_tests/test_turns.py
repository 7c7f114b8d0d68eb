"""The gate lets an edit through once the model has had a turn to see the rules."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client):
    scenario.install("--gate")
    scenario.install("--gate", "--user")
    steps = {
        "read and edit in the first turn": [client.read("src/new/a.py"), client.edit("src/new/a.py")],
        "read": client.read("src/read/a.py"),
        "edit": client.edit("src/read/a.py"),
        "write through the shell": client.shell("sed -i s/old/new/ src/sed/a.py"),
        "write a neighbour": client.shell("sed -i s/old/new/ src/sed/b.py"),
    }
    return scenario.play(steps)


def test_it_holds_in_the_first_turn_too(project):
    assert not project.has_new_text("src/new/a.py")


def test_an_edit_in_the_turn_after_the_read_goes_through(project):
    assert project.has_new_text("src/read/a.py")


def test_with_the_users_hooks_too_a_rule_goes_once(transcript):
    assert transcript.copies_added("read", "RULE-read") == 1


def test_a_write_through_the_shell_is_held_until_the_next_turn(project):
    assert not project.has_new_text("src/sed/a.py")
    assert project.has_new_text("src/sed/b.py")
