"""Checks with `level: remind`: who hears of a match, and that it never stops anything."""

import json

import pytest
from check_support import CHANGELOG, CLOCK, FROZEN, NEW, NPM, OLD, RULE, SPEC, Agent, checked, rule
from hook_support import send, tool_call

from memobank import Bank

REMIND = {"level": "remind"}
OPENING = "These rules may apply to what you just wrote. Check each, and change nothing if it does not apply."
CI = ("check", "--mode", "ci", "--base", "main")


def rule_with(words, **check):
    return rule(check).replace(RULE, words)


def reminding(word):
    return rule_with(f"Keep the {word} rule.", id=word, forbid_regex=word, bad=word, **REMIND)


def reminders(report):
    return [f"{row['id']} {row['path']}:{row['line']}" for row in report["reminders"]]


@pytest.fixture
def project(make):
    return make({**checked(CLOCK | REMIND), "src/a.py": OLD, "src/b.py": ""})


@pytest.mark.parametrize("flags", [(), ("--no-reminders",)])
def test_the_agent_is_told_once_for_each_file_and_not_sent_back(project, flags):
    agent = Agent(project, *flags)
    line = project.json("rules", "--run")["checks"][0]["line"]
    cited = f"  {RULE} (check no-clock, {SPEC}:{line})"
    assert agent.edit("src/a.py", NEW) == f"{OPENING}\n- src/a.py:6: datetime.now(UTC)\n{cited}"
    assert agent.edit("src/a.py", NEW + "datetime.now(A)\n") == ""
    assert agent.shell({"src/b.py": OLD}) == f"{OPENING}\n- src/b.py:2: datetime.now()\n{cited}"
    assert agent.stop() == ""


def test_an_exception_silences_it(project):
    allowed = NEW.replace("UTC)", "UTC)  # memobank: allow no-clock: agreed")
    assert Agent(project).edit("src/a.py", allowed) == ""


def test_checks_come_first_and_every_rule_has_a_turn_among_five(make):
    words = ["aa", "bb", "cc", "dd"]
    by_words = "- Never call `pickle.loads()`.\n- Never call `yaml.unsafe_load()`.\n"
    project = make({"AGENTS.md": by_words + "".join(map(reminding, words)), "a.py": ""})
    agent = Agent(project)
    said = agent.shell({"a.py": "pickle.loads(x)\nyaml.unsafe_load(x)\n" + "\n".join(words)})
    rules = [line for line in said.split("\n") if line.startswith("  ")]
    assert ["(check " in line for line in rules] == [True] * 4 + [False]

    said = agent.shell({f"{number}.py": "aa\n" for number in range(6)} | {"z.py": "bb\n"})
    assert (said.count("check aa"), said.count("check bb")) == (4, 1)


@pytest.mark.parametrize("other_level", ["remind", "error"])
def test_a_rule_comes_once_however_it_matches(make, other_level):
    words = "Never call `pickle.loads()`."
    first = rule_with(words, id="first", forbid_regex="pickle", bad="pickle", **REMIND)
    second = rule({"id": "second", "forbid_regex": "loads", "bad": "loads", "level": other_level})
    files = {"AGENTS.md": first + second.partition("\n")[2], ".cursorrules": f"- {words}\n", "a.py": ""}
    assert Agent(make(files)).shell({"a.py": "pickle.loads(x)\n"}).count(words) == 1


def test_a_long_rule_is_cut_to_what_bears_on_the_match(make):
    others = " ".join(f"Always keep the module number {number} small and tidy." for number in range(20))
    long = rule_with(
        f"{others} Never use a float for money.", id="cents", forbid_regex="float", bad="float", **REMIND
    )
    said = Agent(make({"AGENTS.md": long, "a.py": ""})).shell({"a.py": "total = float(price)\n"})
    assert "Never use a float for money. (check cents, AGENTS.md:1)" in said
    assert len(said) < 500


def test_a_forbidden_command_runs_and_the_agent_is_told(make):
    agent = Agent(make(checked(NPM | REMIND)))
    reply = agent.event("PreToolUse", "Bash", {"command": "npm install a"})
    assert "permissionDecision" not in reply
    assert f"\n- npm install\n  {RULE} (check npm, " in reply["additionalContext"]
    assert agent.event("PreToolUse", "Bash", {"command": "npm install b"}) == {}


def test_a_client_that_takes_no_text_before_a_command_is_told_after_it(make):
    project = make(checked(NPM | REMIND))
    before, after = (
        send(project, "opencode", tool_call("bash", {"command": "npm install"}, event))
        for event in ("PreToolUse", "PostToolUse")
    )
    assert before == {}
    assert "(check npm, " in after["context"]


def test_the_kinds_that_judge_a_change_deny_nothing(make):
    project = make({**checked(FROZEN | REMIND), "src/migrations/1.sql": "a\n"})
    agent = Agent(project)
    assert "a frozen file was edited" in agent.edit("src/migrations/1.sql", "b\n")
    assert agent.stop() == ""


@pytest.mark.parametrize("check", [CHANGELOG, {"id": "log", "require_command": "make log"}])
def test_what_is_still_to_do_is_said_once(make, check):
    agent = Agent(make(checked(check | REMIND)))
    assert "(check log, " in agent.edit("src/api/a.py", "a = 1\n")
    assert agent.edit("src/api/b.py", "b = 1\n") == ""
    assert agent.stop() == ""


def test_a_reviewer_gets_them_after_the_violations(make):
    error = {"id": "no-print", "forbid_regex": "print", "bad": "print"}
    project = make({**checked(CLOCK | REMIND, error), "src/a.py": OLD})
    project.git("switch -qc side")
    project.commit({"src/a.py": NEW})
    report = project.json(*CI, "--fail-on", "violation,invalid")
    assert (report["violations"], reminders(report)) == ([], ["no-clock src/a.py:6"])

    project.commit({"src/b.py": "print()\n"})
    for format in ("text", "markdown"):
        text = project.run(*CI, "--format", format).stdout
        assert text.index("src/b.py:1") < text.index("to judge") < text.index("src/a.py:6")
    assert "::notice file=src/a.py,line=6," in project.run(*CI, "--format", "github").stdout
    results = json.loads(project.out(*CI, "--format", "sarif"))["runs"][0]["results"]
    assert [each["level"] for each in results if each["ruleId"] == "reminder"] == ["note"]


def test_a_commit_and_the_whole_tree_are_quiet(make):
    project = make({"AGENTS.md": reminding("aa"), "a.txt": ""})
    project.stage({"a.txt": "aa\n"})
    for mode in ("staged", "all"):
        assert "a.txt" not in project.run("check", "--mode", mode, "--strict").stdout
        assert reminders(project.json("check", "--mode", mode)) == ["aa a.txt:1"]
    assert "a.txt" not in project.run("check", "--format", "github").stdout


def test_the_tool_and_the_rules_command_give_them(project):
    project.write({"src/a.py": NEW})
    reply = Bank(project.root).check_changes()
    assert (reply["violations"], reminders(reply)) == ([], ["no-clock src/a.py:6"])
    assert project.json("rules", "--run")["checks"][0]["level"] == "remind"
    assert project.run("rules", "--run").stdout.endswith("1 check, 0 violations, 2 reminders\n")


def test_the_rules_page_counts_them_and_shows_no_violation(project):
    project.run("report", "--out", "report.html")
    page = project.read("report.html")
    assert "it only reminds, and matches 1 place now" in page
    assert "1 violation" not in page


def in_checks_file(check):
    entry = {"document": "AGENTS.md", "rule": RULE, **check}
    return {"AGENTS.md": f"- {RULE}\n", ".memobank/checks/a.yaml": json.dumps([entry])}


@pytest.mark.parametrize("written", [checked, in_checks_file])
def test_lowering_a_check_is_a_change_to_its_rule(make, written):
    project = make({**written(CLOCK), "src/a.py": OLD})
    project.git("switch -qc side")
    project.commit(written(CLOCK | REMIND))
    assert "was lowered to a reminder" in project.run(*CI, "--fail-on", "rule-change", code=1).stdout
