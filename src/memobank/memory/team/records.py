"""The JSON files of a store. Other tools and people write them too, so any key may hold anything."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memobank.memory.entries.layout import file_name_for
from memobank.memory.session import Session
from memobank.memory.store.repository import Store
from memobank.support import paths
from memobank.support.text import one_line


class JsonFile(NamedTuple):
    path: str
    values: dict[str, object]


def read_json_files(session: Session, store: Store, folder: str) -> Iterator[JsonFile]:
    """Read the JSON files of a folder. A malformed one is reported and skipped."""
    for path in store.files_in(folder, ".json"):
        try:
            values = json.loads(store.read(path) or b"")
        except (ValueError, RecursionError):
            values = None

        if isinstance(values, dict):
            yield JsonFile(path, values)
        else:
            report_bad_file(session, store, path, "not a JSON object; fix or delete it")


def read_member_files(session: Session, folder: str) -> list[JsonFile]:
    """Every member's file in a folder of the shared store."""
    store = session.shared_store()
    if not store:
        return []
    return list(read_json_files(session, store, folder))


def read_own_file(session: Session, store: Store, folder: str) -> JsonFile:
    """The user's file in a folder. It has no values if it does not exist yet.

    It is found by its content, since another tool may spell its name in another way.
    """
    for file in read_json_files(session, store, folder):
        if file.values.get("user") == session.user:
            return file
    return JsonFile(f"{folder}/{file_name_for(session.user)}.json", {})


def report_bad_file(session: Session, store: Store, path: str, cause_and_fix: str) -> None:
    session.report_gap(f"{store.scope} store, {one_line(paths.printable(path))}: {cause_and_fix}")


def render_json(values: Mapping[str, object]) -> bytes:
    text = json.dumps(values, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="replace")
