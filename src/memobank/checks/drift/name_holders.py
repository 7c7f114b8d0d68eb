"""Whether any source file still holds a name. Searching the whole tree is the last resort."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from memobank.checks.coverage.sources import PROSE_ENDINGS, SourceRules
from memobank.checks.drift.contents import Contents
from memobank.checks.drift.lines import has_word
from memobank.git.checkouts import Checkout
from memobank.git.grep import files_with_words
from memobank.git.snapshot import Snapshot
from memobank.model.document import Document
from memobank.model.finding import Reference
from memobank.support import paths

NEIGHBOURS_READ = 40
LARGEST_CATCH_UP = 200  # files; past that, searching again is quicker than reading what changed


class LostName(NamedTuple):
    """A name that has left the files that a document governs."""

    document: Document
    reference: Reference


class Holders(NamedTuple):
    """The files that held a name at the commit that was last searched."""

    commit: str
    files: list[str]


class NameHolders:
    """Looks in the likeliest files first. Whichever way a file is found, `_is_held` alone decides."""

    def __init__(self, snapshot: Snapshot, sources: SourceRules, contents: Contents) -> None:
        self._snapshot = snapshot
        self._sources = sources
        self._contents = contents
        self._cache = contents.cache

    def held_nowhere(self, names: list[LostName]) -> list[LostName]:
        lost = [name for name in names if not self._is_held(name, self._likely_files(name.reference))]
        for checkout in self._snapshot.checkouts:
            found = self._search_head(checkout, {name.reference.text for name in lost})
            lost = [name for name in lost if not self._is_held(name, found[name.reference.text])]
        return lost

    def _is_held(self, name: LostName, files: Iterable[str]) -> bool:
        for path in files:
            if not self._counts(path, name.document):
                continue
            data = self._contents.read(path, self._snapshot.blob(path))
            if data and b"\0" not in data and has_word(data, name.reference.text):
                return True
        return False

    def _counts(self, path: str, document: Document) -> bool:
        if self._sources.is_source(path):
            return True
        # A cited setting lives in a governed configuration file, though that is not source code.
        return document.globs.matches(path) and paths.extension(path) not in PROSE_ENDINGS

    def _likely_files(self, reference: Reference) -> Iterator[str]:
        yield from self._snapshot.pending_paths()

        was_searched = False
        for checkout in self._snapshot.checkouts:
            known = self._known(checkout, reference.text)
            if known:
                was_searched = True
                yield from known.files
        if not was_searched:
            yield from islice(self._snapshot.files_below(paths.parent(reference.path)), NEIGHBOURS_READ)

    def _search_head(self, checkout: Checkout, names: set[str]) -> dict[str, list[str]]:
        """Find the files at HEAD that hold each name."""
        head = checkout.repo.head
        if head is None:
            return {name: [] for name in names}

        found = {}
        for name in names:
            files = self._caught_up(checkout, name)
            if files is not None:
                found[name] = files
        unsearched = sorted(names - found.keys())
        if unsearched:
            found.update(files_with_words(checkout.repo, head, unsearched))

        for name, files in found.items():
            if self._known(checkout, name) != Holders(head, files):
                self._cache.put(_key(checkout, name), Holders(head, files))
        return found

    def _caught_up(self, checkout: Checkout, name: str) -> list[str] | None:
        """Bring an earlier search up to HEAD. The result is None if a new search is needed."""
        known = self._known(checkout, name)
        history = checkout.history
        number = history.number_of(known.commit) if known else None
        if known is None or number is None:
            return None

        changed = {path: version.blob for path, version in history.changes_of(number + 1, history.length)}
        if len(changed) > LARGEST_CATCH_UP:
            return None
        files = set(known.files) - changed.keys()
        for path, blob in changed.items():
            data = self._contents.read(path, blob)
            if data is None:
                return None
            if has_word(data, name):
                files.add(path)
        return sorted(files)

    def _known(self, checkout: Checkout, name: str) -> Holders | None:
        holders: Holders | None = self._cache.get(_key(checkout, name))
        return holders


def _key(checkout: Checkout, name: str) -> str:
    return f"holders {name} {checkout.top}"
