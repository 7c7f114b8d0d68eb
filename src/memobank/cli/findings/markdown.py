"""Findings as Markdown tables, for a job's summary or a comment."""

import re

from memobank.base.findings import Report
from memobank.base.text import plural
from memobank.cli.findings.annotations import Annotation, annotations, notes, worst_first
from memobank.cli.findings.topics import HEADINGS

CODE_SPAN = re.compile(r"`([^`\n]+)`")
MARKUP_CHARACTER = re.compile(r"[\\`*_\[\]<>|&~@#]")
TABLE_HEADER = ("| Finding | Where | What |", "|---|---|---|")
MOST_BYTES = 1_000_000  # GitHub drops a job's summary that is over 1 MiB


def render(report: Report) -> str:
    """One table for each of a reviewer's questions, worst first."""
    lines = ["## memobank"]
    for note in notes(report):
        lines += ["", f"> {_prose(note)}"]
    found = worst_first(annotations(report, start=report.root))
    if not found:
        lines += ["", "No findings."]

    size = len("\n".join(lines).encode(errors="replace"))
    topic = ""
    for number, annotation in enumerate(found):
        heading = (
            ["", f"### {HEADINGS[annotation.topic]}", "", *TABLE_HEADER] if annotation.topic != topic else []
        )
        text = "\n".join([*heading, _row(annotation)])
        size += len(text.encode(errors="replace")) + 1
        if size > MOST_BYTES:
            lines += [
                "",
                f"There was no room for {plural(len(found) - number, 'more finding')}. `--json` has all.",
            ]
            break
        lines.append(text)
        topic = annotation.topic
    return "\n".join(lines)


def _row(annotation: Annotation) -> str:
    pieces = [_prose(annotation.message), *map(_code_span, annotation.excerpts)]
    if annotation.owner:
        pieces.append(f"owner: {_code_span(annotation.owner)}")
    place = _code_span(f"{annotation.path}:{annotation.line}")
    return f"| {annotation.code} | {place} | {'<br>'.join(pieces)} |"


def _code_span(text: str) -> str:
    inner = " ".join(text.splitlines()).replace("|", "\\|")
    backtick_runs = re.findall("`+", text)
    if not backtick_runs:
        return f"`{inner}`"
    fence = max(backtick_runs, key=len) + "`"
    return f"{fence} {inner} {fence}"


def _prose(text: str) -> str:
    """Keep our own code spans as Markdown, and escape everything else."""
    pieces = []
    for number, piece in enumerate(CODE_SPAN.split(text)):
        is_code = number % 2 == 1
        if is_code:
            pieces.append(_code_span(piece))
        else:
            pieces.append(MARKUP_CHARACTER.sub(r"\\\g<0>", piece))
    return "<br>".join("".join(pieces).splitlines())
