"""No command follows a symlink out of the project, replaces a stranger's file, or is hurt by a kill."""

import os
import shutil
import sys

import pytest
from support import Project, doc, posix_only

from memobank.base.writing import RefusedError, Writer

FILES = doc("pay", ["src/**"]) | {"src/a.py": "A = 1\n"}
LOCK = ".memobank/reviews/pay.lock"
REFUSAL = "is a symlink that leads out of the project's files"
OUTPUTS = ["report --out", "validate --index", "coverage --store", "memory export"]

# For each N: run a command on a new copy of a project, kill it before its Nth change to a file, run it
# again, and keep the copy as results/N. The last copy is of a run that was not killed.
KILLER = """
import itertools, os, shutil, signal, sys
from memobank.cli.main import run

original, results, *arguments = sys.argv[1:]
copy = f"{original}-copy"

def run_until(last_change):
    changes = itertools.count(1)

    def count(event, details):
        writes = event == "open" and details[2] & os.O_WRONLY
        if writes or event in ("os.mkdir", "os.chmod", "os.rename", "os.remove"):
            if str(details[0]).startswith(copy) and next(changes) == last_change:
                os.kill(os.getpid(), signal.SIGKILL)

    if os.fork() == 0:
        os.chdir(copy)
        sys.addaudithook(count)
        os._exit(run(arguments))
    return os.waitstatus_to_exitcode(os.wait()[1])

run([*arguments, "--root", original, "--dry-run"])  # so that no copy has to import the command
for number in itertools.count(1):
    shutil.copytree(original, copy, symlinks=True)
    was_killed = run_until(number) == -signal.SIGKILL
    if was_killed:
        assert run_until(None) == 0
    os.rename(copy, f"{results}/{number}")
    if not was_killed:
        break
"""


def link(project, name, target):
    path = project.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def state_of(root):
    """The mode and the content of each file and each git hook."""
    names = [*Project(root).files(), *(f".git/hooks/{name}" for name in os.listdir(root / ".git/hooks"))]
    return {name: ((root / name).stat().st_mode, (root / name).read_bytes()) for name in names}


@pytest.mark.parametrize(
    ("command", "name", "code"),
    [
        ("init", "AGENTS.md", 0),
        ("init", ".mcp.json", 0),
        ("init --force", "docs/_templates/spec.md", 0),
        ("review pay", LOCK, 1),
        ("install claude-code", ".mcp.json", 2),
        ("install claude-code --config mine.json", "mine.json", 2),
        ("install claude-code --hooks", ".claude/settings.json", 2),
        *((f"{command} out", "out", 2) for command in OUTPUTS),
    ],
)
def test_a_linked_file_outside_stays_as_it_is(make, command, name, code):
    outside = make({"file": "\n"}, git=False)
    project = make(FILES)
    link(project, name, outside.root / "file")
    done = project.run(*command.split(), code=code)
    assert f"{name}: it {REFUSAL}" in done.stdout + done.stderr
    assert outside.files() == {"file": b"\n"}
    assert (project.root / name).is_symlink()


@pytest.mark.parametrize(
    ("command", "folder", "code"),
    [
        ("init", "docs", 0),
        ("init --dry-run", "docs", 0),
        ("init", ".githooks", 0),
        ("new ledger --kind state", "docs/state", 2),
        ("review pay", ".memobank", 1),
        ("install claude-code --hooks", ".claude", 2),
        ("install opencode --hooks", ".opencode", 2),
        *((f"{command} out/deep/file", "out", 2) for command in OUTPUTS),
    ],
)
def test_nothing_goes_into_a_linked_folder_outside(make, command, folder, code):
    outside = make(git=False)
    project = make({"src/a.py": ""} if folder == "docs" else FILES)
    project.git("config core.hooksPath .githooks")
    link(project, folder, outside.root)
    done = project.run(*command.split(), code=code)
    assert REFUSAL in done.stdout + done.stderr
    assert os.listdir(outside.root) == []


def test_a_promoted_entry_does_not_go_into_a_linked_folder_outside(make):
    outside = make(git=False)
    project = make({"src/a.py": ""})
    link(project, "docs", outside.root)
    id = project.json("memory", "save", "Round half up")["id"]
    assert REFUSAL in project.error("memory", "promote", id)
    assert os.listdir(outside.root) == []


def test_undo_removes_nothing_from_a_linked_folder_outside(make):
    project = make(FILES)
    project.run("install", "claude-code", "--hooks")
    outside = make(git=False)
    shutil.move(project.root / ".claude", outside.root)
    link(project, ".claude", outside.root / ".claude")
    before = outside.files()
    assert REFUSAL in project.out("install", "claude-code", "--undo", code=2)
    assert outside.files() == before


def test_a_link_into_the_folder_of_git_is_not_followed(make):
    project = make(FILES)
    link(project, "AGENTS.md", ".git/config")
    before = project.read(".git/config")
    assert REFUSAL in project.out("init")
    assert project.read(".git/config") == before


@pytest.mark.parametrize(
    ("command", "name"), [("review pay", LOCK), ("init --force", "docs/_templates/spec.md")]
)
def test_a_link_does_not_make_another_file_of_the_project_ours(make, command, name):
    project = make(FILES)
    link(project, name, "../../src/a.py")
    done = project.run(*command.split(), code=None)
    assert "a symlink leads to src/a.py, which is not ours" in done.stdout + done.stderr
    assert project.read("src/a.py") == FILES["src/a.py"]


@posix_only
def test_links_within_the_repository_are_followed_and_modes_are_kept(make):
    project = make(FILES | {"CLAUDE.md": "Mine.\n", "locks/.gitkeep": ""})
    (project.root / "CLAUDE.md").chmod(0o640)
    link(project, "AGENTS.md", "CLAUDE.md")
    link(project, ".memobank/reviews", "../locks")
    project.run("init")
    assert project.read("CLAUDE.md").startswith("Mine.\n\n<!-- memobank:begin -->")
    assert (project.root / "CLAUDE.md").stat().st_mode & 0o777 == 0o640

    project.run("review", "pay")
    first_lock = project.read("locks/pay.lock")
    project.write({"src/a.py": "A = 2\n"})
    project.run("review", "pay")
    assert project.read("locks/pay.lock") != first_lock


def test_the_settings_of_the_user_may_be_linked_anywhere(make, home):
    dotfiles = make(git=False)
    (home / ".claude").symlink_to(dotfiles.root)
    Project(home).run("install", "claude-code", "--user", "--hooks")
    assert "agent-hook" in dotfiles.read("settings.json")


def test_a_path_outside_the_project_may_be_linked_anywhere(make, home):
    outside = make(git=False)
    (home / "out").symlink_to(outside.root)
    make(FILES).run("validate", "--index", home / "out/index.json")
    assert '"pay"' in outside.read("index.json")


@pytest.mark.parametrize("command", OUTPUTS)
def test_an_output_replaces_only_its_own_kind(make, command):
    project = make(FILES | {"package.json": '{"name": "shop"}\n'})
    project.run("memory", "save", "Round half up")
    for name in ("docs/specs/pay.md", "package.json", "src"):
        assert "so it was left as it is" in project.error(*command.split(), name)
    assert project.git("status --porcelain") == ""

    project.write({"out": ""})
    for _ in range(2):
        project.run(*command.split(), "out")
        assert project.read("out")


def test_a_file_that_has_changed_since_it_was_read_stays_as_it_is(home):
    file = home / "notes"
    file.write_bytes(b"newer")
    writer = Writer([])
    for read_before in (b"older", None):
        with pytest.raises(RefusedError, match="it changed while"):
            writer.write(str(file), b"ours", replacing=read_before)
        with pytest.raises(RefusedError, match="it changed while"):
            writer.remove(str(file), holding=read_before)
    assert file.read_bytes() == b"newer"


@posix_only
@pytest.mark.parametrize(
    "command", ["init", "install claude-code --hooks --memory", "install claude-code --undo"]
)
def test_a_second_run_finishes_what_a_kill_left(make, home, command):
    project = make({"AGENTS.md": "Mine.\n", ".mcp.json": '{"mcpServers": {"mine": {"command": "x"}}}\n'})
    project.write({".git/hooks/pre-commit": "#!/usr/bin/env python3\nprint('mine')\n"})
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    if "--undo" in command:
        project.run("install", "claude-code", "--hooks")

    results = home / "results"
    results.mkdir()
    project.call([sys.executable, "-c", KILLER, project.root, results, *command.split()])
    *killed, whole = [state_of(results / name) for name in sorted(os.listdir(results), key=int)]
    assert len(killed) > 5
    assert whole != state_of(project.root)
    for state in killed:
        assert state == whole
