"""Checking the memory stores. It is loaded only for a user or a project that uses memory."""

from collections.abc import Iterator

from memobank.doctor.diagnosis import Diagnosis
from memobank.memory.admin import OverviewReply, overview
from memobank.memory.entry import TEAM
from memobank.memory.session import Memory, joining_notice
from memobank.memory.store.repository import Store
from memobank.support.errors import MemobankError

SYNC_COMMAND = "memobank memory sync"


def diagnose_memory(root: str) -> Iterator[Diagnosis]:
    try:
        memory = Memory(root, may_push=False)
        report = overview(memory)
        notice = joining_notice(memory.worktree, _team_store(memory, report))
    except MemobankError as error:
        yield Diagnosis("fault", "memory", str(error))
        return

    for store in report["stores"]:
        name = f"{store['scope']} memory"
        if store["unpushed"]:
            yield Diagnosis("note", name, f"{store['unpushed']} commits are not pushed", SYNC_COMMAND)
        else:
            yield Diagnosis("ok", name, f"{store['path']}, with {store['entries']:,} entries")

    if notice:
        yield Diagnosis("note", "team memory", notice)
    elif not memory.user_stores().has(TEAM):
        message = "you have joined none, so what you save or send stays on this machine"
        yield Diagnosis("note", "team memory", message, "memobank memory init --repo URL")

    for warning in report.get("warnings", ()):
        if warning == notice:
            continue
        fix = SYNC_COMMAND if "remote" in warning else ""
        yield Diagnosis("fault", "memory", warning, fix)


def _team_store(memory: Memory, report: OverviewReply) -> Store | None:
    is_open = any(store["scope"] == TEAM for store in report["stores"])
    return memory.user_stores().open(TEAM) if is_open else None
