"""The manual's examples run, and nothing that we offer is missing from it."""

import json
import re
import shlex
import shutil
import sys

import pytest
from support import REGISTRY, ROOT, Project, connect, posix_only, remembering

from memobank.cli.commands import COMMANDS, MEMORY_COMMANDS
from memobank.mcp.spec_server import build_server

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def commands(page):
    lines = (line for block in blocks((ROOT / page).read_text("utf-8"), "sh") for line in block.splitlines())
    return [shlex.split(command, comments=True) for line in lines for command in line.split(" && ")]


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "clone/examples")
    project = Project(tmp_path.resolve() / "clone")
    project.git("init -q")
    project.commit()
    return project


def test_the_readmes_first_command_prints_rules(clone):
    first = commands("README.md")[0]
    assert first[:2] == ["./dev", "memobank"]
    said = clone.out(*first[2:])
    assert said.startswith("## money: Restrictions\n")
    assert clone.json("check", "--root", "examples/bookshop")["problems"] == []


@posix_only
def test_the_dev_script_runs_commands_in_the_clones_environment(clone):
    shutil.copy(ROOT / "dev", clone.root)
    # Stand-ins for what pip installs, since a test must not need the network.
    for name in ("memobank", "pytest"):
        clone.write({f".venv/bin/{name}": f'#!/bin/sh\necho "our {name}" "$@"\nexit 3\n'})
        (clone.root / ".venv/bin" / name).chmod(0o755)
    for _, program, *arguments in commands("README.md")[:2]:
        done = clone.call([clone.root / "dev", program, *arguments], code=3)
        assert done.stdout.split() == ["our", program, *arguments]


def test_ci_runs_the_readmes_test_command_on_the_locked_versions():
    second = commands("README.md")[1]
    assert second == commands("CONTRIBUTING.md")[0]
    script = (ROOT / ".ci/run").read_text("utf-8")
    assert re.search(r"uv sync .*--locked", script)
    assert shlex.split(script.splitlines()[-1]) == second


@pytest.mark.real_processes
def test_scaffolding_leads_to_a_reviewed_spec(make):
    project = make({"src/billing/invoice.py": "def total(): pass\n"})
    for command in commands("SCAFFOLDING.md"):
        project.call(command)
        if command[1] == "new":
            text = project.read("docs/specs/billing.md").replace("status: draft", "status: active")
            project.write({"docs/specs/billing.md": re.sub("(?s)<!--.*?-->", "NEVER guess.", text)})
    assert ".memobank/reviews/billing.lock" in project.files()
    project.run("check", "--strict")


def test_each_of_our_own_rules_has_a_check_or_a_skip():
    ours = Project(ROOT)
    assert ours.json("rules")["rules"]
    work = ours.json("rules", "--todo")
    assert work["todo"] == [], "see `./dev memobank rules --todo`"
    assert not work["partial"]


def test_the_python_json_and_yaml_examples(clone, make):
    printed = [clone.call([sys.executable, "-c", script]).stdout for script in blocks(MANUAL, "python")]
    assert "MUST" in "".join(printed)
    for text in blocks(MANUAL, "json"):
        if "slices" in json.loads(text):
            assert ("warning", "unknown-key") not in make({REGISTRY: text}).problems()
    clone.write({"eval.yaml": next(text for text in blocks(MANUAL, "yaml") if text.startswith("tasks:"))})
    report = clone.json(
        "benchmark", "--root", "examples/bookshop", "--tasks", "eval.yaml", "--queries", "eval.yaml"
    )
    assert (report["coverage_rate"], report["search"]["mrr"]) == (1, 1)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.real_processes
def test_every_command_is_documented_and_has_help(make, command):
    assert re.search(rf"`{command}\b", (ROOT / "docs/commands.md").read_text("utf-8"))
    assert make(git=False).out(command, "--help").startswith(f"usage: memobank {command}")


@pytest.mark.parametrize("command", MEMORY_COMMANDS)
def test_every_memory_command_is_documented_and_has_help(make, command):
    assert re.search(rf"`{command}\b", (ROOT / "docs/memory.md").read_text("utf-8"))
    assert make(git=False).out("memory", command, "--help").startswith(f"usage: memobank memory {command}")


def test_the_memory_examples(make):
    project, remote = make({"src/db.py": ""}), make()
    remote.git("config core.bare true")
    for command in commands("docs/memory.md"):
        said = project.call([remote.root / ".git" if word == "URL" else word for word in command]).stdout
    assert "The pool deadlocks" in said


def test_every_tool_and_argument_is_documented(make):
    with connect(build_server(make().bank)) as specs, remembering(make()) as memory:
        for tool in specs.tools() + memory.tools():
            row = re.search(rf"(?m)^\| `{tool.name}` \|([^|]*)", MANUAL)
            assert set(re.findall(r"[a-z_]+", row[1])) == tool.input_schema["properties"].keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_page_is_listed_and_its_links_lead_somewhere(page):
    assert page.parent == ROOT or f"(docs/{page.name})" in (ROOT / "README.md").read_text("utf-8")
    for path, _, anchor in (
        target.partition("#") for target in re.findall(r"\]\((?!http)(.*?)\)", page.read_text("utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


@pytest.mark.parametrize(("parent", "commands"), [([], COMMANDS), (["memory"], MEMORY_COMMANDS)])
def test_the_help_starts_with_five_commands_and_lists_each_once(make, parent, commands):
    parts = make(git=False).out(*parent, "--help").split("\n\n")[2:-1]
    names = [[line.split()[0] for line in part.splitlines()[1:]] for part in parts]
    assert len(names[0]) == 5
    assert sorted(name for part in names for name in part) == sorted(commands)
