"""Findings as GitHub's workflow commands, which annotate a pull request."""

from collections import Counter

from memobank.base.findings import Report
from memobank.base.text import one_line, plural
from memobank.cli.findings.annotations import Annotation, annotations, notes, with_owner, worst_first

SHOWN_OF_A_LEVEL = 10  # by GitHub, for each step; the rest are only in the log
NOTES_AHEAD = 3


def commands(report: Report) -> list[str]:
    """Where GitHub would cut some, the worst come first, and so does what could not be checked."""
    found = annotations(report, start=report.repository)
    could_not = [f"::warning title=memobank::{_message(note)}" for note in notes(report)]
    counts = Counter(annotation.level for annotation in found) + Counter(warning=len(could_not))
    cut = [plural(count, level) for level, count in counts.items() if count > SHOWN_OF_A_LEVEL]
    if not cut:
        return [*map(_command, found), *could_not]

    remark = f"GitHub shows only the first {SHOWN_OF_A_LEVEL} of {' and '.join(cut)}; the log has all"
    ahead = could_not[:NOTES_AHEAD]
    shown = _worst_that_fit(found, taken=Counter(notice=1, warning=len(ahead)))
    ordered = sorted(found, key=lambda annotation: annotation not in shown)
    return [f"::notice title=memobank::{remark}", *ahead, *map(_command, ordered), *could_not[NOTES_AHEAD:]]


def _worst_that_fit(found: list[Annotation], taken: Counter[str]) -> set[Annotation]:
    """`taken` counts the places of each level that other lines have."""
    chosen = set()
    for annotation in worst_first(found):
        if taken[annotation.level] < SHOWN_OF_A_LEVEL:
            taken[annotation.level] += 1
            chosen.add(annotation)
    return chosen


def _command(annotation: Annotation) -> str:
    file = _property(annotation.path)
    title = _property(f"memobank {annotation.code}")
    message = _message("\n".join([with_owner(annotation), *annotation.excerpts]))
    return f"::{annotation.level} file={file},line={annotation.line},title={title}::{message}"


def _message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    """GitHub has escapes for the two usual line breaks. `one_line` takes care of the others."""
    return one_line(_message(text)).replace(":", "%3A").replace(",", "%2C")
