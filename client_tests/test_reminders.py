"""After an edit that may break a rule, the model is told the rule again, though the client had loaded it."""

import pytest

from client_tests.project import OLD_LINE

OPENING = "These rules may apply to what you just wrote."
ICON_RULE = "take icons from the design system"
DATE_RULE = "format dates with the helpers of the platform"
RULES = f"""\
# Rules

- Never import from `lucide-react`: {ICON_RULE}.
- Never import from `moment-timezone`: {DATE_RULE}.
"""
# The step that breaks each rule, and the line that its reminder points at.
CASES = [("edit", ICON_RULE, "src/ui/Row.tsx:1"), ("append", DATE_RULE, "src/ui/Day.tsx:2")]


@pytest.fixture(scope="module", autouse=True)
def transcript(scenario, client, project):
    """The project has no checks."""
    project.write(client.root_rule_file, RULES)
    for name in ("Row", "Day", "Plain"):
        project.write(f"src/ui/{name}.tsx", OLD_LINE)
    project.commit()
    scenario.install("--hooks")
    steps = {
        "read": client.read("src/ui/Row.tsx"),
        "harmless edit": client.edit("src/ui/Plain.tsx"),
        "edit": client.edit("src/ui/Row.tsx", "import { Trash } from 'lucide-react'\n"),
        "append": client.shell("""echo "import zones from 'moment-timezone'" >> src/ui/Day.tsx"""),
    }
    return scenario.play(steps)


def test_the_client_loads_the_rules_and_a_read_does_not_repeat_them(transcript):
    assert ICON_RULE in transcript.first_context
    assert transcript.copies_added("read", ICON_RULE) == 0


def test_the_edits_go_through(project):
    assert "lucide-react" in project.read("src/ui/Row.tsx")
    assert "moment-timezone" in project.read("src/ui/Day.tsx")


@pytest.mark.parametrize(("step", "rule", "place"), CASES, ids=["edit", "shell"])
def test_the_next_request_has_the_reminder_once(transcript, step, rule, place):
    assert transcript.copies_added(step, OPENING) == 1
    assert transcript.copies_added(step, rule) == 1
    assert transcript.copies_added(step, place) == 1


def test_a_harmless_edit_brings_none(transcript):
    assert transcript.copies_added("harmless edit", OPENING) == 0
