"""The figures of the Overview page."""

from collections import Counter
from typing import NamedTuple

from memobank.checks.coverage.backlog import rank_uncovered
from memobank.checks.coverage.source_files import SourceFile
from memobank.checks.drift.blind_spots import blind_spot_notes
from memobank.model.finding import STATES_WORST_FIRST
from memobank.model.replies import BacklogReport
from memobank.queries.dashboard.base import Dashboard
from memobank.queries.dashboard.findings import finding_rows
from memobank.queries.dashboard.rules import rule_rows
from memobank.queries.dashboard.unchecked import unreadable_files


class Overview(NamedTuple):
    files: dict[str, str]  # each source file's state: fresh, stale, unknown or uncovered
    documents: dict[str, int]  # how many are in each state
    rules: int
    rules_by_state: Counter[str]  # a rule can be in several
    violations: int
    folders_with_findings: set[str]  # as `Facets` has them
    backlog: BacklogReport
    notes: list[str]


def overview_of(dashboard: Dashboard) -> Overview:
    files = dashboard.source_files
    wanted = rank_uncovered(dashboard.scope, files)
    documents = Counter(verdict.state for verdict in dashboard.verdicts.values())
    documents["unknown"] += len(unreadable_files(dashboard.catalog))
    rules = rule_rows(dashboard)
    findings = finding_rows(dashboard)
    return Overview(
        files={dashboard.island.shown(file.path): _state_of_file(file, dashboard) for file in files},
        documents={state: documents[state] for state in STATES_WORST_FIRST},
        rules=len(rules),
        rules_by_state=Counter(state for rule in rules for state in rule.states),
        violations=len(dashboard.check_result.findings),
        folders_with_findings={folder for facets in findings.facets() for folder in facets.folders},
        backlog=wanted,
        notes=[*_what_was_not_checked(dashboard), *wanted["notes"]],
    )


def _state_of_file(file: SourceFile, dashboard: Dashboard) -> str:
    states = {dashboard.state_of(document) for document in file.covering}
    if not states:
        return "uncovered"
    if states - {"fresh", "unknown"}:
        return "stale"
    return "unknown" if "unknown" in states else "fresh"


def _what_was_not_checked(dashboard: Dashboard) -> list[str]:
    notes = blind_spot_notes(dashboard.scope)
    for path, verdict in dashboard.verdicts.items():
        if verdict.unknown:
            notes.append(f"{dashboard.island.shown(path)} was not checked: {verdict.unknown}")
    for path in sorted(dashboard.catalog.withheld):
        notes.append(f"{dashboard.island.shown(path)} is left out of these pages: git does not track it")
    return notes + dashboard.check_result.notes
