"""The two versions of a changed file, and what each says about a name.

A version is parsed only in the sections that hold the name, so a small edit to a large file costs little.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest

from memobank.base.text import shortened
from memobank.base.tuples import NamedTuple
from memobank.drift.contents import Contents, has_word, last_part
from memobank.drift.differences import fits_in_lines
from memobank.drift.verdict import RealChange
from memobank.languages.base import Declaration, Language, language_of
from memobank.languages.compare import cut_up, has_declarations, lines_naming, parses
from memobank.languages.lines import ChangedLines, changed_lines
from memobank.languages.sections import sections_to_verify

LONGEST_CODE = 160

_Section = tuple[int, bytes]  # the number of lines above it, and its text


class _Line(NamedTuple):
    number: int
    text: bytes


class ChangedFile:
    """The two versions of a file. If either is unreadable or too large, `old` and `new` are both empty.

    With `names`, it answers only about those, which is quicker.
    """

    def __init__(self, change: RealChange, contents: Contents, names: Iterable[str] | None = None) -> None:
        self.path = change.path
        self._words = None if names is None else frozenset(map(last_part, names))
        self._contents = contents
        old = contents.read(change.path, change.old)
        new = contents.read(change.path, change.new)
        is_readable = old is not None and new is not None and fits_in_lines(old, new)
        self.old = (old or b"") if is_readable else b""
        self.new = (new or b"") if is_readable else b""
        self._declared: dict[tuple[str, bytes], list[Declaration] | None] = {}

    def holds(self, name: str) -> bool:
        word = last_part(name)
        if self._words is None:
            return has_word(self.old, word) or has_word(self.new, word)
        return word in self._held_words

    def before(self, name: str) -> list[Declaration] | None:
        """List at least the old declarations of a name and of its members. None means that we cannot tell."""
        return self._declared_near(name, self.old)

    def after(self, name: str) -> list[Declaration] | None:
        return self._declared_near(name, self.new)

    def had_declared(self, name: str) -> bool:
        return bool(self.declarations_of(name, self.before(name)))

    def cannot_be_parsed(self, name: str) -> bool:
        return has_declarations(self.path) and (self.before(name) is None or self.after(name) is None)

    def may_hide_change(self, name: str) -> bool:
        """Whether a syntax error in the changed code keeps us from seeing what happened to a name."""
        is_whole = any(len(self._sections[version]) == 1 for version in (self.old, self.new) if version)
        return (is_whole or self.may_alter(name)) and self.cannot_be_parsed(name)

    def keeps_code_around(self, name: str) -> bool:
        """Whether the sections that hold a name are the same in both versions."""
        old, new = (self._sections_with(name, version) for version in (self.old, self.new))
        return [text for _, text in old] == [text for _, text in new]

    def may_alter(self, name: str) -> bool:
        """Whether a section that the change replaces may declare the name, or a member of it."""
        if last_part(name).encode() not in self.old:
            return False
        sections = self._sections_with(name, self.old)
        kept = {text for _, text in self._sections_with(name, self.new)}
        replaced = [(above, text) for above, text in sections if text not in kept]
        declared = self._declared_in(replaced)
        return declared is None or any(last_part(name) in each.name for each in declared)

    def declarations_of(self, name: str, declarations: list[Declaration] | None) -> list[Declaration]:
        """A name may start with its module, as in `pay.refund`."""
        module = self.path.rpartition("/")[2].partition(".")[0]
        names = (name, name.removeprefix(f"{module}."))
        word = last_part(name)
        found = [each for each in declarations or () if word in each.name and any(map(each.is_called, names))]
        return [] if found and self.cannot_be_parsed(name) else found

    def with_members(self, name: str, declarations: list[Declaration] | None) -> list[Declaration]:
        """Add the members of a name. They may stand apart from their type, as methods do in Go."""
        own = self.declarations_of(name, declarations)
        prefixes = tuple(f"{owner}." for owner in (name, *(each.name for each in own)))
        members = [each for each in declarations or () if each.name.startswith(prefixes)]
        return [] if members and self.cannot_be_parsed(name) else own + members

    def only_grew(self, old: Declaration) -> bool:
        """Whether a declaration still has each of its lines, in their order, and has new ones among them."""
        rows = _rows_of(old, self._old_code)
        for new in self.after(old.name) or ():
            if new.name == old.name:
                new_rows = _rows_of(new, self._new_code)
                rest = iter(new_rows)
                return rows != new_rows and rows[-1:] == new_rows[-1:] and all(row in rest for row in rows)
        return False

    def change_in(self, old_declaration: Declaration) -> tuple[int, tuple[str, ...]]:
        """Find the first lines of code that differ, from the start of a declaration on."""
        name = old_declaration.name
        now = [each.line for each in self.after(name) or () if each.name == name]
        old_lines = [line for line in self._old_code if line.number >= old_declaration.line]
        if not now:
            return old_declaration.line, tuple(_shown("-", line.text) for line in old_lines[:1])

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

    def changed_use_of(self, name: str) -> tuple[int, tuple[str, ...]]:
        """Find the first added line that uses a name, or else the first removed one.

        For a type, lines inside its own members do not count.
        """
        for sign, declared in (("+", self.after), ("-", self.before)):
            for number, text in self.changed_code_with(name, sign):
                if not self._is_inside_type(name, number, declared(name)):
                    return number, (_shown(sign, text),)
        return 1, ()

    def _is_inside_type(self, name: str, line: int, declarations: list[Declaration] | None) -> bool:
        own = self.declarations_of(name, declarations)
        members = self.with_members(name, declarations)[len(own) :]
        return any(each.line <= line <= each.last_line for each in members)

    def has_on_changed_line(self, name: str) -> bool:
        return has_word(self._changed_text, name)

    def changed_code_with(self, name: str, sign: str) -> list[_Line]:
        """Find the added (`+`) or removed lines that hold a name. A word in a string or a comment is none."""
        if not self.has_on_changed_line(name):
            return []
        removed, added = self.changed_lines
        version, changed = (self.new, added) if sign == "+" else (self.old, removed)
        words = self._changed_words | {last_part(name)}
        found = []
        for above, section in self._sections_with(name, version):
            lines = [line for line in lines_with(name, section) if line.text in changed]
            if lines:
                in_code = self._contents.parsed(lines_naming, self.path, section, words).get(last_part(name))
                lines = [line for line in lines if in_code is None or line.number in in_code]
                found += [_Line(above + number, text) for number, text in lines]
        return found

    @cached_property
    def changed_lines(self) -> ChangedLines:
        """Lines that were only indented are left out."""
        removed, added = changed_lines(self.old, self.new)
        indented = {line.strip() for line in removed} & {line.strip() for line in added}
        really_removed = {line for line in removed if line.strip() not in indented}
        return ChangedLines(really_removed, added={line for line in added if line.strip() not in indented})

    def _declared_near(self, name: str, version: bytes) -> list[Declaration] | None:
        key = (last_part(name), version)
        if key not in self._declared:
            found = self._declared_in(self._sections_with(name, version))
            self._declared[key] = self._declared_in([(0, version)]) if found is None else found
        return self._declared[key]

    def _declared_in(self, sections: list[_Section]) -> list[Declaration] | None:
        found = []
        for above, text in sections:
            declarations = self._contents.declarations(self.path, text, self._words)
            if declarations is None:
                return None
            for each in declarations:
                found.append(each._replace(line=above + each.line, last_line=above + each.last_line))
        return found

    def _sections_with(self, name: str, version: bytes) -> list[_Section]:
        """An uncut version is listed even if it lacks the name, so that a syntax error in it is noticed."""
        sections = self._sections[version]
        word = last_part(name).encode()
        found = []
        above = counted = 0
        for index, text in enumerate(sections):
            if word in text or len(sections) == 1:
                above += b"".join(sections[counted:index]).count(b"\n")
                counted = index
                found.append((above, text))
        return found

    @cached_property
    def _sections(self) -> dict[bytes, list[bytes]]:
        """The sections of each version. If a cut may be wrong, each version is one section."""
        parsed = self._contents.parsed
        cut = {version: parsed(cut_up, self.path, version) for version in (self.old, self.new)}
        kept = set(cut[self.old]) & set(cut[self.new])
        language = language_of(self.path)
        for sections in cut.values():
            to_verify = sections_to_verify(sections, kept, language) if language and len(sections) > 1 else ()
            if not all(parsed(parses, self.path, section) for section in to_verify):
                return {version: [version] for version in cut}
        return cut

    @cached_property
    def _changed_text(self) -> bytes:
        return b"\n".join(self.changed_lines.removed | self.changed_lines.added)

    @cached_property
    def _held_words(self) -> set[str]:
        held = [self._contents.words_in(data, self._words or frozenset()) for data in (self.old, self.new)]
        return {*held[0], *held[1]}

    @cached_property
    def _changed_words(self) -> frozenset[str]:
        """The names on changed lines. A section is searched for all of them at once."""
        return frozenset(word for word in self._held_words if has_word(self._changed_text, word))

    @cached_property
    def _old_code(self) -> list[_Line]:
        return _lines_of_code(self.path, self.old)

    @cached_property
    def _new_code(self) -> list[_Line]:
        return _lines_of_code(self.path, self.new)


def lines_with(name: str, data: bytes) -> list[_Line]:
    word = name.encode()
    lines = enumerate(data.splitlines(), 1)
    return [_Line(number, line) for number, line in lines if word in line and has_word(line, name)]


def _rows_of(declaration: Declaration, lines: list[_Line]) -> list[bytes]:
    inside = [line.text for line in lines if declaration.line <= line.number <= declaration.last_line]
    return [text.strip().removesuffix(b",") for text in inside]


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
