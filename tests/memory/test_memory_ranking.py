"""Confidence, filters, ranking and budgets. No repository is needed."""

from datetime import UTC, datetime, timedelta

import pytest
from memory_support import an_entry

from memobank.base.text import tokens_of
from memobank.memory.briefing import share_budget
from memobank.memory.index import ScoredEntry
from memobank.memory.search import EntryFilter, confidence, rank_key, within_budget
from memobank.memory.worktree import ProjectName


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def rank(score, trust=0.7, **changes):
    return rank_key(ScoredEntry(an_entry(**changes), score), trust, current_branch="main")


@pytest.mark.parametrize(("days", "expected"), [(0, 0.7), (180, 0.525), (36_000, 0.35)])
def test_age_takes_at_most_half_of_the_confidence(days, expected):
    assert confidence(an_entry(created=days_ago(days)), code_changed=False) == expected


def test_verifying_resets_the_age():
    entry = an_entry(created=days_ago(900), status="verified", verified=days_ago(0))
    assert confidence(entry, code_changed=False) == 1


def test_confidence_orders_a_near_tie():
    assert rank(1.0, trust=1.0) < rank(1.05, trust=0.3)


def test_the_current_branch_orders_a_near_tie():
    assert rank(1.0, branch="main") < rank(1.02, branch="other")


def test_the_boosts_do_not_bury_a_better_match():
    assert rank(1.3, trust=0.0) < rank(1.0, trust=1.0, branch="main")


@pytest.mark.parametrize(
    "entry_filter",
    [
        EntryFilter(projects=[ProjectName("bank")]),
        EntryFilter(kind="gotcha"),
        EntryFilter(scope="personal"),
        EntryFilter(author="bob"),
        EntryFilter(tags=frozenset({"db", "pool"})),
        EntryFilter(file="src/db"),
        EntryFilter(changed_files=[]),
    ],
)
def test_each_filter_alone_can_leave_an_entry_out(entry_filter):
    entry = an_entry(project="shop", tags=("db",), files=("src/db.py",))
    assert EntryFilter().accepts(entry)
    assert not entry_filter.accepts(entry)


def test_a_long_row_does_not_shut_out_a_later_one():
    short = {"title": "a"}
    assert within_budget([{"title": "a" * 400}, short], tokens_of(short)) == [short]


def test_the_parts_of_a_briefing_take_turns():
    row = "a" * 38
    shared = share_budget([[row] * 5, [], [row]], budget=3 * tokens_of(row))
    assert shared.kept == [[row, row], [], [row]]
    assert shared.omitted == 3
