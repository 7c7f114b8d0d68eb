"""What the filters of the lists know of each row, and which values they offer.

The lists are Findings, Rules and Documents. `filters.js` does the filtering, in the browser.
"""

from collections.abc import Sequence
from functools import cached_property

from memobank.audit.owners import owners_of
from memobank.base.tuples import NamedTuple
from memobank.web.dashboard import Dashboard
from memobank.web.folders import with_folders_above

ROWS_AT_ONCE = 500  # a browser is slow to lay out many more


class Facets(NamedTuple):
    """What the filters know of a row."""

    states: list[str]
    owners: list[str]
    folders: set[str]  # as `Folders` names them


class FacetFinder:
    def __init__(self, dashboard: Dashboard) -> None:
        self._dashboard = dashboard
        self._catalog = dashboard.catalog

    def of(self, path: str, states: list[str], folders: set[str]) -> Facets:
        """`path` is that of the row's document."""
        return Facets(states, self._owners_of(path), folders)

    def _owners_of(self, path: str) -> list[str]:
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
        return owners_of(list({*self._catalog.paths, *self._catalog.problems}), self._dashboard.scope)


class Choices(NamedTuple):
    """The values that the rows of a list have."""

    states: list[str]
    owners: list[str]


def choices_in(rows: Sequence[Facets]) -> Choices:
    return Choices(
        states=sorted({state for row in rows for state in row.states}),
        owners=sorted({owner for row in rows for owner in row.owners}, key=str.casefold),
    )


def tiles_of(folders: set[str]) -> set[str]:
    """Name the treemap's tiles that take in one of these folders."""
    return with_folders_above(folders) | {f"{folder}*" for folder in folders}
