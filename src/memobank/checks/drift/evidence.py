"""How a change affects the names that a document cites: a signature, a declaration, or only a use."""

from collections.abc import Iterable, Sequence

from memobank.checks.drift.changed_file import ChangedFile
from memobank.checks.drift.contents import Contents
from memobank.checks.drift.lines import has_word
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
        file = ChangedFile(change, contents)
        for name in names:
            evidence = _evidence_for(name, file)
            if evidence:
                found.append(evidence)

    found.sort(key=lambda each: (STRONGEST_FIRST.index(each.kind), each.path, each.line))
    strongest: dict[str, Evidence] = {}
    for evidence in found:
        strongest.setdefault(evidence.name, evidence)
    return list(strongest.values())


def _evidence_for(name: str, file: ChangedFile) -> Evidence | None:
    if not has_word(file.old, name) and not has_word(file.new, name):
        return None

    new_lines = _lines_with(name, file.new)
    changed = _changed_line_numbers(name, new_lines, file)
    # A signature may go on past the line that holds the name. If none does, we need no parser.
    if not changed and all(_is_complete(line) for _, line in new_lines):
        return None

    before = [each for each in file.before or () if each.is_called(name)]
    after = [each for each in file.after or () if each.is_called(name)]
    line = _line_of_changed_signature(before, after)
    if line:
        return Evidence("signature", name, file.path, line)
    if not changed:
        return None
    if [each.form for each in before] != [each.form for each in after]:
        return Evidence("declaration", name, file.path, after[0].line if after else changed[0])

    declaring_lines = {each.line for each in before + after}
    for line in changed:
        if line not in declaring_lines:
            return Evidence("use", name, file.path, line)
    return None


def _changed_line_numbers(name: str, new_lines: NumberedLines, file: ChangedFile) -> list[int]:
    """The added lines that hold the name, or else the removed ones."""
    removed, added = file.changed_lines
    numbers = [number for number, line in new_lines if line in added]
    return numbers or [number for number, line in _lines_with(name, file.old) if line in removed]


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
