"""Which documents the client shows to the agent by itself, so that the hook need not send them.

A client goes by what is on the disk, whatever git ignores. What it may not have loaded does not count.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.globs import compile_globs
from memobank.base.stamps import stamp
from memobank.base.text import MAX_DOCUMENT_BYTES
from memobank.clients.base import RuleLoader
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document, Header
from memobank.documents.roles import role_of
from memobank.git.repo import find_top
from memobank.hook.conversation import has_had_subagent
from memobank.hook.event import HookEvent
from memobank.project import Workspace

SURE_IMPORT_HOPS = 4  # Claude Code follows no more
EVERY_FILE = frozenset(("**", "**/*"))  # Copilot does not wait for a read to load a rule with such a glob


class _Loading(NamedTuple):
    """What the client does at one event."""

    loader: RuleLoader
    read: list[str]  # the files whose rules it looks for

    def rule_folders(self) -> Iterator[str]:
        folders = self.loader.folders_at_start()
        for file in self.read:
            folders += self.loader.folders_on_read(file)
        for folder in dict.fromkeys(folders):
            yield from (f"{folder}/{name}" for name in self.loader.rule_folders)


def loaded_documents(
    documents: Sequence[Document], files: Sequence[str], workspace: Workspace, event: HookEvent
) -> set[str]:
    """Give the paths of those documents that the client has shown to the agent, or shows at this event."""
    wanted = {document.path for document in documents}
    loading = _loading_at(event, files) if wanted else None
    if loading is None:
        return set()

    loader = loading.loader
    rule_files = loader.files_at_start()
    for file in loading.read:
        rule_files += loader.files_on_read(file, event.tool)
    for folder in loading.rule_folders():
        for path, real_path in _files_below(folder, set()):
            if real_path in wanted and _applies(path, real_path, loading.read, workspace.catalog):
                rule_files.append(path)

    loaded = set(map(paths.real, rule_files))
    for path in rule_files:
        if not wanted <= loaded:
            loaded.update(_imported_by(path, loader, workspace.cache))
    return loaded & wanted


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


def _loading_at(event: HookEvent, files: Sequence[str]) -> _Loading | None:
    # The agent may have gone into a subfolder since the client started.
    around = [folder for folder in event.folders if paths.is_within(event.folder, folder)]
    start = min(around, key=len, default=event.folder)
    loader = event.hooks.loader(start, find_top(start) or start)
    if loader.is_turned_off():
        return None

    is_too_late = event.is_edit and event.is_before_tool  # they would come only with the tool's result
    if is_too_late or (loader.loads_once_for_all_agents and has_had_subagent(event.session)):
        return _Loading(loader, [])
    read = [file for file in files if loader.loads_on_read(file, event.tool) and os.path.isfile(file)]
    return _Loading(loader, read)


def _files_below(folder: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    """Yield each file with its real path. `seen` keeps links from leading in a circle."""
    if not os.path.isdir(folder):
        return
    real_folder = paths.real(folder)
    if real_folder in seen:
        return
    seen.add(real_folder)
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            path = f"{folder}/{entry.name}"
            if entry.is_dir():
                yield from _files_below(path, seen)
            else:
                yield path, paths.real(path) if entry.is_symlink() else f"{real_folder}/{entry.name}"


def _applies(path: str, real_path: str, read: Sequence[str], catalog: Catalog) -> bool:
    """Whether its header makes the client load a file that it finds at `path`.

    The document's own globs cannot tell: links and imports add to them, and the client knows of neither.
    """
    role = role_of(path, catalog.registry)
    if role is None or role.place is None or role.files.activation is None:
        return False
    values = catalog.content(catalog.document(real_path)).frontmatter
    activation = role.files.activation(Header(values, {}, glob_keys=frozenset(role.place.format.glob_keys)))
    if activation.always or (role.source == "copilot" and not EVERY_FILE.isdisjoint(activation.globs)):
        return True
    return any(map(compile_globs(role.base, activation.globs, bare_names_anywhere=True).matches, read))


def _imported_by(rule_file: str, loader: RuleLoader, cache: Cache) -> set[str]:
    """Give the real paths of the pages that the client loads with a rule file, directly or not."""
    folder = loader.imports_from(rule_file)
    if folder is None:
        return set()

    found: set[str] = set()
    importers = [rule_file]
    for _ in range(SURE_IMPORT_HOPS):
        pages = [page for importer in importers for page in _imports_in(importer, cache)]
        importers = []
        for page in pages:
            real_path = paths.real(page)
            if real_path not in found and paths.is_within(real_path, folder):
                found.add(real_path)
                importers.append(page)
    return found


def _imports_in(path: str, cache: Cache) -> list[str]:
    real_path = paths.real(path)
    # Behind a link into another folder, clients may differ on where a relative path starts.
    if not os.path.isfile(path) or paths.parent(real_path) != paths.real(paths.parent(path)):
        return []
    try:
        return cache.call(_read_imports, real_path, stamp(real_path), about=real_path)
    except OSError:
        return []


def _read_imports(path: str, _stamp: int) -> list[str]:
    text = paths.read_bytes(path, MAX_DOCUMENT_BYTES).decode(errors="replace")
    if "@" not in text:
        return []

    from memobank.documents.citations import imports
    from memobank.documents.markdown import prose_lines

    return [citation.targets[-1] for citation in imports(prose_lines(text, 1), path, ())]
