"""The documents that a change edits, each as it was before and as it is now."""

from typing import TYPE_CHECKING, NamedTuple

from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Content, Document
from memobank.documents.roles import can_be_document
from memobank.scope import Scope

if TYPE_CHECKING:
    from memobank.documents import markdown


class EarlierText(DocumentText):
    """A version of a document that is no longer in the catalog."""

    def __init__(self, document: Document, content: Content, catalog: Catalog) -> None:
        super().__init__(document, catalog)
        self._content = content

    def content(self) -> Content:
        return self._content

    def outline(self) -> "markdown.Outline":
        from memobank.documents import markdown

        return markdown.outline(self._content.body, self._content.body_line, self.document.title)


class EditedDocument(NamedTuple):
    """A side is None where there was no document in force."""

    before: DocumentText | None
    after: DocumentText | None


class EditedDocuments(NamedTuple):
    edits: list[EditedDocument]
    notes: list[str]


def edited_documents(scope: Scope) -> EditedDocuments:
    """A document that the change has superseded counts too, although its file is the same."""
    catalog = scope.catalog
    found = EditedDocuments([], [])
    for path, change in sorted(scope.change.files.items()):
        if not can_be_document(path) or change.is_symlink or not catalog.may_be_document(path):
            continue
        old_data = scope.change.old_content(change)
        if old_data is None:
            found.notes.append(
                f"{scope.registry.shown(path)} was not compared: this clone lacks its earlier version"
            )
            continue

        old = catalog.read_version(path, change.old, old_data) if change.old else None
        before = None
        if (
            old
            and old.document
            and old.content
            and old.document.is_live
            and not _was_superseded(old.document, scope)
        ):
            before = EarlierText(old.document, old.content, catalog)
        is_in_force = path in catalog and catalog.is_in_force(catalog.document(path))
        after = DocumentText(catalog.document(path), catalog) if is_in_force else None

        if before or after:
            found.edits.append(EditedDocument(before, after))
        if after:
            found.edits.extend(_newly_superseded(after.document, before, scope))
    return found


def _was_superseded(document: Document, scope: Scope) -> bool:
    return any(each.path not in scope.change.files for each in scope.catalog.successors(document))


def _newly_superseded(successor: Document, before: DocumentText | None, scope: Scope) -> list[EditedDocument]:
    edits = []
    for handle in successor.handles:
        for older in scope.catalog.with_id(handle.id):
            was_so = before and before.document.status == "active" and before.document.supersedes(older)
            is_news = older.is_live and older.path not in scope.change.files and not was_so
            if is_news and scope.catalog.successors(older) == [successor]:
                edits.append(EditedDocument(DocumentText(older, scope.catalog), None))
    return edits
