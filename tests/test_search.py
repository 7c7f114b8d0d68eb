import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import doc, ids


@pytest.fixture
def project(make):
    return make(
        doc("camel", [], "Call parseToken first.")
        | doc("snake", [], "Call parse_token first.")
        | doc("german", [], "Die Prüfung.")
        | doc("chinese", ["zh/**"], "数据库迁移必须可回滚" * 10)
        | doc("near", [], "A connection pool is shared by every worker thread.")
        | doc("apart", [], "A pool is shared by every worker thread connection.")
        | doc("retries", [], "Three times.", title="Retry policy")
        | doc("mention", [], "There is a retry, somewhere.")
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("parseToken", ["camel", "snake"]),
        ("parse_token", ["camel", "snake"]),
        ("how do we parse tokens", ["camel", "snake"]),
        ("prufung", ["german"]),
        ("迁移", ["chinese"]),
        ("connection pool", ["near", "apart"]),
        ("retrying", ["retries", "mention"]),
    ],
)
def test_words_meet(project, query, expected):
    assert ids(project.json("search", query)) == expected


def test_no_query_is_a_syntax_error(project):
    bank = project.bank

    @given(
        st.text() | st.lists(st.sampled_from([*"\"'*()^:-+{} ", "NEAR", "AND", "NOT", "pool"])).map("".join)
    )
    def check(query):
        assert bank.search_live(query)["partial"] is False

    check()


def test_a_chinese_character_costs_at_least_a_token(project):
    assert project.json("context", "--path", "zh/a.py")["used_tokens"] >= 100


def test_a_document_without_our_headings_offers_what_binds_first(make):
    project = make(doc("free", ["src/**"], "## History\nIt grew.\n## Errors\nYou must wrap them."))
    sections = project.json("context", "--path", "src/a.py")["sections"]
    assert [section["section"] for section in sections] == ["Errors", "History"]


def test_every_restrictions_section_is_given_and_a_longer_word_is_no_contract(make):
    twice = doc("a", ["src/**"], "## Restrictions\nOne.\n## Restrictions (security)\nTwo.")
    project = make(twice | doc("b", ["src/**"], "## Rules\nYou MUST sign.\n## Contractors\nNone."))
    sections = project.json("context", "--path", "src/a.py")["sections"]
    assert [section["body"] for section in sections] == ["One.", "Two.", "You MUST sign.", "None."]


def test_skipping_hopeless_texts_changes_no_ranking(make):
    rng = random.Random(1)
    words, zipf = [f"w{n}" for n in range(60)], [1 / rank for rank in range(1, 61)]
    texts = (doc(f"d{n}", [], " ".join(rng.choices(words, zipf, k=30))) for n in range(300))
    bank = make({path: text for each in texts for path, text in each.items()}, git=False).bank
    for _ in range(20):
        query = " ".join(rng.choices(words, zipf, k=2) + rng.sample(words, 2))
        assert (
            bank.search_live(query, limit=3)["results"] == bank.search_live(query, limit=300)["results"][:3]
        )
