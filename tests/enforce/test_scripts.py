"""Checks on the scripts inside other files, and on imports through an alias."""

import json

import pytest
from check_support import CLOCK, checked, found, places, staged
from hypothesis import given
from hypothesis import strategies as st

from memobank.languages.patterns.scripts import scripts_in
from memobank.languages.patterns.syntaxes import Code

LOG = {"id": "log", "language": "typescript", "forbid": "console.log($$$)", "bad": "console.log(1)"}
REMOVE = {"id": "rm", "language": "bash", "forbid": "rm -rf $$$", "bad": "rm -rf a"}
DB = {"id": "db", "forbid_import": ["src/db"], "bad": "import 'src/db/x'"}

# Each line that must be reported holds HIT.
COMPONENTS = {
    "src/A.vue": """<template>
  <p title="<script>">console.log(0), isn't it</p>
  <!-- <script>console.log(0)</script> -->
</template>
<script src="./a.js" />
<script>console.log("HIT")</script>
<script
  setup lang='ts' generic="T extends Map<A, B>">
const a = <T>console.log("HIT")
// console.log(0)
</script>
""",
    "src/B.svelte": """<script module lang=ts>
  console.log("HIT" as string)
</script>
<script type="application/ld+json">console.log(0)</script>
<svelte:head><script type="module">
  console.log("HIT")
</script></svelte:head>
""",
    "src/C.astro": """---
const tag: string = "a <script> tag"
console.log("HIT")
---
<Script>console.log(0)</Script>
<script define:vars={{ a: () => 1 }}>
  console.log("HIT")
</script>
""",
}


@pytest.fixture
def project(make):
    return make({"README.md": "A shop\n"})


def notebook(*cells, language="python", indent=1):
    """A cell is its code, or a dictionary."""
    cells = [
        {"cell_type": "code", "source": cell.splitlines(keepends=True)} if isinstance(cell, str) else cell
        for cell in cells
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def marked(check_id, files, mark="HIT"):
    return sorted(
        f"{check_id} {path}:{number}"
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if mark in line
    )


def config(**options):
    return json.dumps({"compilerOptions": options})


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_scripts_of_components_are_judged_on_their_own_lines(project, line_end):
    project.commit(checked(LOG))
    files = {path: text.replace("\n", line_end) for path, text in COMPONENTS.items()}
    assert staged(project, files) == marked("log", COMPONENTS)
    assert found(project) == marked("log", COMPONENTS)
    assert project.json("check")["notes"] == []


def test_a_notebook_is_judged_by_its_code_cells_and_their_magics(project):
    files = {
        "src/a.ipynb": notebook(
            {"cell_type": "markdown", "source": ["datetime.now()"]},
            {"cell_type": "code", "source": "", "outputs": [{"text": ["datetime.now()"]}]},
            "!echo don't datetime.now() \\\n  datetime.now()\n%cd (\nx = !date\ndatetime.now('HIT')",
            "%%time\nif x:\n    %timeit -n 3 datetime.now('HIT')\n",
            'a = """\n%s """\ndatetime.now("HIT")\nb = (1\n  != datetime.now("HIT"))',
            "%%sql\nselect datetime.now()",
            "%%bash\nrm -rf SHELL\ndatetime.now()",
            {"cell_type": "code", "source": "a = 1\ndatetime.now('HIT')"},
        ),
        "src/one-line.ipynb": notebook("a = 1\ndatetime.now('HIT')", indent=None),
        "src/r.ipynb": notebook("datetime.now()", language="R"),
        "src/shell.ipynb": notebook("rm -rf SHELL", language="bash"),
    }
    project.commit(checked(CLOCK, REMOVE) | files)
    assert found(project) == marked("no-clock", files) + marked("rm", files, "SHELL")


@pytest.mark.parametrize(
    ("shebang", "check_id"),
    [
        ("#!/usr/bin/env -S python3 -u", "no-clock"),
        ("#! /opt/bin/python3.12", "no-clock"),
        ("#!/usr/bin/env -S A=b uv run --script", "no-clock"),
        ("#!/usr/bin/env -Snode --no-warnings", "log"),
        ("#!/usr/bin/env -S npx tsx", "log"),
        ("#!/bin/sh -e", "rm"),
        ("#!/usr/bin/perl -w", None),
        ("# python", None),
    ],
)
def test_a_shebang_gives_the_language(project, shebang, check_id):
    lines = {"rm": "rm -rf a", "no-clock": "datetime.now()", "log": "console.log(1)"}
    project.commit(checked(CLOCK, LOG, REMOVE) | {"src/tool": "\n".join([shebang, *lines.values()])})
    assert found(project) == ([f"{check_id} src/tool:{list(lines).index(check_id) + 2}"] if check_id else [])
    counts = {row["id"]: row["files"] for row in project.json("rules", "--run")["checks"]}
    assert counts == {each: int(each == check_id) for each in lines}


def test_a_file_with_no_script_is_not_covered(project):
    project.commit(checked(CLOCK) | {"src/LICENSE": "a\n" * 1_100_000})
    assert project.json("check")["notes"] == []
    assert "check-matches-no-file" in project.out("validate")


def test_exceptions_work_in_scripts_and_cells(project):
    files = {
        "src/A.vue": "<p/>\n<script>\n// memobank: allow log: a demo\nconsole.log(1)\n</script>\n",
        "src/a.ipynb": notebook(
            'datetime.now()  # memobank: allow no-clock: "wall" time\n',
            "# memobank: allow no-clock: of another cell",
            "datetime.now('HIT')",
        ),
    }
    project.commit(checked(CLOCK, LOG) | files)
    report = project.json("check")
    assert places(report) == marked("no-clock", files)
    assert [(row["line"], row["reason"]) for row in report["allowed"]] == [(4, "a demo"), (6, '"wall" time')]


def test_only_a_new_match_in_a_notebook_is_reported(project):
    project.commit(checked(CLOCK) | {"src/a.ipynb": notebook("datetime.now()", indent=None)})
    files = {"src/a.ipynb": notebook("datetime.now('HIT')", "a = 1\ndatetime.now()")}
    assert staged(project, files) == marked("no-clock", files)


def test_one_script_can_meet_a_requirement_for_its_file(project):
    seed = {"id": "seed", "language": "python", "require": "seed($$$)", "bad": "a = 1"}
    strict = {"id": "strict", "language": "bash", "require_regex": "set -e", "bad": "ls"}
    files = {
        "src/met.ipynb": notebook("a = 1", "seed(1)"),
        "src/unmet.ipynb": notebook("a = 1", "b = 2"),
        "src/run": "#!/bin/bash\nls\n",
        "src/Makefile": "all:\n",
    }
    project.commit(checked(seed, strict) | files)
    assert found(project) == ["seed src/unmet.ipynb:6", "strict src/run:1"]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (
            "src/a.ipynb",
            '{"cells": [\n<<<<<<< HEAD\n',
            "not valid JSON (a value is missing or malformed) at line 2",
        ),
        ("src/a.ipynb", '{"worksheets": []}', "not a notebook of format 4"),
        ("src/a.ipynb", notebook({"cell_type": "code", "source": [1]}), "not text"),
        ("src/a.vue", "<p/>\n<script>\nconsole.log(1)", "line 2 has no end"),
        ("src/a.vue", '<script lang="coffee">\nconsole.log 1\n</script>', "`lang`"),
    ],
)
def test_a_script_that_cannot_be_read_is_in_the_notes(project, path, text, cause):
    project.commit(checked(LOG, {"id": "any-text", "forbid_regex": "TODO", "bad": "TODO"}))
    project.stage({path: text})
    for mode in ((), (), ("--mode", "staged")):
        (note,) = project.json("check", *mode)["notes"]
        assert note.startswith(f"{path} was not checked for log: ")
        assert cause in note


@given(st.lists(st.lists(st.text('ab\n"é', max_size=4), max_size=4), max_size=4))
def test_each_line_of_a_cell_leads_to_the_line_of_the_file_where_it_starts(sources):
    text = notebook(*({"cell_type": "code", "source": source} for source in sources))
    inner = scripts_in(Code("a.ipynb", text))
    assert [script.code.text for script in inner.scripts] == list(filter(None, map("".join, sources)))
    for code, lines_above in inner.scripts:
        for number, line in enumerate(code.lines, lines_above + 1):
            assert inner.whole.lines[number - 1] == line
            piece = json.loads(text.split("\n")[inner.line_in_file(number) - 1].rstrip(","))
            assert not line or any(part and line.startswith(part) for part in piece.split("\n"))


@pytest.mark.parametrize(
    ("configs", "module"),
    [
        ({"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"],},}, // why\n}'}, "@/db/q"),
        ({"jsconfig.json": config(paths={"store": ["src/db/q.ts"]})}, "store"),
        ({"tsconfig.json": config(baseUrl="src")}, "db/q"),
        ({"tsconfig.json": config(baseUrl="src", paths={"~/*": ["*"], "~/x/*": ["db/*"]})}, "~/x/q"),
        ({"tsconfig.json": config(paths={"@/*": ["src/ui/*", "src/db/*"]})}, "@/q"),
        (
            {
                "tsconfig.json": config(paths={"@/*": ["other/*"]}),
                "src/tsconfig.json": config(paths={"@/*": ["./*"]}),
            },
            "@/db/q",
        ),
        (
            {
                "src/ui/tsconfig.json": '{"extends": ["@tsconfig/absent", "../../base", "./tsconfig.json"]}',
                "base.json": config(paths={"@/*": ["./src/*"]}),
            },
            "@/db/q",
        ),
        (
            {
                "src/tsconfig.json": '{"extends": "shared/base.json"}',
                "node_modules/shared/base.json": config(paths={"@/*": ["${configDir}/*"]}),
            },
            "@/db/q",
        ),
        (
            {
                "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
                "tsconfig.app.json": config(paths={"@/*": ["./src/*"]}),
            },
            "@/db/q",
        ),
    ],
)
def test_an_alias_is_resolved(project, configs, module):
    code = f"import '{module}'\nimport 'react'\nimport '@/a'\n"
    files = {"src/db/q.ts": "", "src/ui/a.ts": code, "src/ui/B.vue": f"<script>\n{code}</script>"}
    project.commit(checked(DB) | configs | files)
    report = project.json("check")
    assert (places(report), report["notes"]) == (["db src/ui/B.vue:2", "db src/ui/a.ts:1"], [])


def test_a_package_is_not_taken_for_a_file_below_base_url(project):
    files = {
        "tsconfig.json": config(baseUrl="src/db"),
        "src/db/q.ts": "",
        "src/a.ts": "import 'z'\nimport 'q'",
    }
    project.commit(checked(DB) | files)
    assert found(project) == ["db src/a.ts:2"]


@pytest.mark.parametrize("allowed", ["!src/api", "!@/api"])
def test_an_exclusion_holds_for_every_name_of_a_module(project, allowed):
    only_api = DB | {"forbid_import": ["**", allowed, "!react"]}
    code = "import '@/api/a'\nimport 'react'\nimport '@/db'\n"
    project.commit(checked(only_api) | {"tsconfig.json": config(paths={"@/*": ["src/*"]}), "src/a.ts": code})
    assert found(project) == ["db src/a.ts:3"]


def test_results_follow_a_config_that_changes(project):
    project.commit(checked(DB) | {"src/a.ts": "import '@/q'\n", "tsconfig.json": '{"extends": "./base"}'})
    for folder, expected in [("ui", []), ("db", ["db src/a.ts:1"]), ("ui", [])]:
        project.write({"base.json": config(paths={"@/*": [f"src/{folder}/*"]})})
        assert found(project) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"compilerOptions": {', "tsconfig.json:2 is not valid JSON"),
        (config(paths={"@/*": "src/*"}), "malformed"),
        ('{"extends": "./.svelte-kit/tsconfig.json"}', "not in the repository"),
    ],
)
def test_unknown_aliases_are_in_the_notes_and_hide_no_other_import(project, text, cause):
    project.commit(checked(DB) | {"tsconfig.json": text, "src/a.ts": "import '$lib/q'\n"})
    project.stage({"src/a.ts": "import '$lib/q'\nimport './db/q'\n", "src/a.py": "import os\n"})
    report = project.json("check", "--mode", "staged")
    assert places(report) == ["db src/a.ts:2"]
    (note,) = report["notes"]
    assert note.startswith("src/a.ts was not checked for db: ")
    assert cause in note
