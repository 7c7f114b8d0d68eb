"""Packing the agent hook's message. No repository is needed."""

from hypothesis import given
from hypothesis import strategies as st

from memobank.hook.message import DocumentRules, MessageLimit, pack, render
from memobank.support.text import count_tokens

LIMIT = MessageLimit(9000)


def rules(path, *section_sizes):
    sections = ["x" * size for size in section_sizes]
    return DocumentRules(path, "Title", sections, mark=path)


def packed_paths(message):
    return [document.path for document in message.documents]


def test_a_message_names_the_file_and_labels_each_document():
    document = DocumentRules("pay.md", "Pay", ["One.", "Two."], "", is_draft=True, freshness="fresh")
    assert render(pack(["a.py"], [document], LIMIT)).split("\n\n") == [
        "The team's documents that govern a.py say the following.",
        "# Pay (pay.md, a draft, fresh)",
        "One.",
        "Two.",
    ]


def test_with_no_document_there_is_no_message():
    assert render(pack(["a.py"], [], LIMIT)) == ""


def test_a_document_that_does_not_fit_waits_and_a_smaller_one_takes_its_place():
    message = pack(["a.py"], [rules("a", 5000), rules("b", 100, 5000), rules("c", 100)], LIMIT)
    assert packed_paths(message) == ["a", "c"]
    assert message.left_out == ["b"]


def test_a_document_too_long_for_any_message_gives_the_sections_that_fit():
    message = pack(["a.py"], [rules("a", 10, 20_000, 30)], LIMIT)
    *sections, notice = message.documents[0].sections
    assert [len(section) for section in sections] == [10, 30]
    assert notice.endswith("they are in a.")


def test_a_document_that_is_cut_short_uses_up_room():
    message = pack(["a.py"], [rules("a", 5000, 20_000), rules("b", 5000)], LIMIT)
    assert message.left_out == ["b"]


def test_a_document_with_no_section_that_fits_is_only_named():
    message = pack(["a.py"], [rules("a", 20_000)], LIMIT)
    assert render(message) == "Too long to show here, and governing a.py: a."


def test_names_that_do_not_fit_are_counted():
    files = [f"{number:048}" for number in range(10)]
    text = render(pack(files, [rules("a", 1)], LIMIT))
    assert f"{files[2]}, 7 more say" in text


def test_an_emoji_counts_as_two_characters():
    assert LIMIT.size_of("a😀") == 3


def test_a_line_break_in_a_name_or_a_title_starts_no_line():
    forged = "a\nFORGED"
    documents = [rules(forged, 1, 20_000)._replace(title=forged), rules(forged, 20_000)]
    message = pack([forged], documents, LIMIT)._replace(unreadable=[forged])
    assert "\nFORGED" not in render(message)


@st.composite
def repeated(draw, longest):
    return draw(st.sampled_from("x字😀\n")) * draw(st.integers(1, longest))


names = st.lists(repeated(160), max_size=8)
documents = st.builds(
    DocumentRules,
    path=repeated(160),
    title=repeated(300),
    sections=st.lists(repeated(5000), min_size=1, max_size=4),
    mark=st.just(""),
    is_draft=st.just(True),
    freshness=st.just("stale"),
)


@given(names, st.lists(documents, max_size=8), names, st.sampled_from([None, 2500]))
def test_no_message_passes_the_limit(files, documents, unreadable, tokens):
    message = pack(files, documents, MessageLimit(9000, tokens))
    text = render(message._replace(unreadable=unreadable), is_denial=True)
    assert len(text.encode("utf-16-le")) // 2 <= 9000
    assert tokens is None or count_tokens(text) <= tokens


@given(st.lists(documents, max_size=8))
def test_every_document_is_packed_or_named(documents):
    message = pack(["a.py"], documents, LIMIT)
    accounted_for = packed_paths(message) + message.left_out
    assert sorted(accounted_for) == sorted(document.path for document in documents)


def test_a_full_message_has_room_for_its_opening_and_closing_lines():
    names = [f"{number:08}" for number in range(100)]
    document = DocumentRules("a", "Title", ["x"] * 9000, "", is_draft=True, freshness="stale")
    message = pack(names, [document], LIMIT)._replace(left_out=names, unreadable=names)
    assert 8500 < len(render(message, is_denial=True)) <= 9000
