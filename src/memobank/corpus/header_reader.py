"""Reading the values of a header with a fallback for each, and noting what is wrong for `validate`."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.corpus.dates import parse_day
from memobank.model.document import Document, Handle
from memobank.model.finding import Finding, Level
from memobank.model.header import HANDLE_KEYS, Header
from memobank.support.errors import MemobankError, suggest
from memobank.support.globs import Globs, compile_globs

WHOLE_HEADER = ""  # in place of a key


class HeaderDay(NamedTuple):
    day: str | None
    fault: str = ""  # why a date that is written there cannot be used


class HeaderReader:
    def __init__(self, path: str, header: Header) -> None:
        self.path = path
        self.header = header
        self.problems: list[Finding] = []

    def note(self, level: Level, code: str, key: str, message: str, missing: Sequence[str] = ()) -> None:
        """Note a problem at `key`. `missing` names the keys that should have been written."""
        line = self.header.lines.get(key, 1)
        keys = (*missing,) if key == WHOLE_HEADER else (key, *missing)
        self.problems.append(Finding(level, code, self.path, line, message, header_keys=keys))

    def choice(self, key: str, allowed: tuple[str, ...], fallback: str) -> str:
        value = self.header.text(key).lower()
        if value in allowed:
            return value
        if value:
            self.note("error", "invalid-key", key, f"`{key}` cannot be {value!r}; {suggest(value, allowed)}")
        return fallback

    def day(self, key: str) -> HeaderDay:
        written = self.header.text(key)
        if not written:
            return HeaderDay(None)
        try:
            return HeaderDay(parse_day(written))
        except MemobankError as error:
            fault = f"`{key}`: {error}"
            self.note("error", "invalid-date", key, fault)
            return HeaderDay(None, fault)

    def globs(self, base: str, key: str) -> Globs:
        """Compile the globs of a key. There is no fallback: past the limit, this raises."""
        try:
            return compile_globs(base, self.header.items(key))
        except MemobankError as error:
            raise MemobankError(str(error), line=self.header.lines.get(key)) from None

    def handles(self) -> tuple[Handle, ...]:
        handles = []
        for key in HANDLE_KEYS:
            for reference in self.header.items(key):
                handles.append(Handle(key, reference, self.header.lines.get(key)))
        return tuple(handles)

    def with_common_keys(self, document: Document) -> Document:
        """Add the keys that mean the same in every format."""
        reviewed = self.day("last_reviewed")
        expiry = self.day("valid_until")
        return document._replace(
            tags=tuple(self.header.items("tags")),
            last_reviewed=reviewed.day,
            valid_until=expiry.day,
            date_fault=reviewed.fault or expiry.fault,
        )
