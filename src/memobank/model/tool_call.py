"""What the agent hook keeps between two of its runs. All of it can be written as JSON."""

from typing import NamedTuple

Heads = dict[str, str | None]  # the commit of HEAD, by the top of each repository


class Before(NamedTuple):
    """The project as it was before a tool call."""

    heads: Heads
    stashes: dict[str, list[str]]
    versions: dict[str, str | None]  # by path; None for a file that was not there
    differing: list[str]  # the files that differed from HEAD
    is_whole_tree: bool  # else the call edits only the files in `versions`


class MadeViolation(NamedTuple):
    """A violation that an agent has made, with what it takes to see whether it still stands."""

    check_id: str
    path: str
    line: int
    key: str
    older_copies: int
    heads: Heads
