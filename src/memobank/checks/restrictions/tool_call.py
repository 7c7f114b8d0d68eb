"""The violations that appear during one tool call of an agent.

Before the call, the files that git does not hold as they are get copied into the cache. After it, they are
compared with the disk. So what was there before, and what a person edits between calls, is never the agent's.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from memobank.checks.restrictions.new_violations import add_new_matches, add_path_violations, is_merged_in
from memobank.checks.restrictions.results import Results
from memobank.checks.restrictions.rulebook import Rulebook
from memobank.checks.restrictions.steps import steps_of_command
from memobank.git import listing, reflog
from memobank.git.change import (
    ON_DISK,
    Change,
    Step,
    mode_on_disk,
    read_from_disk,
    working_tree_change,
)
from memobank.git.checkouts import Checkout, Checkouts
from memobank.model.changes import FileChange
from memobank.model.tool_call import Before, Position, Positions
from memobank.model.violation import Violations
from memobank.support.cache import Cache
from memobank.support.text import digest

# How the version of a file on disk is named: by its content, of which there is a copy, or only by its times.
COPY = "copy "
STAMP = "stamp "
COARSEST_CLOCK_SECONDS = 2  # of any file system


class CallResult(NamedTuple):
    violations: Violations
    change: Change
    follow_ups: list[tuple[str, str]]  # each check and changed file to judge again when the agent stops


class ToolCalls:
    def __init__(self, rulebook: Rulebook, checkouts: Checkouts, cache: Cache) -> None:
        self._rulebook = rulebook
        self._checkouts = checkouts
        self._cache = cache

    def before_edit(self, files: Sequence[str]) -> Before | None:
        """Note the files that a tool is about to edit. The result is None if no check covers them."""
        if not any(self._rulebook.covering(path, "files", "named file", "change") for path in files):
            return None
        judges_change = any(self._rulebook.covering(path, "change") for path in files)
        differing = self._differing_from_head() if judges_change else []
        return Before(
            time.time(), self._positions(judges_change), {}, self._keep(files), differing, is_whole_tree=False
        )

    def before_command(self) -> Before:
        """Note the whole working tree, since a command can edit any file."""
        stashes = {checkout.top: reflog.stashes(checkout.repo) for checkout in self._checkouts}
        differing = self._differing_from_head()
        return Before(
            time.time(),
            self._positions(with_moves=True),
            stashes,
            self._keep(differing),
            differing,
            is_whole_tree=True,
        )

    def after(self, before: Before, command: str) -> CallResult:
        bases = bases_of(before.positions, self._checkouts)

        def steps() -> list[Step]:
            found: list[Step] = []
            for checkout in self._checkouts if before.is_whole_tree else ():
                start = position_of(before.positions, checkout)
                found += steps_of_command(checkout, start, before.stashes.get(checkout.top, ()), command)
            return found

        files = self._changed_files(before, bases)
        change = Change(
            self._checkouts,
            files,
            bases,
            find_steps=steps,
            read_copy=self._read,
            already_edited=set(before.differing),
        )
        results = Results(self._rulebook)
        add_new_matches(self._rulebook, change, list(files.values()), results)
        follow_ups = self._add_path_violations(before, change, results)

        violations = results.finish()
        if not before.is_whole_tree:
            ignored = self._ignored({violation.path for violation in violations.found})
            violations = violations._replace(
                found=[each for each in violations.found if each.path not in ignored]
            )
        return CallResult(violations, change, follow_ups)

    def _add_path_violations(self, before: Before, call: Change, results: Results) -> list[tuple[str, str]]:
        """These kinds compare with HEAD. A file that differed from it before the call is not news."""
        touched = call.files.keys() - set(before.differing)
        if not any(self._rulebook.covering(path, "change") for path in touched):
            return []
        since_head = working_tree_change(self._checkouts, call.bases, lambda: call.steps)
        files = [file for path, file in sorted(since_head.files.items()) if path in touched]
        add_path_violations(self._rulebook, since_head, files, results)

        follow_ups = []
        for file in files:
            for check in self._rulebook.covering(file.path, "change"):
                if check.kind.needs_follow_up and not is_merged_in(file, since_head):
                    follow_ups.append((check.id, file.path))
        return follow_ups

    def _changed_files(self, before: Before, bases: dict[Checkout, str | None]) -> dict[str, FileChange]:
        old_versions: dict[str, str | None] = {}
        for checkout, head in bases.items() if before.is_whole_tree else ():
            repo = checkout.repo
            maybe_changed = {*checkout.status.dirty, *checkout.status.removed}
            if repo.head and repo.head != head:
                committed = listing.between(repo, head or repo.empty_tree(), repo.head).files
                # A file that a sparse checkout leaves out has not been removed.
                maybe_changed.update(
                    path for path in committed if os.path.lexists(path) or not committed[path].new
                )
            for path in maybe_changed - before.versions.keys():
                old_versions[path] = repo.blob_at(head, path)

        for path, version in before.versions.items():
            if version != self._version_on_disk(path)[0]:
                old_versions[path] = version

        files = {}
        for path, old in sorted(old_versions.items()):
            new = ON_DISK if os.path.isfile(path) or os.path.islink(path) else None
            if old or new:
                files[path] = FileChange(path, old, new, mode_on_disk(path))

        if all(file.new for file in files.values()):  # else a folder may have moved, which changes no times
            return {
                path: file for path, file in files.items() if file.old or not _is_older(path, before.time)
            }
        return files

    def _keep(self, files: Iterable[str]) -> dict[str, str | None]:
        versions = {}
        for path in files:
            versions[path], data = self._version_on_disk(path)
            if data is not None and self._cache.get(COPY + path, versions[path]) is None:
                self._cache.put(COPY + path, data, versions[path])
        return versions

    def _version_on_disk(self, path: str) -> tuple[str | None, bytes | None]:
        """Name a file's version. Give its content too, if a check reads it."""
        with suppress(OSError):
            status = os.lstat(path)
            data = read_from_disk(path) if self._rulebook.covering(path, "files", "named file") else None
            if data is None:
                return f"{STAMP}{status.st_mtime_ns} {status.st_size}", None
            return f"{COPY}{digest(data)} {status.st_size}", data
        return None, None

    def _read(self, path: str, version: str) -> bytes | None:
        if version.startswith(COPY):
            data: bytes | None = self._cache.get(COPY + path, version)
            return data
        return None

    def _positions(self, with_moves: bool) -> Positions:
        positions: Positions = {}
        for checkout in self._checkouts:
            moves = reflog.length(checkout.repo) if with_moves else 0
            positions[checkout.top] = Position(checkout.repo.head, moves)
        return positions

    def _differing_from_head(self) -> list[str]:
        files: list[str] = []
        for checkout in self._checkouts:
            files += [*checkout.status.dirty, *checkout.status.removed]
        return files

    def _ignored(self, files: set[str]) -> set[str]:
        ignored: set[str] = set()
        for checkout in self._checkouts:
            own = [path for path in files if self._checkouts.holding(path) is checkout]
            ignored |= checkout.repo.ignored(own, even_if_tracked=False)
        return ignored


def position_of(positions: Positions, checkout: Checkout) -> Position:
    return Position(*positions.get(checkout.top, (checkout.repo.head, 0)))


def bases_of(positions: Positions, checkouts: Checkouts) -> dict[Checkout, str | None]:
    return {checkout: position_of(positions, checkout).head for checkout in checkouts}


def _is_older(path: str, start: float) -> bool:
    """A file that git no longer ignores is new to git, although nobody has touched it."""
    status = os.lstat(path)
    return max(status.st_mtime, status.st_ctime) < start - COARSEST_CLOCK_SECONDS
