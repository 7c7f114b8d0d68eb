"""The documents that a change edits, each as it was before and as it is now."""

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.documents import markdown
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Content, Document
from memobank.documents.roles import can_be_document
from memobank.scope import Scope

START_OF_HEADER = 4096  # bytes


class _EarlierText(DocumentText):
    """A version of a document that is no longer in the catalog."""

    def __init__(self, document: Document, content: Content, catalog: Catalog) -> None:
        super().__init__(document, catalog)
        self._content = content

    def outline(self) -> markdown.Outline:
        return markdown.outline(self._content.body, self._content.body_line, self.document.title)


class EditedDocument(NamedTuple):
    """A side is None where there was no document in force."""

    before: DocumentText | None
    after: DocumentText | None


def edited_documents(scope: Scope) -> tuple[list[EditedDocument], list[str]]:
    """List the edits, and notes on what could not be compared.

    A document that the change has superseded counts too, although its file is the same.
    """
    catalog = scope.catalog
    edits = []
    notes = []
    for path, change in sorted(scope.change.files.items()):
        if not can_be_document(path) or change.is_symlink or not catalog.may_be_document(path):
            continue
        old_data = scope.change.old_content(change)
        if old_data is None:
            notes.append(not_compared(path, scope))
            continue

        old = catalog.read_version(path, change.old, old_data) if change.old else None
        before = None
        if (
            old
            and old.document
            and old.content
            and old.document.is_live
            and not old.document.is_ordinary_file
            and not _was_superseded(old.document, scope)
        ):
            before = _EarlierText(old.document, old.content, catalog)
        new = catalog.document(path) if path in catalog else None
        after = None
        if new and catalog.is_in_force(new) and not new.is_ordinary_file:
            after = DocumentText(new, catalog)

        if before or after:
            edits.append(EditedDocument(before, after))
        if after:
            edits += _newly_superseded(after.document, before, scope)
    return edits, notes


def not_compared(path: str, scope: Scope) -> str:
    return f"{scope.registry.shown(path)} was not compared: this clone lacks its earlier version"


def _was_superseded(document: Document, scope: Scope) -> bool:
    return any(each.path not in scope.change.files for each in scope.catalog.successors(document))


def _newly_superseded(successor: Document, before: DocumentText | None, scope: Scope) -> list[EditedDocument]:
    edits = []
    for handle in successor.handles:
        for older in scope.catalog.with_id(handle.id):
            superseded_it_before = (
                before and before.document.status == "active" and before.document.supersedes(older)
            )
            is_new = older.is_live and older.path not in scope.change.files and not superseded_it_before
            if is_new and scope.catalog.successors(older) == [successor]:
                edits.append(EditedDocument(DocumentText(older, scope.catalog), None))
    return edits


def removed_ids(scope: Scope) -> set[str]:
    """Find the ids that documents had before the change, and that the change may have taken away."""
    ids = set()
    for path, change in scope.change.files.items():
        if change.old is None or paths.extension(path) != "md" or "/docs/" not in path:
            continue
        old = scope.change.old_content(change) or b""
        if path in scope.catalog:
            # An ordinary edit keeps the id, and seeing that needs no YAML parser.
            id_line = f"\nid: {scope.catalog.document(path).id}\n".encode()
            if id_line in old[:START_OF_HEADER]:
                continue

        from memobank.documents.header import header_of

        file_name = paths.name(path).rpartition(".")[0]
        ids.add(header_of(old).text("id") or file_name)
    return ids
