"""Splitting only the sections that a spec offers gives the same rules as splitting all of it."""

import pytest
from choosing_support import source

SPEC = """\
# Ledger

An opening paragraph.

## Problem

- Totals drifted.

{heading}

Some history.

### Restrictions

- Round twice.
- Write to `totals`.

## Open threads

Never mind this one.

## Contract

Amounts are whole cents.
"""


def offered(rules):
    found = []
    for rule in rules.rules:
        if rules.sections[rule.section].is_offered:
            texts = [passage.text for passage in (*rule.headings, *rule.passages)]
            found.append((rule.line, texts, rule.fingerprint, rule.terms))
    return found


@pytest.mark.parametrize("heading", ["## Never do this", "Never do this\n-------------"])
def test_offered_rules_keep_their_lines_and_the_headings_above_them(heading):
    body = SPEC.format(heading=heading)
    rules = offered(source("ledger", body, only_offered=True).rules)

    assert rules == offered(source("ledger", body).rules)
    assert [texts for _, texts, _, _ in rules] == [
        [heading, "- Round twice."],
        [heading, "- Write to `totals`."],
        ["Amounts are whole cents."],
    ]


def test_the_other_sections_are_not_split():
    rules = source("ledger", SPEC.format(heading="## Design"), only_offered=True).rules

    assert "Totals drifted" not in str(rules.rules)
