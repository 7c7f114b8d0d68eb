"""The project's folders, and the files and folders that a document governs."""

from collections.abc import Iterable
from functools import cached_property

from memobank.base import paths
from memobank.base.globs import Globs
from memobank.documents.document import Document
from memobank.scope import Scope


class Folders:
    """A folder is named like `src/pay/`, from the project's root. The root itself is ""."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._matches: dict[Globs, list[str]] = {}  # many rule files have the same globs
        self._matching_folders: dict[Globs, set[str]] = {}

    @cached_property
    def names(self) -> list[str]:
        """Every folder that holds a file, at any depth."""
        return sorted(with_folders_above(self.holding(self._scope.working_tree.files)) | {""})

    def holding(self, files: Iterable[str]) -> set[str]:
        registry = self._scope.registry
        folders = set(map(paths.parent, files))
        return {"" if folder == registry.root else f"{registry.shown(folder)}/" for folder in folders}

    def governed_by(self, document: Document) -> set[str]:
        """The folders in which a document governs a file."""
        if document.governs_citations or not self._scope.catalog.is_in_force(document):
            return self.holding(self.files_of(document))
        return self.matching(document.globs)

    def matching(self, globs: Globs) -> set[str]:
        if globs not in self._matching_folders:
            self._matching_folders[globs] = self.holding(self._files_matching(globs))
        return self._matching_folders[globs]

    def files_of(self, document: Document) -> list[str]:
        """The files that a document governs."""
        if not self._scope.catalog.is_in_force(document):
            return []
        if document.governs_citations:
            return [path for path in document.globs.prefixes() if self._is_file(path)]
        return self._files_matching(document.globs)

    def as_ranges(self, folders: Iterable[str]) -> str:
        """Write folders as ranges of indexes into `names`, such as `0-12 40-40`. A row may have thousands."""
        places = {self._places[folder] for folder in folders if folder in self._places}
        firsts = sorted(place for place in places if place - 1 not in places)
        lasts = sorted(place for place in places if place + 1 not in places)
        return " ".join(f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def _is_file(self, path: str) -> bool:
        return next(self._scope.files_below(path), None) == path

    def _files_matching(self, globs: Globs) -> list[str]:
        if globs not in self._matches:
            files = set()
            for pattern in globs.includes:
                files.update(pattern.select(self._scope.files_below(pattern.prefix)))
            self._matches[globs] = sorted(filter(globs.matches, files) if globs.excludes else files)
        return self._matches[globs]


def with_folders_above(folders: Iterable[str]) -> set[str]:
    """`src/pay/` gives `src/` and `src/pay/`."""
    found = set()
    for folder in set(folders):
        path = ""
        for name in folder.split("/")[:-1]:
            path += f"{name}/"
            found.add(path)
    return found
