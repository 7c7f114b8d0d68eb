"""Messages between windows and teammates: one file a message, and one file of read marks a reader."""

import time
from collections import Counter

from memobank.memory.entries import file_name_for, new_id, now
from memobank.memory.repository import Repository
from memobank.memory.session import NOTICE, Memory, Reply, Session, checked_line, checked_text
from memobank.memory.team import as_json

VERSION = 1
EVERYONE = ("all", "*", "everyone")
MESSAGES_AT_ONCE = 50
KEYS = ("id", "from", "user", "to", "topic", "text", "created")


def send(memory: Memory, to: str, text: str, topic: str = "", scope: str = "", me: str = "") -> Reply:
    home = memory.home()
    scope, id = home.choose(scope), new_id(home.user)
    message = {
        "version": VERSION,
        "id": id,
        "from": checked_line(me or memory.window, "name") or home.user,
        "user": home.user,
        "to": checked_line(to, "recipient", required=True),
        "topic": checked_line(topic, "topic"),
        "text": checked_text(text, "text", required=True),
        "created": now(),
        "order": time.time_ns() // 1000,
    }
    with memory.session(pull=False, writes_to=scope) as session:
        session.commit(scope, {f"messages/{id}.json": as_json(message)})
    return session.reply(id=id, scope=scope)


def read(memory: Memory, *, all_history: bool = False, me: str = "") -> Reply:
    me = checked_line(me or memory.window, "name")
    with memory.session() as session:
        mail = messages(session)
        waiting = unread(session, mail, me)
        shown = (
            _addressed_to(mail, session.user, me)[-MESSAGES_AT_ONCE:]
            if all_history
            else waiting[:MESSAGES_AT_ONCE]
        )
        taken = [message for message in waiting if message in shown]
        for scope, store in session.stores.items():
            if ids := [message["id"] for message in taken if message["scope"] == scope]:
                name = _marks_file(session, me)
                marks = (store.read(name) or b"version %d" % VERSION).rstrip() + "\n".join(
                    ["", *ids, ""]
                ).encode()
                session.commit(scope, {name: marks})
    return session.reply(messages=shown, unread=len(waiting) - len(taken), notice=NOTICE)


def board(memory: Memory, topic: str = "", me: str = "") -> Reply:
    """Everyone's messages. It marks none as read."""
    with memory.session() as session:
        everything = messages(session)
        waiting = unread(session, everything, me or memory.window)
    counts = Counter(message["topic"] for message in everything)
    shown = [
        message for message in everything if topic.strip().casefold() in ("", message["topic"].casefold())
    ]
    topics = [{"topic": name, "count": count} for name, count in counts.most_common()]
    return session.reply(
        messages=shown[-MESSAGES_AT_ONCE:], topics=topics, unread=len(waiting), notice=NOTICE
    )


def unread(session: Session, mail: list[Reply], me: str) -> list[Reply]:
    marks = {scope: _marks(store, _marks_file(session, me)) for scope, store in session.stores.items()}
    return [
        message
        for message in _addressed_to(mail, session.user, me)
        if message["id"] not in marks[message["scope"]]
    ]


def messages(session: Session) -> list[Reply]:
    """Oldest first."""
    found = []
    for scope, store in session.stores.items():
        for name, record in session.records(store, "messages"):
            if record.get("version") == VERSION and isinstance(record.get("order"), int):
                message = {key: str(record.get(key, "")) for key in KEYS} | {
                    "id": name[len("messages/") : -len(".json")]
                }
                found.append((record["order"], message | {"scope": scope}))
            else:
                session.gaps.append(
                    f"{scope} store, {name}: not a version {VERSION} message; upgrade memobank"
                )
    return [message for _, message in sorted(found, key=lambda pair: (pair[0], pair[1]["id"]))]


def _addressed_to(mail: list[Reply], user: str, me: str) -> list[Reply]:
    """A window also gets its user's mail, and what others send to all."""
    me = me or user

    def is_mine(message: Reply) -> bool:
        to, is_own = message["to"].casefold(), (message["from"], message["user"]) == (me, user)
        return bool(to == me.casefold() or (to in (*EVERYONE, user.casefold()) and not is_own))

    return list(filter(is_mine, mail))


def _marks_file(session: Session, me: str) -> str:
    return (
        f"read/{file_name_for(session.user.casefold())}/{file_name_for((me or session.user).casefold())}.txt"
    )


def _marks(store: Repository, name: str) -> set[str]:
    return {line.strip() for line in (store.read(name) or b"").decode(errors="replace").splitlines()}
