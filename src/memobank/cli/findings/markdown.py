"""Findings as a Markdown table, for a job's summary or a comment."""

import re

from memobank.cli.findings.annotations import annotations, notes
from memobank.model.finding import Report

CODE_SPAN = re.compile(r"`([^`\n]+)`")
MARKUP_CHARACTER = re.compile(r"[\\`*_\[\]<>|&~@#]")


def render(report: Report) -> str:
    lines = ["## memobank", ""]
    found = annotations(report, start=report.root)
    if found:
        lines += ["| Finding | Where | What |", "|---|---|---|"]
    else:
        lines.append("No findings.")

    for annotation in found:
        place = _code_span(f"{annotation.path}:{annotation.line}")
        what = _prose(annotation.message)
        if annotation.excerpt:
            what += f"<br>{_code_span(annotation.excerpt)}"
        lines.append(f"| {annotation.code} | {place} | {what} |")
    for note in notes(report):
        lines += ["", f"> {_prose(note)}"]
    return "\n".join(lines)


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
