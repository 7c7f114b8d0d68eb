"""Messages between windows and teammates. A message is a file, and so are each reader's read marks."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

from memobank.base import paths
from memobank.base.errors import suggest
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.memory import NOTICE
from memobank.memory.entry import TEAM, file_name_for, new_id, now
from memobank.memory.inputs import checked_line, checked_text
from memobank.memory.session import Memory, MemoryReply, Session
from memobank.memory.store.repository import Store, render_json
from memobank.memory.team import JsonFile, read_json_files, read_profiles, read_statuses, report_bad_file

VERSION = 1
FOLDER = "messages"
EVERYONE = ("all", "*", "everyone")
MESSAGES_AT_ONCE = 50

# It is not a class, because `from` is a keyword.
MailMessage = TypedDict(
    "MailMessage",
    {
        "id": str,
        "from": str,  # the window that sent it
        "user": str,
        "to": str,
        "topic": str,
        "text": str,
        "created": str,
        "scope": str,
    },
)


class MailAddress(NamedTuple):
    """One window of one user. A window with no name of its own has its user's name."""

    user: str
    window: str

    @classmethod
    def of(cls, user: str, window: str) -> "MailAddress":
        return cls(user, window or user)

    def receives(self, message: MailMessage) -> bool:
        """A window gets its own mail, and what other windows send to its user or to everyone."""
        recipient = message["to"].casefold()
        if recipient == self.window.casefold():
            return True
        if MailAddress(message["user"], message["from"]) == self:
            return False
        return recipient in EVERYONE or recipient == self.user.casefold()


def _write_message(session: Session, scope: str, sender: MailAddress, to: str, topic: str, text: str) -> str:
    """Commit a new message, and give its id."""
    id = new_id(sender.user)
    values = {
        "version": VERSION,
        "id": id,
        "from": sender.window,
        "user": sender.user,
        "to": to,
        "topic": topic,
        "text": text,
        "created": now(),
        "order": time.time_ns() // 1000,  # microseconds
    }
    session.commit(scope, {_message_path(id): render_json(values)})
    return id


def read_messages(session: Session) -> list[MailMessage]:
    """Everyone's messages in all stores, oldest first."""
    numbered = []
    for store in session.stores.values():
        for file in read_json_files(session, store, FOLDER):
            order = file.values.get("order")
            if file.values.get("version") == VERSION and isinstance(order, int):
                numbered.append((order, _as_message(file, store.scope)))
            else:
                report_bad_file(
                    session, store, file.path, f"not a version {VERSION} message; upgrade memobank"
                )
    numbered.sort(key=lambda pair: (pair[0], pair[1]["id"]))
    return [message for _, message in numbered]


def delete_messages(session: Session, messages: Sequence[MailMessage]) -> None:
    for scope in session.stores:
        files = [_message_path(id) for id in _ids_in(scope, messages)]
        if files:
            session.commit(scope, dict.fromkeys(files))


def unread_among(session: Session, messages: Iterable[MailMessage], reader: MailAddress) -> list[MailMessage]:
    marks = {}
    for scope, store in session.stores.items():
        text = (store.read(_marks_path(reader)) or b"").decode(errors="replace")
        marks[scope] = {line.strip() for line in text.splitlines()}

    unread = []
    for message in messages:
        if reader.receives(message) and _mark_for(message["id"]) not in marks[message["scope"]]:
            unread.append(message)
    return unread


def _mark_as_read(session: Session, messages: Sequence[MailMessage], reader: MailAddress) -> None:
    path = _marks_path(reader)
    for scope, store in session.stores.items():
        new_marks = [_mark_for(id).encode() for id in _ids_in(scope, messages)]
        if new_marks:
            old_marks = store.read(path) or b"version %d" % VERSION
            lines = [old_marks.rstrip(), *new_marks]
            session.commit(scope, {path: b"\n".join(lines) + b"\n"})


def _windows_that_have_read(store: Store) -> list[str]:
    """List the names of the users and windows that have read mail, as their files spell them."""
    names = []
    for user in map(paths.name, store.files_in("read", "")):
        names.append(user)
        names += [paths.name(path).removesuffix(".txt") for path in store.files_in(f"read/{user}", ".txt")]
    return names


def _as_message(file: JsonFile, scope: str) -> MailMessage:
    return {
        "id": paths.name(file.path).removesuffix(".json"),
        "from": str(file.values.get("from", "")),
        "user": str(file.values.get("user", "")),
        "to": str(file.values.get("to", "")),
        "topic": str(file.values.get("topic", "")),
        "text": str(file.values.get("text", "")),
        "created": str(file.values.get("created", "")),
        "scope": scope,
    }


def _ids_in(scope: str, messages: Iterable[MailMessage]) -> list[str]:
    return [message["id"] for message in messages if message["scope"] == scope]


def _message_path(id: str) -> str:
    return f"{FOLDER}/{id}.json"


def _marks_path(reader: MailAddress) -> str:
    user = file_name_for(reader.user.casefold())
    window = file_name_for(reader.window.casefold())
    return f"read/{user}/{window}.txt"


def _mark_for(id: str) -> str:
    """An id is a file name, which could hold a line break and so mark another message."""
    return one_line(paths.printable(id)).strip()


# Sending and reading.


class SentReply(MemoryReply):
    id: str
    scope: str


class InboxReply(MemoryReply):
    messages: list[MailMessage]
    unread: int  # how many are still unread after this call
    notice: str


class TopicCount(TypedDict):
    topic: str
    count: int


class BoardReply(MemoryReply):
    messages: list[MailMessage]
    topics: list[TopicCount]
    unread: int
    notice: str


def send(memory: Memory, to: str, text: str, *, topic: str, scope: str, window: str) -> SentReply:
    scope = memory.user_stores().choose_scope(scope)
    window = checked_line(window or memory.window, "name")
    to = checked_line(to, "recipient", required=True)
    topic = checked_line(topic, "topic")
    text = checked_text(text, "text", required=True)

    with memory.session(writes_to=scope) as session:
        sender = MailAddress.of(session.user, window)
        _warn_of_unknown_recipient(session, scope, sender, to)
        id = _write_message(session, scope, sender, to, topic, text)
    return {"id": id, "scope": scope, **session.outcome()}


def read_inbox(memory: Memory, *, all_history: bool, window: str) -> InboxReply:
    """Give the oldest unread messages, or with `all_history` the newest of all. They are marked as read."""
    window = checked_line(window or memory.window, "name")
    with memory.session() as session:
        reader = MailAddress.of(session.user, window)
        received = [message for message in read_messages(session) if reader.receives(message)]
        unread = unread_among(session, received, reader)
        shown = received[-MESSAGES_AT_ONCE:] if all_history else unread[:MESSAGES_AT_ONCE]
        newly_read = [message for message in shown if message in unread]
        _mark_as_read(session, newly_read, reader)
    return {
        "messages": shown,
        "unread": len(unread) - len(newly_read),
        "notice": NOTICE,
        **session.outcome(),
    }


def read_board(memory: Memory, *, topic: str, window: str) -> BoardReply:
    """Give everyone's newest messages. None is marked as read."""
    with memory.session() as session:
        messages = read_messages(session)
        reader = MailAddress.of(session.user, window or memory.window)
        unread = unread_among(session, messages, reader)

    counts = Counter(message["topic"] for message in messages)
    wanted_topic = topic.strip().casefold()
    if wanted_topic:
        messages = [message for message in messages if message["topic"].casefold() == wanted_topic]
    return {
        "messages": messages[-MESSAGES_AT_ONCE:],
        "topics": [{"topic": name, "count": count} for name, count in counts.most_common()],
        "unread": len(unread),
        "notice": NOTICE,
        **session.outcome(),
    }


def _warn_of_unknown_recipient(session: Session, scope: str, sender: MailAddress, to: str) -> None:
    """An unknown name is no error, since we learn of a window only when it first reads or writes."""
    if to.casefold() in EVERYONE:
        return
    known = set()
    for name in _known_names(session, scope, sender):
        if name.casefold() == to.casefold():
            return
        known.add(name)

    if scope == TEAM:
        advice = suggest(to, sorted(known - {""}), "they get it once they use that name")
        session.warn(one_line(f"nobody named {to!r} has used the team's memory yet; {advice}"))
        return
    way_to_team = (
        "use the scope team" if TEAM in session.stores else "join with `memobank memory init --repo URL`"
    )
    advice = suggest(to, sorted(known - {""}), f"to reach a teammate, {way_to_team}")
    session.warn(one_line(f"only your own windows get this, and none named {to!r} has been seen; {advice}"))


def _known_names(session: Session, scope: str, sender: MailAddress) -> Iterator[str]:
    """Yield the users and windows that can read a store, starting with those that are quick to find."""
    yield from sender
    yield from _windows_that_have_read(session.stores[scope])
    if scope == TEAM:
        yield from (profile.get("user", "") for profile in read_profiles(session))
        yield from (member["user"] for member in read_statuses(session))
    for message in read_messages(session):
        if message["scope"] == scope or message["user"] == session.user:
            yield from (message["from"], message["user"])
    if scope == TEAM:
        yield from session.query(lambda index: {entry.author for entry in index.entries.newest_first()})
