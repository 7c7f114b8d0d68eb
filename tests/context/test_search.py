"""Search and the choice of sections, through the command line and the Python API."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import doc, ids

FTS5_SYNTAX = [*"\"'*()^:-+{} ", "NEAR", "AND", "NOT"]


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
def test_a_query_finds_other_spellings_best_first(project, query, expected):
    assert ids(project.json("search", query)) == expected


def test_no_query_causes_a_syntax_error(project):
    bank = project.bank
    pieces = st.lists(st.sampled_from([*FTS5_SYNTAX, "pool"]))

    @given(st.text() | pieces.map("".join))
    def check(query):
        assert bank.search_live(query)["partial"] is False

    check()


def test_a_chinese_character_costs_at_least_a_token(project):
    reply = project.json("context", "--path", "zh/a.py")
    assert reply["used_tokens"] >= 100


def test_a_document_without_our_headings_gives_its_binding_sections_first(make):
    project = make(doc("free", ["src/**"], "## History\nIt grew.\n## Errors\nYou must wrap them."))
    sections = project.json("context", "--path", "src/a.py")["sections"]
    assert [section["section"] for section in sections] == ["Errors", "History"]


def test_every_restrictions_section_is_given_and_contractors_is_not_a_contract(make):
    project = make(
        doc("a", ["src/**"], "## Restrictions\nOne.\n## Restrictions (security)\nTwo.")
        | doc("b", ["src/**"], "## Rules\nYou MUST sign.\n## Contractors\nNone.")
    )
    sections = project.json("context", "--path", "src/a.py")["sections"]
    assert [section["body"] for section in sections] == ["One.", "Two.", "You MUST sign.", "None."]


def test_a_small_limit_gives_the_start_of_the_full_ranking(make):
    rng = random.Random(1)
    words = [f"w{number}" for number in range(60)]
    zipf = [1 / rank for rank in range(1, 61)]
    files = {}
    for number in range(300):
        body = " ".join(rng.choices(words, zipf, k=30))
        files |= doc(f"d{number}", [], body)
    bank = make(files, git=False).bank

    for _ in range(20):
        query = " ".join(rng.choices(words, zipf, k=2) + rng.sample(words, 2))
        best = bank.search_live(query, limit=3)["results"]
        everything = bank.search_live(query, limit=300)["results"]
        assert best == everything[:3]
