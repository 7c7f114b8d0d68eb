"""Checks and skips in `.memobank/checks`, and their ties to the rules."""

import json
import random
from pathlib import Path

import jsonschema
import pytest
import yaml
from check_support import found, staged
from hook_support import context, send, tool_call
from support import Project, doc, registry

import memobank
from memobank.documents.catalog import DocumentText
from memobank.documents.rules.places import RuleFinder
from memobank.enforce import definition
from memobank.enforce.kinds import KINDS
from memobank.enforce.rulebook import Rulebook
from memobank.languages.patterns.syntaxes import BY_NAME
from memobank.project import Project as Reader

FILE = ".memobank/checks/rules.yaml"
RULES = """# Rules

- Never call `print` in the
  library.
- Always give a request a timeout.
- Prefer small pull requests.
"""
NO_PRINT = {"id": "no-print", "forbid_regex": r"\bprint\(", "bad": "print(1)"}
PRINT = {"document": "AGENTS.md", "rule": "in the library", **NO_PRINT}
TIMEOUT = PRINT | {"id": "timeout", "rule": "a timeout", "forbid_regex": r"get\(u\)", "bad": "get(u)"}
SKIP = {"document": "AGENTS.md", "rule": "small pull", "skip": "about process"}
SKILL = "---\nname: logs\ndescription: Logging\n---\n- Never call `print` in the library.\n"
BREAKS = {"src/a.py": "print(a)\n"}
LOST = ("error", "check-lost-its-rule")


def entries(*items):
    return {FILE: yaml.safe_dump(json.loads(json.dumps(items)), sort_keys=False)}


@pytest.fixture
def tied(make):
    def tied(*items, files=None):
        return make({"AGENTS.md": RULES, "src/a.py": "a = 1\n", **entries(*items), **(files or {})})

    return tied


def told(project, path="src/a.py"):
    """Claude Code loads an `AGENTS.md` by itself, unless the project has a `CLAUDE.md`."""
    project.write({"CLAUDE.md": "Hello.\n"})
    return context(project, path=path)


def problems(project, *args):
    return project.json("validate", *args, code=None)["problems"]


def rule_of_violation(project):
    (row,) = project.json("check")["violations"]
    return row["rule_path"], row["rule_line"], row["rule"]


def changes(project, files):
    project.stage(files)
    report = project.out("check", "--mode", "staged", "--fail-on", "rule-change", code=None)
    return [line.strip() for line in report.splitlines() if "its check" in line]


def test_a_check_belongs_to_its_rule_in_every_answer(tied):
    project = tied(PRINT, PRINT | {"id": "second", "forbid_regex": "x", "bad": "x"}, SKIP, files=BREAKS)
    marked = "- Never call `print` in the\n  library.\n  [checked: no-print]\n  [checked: second]\n- Always"
    assert project.problems() == []
    assert rule_of_violation(project) == ("AGENTS.md", 3, "Never call `print` in the library.")
    rows = project.json("rules")["rules"]
    assert [(row["id"], row["checked"]) for row in rows] == [("no-print", True), (None, False), (None, False)]
    assert marked in told(project)
    assert marked in project.out("context", "--path", "src/a.py", "print in the library")


@pytest.mark.parametrize(
    ("text", "words", "line", "rule"),
    [
        ("- Be kind.\n- Never\n  print.\n", "Never   print", 2, "Never print."),
        ("> Never call\n> print here.\n", "call print", 1, "> Never call > print here."),
        ("- Be kind.\n- Never print:\n  ```\n  print(x)\n  ```\n", "print(x)", 2, "Never print"),
        ("## Output\n\n- Be kind.\n", "Output", 1, "Output"),
        ("- Never print.\n- Be kind.\n- Never print.\n", "Never print", 1, "Never print."),
        ("- Never print at night\n- Never print\n", "- Never print", 2, "Never print"),
        ("<!-- Never print -->\n\n- Never print.\n", "Never print", 3, "Never print."),
        ("不要调用\n打印函数。\n", "调用打印", 1, "不要调用 打印函数。"),
        ("| A    | B |\n|--|--|\n| x    | y |\n| Never    | z |\n", "Never | z", 4, "| Never | z |"),
    ],
)
def test_where_words_stand(tied, text, words, line, rule):
    project = tied(PRINT | {"rule": words}, files={"AGENTS.md": text, **BREAKS})
    assert project.problems() == []
    _, found_line, quoted = rule_of_violation(project)
    assert found_line == line
    assert quoted.endswith(rule)


def test_any_words_of_a_rule_lead_to_it_whatever_the_line_breaks(make):
    chance = random.Random(25)
    sentences = [f"Never use w{n}a w{n}b or w{n}c w{n}d, since w{n}e breaks." for n in range(60)]
    broken = ["".join(chance.choice([" ", "\n  "]) + word for word in each.split()[1:]) for each in sentences]
    # The last paragraph is so long that it is cut into several rules within a line.
    text = "".join(f"- Never{each}\n" for each in broken[:20]) + "\n" + " ".join(sentences[20:])
    project = make({"AGENTS.md": text})

    def look(workspace):
        finder = RuleFinder(DocumentText(workspace.catalog.find("AGENTS.md"), workspace.catalog))
        assert len(finder.rules) > 21
        for number, sentence in enumerate(sentences):
            words = sentence.split()
            start = chance.randrange(3)
            (place,) = finder.places_of(" ".join(words[start : chance.randrange(3, len(words))]))
            assert f"w{number}a" in place.text

    Reader(project.root).read(look)


def test_copies_in_other_documents_are_checked_too(tied):
    files = {"a/AGENTS.md": RULES, "b/AGENTS.md": RULES.replace("- ", "* "), "c/AGENTS.md": "- Be kind.\n"}
    files |= {f"{folder}/x.py": "print(1)\n" for folder in "abc"}
    project = tied(PRINT | {"document": "a/AGENTS.md"}, files=files | {"AGENTS.md": "- Be brief.\n"})
    rows = project.json("check")["violations"]
    assert [(row["path"], row["rule_path"]) for row in rows] == [
        (f"{n}/x.py", f"{n}/AGENTS.md") for n in "ab"
    ]
    assert "[checked: no-print]" in told(project, "b/x.py")


def test_a_running_check_or_a_skip_settles_a_rule(tied):
    project = tied(PRINT, SKIP, TIMEOUT | {"bad": "fine"})

    def unsettled(workspace):
        catalog = workspace.catalog
        settled = Rulebook(catalog, workspace.cache).settled(idle_ids=set())
        rules = RuleFinder(DocumentText(catalog.find("AGENTS.md"), catalog)).rules
        return [rule.line for rule in rules if rule.fingerprint not in settled]

    assert Reader(project.root).read(unsettled) == [5]


def test_a_document_by_its_id_and_files_from_the_root(make):
    files = {"pkg/AGENTS.md": RULES, "pkg/src/a.py": "print(1)\n", "pkg/b.py": "print(1)\n", **BREAKS}
    files |= doc("pay", ["lib/**"], "## Restrictions\n- NEVER wait without a timeout.\n") | {
        "lib/a.py": "get(u)"
    }
    nested = PRINT | {"document": "./pkg/AGENTS.md", "files": ["pkg/src/**", "src/**"]}
    project = make(files | entries(nested, TIMEOUT | {"document": "pay"}))
    assert found(project) == ["no-print pkg/src/a.py:1", "timeout lib/a.py:1"]


def test_a_document_behind_a_symlink(tied):
    project = tied(PRINT | {"document": "CLAUDE.md"}, files=BREAKS)
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert rule_of_violation(project)[:2] == ("AGENTS.md", 3)


@pytest.mark.parametrize("page", [".claude/skills/logs/SKILL.md", ".cursor/rules/logs.mdc", "guide/logs.md"])
def test_files_are_the_whole_scope_for_a_document_on_demand(tied, page):
    check = PRINT | {"document": page}
    files = {
        "AGENTS.md": "See [logs](guide/logs.md).\n",
        page: SKILL,
        "b.py": "print(1)\n",
        "lib/c.py": "get(u)",
    }
    project = tied(check, files=files | BREAKS)
    (problem,) = [each for each in problems(project) if each["level"] == "error"]
    assert "add `files`" in problem["message"]

    project.write(
        entries(
            check | {"files": ["src/**"]}, TIMEOUT | {"document": page, "rule": "Never", "files": "lib/**"}
        )
    )
    assert found(project) == ["no-print src/a.py:1", "timeout lib/c.py:1"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            RULES.replace("library", "libraries"),
            "nearest rule is at line 3: 'Never call `print` in the libraries.'",
        ),
        (RULES + "- Never sleep in the library.\n", "stand in 2 places of AGENTS.md (lines 3, 7)"),
    ],
)
def test_a_check_that_lost_its_rule_is_an_error_and_still_runs(tied, text, said):
    project = tied(PRINT)
    assert staged(project, {"AGENTS.md": text, **BREAKS}) == ["no-print src/a.py:1"]
    (problem,) = problems(project)
    assert (problem["level"], problem["code"], problem["path"], problem["line"]) == (*LOST, FILE, 2)
    assert said in problem["message"]
    assert said in project.out("check", "--mode", "staged", "--strict", code=1)


def test_with_its_document_gone_a_check_runs_only_if_it_has_files(tied):
    project = tied(PRINT | {"files": ["src/**"]}, TIMEOUT)
    assert staged(project, {"AGENTS.md": None, "src/a.py": "print(get(u))\n"}) == ["no-print src/a.py:1"]
    assert project.problems() == [LOST, LOST]
    (note,) = project.json("check")["notes"]
    assert note.startswith(f"the check timeout ({FILE}:8) was not run: no document has the path")
    project.run("report", "--out", project.root.parent / "report.html")
    assert "Checks that have lost their rules" in (project.root.parent / "report.html").read_text("utf-8")


def test_the_check_of_a_document_out_of_force_does_not_run(make):
    old = doc("pay", ["src/**"], RULES, status="deprecated")
    project = make(old | BREAKS | entries(PRINT | {"document": "pay", "files": "src/**"}))
    assert found(project) == []
    assert project.problems() == [LOST]


def test_a_skip_that_lost_its_rule_is_a_warning(tied):
    project = tied(SKIP | {"rule": "tiny pull"})
    assert project.problems() == [("warning", "check-lost-its-rule")]
    project.run("validate")
    assert project.json("check")["notes"] == []


@pytest.mark.parametrize("write", [lambda *items: entries(*items)[FILE], lambda *items: json.dumps(items)])
def test_fix_follows_a_moved_document(tied, write):
    rules = RULES + "- Keep AGENTS.md short.\n"
    skip = SKIP | {"rule": "Keep AGENTS.md short"}
    project = tied(files={"AGENTS.md": rules, FILE: f"# ours\r\n{write(PRINT, skip)}"})
    project.commit({"AGENTS.md": None, "src/AGENTS.md": rules})
    assert "the nearest is src/AGENTS.md" in problems(project)[0]["message"]

    assert "changed `AGENTS.md` to `src/AGENTS.md`" in project.out("fix")
    moved = {"document": "src/AGENTS.md"}
    assert project.read(FILE) == f"# ours\r\n{write(PRINT | moved, skip | moved)}"
    assert project.problems() == []


BAD_ENTRY = "- document: AGENTS.md\n  rule: a timeout\n"


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (BAD_ENTRY + "  id: a\n  forbid_regex: a: b\n", 4, "not valid YAML"),
        (BAD_ENTRY + "  id: a\n  forbid_regex: !x\n", 4, "quote it"),
        (BAD_ENTRY + "  id: a\n  forbid_regx: x\n", 4, "did you mean `forbid_regex`?"),
        (BAD_ENTRY + "  id: a\n  forbid_regex: x\n  bad: y\n", 5, "does not fire"),
        (BAD_ENTRY + "  skip: fine\n  document: AGENTS.md\n", 4, "`document` is repeated"),
        (BAD_ENTRY + "  skip: false\n", 3, "`skip` takes the reason"),
        (BAD_ENTRY + "  skip:\n", 3, "`skip` takes the reason"),
        (BAD_ENTRY + "  skip: fine\n  forbid_regex: x\n", 4, "`skip` takes no `forbid_regex`"),
        (BAD_ENTRY, 1, "does not say what to check"),
        ("- document: AGENTS.md\n  rules: a\n  skip: fine\n", 2, "did you mean `rule`?"),
        ("- document: AGENTS.md\n  rule: [a]\n  skip: fine\n", 2, "`rule` takes one text"),
        ("- rule: a timeout\n  skip: fine\n", 1, "it has no `document`"),
        ("- a timeout\n", 1, "has no `key: value` lines"),
    ],
)
def test_a_bad_entry_gets_an_error_and_stops_no_other(tied, text, line, said):
    first = entries(PRINT)[FILE]
    last = entries(PRINT | {"id": "third"})[FILE]
    project = tied(files={FILE: first + text + last, **BREAKS})
    (problem,) = problems(project)
    assert (problem["level"], problem["path"], problem["line"]) == ("error", FILE, first.count("\n") + line)
    assert said in problem["message"]
    assert found(project) == ["no-print src/a.py:1", "third src/a.py:1"]


def test_two_different_checks_cannot_share_an_id(tied):
    project = tied(PRINT, TIMEOUT | {"id": "no-print"}, PRINT | {"rule": "small pull"})
    (problem,) = problems(project)
    assert (problem["line"], f"a different check at {FILE}:1" in problem["message"]) == (6, True)


def test_a_file_may_be_json(tied):
    files = {"AGENTS.md": "- 🚫 Never print.\n", FILE: json.dumps([PRINT | {"rule": "🚫 Never"}]), **BREAKS}
    assert rule_of_violation(tied(files=files)) == ("AGENTS.md", 1, "🚫 Never print.")


def test_anchors_and_merges_work(tied):
    shared = (
        "- &first\n  document: AGENTS.md\n  rule: a timeout\n  id: a\n  forbid_regex: print\n  bad: print\n"
    )
    project = tied(files={FILE: shared + "- <<: *first\n  id: b\n", **BREAKS})
    assert found(project) == ["a src/a.py:1", "b src/a.py:1"]


@pytest.mark.parametrize("content", ["checks:\n  id: a\n", "[{id: a", entries(PRINT)[FILE].encode("utf-16")])
def test_a_file_that_cannot_be_read_is_no_pass(tied, content):
    project = tied(files={FILE: content})
    assert project.problems() == [("error", "unreadable")]
    project.stage(BREAKS)
    (note,) = [each for each in project.json("check", "--mode", "staged")["notes"] if "not run" in each]
    assert note.startswith(f"the checks of {FILE} were not run")


def test_no_check_judges_a_checks_file(tied):
    project = tied(PRINT, PRINT | {"id": "long", "forbid_regex": "print"}, files={"other.yaml": "print: 1\n"})
    assert found(project) == ["long other.yaml:1"]


def test_a_commit_is_judged_by_the_checks_file_in_the_index(tied):
    project = tied()
    project.stage(entries(PRINT) | BREAKS)
    project.write({FILE: None})
    assert found(project, "--mode", "staged") == ["no-print src/a.py:1"]
    assert found(project) == []


@pytest.mark.parametrize("root_is_in_git", [True, False])
def test_a_root_that_is_no_slice_has_checks_too(make, tmp_path, root_is_in_git):
    files = {"app/AGENTS.md": RULES, **entries(PRINT | {"document": "app/AGENTS.md"}), **registry("app=app")}
    if root_is_in_git:
        project = make(files)
    else:
        project = Project(tmp_path / "several")
        project.write(files)
        project.git("init -q", cwd="app")
    project.write({"app/a.py": "print(1)\n"})
    project.git("add -A", cwd="app")
    report = project.json("check", "--mode", "staged", cwd="app")
    assert [row["path"] for row in report["violations"]] == ["app/a.py"]


def test_the_checks_of_a_shared_slice_run_in_each_slice(make):
    slices = [{"name": "app", "root": "app"}, {"name": "team", "root": "team", "shared": True}]
    files = {".island-slices.json": json.dumps({"slices": slices}), "team/AGENTS.md": RULES}
    files |= {f"team/{FILE}": entries(PRINT | {"files": ["src/**"]})[FILE]}
    project = make(files | {"app/src/a.py": "print(1)\n", "app/b.py": "print(1)\n"})
    assert found(project) == ["no-print app/src/a.py:1"]


def test_a_checks_file_may_be_a_symlink(tied):
    project = tied(files={"ours.yaml": entries(PRINT)[FILE]})
    link = project.root / ".memobank/checks/link.yaml"
    link.symlink_to("../../ours.yaml")
    assert staged(project, BREAKS) == found(project) == ["no-print src/a.py:1"]
    project.write({"ours.yaml": None})
    assert project.problems() == [("error", "unreadable")]


def test_a_change_to_an_entry_is_a_change_to_its_rule(tied):
    project = tied(PRINT, TIMEOUT)
    reworded = PRINT | {"rule": "Never call"}
    assert (
        changes(project, {**entries(TIMEOUT, SKIP), ".memobank/checks/b.yml": json.dumps([reworded])}) == []
    )
    project.commit()

    for items, said in (
        ([TIMEOUT | {"level": "remind"}], "its check timeout was lowered to a reminder"),
        ([TIMEOUT | {"files": "src/**"}], "its check timeout was changed"),
        ([TIMEOUT | {"rule": "small pull"}], "its check timeout was changed"),
        ([SKIP | {"rule": "a timeout"}], "its check timeout was removed"),
        ([TIMEOUT, TIMEOUT | {"id": "more"}], "its check more was added"),
    ):
        (line,) = changes(project, entries(*items))
        assert said in line
    project.stage({FILE: None})
    (row,) = project.json("check", "--mode", "staged")["rule_changes"]
    assert (row["change"], row["text"]) == ("changed", "Always give a request a timeout.")


def test_a_new_checks_file_holds_for_the_next_shell_command(make):
    project = make({"AGENTS.md": RULES})
    command = tool_call("Bash", {"command": "npm install"})
    assert "deny" not in str(send(project, "claude-code", command))
    npm = {"document": "AGENTS.md", "rule": "a timeout", "id": "npm", "forbid_command": "npm", "bad": "npm i"}
    project.write(entries(npm))
    assert "give a request a timeout" in str(send(project, "claude-code", command))


def test_an_edit_proves_only_what_it_changes(tied, monkeypatch):
    project = tied(PRINT, TIMEOUT)
    proved = []
    read_check = definition.read_check

    def counted(written, registry):
        proved.append(written.values["id"])
        return read_check(written, registry)

    monkeypatch.setattr(definition, "read_check", counted)
    for files in ({}, {"AGENTS.md": f"Hello.\n\n{RULES}"}, entries(SKIP, PRINT, TIMEOUT | {"good": "x"})):
        project.write(files)
        project.bank.check_changes()
    assert proved == ["no-print", "timeout", "timeout"]


@pytest.mark.real_processes
def test_a_warm_hook_parses_neither_yaml_nor_markdown(tied):
    project = tied(PRINT, SKIP)
    told(project)
    payload = {"session_id": "two", "cwd": str(project.root)}
    payload |= tool_call("Read", {"file_path": str(project.root / "src/a.py")})
    done = project.run(
        "agent-hook", "claude-code", stdin=json.dumps(payload), env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "[checked: no-print]" in done.stdout
    assert imported.isdisjoint({"yaml", "memobank.documents.commonmark", "memobank.enforce.definition"})


def test_the_schema_says_what_the_kinds_do():
    schema = json.loads((Path(memobank.__file__).parent / "schemas/checks.schema.json").read_text("utf-8"))
    keys = schema["items"]["properties"]
    assert keys.keys() == {"document", "rule", "skip", *definition.COMMON_KEYS, *KINDS}
    assert keys["language"]["examples"] == sorted(BY_NAME)

    required = {each["required"][0]: each["required"] for each in schema["items"]["oneOf"]}
    for name, kind in KINDS.items():
        assert ("language" in required[name]) == (kind.language == "needed")
        assert ("bad" in required[name]) == (kind.fires_on is not None and kind.needs_example)

    validator = jsonschema.Draft202012Validator(schema)
    validator.validate([PRINT | {"level": "remind", "files": ["src/**"]}, SKIP])
    assert not validator.is_valid([PRINT | {"skip": "both"}])


def test_a_run_totals_errors_reminders_and_skips(tied):
    project = tied(PRINT, TIMEOUT | {"level": "remind"}, SKIP, SKIP | {"rule": "words that are gone"})
    assert project.json("rules", "--run")["skips"] == 1
    totals = "1 check enforces its rule, 1 only reminds, and the project has 1 skip"
    assert project.out("rules", "--run").splitlines()[-2] == totals


def test_no_list_of_rules_marks_one_as_checked_whose_check_cannot_run(tied):
    project = tied(PRINT | {"bad": "log(1)"}, TIMEOUT)
    for text in (project.out("rules", "--todo", "--limit", 5), project.out("rules")):
        assert "[check not in force: no-print]" in text
        assert "[checked: no-print]" not in text
    assert "[checked: timeout]" in project.out("rules")


def test_among_many_checks_only_one_that_finds_something_quotes_its_rule(make):
    tied = "document: AGENTS.md, rule: Never guess"
    entries = "".join(f"- {{{tied}, id: c{n}, forbid_regex: 'w{n}$', bad: w{n}}}\n" for n in range(21))
    project = make({"AGENTS.md": "Never guess.\n", ".memobank/checks/a.yaml": entries, "a.txt": "w7\n"})
    assert project.out("rules", "--run").count("Never guess.") == 1
    assert project.out("rules", "--run", "--verbose").count("Never guess.") == 21
