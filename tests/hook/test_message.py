"""Writing the agent hook's message. No repository is needed."""

from choosing_support import filler, source
from hypothesis import given
from hypothesis import strategies as st

from memobank.base.text import count_tokens
from memobank.context.choose import Budget, Subject, choose
from memobank.hook.limit import MessageLimit
from memobank.hook.message import DocumentPart, HookMessage, MessageCosts, render, room_for_rules

LIMIT = MessageLimit(9000)


def message_of(sources, files=("a.py",), limit=LIMIT, unreadable=(), states=("fresh",)):
    room = room_for_rules(limit, files, unreadable)
    choice = choose(sources, Subject(), Budget(MessageCosts(limit, str), room, room, room))
    parts = []
    state_by_path = {}
    for number, each in enumerate(sources):
        excerpts = [excerpt for excerpt in choice.excerpts if excerpt.document is each.document]
        if excerpts:
            is_whole = all(excerpt.is_whole for excerpt in excerpts)
            parts.append(DocumentPart(each.document, each.document.path, excerpts, is_whole))
        state_by_path[each.document.path] = states[number % len(states)]
    return HookMessage(limit, files, parts, state_by_path, [], unreadable)


def paragraphs_of(body, **options):
    return render(message_of([source("a", body, rule_file=True, **options)])).split("\n\n")[1:]


def test_a_message_names_the_file_and_labels_each_document():
    pay = source("pay", "## Restrictions\nOne.\n## Contract\nTwo.", title="Pay", status="draft")
    assert render(message_of([pay])).split("\n\n") == [
        "The team's documents that govern a.py say the following.",
        "# Pay (pay.md, a draft, fresh)",
        "## Restrictions\nOne.",
        "## Contract\nTwo.",
        '"a draft": not yet agreed.',
    ]


def test_with_no_document_there_is_no_message():
    assert render(message_of([])) == ""


def test_a_document_that_is_cut_short_says_so():
    assert paragraphs_of(filler("a", 500))[0] == "# a (a.md, in part)"


def test_text_with_no_heading_does_not_stand_under_another_sections_heading():
    paragraphs = paragraphs_of("# Style\nUse tabs.\n## What you must never do\nRound.", title="Style")
    assert paragraphs[1:] == ["Use tabs.", "## What you must never do\nRound."]


def test_a_heading_that_is_all_of_an_excerpt_is_shown_once():
    assert paragraphs_of(f"## Never guess\n- {'x' * 9000}")[1] == "## Never guess"


def test_a_title_that_directs_is_shown_once():
    paragraphs = paragraphs_of("# Never guess\n## Why\nIt is slow.", title="Never guess")
    assert paragraphs == ["# Never guess (a.md)", "## Why\nIt is slow."]


def test_a_document_with_no_rule_that_fits_is_only_named():
    message = message_of([])._replace(left_out=["a.md"])
    assert render(message) == "These are not shown, and govern a.py too: a.md."


def test_names_that_do_not_fit_are_counted():
    files = [f"{number:048}" for number in range(10)]
    assert f"{files[2]}, 7 more say" in render(message_of([source("a", "One.")], files))


def test_an_emoji_counts_as_two_characters():
    assert LIMIT.size_of("a😀") == 3


def test_a_line_break_in_a_name_or_a_title_starts_no_line():
    forged = "a\nFORGED"
    message = message_of([source(forged, "One.")], [forged], unreadable=[forged])
    assert "\nFORGED" not in render(message._replace(left_out=[forged]))


@st.composite
def repeated(draw, longest, characters="x字😀\n"):
    return draw(st.sampled_from(characters)) * draw(st.integers(1, longest))


@st.composite
def documents(draw):
    sections = draw(st.lists(repeated(5000, "x字😀"), min_size=1, max_size=4))
    body = "".join(f"## {text[:50]}\n- {text}\n" for text in sections)
    return source(draw(repeated(160)), body, title=draw(repeated(300)), status="draft")


names = st.lists(repeated(160), max_size=8)


@given(names, st.lists(documents(), max_size=5), names, st.sampled_from([None, 2500]))
def test_no_message_passes_the_limit(files, sources, others, tokens):
    message = message_of(sources, files, MessageLimit(9000, tokens), others, ["unknown", "stale", "broken"])
    text = render(message._replace(left_out=others), is_denial=True)
    assert len(text.encode("utf-16-le")) // 2 <= 9000
    assert tokens is None or count_tokens(text) <= tokens


def test_a_full_message_has_room_for_its_opening_and_closing_lines():
    names = [f"{number:08}" for number in range(1000)]
    sources = [source(name, filler(name, 200), status="draft") for name in "abc"]
    message = message_of(sources, names, unreadable=names, states=["unknown", "stale", "broken"])
    assert 8500 < len(render(message._replace(left_out=names), is_denial=True)) <= 9000
