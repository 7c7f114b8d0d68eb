"""What a view gets. A view is a function that gives the HTML of one page."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from memobank.corpus.island import Island
from memobank.project import Project

NOT_FOUND_EXIT_CODE = 1  # a `MemobankError` with this code gives a 404


class Visit(NamedTuple):
    """One request. It sees the project as it is at that moment."""

    project: Project
    island: Island
    query: Mapping[str, str]
    working_folder: str | None  # a path that is typed into a page starts here, and not at the root


View = Callable[[Visit], str]
