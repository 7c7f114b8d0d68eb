"""The Findings page: a row for each violation, and for each document that is not fresh.

A row is quick to make. Its evidence, which shows the document's lines beside the code that changed, is slow.
Wherever the evidence is cut short, it says how much is missing.
"""

from collections import defaultdict
from functools import cache

from memobank.base.errors import MemobankError
from memobank.base.findings import Finding, Step, Touch, Violation
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import DocumentText
from memobank.documents.rules.extract import binding_sections
from memobank.drift.diffs import cut_after, diff_lines, hunk_of, split_hunks
from memobank.drift.findings import finding_of, summary_of_changed
from memobank.drift.verdict import RealChange, Verdict, worst_first
from memobank.project import Workspace
from memobank.web.dashboard import NOT_QUOTED, CodeLine, Dashboard
from memobank.web.lists import Facets, choices_in
from memobank.web.rendering import NOT_FOUND_EXIT_CODE, TemplateValues, render
from memobank.web.rules_page import plain_words

FEW_FINDINGS = 10  # with more, the site loads a row's evidence only when the row opens
NAMES_IN_SUMMARY = 2

MOST_TOUCHED_RULES = 20
HUNKS_PER_RULE = 3
FILES_DIFFED = 3
LINES_PER_DIFF = 40
LONGEST_DIFF_LINE = 300
RULE_LINES = 12


class ViolationRow(NamedTuple):
    """The places where one file breaks one rule."""

    first: Violation
    rule_words: str
    places: list[CodeLine]
    steps: tuple[Step, ...]
    facets: Facets


class DocumentRow(NamedTuple):
    """A document that is not fresh."""

    path: str
    title: str
    summary: str
    words: str  # what else the text filter finds it by
    facets: Facets
    verdict: Verdict | None  # None if the file could not be read


class FindingRows(NamedTuple):
    violations: list[ViolationRow]
    documents: list[DocumentRow]

    def facets(self) -> list[Facets]:
        return [row.facets for row in self.violations] + [row.facets for row in self.documents]


def findings_page(workspace: Workspace) -> str:
    return render("findings", "Findings", workspace.registry, findings_values(Dashboard(workspace)))


def evidence_page(workspace: Workspace, name: str) -> str:
    dashboard = Dashboard(workspace)
    document = dashboard.catalog.find(name)
    verdict = dashboard.verdicts.get(document.path)
    if verdict is None or verdict.state == "fresh":
        raise MemobankError(f"{document.id} has no finding now.", exit_code=NOT_FOUND_EXIT_CODE)
    evidence = _EvidenceBuilder(verdict, dashboard).build()
    return render("finding", document.title, workspace.registry, {"evidence": evidence})


def findings_values(dashboard: Dashboard, *, with_all_evidence: bool = False) -> TemplateValues:
    findings = finding_rows(dashboard)
    verdicts = [row.verdict for row in findings.documents if row.verdict]
    evidence = {}
    if with_all_evidence or len(verdicts) <= FEW_FINDINGS:
        evidence = {each.document.path: _EvidenceBuilder(each, dashboard).build() for each in verdicts}
    return {
        "findings": findings,
        "finding_choices": choices_in(findings.facets()),
        "evidence_by_path": evidence,
        "folder_index": dashboard.folders,
        "judged": len(dashboard.verdicts),
        "check_notes": dashboard.check_notes,
    }


def finding_rows(dashboard: Dashboard) -> FindingRows:
    """A document that was not checked comes before those that drifted: anything may be wrong with it."""
    verdicts = worst_first(list(dashboard.verdicts.values()))
    verdicts.sort(key=lambda verdict: verdict.state != "unknown")

    documents = [_unreadable_row(fault, dashboard) for fault in dashboard.unreadable_files]
    documents += [_verdict_row(verdict, dashboard) for verdict in verdicts]
    return FindingRows(_violation_rows(dashboard), documents)


def _violation_rows(dashboard: Dashboard) -> list[ViolationRow]:
    by_check_and_file = defaultdict(list)
    steps = {}
    for finding in dashboard.check_result.findings:
        if isinstance(finding.facts, Violation):
            key = (finding.facts.check_id, finding.path)
            by_check_and_file[key].append(finding.facts)
            steps[key] = finding.steps

    rows = []
    for key, violations in by_check_and_file.items():
        first = violations[0]
        places = [dashboard.code_line(each.path, each.line, each.text) for each in violations]
        folders = dashboard.folders.holding([first.path])
        facets = Facets(["violation"], dashboard.owners_of(first.rule.path), folders)
        rows.append(ViolationRow(first, plain_words(first.rule.text), places, steps[key], facets))
    return rows


def _unreadable_row(fault: Finding, dashboard: Dashboard) -> DocumentRow:
    cause = f"line {fault.line}: {fault.message}" if fault.line else fault.message
    facets = Facets(["unknown"], dashboard.owners_of(fault.path), dashboard.folders.holding([fault.path]))
    title = dashboard.registry.shown(fault.path)
    return DocumentRow(fault.path, title, _not_checked(cause), words="", facets=facets, verdict=None)


def _verdict_row(verdict: Verdict, dashboard: Dashboard) -> DocumentRow:
    document = verdict.document
    files = [document.path, *(change.path for change in verdict.changes)]
    files += [reference.path for reference in verdict.broken if reference.path]
    folders = dashboard.folders.holding(files) | dashboard.folders.governed_by(document)
    facets = Facets([verdict.state], dashboard.owners_of(document.path), folders)

    words = [*map(dashboard.registry.shown, files)]
    words += [reference.text for reference in verdict.broken]
    words += [evidence.name for evidence in verdict.evidence]
    summary = _summary(verdict, dashboard)
    return DocumentRow(document.path, document.title, summary, " ".join(words), facets, verdict)


def _summary(verdict: Verdict, dashboard: Dashboard) -> str:
    if verdict.broken:
        names = list(dict.fromkeys(f"`{reference.text}`" for reference in verdict.broken))
        if len(names) > NAMES_IN_SUMMARY:
            names[NAMES_IN_SUMMARY:] = ["..."]
        return f"{plural(len(verdict.broken), 'broken reference')}: {', '.join(names)}"
    if verdict.changes:
        changed = [dashboard.registry.shown(change.path) for change in verdict.changes]
        return summary_of_changed(changed, NAMES_IN_SUMMARY)
    if verdict.is_expired:
        return f"It was valid until {verdict.document.valid_until}"
    return _not_checked(verdict.unknown)


def _not_checked(cause: str) -> str:
    return f"It was not checked: {cause}"


class Diff(NamedTuple):
    path: str
    line: int | None  # in the file as it is now
    lines: list[str]
    has_page: bool  # whether the file is there to link to


class SideBySide(NamedTuple):
    """Some lines of the document, beside some changes."""

    lines: list[tuple[int, str]]  # each with its number
    lines_cut: int
    diffs: list[Diff]
    diffs_cut: int


class Evidence(NamedTuple):
    finding: Finding
    touched: list[SideBySide]  # one for each rule that cites what changed
    touched_cut: int
    rest: SideBySide


class _EvidenceBuilder:
    def __init__(self, verdict: Verdict, dashboard: Dashboard) -> None:
        self._verdict = dashboard.judge.with_touches(verdict)
        self._dashboard = dashboard
        self._changes = {change.path: change for change in verdict.changes}
        self._text = DocumentText(verdict.document, dashboard.catalog)
        raw = (self._text.raw() or b"").decode("utf-8-sig", errors="replace")
        self._document_lines = dict(enumerate(raw.replace("\r\n", "\n").split("\n"), 1))
        self._diff_of = cache(self._read_diff)

    def build(self) -> Evidence:
        by_rule = defaultdict(list)
        for touch in self._verdict.touched:
            by_rule[touch.line].append(touch)
        touched = [self._touched_pair(touches) for touches in list(by_rule.values())[:MOST_TOUCHED_RULES]]

        finding = finding_of(self._verdict, self._dashboard.judge)
        return Evidence(finding, touched, len(by_rule) - len(touched), self._rest(finding, touched))

    def _touched_pair(self, touches: list[Touch]) -> SideBySide:
        diffs: list[Diff] = []
        for touch in touches:
            lines = self._diff_of(touch.path)
            hunk = hunk_of(touch, lines) or cut_after(lines, LINES_PER_DIFF)
            diff = self._diff(self._changes[touch.path], touch.code_line, hunk)
            if all((other.path, other.lines) != (diff.path, diff.lines) for other in diffs):
                diffs.append(diff)

        first = touches[0]
        rule = first.rule or self._document_lines.get(first.line, "")
        return SideBySide([(first.line, rule)], 0, diffs[:HUNKS_PER_RULE], len(diffs[HUNKS_PER_RULE:]))

    def _rest(self, finding: Finding, touched: list[SideBySide]) -> SideBySide:
        """What the touched rules do not show."""
        lines = self._other_lines(finding, touched)
        shown_hunks = {(diff.path, diff.lines[0]) for pair in touched for diff in pair.diffs}
        with_evidence = {evidence.path for evidence in self._verdict.evidence}
        shown_whole = {path for path, _ in shown_hunks if not self._other_hunks(path, shown_hunks)}
        changes = [change for change in self._verdict.changes if change.path not in shown_whole]
        changes.sort(key=lambda change: change.path not in with_evidence)

        diffs = []
        for change in changes[:FILES_DIFFED]:
            other_hunks = self._other_hunks(change.path, shown_hunks)
            diffs.append(self._diff(change, None, cut_after(other_hunks, LINES_PER_DIFF)))
        return SideBySide(lines[:RULE_LINES], len(lines[RULE_LINES:]), diffs, len(changes[FILES_DIFFED:]))

    def _other_lines(self, finding: Finding, touched: list[SideBySide]) -> list[tuple[int, str]]:
        """The lines that the finding is about. If it names none, the Restrictions."""
        shown = {number for pair in touched for number, _ in pair.lines}
        numbers = sorted({detail.line for detail in finding.details} - shown - {1})
        if self._verdict.changes and not numbers and not touched:
            for section in binding_sections(self._verdict.document, self._text.outline()):
                numbers += range(section.line, section.end)
        numbered = [(number, self._document_lines.get(number, "")) for number in numbers]
        return [(number, line) for number, line in numbered if line.strip()]

    def _other_hunks(self, path: str, shown_hunks: set[tuple[str, str]]) -> list[str]:
        """The hunks that change a cited name come first."""
        lines = self._diff_of(path)
        hunks = split_hunks(lines) or [lines]  # a diff that cannot be shown is a line that says why
        hunks = [hunk for hunk in hunks if (path, hunk[0]) not in shown_hunks]

        names = [evidence.name for evidence in self._verdict.evidence]
        names += [reference.text for reference in self._verdict.broken]
        hunks.sort(key=lambda hunk: not _changes_a_name(hunk, names))
        return [line for hunk in hunks for line in hunk]

    def _diff(self, change: RealChange, line: int | None, lines: list[str]) -> Diff:
        has_page = change.new is not None and self._dashboard.may_quote(change.path)
        return Diff(change.path, line, [_cut_line(each) for each in lines], has_page)

    def _read_diff(self, path: str) -> list[str]:
        if not self._dashboard.may_quote(path):
            return [NOT_QUOTED]
        return diff_lines(self._changes[path], self._dashboard.judge.contents, self._dashboard.registry)


def _changes_a_name(hunk: list[str], names: list[str]) -> bool:
    changed = "\n".join(line for line in hunk if line.startswith(("+", "-")))
    return any(name in changed for name in names)


def _cut_line(line: str) -> str:
    if len(line) <= LONGEST_DIFF_LINE:
        return line
    return f"{line[:LONGEST_DIFF_LINE]}... {plural(len(line) - LONGEST_DIFF_LINE, 'character')} cut"
