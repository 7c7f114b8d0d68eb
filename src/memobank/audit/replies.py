"""The JSON forms of a report, and of the index of documents."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from memobank.audit.owners import written_owner
from memobank.base.findings import (
    AllowedViolation,
    CheckChange,
    CoverageFacts,
    DriftFacts,
    Finding,
    Report,
    ReviewFacts,
    RuleChange,
    UncheckedFile,
    Violation,
)
from memobank.base.replies import (
    AllowedRow,
    CheckChangeRow,
    CheckReport,
    CoverageReport,
    DetailRow,
    DriftReport,
    DriftRow,
    EvidenceRow,
    ProblemRow,
    ReferenceRow,
    RuleChangeRow,
    TouchRow,
    UncheckedRow,
    ValidationReport,
    ViolationRow,
)
from memobank.context.replies import pointer
from memobank.documents.document import HANDLE_KEYS
from memobank.project import Workspace

Row = TypeVar("Row", DriftRow, RuleChangeRow, ViolationRow)

INDEX_VERSION = 1


def check_report(report: Report) -> CheckReport:
    violations: list[ViolationRow] = []
    reminders: list[ViolationRow] = []
    unchecked = []
    rule_changes = []
    reviewed = []
    for finding in (*report.findings(), *report.reminders()):
        facts = finding.facts
        if isinstance(facts, Violation):
            (violation,) = violation_rows([facts], report.shown)
            rows = reminders if facts.is_reminder else violations
            rows.append(_with_owner(violation, finding, report))
        elif isinstance(facts, UncheckedFile):
            unchecked.append(facts)
        elif isinstance(facts, RuleChange):
            row = RuleChangeRow(document=facts.document_id, change=facts.change, text=facts.text)
            if facts.checks:
                row["checks"] = [_check_change_row(change, report) for change in facts.checks]
            rule_changes.append(_with_owner(row, finding, report))
        elif isinstance(facts, ReviewFacts):
            reviewed.append(facts.document_id)

    return CheckReport(
        problems=validation_report(report)["problems"],
        violations=violations,
        unchecked=[
            UncheckedRow(path=report.shown(file.path), checks=list(file.check_ids), reason=file.reason)
            for file in unchecked
        ],
        reminders=reminders,
        allowed=allowed_rows(report.allowed(), report.shown),
        notes=[*(file.note(report.shown) for file in unchecked), *report.notes()],
        coverage=coverage_report(report),
        drift=drift_report(report),
        rule_changes=rule_changes,
        reviewed=reviewed,
    )


def validation_report(report: Report) -> ValidationReport:
    result = report.results["validation"]
    problems = [_problem_row(finding, report) for finding in result.findings]
    return ValidationReport(problems=problems, documents=result.examined)


def coverage_report(report: Report) -> CoverageReport:
    result = report.results["coverage"]
    drafts = {}
    lost = []
    for finding in result.findings:
        assert isinstance(finding.facts, CoverageFacts)
        if finding.facts.drafts:
            drafts[report.shown(finding.path)] = list(finding.facts.drafts)
        if finding.facts.lost_spec:
            lost.append(report.shown(finding.path))

    return CoverageReport(
        uncovered=[report.shown(finding.path) for finding in result.findings],
        lost=lost,
        source_files=result.examined,
        covered_files=result.examined - len(result.findings),
        drafts=drafts,
        notes=result.notes,
    )


def drift_report(report: Report) -> DriftReport:
    result = report.results["drift"]
    rows = [_drift_row(finding, report) for finding in result.findings]
    return DriftReport(checked=result.examined, findings=rows, notes=result.notes)


def document_index(workspace: Workspace) -> dict[str, object]:
    """What `validate --index` writes. docs/stored-files.md has the format."""
    catalog = workspace.catalog
    rows = []
    for document in sorted(catalog, key=lambda document: (document.id, document.path)):
        row: dict[str, object] = dict(pointer(document, catalog.registry))
        row["owner"] = written_owner(catalog.content(document)) or None
        row["last_reviewed"] = document.last_reviewed
        row["applies_to"] = document.globs.as_typed()
        for key in HANDLE_KEYS:
            row[key] = [handle.ref for handle in document.handles if handle.key == key]
        rows.append(row)
    return {"version": INDEX_VERSION, "docs": rows}


def violation_rows(violations: Iterable[Violation], shown: Callable[[str], str]) -> list[ViolationRow]:
    rows = []
    for violation in violations:
        row = ViolationRow(
            id=violation.check_id,
            document=violation.rule.document_id,
            rule=violation.rule.text,
            rule_path=shown(violation.rule.path),
            rule_line=violation.rule.line,
            path=shown(violation.path),
            line=violation.line,
            text=violation.text,
        )
        if violation.excerpt:
            row["excerpt"] = violation.excerpt
        rows.append(row)
    return rows


def allowed_rows(allowed: Iterable[AllowedViolation], shown: Callable[[str], str]) -> list[AllowedRow]:
    return [
        AllowedRow(id=each.check_id, path=shown(each.path), line=each.line, reason=each.reason)
        for each in allowed
    ]


def _problem_row(finding: Finding, report: Report) -> ProblemRow:
    return ProblemRow(
        level=finding.level,
        code=finding.code,
        path=report.shown(finding.path),
        line=finding.line,
        message=finding.message,
    )


def _drift_row(finding: Finding, report: Report) -> DriftRow:
    facts = finding.facts
    assert isinstance(facts, DriftFacts)

    references = []
    for broken in facts.broken:
        reference = ReferenceRow(line=broken.line, text=broken.text)
        if broken.moved_to:
            reference["moved_to"] = report.shown(broken.moved_to)
        references.append(reference)

    evidence = []
    for each in facts.evidence:
        path = report.shown(each.path)
        evidence.append(EvidenceRow(name=each.name, doc_line=each.document_line, path=path, line=each.line))

    row = DriftRow(
        id=facts.document_id,
        path=report.shown(finding.path),
        state=facts.state,
        last_reviewed=facts.last_reviewed,
        changed=[report.shown(path) for path in facts.changed],
        references=references,
        evidence=evidence,
        touched=[
            TouchRow(line=each.line, name=each.name, path=report.shown(each.path)) for each in facts.touched
        ],
        details=[DetailRow(line=detail.line, message=detail.message) for detail in finding.details],
    )
    if report.mode == "staged":
        row["news"] = finding.is_news
    return _with_owner(row, finding, report)


def _with_owner(row: Row, finding: Finding, report: Report) -> Row:
    if report.owner_of(finding):
        row["owner"] = report.owner_of(finding)
    return row


def _check_change_row(change: CheckChange, report: Report) -> CheckChangeRow:
    missed = violation_rows(change.missed, report.shown)
    return CheckChangeRow(
        id=change.id, change=change.what, old=change.old, new=change.new, would_have_found=missed
    )
