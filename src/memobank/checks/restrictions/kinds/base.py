"""What a kind of check must provide.

Its `read` makes a `Criterion` from the block. That is a named tuple of plain data, so that it can be cached.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from memobank.support.errors import MemobankError

if TYPE_CHECKING:
    from memobank.languages.patterns.code import Code, Hit
    from memobank.languages.patterns.syntaxes import Syntax
    from memobank.model.changes import FileChange
    from memobank.support.globs import Globs

WHOLE_FILE = 0  # the line of a hit that is about no one line

# What a criterion judges: each governed file, one file that it names, a change, or a shell command.
Subject = Literal["files", "named file", "change", "command"]

# Lists the files of a whole change that some globs match.
ChangesTo = Callable[["Globs"], Sequence["FileChange"]]


class TextCriterion(Protocol):
    """Judges the text of a file."""

    def reads(self, path: str) -> bool:
        """Whether a file with this name is in the check's language."""

    def may_fire(self, code: Code) -> bool:
        """A quick look that parses nothing."""

    def hits(self, code: Code) -> list[Hit]: ...


class ChangeCriterion(Protocol):
    """Judges which files a change touches."""

    def breaches(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """Give the path of each violation, and what is wrong there."""


class CommandCriterion(NamedTuple):
    expression: str


Criterion = TextCriterion | ChangeCriterion | CommandCriterion


class Setting(NamedTuple):
    """The value of a kind's key, and what it needs to be understood."""

    value: object
    language: Syntax | None
    base: str  # the folder where the document's paths start
    slice_root: str
    compile_globs: Callable[[list[str]], Globs]  # in the dialect of the document
    files: Globs  # what the check covers, or a little more

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise MemobankError("it takes one text; put that in single quotes")
        return self.value.removesuffix("\n")  # which `|` in YAML adds

    def texts(self) -> list[str]:
        return texts_of(self.value)


class Kind(NamedTuple):
    subject: Subject
    read: Callable[[Setting], Criterion]
    # Whether a check fires on an example. Only the kinds that match text have examples.
    fires_on: Callable[..., bool] | None = None
    language: Literal["needed", "optional", "unused"] = "unused"


def texts_of(value: object) -> list[str]:
    """Read one text, or a list of texts."""
    items = value if isinstance(value, list) else [value]
    if not items or not all(isinstance(item, str) and item.strip() for item in items):
        raise MemobankError("it takes a text or a list of texts; put each in single quotes")
    return [str(item) for item in items]
