"""Checking the memory stores. It is loaded only for a user who has one."""

from collections.abc import Iterator

from memobank.doctor.diagnosis import Diagnosis
from memobank.memory.session import Memory
from memobank.memory.tools.overview import overview
from memobank.support.errors import MemobankError

SYNC_COMMAND = "memobank memory sync"


def diagnose_memory(root: str) -> Iterator[Diagnosis]:
    try:
        report = overview(Memory(root, may_push=False))
    except MemobankError as error:
        yield Diagnosis("fault", "memory", str(error))
        return

    for store in report["stores"]:
        name = f"{store['scope']} memory"
        if store["unpushed"]:
            yield Diagnosis("note", name, f"{store['unpushed']} commits are not pushed", SYNC_COMMAND)
        else:
            yield Diagnosis("ok", name, f"{store['path']}, with {store['entries']:,} entries")

    for warning in report.get("warnings", ()):
        fix = SYNC_COMMAND if "remote" in warning else ""
        yield Diagnosis("fault", "memory", warning, fix)
