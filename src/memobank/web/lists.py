"""What the filters of the lists know of each row, and which values they offer.

The lists are Findings, Rules and Documents. `filters.js` does the filtering, in the browser.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from memobank.audit.owners import owners_of
from memobank.base import paths
from memobank.documents.document import Document
from memobank.web.dashboard import Dashboard

AND_BELOW = "**"

ROWS_AT_ONCE = 500  # a browser is slow to lay out many more
MOST_SUGGESTED_FOLDERS = 500


class Facets(NamedTuple):
    """What the filters know of a row."""

    states: list[str]
    owners: list[str]
    # Each ends in a slash, except that the root is empty. `src/**` stands for every folder in `src` too.
    folders: list[str]


class FacetFinder:
    def __init__(self, dashboard: Dashboard) -> None:
        self._dashboard = dashboard
        self._catalog = dashboard.catalog

    def of_document(self, document: Document, states: list[str]) -> Facets:
        """A document belongs to the folder that holds it, and to those that it governs."""
        folders = self.folders_of([document.path]) | self.covered_by(document)
        for pattern in document.globs.includes if self._catalog.is_in_force(document) else ():
            if document.governs_citations or not os.path.isdir(pattern.prefix):
                folders |= self.folders_of([pattern.prefix])
            elif document.is_rule_file or document.shared:
                # These cover no file, and most are too broad to match file by file.
                folders.add(self._shown(pattern.prefix) + AND_BELOW)
            else:
                folders.add(self._shown(pattern.prefix))
        return Facets(states, self.owners_of(document.path), sorted(folders))

    def covered_by(self, document: Document) -> set[str]:
        """The folders in which a spec or a draft governs a source file."""
        if document.is_rule_file:
            return set()  # a project that has only these need not list its source files
        return {self._shown(folder) for folder in self._covered_folders.get(document.path, ())}

    def folders_of(self, files: Iterable[str]) -> set[str]:
        return {self._shown(folder) for folder in set(map(paths.parent, files))}

    def owners_of(self, path: str) -> list[str]:
        """List a document's owners one by one. `@ann @bob` are two, and `Ann Lee` is one."""
        owner = self._owners.get(path, "")
        if all("@" in word for word in owner.split()):
            return owner.split()
        if path in self._catalog:
            written = self._catalog.content(self._catalog.document(path)).frontmatter.get("owner")
            if isinstance(written, list):
                return [str(name) for name in written]
        return [" ".join(owner.split())]

    @cached_property
    def _owners(self) -> dict[str, str]:
        faulty = [fault.path for fault in self._catalog.faults]
        return owners_of([*self._catalog.paths, *faulty], self._dashboard.scope)

    @cached_property
    def _covered_folders(self) -> dict[str, set[str]]:
        folders = defaultdict(set)
        for file in self._dashboard.source_files:
            for document in (*file.covering, *file.drafts):
                folders[document.path].add(paths.parent(file.path))
        return folders

    def _shown(self, folder: str) -> str:
        registry = self._dashboard.registry
        return "" if folder == registry.root else f"{registry.shown(folder)}/"


class Choices(NamedTuple):
    """The values that the rows of a list have."""

    states: list[str]
    owners: list[str]
    folders: list[str]


def choices_in(rows: Sequence[Facets]) -> Choices:
    folders = _with_folders_above(folder.removesuffix(AND_BELOW) for row in rows for folder in row.folders)
    highest_first = sorted(folders, key=lambda folder: (folder.count("/"), folder))
    return Choices(
        states=sorted({state for row in rows for state in row.states}),
        owners=sorted({owner for row in rows for owner in row.owners}, key=str.casefold),
        folders=sorted(highest_first[:MOST_SUGGESTED_FOLDERS]),
    )


def tiles_of(folders: set[str]) -> set[str]:
    """Name the treemap's tiles that take in one of these folders."""
    return _with_folders_above(folders) | {f"{folder}*" for folder in folders}


def _with_folders_above(folders: Iterable[str]) -> set[str]:
    """`src/pay/` gives `src/` and `src/pay/`."""
    found = set()
    for folder in set(folders):
        path = ""
        for name in folder.split("/")[:-1]:
            path += f"{name}/"
            found.add(path)
    return found
