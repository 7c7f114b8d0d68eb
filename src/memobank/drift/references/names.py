"""The cited names that have left the files that a document governs."""

from collections.abc import Callable, Iterable, Sequence

from memobank.base.findings import Reference
from memobank.base.globs import Globs
from memobank.documents.catalog import DocumentText
from memobank.drift.contents import Contents
from memobank.git import budget
from memobank.git.listing import FileChange

MANY_FILES = 100

NamesByBlob = dict[str, tuple[str, ...]]
HeldBy = Callable[[str, str | None], tuple[str, ...] | None]  # see `NameSearch.held_by`


def lost_citations(
    text: DocumentText, differing: Sequence[FileChange], contents: Contents
) -> list[Reference]:
    """Find the citations of names that left a governed file, and entered no other file that changed."""
    document = text.document
    names = document.maybe_cited_names
    if not names or not differing:
        return []

    # A broad rule file meets thousands of changed files, and meets them again after every commit.
    is_cached = len(differing) > MANY_FILES or budget.may_stop()
    key = f"names by blob {document.path}"
    known: NamesByBlob = contents.cache.get(key, names, default={}) if is_cached else {}
    count_before = len(known)

    def keep() -> None:
        if is_cached and len(known) > count_before:
            contents.cache.put(key, known, names)

    with budget.finishing_with(keep):
        lost = lost_names(NameSearch(names, contents, known).held_by, differing, document.globs)
    return references_to(lost, text)


class NameSearch:
    """Tells which of some names a version holds. `known` has the answers so far, and gets the new ones."""

    def __init__(self, names: Iterable[str], contents: Contents, known: NamesByBlob) -> None:
        self._names = frozenset(names)
        self._contents = contents
        self._known = known

    def held_by(self, path: str, blob: str | None) -> tuple[str, ...] | None:
        """The result is None for a version that we cannot read."""
        if blob is None:
            return ()
        if blob not in self._known:
            budget.checkpoint()
            data = self._contents.read_whole(path, blob)
            if data is None:
                return None
            budget.charge_for_reading(data)
            self._known[blob] = tuple(self._contents.words_in(data, self._names))
        return self._known[blob]

    def narrowed_to(self, names: Iterable[str]) -> HeldBy:
        """Answer for some of the names. Several documents then share one reading of each version."""
        wanted = frozenset(names)

        def held_by(path: str, blob: str | None) -> tuple[str, ...] | None:
            found = self.held_by(path, blob)
            return found and tuple(wanted.intersection(found))

        return held_by


def lost_names(held_by: HeldBy, differing: Sequence[FileChange], globs: Globs) -> dict[str, str]:
    """Give each name that left a governed file and is in no new version, with the file that held it."""
    lost = {}
    former_holders = []
    for change in differing:
        names = held_by(change.path, change.old)
        if names:
            former_holders.append(change)
        if names and globs.matches(change.path):
            lost.update(dict.fromkeys(names, change.path))

    # Most names are still where they were, so those files are read first.
    added_files = [change for change in differing if change.old is None]
    for change in former_holders + added_files:
        if not lost:
            break
        names = held_by(change.path, change.new)
        if names is None:
            # We cannot see this version, so assume that it kept its names.
            names = held_by(change.path, change.old)
        for name in names or ():
            lost.pop(name, None)
    return lost


def references_to(lost: dict[str, str], text: DocumentText) -> list[Reference]:
    """`lost` gives the file that held each name."""
    if not lost:
        return []

    references = []
    for citation in text.citations():
        if not citation.targets and citation.text in lost and not citation.is_of_another_site:
            references.append(Reference("name", citation.line, citation.text, lost[citation.text]))
    return references
