"""The source files that a spec covered before a change, and that none covers after it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from memobank.checks.base import Scope
from memobank.checks.coverage.source_files import SourceFile, sources_among, with_documents
from memobank.checks.edited_documents import EditedDocument
from memobank.model.document import Document
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.checks.restrictions import change, renames, versions
else:
    change = LazyModule("memobank.checks.restrictions.change")
    renames = LazyModule("memobank.checks.restrictions.renames")
    versions = LazyModule("memobank.checks.restrictions.versions")


def lost_files(
    scope: Scope, edits: Sequence[EditedDocument], uncovered: Sequence[SourceFile]
) -> dict[str, Document]:
    """Give each lost file with the spec that covered it. `uncovered` are those among the changed files."""
    narrowed = []
    for before, after in edits:
        is_same = before and after and after.document.covers and after.document.globs == before.document.globs
        if before and before.document.covers and not is_same:
            narrowed.append(before.document)

    former: dict[str, Document] = {}
    for document in narrowed:
        for prefix in document.globs.prefixes():
            for path in filter(document.globs.matches, scope.files_below(prefix)):
                if path not in scope.changes.files or scope.changes.files[path].old:
                    former.setdefault(path, document)

    without_spec = [file.path for file in with_documents(former, scope.catalog) if not file.covering]
    lost = {path: former[path] for path in sources_among(without_spec, scope)}
    return lost | _moved_out(scope, narrowed, uncovered)


def _moved_out(
    scope: Scope, narrowed: Sequence[Document], uncovered: Sequence[SourceFile]
) -> dict[str, Document]:
    files = scope.changes.files
    added = [files[file.path] for file in uncovered if files[file.path].old is None]
    former = {}
    for file in with_documents(scope.changes.deleted_paths() if added else (), scope.catalog):
        covering = [*file.covering, *(document for document in narrowed if document.globs.matches(file.path))]
        if covering:
            former[file.path] = covering[0]
    if not former:
        return {}

    read = partial(versions.read_version, scope.snapshot.checkouts)
    moves = renames.Renames(change.Change(files, read, bases={}, steps=tuple))
    origins = {file.path: moves.origin_of(file) for file in added}
    return {path: former[origin.path] for path, origin in origins.items() if origin and origin.path in former}
