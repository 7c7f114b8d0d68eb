"""The Overview page, and the one-file report that opens with it."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import chain

from memobank.audit.backlog import rank_uncovered
from memobank.audit.coverage import SourceFile
from memobank.audit.duplicates import shared_by_files
from memobank.audit.summary import Judged, dead_references, summarize
from memobank.base import paths
from memobank.base.dates import today
from memobank.base.findings import STATES_WORST_FIRST
from memobank.documents.document import Document
from memobank.drift.findings import blind_spot_notes
from memobank.project import Workspace
from memobank.web.dashboard import Dashboard
from memobank.web.document_page import articles, documents_values
from memobank.web.findings_page import finding_rows, findings_values
from memobank.web.links import Links, LinkTargets
from memobank.web.rendering import TemplateValues, render
from memobank.web.rules_page import rule_rows, rules_values
from memobank.web.treemap import STATE_WORDS, tiles_of


def overview_page(workspace: Workspace) -> str:
    return render("overview", "Overview", workspace.registry, _overview_values(Dashboard(workspace)))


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
    return render("report", f"Specs on {today()}", workspace.registry, values, links)


def _overview_values(dashboard: Dashboard) -> TemplateValues:
    files = dashboard.source_files
    shown = dashboard.registry.shown
    near = cache(lambda folder: dashboard.catalog.near([folder]))
    file_states = {shown(file.path): _state_of_file(file, dashboard, near) for file in files}
    backlog = rank_uncovered(dashboard.scope, files)
    documents = Counter(verdict.state for verdict in dashboard.verdicts.values())
    documents["unknown"] += len(dashboard.unreadable_files)
    rules = rule_rows(dashboard) if dashboard.catalog.has_checks else []
    with_findings = {folder for facets in finding_rows(dashboard).facets() for folder in facets.folders}
    return {
        "file_states": file_states,
        "state_words": STATE_WORDS,
        "file_counts": Counter(file_states.values()),
        "document_counts": {state: documents[state] for state in STATES_WORST_FIRST},
        "invalid_rules": sum("invalid" in rule.states for rule in rules),
        "violated_files": [shown(violation.path) for violation in dashboard.violations],
        **_audit_values(dashboard),
        "tiles_with_findings": tiles_of(with_findings),
        "backlog": backlog,
        "overview_notes": [*_what_was_not_checked(dashboard), *backlog["notes"]],
    }


def _audit_values(dashboard: Dashboard) -> TemplateValues:
    judged = Judged(list(dashboard.verdicts.values()), dashboard.check_result, dashboard.source_files)
    audit = summarize(dashboard.scope, dashboard.judge, judged)
    withheld = set(map(dashboard.registry.shown, dashboard.catalog.withheld))
    audit["unloaded"] = [row for row in audit["unloaded"] if row["path"] not in withheld]
    return {
        "audit": audit,
        "dead_references": [(row["path"], dead_references(row)) for row in audit["broken"]],
        "shared_rules": shared_by_files(audit["duplicates"]),
        "document_paths": set(map(dashboard.registry.shown, dashboard.catalog.paths)),
    }


def _state_of_file(file: SourceFile, dashboard: Dashboard, near: Callable[[str], list[Document]]) -> str:
    """`near` gives the documents that may govern the files of a folder."""
    states = {dashboard.state_of(document) for document in file.covering}
    if not states:
        documents = chain(near(paths.parent(file.path)), dashboard.catalog.at(file.path))
        is_ruled = any(each.governs(file.path) for each in documents if each.is_rule_file or each.shared)
        return "ruled" if is_ruled else "uncovered"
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
