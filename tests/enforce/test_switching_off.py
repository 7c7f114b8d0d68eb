"""Switching a check off is a change to its rule, for a reviewer and for the agent that broke it."""

import json

import pytest
from check_support import CLOCK, NEW, OLD, RULE, SPEC, Agent, checked, rule
from support import doc

CI = ("check", "--mode", "ci", "--base", "main")
REGISTRY = ".island-slices.json"
CHECKS_FILE = ".memobank/checks/rules.yaml"
ROOT = {"name": "app", "root": "."}
UNCHECKED = doc("pay", ["src/**"], f"## Restrictions\n- {RULE}\n")
IN_FILE = UNCHECKED | {CHECKS_FILE: json.dumps([CLOCK | {"document": "pay", "rule": "NEVER do that"}])}
IN_RULE_FILE = {"AGENTS.md": rule(CLOCK)}
ADOPTED = {"files": "guide.md", "applies_to": ["src/**"]}


def registry(**settings):
    return {REGISTRY: json.dumps({"slices": [ROOT], **settings})}


WAYS = {
    "block removed": (checked(CLOCK), UNCHECKED),
    "block spoilt": (checked(CLOCK), checked(CLOCK | {"bad": "x = 1"})),
    "pattern narrowed": (checked(CLOCK), checked(CLOCK | {"forbid": "datetime.now()"})),
    "lowered": (checked(CLOCK), checked(CLOCK | {"level": "remind"})),
    "files narrowed": (checked(CLOCK), checked(CLOCK | {"files": ["!src/a.py"]})),
    "file excluded": (checked(CLOCK), checked(CLOCK, globs=["src/**", "!src/a.py"])),
    "globs narrowed": (checked(CLOCK), checked(CLOCK, globs=["src/api/**"])),
    "draft": (checked(CLOCK), checked(CLOCK, status="draft")),
    "deleted": (checked(CLOCK), {SPEC: None}),
    "superseded": (
        checked(CLOCK),
        doc("newer", ["src/**"], f"## Restrictions\n- {RULE}\n", supersedes="[pay]"),
    ),
    "checks file deleted": (IN_FILE, {CHECKS_FILE: None}),
    "globs of an entry's document": (IN_FILE, doc("pay", ["lib/**"], f"## Restrictions\n- {RULE}\n")),
    "source dropped": (IN_RULE_FILE | registry(), registry(sources=[])),
    "registry added": (IN_RULE_FILE | {REGISTRY: None}, registry(sources=[])),
    "adoption narrowed": (
        {"guide.md": rule(CLOCK)} | registry(documents=[ADOPTED]),
        registry(documents=[ADOPTED | {"applies_to": ["lib/**"]}]),
    ),
    "import dropped": ({"CLAUDE.md": "@guide.md\n", "guide.md": rule(CLOCK)}, {"CLAUDE.md": "Hello.\n"}),
}


def branch(make, before):
    project = make({path: text for path, text in before.items() if text} | {"src/a.py": OLD})
    project.git("switch -qc work")
    return project


def changed_checks(project, *args):
    rows = project.json(*(args or CI))["rule_changes"]
    return [check for row in rows for check in row.get("checks", ())]


def missed(check):
    return [(row["path"], row["line"]) for row in check["would_have_found"]]


@pytest.mark.parametrize("way", WAYS)
def test_the_report_shows_what_the_old_check_would_have_found(make, way):
    before, after = WAYS[way]
    project = branch(make, before)
    project.stage(after | {"src/a.py": NEW})
    (staged,) = changed_checks(project, "check", "--mode", "staged")
    project.commit()
    (check,) = changed_checks(project)
    assert check == staged
    assert (check["id"], missed(check)) == ("no-clock", [("src/a.py", 6)])
    assert check["old"] != check["new"]
    project.run(*CI, "--fail-on", "violation")
    project.run(*CI, "--fail-on", "rule-change", code=1)


def test_a_slice_that_becomes_shared_is_no_longer_checked(make):
    project = branch(make, checked(CLOCK) | registry())
    project.commit(registry(slices=[ROOT, {"name": "s", "root": "src", "shared": True}]) | {"src/a.py": NEW})
    (check,) = changed_checks(project)
    assert (check["new"], missed(check)) == ('governs: ["src/**", "!src"]', [("src/a.py", 6)])


@pytest.mark.parametrize("form", ["text", "markdown", "github", "sarif"])
def test_each_format_has_the_old_and_the_new(make, form):
    project = branch(make, checked(CLOCK))
    project.commit(checked(CLOCK, globs=["lib/**"]) | {"src/a.py": NEW})
    report = project.run(*CI, "--format", form).stdout.replace("\\", "")
    for said in ('old: governs: ["src/**"]', 'new: governs: ["lib/**"]', "would have found src/a.py:6"):
        assert said in report


@pytest.mark.parametrize(
    "after", [checked(CLOCK, globs=["src/**", "lib/**"]), checked(CLOCK, globs=["**"]), IN_FILE, registry()]
)
def test_a_check_may_move_or_cover_more(make, after):
    project = branch(make, checked(CLOCK))
    project.commit(after)
    assert project.json(*CI)["rule_changes"] == []


@pytest.mark.parametrize(
    ("link", "target"), [(CHECKS_FILE, "../../ours/a.yaml"), (".memobank/checks", "../ours")]
)
def test_a_link_to_the_checks_is_removed(make, link, target):
    project = make(UNCHECKED | {"ours/a.yaml": IN_FILE[CHECKS_FILE], "src/a.py": OLD})
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(target)
    project.commit()
    project.git("switch -qc work")
    project.git(f"rm -q {link}")
    project.commit({"src/a.py": NEW})
    (check,) = changed_checks(project)
    assert (check["change"], missed(check)) == ("removed", [("src/a.py", 6)])


def test_a_slice_that_cannot_be_read_any_more_is_named(make):
    project = branch(make, registry(slices=[ROOT, {"name": "team", "root": "../team", "shared": True}]))
    project.commit(registry())
    (row,) = project.json(*CI)["rule_changes"]
    assert (row["document"], row["change"]) == ("team", "removed")


def test_a_slice_is_deleted_with_its_checks(make):
    slices = [{"name": "app", "root": "src"}, {"name": "team", "root": "team", "shared": True}]
    project = branch(make, registry(slices=slices) | {"team/AGENTS.md": rule(CLOCK)})
    project.git("rm -rq team")
    project.commit(registry(slices=slices[:1]) | {"src/a.py": NEW})
    (check,) = changed_checks(project)
    assert (check["change"], missed(check)) == ("removed", [("src/a.py", 6)])


def test_a_check_that_follows_its_reworded_rule_has_not_changed(make):
    project = branch(make, checked(CLOCK))
    project.commit({SPEC: checked(CLOCK)[SPEC].replace("a reason", "one reason")})
    (row,) = project.json(*CI)["rule_changes"]
    assert (row["change"], row.get("checks")) == ("changed", None)


def test_an_earlier_registry_that_is_invalid_gives_a_note(make):
    project = branch(make, checked(CLOCK) | {REGISTRY: "{"})
    project.commit(registry())
    assert any("the checks were not compared" in note for note in project.json(*CI)["notes"])


@pytest.mark.parametrize("way", WAYS)
def test_an_agent_is_sent_back_once(make, way):
    before, after = WAYS[way]
    agent = Agent(branch(make, before))
    assert "no-clock" in agent.edit("src/a.py", NEW)
    agent.shell(after)
    agent.edit("src/a.py", NEW + "x = 1\n")
    said = agent.stop()
    assert "removed or changed" in said
    assert f"check no-clock): {RULE}\n- src/a.py:6" in said
    assert agent.stop() == ""


def test_an_agent_that_removes_the_check_after_it_was_sent_back(make):
    agent = Agent(branch(make, checked(CLOCK)))
    agent.edit("src/a.py", NEW)
    assert "still break" in agent.stop()
    agent.shell(UNCHECKED)
    assert "removed or changed" in agent.stop()
    assert agent.stop() == ""


def test_an_agent_may_fix_the_code_and_widen_the_check_or_remove_it_in_a_later_turn(make):
    agent = Agent(branch(make, checked(CLOCK)))
    agent.edit("src/a.py", NEW)
    agent.shell(checked(CLOCK | {"good": "x = 1"}, globs=["**"]) | {"src/a.py": OLD})
    assert agent.stop() == ""
    agent.shell(UNCHECKED)
    assert agent.stop() == ""


def test_a_check_that_a_merge_removes_is_not_the_agents_doing(make):
    project = branch(make, checked(CLOCK))
    project.commit(UNCHECKED)
    project.git("switch -q main")
    agent = Agent(project)
    assert "no-clock" in agent.edit("src/a.py", NEW)
    agent.shell("merge -q work")
    assert agent.stop() == ""
