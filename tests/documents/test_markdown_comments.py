"""An HTML comment is no part of any answer, and all answers come from one reading of the blocks."""

import random

import pytest
from hook_support import context
from markdown_it import MarkdownIt
from support import doc, spec

from memobank.documents.markdown import IGNORE_MARKER, outline, parse, prose, spans

RULES = """\
## Restrictions

<!--
- ALWAYS use hidden jQuery.

## Hidden heading
-->

- NEVER guess a price. <!-- hidden remark --> Ask the ledger.
  <!-- - hidden sub-rule -->
- MUST start a template with `<!-- in a span -->`:
  ```html
  <!-- in a fence -->
  ```
"""


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"], RULES) | {"web/CLAUDE.md": RULES, "src/a.py": "", "web/a.py": ""})


def assert_only_comments_are_gone(answer):
    assert "hidden" not in answer.lower()
    assert "NEVER guess a price. Ask the ledger." in answer
    assert "<!-- in a span -->" in answer
    assert "<!-- in a fence -->" in answer


@pytest.mark.parametrize(
    "command",
    [
        "context --path src/a.py",
        "context --path web/a.py",
        "context ledger",
        "rules --json",
        "get pay --section Restrictions",
        "search ledger --json",
    ],
)
def test_no_command_gives_a_comment(project, command):
    assert_only_comments_are_gone(project.out(*command.split()))


def test_the_hook_sends_no_comment(project):
    assert_only_comments_are_gone(context(project))


def test_an_export_holds_no_comment(project):
    project.run("export", "cursor")
    assert_only_comments_are_gone(project.read(".cursor/rules/memobank-spec-pay.mdc"))


def test_search_does_not_find_a_comment(project):
    assert project.bank.search_live("jQuery")["results"] == []


def test_a_whole_document_is_given_as_it_is_written(project):
    assert RULES in project.bank.get("pay")["body"]


def test_a_rule_below_a_comment_keeps_its_line(project):
    rule = project.json("rules", "web/a.py")["rules"][0]
    assert RULES.split("\n")[rule["line"] - 1].startswith("- NEVER guess")


def test_a_term_is_not_defined_in_a_comment_or_in_code(make):
    glossary = "<!--\n**Cart**: old.\n-->\n\n~~~\n**Bag**: code.\n~~~\n\n**Order**: what is bought."
    term = spec("refund", [], "# Refund\n\n<!-- one\n\ntwo -->\n\nMoney back.", kind="term")
    bank = make({"CONTEXT.md": glossary, "docs/refund.md": term}).bank
    answers = " ".join(str(bank.resolve_term(word)) for word in ("cart", "bag", "order", "refund"))
    assert "what is bought." in answers
    assert "Money back." in answers
    assert "old." not in answers
    assert "code." not in answers


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a <!-- x --> b<!-- x -->c <!-->", "a bc"),
        ("<!-- x --> - a", "- a"),
        ("<!-- x\n\nx --> a", "\n\na"),
        ("- a <!-- x\n  x --> b\n- c", "- a b\n\n- c"),
        ("- a\n  <!--\n- x\n-->\n- b", "- a\n\n\n\n- b"),
        ("- <!-- x -->\n  a", "-\n  a"),
        ("> <!-- x -->\n> a", ">\n> a"),
        ("## a <!-- x -->", "## a"),
        ("|a|b|\n|-|-|\n|c<!-- x|x -->|d|", "|a|b|\n|-|-|\n|c|d|"),
        ("<rules>\n<!-- x -->\na\n</rules>", "<rules>\n\na\n</rules>"),
        ("<div>\n    <!-- x -->\n</div>", "<div>\n\n</div>"),
        ("<table><!-- x\n\nx --></table>", "<table></table>\n\n"),
        ("<!--\n```\n-->\na\n\n<!-- x -->", "\n\n\na\n\n"),
        ("A ` alone.\n\nb <!-- x --> `", "A ` alone.\n\nb `"),
        ("`<!--` a <!-- x -->", "`<!--` a"),
    ],
)
def test_a_comment_goes_and_no_line_moves(body, expected):
    assert "\n".join(parse(body).lines) == expected


@pytest.mark.parametrize(
    "body",
    [
        "`<!-- a -->` and ``b ` <!-- c -->``",
        "~~~\n<!-- a -->\n~~~",
        "- a\n  ````\n  ```\n  <!-- b -->\n  ````",
        "a\n\n    <!-- b -->",
        "\\<!-- a -->",
        "Start with <!-- and go on.\n\nThen a --> b.",
        "<!-- never closed\n\n- a",
    ],
)
def test_what_only_looks_like_a_comment_stays(body):
    assert "\n".join(parse(body).lines) == body


def test_comments_in_a_paragraph_are_those_that_the_inline_parser_finds():
    pieces = ["`", "``", "<!-- ", " -->", "<!-- ", " -->", "\\", " ", "a", "b"]
    parser = MarkdownIt()
    with_comments = 0
    for seed in range(3000):
        chance = random.Random(seed)
        text = "x" + "".join(chance.choices(pieces, k=chance.randrange(10))) + "x"
        expected = text
        for token in parser.parseInline(text)[0].children:
            if token.type == "html_inline":
                with_comments += 1
                expected = expected.replace(token.content, "", 1)
        left = parse(text).lines[0]
        assert len(left.replace(" ", "")) == len(expected.replace(" ", "")), text
    assert with_comments > 300


def test_a_section_has_no_gap_where_a_comment_was():
    (section,) = outline("# A\n\n- a\n<!-- x -->\n- b\n\n<!--\n\nx\n-->\n\nc", 1, "").sections
    assert section.body == "- a\n- b\n\nc"


def test_a_heading_between_tags_starts_a_section():
    sections = outline("<rules>\n## Restrictions\n- a\n</rules>", 1, "Title").with_word("restrictions")
    assert [section.line for section in sections] == [2]


def test_a_comment_cites_nothing_and_the_ignore_marker_still_counts():
    body = f"<!-- `a` --> `b`\n\n`c` {IGNORE_MARKER}\n\n<rules>\n`d`\n</rules>"
    assert [span.text for span in spans(body, 1)] == ["b", "d"]


def test_prose_holds_no_fence_of_either_kind():
    assert prose("a\n~~~\nx\n~~~\nb\n````\n```\nx\n````\nc") == "a\n\nb\n\nc"


@pytest.mark.parametrize("unit", ["<!--", "<!--\n", "a <!-- ", "a <!--\n\n", "`<!-- ", "a<!-- x -->"])
def test_many_comment_marks_finish(unit):
    assert parse(f"-->\n\n{unit * 10_000}\n\nLast -->\n\nEnd").lines[-1] == "End"
