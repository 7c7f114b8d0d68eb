"""How a Markdown body is split into rules."""

import pytest

from memobank.documents.markdown import parse
from memobank.documents.rules.excerpt import joined
from memobank.documents.rules.split import split_rules

CODE = "```\nx = 1\n```"
LONG = "word " * 70 + "end"  # two such items make a list too long to be one rule


def rules_of(body, restriction_lines=()):
    return split_rules(parse(body), 1, set(restriction_lines))


def shown(rule):
    return joined([*rule.context, *rule.lead_ins, *rule.passages, *rule.example])


def texts(body):
    return [shown(rule) for rule in rules_of(body)]


def text_with(word, body):
    (rule,) = [rule for rule in rules_of(body) if word in joined([*rule.passages, *rule.example])]
    return shown(rule)


KINDS = {
    "items": ("- a\n- b", ["- a", "- b"]),
    "other bullets": ("* a\n+ b\n\n1) c", ["* a", "+ b", "1) c"]),
    "nested lines": ("- a\n\t- b\n- c", ["- a\n\t- b", "- c"]),
    "an item that is a number": ("- 404\n- 1.2", ["- 404", "- 1.2"]),
    "paragraphs": ("One\nline.\n\nTwo.", ["One\nline.", "Two."]),
    "paragraphs in lower case": ("use tabs\n\nnever guess", ["use tabs", "never guess"]),
    "a sentence over a blank line": (
        "Never add props to\n\nthis class.",
        ["Never add props to\n\nthis class."],
    ),
    "rows": ("|a|\n|-|\n|1|\n|2|", ["|a|\n|-|\n|1|", "|a|\n|-|\n|2|"]),
    "padded rows": ("| a    |\n|------|\n| `-----B`   |", ["| a |\n|---|\n| `-----B` |"]),
    "a table with no rows": ("|a|\n|-|", ["|a|\n|-|"]),
    "a heading that directs": ("## Never guess\nAsk.", ["## Never guess", "Ask."]),
    "headings with nothing below": (
        "# Flag any cast\n# Flag any sleep",
        ["# Flag any cast", "# Flag any sleep"],
    ),
    "a paragraph above a ruler": ("Tests live here.\n---\nAsk.", ["Tests live here.\n---", "Ask."]),
    "a lone title": ("# The payment service", []),
    "a short list": ("Use:\n- a\n- b", ["Use:\n- a\n- b"]),
    "a colon before a quote": ("Say:\n\n> No.", ["Say:\n\n> No."]),
    "a colon before nothing": ("Say:\n\n<end>", ["Say:\n\n<end>"]),
    "an example": (f"Ask.\n\nBad:\n{CODE}\n\nWait.", [f"Ask.\n\nBad:\n{CODE}", "Wait."]),
    "a rule after a cross": (f"Ask.\n\n❌ Never guess\n{CODE}", ["Ask.", f"❌ Never guess\n{CODE}"]),
    "code alone": (f"{CODE}\n\n{CODE}", [CODE, CODE]),
    "links": (
        "[guide]: https://example.com\n\n<https://a.b>",
        ["[guide]: https://example.com", "<https://a.b>"],
    ),
    "tags": ("<rules>\n- a\n- b\n</rules>\nAsk.", ["<rules>\n- a", "<rules>\n- b", "Ask."]),
    "code in tags": ("<x>\n```\na\n\nb\n```\n</x>\n\nAsk.", ["<x>\n```\na\n\nb\n```", "Ask."]),
    "Chinese": ("禁止：\n- 猜测\n\n先提问。", ["禁止：\n- 猜测", "先提问。"]),  # noqa: RUF001
    "a new draft": ("## Contract\n<!-- say -->\n\n## Restrictions\n- <!-- say -->\n-\n\n---", []),
    "an import": ("@AGENTS.md", []),
    "nothing": ("", []),
}


@pytest.mark.parametrize(("body", "expected"), KINDS.values(), ids=KINDS)
def test_each_kind_of_rule(body, expected):
    assert texts(body) == expected


@pytest.mark.parametrize(
    "heading", ["Don't", "What you must avoid", "Test layout", "Use cases", "Never use:", "Never do this"]
)
def test_a_heading_that_only_introduces_is_not_a_rule(heading):
    assert texts(f"## {heading}\n- a") == ["- a"]


def test_each_restriction_is_a_rule_even_in_a_short_list():
    rules = rules_of("Never:\n- a\n- b", restriction_lines=[1, 2, 3])
    assert list(map(shown, rules)) == ["Never:\n- a", "Never:\n- b"]


ITEMS = f"- {LONG}\n- {LONG} target"
NESTED = f"  - {LONG}\n  - {LONG} target"
NEGATED = {
    "a colon": f"Never:\n{ITEMS}",
    "bold": f"**Never**\n\n{ITEMS}",
    "a bare word": f"Never\n\n{ITEMS}",
    "a comment between": f"Never:\n\n<!-- note -->\n\n{ITEMS}",
    "an item that is commented out": f"Never:\n- a\n<!-- - b -->\n{ITEMS}",
    "an item that is only a comment": f"Never:\n- <!-- b -->\n{ITEMS}",
    "code between": f"Never call these:\n{CODE}\n{ITEMS}",
    "no blank lines": f"Do:\n- a\nNever:\n{ITEMS}",
    "right below a table": f"|a|\n|-|\n|1|\nNever:\n{ITEMS}",
    "bullets that are not indented": f"1. Never:\n{ITEMS}",
    "an item among its like": f"- Do:\n- a\n- Never:\n{ITEMS}",
    "a parent item": f"- Never:\n{NESTED}",
    "an item's second paragraph": f"- Queries\n  - a\n\n  Never:\n{NESTED}",
    "paragraphs": "**Never**\n\nGuessing.\n\nThe target.",
    "other lead-ins": "Never:\n\n**Files:**\n- a\n\n**Sockets:**\n- target",
    "a tag": "<Never_do>\nGuessing.\n\nThe target.\n</Never_do>",
    "a table": "Never:\n\n|a|\n|-|\n|1|\n|target|",
    "a second example": f"Never:\n{CODE}\n\n```\ntarget\n```",
    "a comment before the example": "Ask.\n\nNever:\n<!-- note -->\n```\ntarget\n```",
    "instead": f"Never guess.\n{CODE}\nInstead, ask the target.",
    "instead, with a list": f"Never guess.\n\nInstead:\n{ITEMS}",
    "a long quote": f"> Never:\n> - {LONG}.\n> - {LONG}.\n> - {LONG}.\n> - {LONG}.\n> - The target.",
}


@pytest.mark.parametrize("body", NEGATED.values(), ids=NEGATED)
def test_a_rule_keeps_its_not(body):
    text = text_with("target", body)
    assert "Never" in text
    assert "Do:" not in text


NOT_NEGATED = {
    "after the list": "Never:\n- a\n\nThe target.",
    "after another label": "Never:\n\nGuessing.\n\nDo:\n\nThe target.",
    "after a heading": "Never:\n\nGuessing.\n\n## Files\nThe target.",
    "after the closing tag": "<Never>\nGuessing.\n</Never>\nThe target.",
    "instead of": "Never guess.\n\nInstead of a list, use the target.",
}


@pytest.mark.parametrize("body", NOT_NEGATED.values(), ids=NOT_NEGATED)
def test_a_rule_gets_no_other_rules_not(body):
    assert "Never" not in text_with("target", body)


def test_text_that_is_left_out_between_two_rules_is_marked():
    first, _, third = rules_of("Never:\n- a\n\nAsk.\n\n- b")
    assert joined([*first.passages, *third.passages]) == "Never:\n- a\n\n[...]\n\n- b"


HUGE = "word " * 2000
SHARED = {
    "lead-in": f"{HUGE}:\n" + "- a\n" * 200,
    "parent item": f"- {HUGE}\n" + "  - a\n" * 200,
    "table header": f"|{HUGE}|\n|-|\n" + "|a|\n" * 200,
    "heading": f"## {HUGE}\n" + "- a\n" * 200,
    "run of lead-ins": "Some more words:\n\n" * 400 + "- a\n" * 200,
    "run of references": "Instead, ask.\n\n" * 400,
}


@pytest.mark.parametrize("body", SHARED.values(), ids=SHARED)
def test_what_rules_share_does_not_multiply_their_size(body):
    size = sum(len(joined(rule.headings) + shown(rule)) for rule in rules_of(body))
    assert size < 3 * len(body)
