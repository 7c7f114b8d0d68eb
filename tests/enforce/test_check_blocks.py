"""Writing a check: where it may stand, how it is proved, and what agents see of it."""

import re

import pytest
from check_support import CLOCK, NPM, OLD, RULE, SPEC, checked, found, places, rule, staged
from hook_support import context
from support import ROOT, doc, posix_only

from memobank.enforce.kinds import KINDS

OTHER = {"id": "other", "forbid_regex": "datetime", "bad": "datetime"}
PYTHON = "id: a\nlanguage: python\n"


def errors(project):
    return [row for row in project.json("validate", code=None)["problems"] if row["level"] == "error"]


@pytest.mark.parametrize(
    ("block", "code", "on_line", "says"),
    [
        (PYTHON + "forbid: f()\nbad: [f(), g()]\n", "check-never-fires", "bad:", "'g()'"),
        (PYTHON + "forbid: f($$$)\nbad: f()\ngood: f(1)\n", "check-fires-on-good", "good:", "'f(1)'"),
        ("id: a\nrequire_regex: x\nbad: x\n", "check-never-fires", "bad:", "fix the check"),
        ("id: a\nlanguage: pyton\nforbid: f()\nbad: f()\n", "invalid-check", "language:", "'python'?"),
        ("id: a\nforbid: f()\nbad: f()\n", "invalid-check", "```yaml", "needs a language"),
        (PYTHON + "forbid: f()\n", "invalid-check", "```yaml", "no `bad`"),
        (PYTHON + "forbid: {kind: nope}\nbad: f()\n", "invalid-check", "forbid:", "nope"),
        (PYTHON + "forbid: f(a: 1)\n", "invalid-check", "forbid:", "quote"),
        ("id: a\nforbid-regex: x\nbad: x\n", "invalid-check", "forbid-regex", "`forbid_regex`?"),
        ("id: a\nforbid_regex: (?=x)\nbad: x\n", "invalid-check", "forbid_regex", "look-around"),
        ('id: a\nforbid_regex: "\\bx"\nbad: x\n', "invalid-check", "forbid_regex", "single quotes"),
        ("id: a\nforbid_regex: [xy]\nbad: x\n", "invalid-check", "forbid_regex", "single quotes"),
        ("id: a\nfrozen: true\ntest: a#b\n", "invalid-check", "test:", "both"),
        ("id: a\nfrozen: false\n", "invalid-check", "frozen:", "`true`"),
        ("id: a\ntest: tests/a.py\n", "invalid-check", "test:", "FILE#name"),
        ("id: a\ntest: ../a.py#b\n", "invalid-check", "test:", "outside"),
        ("id: a\nforbid_command: x\nbad: x\nfiles: y\n", "invalid-check", "files:", "takes no `files`"),
        ("frozen: true\n", "invalid-check", "```yaml", "no `id`"),
        (
            PYTHON + "forbid: {matches: u, utils: {u: {inside: {has: {matches: u}}}}}\n",
            "invalid-check",
            "forbid:",
            "itself",
        ),
        ("just text\n", "invalid-check", "```yaml", "key: value"),
    ],
)
def test_a_bad_check_gives_its_line_and_stops_no_other(make, block, code, on_line, says):
    project = make({**checked(block, OTHER), "src/a.py": OLD})
    report = project.json("check")
    (error,) = [row for row in report["problems"] if row["level"] == "error"]
    assert error["code"] == code
    assert says in error["message"]
    assert project.read(SPEC).split("\n")[error["line"] - 1].strip().startswith(on_line)
    assert places(report) == ["other src/a.py:2"]
    assert "was not run" in report["notes"][0]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("```yaml check", "```check", "open it with"),
        ("\n  ", "\n        ", "plain text"),
        ("\n  ```\n", "\n", "does not end"),
        (".\n  ```yaml", ". ```yaml", "line of its own"),
        ("- NEVER", "```sh\n- NEVER", "close that block"),
    ],
)
def test_a_block_that_markdown_does_not_make_a_check_of(make, old, new, says):
    project = make({"AGENTS.md": rule(CLOCK).replace(old, new), "src/a.py": OLD})
    assert says in errors(project)[0]["message"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + rule(CLOCK).replace("\n", "\r\n"),
        rule(CLOCK).replace("\n  ", "\n\t"),
        rule(CLOCK).replace("- ", "1. ", 1).replace("\n  ", "\n   ").replace(".\n", ".\n\n", 1),
        rule(CLOCK).removeprefix("- ").replace("\n  ", "\n").replace("```", "~~~"),
        rule(CLOCK).replace("yaml check", 'yaml\xa0check title="clock"'),
        f"<rules>\n{rule(CLOCK)}</rules>\n",
        "> " + rule(CLOCK).replace("\n  ", "\n>   "),
    ],
)
def test_a_check_as_people_write_it(make, text):
    project = make({"pkg/AGENTS.md": text, "pkg/a.py": OLD, "b.py": OLD})
    report = project.json("check")
    assert places(report) == ["no-clock pkg/a.py:2"]
    assert RULE in report["violations"][0]["rule"]
    said = project.out("context", "--path", "pkg/a.py")
    assert "[checked: no-clock]" in said
    assert "forbid" not in said


def test_an_example_of_a_check_is_not_one(make):
    project = make({"AGENTS.md": f"````markdown\n{rule(CLOCK)}````\n\n<!--\n{rule(CLOCK)}-->\n", "a.py": OLD})
    assert project.json("rules", "--run")["checks"] == []


def test_the_mark_reaches_the_agent_when_only_some_rules_fit(make):
    filler = "".join(f"- Keep thing {number} in its place, as agreed.\n" for number in range(400))
    project = make({"src/GEMINI.md": filler + rule(CLOCK), "src/a.py": OLD})
    assert f"- {RULE}\n  [checked: no-clock]" in context(project)


def test_rules_says_which_are_checked(make):
    body = f"## Restrictions\n- Be kind.\n{rule(CLOCK)}{rule(OTHER | {'bad': 'x'})}"
    project = make({**doc("pay", ["src/**"], body), "src/a.py": ""})
    rows = project.json("rules")["rules"]
    assert [(row["id"], row["checked"]) for row in rows] == [
        (None, False),
        ("no-clock", True),
        ("other", False),
    ]


def test_a_draft_runs_only_on_request(make):
    project = make({**checked(CLOCK, NPM, status="draft"), "src/a.py": OLD})
    assert found(project) == []
    assert "[check not in force: no-clock]" in project.out("context", "--path", "src/a.py")
    reply = project.json("rules", "--run")
    assert places(reply) == ["no-clock src/a.py:2"]
    assert [(row["status"], "not_run" in row) for row in reply["checks"]] == [
        ("draft", False),
        ("draft", True),
    ]
    assert "- src/a.py:2: datetime.now()" in project.out("rules", "--run")


def test_the_checks_of_a_superseded_spec_stop(make):
    newer = doc("newer", ["src/**"], supersedes="[pay]")
    assert found(make({**checked(CLOCK), **newer, "src/a.py": OLD})) == []


def test_identical_copies_are_one_check_over_all_their_files(make):
    project = make(
        {**checked(CLOCK), "AGENTS.md": rule(dict(reversed(CLOCK.items()))), "src/a.py": OLD, "b.py": OLD}
    )
    assert found(project) == ["no-clock b.py:2", "no-clock src/a.py:2"]
    assert errors(project) == []


def test_two_different_checks_cannot_share_an_id(make):
    project = make({"AGENTS.md": rule(OTHER | {"id": "no-clock"}), "src/a.py": OLD})
    project.stage(checked(CLOCK))
    problems = project.json("check", "--mode", "staged")["problems"]
    assert "same id" in problems[0]["message"]


def test_files_are_in_the_dialect_of_the_document(make):
    cursor_rule = "---\nglobs: src/**\n---\n" + rule(CLOCK | {"files": "a.py"})
    project = make({".cursor/rules/a.mdc": cursor_rule, "src/deep/a.py": OLD, "src/b.py": OLD, "a.py": OLD})
    assert found(project) == ["no-clock src/deep/a.py:2"]


def test_a_check_that_can_cover_nothing_says_so(make):
    manual = "---\ndescription: on request\n---\n" + rule(OTHER)
    project = make({**checked(CLOCK | {"files": "lib/**"}), ".cursor/rules/a.mdc": manual, "src/a.py": OLD})
    assert {("warning", "check-matches-no-file"), ("error", "invalid-check")} <= set(project.problems())


def test_the_manuals_recipes_find_what_they_promise(make):
    recipes = re.findall(r"(?ms)^````markdown\n(.*?)^````", (ROOT / "docs/recipes.md").read_text("utf-8"))
    clean = {"migrations/1.sql": "", "tests/test_refunds.py": "def test_no_more_than_the_charge(): pass\n"}
    project = make({"AGENTS.md": "".join(recipes), **clean})
    broken = {
        "src/ui/a.tsx": "import q from '../db/query.js'\nconsole.warn(a as any)\n",
        "src/routes/a.ts": "export const GET = list\n",
        "src/generated/client.json": "{}",
        "packages/a/src/a.go": "package a\n",
        "a.py": "requests.post(url, json=f(timeout=1))\nfloat(price)\n",
        "src/long.tsx": "try { a() } catch {\n}\n" + "a()\n" * 299,
        "src/test_a.py": "",
        "src/NavBar.css": "",
        "migrations/1.sql": "drop  table a;\n",
        "tests/test_refunds.py": "",
    }
    fired = {place.split()[0] for place in staged(project, broken)}
    fired.update(row["id"] for row in project.json("check", "--mode", "staged")["reminders"])
    checks = project.json("rules", "--run")["checks"]
    assert fired == {row["id"] for row in checks} - {"only-pnpm", "run-the-tests"}
    assert {row["kind"] for row in checks} == set(KINDS)
    project.write({"openapi.yaml": "", ".changeset/README.md": ""})
    project.write(dict.fromkeys(["src/a.test.ts", "src/a.test.tsx", "scripts/a.ts"], ""))  # to exclude
    assert project.problems() == []


@pytest.mark.parametrize("page", ["docs/checks.md", "SCAFFOLDING.md", "templates/spec.md"])
def test_the_check_that_a_page_shows_is_valid(make, page):
    shown = re.search(r"(?ms)^ *- NEVER[^\n]*\n *```yaml check.*?```\n", (ROOT / page).read_text("utf-8"))
    project = make({"AGENTS.md": shown[0], "a.py": "float(datetime.now())\n"})
    assert len(found(project)) == 1


@posix_only
def test_paths_start_at_the_root_when_the_roots_agents_md_is_a_link(make):
    layers = {"id": "layers", "files": "lib/**", "forbid_import": "web", "bad": "import 'web'"}
    project = make({".agents/AGENTS.md": rule(layers), "lib/a.ts": "import '../web/env'\n"})
    (project.root / "AGENTS.md").symlink_to(".agents/AGENTS.md")
    assert found(project) == ["layers lib/a.ts:1"]


def test_a_nested_document_may_name_a_module_from_the_root(make):
    layers = {"id": "layers", "forbid_import": "web", "bad": "import 'web'"}
    assert found(make({"lib/AGENTS.md": rule(layers), "lib/a.ts": "import '../web'\n"})) == [
        "layers lib/a.ts:1"
    ]


def test_a_companion_that_is_not_there_says_where_paths_start(make):
    project = make(
        {
            "lib/AGENTS.md": rule({"id": "log", "changes_with": "docs/log.md"}),
            "lib/a.py": "",
            "docs/log.md": "",
        }
    )
    assert "`changes_with` points; fix the globs, which start at lib" in project.out("validate")


def test_a_long_lead_in_does_not_crowd_out_the_rule(make):
    lead_in = "You must know this first. " * 30 + "In the shop:\n\n"
    project = make({"AGENTS.md": lead_in + rule(CLOCK) + "- Be kind.\n" * 40, "a.py": OLD})
    assert project.json("check")["violations"][0]["rule"] == f"In the shop: {RULE}"


def test_of_a_long_rule_a_violation_gives_the_part_that_directs(make):
    text = rule(CLOCK).replace(RULE, "Time is hard to test. " * 40 + "**Never read `a/**` or the clock.**")
    project = make({"AGENTS.md": text, "a.py": OLD})
    assert project.json("check")["violations"][0]["rule"] == "Never read `a/**` or the clock."
