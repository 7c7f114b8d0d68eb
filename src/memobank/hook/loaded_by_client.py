"""Which documents the client shows to the agent by itself, so that the hook need not send them."""

import os
from collections.abc import Sequence
from functools import partial

from memobank.base import paths
from memobank.documents.document import Document
from memobank.documents.roles import role_of
from memobank.git.repo import find_top
from memobank.hook.event import HookEvent
from memobank.project import Workspace


def loaded_documents(
    documents: Sequence[Document], files: Sequence[str], workspace: Workspace, event: HookEvent
) -> set[str]:
    """Give the paths of the documents that the client shows to the agent by itself at this event."""
    catalog = workspace.catalog
    loaded = set()
    for document in documents:
        # A client loads a scoped rule file when its own tool reads a file: not for a write or a command.
        if not document.is_rule_file or ((event.is_edit or event.command) and not document.always):
            continue
        # No client looks for `AGENTS.md` in another tool's folder.
        roles = [role_of(path, catalog.registry) for path in catalog.names(document)]
        names = [paths.name(role.path) for role in roles if role and role.source == "agents-md"]
        if not document.shared and event.hooks.loads_itself(document.source, names, document.always):
            loaded.add(document.path)
            if event.hooks.follows_imports:
                loaded.update(catalog.imports_of(document))
    return loaded


def loaded_exports(
    documents: Sequence[Document], files: Sequence[str], workspace: Workspace, event: HookEvent
) -> set[str]:
    """Give the paths of the specs whose Restrictions the client loads from the files that `export` wrote."""
    if event.is_edit or event.command or not workspace.catalog.exports:
        return set()

    from memobank.exports.plan import current_exports

    # A client is sure to load only the files of the repository that it works in.
    top = find_top(paths.real(event.folder)) or workspace.registry.root
    files = [path for path in files if paths.is_within(path, top) and os.path.isfile(path)]
    loads = partial(event.hooks.loads_itself, file_names=(), is_always_on=False)

    loaded = set()
    for document in documents:
        formats = current_exports(document, top, workspace.catalog, workspace.cache)
        if any(map(document.governs, files)) and any(map(loads, formats)):
            loaded.add(document.path)
    return loaded
