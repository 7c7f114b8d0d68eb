"""How a change affects the names that a document cites: a signature, a declaration, or only a use.

MERGED The names that a document cites, and what a change did to them.
"""

from collections.abc import Iterable, Sequence

from memobank.base.findings import Evidence, Reference
from memobank.base.globs import Globs
from memobank.documents.catalog import DocumentText
from memobank.drift.contents import Contents
from memobank.drift.differences import ChangedFile
from memobank.drift.lines import has_word
from memobank.drift.verdict import RealChange
from memobank.git.listing import FileChange
from memobank.languages.base import Declaration

STRONGEST_FIRST = ("signature", "declaration", "use")
ENDS_OF_SIGNATURE = (b"):", b") {", b";")

NumberedLines = list[tuple[int, bytes]]

MANY_FILES = 100

NamesByBlob = dict[str, tuple[str, ...]]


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


def lost_citations(
    text: DocumentText, differing: Sequence[FileChange], contents: Contents
) -> list[Reference]:
    """Find the citations of names that left a governed file, and entered no other file that changed."""
    document = text.document
    names = document.maybe_cited_names
    if not names or not differing:
        return []

    # A broad rule file meets thousands of changed files, and meets them again after every commit.
    is_broad = len(differing) > MANY_FILES
    key = f"names by blob {document.path}"
    known: NamesByBlob = contents.cache.get(key, names, default={}) if is_broad else {}
    count_before = len(known)
    lost = lost_names(NameSearch(names, contents, known), differing, document.globs)
    if is_broad and len(known) > count_before:
        contents.cache.put(key, known, names)
    return references_to(lost, text)


def references_to(lost: dict[str, str], text: DocumentText) -> list[Reference]:
    """`lost` gives the file that held each name."""
    if not lost:
        return []

    references = []
    for citation in text.citations():
        if not citation.targets and citation.text in lost and not citation.is_of_another_site:
            references.append(Reference("name", citation.line, citation.text, lost[citation.text]))
    return references


class NameSearch:
    """Tells which of some names a version holds. `known` has the answers so far, and gets the new ones."""

    def __init__(self, names: Sequence[str], contents: Contents, known: NamesByBlob) -> None:
        self._names = names
        self._contents = contents
        self._known = known

    def held_by(self, path: str, blob: str | None) -> tuple[str, ...] | None:
        """The result is None for a version that we cannot read."""
        if blob is None:
            return ()
        if blob not in self._known:
            data = self._contents.read_whole(path, blob)
            if data is None:
                return None
            self._known[blob] = tuple(name for name in self._names if has_word(data, name))
        return self._known[blob]


def lost_names(search: NameSearch, differing: Sequence[FileChange], globs: Globs) -> dict[str, str]:
    """Give each name that left a governed file and is in no new version, with the file that held it."""
    lost = {}
    former_holders = []
    for change in differing:
        names = search.held_by(change.path, change.old)
        if names:
            former_holders.append(change)
        if names and globs.matches(change.path):
            lost.update(dict.fromkeys(names, change.path))

    # Most names are still where they were, so those files are read first.
    added_files = [change for change in differing if change.old is None]
    for change in former_holders + added_files:
        if not lost:
            break
        names = search.held_by(change.path, change.new)
        if names is None:
            # We cannot see this version, so it gets the benefit of the doubt.
            names = search.held_by(change.path, change.old)
        for name in names or ():
            lost.pop(name, None)
    return lost
