"""The source files that a spec covered before a change, and that none covers after it."""

from collections.abc import Sequence

from memobank.checks.base import Scope
from memobank.checks.coverage.source_files import SourceFile, sources_among, with_documents
from memobank.checks.edited_documents import EditedDocument
from memobank.model.document import Document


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
                if path not in scope.change.files or scope.change.files[path].old:
                    former.setdefault(path, document)

    without_spec = [file.path for file in with_documents(former, scope.catalog) if not file.covering]
    lost = {path: former[path] for path in sources_among(without_spec, scope)}
    return lost | _moved_out(scope, narrowed, uncovered)


def _moved_out(
    scope: Scope, narrowed: Sequence[Document], uncovered: Sequence[SourceFile]
) -> dict[str, Document]:
    files = scope.change.files
    added = [files[file.path] for file in uncovered if files[file.path].old is None]
    former = {}
    for file in with_documents(scope.change.deleted_paths() if added else (), scope.catalog):
        covering = [*file.covering, *(document for document in narrowed if document.globs.matches(file.path))]
        if covering:
            former[file.path] = covering[0]
    if not former:
        return {}

    old_paths = {file.path: scope.change.renames.old_path(file.path) for file in added}
    return {path: former[old_path] for path, old_path in old_paths.items() if old_path in former}
