"""What the agent hook keeps between two of its runs. All of it can be written as JSON."""

from collections.abc import Sequence
from typing import Any

from memobank.base.tuples import NamedTuple


class Position(NamedTuple):
    """Where a repository stood."""

    head: str | None
    moves: int  # the length of HEAD's reflog


# By the top of each repository. JSON gives a `Position` back as a list.
Positions = dict[str, Sequence[Any]]


class Before(NamedTuple):
    """The project as it was before a tool call."""

    time: float
    positions: Positions
    stashes: dict[str, list[str]]
    versions: dict[str, str | None]  # by path; None for a file that was not there
    uncommitted: list[str]  # the files that differed from HEAD
    is_whole_tree: bool  # true for a shell command; an edit changes only the files in `versions`


class MadeViolation(NamedTuple):
    """A violation that an agent has made, with what it takes to see whether it still stands."""

    check_id: str
    path: str
    line: int
    key: str
    older_copies: int
    positions: Positions  # from before the call that made it
    awaited_command: str = ""  # an expression; a command that matches it closes the violation
    conversation: str = ""  # of the agent or subagent that made it

    @property
    def identity(self) -> tuple[str, str, str, int]:
        """The same if a later call makes the violation again."""
        return self.check_id, self.path, self.key, self.older_copies


class BrokenCheck(NamedTuple):
    """A check as it was when an agent broke it."""

    id: str
    file: str  # in which it was broken
    line: int
    criterion: str  # a digest of what it looks for
    version: str  # a digest of that and of the files that it covers
    written_in: str  # the document with its block, or its checks file
    rule: Sequence[Any]  # a `WrittenRule`
    positions: Positions  # from before the call that broke it
