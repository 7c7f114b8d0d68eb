"""`memobank rules --todo`, and the procedure that it prints."""

import json
import random
import re

import pytest
from check_support import CLOCK, rule
from support import ROOT, answering, doc

from memobank.enforce.kinds import KINDS

FILE = ".memobank/checks/rules.yaml"
PROCEDURE = (ROOT / "templates/write-checks.md").read_text("utf-8")
SENTENCE = "Run `memobank rules --todo` and do what it says."
RULES = "# Rules\n\n- Never call `print`.\n- Always give a request a timeout.\n"


def texts(project, *args):
    return [row["text"] for row in project.json("rules", "--todo", *args)["todo"]]


def skip(project, rows):
    entries = [
        {"document": row["document"], "rule": row["rule"], "skip": "it takes judgement"} for row in rows
    ]
    project.write({FILE: json.dumps(entries)})


def test_it_lists_directives_with_no_check_and_copies_once(make):
    text = f"{RULES}{rule(CLOCK)}\nThe shop is written in Python.\n"
    project = make(
        {"AGENTS.md": text, "CLAUDE.md": RULES, "a.py": ""} | doc("plan", ["src/**"], status="draft")
    )
    reply = project.json("rules", "--todo", "--limit", 1)
    row = {"document": "AGENTS.md", "line": 3, "rule": "Never call `print`.", "text": "- Never call `print`."}
    assert (reply["todo"], reply["remaining"], reply["governs"]) == ([row], 2, {"AGENTS.md": ["**"]})
    assert project.bank.todo(limit=1) == reply

    skip(project, reply["todo"])
    assert texts(project) == ["- Always give a request a timeout."]


def test_binding_rules_come_first_and_then_those_of_the_files_edited_most(make):
    files = {
        "a/AGENTS.md": "- Use tabs.\n- NEVER guess.\n",
        "b/AGENTS.md": "- Use lists.\n- NEVER round.\n",
    }
    project = make(files | {"a/x.py": "", "b/x.py": ""})
    project.commit({"b/x.py": "x = 1\n"})
    assert texts(project) == ["- NEVER round.", "- NEVER guess.", "- Use lists.", "- Use tabs."]


def test_a_file_gives_the_rules_that_govern_it_and_a_document_its_own(make):
    files = {
        "AGENTS.md": "Read `docs/api.md`.\n",
        "web/AGENTS.md": "Use tabs.\n",
        "docs/api.md": "Never guess.\n",
    }
    project = make(files | {"a.py": ""})
    assert texts(project, "a.py") == ["Read `docs/api.md`."]
    assert texts(project, "web/AGENTS.md") == ["Use tabs."]
    assert texts(project, "docs/api.md") == ["Never guess."]
    assert "# docs/api.md governs no file" in project.out("rules", "--todo", "docs/api.md")
    assert "# web/AGENTS.md governs web" in project.out("rules", "--todo")


def test_a_check_with_an_error_leaves_its_rule_on_the_list_and_says_so(make):
    entry = {"document": "AGENTS.md", "rule": "Never call"} | CLOCK | {"bad": "pass"}
    reply = make({"AGENTS.md": RULES, FILE: json.dumps([entry])}).json("rules", "--todo")
    assert reply["remaining"] == 2
    assert "run `memobank validate`" in reply["hint"]


@pytest.mark.parametrize("seed", range(12))
def test_the_words_of_a_row_settle_that_rule_and_no_other(make, seed):
    chance = random.Random(seed)
    shapes = [
        "- {}\n",
        "1. {}\n\n",
        "\n{}\n\n",
        "\n> {}\n> it.\n\n",
        "- Do:\n  - {}\n",
        "\n## {}\n\n",
        "\n{} Use it.\n\n",
    ]
    shapes += ["\n| Do | Why |\n|---|---|\n| {} | x |\n\n", "\n{}:\n```\nNever use it\n```\n\n"]
    words = ["it", "it", "it's", "`a: b`", "#1", "**it**", "<!-- c -->", "金额。", "it."]
    text = "---\ndescription: Never use it\nglobs: '**'\n---\n"
    for _ in range(14):
        sentence = " ".join(["Never use", *chance.choices(words, k=chance.choice([1, 1, 2, 12]))])
        text += chance.choice(shapes).format(sentence)
    project = make({".cursor/rules/a.mdc": text, "a.py": ""})

    rows = project.json("rules", "--todo")["todo"]
    assert len(rows) > 5
    skipped = chance.sample(rows, len(rows) // 2)
    skip(project, skipped)
    assert project.json("rules", "--todo")["todo"] == [row for row in rows if row not in skipped]

    # The text is YAML, and only lacks a last key.
    printed = project.out("rules", "--todo", "--limit", 99)
    project.write(
        {".memobank/checks/more.yaml": re.sub(r"(?m)^  rule: ", "  skip: a habit\n  rule: ", printed)}
    )
    assert [code for _, code in project.problems() if "check" in code] == []
    assert project.out("rules", "--todo") == "No rule is left without a check or a skip.\n"


def test_the_text_has_the_procedure_and_one_batch_unless_a_limit_is_given(make):
    project = make({"AGENTS.md": "".join(f"- Never call `f{number}`.\n" for number in range(40))})
    first = project.out("rules", "--todo")
    assert first.startswith(PROCEDURE)
    assert first.endswith("# 40 rules have no check and no skip; these are the first 30.\n")
    assert project.out("rules", "--todo", "--limit", 1).startswith(
        "# AGENTS.md governs **\n- document: 'AGENTS.md'\n  rule: 'Never call `f0`.'\n  # line 1: - Never"
    )
    assert len(texts(project)) == 40


def test_the_procedure_names_every_kind_and_its_example_is_valid(make):
    assert [kind for kind in KINDS if f"`{kind}: " not in PROCEDURE] == []
    rules = "- Log through `logger`.\n- Give every request a timeout.\n- Prefer small pull requests.\n"
    example = re.search(r"(?s)```yaml\n(.*?)```", PROCEDURE)[1]
    code = {"src/a.py": "print(requests.get(url))\n", "src/tests/b.py": "print(1)\n"}
    project = make({"AGENTS.md": rules, FILE: example, **code})
    assert project.problems() == []
    found = project.json("rules", "--run")
    assert [row["id"] for row in found["violations"] + found["reminders"]] == ["no-print", "request-timeout"]
    assert texts(project) == []


def test_the_prompt_the_skill_and_init_lead_to_the_procedure(make):
    project = make({"AGENTS.md": RULES})
    with answering(project) as session:
        (prompt,) = session.portal.call(session.client.list_prompts).prompts
        (message,) = session.portal.call(session.client.get_prompt, prompt.name).messages
    assert (prompt.name, message.content.text) == ("write-checks", PROCEDURE)
    assert SENTENCE in (ROOT / "skills/memobank/SKILL.md").read_text("utf-8")
    assert project.out("init").splitlines()[-1] == SENTENCE
    assert project.json("rules", "--todo")["remaining"] == 2


def test_run_can_be_narrowed_to_some_checks(make):
    checks = [CLOCK, CLOCK | {"id": "second"}, CLOCK | {"id": "third"}]
    project = make({"AGENTS.md": "".join(map(rule, checks)), "a.py": "datetime.now()\n"})
    reply = project.json("rules", "--run", "--check", "third,no-clock", "--history", 1)
    for rows in (reply["checks"], reply["violations"], reply["history"]["checks"]):
        assert [row["id"] for row in rows] == ["no-clock", "third"]
    assert "did you mean" in project.error("rules", "--run", "--check", "secnd")


def test_wrong_uses_are_refused_and_git_is_not_needed(make):
    project = make({"AGENTS.md": RULES}, git=False)
    assert len(texts(project)) == 2
    assert "use one at a time" in project.error("rules", "--todo", "--run")
    assert "only has a meaning with --todo" in project.error("rules", "--limit", 1)
    assert "use 0 or more" in project.error("rules", "--todo", "--limit", -1)
