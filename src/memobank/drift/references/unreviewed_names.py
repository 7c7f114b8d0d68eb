"""The cited names that have left the files of a rule file since it was last edited.

This is a shortcut: it gives the same verdict as `names.py`, which is too slow for a broad rule file.
A name that is still in some other file of code may stay a suspect here, since `confirmation.py` clears it.
"""

from collections.abc import Iterable, Iterator

from memobank.base import paths
from memobank.base.findings import Reference
from memobank.base.tuples import NamedTuple
from memobank.documents.source_code import PROSE_ENDINGS
from memobank.drift.history import find_dated_review, is_hidden_by_shallow_clone
from memobank.drift.inputs import Inputs, is_code, may_search_past
from memobank.drift.references.names import NameSearch, references_to
from memobank.drift.references.past_names import PastNames
from memobank.git.checkouts import Checkout
from memobank.git.history import Commit, Version
from memobank.git.history_tables import FEW_COMMITS
from memobank.git.snapshot import newest_blob

# For each name: the files that held it at the edit, with their blobs then.
Holders = dict[str, dict[str, str]]


class _Searched(NamedTuple):
    """What the cache keeps, so that a new commit costs only a look at its own files."""

    through: str  # the newest commit whose changes were looked at
    holders: Holders


def only_checkout(inputs: Inputs) -> Checkout | None:
    """Give the repository that holds the document and all its files, if `lost_since_edit` can judge it."""
    document = inputs.text.document
    checkouts = inputs.files.checkouts
    own = checkouts.holding(document.path)
    if not may_search_past(document):
        return None
    for pattern in document.globs.includes:
        if pattern.anchor or list(checkouts.reaching(pattern.prefix)) != [own]:
            return None
    return own


def lost_since_edit(inputs: Inputs, checkout: Checkout) -> list[Reference]:
    review = find_dated_review(inputs, checkout)
    is_committed = review.commit.number <= inputs.files.length(checkout)
    if not is_committed or is_hidden_by_shallow_clone(review, checkout, checkout):
        return []
    return references_to(_Comparison(inputs, checkout, review.commit).lost_names(), inputs.text)


class _Comparison:
    """Compares the governed files as they were at the document's last edit with what they are now."""

    def __init__(self, inputs: Inputs, checkout: Checkout, edit: Commit) -> None:
        self._inputs = inputs
        self._document = inputs.text.document
        self._checkout = checkout
        self._edit = edit
        self._search = NameSearch(self._document.maybe_cited_names, inputs.contents, {})

    def lost_names(self) -> dict[str, str]:
        """Give each lost name with the last of the files that held it."""
        holders = self._committed_holders()
        self._add_holders_among(self._inputs.files.pending_paths(), holders)

        lost = {}
        for name, files in holders.items():
            left = self._files_that_lost(name, files)
            if left:
                lost[name] = max(left)
        if lost:
            former_holders = {path for files in holders.values() for path in files}
            for path, blob in self._changed_prose(former_holders):
                for name in NameSearch(list(lost), self._inputs.contents, {}).held_by(path, blob) or ():
                    del lost[name]
                if not lost:
                    break
        return lost

    def _files_that_lost(self, name: str, files: dict[str, str]) -> list[str]:
        """The list is empty if one of the changed files still has the name, or cannot be read."""
        left = []
        for path, old_blob in files.items():
            new_blob = self._inputs.files.blob(path)
            if new_blob == old_blob:
                continue
            names = self._search.held_by(path, new_blob)
            if names is None or name in names:
                return []
            left.append(path)
        return left

    def _changed_prose(self, former_holders: set[str]) -> Iterator[tuple[str, str]]:
        """Prose is not source, so the search of the whole project would not find a name that moved there."""
        snapshot = self._inputs.files
        for prefix in self._document.globs.prefixes():
            prose = self._inputs.past_names(self._checkout).prose_changed_after(prefix, self._edit.number)
            pending = [
                path for path in snapshot.pending_below(prefix) if paths.extension(path) in PROSE_ENDINGS
            ]
            for path in filter(self._is_governed, dict.fromkeys(prose + pending)):
                versions = snapshot.timeline(path)
                old_blob, new_blob = self._blob_at_edit(versions), newest_blob(versions)
                is_new = old_blob is None or path in former_holders
                if is_new and new_blob and new_blob != old_blob:
                    yield path, new_blob

    def _committed_holders(self) -> Holders:
        history = self._checkout.history
        contents = self._inputs.contents
        key = f"holders for {self._document.path}"
        version = (self._inputs.text, self._edit.id)
        known: _Searched | None = contents.cache.get(key, version)
        through = history.number_of(known.through) if known else None
        if known and through == history.length:
            return known.holders

        if known and through and history.length - through < FEW_COMMITS:
            holders = known.holders
            self._add_holders_among(
                {path for path, _ in history.changes_of(through + 1, history.length)}, holders
            )
        else:
            holders = self._holders_in(self._inputs.past_names(self._checkout))
        if not contents.cache.has_failed_read:
            contents.cache.put(key, _Searched(history.tip.id, holders), version)
        return holders

    def _holders_in(self, past: PastNames) -> Holders:
        globs = self._document.globs
        for pattern in globs.includes:
            past.search(pattern, self._edit.number)
        if past.has_gaps:
            self._inputs.contents.cache.note_failed_read()

        holders = {}
        for name in self._document.maybe_cited_names:
            versions = past.holders(name, self._edit.number)
            holders[name] = {
                version.path: version.blob for version in versions if globs.matches(version.path)
            }
        return holders

    def _add_holders_among(self, changed: Iterable[str], holders: Holders) -> None:
        for path in filter(self._is_governed, changed):
            blob = self._blob_at_edit(self._inputs.files.committed_timeline(path))
            for name in self._search.held_by(path, blob) or ():
                assert blob
                holders[name][path] = blob

    def _blob_at_edit(self, versions: list[Version]) -> str | None:
        return newest_blob([version for version in versions if version.commit.number <= self._edit.number])

    def _is_governed(self, path: str) -> bool:
        return self._document.globs.matches(path) and is_code(path, self._inputs.text.registry)
