"""Records that govern what they cite: ADRs, and the specs of Kiro, Spec Kit and OpenSpec."""

import pytest
from support import doc, ids, spec

CODE = "def total(items):\n    return sum(item.price for item in items)\n"


def governing(project, path):
    return ids(project.json("resolve", path))


def adr(cited, status="Accepted"):
    return f"# A decision\n\n## Status\n\n{status}\n\n## Decision\n\n`{cited}` must be pure.\n"


@pytest.mark.parametrize(
    "folder", ["doc/adr", "adr", "docs/architecture/decisions", "decisions", "docs/ADR", "tools/adrs/2026"]
)
def test_adrs_are_found_in_their_usual_folders(make, folder):
    project = make({"src/a.py": CODE, f"{folder}/0001-sums.md": adr("src/a.py")})
    assert governing(project, "src/a.py") == [f"{folder}/0001-sums.md"]


def test_only_decisions_are_adrs(make):
    others = ["README.md", "index.md", "template.md", "0000-adr-template.md", "templates/a.md", "_old/1-a.md"]
    decisions = ["0002-queues/README.md", "0007-use-a-template-engine.md"]
    files = {f"docs/adr/{name}": adr("src/a.py") for name in others + decisions}
    project = make({"src/a.py": CODE, "src/decisions/notes.md": adr("src/a.py"), **files})
    assert ids(project.json("list")) == [f"docs/adr/{name}" for name in decisions]


def test_an_adr_of_a_package_means_the_files_of_that_package_first(make):
    record = "packages/till/docs/adr/0001-sums.md"
    text = adr("src/a.py") + "See `lib/b.py`, `packages/till/c.py` and `setup.py`.\n"
    names = ["src/a.py", "packages/till/src/a.py", "lib/b.py", "packages/till/c.py", "setup.py"]
    project = make({record: text, **dict.fromkeys(names, CODE)})
    assert [name for name in names if governing(project, name)] == names[1:4]


def test_an_adr_in_restructured_text_gives_its_rules_at_their_lines(make):
    text = "Sums\n####\n\nStatus\n******\n\nAccepted\n\nDecision\n********\n\n- ``src/a.py`` must log.\n"
    old = text.replace("Accepted", "Superseded by :doc:`0002-sums`")
    project = make({"src/a.py": CODE, "docs/decisions/0002-sums.rst": text, "docs/decisions/0001-a.rst": old})

    assert [(row["id"], row["title"]) for row in project.json("resolve", "src/a.py")["results"]] == [
        ("docs/decisions/0002-sums.rst", "Sums")
    ]
    last_rule = project.json("rules", "src/a.py")["rules"][-1]
    assert (last_rule["line"], last_rule["text"]) == (12, "- `src/a.py` must log.")


def test_fix_rewrites_a_citation_in_restructured_text(make):
    record = "docs/adr/0001-sums.rst"
    project = make({"src/a.py": CODE, record: "Sums\n====\n\n``src/a.py`` must log.\n"})
    project.commit({"src/a.py": None, "lib/a.py": CODE})
    project.run("fix")
    assert project.read(record) == "Sums\n====\n\n``lib/a.py`` must log.\n"


def test_an_adr_follows_its_file(make):
    record = "docs/adr/0001-sums.md"
    project = make({"src/a.py": CODE, "src/other.py": "x = 1\n", record: adr("src/a.py")})
    project.write({"src/a.py": None, "lib/a.py": CODE})
    assert governing(project, "lib/a.py") == [record]

    project.commit()
    project.commit({"lib/a.py": None, "core/sums.py": CODE})
    assert governing(project, "core/sums.py") == [record]
    assert governing(project, "src/a.py") == governing(project, "src/other.py") == []

    project.commit({"src/a.py": "y = 2\n"})
    assert governing(project, "core/sums.py") == []


def test_a_spec_kit_feature_governs_what_its_plan_and_tasks_name(make):
    project = make(
        {
            **dict.fromkeys(["web/src/a.py", "web/src/b.py", "web/src/c.py"], CODE),
            "web/specs/001-cart/spec.md": "# Cart\nThe cart MUST total.\n",
            "web/specs/001-cart/plan.md": "# Plan\nPrices live in `src/a.py`.\n",
            "web/specs/001-cart/tasks.md": "- [x] T1 Add totals in src/b.py.\n",
            "web/specs/002-other/spec.md": "# Other\nIt MUST wait.\n",
        }
    )
    feature = ["web/specs/001-cart/spec.md"]
    assert [governing(project, f"web/src/{name}.py") for name in "abc"] == [feature, feature, []]
    assert len(project.json("list")["results"]) == 2

    project.write({"web/specs/001-cart/tasks.md": "- [x] T1 Add totals in src/c.py\n"})
    assert [governing(project, f"web/src/{name}.py") for name in "abc"] == [feature, [], feature]
    project.write({"web/specs/001-cart/tasks.md": None, "web/specs/001-cart/plan.md": None})
    assert governing(project, "web/src/a.py") == []


def test_a_file_named_in_a_comment_of_the_tasks_is_not_governed(make):
    feature = "specs/001-cart/spec.md"
    tasks = "- T1 Edit src/a.py <!-- not `src/b.py` -->\n\n<!--\n- T2 Edit src/c.py\n-->\n"
    code = dict.fromkeys(["src/a.py", "src/b.py", "src/c.py"], CODE)
    project = make({**code, feature: "# Cart\n", "specs/001-cart/tasks.md": tasks})
    assert [governing(project, path) for path in code] == [[feature], [], []]


def test_a_reviewed_feature_goes_stale_with_the_files_that_its_tasks_name_now(make):
    feature = "specs/001-cart/spec.md"
    tasks = "specs/001-cart/tasks.md"
    project = make({"src/a.py": CODE, "src/b.py": "x = 1\n", feature: "# Cart\n", tasks: "Edit src/a.py\n"})
    project.run("review", feature)
    project.commit()
    assert project.states() == {}
    project.commit({tasks: "Edit src/a.py and src/b.py\n"})
    assert project.states() == {feature: "stale"}


def test_a_feature_with_globs_of_its_own_keeps_them(make):
    files = {"specs/001/spec.md": "---\napplies_to: [lib/**]\n---\n# A\n", "specs/001/tasks.md": "src/a.py\n"}
    project = make({"src/a.py": CODE, "lib/b.py": CODE, **files})
    assert (governing(project, "src/a.py"), governing(project, "lib/b.py")) == ([], ["specs/001/spec.md"])


def test_kiro_requirements_and_design_govern_what_the_feature_cites(make):
    project = make(
        {
            "src/a.py": CODE,
            "src/b.py": CODE,
            ".kiro/specs/cart/requirements.md": "# Requirements\nTHE cart SHALL total.\n",
            ".kiro/specs/cart/design.md": "# Design\n`src/a.py` is pure.\n",
            ".kiro/specs/cart/tasks.md": "- [ ] 1. Write `src/b.py`\n",
        }
    )
    both = [".kiro/specs/cart/design.md", ".kiro/specs/cart/requirements.md"]
    assert governing(project, "src/a.py") == governing(project, "src/b.py") == both


@pytest.mark.parametrize(
    "change", ["openspec/changes/add-tax", "openspec/changes/archive/2026-01-05-add-tax"]
)
def test_an_openspec_spec_governs_what_the_changes_that_touched_it_cite(make, change):
    project = make(
        {
            "api/src/a.py": CODE,
            "api/openspec/specs/cart/spec.md": "# Cart\nIt SHALL total.\n",
            "api/openspec/specs/users/spec.md": "# Users\nThey SHALL log in.\n",
            f"api/{change}/proposal.md": "# Tax\nAffected code: `src/a.py`\n",
            f"api/{change}/specs/cart/spec.md": "## ADDED Requirements\n",
        }
    )
    assert governing(project, "api/src/a.py") == ["api/openspec/specs/cart/spec.md"]


def test_a_superpowers_plan_is_searched_and_may_cite_what_is_gone(make):
    plan = "docs/superpowers/plans/2026-01-05-tax.md"
    project = make(
        {"src/a.py": CODE, "src/old.py": "x = 1\n", plan: "# Tax\nEdit `src/a.py`, `src/old.py`.\n"}
    )
    project.commit({"src/old.py": None})
    assert ids(project.json("search", "tax")) == [plan]
    assert (governing(project, "src/a.py"), project.states()) == ([], {})


@pytest.mark.parametrize(
    "page", ["docs/CONTEXT.md", "docs/v2/specs/a/tasks.md", "docs/superpowers/plans/a.md"]
)
def test_a_page_with_our_header_stays_ours(make, page):
    project = make({"src/a.py": CODE, page: spec("sums", ["src/**"], kind=None)})
    assert governing(project, "src/a.py") == ["sums"]
    assert project.json("coverage")["uncovered"] == []


def test_a_lock_that_pins_what_is_now_a_document_is_still_fresh(make):
    files = {"src/a.py": CODE, "src/CONTEXT.md": "**Sum**: a total.\n", **doc("sums", ["src/**"])}
    project = make(
        {**files, ".island-slices.json": '{"slices": [{"name": "a", "root": "."}], "sources": []}'}
    )
    project.run("review", "sums")
    assert "CONTEXT.md" in project.read(".memobank/reviews/sums.lock")
    project.commit({".island-slices.json": None})
    assert project.states() == {}
