"""The same findings for CI: GitHub annotations, SARIF and Markdown."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from memobank import __version__
from memobank.checks.drift import next_step
from memobank.cli.findings_text import changed_summary, draft_note
from memobank.model.replies import CoverageReport, DriftReport, ProblemEntry


class Note(NamedTuple):
    level: str
    rule: str
    path: str
    line: int
    message: str


def problem_notes(problems: list[ProblemEntry]) -> list[Note]:
    return [Note(p["level"], p["code"], p["path"], p["line"] or 1, p["message"]) for p in problems]


def coverage_notes(report: CoverageReport) -> list[Note]:
    return [
        Note("warning", "uncovered", path, 1, f"{path} has no governing spec{draft_note(report, path)}")
        for path in report["uncovered"]
    ]


def drift_notes(report: DriftReport) -> list[Note]:
    notes = []
    for finding in report["findings"]:
        changed = f": {changed_summary(finding['changed'], 20)}" if finding["changed"] else ""
        details = finding["details"]
        lines = [
            f"{finding['id']} is {finding['state']}{changed}",
            *(d["message"] for d in details),
            next_step(finding),
        ]
        line = details[0]["line"] if details else 1
        notes.append(Note("warning", finding["state"], finding["path"], line, "\n".join(filter(None, lines))))
    return notes


def github(notes: list[Note], caveats: list[str], in_repository: Callable[[str], str]) -> Iterator[str]:
    for note in notes:
        place = f"file={_property(in_repository(note.path))},line={note.line}"
        yield f"::{note.level} {place},title={_property(f'memobank {note.rule}')}::{_data(note.message)}"
    yield from (f"::warning title=memobank::{_data(caveat)}" for caveat in caveats)


def sarif(notes: list[Note], caveats: list[str], in_repository: Callable[[str], str]) -> dict[str, Any]:
    results = [
        {
            "ruleId": note.rule,
            "level": note.level,
            "message": {"text": note.message},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {
                            "uri": quote(os.fsencode(in_repository(note.path))),
                            "uriBaseId": "%SRCROOT%",
                        },
                        "region": {"startLine": note.line},
                    }
                }
            ],
        }
        for note in notes
    ]
    rules = [{"id": rule} for rule in sorted({note.rule for note in notes})]
    notifications = [{"level": "warning", "message": {"text": caveat}} for caveat in caveats]
    run = {
        "tool": {"driver": {"name": "memobank", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def markdown(notes: list[Note], caveats: list[str]) -> Iterator[str]:
    yield "## memobank\n"
    if notes:
        yield "| Finding | Where | What |\n|---|---|---|"
        yield from (f"| {n.rule} | {_code(f'{n.path}:{n.line}')} | {_prose(n.message)} |" for n in notes)
    else:
        yield "No findings."
    yield from (f"\n> {_prose(caveat)}" for caveat in caveats)


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    inner = " ".join(text.splitlines()).replace("|", "\\|")
    return f"{fence} {inner} {fence}" if "`" in text else f"`{inner}`"


def _prose(text: str) -> str:
    """Keeps our own code spans, and nothing else, as Markdown."""
    pieces = re.split(r"`([^`\n]+)`", text)
    escaped = (
        _code(p) if n % 2 else re.sub(r"[\\`*_\[\]<>|&~@#]", r"\\\g<0>", p) for n, p in enumerate(pieces)
    )
    return "<br>".join("".join(escaped).splitlines())
