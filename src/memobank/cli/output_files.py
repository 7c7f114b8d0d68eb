"""The files that commands write where the user says. Each may only replace a file of its own kind."""

import json

from memobank.base.generated import is_report
from memobank.base.replies import BacklogReport
from memobank.base.writing import Output

# The reports of release 0.1.0 have no mark at their start.
OLD_REPORT_SIGNATURE = b'<p class="quiet">Written by memobank on '
KEYS_OF_AN_ENTRY = {"id", "title", "scope"}


def _is_report(data: bytes) -> bool:
    data = data.lstrip()
    return is_report(data) or (data.startswith(b"<!doctype html>") and OLD_REPORT_SIGNATURE in data)


def _is_backlog(data: bytes) -> bool:
    """Another tool's backlog has other keys, and may hold counts that nothing can rebuild."""
    stored = _json_object(data)
    has_our_keys = stored.keys() == BacklogReport.__annotations__.keys()
    return has_our_keys and all(isinstance(value, list) for value in stored.values())


def _is_index(data: bytes) -> bool:
    """memo-bank's index counts too, since its users' scripts write to the same file."""
    rows = _json_object(data).get("docs")
    return isinstance(rows, list) and all(isinstance(row, dict) and "id" in row for row in rows)


def _is_memory_export(data: bytes) -> bool:
    return all(_json_object(line).keys() >= KEYS_OF_AN_ENTRY for line in data.strip().splitlines())


def _json_object(data: bytes) -> dict[str, object]:
    """The result is empty if the data is anything else."""
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


REPORT = Output("a memobank report", "--out", _is_report)
BACKLOG = Output("a backlog that this memobank wrote", "--store", _is_backlog)
INDEX = Output("an index of documents", "--index", _is_index)
MEMORY_EXPORT = Output("an export of memory", "`memory export`", _is_memory_export, private=True)
