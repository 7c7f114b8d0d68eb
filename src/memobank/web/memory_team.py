"""The first page about memory: who is doing what, the counts of the entries, and the latest activity."""

from collections.abc import Sequence

from memobank.memory.admin import overview
from memobank.memory.browse import choices_among, logged_entry
from memobank.memory.entry import now
from memobank.memory.index import EntryIndex
from memobank.memory.session import Memory
from memobank.memory.store.activity import ActivityRecord
from memobank.memory.team import OLD_AFTER_DAYS, is_set
from memobank.web.memory_rendering import render_memory
from memobank.web.views import Visit


def page(visit: Visit) -> str:
    memory = Memory(visit.island.root)
    reply = overview(memory)  # as any read does, it sends the saves that are waiting
    with memory.session(pull=False) as session:
        about_entries = session.query(lambda index: _about_entries(index, reply["activity"]))

    values = {
        "memory": reply,
        "members": list(filter(is_set, reply["members"])),
        "old_after_days": OLD_AFTER_DAYS,
        "now": now(),
        **about_entries,
    }
    return render_memory("memory", visit.island, values)


def _about_entries(index: EntryIndex, activity: Sequence[ActivityRecord]) -> dict[str, object]:
    entries = list(index.entries.newest_first())
    return {
        "choices": choices_among(entries),
        "activity": [(record, logged_entry(record, entries)) for record in activity],
    }
