"""Findings as GitHub's workflow commands, which annotate a pull request."""

from memobank.cli.findings.annotations import annotations
from memobank.model.finding import Report


def commands(report: Report) -> list[str]:
    lines = []
    for annotation in annotations(report, start=report.repository):
        file = _property(annotation.path)
        title = _property(f"memobank {annotation.code}")
        message = _message(annotation.message)
        lines.append(f"::{annotation.level} file={file},line={annotation.line},title={title}::{message}")
    for note in report.notes():
        lines.append(f"::warning title=memobank::{_message(note)}")
    return lines


def _message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _message(text).replace(":", "%3A").replace(",", "%2C")
