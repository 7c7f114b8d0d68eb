"""A check as one document defines it."""

from typing import NamedTuple

from memobank.checks.restrictions.kinds.base import Criterion, Subject
from memobank.model.violation import WrittenRule
from memobank.support.globs import Globs


class RuleCheck(NamedTuple):
    """A check that is valid, and that has been seen to fire."""

    id: str
    kind: str  # its key, such as `forbid`
    subject: Subject
    criterion: Criterion
    files: Globs | None  # narrows the document's globs
    base: str  # the folder where its paths start
    definition: str  # the same for identical copies
    line: int  # of its block
    rule: WrittenRule


class BadCheck(NamedTuple):
    """A check that does not run."""

    id: str  # empty if it has none
    line: int  # of its block
    code: str
    error_line: int
    reason: str  # the cause and the fix

    @property
    def name(self) -> str:
        return f"the check {self.id}" if self.id else "a check"
