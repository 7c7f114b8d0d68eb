"""The benchmark's tasks and queries: from files, or from the project's own history."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memobank.checks.coverage import source_files
from memobank.checks.scope import Scope
from memobank.corpus.island import Island
from memobank.corpus.workspace import Workspace
from memobank.corpus.yaml_text import Table, as_text, parse_yaml
from memobank.queries.locate import locate
from memobank.search.words import parse_query
from memobank.support import paths
from memobank.support.errors import MemobankError, located, nearest
from memobank.support.text import MAX_DOCUMENT_BYTES, read_text

OWN_TASKS = 50
COMMITS_AT_A_TIME = 200


class Task(NamedTuple):
    subproject: str
    path: str  # as written, from the slice
    intent: str
    file: str


class GoldQuery(NamedTuple):
    text: str
    expected: list[str]


def input_file(island: Island, given: str | None, key: str) -> str | None:
    registered = island.settings.get("eval", {}).get(key)
    return given or (island.path(registered) if registered else None)


def read_tasks(path: str, island: Island) -> list[Task]:
    tasks = []
    for line, row in _rows(path, "tasks", ("path", "subproject", "intent")):
        written, subproject, intent = (row.get(key) or "" for key in ("path", "subproject", "intent"))
        try:
            if not (isinstance(written, str) and isinstance(subproject, str) and isinstance(intent, str)):
                raise MemobankError("`subproject`, `path` and `intent` each take one piece of text")
            file = locate(written, island, subproject)
        except MemobankError as error:
            raise located(path, MemobankError(str(error), line=line)) from None
        tasks.append(
            Task(subproject or (island.slice_of(file) or island.slices[0]).name, written, intent, file)
        )
    return tasks


def read_queries(path: str) -> list[GoldQuery]:
    queries = []
    for line, row in _rows(path, "queries", ("q", "expect")):
        expect = row.get("expect") or []
        expected = expect if isinstance(expect, list) else [expect]
        try:
            if not all(isinstance(text, str) for text in (row["q"], *expected)):
                raise MemobankError("`q` takes text, and `expect` an id or a list of ids")
            parse_query(str(row["q"]))  # for its limit on length
        except MemobankError as error:
            raise located(path, MemobankError(str(error), line=line)) from None
        queries.append(GoldQuery(str(row["q"]), list(map(str, expected))))
    return queries


def recent_tasks(workspace: Workspace) -> list[Task]:
    """The source files that were edited last."""
    sources = {file.path for file in source_files(Scope(workspace))}
    edited = dict.fromkeys(workspace.disk.pending_paths(), float("inf"))
    for checkout in workspace.checkouts:
        found: dict[str, float] = {}
        for last in range(checkout.history.length, 0, -COMMITS_AT_A_TIME):
            changes = checkout.history.changes_of(last - COMMITS_AT_A_TIME + 1, last)
            found = {
                path: c.commit.time + c.commit.number / 1e7 for path, c in changes if path in sources
            } | found
            if len(found) >= OWN_TASKS:
                break
        edited = found | edited
    edited |= {path: os.path.getmtime(path) for path in sources if not workspace.checkouts.holding(path)}
    newest = sorted(sources.intersection(edited), key=lambda path: (-edited[path], path))[:OWN_TASKS]
    return [
        Task(home.name, paths.printable(paths.relative(path, home.root)), "recently edited", path)
        for path in newest
        if (home := workspace.island.slice_of(path))
    ]


def _rows(path: str, name: str, keys: tuple[str, ...]) -> Iterator[tuple[int, dict[str, object]]]:
    """The first of `keys` is required."""
    text, shape = read_text(path), f"{name}: [{{{', '.join(keys)}}}]"
    try:
        table = parse_yaml(text, 1, MAX_DOCUMENT_BYTES)
        if not isinstance(table, Table) or not isinstance(table.get(name), list):
            raise MemobankError(f"there is no list `{name}`; write {shape}")
        for row in table[name]:
            if not isinstance(row, Table) or not as_text(row.get(keys[0])):
                raise MemobankError(
                    f"an entry lacks `{keys[0]}`; write {shape}", line=getattr(row, "line", None)
                )
            table.refuse_repeats()
            row.refuse_repeats()
            # Other keys may be the author's notes, but a near miss would silently skew the figures.
            for key in row:
                if key not in keys and (meant := nearest(key, set(keys) - {*row})):
                    raise MemobankError(f"unknown key {key!r}; did you mean {meant!r}?", line=row.lines[key])
            yield row.line, as_text(row)
    except MemobankError as error:
        raise located(path, error) from None
