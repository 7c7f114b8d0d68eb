"""What holds for the rules of any body."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memobank.documents.markdown import parse
from memobank.documents.rules.excerpt import joined
from memobank.documents.rules.passages import LONGEST_WHOLE
from memobank.documents.rules.split import split_rules

FIRST_LINE = 7
# Each `@` becomes a word that stands nowhere else.
LINES = [
    *["", "", "", "Say @.", "and @", "Instead, @.", "Use @:", "Never @:", "**@**", "Bad: @", "> @", "[@]: b"],
    *[
        "- @",
        "- @:",
        "- Bad @:",
        "*",
        "1. @:",
        "  - @",
        "  *",
        "\t* @",
        "  @:",
        "    @",
        "- @" + " long" * 130,
    ],
    *["```\n@\n```", "  ```\n  @\n  ```", "|@|\n|-|", "|@|", "\n## Topic", "\n## Never @", "\n***"],
    *["<bad>", "</bad>", "<!-- note -->"],
]
SENTENCES = [
    "Never call `a. B` here.",
    "Ask first, e.g. Tom!",
    "Use it (always).",
    "先提问。",
    "「不要猜。」",
]


@st.composite
def bodies(draw):
    parts = "\n".join(draw(st.lists(st.sampled_from(LINES), max_size=14))).split("@")
    numbered = [f"{part}w{number}w" for number, part in enumerate(parts[:-1])]
    return "".join([*numbered, parts[-1]])


def words_of(body):
    return [f"w{number}w" for number in range(len(body)) if f"w{number}w" in body]


def own_passages(body):
    passages = []
    for rule in split_rules(parse(body), FIRST_LINE, set()):
        passages += rule.passages + rule.example
    return passages


def all_passages(body):
    passages = set(own_passages(body))
    for rule in split_rules(parse(body), FIRST_LINE, set()):
        passages.update(rule.headings, rule.context, rule.lead_ins)
    return sorted(passages)


@settings(max_examples=300)
@given(bodies())
def test_no_text_is_lost_or_in_two_passages(body):
    text = joined(all_passages(body))
    for word in words_of(body):
        assert text.count(word) == 1


@given(bodies())
def test_no_passage_belongs_to_two_rules(body):
    passages = own_passages(body)
    assert len(set(passages)) == len(passages)


@given(bodies())
def test_numbers_follow_the_document(body):
    lines = [passage.line for passage in all_passages(body)]
    assert lines == sorted(set(lines))


@given(bodies())
def test_a_passage_stands_at_its_line(body):
    lines = body.replace("<!-- note -->", "").split("\n")
    for passage in all_passages(body):
        from_there = "\n".join(lines[passage.line - FIRST_LINE :])
        assert "".join(from_there.split()).startswith("".join(passage.text.split()))
        assert lines[passage.line - FIRST_LINE].strip()


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from(" \n")), min_size=20, max_size=30))
def test_a_long_paragraph_is_cut_only_between_sentences(sentences):
    paragraph = "".join(sentence + space for sentence, space in sentences * 12).rstrip()
    passages = own_passages(paragraph)

    assert joined(passages) == paragraph
    for position, passage in enumerate(passages):
        assert passage.text.endswith(tuple(SENTENCES))
        assert len(passage.text) <= LONGEST_WHOLE
        last_line = passage.line + passage.text.count("\n")
        assert last_line == FIRST_LINE + joined(passages[: position + 1]).count("\n")
