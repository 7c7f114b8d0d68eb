"""What an agent is told without asking: a briefing as it starts, and notes on the files that it opens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypedDict

from memobank.base.errors import require_at_least
from memobank.base.text import one_line, short_name, shortened, tokens_of
from memobank.base.tuples import NamedTuple
from memobank.git import budget as git_budget
from memobank.memory import NOTICE
from memobank.memory.entry import CORE_FILE, FACT, HANDOFF, SUMMARY, Entry, Moves, date_of
from memobank.memory.index import EntryIndex
from memobank.memory.inputs import single_spaced
from memobank.memory.links import all_moves, changed_files
from memobank.memory.mailbox import MailAddress, read_messages, unread_among
from memobank.memory.session import Memory, MemoryReply, Session
from memobank.memory.team import MemberStatus, is_set, read_statuses, status_line
from memobank.memory.worktree import Worktree

DEFAULT_BUDGET = 2000
RECENT_SHOWN = 5
WARNINGS_SHOWN = 2
LONG_BODIES_IN_BUDGET = 3  # a hand-off or a summary may take a third of the budget
SHORTEST_BODY_TOKENS = 20
CUT_MARK = " [memory_get has the rest]"

FIRST_KINDS = ("gotcha", "decision", "solution", "pattern")  # these are shown first, in this order
MAX_NOTES = 10
MAX_NAME_CHARACTERS = 60
MAX_NOTE_CHARACTERS = 600


class CoreFact(TypedDict):
    id: str
    text: str
    author: str


class LatestEntry(TypedDict):
    id: str
    title: str
    author: str
    updated: str
    branch: str
    body: str


class RecentEntry(TypedDict):
    id: str
    kind: str
    title: str
    code_changed: bool


UnreadMail = TypedDict("UnreadMail", {"from": str, "topic": str, "text": str})


class BriefingReply(MemoryReply):
    project: str
    user: str
    facts: list[CoreFact]
    handoff: LatestEntry | None
    own_handoff: LatestEntry | None  # the user's own, if a teammate's is newer
    team_handoffs: list[LatestEntry]  # the teammates' others that the user has not been shown
    summary: LatestEntry | None
    team: list[MemberStatus]
    messages: list[UnreadMail]
    recent: list[RecentEntry]
    unread: int
    used_tokens: int
    omitted_for_budget: int
    notice: str


class BriefingPart(NamedTuple):
    """A few lines of the hook's briefing, and what they tell."""

    text: str
    entry_id: str = ""
    mail: tuple[str, str] | None = None  # its sender and its text


class _EntryParts(NamedTuple):
    facts: list[CoreFact]
    own_handoff: list[LatestEntry]  # one at most
    handoff: list[LatestEntry]  # one at most
    team_handoffs: list[LatestEntry]
    unseen: list[Entry]  # the teammates' hand-offs, whether under `handoff` or `team_handoffs`
    summary: list[LatestEntry]  # one at most
    recent: list[RecentEntry]
    hint: str


class SharedBudget(NamedTuple):
    kept: list[list[Any]]  # for each list, the rows that fit
    used_tokens: int
    omitted: int


def briefing(memory: Memory, budget: int = DEFAULT_BUDGET) -> BriefingReply:
    require_at_least("budget_tokens", budget, 0)
    worktree = memory.worktree
    with memory.session() as session:
        shown = {mark for store in session.stores.values() for mark in store.shown()}
        parts = session.query(lambda index: _entry_parts(index, worktree, session.user, shown, budget))
        mail = _unread_mail(session, memory.window)
        team = [member for member in read_statuses(session) if is_set(member)]

    handoffs = (parts.own_handoff, parts.handoff, parts.team_handoffs)
    shared = share_budget((parts.facts, *handoffs, parts.summary, team, mail, parts.recent), budget)
    facts, own_handoff, handoff, team_handoffs, summary, statuses, messages, recent = shared.kept

    told = {row["id"] for row in handoff + team_handoffs}
    for entry in parts.unseen:
        if entry.id in told:
            session.stores[entry.scope].add_shown(_version_of(entry))

    reply: BriefingReply = {
        "project": worktree.name,
        "user": session.user,
        "facts": facts,
        "handoff": handoff[0] if handoff else None,
        "own_handoff": own_handoff[0] if own_handoff else None,
        "team_handoffs": team_handoffs,
        "summary": summary[0] if summary else None,
        "team": statuses,
        "messages": messages,
        "recent": recent,
        "unread": len(mail),
        "used_tokens": shared.used_tokens,
        "omitted_for_budget": shared.omitted,
        "notice": NOTICE,
        **session.outcome(),
    }
    if parts.hint:
        reply["hint"] = parts.hint
    return reply


def briefing_parts(reply: BriefingReply) -> list[BriefingPart]:
    """The briefing as a hook delivers it, heading first. It is empty if there is nothing to tell."""
    parts = [BriefingPart(_fact_line(fact, reply["user"]), fact["id"]) for fact in reply["facts"]]
    if reply["own_handoff"]:
        parts.append(_latest_entry_part("Your own latest hand-off", reply["own_handoff"]))
    if reply["handoff"]:
        parts.append(_latest_entry_part("Latest hand-off", reply["handoff"]))
    for handoff in reply["team_handoffs"]:
        parts.append(_latest_entry_part("A teammate's hand-off", handoff))
    if reply["summary"]:
        parts.append(_latest_entry_part("Last conversation", reply["summary"]))
    for member in reply["team"]:
        parts.append(BriefingPart(f"Status: {status_line(member)}"))
    for mail in reply["messages"]:
        text = f"Unread mail from {one_line(mail['from'])}: {mail['text']}"
        parts.append(BriefingPart(text, mail=(mail["from"], mail["text"])))
    for entry in reply["recent"]:
        text = one_line(f"Recent {entry['kind']} {entry['id']}: {entry['title']}")
        parts.append(BriefingPart(text, entry["id"]))

    # These come first, since a client cuts a long message at its end.
    notes = [f"Warning: {one_line(warning)}" for warning in reply.get("warnings", [])[:WARNINGS_SHOWN]]
    if "hint" in reply:
        notes.append(reply["hint"])
    if not parts and not notes:
        return []
    heading = f"Memory for {one_line(reply['project'])}. {NOTICE}"
    return [*map(BriefingPart, [heading, *notes]), *parts]


def _fact_line(fact: CoreFact, user: str) -> str:
    """A teammate's "I prefer short answers" must not read as the user's own."""
    if fact["author"] in ("", user):
        return one_line(f"Fact: {fact['text']}")
    return one_line(f"Fact from {fact['author']}: {fact['text']}")


def share_budget(parts: Sequence[Sequence[object]], budget: int) -> SharedBudget:
    """Let the lists take turns, one row each, so that a long list cannot crowd the others out."""
    kept: list[list[object]] = [[] for _ in parts]
    used = 0
    omitted = 0
    for turn in range(max(len(rows) for rows in parts)):
        for rows, kept_rows in zip(parts, kept, strict=True):
            if turn >= len(rows):
                continue
            cost = tokens_of(rows[turn])
            if used + cost <= budget:
                kept_rows.append(rows[turn])
                used += cost
            else:
                omitted += 1
    return SharedBudget(kept, used, omitted)


def _entry_parts(
    index: EntryIndex, worktree: Worktree, user: str, shown: set[str], budget: int
) -> _EntryParts:
    own, theirs = _latest_handoffs(index, worktree, user)
    latest = _latest(sorted(filter(None, [own, *theirs]), key=lambda entry: entry.id, reverse=True))
    if own == latest:
        own = None
    unseen = [entry for entry in theirs if _version_of(entry) not in shown]
    others = [entry for entry in unseen if entry != latest]

    # A teammate's hand-off counts twice, to leave room for its id, title and author.
    long_bodies = LONG_BODIES_IN_BUDGET + (1 if own else 0) + 2 * len(others)
    body_tokens = max(budget // long_bodies, SHORTEST_BODY_TOKENS)
    hint = worktree.fork_hint(index.entries.projects())
    return _EntryParts(
        facts=_core_facts(index, worktree),
        own_handoff=_as_rows(own, body_tokens),
        handoff=_as_rows(latest, body_tokens),
        team_handoffs=[row for entry in others for row in _as_rows(entry, body_tokens)],
        unseen=unseen,
        summary=_as_rows(_latest(_current(index.entries.of_kind(SUMMARY), worktree)), body_tokens),
        recent=_recent_entries(index, worktree),
        hint="" if hint and _has_entries_of_its_own(index, worktree) else hint,
    )


def _latest_handoffs(index: EntryIndex, worktree: Worktree, user: str) -> tuple[Entry | None, list[Entry]]:
    """Give the user's latest hand-off, preferring one from this branch, and those of the teammates.

    A teammate can have two: their latest on this branch, and their latest on any.
    """
    branch = worktree.branch
    on_any_branch: dict[str, Entry] = {}  # by author
    on_this_branch: dict[str, Entry] = {}
    handoffs = _current(index.entries.of_kind(HANDOFF), worktree)
    newest_first = sorted(handoffs, key=lambda entry: entry.updated, reverse=True)
    for entry in newest_first:
        on_any_branch.setdefault(entry.author.casefold(), entry)
        if entry.branch == branch:
            on_this_branch.setdefault(entry.author.casefold(), entry)

    own_anywhere = on_any_branch.pop(user.casefold(), None)
    own = on_this_branch.pop(user.casefold(), own_anywhere)
    theirs = {entry.id for entry in [*on_any_branch.values(), *on_this_branch.values()]}
    return own, [entry for entry in newest_first if entry.id in theirs]


def _current(entries: Iterable[Entry], worktree: Worktree) -> Iterator[Entry]:
    return (entry for entry in entries if worktree.is_relevant(entry) and not entry.is_retired)


def _core_facts(index: EntryIndex, worktree: Worktree) -> list[CoreFact]:
    """The facts that have no topic, oldest first."""
    facts: list[CoreFact] = []
    for fact in _current(index.entries.of_kind(FACT), worktree):
        if fact.path == CORE_FILE:
            facts.append({"id": fact.id, "text": fact.title, "author": fact.edited_by or fact.author})
    facts.reverse()
    return facts


def _has_entries_of_its_own(index: EntryIndex, worktree: Worktree) -> bool:
    """Summaries do not count, since the hook writes them without anyone asking."""
    entries = index.entries.newest_first()
    return any(entry.project and entry.kind != SUMMARY and worktree.is_relevant(entry) for entry in entries)


def _latest(entries: Iterable[Entry]) -> Entry | None:
    return max(entries, key=lambda entry: entry.updated, default=None)


def _as_rows(latest: Entry | None, body_tokens: int) -> list[LatestEntry]:
    if not latest:
        return []
    row: LatestEntry = {
        "id": latest.id,
        "title": latest.title,
        "author": latest.author,
        "updated": latest.updated,
        "branch": latest.branch,
        "body": _shortened(latest.body, body_tokens),
    }
    return [row]


def _shortened(body: str, max_tokens: int) -> str:
    if tokens_of(body) <= max_tokens:
        return body
    while tokens_of(body) > max_tokens:
        body = body[: len(body) * 3 // 4]
    return body + CUT_MARK


def _recent_entries(index: EntryIndex, worktree: Worktree) -> list[RecentEntry]:
    current = _current(index.entries.newest_first(), worktree)
    of_other_kinds = (entry for entry in current if entry.kind not in (FACT, HANDOFF, SUMMARY))
    entries = list(islice(of_other_kinds, RECENT_SHOWN))
    changed = changed_files(worktree, entries, index.cache)

    rows: list[RecentEntry] = []
    for entry in entries:
        code_changed = bool(changed.get(entry.id))
        rows.append({"id": entry.id, "kind": entry.kind, "title": entry.title, "code_changed": code_changed})
    return rows


def _unread_mail(session: Session, window: str) -> list[UnreadMail]:
    reader = MailAddress.of(session.user, window)
    mail: list[UnreadMail] = []
    for message in unread_among(session, read_messages(session), reader):
        mail.append({"from": message["from"], "topic": message["topic"], "text": message["text"]})
    return mail


def _latest_entry_part(label: str, entry: LatestEntry) -> BriefingPart:
    branch = f" on {entry['branch']}" if entry["branch"] else ""
    source = f"{entry['author']}{branch}, {date_of(entry['updated'])}, {entry['id']}"
    heading = one_line(f"{label} ({source}): {entry['title']}")
    return BriefingPart(f"{heading}\n{entry['body']}", entry["id"])


# Notes on a file.


class FileNote(NamedTuple):
    """An entry about a file, as one line."""

    version: str  # a digest of its id and its text, so that a corrected entry is sent again
    text: str  # empty after the first `MAX_NOTES` of a file, so that only its name is sent
    name: str = ""
    promoted_to: str = ""


def notes_for(memory: Memory, files: Sequence[str]) -> list[FileNote]:
    """The notes about these files. It runs at every read of a file, so it never uses the network."""
    with memory.session(pull=False) as session:
        if not session.stores:
            return []
        return session.query(lambda index: _find_notes(index, files, memory.worktree))


def _find_notes(index: EntryIndex, files: Sequence[str], worktree: Worktree) -> list[FileNote]:
    moves: Moves = {}
    with git_budget.optional():
        moves = all_moves(worktree, index)
    names = [worktree.name_of(file) for file in files]
    by_id: dict[str, Entry] = {}
    for name in names:
        by_id |= {entry.id: entry for entry in _current(index.entries.about(name, moves), worktree)}

    def rank(entry: Entry) -> tuple[int, bool]:
        """Within a kind, a link to the file itself goes before one to its folder."""
        of_kind = FIRST_KINDS.index(entry.kind) if entry.kind in FIRST_KINDS else len(FIRST_KINDS)
        return of_kind, set(entry.files).isdisjoint(names)

    entries = sorted(by_id.values(), key=rank)
    changed = changed_files(worktree, entries[:MAX_NOTES], index.cache)
    notes = [as_note(entry, code_changed=bool(changed.get(entry.id))) for entry in entries]
    return notes[:MAX_NOTES] + [note._replace(text="") for note in notes[MAX_NOTES:]]


def as_note(entry: Entry, *, code_changed: bool) -> FileNote:
    labels = [entry.author]
    if entry.edited_by:
        labels.append(f"rewritten by {entry.edited_by}")
    labels.append(entry.status)
    if entry.promoted_to:
        labels.append(f"promoted to the spec {entry.promoted_to}")
    if code_changed:
        labels.append("its code has changed since")
    labels.append(entry.id)

    body = single_spaced(entry.body)
    if len(body) > MAX_NOTE_CHARACTERS:
        body = body[:MAX_NOTE_CHARACTERS] + "…"

    heading = one_line(f"{entry.kind}: {entry.title} ({', '.join(labels)})")
    name = f"{shortened(entry.title, MAX_NAME_CHARACTERS)} ({entry.id})"
    return FileNote(_version_of(entry), f"- {heading}: {body}", name, entry.promoted_to)


def _version_of(entry: Entry) -> str:
    return short_name(repr((entry.id, entry.title, entry.body)))
