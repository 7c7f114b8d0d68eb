"""The files that commands write to a path of the user's choice, and how we know an earlier one of each.

MERGED The list of documents that `validate --index` writes. docs/formats.md has the format.
"""

import json

from memobank.audit.owners import written_owner
from memobank.base.generated import is_report
from memobank.base.replies import BacklogReport
from memobank.base.writing import Output
from memobank.context.replies import pointer
from memobank.documents.document import HANDLE_KEYS
from memobank.project import Workspace

# The reports of release 0.1.0 have no mark at their start.
OLD_REPORT_SIGNATURE = b'<p class="quiet">Written by memobank on '
KEYS_OF_AN_ENTRY = {"id", "title", "scope"}

INDEX_VERSION = 1


def _is_report(data: bytes) -> bool:
    data = data.lstrip()
    return is_report(data) or (data.startswith(b"<!doctype html>") and OLD_REPORT_SIGNATURE in data)


def _is_backlog(data: bytes) -> bool:
    """Another tool's backlog has other keys, and may hold counts that nothing can rebuild."""
    stored = _json_object(data)
    has_our_keys = stored.keys() == BacklogReport.__annotations__.keys()
    return has_our_keys and all(isinstance(value, list) for value in stored.values())


def _is_index(data: bytes) -> bool:
    """memo-bank's index counts too, since its users' scripts write to the same file."""
    rows = _json_object(data).get("docs")
    return isinstance(rows, list) and all(isinstance(row, dict) and "id" in row for row in rows)


def _is_memory_export(data: bytes) -> bool:
    return all(_json_object(line).keys() >= KEYS_OF_AN_ENTRY for line in data.strip().splitlines())


def _json_object(data: bytes) -> dict[str, object]:
    """The result is empty if the data is anything else."""
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


REPORT = Output("a memobank report", "--out", _is_report)
BACKLOG = Output("a backlog that this memobank wrote", "--store", _is_backlog)
INDEX = Output("an index of documents", "--index", _is_index)
MEMORY_EXPORT = Output("an export of memory", "`memory export`", _is_memory_export, private=True)


def document_index(workspace: Workspace) -> dict[str, object]:
    """The same corpus always gives the same index."""
    catalog = workspace.catalog
    rows = []
    for document in sorted(catalog, key=lambda document: (document.id, document.path)):
        row: dict[str, object] = dict(pointer(document, catalog.registry))
        row["owner"] = written_owner(catalog.content(document)) or None
        row["last_reviewed"] = document.last_reviewed
        row["applies_to"] = document.globs.as_typed()
        for key in HANDLE_KEYS:
            row[key] = [handle.ref for handle in document.handles if handle.key == key]
        rows.append(row)
    return {"version": INDEX_VERSION, "docs": rows}
