"""The two versions of a changed file, and the lines of code that show what happened to a name."""

from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from memobank.checks.drift.contents import Contents
from memobank.checks.drift.lines import ChangedLines, changed_lines_but_for_indent, fits_in_lines, has_word
from memobank.checks.drift.verdict import RealChange
from memobank.languages.base import Language, language_of
from memobank.languages.compare import has_declarations
from memobank.model.declaration import Declaration
from memobank.support.text import shortened

LONGEST_CODE = 160


class _Line(NamedTuple):
    number: int
    text: bytes


class ChangedFile:
    """If either version is unreadable or too large, `old` and `new` are both empty."""

    def __init__(self, change: RealChange, contents: Contents) -> None:
        self._words: frozenset[str] | None = None
        self.path = change.path
        self._change = change
        self._contents = contents
        old = contents.read(change.path, change.old)
        new = contents.read(change.path, change.new)
        is_readable = old is not None and new is not None and fits_in_lines(old, new)
        self.old = (old or b"") if is_readable else b""
        self.new = (new or b"") if is_readable else b""

    def narrow_to(self, names: Iterable[str]) -> None:
        """Look only at the declarations of these names. Call it before any is asked for."""
        self._words = frozenset(name.rpartition(".")[2] for name in names)

    def holds(self, name: str) -> bool:
        word = name.rpartition(".")[2]
        return has_word(self.old, word) or has_word(self.new, word)

    @cached_property
    def before(self) -> list[Declaration] | None:
        return self._contents.declarations(self.path, self._change.old, self._words)

    @cached_property
    def after(self) -> list[Declaration] | None:
        return self._contents.declarations(self.path, self._change.new, self._words)

    @property
    def cannot_be_parsed(self) -> bool:
        return has_declarations(self.path) and (self.before is None or self.after is None)

    def declarations_of(self, name: str, declarations: list[Declaration] | None) -> list[Declaration]:
        """A name may start with its module, as in `pay.refund`."""
        if self.cannot_be_parsed:
            return []
        module = self.path.rpartition("/")[2].partition(".")[0]
        names = (name, name.removeprefix(f"{module}."))
        return [each for each in declarations or () if any(map(each.is_called, names))]

    def change_in(self, old_declaration: Declaration) -> tuple[int, tuple[str, ...]]:
        """Find the first lines of code that differ, from the start of a declaration on."""
        now = [each.line for each in self.after or () if each.name == old_declaration.name]
        old_lines = [line for line in self._old_code if line.number >= old_declaration.line]
        if not now:
            return 1, tuple(_shown("-", line.text) for line in old_lines[:1])

        start = min(now, key=lambda line: abs(line - old_declaration.line))
        new_lines = [line for line in self._new_code if line.number >= start]
        removed, added = self.changed_lines
        for old, new in zip_longest(old_lines, new_lines, fillvalue=_Line(start, b"")):
            if old.text.strip() == new.text.strip():
                continue
            sides = []
            if old.text and old.text in removed:
                sides.append(_shown("-", old.text))
            if new.text and new.text in added:
                sides.append(_shown("+", new.text))
            return new.number, tuple(sides)
        return start, ()

    def changed_line_with(self, name: str) -> tuple[int, tuple[str, ...]]:
        removed, added = self.changed_lines
        if not any(has_word(text, name) for text in removed | added):
            return 1, ()
        for sign, lines, changed in (("+", self._new_code, added), ("-", self._old_code, removed)):
            for number, text in lines:
                if text in changed and has_word(text, name):
                    return number, (_shown(sign, text),)
        return 1, ()

    @cached_property
    def changed_lines(self) -> ChangedLines:
        return changed_lines_but_for_indent(self.old, self.new)

    @cached_property
    def _old_code(self) -> list[_Line]:
        return _lines_of_code(self.path, self.old)

    @cached_property
    def _new_code(self) -> list[_Line]:
        return _lines_of_code(self.path, self.new)


def _lines_of_code(path: str, data: bytes) -> list[_Line]:
    """Leave out blank lines, and lines that are a plain comment."""
    language = language_of(path)
    lines = []
    for number, line in enumerate(data.splitlines(), 1):
        text = line.strip().decode(errors="replace")
        if text and not (language and _is_plain_comment(text, language)):
            lines.append(_Line(number, line))
    return lines


def _is_plain_comment(line: str, language: Language) -> bool:
    markers = language.comment_markers
    is_comment = line.startswith(markers.line)
    for opening, closing in markers.block:
        # Inside a block, each line starts with a star.
        starts_in_block = line.startswith((opening, "* ")) or line in ("*", closing)
        is_comment |= starts_in_block and not line.partition(closing)[2]
    return is_comment and not language.is_directive(line)


def _shown(sign: str, line: bytes) -> str:
    return f"{sign} {shortened(line.decode(errors='replace'), LONGEST_CODE)}"
