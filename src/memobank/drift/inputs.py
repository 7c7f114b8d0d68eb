"""The record of everything that a document's examination may depend on.

The examination gets this record and nothing else, and its cache key is the record's `repr`.
So a cached result is always the one that an empty cache would give.
"""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.generated import has_export_name
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document
from memobank.documents.registry import Registry
from memobank.documents.roles import can_be_document, document_endings, role_of
from memobank.drift.contents import Contents
from memobank.drift.locks import LockFile
from memobank.git.checkouts import Checkout
from memobank.git.snapshot import NOT_HASHED, FrozenSnapshot, Snapshot

if TYPE_CHECKING:
    from memobank.drift.references.past_names import PastNames

OUR_FOLDERS = ("/.memobank/", "/.haft/")
MARKDOWN_ENDINGS = ("md", "mdx", "markdown")
SETTINGS_ENDINGS = ("yaml", "yml")  # such a file counts as code even if we read rules from it


class SharedPastNames:
    """Keeps one `PastNames` for each repository, which all documents share.

    It only saves reading a version twice. So it adds nothing to a cache key, and its `repr` is constant.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._searches: dict[str, PastNames] = {}

    def __repr__(self) -> str:
        return "SharedPastNames()"

    def __call__(self, checkout: Checkout) -> "PastNames":
        if checkout.top not in self._searches:
            from memobank.drift.references.past_names import PastNames

            is_code_here = partial(is_code, registry=self._catalog.registry)
            search = PastNames(checkout, self._all_names, is_code_here)
            self._searches[checkout.top] = search
        return self._searches[checkout.top]

    def _all_names(self) -> list[str]:
        return [name for each in self._catalog if may_search_past(each) for name in each.maybe_cited_names]


class Inputs(NamedTuple):
    text: DocumentText
    lock: LockFile | None
    files: FrozenSnapshot
    contents: Contents
    past_names: SharedPastNames
    # Whether to look for the cited names of a rule file that nobody has reviewed. For a broad one, that
    # means going through most of the history again after every commit.
    checks_every_name: bool
    only_state: bool  # stop at the first real change, which is enough to call it stale
    checks_references: bool  # if not, there are no suspects
    only_files: tuple[str, ...] | None  # if given, a change to any other file is not reported


def freeze_for(
    document: Document, registry: Registry, snapshot: Snapshot, with_citations: bool
) -> FrozenSnapshot:
    """Narrow a snapshot to what concerns one document, so that other changes leave its cache key alone.

    History ends at the newest commit that touched the document, its files or, `with_citations`, a path
    that it cites.
    """
    pending = pending_changes(document, registry, snapshot)
    if snapshot.pending_below(document.path):
        # The document, or the folder that it governs, may have been moved here from anywhere.
        pending.update(dict.fromkeys(snapshot.pending_removals, None))
        tips = [checkout.history.tip for checkout in snapshot.checkouts]
    else:
        cited = document.maybe_cited_paths if with_citations else ()
        places = (document.path, *document.globs.prefixes(), *cited)
        tips = [checkout.history.newest_touching(places) for checkout in snapshot.checkouts]
    return FrozenSnapshot(snapshot.checkouts, tips, pending, snapshot.today)


def may_search_past(document: Document) -> bool:
    """Whether the names that a document cites may be looked for with `PastNames`."""
    if document.last_reviewed or document.governs_citations:
        return False
    return document.is_rule_file and bool(document.maybe_cited_names)


def is_code(path: str, registry: Registry) -> bool:
    """Whether a change to this file can make a document stale. A change to a document cannot."""
    if registry.is_shared(path):
        return False
    if _is_in_our_folders(path):
        owner = registry.slice_of(path)
        return not _is_in_our_folders(path.removeprefix(owner.root) if owner else path)
    if has_export_name(path):
        return False
    if paths.extension(path) in MARKDOWN_ENDINGS:
        owner = registry.slice_of(path)
        if owner and path.startswith(f"{owner.root}/docs/"):
            return False
    is_prose = can_be_document(path) and paths.extension(path) not in SETTINGS_ENDINGS
    role = role_of(path, registry) if is_prose else None
    return role is None or role.is_ordinary_file


def code_among(files: Iterable[str], registry: Registry) -> list[str]:
    """Filter by `is_code`, which is too slow to ask about each of thousands of plain source files."""
    if len(registry.own_slices) < len(registry.slices):
        return [path for path in files if is_code(path, registry)]
    # No other file is ours, or a document, unless it lies in a hidden folder.
    last_letters = {ending[-2:] for ending in document_endings() + MARKDOWN_ENDINGS}
    return [
        path
        for path in files
        if ("/." not in path and path[-2:].lower() not in last_letters) or is_code(path, registry)
    ]


def _is_in_our_folders(path: str) -> bool:
    return OUR_FOLDERS[0] in path or OUR_FOLDERS[1] in path


def pending_changes(document: Document, registry: Registry, snapshot: Snapshot) -> dict[str, str | None]:
    """Give the uncommitted state of the document's files: the blobs of code and manifests, else presence."""
    pending: dict[str, str | None] = {}
    for cited in document.maybe_cited_paths:
        for path in snapshot.pending_below(cited):
            pending[path] = _existence(path, snapshot)

    for prefix in document.globs.prefixes():
        for path in snapshot.pending_below(prefix):
            if not document.globs.matches(path):
                continue
            if is_code(path, registry):
                pending[path] = snapshot.pending_blob(path)
            else:
                pending[path] = _existence(path, snapshot)

    for cited in pending.keys() & document.maybe_cited_paths:
        from memobank.documents.citations import is_manifest  # the agent hook has nothing pending

        if is_manifest(cited):
            pending[cited] = snapshot.pending_blob(cited)
    return pending


def _existence(path: str, snapshot: Snapshot) -> str | None:
    """Stand in for a blob id where only the file's presence matters, which saves hashing it."""
    return None if snapshot.is_pending_removal(path) else NOT_HASHED
