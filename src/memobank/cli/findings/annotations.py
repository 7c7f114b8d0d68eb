"""What the formats for CI share: each finding as one message at one line."""

from typing import NamedTuple

from memobank.model.finding import Report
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
        found.append(Annotation(finding.level, finding.code, path, line or 1, message))
    return found


def notes(report: Report) -> list[str]:
    """List what could not be checked, each thing as one line."""
    return [one_line(note) for note in report.notes()]
