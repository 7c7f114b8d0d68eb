"""The lines of text that several memory commands print."""

from collections.abc import Iterator, Sequence

from memobank.memory.admin import StoreSummary
from memobank.memory.entry import date_of
from memobank.memory.history import EntryReply
from memobank.memory.save import SaveReply
from memobank.memory.search import EntryRow
from memobank.memory.session import CommitRecord, EntryPointer
from memobank.memory.update import UpdateReply
from memobank.support.text import one_line, plural

SHORT_COMMIT_ID = 10


def store_lines(stores: Sequence[StoreSummary]) -> Iterator[str]:
    if not stores:
        yield "There is no store yet. A save makes a personal one; `memobank memory init` joins a team."
    for store in stores:
        entries = plural(store["entries"], "entry", "entries")
        if store["remote"]:
            remote = f"{store['unpushed']} unpushed to {store['remote']}"
        else:
            remote = "no remote"
        yield one_line(f"{store['scope']} store: {store['path']} ({entries}, {remote})")


def saved_lines(reply: SaveReply) -> Iterator[str]:
    verb = "Saved" if reply["created"] else "Already there:"
    yield f"{verb} {one_line(reply['id'])} ({reply['scope']})"
    for other in reply["similar"]:
        yield f"  similar: {pointer_line(other)}"


def result_lines(rows: Sequence[EntryRow]) -> Iterator[str]:
    if not rows:
        yield "No entry matches."
    for row in rows:
        yield pointer_line(row)
        yield "    " + " · ".join(filter(None, [labels_line(row), date_of(row["created"])]))
        if row["files"]:
            yield "    " + one_line(", ".join(row["files"]))
        if row["snippet"] and row["snippet"] != row["title"]:
            yield f"    {row['snippet']}"


def pointer_line(entry: EntryPointer) -> str:
    return one_line(f"{entry['id']}  {entry['title']}")


def labels_line(entry: EntryRow | EntryReply) -> str:
    labels = [entry["kind"]]
    if entry["author"]:
        labels.append(one_line(entry["author"]))
    if entry.get("edited_by"):
        labels.append(f"rewritten by {one_line(entry['edited_by'])}")
    labels.append(entry["status"])
    labels.append(f"confidence {entry['confidence']:.2f}")
    if entry["code_changed"]:
        labels.append("its code has changed")
    return " · ".join(labels)


def commit_line(commit: CommitRecord) -> str:
    id = commit["commit"][:SHORT_COMMIT_ID]
    return one_line(f"{id} {date_of(commit['date'])} {commit['author']}: {commit['subject']}")


def updated_lines(reply: UpdateReply) -> Iterator[str]:
    yield f"Updated {one_line(reply['id'])} ({reply['status']})"
