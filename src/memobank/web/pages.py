"""The figures of the Overview page.

MERGED The Overview and the lists. The site and the one-file report share them, and differ in their links.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from memobank.audit.backlog import rank_uncovered
from memobank.audit.coverage import SourceFile
from memobank.base.dates import today
from memobank.base.errors import MemobankError
from memobank.base.findings import STATES_WORST_FIRST
from memobank.base.replies import BacklogReport
from memobank.drift.findings import blind_spot_notes
from memobank.project import Workspace
from memobank.web.dashboard import Dashboard, unreadable_files
from memobank.web.document_page import articles
from memobank.web.findings import exhibit_of, finding_rows
from memobank.web.links import Links
from memobank.web.lists import choices_in, listed_documents, tiles_of
from memobank.web.rendering import NOT_FOUND_EXIT_CODE, View, Visit, render
from memobank.web.rules import rule_groups, rule_rows

FEW_FINDINGS = 10  # with more, the site loads a row's evidence only when the row opens

TemplateValues = dict[str, object]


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
        files={dashboard.registry.shown(file.path): _state_of_file(file, dashboard) for file in files},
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
            notes.append(f"{dashboard.registry.shown(path)} was not checked: {verdict.unknown}")
    for path in sorted(dashboard.catalog.withheld):
        notes.append(f"{dashboard.registry.shown(path)} is left out of these pages: git does not track it")
    return notes + dashboard.check_result.notes


def report_page(workspace: Workspace) -> str:
    """All the pages as one file."""
    return Pages(Dashboard(workspace), is_one_file=True).report()


class Pages:
    """Each public method gives the HTML of one page."""

    def __init__(self, dashboard: Dashboard, is_one_file: bool) -> None:
        self._dashboard = dashboard
        self._links = Links(is_one_file=is_one_file)

    def overview(self) -> str:
        return self._render("overview", self._overview_values())

    def findings(self) -> str:
        return self._render("findings", self._findings_values())

    def finding(self, name: str) -> str:
        """The evidence for one document."""
        document = self._dashboard.catalog.find(name)
        verdict = self._dashboard.verdicts.get(document.path)
        if verdict is None or verdict.state == "fresh":
            raise MemobankError(f"{document.id} has no finding now.", exit_code=NOT_FOUND_EXIT_CODE)
        return self._render(
            "finding", {"document": document, "exhibit": exhibit_of(verdict, self._dashboard)}
        )

    def rules(self) -> str:
        return self._render("rules", self._rules_values())

    def documents(self) -> str:
        return self._render("documents", self._documents_values())

    def report(self) -> str:
        """All other pages in one."""
        values = self._overview_values()
        values.update(self._findings_values())
        values.update(self._rules_values())
        values.update(self._documents_values())
        values["articles"] = articles(self._dashboard, self._links)
        values["today"] = today()
        return self._render("report", values)

    def _overview_values(self) -> TemplateValues:
        overview = overview_of(self._dashboard)
        return {
            "overview": overview,
            "file_counts": Counter(overview.files.values()),
            "tiles_with_findings": tiles_of(overview.folders_with_findings),
        }

    def _findings_values(self) -> TemplateValues:
        findings = finding_rows(self._dashboard)
        verdicts = [row.verdict for row in findings.documents if row.verdict]
        exhibits = {}
        if self._links.is_one_file or len(verdicts) <= FEW_FINDINGS:
            exhibits = {each.document.path: exhibit_of(each, self._dashboard) for each in verdicts}
        return {
            "findings": findings,
            "finding_choices": choices_in(findings.facets()),
            "exhibits": exhibits,
            "judged": len(self._dashboard.verdicts),
            "check_notes": self._dashboard.check_result.notes,
        }

    def _rules_values(self) -> TemplateValues:
        groups = rule_groups(self._dashboard)
        return {
            "rule_groups": groups,
            "rule_count": sum(len(group.rules) for group in groups),
            "rule_choices": choices_in([group.facets for group in groups]),
            "check_notes": self._dashboard.check_result.notes,
            "faults": self._dashboard.catalog.faults,
        }

    def _documents_values(self) -> TemplateValues:
        rows = listed_documents(self._dashboard)
        return {
            "documents": rows,
            "document_choices": choices_in([row.facets for row in rows]),
            "faults": self._dashboard.catalog.faults,
        }

    def _render(self, template: str, values: TemplateValues) -> str:
        return render(template, self._dashboard.registry, values, self._links)


def _view_of(page: Callable[[Pages], str]) -> View:
    return lambda visit: visit.project.read(_site_page, page)


def _finding(visit: Visit) -> str:
    return visit.project.read(_site_page, lambda pages: pages.finding(visit.query.get("id", "")))


def _site_page(workspace: Workspace, page: Callable[[Pages], str]) -> str:
    return page(Pages(Dashboard(workspace), is_one_file=False))


VIEWS = {
    "/": _view_of(Pages.overview),
    "/findings": _view_of(Pages.findings),
    "/finding": _finding,
    "/rules": _view_of(Pages.rules),
    "/documents": _view_of(Pages.documents),
}
