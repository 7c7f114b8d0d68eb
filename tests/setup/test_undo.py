"""`init --hooks` sets a project up in one command, and `init --undo` takes it all out again."""

import os
import random
import shutil

import pytest
from support import doc, posix_only

REGISTRY = ".island-slices.json"
HOOK = ".git/hooks/pre-commit"
# What a project may have. None is an empty folder.
CHOICES = {
    "AGENTS.md": ["", "\n", "# Rules\n\n- Be kind.\n", "- Be kind.\n\n\n", "\ufeff- Be kind.\n"],
    "CLAUDE.md": ["@AGENTS.md\n"],
    ".mcp.json": ["", "{}\n", '{"mcpServers": {}}\n', '{\n\t"mcpServers": {"x": {"command": "x"}}\n}\n'],
    ".claude/settings.json": ['{"hooks": {"Stop": []}}\n', '{\n  // ours\n  "model": "a",\n}\n'],
    ".claude/skills": [None],
    ".codex/config.toml": ["", 'model = "a"  # ours\n', '[mcp_servers.x]\ncommand = "x"\n'],
    ".cursor/hooks.json": ['{"version": 1}\n', '{"version": 1, "hooks": {}}\n'],
    ".gemini": [None],
    ".github/copilot-instructions.md": ["- Be kind.\n"],
    ".vscode/mcp.json": ['{"inputs": []}\n'],
    ".windsurfrules": ["- Be kind.\n"],
    "opencode.jsonc": ["// ours\n{}\n"],
    "docs/state": [None],
    "docs/specs/.gitkeep": [""],
    HOOK: ["#!/bin/sh\n", "#!/bin/sh\nmake\n", "#!/usr/bin/env python3\nprint()\n"],
}
MANAGERS = {
    ".husky/pre-commit": ["", "npm test\n", '#!/bin/sh\n. "$(dirname "$0")/_/husky.sh"\n\nnpm test\n'],
    ".pre-commit-config.yaml": ["repos:\n- repo: meta\n", "repos:  # all\n\n    -   repo: meta\n"],
    "lefthook.yml": [
        "colors: false\n",
        "pre-commit:\n  jobs: []\n",
        "pre-commit:\n  commands:\n    a: {}\n",
    ],
}


def snapshot(project):
    """Every file with its mode, every symlink and every folder. Of git's own, only the hooks."""
    found = {}
    for path in project.root.rglob("*"):
        name = path.relative_to(project.root).as_posix()
        if path.is_symlink():
            found[name] = os.readlink(path)
        elif not name.startswith(".git/") or name.startswith(".git/hooks"):
            found[name] = (path.read_bytes(), path.stat().st_mode) if path.is_file() else "folder"
    return found


def fill(project, chance):
    shutil.rmtree(project.root / ".git/hooks", ignore_errors=True)
    if chance.random() < 0.5:
        (project.root / ".git/hooks").mkdir()
    chosen = [*chance.sample(list(CHOICES), 8), *chance.sample(list(MANAGERS), chance.randrange(2))]
    for name in chosen:
        text = chance.choice((CHOICES | MANAGERS)[name])
        if text is None:
            (project.root / name).mkdir(parents=True, exist_ok=True)
            continue
        text = chance.choice([text, text.removesuffix("\n")])
        project.write({name: text.replace("\n", chance.choice(["\n", "\r\n"]))})
        (project.root / name).chmod(chance.choice([0o644, 0o755]))
    if "AGENTS.md" not in chosen and os.name == "posix" and chance.random() < 0.5:
        (project.root / "AGENTS.md").symlink_to("CLAUDE.md")


@pytest.mark.parametrize("seed", range(30))
def test_undo_gives_every_byte_back(make, seed):
    project = make({"src/a.py": "A = 1\n"})
    fill(project, random.Random(seed))
    before = snapshot(project)
    launcher = ["--launcher", "uvx", "--from", "git+https://example.com/m@v1"] if seed % 3 == 0 else []

    project.run("init", "--hooks", *launcher)
    set_up = snapshot(project)
    project.run("init", "--hooks", *launcher)
    planned = project.out("init", "--undo", "--dry-run")
    assert snapshot(project) == set_up != before

    done = project.out("init", "--undo")
    assert snapshot(project) == before
    assert planned.count("would remove") == done.count("removed ")


def test_hooks_sets_up_the_clients_that_the_project_has_files_for(make):
    project = make({"CLAUDE.md": "- Be kind.\n", ".cursorrules": "- Be kind.\n"})
    assert "memobank init --hooks" in project.json("audit")["next"][-1]
    project.run("init", "--hooks")
    with_hooks = {name for name, data in project.files().items() if b" agent-hook " in data}
    assert with_hooks == {".claude/settings.json", ".cursor/hooks.json"}
    assert "memobank init" not in str(project.json("audit")["next"])


def test_the_files_of_init_are_no_sign_of_a_client(make):
    project = make()
    project.run("init")
    before = project.files()
    assert "memobank install CLIENT --hooks" in project.out("init", "--hooks")
    assert project.files() == before


def test_undo_leaves_what_the_team_wrote_and_says_so(make):
    project = make()
    project.run("init", "--source-glob", "src/**")
    project.run("install", "gemini", "--gate", "--memory")
    theirs = doc("pay", ["src/**"]) | {
        REGISTRY: project.read(REGISTRY).replace("src/**", "lib/**"),
        "docs/_templates/mine.md": "# Mine\n",
        ".memobank/checks/a.yaml": "[]\n",
    }
    project.write(theirs | {"AGENTS.md": project.read("AGENTS.md") + "- Be kind.\n"})

    output = project.out("init", "--undo")
    assert {name: data.decode() for name, data in project.files().items()} == theirs | {
        "AGENTS.md": "- Be kind.\n"
    }
    for kept in (f"kept {REGISTRY}", "1 file in docs/specs", "1 file in .memobank/checks"):
        assert kept in output
    assert "Nothing to take out" in project.out("init", "--undo")


def test_undo_works_in_a_teammates_clone(make):
    project = make({"AGENTS.md": "- Be kind.", "CLAUDE.md": "@AGENTS.md\n"})
    before = project.files()
    project.run("init", "--hooks")
    project.commit()
    clone = project.clone()
    clone.run("init", "--undo")
    assert clone.files() == before


@posix_only
def test_undo_leaves_the_hook_of_another_project_in_the_repository(make):
    project = make()
    project.run("init", "--target", "a")
    only_a = project.read(HOOK)
    project.run("init", "--target", "b")
    project.run("init", "--target", "b", "--undo")
    assert project.read(HOOK) == only_a


@pytest.mark.parametrize("line", ["  # memobank:end\n", "  parallel: true\n"])
def test_undo_keeps_a_command_that_the_team_put_beside_ours(make, line):
    project = make({"lefthook.yml": "pre-commit:\n  parallel: true\n"})
    project.run("init")
    edited = project.read("lefthook.yml").replace(line, "    lint:\n      run: make\n" + line)
    project.write({"lefthook.yml": edited})
    assert "remove it by hand" in project.out("init", "--undo")
    assert project.read("lefthook.yml") == edited
