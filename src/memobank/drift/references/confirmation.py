"""Which suspects are really broken. A name may live on in another file, and a path may be ignored by git."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.findings import Reference
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.registry import Registry
from memobank.documents.source_code import PROSE_ENDINGS, SourceRules
from memobank.documents.survey import ignore_files, stamps_of
from memobank.drift.contents import Contents, has_word
from memobank.drift.references.library_names import was_only_used
from memobank.git import budget
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.listing import files_with_words
from memobank.git.repo import Repo
from memobank.git.snapshot import Snapshot

NEIGHBOURS_READ = 40
LARGEST_CATCH_UP = 200  # files; past that, searching again is quicker than reading what changed
WORK_TO_SEARCH = 50  # one file

ByDocument = Mapping[str, tuple[Reference, ...]]  # the keys are the documents' paths


class _LostName(NamedTuple):
    """A name that has left the files that a document governs."""

    document: Document
    reference: Reference


class _Holders(NamedTuple):
    """The files that held a name at the commit that was last searched."""

    commit: str
    files: list[str]


def confirm(
    suspects: ByDocument, catalog: Catalog, snapshot: Snapshot, contents: Contents
) -> dict[str, tuple[Reference, ...]]:
    """Leave out each name or script that another file still holds, and each path that may exist."""
    names = []
    cited_paths = set()
    commands = set()
    for document_path, references in suspects.items():
        for reference in references:
            if reference.kind == "name":
                names.append(_LostName(catalog.document(document_path), reference))
            elif reference.kind == "path":
                cited_paths.add(reference.path)
            elif reference.kind == "script":
                commands.add(reference.text)

    held_nowhere = _NameHolders(catalog.registry, snapshot, contents).held_nowhere(names) if names else set()
    still_defined = set()
    if commands:
        from memobank.drift.references.scripts import defined_anywhere

        still_defined = defined_anywhere(commands, snapshot, contents)
    untracked = _untracked_paths(cited_paths, catalog.registry, snapshot.checkouts, contents.cache)

    def is_broken(document_path: str, reference: Reference) -> bool:
        if reference.kind == "name":
            return (document_path, reference) in held_nowhere
        if reference.kind == "path":
            if reference.path in untracked:
                return False
            return not any(map(snapshot.exists, reference.other_readings))
        return reference.kind != "script" or reference.text not in still_defined

    broken = {}
    for document_path, references in suspects.items():
        broken[document_path] = tuple(each for each in references if is_broken(document_path, each))
    return broken


def _untracked_paths(cited: set[str], registry: Registry, checkouts: Checkouts, cache: Cache) -> set[str]:
    """Find the paths that may exist although git lacks them: ignored, in a submodule, or behind a link."""
    untracked = set()
    for checkout in checkouts:
        own = sorted(path for path in cited if checkouts.holding(path) is checkout)
        if own:
            # The agent hook may ask this at every read, and starting git takes a tenth of its time.
            rules = sorted(stamps_of(ignore_files(registry, checkouts, own)).items())
            untracked |= cache.call(_ignored, checkout.repo, own, rules, about=own[0])
        for path in own:
            is_behind_symlink = paths.real(path) != path and os.path.exists(path)
            holds_submodule = any(paths.is_within(root, path) for root in checkout.submodules)
            if is_behind_symlink or holds_submodule or checkout.lies_in_submodule(path):
                untracked.add(path)
    return untracked


def _ignored(repo: Repo, candidates: list[str], stamps_of_rules: object) -> set[str]:
    """`stamps_of_rules` is unused here. It makes the cache key change when an ignore file does."""
    return repo.ignored(candidates)


class _NameHolders:
    """Finds out whether any source file still holds a name. Searching the whole tree is the last resort.

    The shortcuts only suggest files. `_is_held` reads each, so an outdated suggestion does no harm.
    """

    def __init__(self, registry: Registry, snapshot: Snapshot, contents: Contents) -> None:
        self._snapshot = snapshot
        self._sources = SourceRules(registry, contents.cache)
        self._contents = contents
        self._cache = contents.cache

    def held_nowhere(self, names: list[_LostName]) -> set[tuple[str, Reference]]:
        """Give each name that no file holds, with the path of the document that cites it."""
        lost = [name for name in names if not self._is_held(name, self._likely_files(name.reference))]
        for checkout in self._snapshot.checkouts:
            found = self._search_head(checkout, {name.reference.text for name in lost})
            lost = [name for name in lost if not self._is_held(name, found[name.reference.text])]
        return {(name.document.path, name.reference) for name in lost if not self._is_of_a_library(name)}

    def _is_of_a_library(self, name: _LostName) -> bool:
        """A rule file may name a library's function that the code no longer calls. A spec may not."""
        if not name.document.is_rule_file:
            return False
        budget.checkpoint()
        return was_only_used(name.reference, self._snapshot, self._contents, self._sources)

    def _is_held(self, name: _LostName, files: Iterable[str]) -> bool:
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
            self._spend_on_search(checkout)
            found.update(files_with_words(checkout.repo, head, unsearched))

        for name, files in found.items():
            if self._known(checkout, name) != _Holders(head, files):
                self._cache.put(_key(checkout, name), _Holders(head, files))
        return found

    def _spend_on_search(self, checkout: Checkout) -> None:
        if not budget.may_stop():
            return
        if checkout.repo.is_partial_clone and checkout.repo.is_sparse:
            raise budget.NotKnownYetError  # an older git would skip the files that it may not fetch
        budget.checkpoint()
        budget.charge(WORK_TO_SEARCH * len(list(self._snapshot.files_below(checkout.top))))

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

    def _known(self, checkout: Checkout, name: str) -> _Holders | None:
        holders: _Holders | None = self._cache.get(_key(checkout, name))
        return holders


def _key(checkout: Checkout, name: str) -> str:
    return f"holders {name} {checkout.top}"
