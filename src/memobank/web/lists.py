"""What the filters of the lists know of each row, and which values they offer.

The lists are Findings, Rules and Documents. `filters.js` does the filtering, in the browser.
"""

from collections.abc import Sequence

from memobank.base.tuples import NamedTuple

ROWS_AT_ONCE = 500  # a browser is slow to lay out many more


class Facets(NamedTuple):
    """What the filters know of a row."""

    states: list[str]
    owners: list[str]
    folders: set[str]  # as `Folders` names them


class Choices(NamedTuple):
    """The values that the rows of a list have."""

    states: list[str]
    owners: list[str]


def choices_in(rows: Sequence[Facets]) -> Choices:
    return Choices(
        states=sorted({state for row in rows for state in row.states}),
        owners=sorted({owner for row in rows for owner in row.owners}, key=str.casefold),
    )
