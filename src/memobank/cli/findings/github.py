"""Findings as GitHub's workflow commands, which annotate a pull request."""

from memobank.cli.findings.annotations import annotations, notes
from memobank.model.finding import Report
from memobank.support.text import one_line


def commands(report: Report) -> list[str]:
    lines = []
    for annotation in annotations(report, start=report.repository):
        file = _property(annotation.path)
        title = _property(f"memobank {annotation.code}")
        message = _message(f"{annotation.message}\n{annotation.excerpt}".rstrip("\n"))
        lines.append(f"::{annotation.level} file={file},line={annotation.line},title={title}::{message}")
    for note in notes(report):
        lines.append(f"::warning title=memobank::{_message(note)}")
    return lines


def _message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    """GitHub has escapes for the two usual line breaks. `one_line` takes care of the others."""
    return one_line(_message(text)).replace(":", "%3A").replace(",", "%2C")
