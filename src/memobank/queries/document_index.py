"""The list of documents that `validate --index` writes. docs/formats.md has the format."""

from memobank.checks.owners import written_owner
from memobank.model.header import HANDLE_KEYS
from memobank.project import Workspace
from memobank.queries.replies import pointer

INDEX_VERSION = 1


def document_index(workspace: Workspace) -> dict[str, object]:
    """The same corpus always gives the same index."""
    catalog = workspace.catalog
    rows = []
    for document in sorted(catalog, key=lambda document: (document.id, document.path)):
        row: dict[str, object] = dict(pointer(document, catalog.island))
        row["owner"] = written_owner(catalog.content(document)) or None
        row["last_reviewed"] = document.last_reviewed
        row["applies_to"] = document.globs.as_typed()
        for key in HANDLE_KEYS:
            row[key] = [handle.ref for handle in document.handles if handle.key == key]
        rows.append(row)
    return {"version": INDEX_VERSION, "docs": rows}
