"""What the formats for CI share: each finding as one message at one line."""

from typing import NamedTuple

from memobank.audit.report import topic_of
from memobank.base import paths
from memobank.base.findings import DriftFacts, Finding, Report, Violation
from memobank.base.text import one_line
from memobank.cli.findings.topics import HEADINGS

ONLY_TO_KNOW = ("rule-added", "reviewed")
TOUCHES_SHOWN = 5


class Annotation(NamedTuple):
    topic: str
    level: str
    code: str
    path: str
    line: int
    message: str  # it may have several lines
    excerpts: tuple[str, ...] = ()  # lines of code; each format must keep them as text
    owner: str = ""


def annotations(report: Report, start: str) -> list[Annotation]:
    """List the report's findings, with paths from the folder `start`."""
    # Coverage can have thousands of findings, so they come after the others.
    findings = sorted(report.findings(), key=lambda finding: finding.code == "uncovered")
    found = [_annotation(finding, report, start) for finding in findings]
    for allowed in report.allowed():
        message = one_line(f"an exception to the check {allowed.check_id}: {allowed.reason}")
        path = paths.relative(allowed.path, start)
        owner = one_line(report.owners.get(allowed.rule_path, ""))
        found.append(Annotation("allowed", "notice", "allowed", path, allowed.line, message, owner=owner))
    return found


def worst_first(found: list[Annotation]) -> list[Annotation]:
    topics = list(HEADINGS)
    return sorted(found, key=lambda annotation: topics.index(annotation.topic))


def with_owner(annotation: Annotation) -> str:
    return f"{annotation.message}\nowner: {annotation.owner}" if annotation.owner else annotation.message


def notes(report: Report) -> list[str]:
    """List what could not be checked, each thing as one line."""
    return [one_line(note) for note in report.notes()]


def _annotation(finding: Finding, report: Report, start: str) -> Annotation:
    lines = [finding.message, *(detail.message for detail in finding.details)]
    excerpts: list[str] = []
    if isinstance(finding.facts, Violation):
        excerpts.append(finding.facts.text)
    elif isinstance(finding.facts, DriftFacts):
        touches = finding.facts.touched[:TOUCHES_SHOWN]
        lines += dict.fromkeys(f"line {touch.line} says: {touch.rule}" for touch in touches if touch.rule)
        for touch in touches:
            excerpts += [f"{report.shown(touch.path)}:{touch.code_line}: {code}" for code in touch.code]
    if finding.advice:
        lines.append(finding.advice)

    return Annotation(
        topic=topic_of(finding),
        level="notice" if finding.code in ONLY_TO_KNOW else finding.level,
        code=finding.code,
        path=paths.relative(finding.path, start),
        line=(finding.details[0].line if finding.details else finding.line) or 1,
        message="\n".join(map(one_line, lines)),
        excerpts=tuple(map(one_line, dict.fromkeys(excerpts))),
        owner=one_line(report.owner_of(finding)),
    )
