"""What a change did to a name that a document cites: to its signature, its declaration, or only a use."""

from collections.abc import Iterable, Sequence
from typing import get_args

from memobank.base.findings import ChangeKind, Evidence
from memobank.documents.catalog import DocumentText
from memobank.drift.changed_file import ChangedFile, lines_with
from memobank.drift.contents import Contents, has_word
from memobank.drift.verdict import RealChange
from memobank.languages.base import Declaration

STRONGEST_FIRST = get_args(ChangeKind)
ENDS_OF_SIGNATURE = (b"):", b") {", b";")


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


def _evidence_for(name: str, file: ChangedFile) -> Evidence | None:
    if not has_word(file.old, name) and not has_word(file.new, name):
        return None

    # The name's own lines may be unchanged while its signature, which goes on below them, has changed.
    is_on_changed_line = file.has_on_changed_line(name)
    if not is_on_changed_line and all(_is_complete(line) for _, line in lines_with(name, file.new)):
        return None
    if file.keeps_code_around(name):
        return None

    before = [each for each in file.before(name) or () if each.is_called(name)]
    if not before and not is_on_changed_line:
        return None
    after = [each for each in file.after(name) or () if each.is_called(name)]
    if before and not after and file.after(name) is not None:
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


def _is_complete(line: bytes) -> bool:
    return line.count(b"(") == line.count(b")") and line.rstrip().endswith(ENDS_OF_SIGNATURE)
