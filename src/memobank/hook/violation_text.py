"""Violations as a message to the agent. All of it is pure."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from memobank.checks.restrictions.kinds import Kind
from memobank.model.violation import Violation, WrittenRule
from memobank.support import paths
from memobank.support.text import one_line, plural

JUST_MADE = "That tool call broke this project's rules."
STILL_STANDING = "Before you finish: your changes in this conversation still break this project's rules."
DENIED_EDIT = "This edit was not made. It breaks a rule of this project, so a retry is denied too."
ADVICE = (
    "If the task cannot be done within a rule, tell the user. If they agree to an exception,"
    " a comment `memobank: allow {id}: REASON` on the line or the one above records it."
)
PLACES_PER_CHECK = 8
MOST_NOTES = 3


class Wording(NamedTuple):
    shown: Callable[[str], str]
    kinds: Mapping[str, Kind]  # by the id of the check
    room: int  # in characters


def violations_text(
    opening: str, violations: Sequence[Violation], notes: Sequence[str], wording: Wording
) -> str:
    """Write a message. It is empty if there is nothing to say."""
    paragraphs = []
    if violations:
        ids = {violation.check_id for violation in violations}
        advice = ADVICE.format(id=violations[0].check_id if len(ids) == 1 else "CHECK")
        paragraphs = [opening, *_paragraphs_that_fit(violations, wording), advice]
    paragraphs += [f"Note: {one_line(note)}." for note in notes[:MOST_NOTES]]
    return paths.printable("\n\n".join(paragraphs))


def rule_line(check_id: str, rule: WrittenRule, shown: Callable[[str], str]) -> str:
    return one_line(f"Rule ({shown(rule.path)}:{rule.line}, check {check_id}): {rule.text}")


def _paragraphs_that_fit(violations: Sequence[Violation], wording: Wording) -> list[str]:
    by_check: dict[str, list[Violation]] = {}
    for violation in sorted(violations, key=lambda each: (each.check_id, each.path, each.line)):
        by_check.setdefault(violation.check_id, []).append(violation)

    paragraphs: list[str] = []
    room = wording.room
    left_out = 0
    for group in by_check.values():
        paragraph = _paragraph(group, wording)
        if paragraphs and len(paragraph) > room:
            left_out += len(group)
        else:
            paragraphs.append(paragraph)
            room -= len(paragraph)
    if left_out:
        paragraphs.append(
            f"There was no room for {plural(left_out, 'violation')}: `memobank check` lists all."
        )
    return paragraphs


def _paragraph(group: list[Violation], wording: Wording) -> str:
    check_id = group[0].check_id
    lines = [rule_line(check_id, group[0].rule, wording.shown)]
    for violation in group[:PLACES_PER_CHECK]:
        lines.append(one_line(f"- {wording.shown(violation.path)}:{violation.line}: {violation.text}"))
    if len(group) > PLACES_PER_CHECK:
        lines.append(f"- and {len(group) - PLACES_PER_CHECK:,} more: `memobank rules --run` lists all")
    if wording.kinds[check_id].advice:
        lines.append(wording.kinds[check_id].advice)
    return "\n".join(lines)
