"""The project that memories are about: its name, its files, and whether they have changed."""

import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from functools import cached_property

from memobank.checks.changes import Comparer
from memobank.checks.scope import merge_base
from memobank.git import listing
from memobank.git.repo import Repo
from memobank.git.blobs import blob_id
from memobank.git.repo import find_top
from memobank.git.checkouts import Checkouts
from memobank.git.snapshot import Snapshot
from memobank.memory.entries import Entry
from memobank.support import paths
from memobank.support.cache import Cache
from memobank.support.errors import MemobankError
from memobank.support.globs import exact_files


class Codebase:
    def __init__(self, folder: str) -> None:
        if not os.path.isdir(folder := paths.real(folder)):
            raise MemobankError(f"{folder} is not a folder; give the project's folder")
        top = find_top(folder)
        # A home folder kept in git is no project, and every store would lie inside it.
        self.top = None if top == paths.real(os.path.expanduser("~")) else top
        self.root = self.top or folder

    @cached_property
    def name(self) -> str:
        """The same in every clone and worktree."""
        if not self.top:
            return paths.printable(paths.name(self.root))
        git = Repo(self.top)
        url = git.text("config", "--get", "remote.origin.url", ok=(0, 1))
        place = re.sub(r"([/\\]?\.git)?[/\\]*$", "", url or git.common_dir)
        return paths.printable(re.split(r"[/\\:]", place)[-1])

    @property
    def branch(self) -> str:
        return paths.printable(Repo(self.top).branch) if self.top else ""

    def sees(self, entry: Entry) -> bool:
        """Whether the entry is this project's, or global."""
        return entry.project.casefold() in ("", self.name.casefold())

    def git(self) -> Repo:
        if not self.top:
            raise MemobankError(f"{self.root} is not in a git repository; run this in a project")
        return Repo(self.top)

    def name_of(self, written: str) -> str:
        """A file as entries name it: from the project's top."""
        path = posixpath.normpath(
            os.path.join(self.root, written.strip()).replace("\\", "/").replace("\0", "")
        )
        for candidate in (
            path,
            f"{paths.real(paths.parent(path) or '/')}/{paths.name(path)}",
            paths.real(path),
        ):
            if written.strip() and paths.is_within(candidate, self.root):
                return paths.relative(candidate, self.root)
        raise MemobankError(f"{written!r} is outside the project {self.root}; give a path inside it")

    def blobs(self, names: Iterable[str]) -> dict[str, str]:
        files = {name: path for name in names if (path := self._path(name)) and os.path.isfile(path)}
        if not self.top:
            return {name: blob_id(paths.read_bytes(path)) for name, path in files.items()}
        with closing(self.git()) as git:
            return {name: listing.hash_on_disk(git, path) for name, path in files.items()}

    def changed_since(self, base: str) -> list[str]:
        git = self.git()
        status = listing.status(git)
        committed = listing.between(git, merge_base(git, base), git.head or "")
        return [paths.relative(path, self.root) for path in {*committed, *status.dirty, *status.removed}]

    def changed_files(self, entries: Iterable[Entry], store: Cache) -> dict[str, list[str]]:
        """By id, the linked files that have changed as drift would count it."""
        own = [entry for entry in entries if entry.files and self.sees(entry)]
        now = self.blobs({name for entry in own for name in entry.blobs})
        with closing(Checkouts(filter(None, [self.top]), store)) as checkouts:
            snapshot = Snapshot(
                checkouts, "disk", {f"{self.root}/{name}": blob for name, blob in now.items()}
            )
            comparer = Comparer(snapshot, store)

            def has_changed(entry: Entry, name: str) -> bool:
                if not (path := self._path(name)):
                    return False
                if name not in entry.blobs:
                    return _committed_since(entry, path, checkouts)
                if name not in now:
                    return bool(entry.project)  # a global entry's file may be another project's
                return bool(
                    comparer.changes({path: entry.blobs[name]}, {path: now[name]}, exact_files({path: name}))
                )

            return {entry.id: [name for name in entry.files if has_changed(entry, name)] for entry in own}

    def _path(self, name: str) -> str | None:
        path = paths.join(self.root, name)
        return path if "\0" not in name and paths.is_within(path, self.root) else None


def _committed_since(entry: Entry, path: str, checkouts: Checkouts) -> bool:
    """For a folder, and for an entry of another tool's, there is only the date to go by."""
    checkout = checkouts.holding(path)
    last = checkout.history.last_commit_at(path) if checkout and entry.checked else None
    return bool(last and last.time > datetime.fromisoformat(entry.checked).timestamp())
