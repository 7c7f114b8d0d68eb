"""The names that a document cites, set against the code that changed."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from memobank.checks.drift.contents import Contents
from memobank.checks.drift.lines import changed_lines_but_for_indent, fits_in_lines, has_word
from memobank.checks.drift.verdict import RealChange
from memobank.model.declaration import Declaration
from memobank.model.finding import Evidence

STRONGEST_FIRST = ("signature", "declaration", "use")
ENDS_OF_SIGNATURE = (b"):", b") {", b";")

NumberedLines = list[tuple[int, bytes]]


def find_evidence(names: Sequence[str], changes: Iterable[RealChange], contents: Contents) -> list[Evidence]:
    """Find the strongest sign of change for each name. Changed signatures come first."""
    if not names:
        return []

    found = []
    for change in changes:
        old = contents.read(change.path, change.old)
        new = contents.read(change.path, change.new)
        if old is None or new is None or not fits_in_lines(old, new):
            continue
        file = _ChangedFile(change, old, new, contents)
        for name in names:
            evidence = file.evidence_for(name)
            if evidence:
                found.append(evidence)

    found.sort(key=lambda each: (STRONGEST_FIRST.index(each.kind), each.path, each.line))
    strongest: dict[str, Evidence] = {}
    for evidence in found:
        strongest.setdefault(evidence.name, evidence)
    return list(strongest.values())


class _ChangedFile:
    def __init__(self, change: RealChange, old: bytes, new: bytes, contents: Contents) -> None:
        self._change = change
        self._old = old
        self._new = new
        self._contents = contents

    def evidence_for(self, name: str) -> Evidence | None:
        if not has_word(self._old, name) and not has_word(self._new, name):
            return None

        new_lines = _lines_with(name, self._new)
        changed = self._changed_line_numbers(name, new_lines)
        # A signature may go on past the line that holds the name. If none does, we need no parser.
        if not changed and all(_is_complete(line) for _, line in new_lines):
            return None

        path = self._change.path
        before = self._declarations_of(name, self._change.old)
        after = self._declarations_of(name, self._change.new)
        line = _line_of_changed_signature(before, after)
        if line:
            return Evidence("signature", name, path, line)
        if not changed:
            return None
        if [each.form for each in before] != [each.form for each in after]:
            return Evidence("declaration", name, path, after[0].line if after else changed[0])

        declaring_lines = {each.line for each in before + after}
        for line in changed:
            if line not in declaring_lines:
                return Evidence("use", name, path, line)
        return None

    def _changed_line_numbers(self, name: str, new_lines: NumberedLines) -> list[int]:
        """The added lines that hold the name, or else the removed ones."""
        removed, added = self._changed_lines
        numbers = [number for number, line in new_lines if line in added]
        return numbers or [number for number, line in _lines_with(name, self._old) if line in removed]

    @cached_property
    def _changed_lines(self) -> tuple[set[bytes], set[bytes]]:
        return changed_lines_but_for_indent(self._old, self._new)

    def _declarations_of(self, name: str, blob: str | None) -> list[Declaration]:
        declarations = self._contents.declarations(self._change.path, blob) or []
        return [each for each in declarations if each.is_called(name)]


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


def _is_complete(line: bytes) -> bool:
    return line.count(b"(") == line.count(b")") and line.rstrip().endswith(ENDS_OF_SIGNATURE)
