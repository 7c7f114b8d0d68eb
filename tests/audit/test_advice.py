"""Whoever follows a finding's advice sees the finding go."""

import json
import re

import pytest
from support import day, doc

FORMATS = ["text", "markdown", "github", "gitlab", "sarif"]
COMMAND = r"memobank (?:fix|review|export|new)(?!-)[^`\n]*"
CODE = "def fee():\n    return 1\n"


def report(project, format):
    text = project.out("check", "--format", format)
    if format == "sarif":
        return "\n".join(each["message"]["text"] for each in json.loads(text)["runs"][0]["results"])
    if format == "gitlab":
        return "\n".join(each["description"] for each in json.loads(text))
    return text.replace("%0A", "\n")


def follow(project, text):
    """Run every command in the text, and give what the last one prints."""
    return [project.call(["bash", "-c", command]).stdout for command in re.findall(COMMAND, text)][-1]


def with_check(setting, id="one"):
    return f"## Restrictions\n- NEVER do it.\n  ```yaml check\n  id: {id}\n  {setting}\n  ```\n"


@pytest.mark.parametrize("format", FORMATS)
def test_a_spec_that_is_both_broken_and_stale_is_led_to_fresh(make, format):
    body = "## Restrictions\n- `fee()` in `src/a.py` MUST be small.\n"
    project = make({**doc("pay", ["src/**"], body), "src/a.py": CODE, "src/b.py": ""})
    project.commit({"src/a.py": None, "src/c.py": CODE, "src/b.py": "B = 1\n"})
    assert project.states() == {"pay": "broken"}
    follow(project, report(project, format))
    assert project.states() == {}


def test_the_hook_names_one_diff_for_all_and_the_diff_names_the_review(make):
    body = "## Restrictions\n- `fee()` MUST be small.\n"
    project = make({**doc("pay", ["src/**"], body), **doc("tax", ["src/**"], body), "src/a.py": CODE})
    project.stage({"src/a.py": CODE.replace("1", "2")})
    said = project.out("check", "--mode", "staged")
    assert re.findall(COMMAND, said) == ["memobank review pay tax --diff"]
    follow(project, follow(project, said))
    assert project.states() == {}


def test_a_stale_spec_that_has_also_expired_is_told_of_both(make):
    project = make({**doc("pay", ["src/**"], valid_until=day(-1)), "src/a.py": CODE})
    project.write({"src/a.py": ""})
    said = project.out("drift")
    assert "set a later `valid_until`" in said
    project.write(doc("pay", ["src/**"], valid_until=day(9)))
    follow(project, said)
    assert project.states() == {}


@pytest.mark.parametrize(
    ("format", "name", "comment"),
    [
        ("text", "a.py", "# %s"),
        ("markdown", "a.xml", "<!-- %s -->"),
        ("github", "a.ts", "// %s"),
        ("gitlab", "a.sql", "-- %s"),
        ("sarif", "a.css", "/* %s */"),
        ("text", "Dockerfile", "# %s"),
        ("text", "a.gemspec", "# %s"),
        ("text", "build.sbt", "// %s"),
    ],
)
def test_the_printed_comment_allows_a_violation(make, format, name, comment):
    check = with_check("forbid_regex: oops\n  bad: oops")
    project = make({**doc("pay", ["src/**"], check), f"src/{name}": "oops\n"})
    comment %= "memobank: allow one: REASON"
    assert comment in report(project, format)
    project.write({f"src/{name}": f"{comment}\noops\n"})
    assert project.json("check")["violations"] == []


def test_a_file_that_can_hold_no_comment_is_offered_none(make):
    check = with_check("forbid_regex: oops\n  bad: oops")
    project = make({**doc("pay", ["src/**"], check), "src/a.json": '"oops"\n'})
    said = project.out("check")
    assert "`!` glob" in said
    assert "memobank: allow" not in said


def test_the_hook_says_once_how_to_make_an_exception(make):
    checks = [with_check(f"forbid_regex: {word}\n  bad: {word}", word) for word in ("oops", "ouch")]
    project = make({**doc("a", ["src/**"], checks[0]), **doc("b", ["src/**"], checks[1]), "src/a.py": ""})
    project.stage({"src/a.py": "oops\nouch\n", "src/b.py": "oops\n"})
    assert re.findall("# memobank: .*", project.out("check", "--mode", "staged")) == [
        "# memobank: allow ID: REASON"
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_that_is_out_of_date_is_led_to_its_end(make, format):
    project = make({**doc("pay", ["src/**"]), "src/a.py": ""})
    project.run("export", "cursor")
    project.write(doc("pay", ["src/**"], "## Contract\nIt adds.\n\n## Restrictions\n- NEVER round.\n"))
    follow(project, report(project, format))
    assert ("warning", "export-out-of-date") not in project.problems()


def test_an_uncovered_file_is_led_to_its_spec(make):
    project = make({**doc("pay", ["src/**"]), "src/a.py": "", "lib/b.py": "", "lib/c.py": ""})
    assert [report(project, format).count("memobank backlog") for format in FORMATS] == [1, 1, 2, 2, 2]
    said = follow(project, project.out("backlog"))
    path = re.match(r"Created (\S+)\. .*`status: active`", said)[1]
    project.write({path: project.read(path).replace("status: draft", "status: active")})
    assert project.json("coverage")["uncovered"] == []
