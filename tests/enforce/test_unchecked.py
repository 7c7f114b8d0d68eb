"""What was not checked is not a pass."""

import pytest
from check_support import CLOCK, OLD, Agent, checked

WORD = {"id": "word", "forbid_regex": "secret", "bad": "secret"}
WIDE = OLD.encode("utf-16")
LARGE = "# padding\n" * 220_000


@pytest.fixture
def project(make):
    return make({**checked(CLOCK), "src/a.py": "a = 1\n"})


@pytest.mark.parametrize("content", [WIDE, LARGE], ids=["UTF-16", "large"])
def test_a_source_file_that_cannot_be_read_fails_until_it_is_excluded(project, content):
    project.stage({"src/b.py": content})
    for mode in ("all", "staged"):
        (row,) = project.json("check", "--mode", mode, "--fail-on", "violation", code=1)["unchecked"]
        assert (row["path"], row["checks"]) == ("src/b.py", ["no-clock"])
        assert "`!src/b.py` in the `files` of no-clock" in row["reason"]
    project.run("check", "--mode", "staged", "--fail-on", "invalid")

    project.stage(checked({**CLOCK, "files": ["!src/b.py"]}))
    assert project.json("check", "--mode", "staged", "--fail-on", "violation")["unchecked"] == []


def test_every_format_has_an_unchecked_file(project):
    project.stage({"src/b.py": WIDE})
    text = project.out("check", "--strict", code=1)
    assert "✗ 1 unchecked file" in text
    assert "no violation" not in text
    assert "::error file=src/b.py,line=1,title=memobank unchecked::" in project.out(
        "check", "--format", "github"
    )
    assert "| unchecked | `src/b.py:1` |" in project.out("check", "--format", "markdown")
    assert '"ruleId": "unchecked"' in project.out("check", "--format", "sarif")


@pytest.mark.parametrize(
    ("check", "path", "fails"),
    [
        (WORD, "src/b.py", True),
        (WORD, "src/package-lock.json", False),
        ({**WORD, "files": ["src/**"]}, "src/yarn.lock", False),
        ({**WORD, "files": ["src/*.csv"]}, "src/b.csv", True),
        ({**WORD, "language": "yaml"}, "src/b.yaml", True),
        ({**WORD, "level": "remind"}, "src/b.py", False),
    ],
)
def test_only_a_file_that_an_error_is_meant_for_fails(make, check, path, fails):
    project = make(checked(check))
    project.stage({path: WIDE})
    report = project.json("check", "--mode", "staged", "--fail-on", "violation", code=int(fails))
    assert len(report["unchecked"]) == fails
    assert report["notes"][0].startswith(f"{path} was not checked for word")


def test_the_agent_hears_that_an_unchecked_file_fails(project):
    for told in (Agent(project).edit("src/b.py", WIDE), project.bank.check_changes()["notes"][0]):
        assert "src/b.py was not checked for no-clock: it is not UTF-8" in told
        assert "fails as a violation does" in told


def test_a_rule_is_marked_checked_only_for_a_file_that_the_check_sees(project):
    project.commit({"src/b.sql": "select 1\n", "src/wide.py": WIDE})
    marks = {
        "src/a.py": "[checked: no-clock]",
        "src/new.py": "[checked: no-clock]",
        "src/b.sql": "[check not in force here: no-clock]",
        "src/wide.py": "[check not in force here: no-clock]",
    }
    for path, mark in marks.items():
        assert mark in project.out("context", "--path", path)
        (row,) = project.json("rules", path)["rules"]
        assert (mark in row["text"], row["checked"]) == (True, mark.startswith("[checked"))
    assert "only some of these files" in project.out("context", "--path", "src/a.py", "--path", "src/b.sql")

    read = {"file_path": str(project.root / "src/b.sql")}
    told = [Agent(project).event(name, "Read", read) for name in ("PreToolUse", "PostToolUse")]
    assert marks["src/b.sql"] in str(told)


def test_a_check_that_covers_no_file_checks_nothing(project):
    project.commit(checked({**CLOCK, "files": ["src/gone/**"]}))
    assert [row["checked"] for row in project.json("rules")["rules"]] == [False]
    assert project.json("rules", "--todo")["remaining"] == 1
    assert project.bank.check_changes()["checks"] == 0
    assert "check run" not in project.out("check")

    project.commit({"src/gone/a.py": "a = 1\n"})
    assert [row["checked"] for row in project.json("rules")["rules"]] == [True]
    assert project.json("rules", "--todo")["remaining"] == 0
    assert "1 check run" in project.out("check")


def test_validate_warns_of_an_exclusion_that_excludes_nothing(project):
    project.write(
        {**checked({**CLOCK, "files": ["!src/{b,c}.py", "!b.py", "!lib/**"]}), "src/b.py": "", "lib/a.py": ""}
    )
    problems = project.json("validate")["problems"]
    idle = [each["message"].split("`")[1] for each in problems if each["code"] == "check-excludes-no-file"]
    assert idle == ["!b.py", "!lib/**"]


def test_an_exception_that_allows_nothing_is_named(project):
    lines = [
        "a = 1  # memobank: allow no-clock: wall time",
        "",
        "b = datetime.now()  # memobank: allow no-clock: wall time",
        "c = datetime.now()  # memobank: allow no-clok: wall time",
        "d = datetime.now()  # memobank: allow no-clock",
        'HELP = f"{a} add # memobank: allow ID: reason"',
    ]
    project.stage({"src/b.py": "\n".join(lines) + "\n"})
    causes = {1: "finds nothing there", 4: "no check has that id", 5: "gives no reason"}
    for command in (["check"], ["check"], ["check", "--mode", "staged"], ["rules", "--run"]):
        for note, (line, cause) in zip(project.json(*command)["notes"], causes.items(), strict=True):
            assert note.startswith(f"src/b.py:{line}: the exception to ")
            assert cause in note

    project.commit()
    project.stage({"src/b.py": "\n".join([*lines, "e = 1\n"])})
    assert project.json("check", "--mode", "staged")["notes"] == []
