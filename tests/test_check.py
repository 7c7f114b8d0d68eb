"""The modes and the formats of `check`."""

import json

import pytest
from support import doc, posix_only, registry

CODE = "def charge_card(amount):\n    return amount\n"


@pytest.fixture
def project(make):
    return make(
        doc("pay", ["src/**"], "Call `charge_card`.") | {"src/a.py": CODE, "src/b.py": "", "old.py": ""}
    )


def hook_text(project):
    return project.out("check", "--mode", "staged")


def test_staged_mode_judges_the_index_only(project):
    project.write({"src/b.py": "B = 1\n"})
    assert project.states("--mode", "staged") == {}
    project.stage({"new.py": ""})
    project.write({"src/b.py": "", "docs/specs/pay.md": None})
    report = project.json("check", "--mode", "staged")
    assert (report["drift"]["findings"][0]["changed"], report["coverage"]["uncovered"]) == (
        ["src/b.py"],
        ["new.py"],
    )


def test_the_hook_speaks_only_when_it_has_news(project):
    project.stage({"README.md": ""})
    assert hook_text(project) == ""
    project.stage({"src/b.py": "B = 1\n"})
    assert "memobank review pay" in hook_text(project)
    project.commit()
    project.stage({"src/b.py": "B = 2\n"})
    assert hook_text(project) == ""
    assert "pay" in project.out("check", "--mode", "staged", "--strict", code=1)
    project.stage({"src/a.py": CODE.replace("(amount)", "(amount, currency)")})
    assert "signature changed" in hook_text(project)
    project.run("review", "pay")
    project.stage({f"lib/{n}.py": "" for n in range(5)})
    assert (hook_text(project).count("  - "), hook_text(project).count("pay")) == (3, 0)


def test_a_change_answers_for_the_handles_that_it_leaves_dangling(project):
    project.commit(doc("other", [], related="spec:pay") | doc("faulty", [], title=None))
    project.stage({"docs/specs/pay.md": None})
    assert [p["code"] for p in project.json("check", "--mode", "staged")["problems"]] == ["dangling-handle"]


def test_ci_mode_judges_the_branch(project):
    project.git("checkout -qb topic")
    project.commit({"new.py": ""})
    project.git("checkout -q main")
    project.commit({"src/b.py": "B = 1\n"})
    project.git("checkout -q topic")
    project.write({"uncommitted.py": ""})
    report = project.json("check", "--mode", "ci")
    assert (report["coverage"]["uncovered"], report["drift"]["findings"]) == (["new.py"], [])
    assert project.json("coverage", "--mode", "ci", env={"PRE_COMMIT_FROM_REF": "HEAD"})["uncovered"] == []


def test_under_the_pre_commit_framework_in_ci_the_hook_judges_its_range(project):
    project.commit({"new.py": ""})
    env = {"PRE_COMMIT_FROM_REF": "HEAD~1", "PRE_COMMIT_TO_REF": "HEAD"}
    assert "new.py" in project.out("check", "--mode", "staged", env=env)


@posix_only
def test_ci_formats_keep_a_path_as_text_and_start_at_the_repository(make):
    project = make({f"app/{name}": text for name, text in (registry() | {"a,b:%\n::error::.py": ""}).items()})

    def output(format):
        return project.out("check", "--format", format, cwd="app")

    (annotation,) = output("github").splitlines()
    assert annotation.startswith("::warning file=app/a%2Cb%3A%25%0A%3A%3Aerror%3A%3A.py,line=1,")
    (result,) = json.loads(output("sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].startswith(
        "app/a%2Cb%3A%25%0A"
    )
    assert output("markdown").splitlines()[-1].startswith("| uncovered | `a,b:% ::error::.py:1` |")
