"""A session's open tool calls, and the violations that it has made.

A subagent's violations count as its parent's too. They outlast a compaction, since the code still has them.
"""

import time
from collections.abc import Iterable, Mapping

from memobank.base import paths
from memobank.base.stamps import has_changed, stamp
from memobank.base.text import short_name
from memobank.enforce.records import Before, BrokenCheck, MadeViolation
from memobank.hook.event import HookEvent
from memobank.hook.store import ALL_SESSIONS, CALL, COPY, Store

VIOLATIONS = "violations-"
BROKEN = "broken-"
AUTHOR = f"{CALL}author-"
CLAIMED = "-claimed"

# A project's root and its registry file, if it has one. The agent's working folder can change during a call.
ProjectKey = tuple[str, str]


class OpenCall:
    """The record of a tool call, from before it runs until we have judged it."""

    def __init__(self, event: HookEvent) -> None:
        self._store = Store(event.session)
        self._prefix = f"{CALL}{short_name(repr(event.payload.get('agent_id')))}-"
        call = event.call_id or event.command or event.files
        self._name = f"{self._prefix}{short_name(repr(call))}-"

    def start(self, project: ProjectKey, before: Before, contents: Mapping[str, bytes]) -> None:
        """`contents` are those of the uncommitted files, by their versions."""
        name = self._name_in(project)
        self._store.write(name, [project, before])  # first, so that no other hook drops its copies
        copies = set(self._store.names(COPY))
        for version, data in contents.items():
            if COPY + version not in copies:
                from memobank.base.credentials import mask

                self._store.write_bytes(COPY + version, mask(data))

    def claim(self) -> list[tuple[ProjectKey, Before]]:
        """Give a record for each project. If two of our hooks hear of the end of a call, only one gets it."""
        records = []
        for name in self._store.names(self._name):
            record = None if name.endswith(CLAIMED) else self._store.read(name)
            if record is not None and self._store.rename(name, name + CLAIMED):
                (root, registry), before = record
                records.append(((root, registry), Before(*before)))
        return records

    def finish(self, project: ProjectKey, replaced_versions: Iterable[str | None]) -> None:
        """The copies of the files that the call left alone will serve the next one."""
        self._store.remove(self._name_in(project) + CLAIMED)
        self._drop_copies(replaced_versions)

    def read_copy(self, version: str) -> bytes | None:
        return self._store.read_bytes(COPY + version)

    def drop_all(self) -> None:
        """The agent has stopped, so a call of its own that is still open was refused or cancelled."""
        for name in self._store.names(self._prefix):
            self._store.remove(name)
        self._drop_copies(name.removeprefix(COPY) for name in self._store.names(COPY))

    def _name_in(self, project: ProjectKey) -> str:
        return self._name + short_name(project[0])

    def _drop_copies(self, versions: Iterable[str | None]) -> None:
        """Drop some copies, except those that another open call needs."""
        unneeded = {version for version in versions if version}
        for name in self._store.names(CALL) if unneeded else ():
            record = self._store.read(name)
            if record:
                unneeded -= set(Before(*record[1]).versions.values())
        for version in unneeded:
            self._store.remove(COPY + version)


class Authors:
    """Who last wrote a file. A shell command is judged by the whole tree, in which others work too."""

    def __init__(self, event: HookEvent) -> None:
        self._store = Store(ALL_SESSIONS)
        self._conversation = short_name(event.conversation)
        self._named = set(map(paths.real, event.written_files))

    def note(self, changed_files: Iterable[str]) -> None:
        """Only a call that names a file is known to be its author."""
        for path in self._named.intersection(changed_files):
            name = AUTHOR + short_name(path)
            self._store.remove(name)  # replacing the old record instead would make ext4 wait for the disk
            self._store.write(name, [self._conversation, time.time(), stamp(path)])

    def is_anothers(self, since: float, path: str) -> bool:
        record = None if path in self._named else self._store.read(AUTHOR + short_name(path))
        if record is None:
            return False
        author, moment, left_as = record
        return author != self._conversation and moment >= since and not has_changed(path, left_as)


class Ledger:
    """The violations that the agent has not been sent back for. One record holds any number of them."""

    def __init__(self, session: str) -> None:
        self._store = Store(session)
        self._names = self._store.names(VIOLATIONS)
        self._entries: dict[object, tuple[ProjectKey, MadeViolation]] = {}
        for name in self._names:  # hooks that run at the same time each leave a record
            for (root, registry), fields in self._store.read(name) or ():
                made = MadeViolation(*fields)
                self._entries[made.identity] = ((root, registry), made)

    def violations(self) -> list[MadeViolation]:
        return [made for _, made in self._entries.values()]

    def by_project(self, violations: list[MadeViolation]) -> dict[ProjectKey, list[MadeViolation]]:
        found: dict[ProjectKey, list[MadeViolation]] = {}
        for made in violations:
            project, _ = self._entries[made.identity]
            found.setdefault(project, []).append(made)
        return found

    def update(self, project: ProjectKey, removed: list[MadeViolation], added: list[MadeViolation]) -> None:
        if not removed and not added:
            return
        for made in removed:
            self._entries.pop(made.identity, None)
        for made in added:
            _, earlier = self._entries.get(made.identity, (project, made))
            # The agent may have committed its first edit of a file since. That one needs the command too.
            self._entries[made.identity] = (project, earlier if made.awaited_command else made)
        self._save()

    def remove(self, removed: list[MadeViolation]) -> bool:
        """Say whether this caller removed them. If several hooks try at once, only one succeeds."""
        for made in removed:
            del self._entries[made.identity]
        return bool(removed) and self._save()

    def _save(self) -> bool:
        """Replace the records that were read. Say whether this caller was the one to remove any."""
        if self._entries:
            self._store.add(VIOLATIONS, list(self._entries.values()))
        replaced = [name for name in self._names if self._store.remove(name)]
        return bool(replaced)


class BrokenChecks:
    """The checks that the agent has broken in this turn, whether or not it has fixed the code since."""

    def __init__(self, session: str) -> None:
        self._store = Store(session)

    def add(self, project: ProjectKey, broken: list[BrokenCheck]) -> None:
        """Each project keeps one record."""
        if broken:
            known = self.take()
            known.setdefault(project, []).extend(broken)
            for record in known.items():
                self._store.add(BROKEN, record)

    def take(self) -> dict[ProjectKey, list[BrokenCheck]]:
        """Of several hooks, only one gets each record."""
        found: dict[ProjectKey, dict[object, BrokenCheck]] = {}
        for name in self._store.names(BROKEN):
            record = self._store.read(name)
            if self._store.remove(name) and record:
                (root, registry), rows = record
                for each in map(BrokenCheck._make, rows):
                    found.setdefault((root, registry), {}).setdefault((each.id, each.file), each)
        return {project: list(broken.values()) for project, broken in found.items()}
