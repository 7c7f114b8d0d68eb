"""The commands that mirror the MCP tools, what all commands share, and the Python API."""

import json
import os
import re
import subprocess
import sys

import pytest
from support import doc, ids, posix_only, registry, spec

import memobank
from memobank.cli.commands import COMMANDS

HEAVY_MODULES = {
    "ast_grep_py",
    "jsonschema",
    "markdown_it",
    "mcp",
    "memobank.memory",
    "pathspec",
    "yaml",
}
FORGED = "\nFORGED\u2028FORGED\x1b[2J"


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"], title="Prüfung") | doc("web", ["web/**"]) | {"src/a.py": ""})


@pytest.mark.parametrize(
    ("command", "ask"),
    [
        ("list", lambda bank: bank.list()),
        ("get pay", lambda bank: bank.get("pay")),
        ("get pay --section Contract", lambda bank: bank.get_section("pay", "Contract")),
        ("resolve src/a.py", lambda bank: bank.resolve_path("src/a.py")),
        ("search guess", lambda bank: bank.search_live("guess")),
        ("search guess --archive", lambda bank: bank.search_archive("guess")),
        ("term guess", lambda bank: bank.resolve_term("guess")),
        ("context --path src/a.py", lambda bank: bank.compose_context(path="src/a.py")),
        ("check", lambda bank: bank.check()),
    ],
)
def test_json_is_the_reply_of_the_python_api(project, command, ask):
    assert project.json(*command.split()) == ask(project.bank)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("list --limit 1", "pay  spec  active  Prüfung\n1 of 2; --limit and --offset show the others\n"),
        ("get pay --section Contract", "## Contract\n\nIt adds up.\n"),
        ("resolve src/a.py", "pay  active  fresh  src/**  Prüfung\n"),
        ("search adds zz --limit 1", "pay: Prüfung · Contract\n    It adds up.\nNo document uses: zz\n"),
        ("term zz", "No term map defines it.\n"),
        (
            "context --path src/a.py --budget 4",
            "## pay: Restrictions\n\n- NEVER guess.\n\n1 section did not fit --budget 4, from: pay\n",
        ),
    ],
)
def test_the_text_of_a_reply(make, command, expected):
    project = make(doc("pay", ["src/**"], title="Prüfung") | doc("web", [], "Other.") | {"src/a.py": ""})
    assert project.out(*command.split()) == expected


def test_a_section_that_is_not_fresh_says_so(project):
    project.commit({"src/a.py": "A = 1\n"})
    assert project.out("context", "--path", "src/a.py").startswith("## pay: Restrictions (freshness: stale)")


def test_the_warnings_of_a_reply_go_to_stderr(project):
    project.write(registry("top=.", "gone=../gone"))
    assert "warning: the slice gone is missing" in project.run("list").stderr


def test_every_name_of_the_public_api_exists():
    for name in memobank.__all__:
        assert getattr(memobank, name)


def test_the_python_api_raises_the_public_error(project):
    with pytest.raises(memobank.MemobankError, match="did you mean 'pay'"):
        project.bank.get("pays")


def test_context_for_a_diff(project):
    project.git("checkout -qb topic")
    project.commit({"web/a.ts": ""})
    reply = project.json("context", "--diff", "main")
    assert set(ids(reply, "sections")) == {"web"}


def test_a_path_starts_at_the_working_directory(project):
    assert ids(project.json("resolve", "new.py", cwd="src")) == ["pay"]


@pytest.mark.parametrize("path", ["../docs/specs/pay.md", "docs/specs/pay.md"])
def test_a_documents_path_starts_at_the_working_directory_or_the_root(project, path):
    assert project.json("get", path, cwd="src")["id"] == "pay"


def test_the_location_may_stand_before_the_command(project, home):
    assert ids(project.json("--root", project.root, "list", cwd=home)) == ["pay", "web"]
    assert ids(project.json(f"--root={project.root}", "list", cwd=home)) == ["pay", "web"]


def test_words_after_two_dashes_are_not_options(project):
    assert project.out("search", "--", "--json") == "No document uses: json\n"


def test_no_command_is_bad_usage(project):
    assert project.error().startswith("usage: memobank COMMAND")


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        (["get", "nothing"], 1, "no document has the id"),
        (["get", "pay", "--section", "Nope"], 1, "it has: "),
        (["serach", "x"], 2, "'search'"),
        (["list", "--jsno"], 2, "--json"),
        (["list", "--root", "missing"], 2, "not a folder"),
        (["list", "--registry", "missing.json"], 2, "missing.json"),
    ],
)
@pytest.mark.real_processes
def test_errors_are_one_line_on_stderr(project, args, code, said):
    done = project.run(*args, code=code)
    assert said in done.stderr
    assert done.stderr.count("\n") == 1
    assert done.stdout == ""


@pytest.fixture
def forging_project(make):
    """Every name in it tries to start a line of its own, and to clear the screen."""

    def quoted(name):
        return json.dumps(name + FORGED)

    term = {"term": f"ledger{FORGED}", "domain": f"billing{FORGED}", "definition": "A list."}
    term["aliases"] = ["journal"]
    body = "## Restrictions\x1b[2J\n- NEVER skip the journal.\n## Contract\n" + "It adds up. " * 20
    document = spec(quoted("pay"), ["src/**"], title=quoted("Pay"), related=f"[{quoted('spec:x')}]")
    header, _, _ = document.partition("# ")
    return make(
        registry(f"top{FORGED}=.")
        | {
            f"docs/specs/pay{FORGED}.md": header + body,
            f"src/a{FORGED}/AGENTS.md": "Be brief.",
            "docs/_terms/term-map.md": f"```yaml term-map\nentries: [{json.dumps(term)}]\n```",
            f"src/a{FORGED}/b.py": "def charge(): pass\n",
            f"lib/c{FORGED}.py": "",
        }
    )


@posix_only
@pytest.mark.parametrize(
    "args",
    [
        ["list"],
        ["get", f"docs/specs/pay{FORGED}.md"],
        ["get", f"docs/specs/pay{FORGED}.md", "--section", "Nope"],
        ["resolve", f"src/a{FORGED}/b.py"],
        ["resolve", "../outside.py"],
        ["search", "journal"],
        ["term", "journal"],
        ["context", "--path", f"src/a{FORGED}/b.py"],
        ["context", "--path", f"src/a{FORGED}/b.py", "--budget", "10"],
        ["context", "--path", f"src/a{FORGED}/b.py", "--budget", "1"],
        ["brief", "src/**"],
        ["benchmark"],
        ["report", "--out", f"report{FORGED}.html"],
    ],
    ids=lambda args: args[0],
)
def test_a_name_cannot_forge_a_line_or_drive_the_terminal(forging_project, args):
    done = forging_project.run(*args, code=None)
    output = done.stdout + done.stderr
    assert "FORGED" in output
    assert "\x1b" not in output
    for line in output.splitlines():
        assert not line.startswith("FORGED")


def test_a_body_keeps_its_tabs_and_lines_but_cannot_drive_the_terminal(make):
    project = make(doc("a", [], "## Contract\nOne\ttwo\nthree\x1b[2J"))
    assert project.out("get", "a", "--section", "Contract").endswith("One\ttwo\nthree?[2J\n")


def test_text_on_a_terminal_that_is_not_utf8(project):
    assert "Pr?fung" in project.out("list", env={"PYTHONIOENCODING": "ascii"})


def test_json_in_a_locale_that_is_not_utf8(project):
    project.write(registry("café=."))
    c_locale = {"PYTHONIOENCODING": "", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert project.json("get", "pay", env=c_locale)["title"].startswith("Prüfung")


def test_a_pipe_gets_utf8_in_any_locale(make):
    project = make(doc("a", [], "## Contract\nSize ≥ 1"))
    c_locale = {"PYTHONIOENCODING": "", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Size ≥ 1" in project.out("get", "a", env=c_locale)


@pytest.mark.parametrize("lines", [1, 20_000])
def test_a_closed_pipe_is_no_error(make, lines):
    project = make(doc("a", [], "## Contract\n" + "A line.\n" * lines))
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    command = [sys.executable, "-m", "memobank", "get", "a"]
    with open(writing_end, "wb") as pipe:
        done = subprocess.run(command, cwd=project.root, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
@pytest.mark.skipif(sys.platform == "darwin", reason="its file system takes only UTF-8 names")
def test_a_file_name_that_is_not_utf8(project):
    project.commit({"lib/caf\udce9.py": "", "docs/specs/caf\udce9.md": "# Cafe"})
    assert project.json("coverage")["uncovered"] == ["lib/caf\ufffd.py"]
    with project.serve() as mcp:
        assert "caf\ufffd" in ids(mcp("docs_list"))


def modules_loaded_by(project, *args, stdin=""):
    """`-X importtime` would miss what `import_module` loads."""
    log = project.run(*args, stdin=stdin, env={"PYTHONVERBOSE": "1"}).stderr
    return set(re.findall(r"(?m)^import '([\w.]+)'", log))


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_warm_git_hook_loads_no_heavy_library(project, flags):
    project.stage({"src/a.py": "A = 1\n"})
    project.run("check", "--mode", "staged", *flags)
    loaded = modules_loaded_by(project, "check", "--mode", "staged", *flags)
    assert "memobank.project" in loaded
    assert not loaded & HEAVY_MODULES


def test_a_command_loads_no_other_file_of_commands(project):
    command_modules = {f"memobank.cli.{file}" for file, _summary in COMMANDS.values()}
    assert modules_loaded_by(project, "list") & command_modules == {"memobank.cli.answers"}


def test_the_agent_hook_does_not_load_the_argument_parser(project):
    loaded = modules_loaded_by(project, "agent-hook", "claude-code", stdin="{}")
    assert "memobank.hook" in loaded
    assert not loaded & {"argparse", "memobank.cli"}
