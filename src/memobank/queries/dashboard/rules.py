"""The rows of the Rules page: every rule in force, with what its checks found."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from memobank.checks.restrictions.rulebook import Rulebook
from memobank.checks.validation.rule_checks import check_findings
from memobank.corpus.document_text import DocumentText
from memobank.model.document import Document
from memobank.queries.dashboard.base import Dashboard
from memobank.queries.dashboard.facets import FacetFinder, Facets
from memobank.queries.dashboard.places import Place, exceptions_by_check, violations_by_check
from memobank.queries.dashboard.rule_words import rules_in_words
from memobank.queries.violations import NOT_RUN_BECAUSE
from memobank.support import progress

RULE_STATES = ("violated", "invalid", "checked", "excepted", "unchecked")  # in the order of the page
NO_RULE = "A check that stands below no rule"


class CheckStatus(NamedTuple):
    id: str
    state: str  # checked, invalid, or unchecked in a draft
    rule: str  # for a check whose rule is in a section that agents do not get
    line: int  # of that rule
    note: str  # why it does not run, or finds nothing here
    violations: list[Place]
    exceptions: list[Place]


class RuleRow(NamedTuple):
    document: Document
    line: int
    text: str
    checks: list[CheckStatus]
    states: list[str]  # a violated rule is also checked


class RuleGroup(NamedTuple):
    """The rules of one document that are in the same states."""

    document: Document
    facets: Facets
    rules: list[RuleRow]


def rule_groups(dashboard: Dashboard) -> list[RuleGroup]:
    """Violated rules come first, and specs come before other tools' rule files."""
    finder = FacetFinder(dashboard)
    rows = sorted(rule_rows(dashboard), key=_rank)
    groups = []
    for (document, states), rules in groupby(rows, key=lambda row: (row.document, row.states)):
        groups.append(RuleGroup(document, finder.of_document(document, states), list(rules)))
    return groups


def rule_rows(dashboard: Dashboard) -> list[RuleRow]:
    """List the rules that `memobank rules` does, and any other that has a check."""
    checks = _checks_by_block(dashboard)
    documents = dashboard.catalog.in_force()
    rows = []
    for document in progress.track(documents, "reading rules", len(documents)):
        unplaced = checks[document.path]
        text = DocumentText(document, dashboard.catalog)
        for line, words, blocks in dashboard.scope.cache.call(rules_in_words, text, about=document.path):
            own = [unplaced.pop(block) for block in blocks if block in unplaced]
            rows.append(RuleRow(document, line, words, own, _states_of(own)))
        for check in unplaced.values():
            rows.append(RuleRow(document, check.line, check.rule, [check], _states_of([check])))
    return rows


def _checks_by_block(dashboard: Dashboard) -> dict[str, dict[int, CheckStatus]]:
    """For each document, its checks by the lines of their blocks."""
    checks: dict[str, dict[int, CheckStatus]] = defaultdict(dict)
    if not dashboard.catalog.has_checks:
        return checks

    rulebook = Rulebook(dashboard.catalog, dashboard.scope.cache, with_drafts=True)
    for document, bad, _ in rulebook.faults:
        checks[document.path][bad.line] = CheckStatus(
            bad.id, "invalid", NO_RULE, bad.line, bad.reason, [], []
        )

    violations = violations_by_check(dashboard)
    exceptions = exceptions_by_check(dashboard)
    warnings = {(each.path, each.line): each.message for each in check_findings(dashboard.scope)}
    for check in rulebook.checks:
        for document, definition in check.copies:
            state = "checked"
            note = warnings.get((document.path, definition.line), "")
            if document.status == "draft":
                state = "unchecked"
                note = "it does not run while its document is a draft"
            elif not note and definition.subject in NOT_RUN_BECAUSE:
                note = f"it finds nothing here, since {NOT_RUN_BECAUSE[definition.subject]}"
            key = (document.path, definition.id)
            checks[document.path][definition.line] = CheckStatus(
                id=definition.id,
                state=state,
                rule=definition.rule.text,
                line=definition.rule.line,
                note=note,
                violations=violations.get(key, []),
                exceptions=exceptions.get(key, []),
            )
    return checks


def _states_of(checks: list[CheckStatus]) -> list[str]:
    states = set()
    for check in checks:
        states.add(check.state)
        if check.violations:
            states.add("violated")
        if check.exceptions:
            states.add("excepted")
    if "checked" not in states:
        states.add("unchecked")
    return sorted(states, key=RULE_STATES.index)


def _rank(row: RuleRow) -> tuple[int, bool, str, list[str], int]:
    return (
        RULE_STATES.index(row.states[0]),
        row.document.is_rule_file,
        row.document.path,
        row.states,
        row.line,
    )
