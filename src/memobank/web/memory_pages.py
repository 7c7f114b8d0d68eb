"""The way into the pages about memory. Memory's code is loaded only for a user who has set it up."""

from collections.abc import Mapping

from memobank.base.errors import MemobankError
from memobank.documents.registry import Registry
from memobank.web.rendering import NOT_FOUND_EXIT_CODE, Visit, has_memory


def linked_entries(registry: Registry, absolute_path: str) -> Mapping[str, object]:
    """The value `linked` of `_linked_entries.html`. It is empty if there is nothing to show for the path."""
    if not has_memory():
        return {}
    from memobank.web import memory_views

    return memory_views.linked_to(registry, absolute_path)


def _team(visit: Visit) -> str:
    _require_memory()
    from memobank.web import memory_views

    return memory_views.team_page(visit)


def _list(visit: Visit) -> str:
    _require_memory()
    from memobank.web import memory_views

    return memory_views.list_page(visit)


def _entry(visit: Visit) -> str:
    _require_memory()
    from memobank.web import memory_views

    return memory_views.entry_page(visit)


def _require_memory() -> None:
    if not has_memory():
        message = "There is no memory store; `memobank memory init` makes one."
        raise MemobankError(message, exit_code=NOT_FOUND_EXIT_CODE)


VIEWS = {"/memory": _team, "/memory/entries": _list, "/memory/entry": _entry}
