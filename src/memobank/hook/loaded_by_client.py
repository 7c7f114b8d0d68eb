"""What the client has loaded by itself at an event, so that the hook need not send it."""

import os
from collections.abc import Sequence

from memobank.base import paths
from memobank.documents.document import Document
from memobank.documents.loading import Loading
from memobank.git.repo import find_top
from memobank.hook.conversation import has_had_subagent
from memobank.hook.event import HookEvent
from memobank.project import Workspace


def loaded_documents(
    documents: Sequence[Document], files: Sequence[str], workspace: Workspace, event: HookEvent
) -> set[str]:
    """Give the paths of those documents that the client has shown to the agent, or shows at this event."""
    wanted = {document.path for document in documents}
    loading = _loading_at(event, files) if wanted else None
    return loading.among(wanted, workspace.catalog) if loading else set()


def loaded_exports(
    documents: Sequence[Document], files: Sequence[str], workspace: Workspace, event: HookEvent
) -> set[str]:
    """Give the paths of the specs whose Restrictions the client loads from the files that `export` wrote."""
    loading = _loading_at(event, files) if workspace.catalog.exports else None
    if loading is None or not loading.read:
        return set()

    from memobank.exports.plan import current_exports
    from memobank.exports.vendors import VENDORS

    top = loading.loader.top
    searched = set(loading.rule_folders())
    loaded = set()
    for document in documents:
        if any(map(document.governs, loading.read)):
            formats = current_exports(document, top, workspace.catalog, workspace.cache)
            if any(f"{top}/{VENDORS[name].folder}" in searched for name in formats):
                loaded.add(document.path)
    return loaded


def _loading_at(event: HookEvent, files: Sequence[str]) -> Loading | None:
    # The agent may have gone into a subfolder since the client started.
    around = [folder for folder in event.folders if paths.is_within(event.folder, folder)]
    start = min(around, key=len, default=event.folder)
    loader = event.hooks.loader(start, find_top(start) or start)
    if loader.is_turned_off():
        return None

    is_too_late = event.is_edit and event.is_before_tool  # they would come only with the tool's result
    if is_too_late or (loader.loads_once_for_all_agents and has_had_subagent(event.session)):
        return Loading(loader)
    read = [file for file in files if loader.loads_on_read(file, event.tool) and os.path.isfile(file)]
    return Loading(loader, read, event.tool)
