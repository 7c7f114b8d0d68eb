"""What the templates about memory share: the addresses of their pages, and times."""

from collections.abc import Mapping
from urllib.parse import urlencode

from memobank.corpus.island import Island
from memobank.memory.entry import parse_timestamp
from memobank.web.rendering import render


def render_memory(template: str, island: Island, values: Mapping[str, object]) -> str:
    functions = {
        "entry_address": entry_address,
        "entries_address": entries_address,
        "in_utc": parse_timestamp,
    }
    return render(template, island, {**functions, **values})


def entry_address(id: str) -> str:
    return "/memory/entry?" + urlencode({"id": id}, errors="replace")


def entries_address(**parameters: object) -> str:
    """The address of the list of entries. Empty parameters are left out."""
    query = urlencode({name: value for name, value in parameters.items() if value}, errors="replace")
    return f"/memory/entries?{query}" if query else "/memory/entries"
