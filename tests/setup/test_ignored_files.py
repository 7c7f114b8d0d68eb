"""`init`, `install` and `doctor` say when git ignores a file that teammates need."""

import re
import shlex

import pytest
from support import doc, posix_only, registry

from memobank.clients import all_clients

PROJECT_CLIENTS = [name for name, client in all_clients().items() if client.knows_projects]


def warnings(project, *args, **options):
    return [line for line in project.out(*args, **options).splitlines() if "git ignores" in line]


def test_init_and_doctor_name_the_file_the_rule_and_a_fix_that_works(make):
    project = make({".gitignore": "*.log\n.mcp.json\n"})
    (warning,) = warnings(project, "init")
    assert "git ignores .mcp.json, which teammates need, because of `.mcp.json` in .gitignore:2" in warning

    (note,) = [check for check in project.json("doctor")["checks"] if check["name"] == "shared files"]
    assert note["status"] == "note"
    assert warning == f"warning: {note['message']}; {note['fix']}"

    project.call(shlex.split(note["fix"].partition("run: ")[2]))
    assert warnings(project, "init") == []
    assert warnings(project, "doctor") == []


def ignore_each_new_file(project, *command):
    """Give each file that a command writes a rule of its own, and take the files away again."""
    before = project.files().keys()
    project.run(*command)
    written = sorted(project.files().keys() - before)
    project.write(dict.fromkeys(written) | {".git/info/exclude": "".join(f"/{name}\n" for name in written)})
    return written


def named_files(lines):
    return sorted(re.search(r"git ignores (\S+),", line)[1] for line in lines)


def test_every_file_that_init_writes_is_watched(make):
    project = make()
    written = ignore_each_new_file(project, "init")
    for folder in ("specs", "state", "archive"):
        (project.root / "docs" / folder).rmdir()
    assert named_files(warnings(project, "init", "--dry-run")) == written
    assert named_files(warnings(project, "init")) == written


@pytest.mark.parametrize("client", PROJECT_CLIENTS)
def test_every_file_that_install_writes_is_watched(make, client):
    project = make()
    written = ignore_each_new_file(project, "install", client, "--hooks")
    assert named_files(warnings(project, "install", client, "--hooks")) == written
    assert warnings(project, "install", client, "--user") == []
    assert warnings(project, "install", client, "--undo") == []


def test_doctor_watches_the_clients_files(make):
    project = make({".gitignore": ".cursor/\n"})
    project.run("install", "cursor", "--hooks")
    (warning,) = warnings(project, "doctor")
    assert "git ignores .cursor/mcp.json, .cursor/hooks.json," in warning


def test_locks_are_named_before_the_first_review_and_after_it(make):
    project = make(registry() | doc("sums", ["a.py"]) | {"a.py": "", ".gitignore": "*.lock\n"})
    (warning,) = warnings(project, "init")
    assert "git ignores .memobank/reviews/*.lock," in warning
    assert "git add" not in warning
    project.write({".memobank/reviews/sums.lock": "version 1\nlast_reviewed none\n"})
    assert ".memobank/reviews/sums.lock" in warnings(project, "init")[0]


def test_many_specs_under_one_rule_take_one_line(make):
    project = make({".gitignore": "docs/\n"})
    for number in range(20):
        project.write(doc(f"spec{number}", []))
    (warning,) = warnings(project, "init")
    assert re.search(r"and \d+ more, which teammates need, because of `docs/`", warning)


def test_what_is_tracked_let_back_in_or_not_ours_is_not_named(make):
    project = make({"AGENTS.md": "Be kind.\n"} | doc("[odd] name", []))
    rules = "AGENTS.md\n*name.md\n*.json\n!.mcp.json\n!.island-slices.json\n.DS_Store\n"
    project.write({".gitignore": rules, ".vscode/mcp.json": "{}", "docs/specs/.DS_Store": ""})
    assert warnings(project, "init") == []


def test_a_slice_that_is_a_repository_answers_to_its_own_rules(make):
    outer = make(registry("top=.", "api=api") | {".gitignore": "api/\n"}, name="outer")
    inner = make({".gitignore": "wip.md\n"}, name="outer/api")
    inner.write(doc("wip", []))
    (warning,) = warnings(outer, "init")
    assert "git ignores api/docs/specs/wip.md," in warning
    assert "in api/.gitignore:1" in warning
    assert warning.endswith("git -C api add -f docs/specs/wip.md")


def test_a_rule_in_the_users_own_settings_is_named(make, home):
    (home / "ignored").write_text(".mcp.json\n")
    project = make()
    project.git("config --global core.excludesFile", home / "ignored")
    assert f"in {home.as_posix()}/ignored:1" in warnings(project, "init")[0]


@posix_only
def test_a_linked_folder_hides_nothing(make):
    project = make({".gitignore": "manual/specs/\n.mcp.json\n", "manual/index.md": ""})
    (project.root / "docs").symlink_to("manual")
    said = "\n".join(warnings(project, "init"))
    assert "manual/specs/" in said
    assert "git ignores .mcp.json" in said
