"""What `check --mode ci` tells a reviewer."""

import json

import pytest
from drift_support import review
from support import doc

from memobank.audit.owners import parse_codeowners
from memobank.base.findings import CheckResult, Finding, Report
from memobank.cli import findings_ci

SPEC = "docs/specs/pay.md"
CHECK = "  ```yaml check\n  id: no-float\n  forbid_regex: float\n  bad: float\n  ```\n"
FLOATS = f"- NEVER hold an amount in a float.\n{CHECK}"
LIMIT = "- `issue_refund` MUST NOT pay more than was paid.\n"
CODE = "def issue_refund(paid):\n    return paid\n"
BEGIN, END = "<!-- memobank:begin -->\n\n", "\n<!-- memobank:end -->\n"
CI = ("check", "--mode", "ci", "--base", "main")


def pay(rules=LIMIT + FLOATS, globs=("src/**",), id="pay", **header):
    return doc(id, list(globs), f"## Problem\nMoney.\n\n## Restrictions\n{rules}", **header)


@pytest.fixture
def project(make):
    files = {
        "src/a.py": CODE,
        "src/b.py": "B = 1\n",
        "src/data.json": "{}",
        "CODEOWNERS": "* @all\n/docs/ @org/docs\n",
    }
    project = make(pay() | files)
    project.git("switch -qc work")
    return project


def rule_changes(project, files):
    project.commit(files)
    return [(row["change"], row["text"].split()[0]) for row in project.json(*CI)["rule_changes"]]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (pay(FLOATS), [("removed", "`issue_refund`")]),
        (pay(LIMIT + FLOATS + "- Log every refund.\n"), [("added", "Log")]),
        (pay(LIMIT.replace("MUST NOT", "MAY") + FLOATS), [("changed", "`issue_refund`")]),
        (pay(LIMIT + FLOATS.replace("regex: float", "regex: floa")), [("changed", "NEVER")]),
        (pay(LIMIT + FLOATS.replace(CHECK, "")), [("changed", "NEVER")]),
        (pay(FLOATS.replace(": float", ": 'float'") + LIMIT.replace("pay more", "pay\n  more")), []),
        (pay(FLOATS) | pay(LIMIT, id="other"), []),
        ({SPEC: pay()[SPEC].replace("Money.", "Cents.")}, []),
        (pay(status="draft"), [("removed", "`issue_refund`"), ("removed", "NEVER")]),
        ({SPEC: None}, [("removed", "`issue_refund`"), ("removed", "NEVER")]),
        (pay(FLOATS, id="newer", supersedes="[pay]"), [("removed", "`issue_refund`")]),
        ({"AGENTS.md": "- Be brief.\n"}, [("added", "Be")]),
    ],
)
def test_rule_changes(project, files, expected):
    assert rule_changes(project, files) == expected


def test_the_text_that_init_writes_is_no_rule_change(project):
    project.run("init", "--no-hook")
    files = {"AGENTS.md": project.read("AGENTS.md") + "\n- Be brief.\n"}
    assert rule_changes(project, files) == [("added", "Be")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FLOATS, f"{BEGIN}{FLOATS}{END}".replace("regex: float", "regex: floa")),
        (f"{BEGIN}{FLOATS}{END}", f"{BEGIN}{FLOATS.replace(CHECK, '')}{END}"),
        (LIMIT, f"{BEGIN}{LIMIT}{END}"),
    ],
)
def test_our_markers_hide_no_edit_that_weakens_a_rule(make, old, new):
    project = make({"AGENTS.md": old, "src/a.py": CODE})
    project.git("switch -qc work")
    assert len(rule_changes(project, {"AGENTS.md": new})) == 1


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ([], None),
        (["--fail-on", "broken"], None),
        (["--fail-on", "violation,broken"], "violation (--fail-on)"),
        (["--fail-on", "stale,violation"], "violation, stale (--fail-on)"),
        (["--strict"], "violation, touched (--strict)"),
        (["--strict", "--fail-on", "stale"], "violation, stale, touched (--strict, --fail-on)"),
    ],
)
def test_a_run_that_fails_ends_by_saying_on_what(project, options, ending):
    project.commit({"src/a.py": CODE.replace("n paid", "n float(paid)")})
    said = project.out(*CI, *options, code=1 if ending else 0)
    assert said.endswith(f"✗ This fails on: {ending}\n") if ending else "fails" not in said


@pytest.mark.parametrize(
    ("files", "lost"),
    [
        (pay(globs=["src/a.py"]), ["src/b.py"]),
        ({SPEC: None, "src/new.py": ""}, ["src/a.py", "src/b.py"]),
        (pay(status="deprecated") | pay(globs=["src/a.py"], id="other"), ["src/b.py"]),
        (pay(globs=["src/*"]), []),
    ],
)
def test_lost_files_are_uncovered_too(project, files, lost):
    project.commit(files)
    coverage = project.json(*CI, "--fail-on", "lost", code=1 if lost else 0)["coverage"]
    assert coverage["lost"] == lost
    assert set(lost) <= set(coverage["uncovered"])


def test_a_review_on_the_branch_is_named_and_fails_nothing(project):
    project.write({"src/a.py": CODE + "x = 1\n", **pay(FLOATS)})
    review(project, "pay", "--keep-date")
    project.commit()
    assert project.json(*CI, "--strict")["reviewed"] == ["pay"]
    project.run(*CI, "--fail-on", "rule-change", code=1)


def test_the_summary_answers_worst_first_and_names_the_owner(project):
    files = {
        "src/a.py": CODE.replace("n paid", "n float(paid)"),
        "src/c.py": "float  # memobank: allow no-float: why\n",
    }
    project.commit(pay(LIMIT + FLOATS + "- Log it.\n", ["src/[ac].py"]) | files)
    said = project.out(*CI, "--format", "markdown")
    headings = [line.split()[-1] for line in said.splitlines() if line.startswith("### ")]
    assert headings[:5] == ["violated", "touches", "removed", "spec", "Exceptions"]
    assert said.count("owner: `@org/docs`") >= 5


def test_the_documents_own_owner_comes_first_even_when_it_is_deleted(make):
    project = make(pay(owner='"@org/pay"') | {"src/a.py": CODE, "CODEOWNERS": "* @all\n"})
    project.git("switch -qc work")
    project.commit({SPEC: None})
    assert {row["owner"] for row in project.json(*CI)["rule_changes"]} == {"@org/pay"}


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("*.md", True),
        ("specs/", True),
        ("/specs/", False),
        ("docs/*", False),
        ("/docs", True),
        ("**/specs", True),
        ("*", True),
        ("/*", False),
        ("/docs/spec*", True),
        ("spec?", True),
        ("docs/*/", True),
        ("docs/**", True),
        ("docs/**/specs/a.md", True),
        ("a.md/", False),
        ("a.md/**", False),
        ("/docs/specs/a.md/", False),
        ("specs/a.md", False),
        ("/do**.md", False),
        ("*.{md,txt}", False),
        ("[ab].md", False),
        ("\\*.md", False),
        ("a\\.md", True),
        ("*.MD", False),
    ],
)
def test_patterns_of_codeowners(pattern, matches):
    ((globs, owners),) = parse_codeowners(f"# who\n\n{pattern} @a b@example.com # why\n", "/top")
    assert owners == "@a b@example.com"
    assert globs.matches("/top/docs/specs/a.md") == matches


def test_codeowners_has_brackets_and_spaces_as_text_and_no_negation():
    ((pattern, _),) = parse_codeowners("/app/[id]/a\\ b.md @a\n!*.md @b\n", "/top")
    assert pattern.matches("/top/app/[id]/a b.md")


def test_sarif_keeps_braces_and_links_as_text(project):
    project.commit(pay(f"- NEVER write `{{0}}` or `a[i](x)`.\n{CHECK}") | {"src/b.py": "float"})
    results = json.loads(project.out(*CI, "--format", "sarif"))["runs"][0]["results"]
    (text,) = [each["message"]["text"] for each in results if each["ruleId"] == "violation"]
    assert r"NEVER write `{{0}}` or `a\[i\](x)`." in text


def test_gitlab_gets_a_fingerprint_for_each_violation_that_survives_a_move(project):
    def violations(files):
        project.commit(files)
        issues = json.loads(project.out(*CI, "--format", "gitlab"))
        return [issue for issue in issues if issue["check_name"] == "memobank violation"]

    first, second = violations({"src/b.py": "float\nfloat\n"})
    assert (second["severity"], second["location"]) == ("major", {"path": "src/b.py", "lines": {"begin": 2}})
    assert "NEVER hold an amount" in first["description"]
    assert first["fingerprint"] != second["fingerprint"]
    moved = violations(pay(f"\n\n{LIMIT}{FLOATS}") | {"src/b.py": "\nfloat\nfloat\n"})
    assert [issue["fingerprint"] for issue in moved] == [first["fingerprint"], second["fingerprint"]]


def test_gitlab_is_told_what_was_not_checked():
    report = Report("/top", "/top", "ci", {"validation": CheckResult([], 1, ["a was not read"], False)})
    assert [issue["description"] for issue in findings_ci.code_quality_report(report)] == ["a was not read"]


def test_github_gets_the_worst_first_and_is_told_what_it_cuts(project):
    project.commit({f"lib/{number}.py": "" for number in range(12)} | {"src/a.py": CODE.replace("paid", "p")})
    first, second, *_ = project.out(*CI, "--format", "github").splitlines()
    assert first.startswith("::notice title=memobank::GitHub shows only the first 10 of")
    assert "memobank stale" in second


def test_every_rule_in_sarif_is_described(project):
    project.commit(pay(FLOATS) | {"src/b.py": "float"})
    rules = json.loads(project.out(*CI, "--format", "sarif"))["runs"][0]["tool"]["driver"]["rules"]
    assert {"violation", "rule-removed"} <= {rule["id"] for rule in rules}
    assert all(rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help"))


def test_a_huge_report_stays_within_githubs_limits_and_says_so():
    findings = [Finding("warning", "dead-glob", f"/top/{number}.md", 1, "x" * 50) for number in range(25_001)]
    report = Report("/top", "/top", "ci", {"validation": CheckResult(findings, 1, [], False)})
    summary = findings_ci.markdown_summary(report)
    assert len(summary.encode()) < 1024 * 1024
    assert "There was no room for" in summary
    (run,) = findings_ci.sarif_log(report)["runs"]
    assert len(run["results"]) == 25_000
    assert "25,001" in str(run["invocations"])
