"""What the checks under rules find."""

from collections.abc import Callable
from typing import NamedTuple

from memobank.support.text import one_line


class WrittenRule(NamedTuple):
    """A rule that has a check, and where it is written."""

    document_id: str
    path: str
    line: int
    text: str  # on one line, without its examples

    def cited(self, check_id: str, shown: Callable[[str], str]) -> str:
        """Quote the rule to an agent."""
        return one_line(f"Rule ({shown(self.path)}:{self.line}, check {check_id}): {self.text}")


class Violation(NamedTuple):
    """One place that breaks a rule."""

    check_id: str
    rule: WrittenRule
    path: str
    line: int
    text: str  # the code that matched, or else what is wrong
    key: str = ""  # the same wherever the code moves in its file, and however it is laid out
    older_copies: int = 0  # how many matches with this key the file holds that are not new
    advice: str = ""  # how to fix it, where that is not obvious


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
