"""Which differences between two sets of files count as a change.

MERGED The two versions of a changed file, and the lines of code that show what happened to a name.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from memobank.base.globs import Globs
from memobank.base.text import shortened, unix_line_ends
from memobank.drift.contents import A_REPORT, Contents
from memobank.drift.lines import (
    ChangedLines,
    changed_lines_but_for_indent,
    count_changed_lines,
    fits_in_lines,
    has_word,
)
from memobank.drift.verdict import RealChange
from memobank.git.blobs import blob_id
from memobank.git.listing import FileChange
from memobank.git.renames import likely_pairs
from memobank.languages.base import Declaration, Language, language_of
from memobank.languages.compare import has_declarations, is_cosmetic

Blobs = Mapping[str, str]  # the blob id of each file
FILES_READ_AHEAD = 16

LONGEST_CODE = 160


class _Upcoming:
    """The changes that will be measured next. They decide nothing, so they add nothing to a cache key."""

    def __init__(self, changes: Sequence[FileChange] = ()) -> None:
        self.changes = changes

    def __repr__(self) -> str:
        return "Upcoming()"


def differing_files(old: Blobs, new: Blobs) -> list[FileChange]:
    """List the files whose blobs differ, sorted by path."""
    differing = {path for path, _blob in old.items() ^ new.items()}
    return [FileChange(path, old.get(path), new.get(path)) for path in sorted(differing)]


def real_changes(differing: Sequence[FileChange], globs: Globs, contents: Contents) -> list[RealChange]:
    """Leave out moves, cosmetic edits, and edits that miss the declarations that the globs anchor on.

    A file that the globs do not match counts only as the source of a move.
    """
    moved = _moved_files(differing, contents)
    governed = [change for change in differing if change.path not in moved and globs.matches(change.path)]
    changes = []
    for position, change in enumerate(governed):
        upcoming = _Upcoming(governed[position : position + FILES_READ_AHEAD])
        lines = size_of_change(change, contents, globs.anchors(change.path), upcoming)
        if lines:
            changes.append(RealChange(change.path, change.old, change.new, lines))
    return changes


def size_of_change(
    change: FileChange, contents: Contents, anchors: Sequence[str] = (), upcoming: _Upcoming | None = None
) -> int:
    """Count the lines that changed. The result is 0 if nothing that counts has changed."""
    upcoming = upcoming or _Upcoming()
    size = contents.cache.call(_measure, change, tuple(anchors), contents, upcoming, about=change.path)
    if size is not None:
        return size
    return 0 if _differs_only_in_line_ends(change, contents) else 1


def declared_forms(path: str, blob: str | None, name: str, contents: Contents) -> list[str] | None:
    """List the normal form of each declaration of a name. The result is None if we cannot parse the file."""
    declarations = contents.declarations(path, blob)
    if declarations is None:
        return None
    exact = [each.form for each in declarations if each.name == name]
    return exact or [each.form for each in declarations if each.is_called(name)]


def mentions(path: str, blob: str | None, name: str, contents: Contents) -> bool:
    """Whether a version holds a name. For `Class.method`, that is the word `method`."""
    last_part = name.rpartition(".")[2]
    return has_word(contents.read(path, blob) or b"", last_part)


def _measure(
    change: FileChange, anchors: tuple[str, ...], contents: Contents, upcoming: _Upcoming
) -> int | None:
    """The result is None if a version cannot be read."""
    if not contents.is_in_memory(change.path, change.old or change.new):
        contents.prefetch((each.path, blob) for each in upcoming.changes for blob in (each.old, each.new))
    old = contents.read(change.path, change.old)
    new = contents.read(change.path, change.new)
    if old is None or new is None:
        return None

    if A_REPORT in (old, new) and {old, new} <= {A_REPORT, b""}:
        return 0
    if change.old and change.new and is_cosmetic(change.path, old, new):
        return 0
    is_anchored = bool(anchors) and has_declarations(change.path)
    if is_anchored and all(_keeps_declaration(change, name, contents) for name in anchors):
        return 0
    return max(count_changed_lines(old, new), 1)


def _keeps_declaration(change: FileChange, name: str, contents: Contents) -> bool:
    before = declared_forms(change.path, change.old, name, contents)
    after = declared_forms(change.path, change.new, name, contents)
    if before is None or before != after:
        return False
    if before:
        return True
    # If the name is there in a shape that we do not know, the whole file counts.
    return not mentions(change.path, change.new, name, contents)


def _differs_only_in_line_ends(change: FileChange, contents: Contents) -> bool:
    """Without the old content, its id still shows whether it was the new content with other line ends."""
    new = contents.read(change.path, change.new)
    if change.old is None or change.new is None or new is None:
        return False
    unix = unix_line_ends(new)
    windows = unix.replace(b"\n", b"\r\n")
    return change.old in (blob_id(unix, like=change.old), blob_id(windows, like=change.old))


def _moved_files(differing: Sequence[FileChange], contents: Contents) -> set[str]:
    """Find both ends of each move that leaves the content as it was, or changes only its layout."""
    removed = {change.path: change.old for change in differing if change.old and not change.new}
    added = {change.path: change.new for change in differing if change.new and not change.old}

    moved: set[str] = set()
    for old_path, new_path in likely_pairs(removed, added):
        edit = FileChange(new_path, removed[old_path], added[new_path])
        if edit.old == edit.new or not size_of_change(edit, contents):
            moved.update((old_path, new_path))
    return moved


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
