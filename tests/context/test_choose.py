"""Choosing rules for a budget. No repository is needed."""

from collections import Counter

from choosing_support import filler, source
from hypothesis import example, given
from hypothesis import strategies as st

from memobank.context.choose import Budget, Subject, choose

LONG_EXAMPLE = "```\n" + "step()\n" * 120 + "```\n"
TOO_LONG = "- Never " + "x" * 5000 + "\n"


class Characters:
    def of_text(self, text):
        return len(text)

    def of_document(self, document):
        return 0

    def of_section(self, document, section):
        return 0


def chosen(sources, room, **subject):
    return choose(sources, Subject(**subject), Budget(Characters(), room, room))


def text_of(sources, room, **subject):
    return "\n".join(excerpt.text for excerpt in chosen(sources, room, **subject).excerpts)


def names_of(sources, room, **subject):
    return [excerpt.document.id for excerpt in chosen(sources, room, **subject).excerpts]


def rule_file(name, body, **options):
    return source(name, body, rule_file=True, **options)


def restricted(name, rules, **options):
    return source(name, f"## Restrictions\n{rules}", **options)


def test_when_everything_fits_sections_are_whole_and_restrictions_come_first():
    sources = [source(name, f"## Contract\nIt is {name}.\n## Restrictions\n- NEVER {name}.") for name in "ab"]
    assert text_of(sources, 1000) == "- NEVER a.\n- NEVER b.\nIt is a.\nIt is b."


def test_the_four_tiers_fill_a_growing_budget_in_order():
    sources = [
        rule_file("near", filler("near", 30) + filler("inFile", 1)),
        rule_file("far", filler("far", 30) + filler("new", 1)),
        restricted("ours", "- NEVER guess.\n"),
    ]
    arrivals = []
    for room in range(20, 1200, 5):
        text = text_of(sources, room, change="newx0()", read_files=lambda: "inFilex0()")
        for word in ("nearx5", "inFile", "nearx0", "newx0", "guess"):
            if word in text and word not in arrivals:
                arrivals.append(word)
    assert arrivals == ["guess", "newx0", "nearx0", "inFile", "nearx5"]


def test_the_closest_restrictions_come_first_and_those_of_drafts_last():
    sources = [
        restricted("draft", "- NEVER hurry.", status="draft"),
        restricted("near", "- NEVER round."),
        restricted("far", "- NEVER guess."),
        rule_file("other", filler("other", 50)),
    ]
    assert names_of(sources, 300) == ["near", "far", "draft", "other"]


def test_of_too_many_restrictions_the_one_that_matches_is_kept():
    assert "oursx90" in text_of([restricted("ours", filler("ours", 99))], 400, change="oursx90()")


def test_a_match_in_an_example_counts_for_its_rule_and_brings_the_example():
    code = "```\n" + "prepare()\n" * 30 + "openSocket(rawPort)\n```\n"
    body = filler("a", 40) + f"\nNever connect by hand.\n\n{code}"
    assert "openSocket" in text_of([rule_file("a", body)], 600, change="openSocket(rawPort)")


def test_with_no_change_the_files_content_ranks():
    assert "ax33" in text_of([rule_file("a", filler("a", 50))], 200, read_files=lambda: "ax33()")


def test_every_document_gives_its_lead_rule_before_any_gives_more():
    sources = [rule_file(name, filler(name, 20)) for name in "abcde"]
    assert names_of(sources, 320) == list("abcde")


def test_one_match_does_not_bring_its_whole_document_ahead_of_the_others():
    sources = [rule_file(name, filler(name, 12)) for name in "abcdefgh"]
    assert sorted(names_of(sources, 800, change="hx9()")) == list("abcdefgh")


def test_a_document_whose_lead_is_too_long_gives_a_shorter_rule():
    sources = [rule_file("a", filler("a", 50)), rule_file("b", TOO_LONG + "- It is short.\n")]
    assert "It is short" in text_of(sources, 500)


def test_background_comes_last():
    body = (
        "- Never guess.\n\n## Background\nThis began long ago, when there were few requests.\n\n## More\n"
        + filler("a", 50)
    )
    assert "long ago" not in text_of([rule_file("a", body)], 500)


def test_documents_come_by_their_best_rule_and_rules_in_their_own_order():
    sources = [rule_file(name, filler(name, 30)) for name in "ab"]
    first = chosen(sources, 600, change="bx20()").excerpts[0]
    assert first.text.index("bx0") < first.text.index("bx20")
    assert not first.is_whole


def test_a_rule_that_only_introduces_a_long_example_arrives_when_there_is_room():
    sources = [rule_file("a", f"The set-up looks like this:\n\n{LONG_EXAMPLE}"), rule_file("b", TOO_LONG)]
    assert LONG_EXAMPLE.strip() in text_of(sources, 3000)


def test_such_a_restriction_keeps_its_place_among_too_many():
    ours = restricted("ours", f"The set-up looks like this:\n\n{LONG_EXAMPLE}\n{filler('ours', 99)}")
    assert LONG_EXAMPLE.strip() in text_of([ours], 3000)


def test_an_excerpt_does_not_repeat_the_heading_that_names_it():
    body = "## Never guess\n" + filler("a", 50)
    (excerpt,) = chosen([rule_file("a", body)], 400).excerpts
    assert excerpt.section.name == "Never guess"
    assert "Never guess" not in excerpt.text


def test_a_table_that_opens_a_document_keeps_its_header():
    rows = "".join(f"| old{number}    | new{number}    |\n" for number in range(99))
    assert "| Avoid | Use |" in text_of([rule_file("a", f"| Avoid    | Use    |\n|---|---|\n{rows}")], 200)


def test_a_copy_goes_once_and_our_restriction_wins():
    sources = [rule_file("copy", "* **NEVER** guess."), restricted("ours", "- NEVER guess.")]
    assert names_of(sources, 1000) == ["ours"]


def test_no_copy_goes_of_a_rule_that_the_agent_has():
    sources = [
        rule_file("a", "- Never guess.\n- Never round."),
        rule_file("b", "Never guess.", wanted="none"),
    ]
    assert text_of(sources, 1000) == "- Never round."


def test_a_copy_that_needs_a_match_does_not_hide_a_drafts_rule():
    sources = [
        restricted("a", "- Never guess.", status="draft"),
        rule_file("b", "Never guess.", wanted="matching"),
    ]
    assert names_of(sources, 1000) == ["a"]


def test_a_section_of_which_nothing_is_chosen_is_omitted():
    choice = chosen([source("a", f"## Restrictions\n- NEVER guess.\n## Contract\n{TOO_LONG}")], 100)
    assert [section.name for _, section in choice.omitted] == ["Contract"]


HEADINGS = ["## Restrictions", "### Restrictions", "## Contract", "### Contract", "## Notes", "#### Deep"]
BLOCKS = [
    "- Never call `N`.",
    "- Prefer `N`:\n  - or else `Nb`",
    "It is N.",
    "Avoid these, N:\n- `Nb`\n- `Nc`",
    "```\nN()\n```",
    "## Never use N",
    "| N | why |\n|---|---|\n| Nb | slow |",
    "- Never N" + " and so on" * 40,
]


@st.composite
def any_sources(draw):
    """Documents in which no word that starts with `name` stands twice."""
    sources = []
    for number in range(draw(st.integers(1, 3))):
        blocks = draw(st.lists(st.sampled_from(HEADINGS + BLOCKS), max_size=14))
        named = [block.replace("Never", "never").replace("Notes", "notes") for block in blocks]
        body = "\n\n".join(block.replace("N", f"name{number}x{n}") for n, block in enumerate(named))
        sources.append(source(f"d{number}", body, rule_file=draw(st.booleans())))
    return sources


rooms = st.integers(0, 3000)
changes = st.sampled_from(["", "name0x1 name1x3b"])


@example([source("a", "## Contract\nname1\n### Restrictions\nname2")], 1000, "")
@example([source("a", "## Restrictions\nname1\n### Contract\nname2\n### Restrictions\nname3")], 1000, "")
@given(any_sources(), rooms, changes)
def test_no_line_arrives_twice(sources, room, change):
    lines = Counter(text_of(sources, room, change=change).splitlines())
    assert [line for line, count in lines.items() if count > 1 and "name" in line] == []


@given(any_sources(), rooms, changes)
def test_the_text_never_passes_the_budget(sources, room, change):
    assert sum(len(excerpt.text) for excerpt in chosen(sources, room, change=change).excerpts) <= room


@given(any_sources(), rooms, changes)
def test_a_rule_that_counts_as_chosen_is_shown(sources, room, change):
    for excerpt in chosen(sources, room, change=change).excerpts:
        shown = f"{excerpt.section.name} {excerpt.text}"
        for rule in excerpt.rules:
            for passage in rule.lead_ins + rule.passages:
                assert all(word in shown for word in passage.text.split() if "name" in word)
