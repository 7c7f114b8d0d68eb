"""The memory's replies as text for a person."""

from collections.abc import Iterator

from memobank.cli.output import count
from memobank.memory.session import Reply


def stores_text(reply: Reply) -> Iterator[str]:
    for store in reply["stores"]:
        remote = f"{store['unpushed']} unpushed to {store['remote']}" if store["remote"] else "no remote"
        entries = count(store["entries"], "entry", "entries")
        yield f"{store['scope']} store: {store['path']} ({entries}, {remote})"
    if not reply["stores"]:
        yield "There is no store yet. A save makes a personal one; `memobank memory init` joins a team."


def saved_text(reply: Reply) -> Iterator[str]:
    yield f"{'Saved' if reply['created'] else 'Already there:'} {reply['id']} ({reply['scope']})"
    yield from (f"  similar: {other['id']}  {other['title']}" for other in reply["similar"])


def results_text(reply: Reply) -> Iterator[str]:
    for row in reply["results"]:
        yield f"{row['id']}  {row['title']}\n    {label(row)}"
        yield from [f"    {row['snippet']}"] * (row["snippet"] not in ("", row["title"]))
    if not reply["results"]:
        yield "No entry matches."


def label(row: Reply) -> str:
    parts = [row["kind"], row["author"], row["status"], f"confidence {row['confidence']:.2f}"]
    return " · ".join(filter(None, [*parts, "its code has changed" * row["code_changed"]]))


def commit_line(commit: Reply) -> str:
    return f"{commit['commit'][:10]} {commit['date'][:10]} {commit['author']}: {commit['subject']}"
