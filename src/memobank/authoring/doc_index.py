"""The list of documents that `validate --index` writes: the same bytes for the same corpus."""

import json

from memobank.authoring.files import write_atomically
from memobank.corpus.header import HANDLE_KEYS
from memobank.corpus.workspace import Workspace
from memobank.project import Project
from memobank.queries.replies import pointer


def write_index(project: Project, path: str) -> None:
    text = json.dumps({"version": 1, "docs": project.ask(_entries)}, indent=2, ensure_ascii=False)
    write_atomically(path, f"{text}\n".encode(errors="replace"))


def _entries(workspace: Workspace) -> list[dict[str, object]]:
    return [
        {
            **pointer(document, workspace.island),
            "last_reviewed": document.last_reviewed,
            "applies_to": document.globs.as_typed(),
            **{key: [handle.ref for handle in document.handles if handle.key == key] for key in HANDLE_KEYS},
        }
        for document in sorted(workspace.catalog, key=lambda document: (document.id, document.path))
    ]
