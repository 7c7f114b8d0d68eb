"""The Overview page, and the one-file report that opens with it."""

from collections import Counter

from memobank.audit.backlog import rank_uncovered
from memobank.audit.coverage import SourceFile
from memobank.base.dates import today
from memobank.base.findings import STATES_WORST_FIRST
from memobank.drift.findings import blind_spot_notes
from memobank.project import Workspace
from memobank.web.dashboard import Dashboard
from memobank.web.document_page import articles, documents_values
from memobank.web.findings_page import finding_rows, findings_values
from memobank.web.links import Links, LinkTargets
from memobank.web.lists import tiles_of
from memobank.web.rendering import TemplateValues, render
from memobank.web.rules_page import rule_rows, rules_values


def overview_page(workspace: Workspace) -> str:
    return render("overview", workspace.registry, _overview_values(Dashboard(workspace)))


def report_page(workspace: Workspace) -> str:
    """The Overview, the lists and every document, as one file."""
    dashboard = Dashboard(workspace)
    links = Links(is_one_file=True)
    values = {
        **_overview_values(dashboard),
        **findings_values(dashboard, with_all_evidence=True),
        **rules_values(dashboard, links),
        **documents_values(dashboard),
        "articles": articles(list(dashboard.catalog), dashboard, LinkTargets(dashboard.files, links)),
        "today": today(),
    }
    return render("report", workspace.registry, values, links)


def _overview_values(dashboard: Dashboard) -> TemplateValues:
    files = dashboard.source_files
    file_states = {dashboard.registry.shown(file.path): _state_of_file(file, dashboard) for file in files}
    backlog = rank_uncovered(dashboard.scope, files)
    documents = Counter(verdict.state for verdict in dashboard.verdicts.values())
    documents["unknown"] += len(dashboard.unreadable_files)
    rules = rule_rows(dashboard)
    with_findings = {folder for facets in finding_rows(dashboard).facets() for folder in facets.folders}
    return {
        "file_states": file_states,
        "file_counts": Counter(file_states.values()),
        "document_counts": {state: documents[state] for state in STATES_WORST_FIRST},
        "rule_count": len(rules),
        "rules_by_state": Counter(
            state for rule in rules for state in rule.states
        ),  # a rule may have several
        "violation_count": len(dashboard.violations),
        "tiles_with_findings": tiles_of(with_findings),
        "backlog": backlog,
        "overview_notes": [*_what_was_not_checked(dashboard), *backlog["notes"]],
    }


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
            notes.append(f"{dashboard.registry.shown(path)} was not checked: {verdict.unknown}")
    for path in sorted(dashboard.catalog.withheld):
        notes.append(f"{dashboard.registry.shown(path)} is left out of these pages: git does not track it")
    return notes + dashboard.check_notes
