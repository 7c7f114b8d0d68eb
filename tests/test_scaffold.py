"""`init` and `new`."""

import json

import pytest
from support import REGISTRY, ids, registry


def test_init_sets_up_a_valid_project_once(make):
    project = make({"src/pay/a.py": "", "AGENTS.md": "# Ours\r\n"})
    assert "memobank new pay --applies-to 'src/pay/**'" in project.out("init")
    files = project.files()
    assert files["AGENTS.md"].startswith(b"# Ours\r\n\r\n<!-- memobank:begin -->\r\n")
    assert json.loads(files[".mcp.json"]) == {
        "mcpServers": {"memobank": {"command": "memobank", "args": ["serve"]}}
    }
    assert not any(name.endswith(".py") for name in files.keys() - {"src/pay/a.py"})
    assert (project.problems(), project.states()) == ([], {})
    assert "Nothing to change" in project.out("init")
    assert project.files() == files


def test_init_overwrites_nothing_and_force_renews_only_its_templates(make):
    own = '{"mcpServers": {"specs": {"command": "uvx", "args": ["--from", "./tools", "memobank", "serve"]}}}'
    files = registry() | {".mcp.json": own, "docs/_templates/spec.md": "mine"}
    project = make(files)
    project.run("init", "--island", "other")
    assert {name: project.read(name) for name in files} == files
    project.run("init", "--force")
    assert [name for name in files if project.read(name) != files[name]] == ["docs/_templates/spec.md"]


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
    assert "skipped the git hook" in project.out("init", "--target", "new", *options)
    assert json.loads(project.read(f"new/{REGISTRY}"))["source_globs"] == ["src/**"]
    assert project.problems("new") == []


@pytest.mark.parametrize("kind", ["spec", "state", "archive", "term"])
def test_new_makes_a_valid_document(make, kind):
    project = make(registry("top=.", "api=api") | {"api/src/a.py": ""})
    project.run("new", "Request Signing: v2", "--kind", kind, "--applies-to", "src/**", "--slice", "api")
    assert project.problems() == []
    assert project.json("get", f"{kind}:request-signing-v2")["corpus"] == "api"
    assert "already has the id" in project.error("new", "requestSigning v2")


def test_a_draft_governs_but_offers_no_invented_rule(make):
    project = make({"src/a.py": ""})
    project.run("new", "pay", "--applies-to", "src/**")
    assert ids(project.json("resolve", "src/a.py")) == ["pay"]
    assert project.json("context", "--path", "src/a.py")["mode"] == "id_list"


def test_force_keeps_a_teams_own_schema_page(make):
    page = "docs/specs/schema-frontmatter-v1.md"
    project = make(registry(schema=page) | {page: "# Ours"})
    project.run("init", "--force")
    assert project.read(page) == "# Ours"
