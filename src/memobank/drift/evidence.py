"""What a change did to a name that a document cites: to its signature, its declaration, or only a use."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import get_args

from memobank.base.findings import ChangeKind, Evidence
from memobank.base.text import shortened
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import DocumentText
from memobank.drift.contents import Contents, has_word
from memobank.drift.differences import fits_in_lines
from memobank.drift.verdict import RealChange
from memobank.languages.base import Declaration, Language, language_of
from memobank.languages.compare import has_declarations
from memobank.languages.lines import ChangedLines, changed_lines

STRONGEST_FIRST = get_args(ChangeKind)
ENDS_OF_SIGNATURE = (b"):", b") {", b";")

LONGEST_CODE = 160

NumberedLines = list[tuple[int, bytes]]


def cited_evidence(
    text: DocumentText, changes: Iterable[RealChange], contents: Contents
) -> tuple[Evidence, ...]:
    """Find the evidence for the names that the document really cites, each with its first line there."""
    found = find_evidence(text.document.maybe_cited_names, changes, contents)
    if not found:
        return ()

    first_lines: dict[str, int] = {}
    for citation in text.citations():
        if not citation.targets:
            first_lines.setdefault(citation.text, citation.line)
    cited = [evidence for evidence in found if evidence.name in first_lines]
    return tuple(evidence._replace(document_line=first_lines[evidence.name]) for evidence in cited)


def find_evidence(names: Sequence[str], changes: Iterable[RealChange], contents: Contents) -> list[Evidence]:
    """Find the strongest sign of change for each name. Removals and changed signatures come first."""
    if not names:
        return []

    found = []
    for change in changes:
        file = ChangedFile(change, contents, names)
        for name in filter(file.holds, names):
            evidence = _evidence_for(name, file)
            if evidence:
                found.append(evidence)

    # What has moved to another file was not removed.
    declared = {each.name for each in found if each.kind in ("signature", "declaration")}
    found = [each for each in found if each.kind != "removed" or each.name not in declared]
    found.sort(key=lambda each: (STRONGEST_FIRST.index(each.kind), each.path, each.line))
    strongest: dict[str, Evidence] = {}
    for evidence in found:
        strongest.setdefault(evidence.name, evidence)
    return list(strongest.values())


class _Line(NamedTuple):
    number: int
    text: bytes


class ChangedFile:
    """The two versions of a file. If either is unreadable or too large, `old` and `new` are both empty.

    With `names`, it answers only about those, which is quicker.
    """

    def __init__(self, change: RealChange, contents: Contents, names: Iterable[str] | None = None) -> None:
        self.path = change.path
        self._words = None if names is None else frozenset(name.rpartition(".")[2] for name in names)
        self._change = change
        self._contents = contents
        old = contents.read(change.path, change.old)
        new = contents.read(change.path, change.new)
        is_readable = old is not None and new is not None and fits_in_lines(old, new)
        self.old = (old or b"") if is_readable else b""
        self.new = (new or b"") if is_readable else b""

    def holds(self, name: str) -> bool:
        word = name.rpartition(".")[2]
        if self._words is None:
            return has_word(self.old, word) or has_word(self.new, word)
        return word in self._held_words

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
        module = self.path.rpartition("/")[2].partition(".")[0]
        names = (name, name.removeprefix(f"{module}."))
        word = name.rpartition(".")[2]
        found = [each for each in declarations or () if word in each.name and any(map(each.is_called, names))]
        return [] if found and self.cannot_be_parsed else found

    def with_members(self, name: str, declarations: list[Declaration] | None) -> list[Declaration]:
        """Add the members of a name. They may stand apart from their type, as methods do in Go."""
        own = self.declarations_of(name, declarations)
        prefixes = tuple(f"{owner}." for owner in (name, *(each.name for each in own)))
        members = [each for each in declarations or () if each.name.startswith(prefixes)]
        return [] if members and self.cannot_be_parsed else own + members

    def only_grew(self, old: Declaration) -> bool:
        """Whether a declaration still has each of its lines, in their order, and has new ones among them."""
        rows = _rows_of(old, self._old_code)
        for new in self.after or ():
            if new.name == old.name:
                new_rows = _rows_of(new, self._new_code)
                rest = iter(new_rows)
                return rows != new_rows and rows[-1:] == new_rows[-1:] and all(row in rest for row in rows)
        return False

    def change_in(self, old_declaration: Declaration) -> tuple[int, tuple[str, ...]]:
        """Find the first lines of code that differ, from the start of a declaration on."""
        now = [each.line for each in self.after or () if each.name == old_declaration.name]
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

        A type does not use itself: the lines of its members do not count.
        """
        for sign in "+-":
            for number, text in self.changed_code_with(name, sign):
                if not self._is_inside_type(name, number, self.after if sign == "+" else self.before):
                    return number, (_shown(sign, text),)
        return 1, ()

    def _is_inside_type(self, name: str, line: int, declarations: list[Declaration] | None) -> bool:
        own = self.declarations_of(name, declarations)
        members = self.with_members(name, declarations)[len(own) :]
        return any(each.line <= line <= each.last_line for each in members)

    def has_on_changed_line(self, name: str) -> bool:
        return has_word(self._changed_text, name)

    def changed_code_with(self, name: str, sign: str) -> NumberedLines:
        """Find the added (`+`) or removed lines that hold a name. A word in a string or a comment is none."""
        if not self.has_on_changed_line(name):
            return []
        if sign == "+":
            blob, data, changed = self._change.new, self.new, self.changed_lines.added
        else:
            blob, data, changed = self._change.old, self.old, self.changed_lines.removed
        lines = [(number, text) for number, text in _lines_with(name, data) if text in changed]
        if not lines:
            return []
        in_code = self._contents.lines_naming(self.path, blob, name.rpartition(".")[2], self._changed_words)
        return [(number, text) for number, text in lines if in_code is None or number in in_code]

    @cached_property
    def changed_lines(self) -> ChangedLines:
        """Lines that were only indented are left out."""
        removed, added = changed_lines(self.old, self.new)
        indented = {line.strip() for line in removed} & {line.strip() for line in added}
        really_removed = {line for line in removed if line.strip() not in indented}
        return ChangedLines(really_removed, added={line for line in added if line.strip() not in indented})

    @cached_property
    def _changed_text(self) -> bytes:
        return b"\n".join(self.changed_lines.removed | self.changed_lines.added)

    @cached_property
    def _held_words(self) -> set[str]:
        held = [self._contents.words_in(data, self._words or frozenset()) for data in (self.old, self.new)]
        return {*held[0], *held[1]}

    @cached_property
    def _changed_words(self) -> list[str]:
        return [word for word in self._held_words if has_word(self._changed_text, word)]

    @cached_property
    def _old_code(self) -> list[_Line]:
        return _lines_of_code(self.path, self.old)

    @cached_property
    def _new_code(self) -> list[_Line]:
        return _lines_of_code(self.path, self.new)


def _evidence_for(name: str, file: ChangedFile) -> Evidence | None:
    if not has_word(file.old, name) and not has_word(file.new, name):
        return None

    # A signature may go on past the line that holds the name. If none does, we need no parser.
    is_on_changed_line = file.has_on_changed_line(name)
    if not is_on_changed_line and all(_is_complete(line) for _, line in _lines_with(name, file.new)):
        return None

    before = [each for each in file.before or () if each.is_called(name)]
    if not before and not is_on_changed_line:
        return None
    after = [each for each in file.after or () if each.is_called(name)]
    if before and not after and file.after is not None:
        return Evidence("removed", name, file.path, before[0].line)
    line = _line_of_changed_signature(before, after)
    if line:
        return Evidence("signature", name, file.path, line)
    changed = _changed_line_numbers(name, file)
    if not changed:
        return None
    if [each.form for each in before] != [each.form for each in after]:
        return Evidence("declaration", name, file.path, after[0].line if after else changed[0])

    declaring_lines = {each.line for each in before + after}
    for line in changed:
        if line not in declaring_lines:
            return Evidence("use", name, file.path, line)
    return None


def _changed_line_numbers(name: str, file: ChangedFile) -> list[int]:
    """The added lines that hold the name, or else the removed ones."""
    lines = file.changed_code_with(name, "+") or file.changed_code_with(name, "-")
    return [number for number, _ in lines]


def _line_of_changed_signature(before: list[Declaration], after: list[Declaration]) -> int | None:
    old_signatures = [each.signature for each in before]
    new_signatures = [each.signature for each in after]
    if not before or not after or old_signatures == new_signatures:
        return None

    known = set(old_signatures)
    for declaration in after:
        if declaration.signature not in known:
            return declaration.line
    return after[0].line


def _lines_with(name: str, data: bytes) -> NumberedLines:
    word = name.encode()
    lines = enumerate(data.splitlines(), 1)
    return [(number, line) for number, line in lines if word in line and has_word(line, name)]


def _rows_of(declaration: Declaration, lines: list[_Line]) -> list[bytes]:
    inside = [line.text for line in lines if declaration.line <= line.number <= declaration.last_line]
    return [text.strip().removesuffix(b",") for text in inside]


def _is_complete(line: bytes) -> bool:
    return line.count(b"(") == line.count(b")") and line.rstrip().endswith(ENDS_OF_SIGNATURE)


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
