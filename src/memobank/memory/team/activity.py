"""What the members of the team did last."""

from memobank.memory.replies import MemoryReply
from memobank.memory.session import Memory, Session
from memobank.memory.store.activity_log import ActivityRecord, latest_activity

DEFAULT_LIMIT = 30


class ActivityReply(MemoryReply):
    activity: list[ActivityRecord]


def team_activity(memory: Memory, limit: int) -> ActivityReply:
    with memory.session() as session:
        records = read_activity(session, max(limit, 0))
    return {"activity": records, **session.outcome()}


def read_activity(session: Session, limit: int = DEFAULT_LIMIT) -> list[ActivityRecord]:
    store = session.shared_store()
    if not store:
        return []
    return latest_activity(store, limit)
