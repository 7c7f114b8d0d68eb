"""What the checks under rules find."""

from typing import NamedTuple


class WrittenRule(NamedTuple):
    """A rule that has a check, and where it is written."""

    document_id: str
    path: str
    line: int
    text: str  # on one line, without its examples


class Violation(NamedTuple):
    """One place that breaks a rule."""

    check_id: str
    rule: WrittenRule
    path: str
    line: int
    text: str  # the code that matched, or else what is wrong
    key: str = ""  # the same wherever the code moves in its file, and however it is laid out
    older_copies: int = 0  # how many matches with this key the file holds that are not new


class AllowedViolation(NamedTuple):
    """A place that breaks a rule, with a reason."""

    check_id: str
    path: str
    line: int
    reason: str
    rule_path: str


class Violations(NamedTuple):
    """The result of running some checks."""

    found: list[Violation]
    allowed: list[AllowedViolation]
    notes: list[str]  # what could not be checked
