"""What the formats for CI share: each finding as one message at one line."""

from typing import NamedTuple

from memobank.model.finding import Report
from memobank.model.violation import Violation
from memobank.support import paths
from memobank.support.text import one_line

# Coverage can have thousands of findings, and GitHub shows only the first few.
LAST_CODES = ("uncovered",)


class Annotation(NamedTuple):
    level: str
    code: str
    path: str
    line: int
    message: str  # it may have several lines
    excerpt: str = ""  # the code that breaks a rule; each format must keep it as text


def annotations(report: Report, start: str) -> list[Annotation]:
    """List the report's findings, with paths from the folder `start`."""
    found = []
    for finding in sorted(report.findings(), key=lambda finding: finding.code in LAST_CODES):
        lines = [finding.message, *(detail.message for detail in finding.details)]
        if finding.advice:
            lines.append(finding.advice)
        message = "\n".join(one_line(line) for line in lines)

        line = finding.details[0].line if finding.details else finding.line
        path = paths.relative(finding.path, start)
        excerpt = one_line(finding.facts.text) if isinstance(finding.facts, Violation) else ""
        found.append(Annotation(finding.level, finding.code, path, line or 1, message, excerpt))

    for allowed in report.allowed():
        message = one_line(f"an exception to the check {allowed.check_id}: {allowed.reason}")
        found.append(
            Annotation("notice", "allowed", paths.relative(allowed.path, start), allowed.line, message)
        )
    return found


def notes(report: Report) -> list[str]:
    """List what could not be checked, each thing as one line."""
    return [one_line(note) for note in report.notes()]
