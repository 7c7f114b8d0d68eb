"""Names, ids and titles stay text in all that the checks print."""

import json
import re

import pytest
from drift_support import SOURCES, states
from support import day, posix_only, registry, spec

FORGED = "FORGED"
COMMAND_IN_ADVICE = r"see the change beside its rules: (.*)"

pytestmark = posix_only


@pytest.fixture
def output_in(make):
    """A function that checks an island in a subfolder, whose one file has a name full of separators."""
    files = registry() | {"a,b:%\n::error::.py": ""}
    project = make({f"app/{name}": text for name, text in files.items()})

    def output_in(format):
        return project.out("check", "--verbose", "--format", format, cwd="app")

    return output_in


def test_github_escapes_a_path_and_starts_it_at_the_repository(output_in):
    (annotation,) = output_in("github").splitlines()
    assert annotation.startswith("::warning file=app/a%2Cb%3A%25%0A%3A%3Aerror%3A%3A.py,line=1,")


def test_sarif_escapes_a_path_and_starts_it_at_the_repository(output_in):
    (run,) = json.loads(output_in("sarif"))["runs"]
    (result,) = run["results"]
    (location,) = result["locations"]
    assert location["physicalLocation"]["artifactLocation"]["uri"].startswith("app/a%2Cb%3A%25%0A")


def test_markdown_keeps_a_path_in_its_cell_and_starts_it_at_the_island(output_in):
    last_row = output_in("markdown").splitlines()[-1]
    assert last_row.startswith("| uncovered | `a,b:% ::error::.py:1` |")


def test_markdown_shows_markup_in_a_name_as_text(make):
    project = make({"<b>|*x*@all.py": ""})
    assert r"| \<b\>\|\*x\*\@all.py has no" in project.out("check", "--verbose", "--format", "markdown")


def spec_with_id(id, globs, body="", **header):
    """JSON is also YAML, and can write any id."""
    text = spec("ID", globs, body, **header)
    return text.replace("id: ID", f"id: {json.dumps(id)}")


@pytest.fixture
def with_line_breaks(make):
    """Every name that a finding can quote tries to start a line of its own, with each kind of line break."""
    tail = f"\n{FORGED}\r{FORGED}\u2028{FORGED}\x85{FORGED}"
    quoted = json.dumps(f"x{tail}")
    cites = "See `src/c.py` and `check_token`."
    project = make(
        SOURCES
        | registry("top=.", f"missing{tail}=gone{tail}")
        | {
            f"docs/specs/stale{tail}.md": spec_with_id(f"stale{tail}", ["src/**"], title=quoted),
            f"docs/specs/broken{tail}.md": spec_with_id(f"broken{tail}", ["src/**"], cites),
            f"docs/specs/old{tail}.md": spec_with_id(f"old{tail}", [], valid_until=day(-1), related=quoted),
            f"docs/specs/draft{tail}.md": spec_with_id(f"draft{tail}", ["lib*/**"], status="draft"),
            f"docs/specs/unreadable{tail}.md": b"\xff",
        }
    )
    project.stage(
        {
            "src/c.py": None,
            f"src/moved{tail}.py": SOURCES["src/c.py"],
            f"src/new{tail}.py": "check_token(1)\n",
            f"lib{tail}/new{tail}.py": "",
        }
    )
    return project


def assert_no_forged_line(result):
    text = result.stdout + result.stderr
    assert FORGED in text
    for line in text.splitlines():
        assert not line.lstrip().startswith(FORGED)


@pytest.mark.parametrize("command", ["check", "drift", "coverage"])
def test_a_line_break_forges_no_line_of_text(with_line_breaks, command):
    assert_no_forged_line(with_line_breaks.run(command, "--verbose"))


@pytest.mark.parametrize("command", ["check", "drift", "coverage"])
def test_a_line_break_forges_no_line_for_github(with_line_breaks, command):
    result = with_line_breaks.run(command, "--format", "github")
    assert_no_forged_line(result)
    for line in result.stdout.splitlines():
        _, _, message = line.split("::", 2)
        assert f"%0A{FORGED}" not in message


@pytest.mark.parametrize("command", ["check", "drift", "coverage"])
def test_a_line_break_forges_no_line_of_markdown(with_line_breaks, command):
    result = with_line_breaks.run(command, "--format", "markdown")
    assert_no_forged_line(result)
    assert f"<br>{FORGED}" not in result.stdout


@pytest.mark.parametrize("command", ["check", "drift", "coverage"])
def test_a_line_break_forges_no_line_of_a_message_in_sarif(with_line_breaks, command):
    (run,) = json.loads(with_line_breaks.out(command, "--format", "sarif"))["runs"]
    (invocation,) = run["invocations"]
    for row in run["results"] + invocation["toolExecutionNotifications"]:
        assert f"\n{FORGED}" not in row["message"]["text"]


@pytest.mark.parametrize(
    "command",
    [
        "check --mode staged",
        "backlog",
        "coverage --render",
        "validate",
        "validate --quiet",
        "review --all",
        "review --all --diff",
    ],
)
def test_a_line_break_forges_no_line_of_another_command(with_line_breaks, command):
    assert_no_forged_line(with_line_breaks.run(*command.split(), code=None))


def test_json_gives_a_name_with_a_line_break_as_it_is(make):
    project = make({"docs/specs/a.md": spec_with_id("a\nb", ["src/**"]), "src/a.py": ""})
    project.write({"src/x\ny.py": "", "lib/x\ny.py": ""})
    report = project.json("check")

    (finding,) = report["drift"]["findings"]
    assert finding["id"] == "a\nb"
    assert finding["changed"] == ["src/x\ny.py"]
    assert report["coverage"]["uncovered"] == ["lib/x\ny.py"]


AWKWARD_NAMES = [
    "it's",
    'say "hi" there',
    "it's $(touch RAN)",
    "`touch RAN`; touch RAN",
    "--all",
    "a\ntouch RAN",
    "a\n' $(touch RAN) '",
    "a\x85b",
]


def paste(project, command):
    project.call(["bash", "-c", command])
    assert not (project.root / "RAN").exists()


@pytest.mark.parametrize("id", AWKWARD_NAMES)
def test_the_printed_review_command_reviews_that_document_and_no_other(make, id):
    project = make(
        {
            "docs/specs/awkward.md": spec_with_id(id, ["src/**"]),
            "docs/specs/plain.md": spec("plain", ["src/**"]),
            "src/a.py": "",
        }
    )
    project.write({"src/a.py": "A = 1\n"})
    commands = re.findall(COMMAND_IN_ADVICE, project.out("drift"))
    commands.remove("memobank review plain --diff")

    paste(project, commands[0].replace(" --diff", "", 1))
    assert states(project) == {"plain": "stale"}


@pytest.mark.parametrize("folder", [*AWKWARD_NAMES, "a\\b", " a"])
def test_the_printed_backlog_command_drafts_a_spec_for_that_folder(make, folder):
    project = make({f"{folder}/a.py": ""})
    command = project.out("backlog").splitlines()[-1]

    paste(project, command)
    assert list(project.bank.coverage()["drafts"]) == [f"{folder}/a.py"]
