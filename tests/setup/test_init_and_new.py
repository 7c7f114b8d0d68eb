"""`init` and `new`."""

import json

import pytest
from support import REGISTRY, ids, posix_only, registry

OWN_SERVER = {"command": "uvx", "args": ["--from", "./tools", "memobank", "serve"]}
SPEC_TEMPLATE = "docs/_templates/spec.md"
OWN_FILES = registry() | {
    ".mcp.json": json.dumps({"mcpServers": {"specs": OWN_SERVER}}),
    SPEC_TEMPLATE: "mine",
}


@pytest.fixture
def project(make):
    return make({"src/pay/a.py": "", "AGENTS.md": "# Ours\r\n"})


def changed_own_files(project):
    return [name for name, text in OWN_FILES.items() if project.read(name) != text]


def test_init_points_to_the_backlog_in_one_line_unless_it_changed_nothing(project):
    output = project.out("init")
    assert output.count("`memobank backlog`") == 1
    assert "src/pay" not in output
    assert "backlog" not in project.out("init")


def test_init_sets_up_a_valid_project(project):
    project.run("init")
    assert project.problems() == []
    assert project.states() == {}


def test_init_adds_its_block_with_the_files_own_line_ends(project):
    project.run("init")
    assert project.read("AGENTS.md").startswith("# Ours\r\n\r\n<!-- memobank:begin -->\r\n")


def test_init_adds_the_server(project):
    project.run("init")
    entry = {"command": "memobank", "args": ["serve"]}
    assert json.loads(project.read(".mcp.json")) == {"mcpServers": {"memobank": entry}}


def test_init_copies_no_code_into_the_project(project):
    project.run("init")
    assert [name for name in project.files() if name.endswith(".py")] == ["src/pay/a.py"]


def test_a_second_init_changes_nothing(project):
    project.run("init")
    files = project.files()
    assert "Nothing to change" in project.out("init")
    assert project.files() == files


def test_init_overwrites_nothing(make):
    project = make(OWN_FILES)
    project.run("init", "--island", "other")
    assert changed_own_files(project) == []


def test_force_renews_only_our_templates(make):
    project = make(OWN_FILES)
    project.run("init", "--force")
    assert changed_own_files(project) == [SPEC_TEMPLATE]


def test_only_force_renews_our_block_and_the_text_around_it_stays(make):
    text = "Before.\n<!-- memobank:begin -->\nOld.\n<!-- memobank:end -->\nAfter.\n"
    project = make({"AGENTS.md": text})
    project.run("init")
    assert project.read("AGENTS.md") == text
    project.run("init", "--force")
    assert project.read("AGENTS.md").startswith("Before.\n<!-- memobank:begin -->\n## Specs")
    assert project.read("AGENTS.md").endswith("`.\n<!-- memobank:end -->\nAfter.\n")


def test_force_keeps_a_teams_own_schema_page(make):
    page = "docs/specs/schema-frontmatter-v1.md"
    project = make(registry(schema=page) | {page: "# Ours"})
    project.run("init", "--force")
    assert project.read(page) == "# Ours"


def test_init_leaves_a_file_that_it_cannot_parse(make):
    project = make({".mcp.json": "{oops"})
    assert ".mcp.json:1: not valid JSON" in project.out("init")
    assert project.read(".mcp.json") == "{oops"


def test_a_dry_run_writes_nothing(make):
    project = make()
    assert f"would create {REGISTRY}" in project.out("init", "--dry-run")
    assert project.files() == {}
    assert not (project.root / ".git/hooks/pre-commit").exists()


def test_init_creates_a_missing_target_outside_git(make):
    project = make(git=False)
    options = ["--slice", "top=.", "--slice", "api=api", "--source-glob", "src/**"]
    assert "not checked yet: this is not a git repository" in project.out("init", "--target", "new", *options)
    assert json.loads(project.read(f"new/{REGISTRY}"))["source_globs"] == ["src/**"]
    assert project.problems("new") == []


@pytest.mark.parametrize("kind", ["spec", "state", "archive", "term"])
def test_new_makes_a_valid_document_and_refuses_its_id_after_that(make, kind):
    project = make(registry("top=.", "api=api") | {"api/src/a.py": ""})
    project.run("new", "Request Signing: v2", "--kind", kind, "--applies-to", "src/**", "--slice", "api")
    assert project.problems() == []
    assert project.json("get", f"{kind}:request-signing-v2")["corpus"] == "api"
    assert "already has the id" in project.error("new", "requestSigning v2")


def test_new_writes_into_the_slice_that_you_are_in(make):
    project = make(registry("top=.", "api=api") | {"api/a.py": ""})
    project.run("new", "pay", cwd="api")
    assert "api/docs/specs/pay.md" in project.files()


def test_a_draft_governs_but_offers_no_invented_rule(make):
    project = make({"src/a.py": ""})
    project.run("new", "pay", "--applies-to", "src/**")
    assert ids(project.json("resolve", "src/a.py")) == ["pay"]
    assert project.json("context", "--path", "src/a.py")["mode"] == "id_list"


@posix_only
def test_a_line_break_in_a_slices_folder_starts_no_line(make):
    project = make(registry("odd=a\nFORGED") | {"a\nFORGED/a.py": ""})
    assert "Created a\\nFORGED/docs/specs/pay.md" in project.out("new", "pay")


def test_a_new_target_gets_every_slice(make):
    project = make()
    output = project.out("init", "--target", "new", "--slice", "web=apps/web", "--slice", "umbrella=.")
    assert "check it out" not in output
    assert (project.root / "new/docs/state").is_dir()
    assert (project.root / "new/apps/web/docs/state").is_dir()
