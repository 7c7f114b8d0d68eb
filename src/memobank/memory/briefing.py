"""What an agent should know as it starts: core facts, the last hand-off, who is doing what, and mail."""

from collections.abc import Iterator
from itertools import islice

from memobank.memory.entries import FACT, Entry
from memobank.memory.facts import CORE
from memobank.memory.mailbox import messages, unread
from memobank.memory.recall import described
from memobank.memory.session import NOTICE, Memory, Reply
from memobank.memory.shelf import Shelf
from memobank.memory.team import statuses
from memobank.support.errors import require_at_least
from memobank.support.text import tokens_of

DEFAULT_BUDGET = 2000
RECENT_SHOWN = 5
PARTS = ("facts", "handoff", "summary", "team", "messages", "recent")


def briefing(memory: Memory, budget: int = DEFAULT_BUDGET) -> Reply:
    require_at_least("budget_tokens", budget, 0)
    code = memory.code

    def gather(shelf: Shelf) -> dict[str, list[Reply]]:
        def current(entries: Iterator[Entry]) -> Iterator[Entry]:
            return (
                entry for entry in entries if code.sees(entry) and entry.status not in ("stale", "superseded")
            )

        core = [fact for fact in current(shelf.of_kind(FACT)) if fact.name == CORE]
        parts: dict[str, list[Reply]] = {
            "facts": [{"id": f.id, "text": f.title, "author": f.author} for f in reversed(core)]
        }
        for kind in ("handoff", "summary"):
            latest = max(current(shelf.of_kind(kind)), key=lambda entry: entry.updated, default=None)
            parts[kind] = [_whole(latest, budget // 3)] if latest else []
        others = (
            entry for entry in current(shelf.newest_first()) if entry.kind not in (FACT, "handoff", "summary")
        )
        recent = described(list(islice(others, RECENT_SHOWN)), shelf, code)
        return parts | {
            "recent": [{key: row[key] for key in ("id", "kind", "title", "code_changed")} for row in recent]
        }

    with memory.session() as session:
        parts = session.shelf(gather)
        mail = unread(session, messages(session), memory.window)
        parts["team"] = [member for member in statuses(session) if member["task"]]
        parts["messages"] = [{key: message[key] for key in ("from", "topic", "text")} for message in mail]
    # The parts take turns, so that a long one cannot crowd the others out.
    kept: dict[str, list[Reply]] = {name: [] for name in PARTS}
    used = 0
    turns = [(turn, part, row) for part in PARTS for turn, row in enumerate(parts[part])]
    for _, name, row in sorted(turns, key=lambda each: each[0]):
        if used + (cost := tokens_of(row)) <= budget:
            kept[name].append(row)
            used += cost
    return session.reply(
        project=code.name,
        user=session.user,
        **kept | {kind: next(iter(kept[kind]), None) for kind in ("handoff", "summary")},
        unread=len(mail),
        used_tokens=used,
        omitted_for_budget=sum(len(parts[name]) - len(kept[name]) for name in PARTS),
        notice=NOTICE,
    )


def briefing_text(reply: Reply) -> str:
    """Empty where there is nothing to tell."""
    lines = [f"Fact: {fact['text']}" for fact in reply["facts"]]
    for kind, label in (("handoff", "Latest hand-off"), ("summary", "Last conversation")):
        if entry := reply[kind]:
            source = f"{entry['author']}, {entry['updated'][:10]}, {entry['id']}"
            lines += [f"{label} ({source}): {entry['title']}", entry["body"]]
    lines += [f"Status: {status_line(member)}" for member in reply["team"]]
    lines += [f"Unread mail from {message['from']}: {message['text']}" for message in reply["messages"]]
    lines += [f"Recent {row['kind']} {row['id']}: {row['title']}" for row in reply["recent"]]
    return "\n".join([f"Memory for {reply['project']}. {NOTICE}", *lines]) if lines else ""


def status_line(member: Reply) -> str:
    progress = f" ({member['progress']:g}%)" if member["progress"] is not None else ""
    blockers = f"; blocked by: {', '.join(member['blockers'])}" if member["blockers"] else ""
    return f"{member['user']}: {member['task']}{progress}{blockers}{' (an old status)' * member['old']}"


def _whole(entry: Entry, tokens: int) -> Reply:
    body = entry.body
    while tokens_of(body) > max(tokens, 20):
        body = body[: len(body) * 3 // 4]
    body += " [memory_get has the rest]" * (body != entry.body)
    return {
        "id": entry.id,
        "title": entry.title,
        "author": entry.author,
        "updated": entry.updated,
        "body": body,
    }
