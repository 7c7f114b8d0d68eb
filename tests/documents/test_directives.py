"""What counts as a rule, and which rules give a direction. Only the last tests need a repository."""

import pytest
from choosing_support import source
from hypothesis import given
from hypothesis import strategies as st

from memobank.base.findings import Line
from memobank.context.reminders import matches
from memobank.documents.rules.cues import cues_of
from memobank.documents.rules.quote import relevant_part

ENGLISH = "# Shop\n\n## Start\n\nThe shop has a web site and an app, and they are not the same.\n\n"


def last_rule(body, opening=ENGLISH):
    return source("a", opening + body, rule_file=True).rules.rules[-1]


@pytest.mark.parametrize(
    "body",
    [
        "Never round.",
        "Amounts should be in cents.",
        "- **Errors**: wrap each one with its cause.",
        "When a request fails, retry it once.",
        "After you change a handler, run `task docs`.",
        "All Go files require a licence header.",
        "Helpers go at the bottom of a file.",
        "Cents, not floats.",
        "## Conventions\n\n- One class in each file",
        "## Naming\n\nTests: `test_what_when`",
        "## Don't\n\nA query in a loop.",
        "## Queries\n\n```py\n# Bad\nfor id in ids: get(id)\n```",
        "金额一律以分为单位。",
    ],
)
def test_a_directive(body):
    assert last_rule(body).is_directive


@pytest.mark.parametrize(
    "body",
    [
        "The shop was founded in a garage.",
        "## Layout\n\n- `web/`: the site",
        "## Layout\n\n- **Test Plan**: the page of the testers",
        "## Rules\n\n### Background\n\n- One class in each file",
        "The function `use_cache` has two callers.",
    ],
)
def test_a_description(body):
    rule = last_rule(body)
    assert (rule.is_rule, rule.is_directive) == (True, False)


@pytest.mark.parametrize(
    "body",
    [
        "## Layout\n\n```\nweb -> db\n```",
        "## Layout\n\n+-----+\n| web |\n+-----+",
        "![The parts](parts.png)",
        "This file provides guidance to the agents that work here.",
    ],
)
def test_no_rule(body):
    assert not last_rule(body).is_rule


def test_everything_counts_in_a_language_that_we_do_not_know():
    german = "Der Laden wurde in einer Garage gegründet. Beträge sind ganze Zahlen, also Cent."
    assert last_rule(german, opening="").is_directive


PIECES = [
    "never ",
    "use ",
    "`a.b()`",
    "`<p>`",
    "`...`",
    "`",
    "\n",
    "\n- ",
    "| a |\n|---|\n| `x` |\n",
    "```\n",
    "# Bad\n",
    ". ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.text("ab.()<p x`#'\\", max_size=20))
def test_any_rule_can_be_matched_against_any_line_and_quoted(pieces, code):
    document, found, *_ = source("a", "".join(pieces), rule_file=True)
    for match in matches([(document, cues_of(found))], [Line("/a.py", 1, code)]):
        assert match.line.text == code
    for rule in found.rules:
        assert "\n" not in relevant_part(rule, found.sections[rule.section], len).strip()


def test_our_own_block_our_schema_page_and_a_description_are_not_listed(make):
    cursor_rule = "---\ndescription: Use this for the web site.\nglobs: web/**\n---\nNever guess.\n"
    project = make({"AGENTS.md": f"{ENGLISH}- Never round.\n", ".cursor/rules/a.mdc": cursor_rule})
    project.run("init", "--no-hook")
    listed = {(rule["path"], rule["line"], rule["directive"]) for rule in project.json("rules")["rules"]}
    assert listed == {("AGENTS.md", 5, False), ("AGENTS.md", 7, True), (".cursor/rules/a.mdc", 5, True)}
    assert project.out("rules").endswith("2 rules in 2 documents, and 1 description\n")
