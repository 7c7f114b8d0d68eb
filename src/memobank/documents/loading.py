"""Which documents a client shows to the agent by itself.

A client reads the disk, including files that git ignores. When in doubt, we take a file as not loaded.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.globs import compile_globs
from memobank.base.stamps import stamp
from memobank.base.text import MAX_DOCUMENT_BYTES
from memobank.base.tuples import NamedTuple
from memobank.clients.base import RuleLoader
from memobank.documents.catalog import Catalog
from memobank.documents.document import Header
from memobank.documents.roles import role_of

SURE_IMPORT_HOPS = 4  # Claude Code follows no more
EVERY_FILE = frozenset(("**", "**/*"))  # Copilot does not wait for a read to load a rule with such a glob


class Loading(NamedTuple):
    """What a client has loaded once it has started, and has opened some files."""

    loader: RuleLoader
    read: Sequence[str] = ()  # the files whose rules it looks for
    tool: str = ""  # the one that opens them

    def rule_folders(self) -> Iterator[str]:
        folders = self.loader.folders_at_start()
        for file in self.read:
            folders += self.loader.folders_on_read(file)
        for folder in dict.fromkeys(folders):
            yield from (f"{folder}/{name}" for name in self.loader.rule_folders)

    def among(self, wanted: set[str], catalog: Catalog) -> set[str]:
        """Give the paths in `wanted` that the client loads."""
        rule_files = self.loader.files_at_start()
        for file in self.read:
            rule_files += self.loader.files_on_read(file, self.tool)
        for folder in self.rule_folders():
            for path, real_path in _files_below(folder, set()):
                if real_path in wanted and _applies(path, real_path, self.read, catalog):
                    rule_files.append(path)

        loaded = set(map(paths.real, rule_files))
        for path in rule_files:
            if not wanted <= loaded:
                loaded.update(_imported_by(path, self.loader, catalog.cache))
        return loaded & wanted


def _files_below(folder: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    """Yield each file with its real path. `seen` keeps links from leading in a circle."""
    if not os.path.isdir(folder):
        return
    real_folder = paths.real(folder)
    if real_folder in seen:
        return
    seen.add(real_folder)
    with suppress(OSError), os.scandir(paths.for_system(folder)) as entries:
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
