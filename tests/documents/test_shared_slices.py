"""Shared slices: an organisation's rules, in a repository of their own."""

import json

import pytest
from hook_support import context
from support import REGISTRY, doc, ids


def with_check(*lines, id="no-print"):
    block = "".join(f"  {line}\n" for line in ("```yaml check", f"id: {id}", *lines, "```"))
    return f"## Restrictions\n- NEVER print.\n{block}"


NO_PRINT = with_check("forbid_regex: print", "bad: print(1)")


def slices(org_root, *more):
    rows = [{"name": "app", "root": "."}, *more, {"name": "org", "root": org_root, "shared": True}]
    return {REGISTRY: json.dumps({"slices": rows})}


@pytest.fixture(params=["sibling", "submodule"])
def with_org(make, request):
    def build(org_files, files, *more_slices):
        org = make(org_files)
        if request.param == "sibling":
            return make({**files, **slices(f"../{org.root.name}", *more_slices)})
        project = make({**files, **slices("org", *more_slices)})
        project.git("-c protocol.file.allow=always submodule add -q", org.root.as_uri(), "org")
        project.commit(on=-30)
        return project

    return build


def violations(project, *args):
    return [(each["id"], each["path"]) for each in project.json("check", *args)["violations"]]


def test_shared_rules_govern_every_slice_after_its_own(with_org):
    org = doc("style", ["src/*.py", "!src/gen.py", "**/*.go"], "## Restrictions\n- NEVER shout.\n")
    files = dict.fromkeys(["src/a.py", "api/src/b.py", "api/src/gen.py"], "x = 1\n")
    project = with_org(
        org, {**files, **doc("wide", ["**"]), "AGENTS.md": "Hi.\n"}, {"name": "api", "root": "api"}
    )

    assert ids(project.json("resolve", "api/src/b.py")) == ["wide", "style", "AGENTS.md"]
    assert ids(project.json("resolve", "api/src/gen.py")) == ["wide", "AGENTS.md"]
    assert project.json("resolve", "src/a.py")["results"][1]["shared"] is True
    message = context(project)
    assert message.index("NEVER guess") < message.index("NEVER shout")


def test_shared_rules_neither_cover_nor_go_stale(with_org):
    org = {**doc("style", ["**/*.py"], "See `src/old.py`."), "tools/build.py": "x = 1\n"}
    project = with_org(org, {"src/a.py": "x = 1\n", "src/old.py": "y = 1\n"})
    project.stage({"src/a.py": "x = 2\n", "src/old.py": None})
    assert project.states("--mode", "staged") == {}
    project.commit()

    assert project.states() == {}
    coverage = project.json("coverage")
    assert (coverage["uncovered"], coverage["drafts"]) == (["src/a.py"], {})
    assert {code for _, code in project.problems()} <= {"missing-section"}
    assert "its own repository" in project.error("review", "style")


def test_shared_checks_run_in_each_slice_and_not_on_the_shared_files(with_org):
    rule = with_check("forbid_regex: print", "files: [src/**]", "bad: print(1)")
    org = {**doc("style", ["**/*.py"], rule), "src/tool.py": "print(1)\n"}
    files = dict.fromkeys(["src/a.py", "api/src/b.py", "api/tools/c.py"], "print(1)\n")
    project = with_org(org, files, {"name": "api", "root": "api"})
    assert violations(project) == [("no-print", "api/src/b.py"), ("no-print", "src/a.py")]

    project.stage({"api/src/new.py": "print(2)\n"})
    assert violations(project, "--mode", "staged") == [("no-print", "api/src/new.py")]


def test_each_slice_has_its_own_changelog(with_org):
    org = doc("log", ["src/**"], with_check("changes_with: CHANGELOG.md", id="log"))
    files = dict.fromkeys(["src/a.py", "api/src/b.py", "CHANGELOG.md", "api/CHANGELOG.md"], "1\n")
    project = with_org(org, files, {"name": "api", "root": "api"})
    project.stage(dict.fromkeys(["src/a.py", "api/src/b.py", "CHANGELOG.md"], "2\n"))
    assert violations(project, "--mode", "staged") == [("log", "api/src/b.py")]


def test_the_projects_own_id_wins(with_org):
    org = {**doc("style", ["**"], NO_PRINT), **doc("other", ["**"], NO_PRINT, supersedes="style")}
    del org["docs/specs/style.md"]
    own = with_check("forbid_regex: echo", "bad: echo 1")
    project = with_org(
        {**org, **doc("logs", ["**"])}, {"src/a.py": "print(1)\n", **doc("style", ["src/**"], own)}
    )
    project.write(doc("logs", ["src/**"]))

    found = project.json("resolve", "src/a.py")["results"]
    assert [(row["id"], row["corpus"]) for row in found] == [
        ("logs", "app"),
        ("style", "app"),
        ("other", "org"),
    ]
    assert project.json("get", "logs")["corpus"] == "app"
    assert violations(project) == []
    assert [problem for problem in project.problems() if problem[0] == "error"] == []
    project.run("review", "--all")


def test_init_writes_nothing_in_a_shared_slice(make):
    org = make(doc("style", ["**"]))
    before = org.files()
    make({"a.py": "", **slices(f"../{org.root.name}")}).run("init")
    assert org.files() == before
    assert not (org.root / ".git/hooks/pre-commit").exists()


def test_a_missing_shared_slice_is_named_everywhere(make):
    org = make(doc("style", ["**"], NO_PRINT))
    project = make({"src/a.py": "", **slices("org")})
    project.git("-c protocol.file.allow=always submodule add -q", org.root.as_uri(), "org")
    project.commit()
    clone = project.clone()

    message = (
        "the shared slice org is missing at org, so its rules are not in force; run `git submodule update"
    )
    for command in (["resolve", "src/a.py"], ["validate"], ["check"], ["doctor"]):
        done = clone.run(*command, code=None)
        assert message in done.stdout + done.stderr, command
    assert clone.json("resolve", "src/a.py")["partial"] is True
    assert "org" in context(clone)


def test_a_repository_of_shared_rules_validates_alone(make):
    only_itself = {REGISTRY: json.dumps({"slices": [{"name": "org", "root": ".", "shared": True}]})}
    project = make({**doc("style", ["**/*.py"], NO_PRINT), **only_itself})
    assert {code for _, code in project.problems()} <= {"missing-section"}
