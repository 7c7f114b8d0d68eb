"""The stat sweep: which files on disk could be documents, and whether each has changed."""

import os
import stat
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from memobank.corpus.formats import RECORD_ENTRIES, RULE_ENTRIES, TERM_MAPS
from memobank.corpus.island import KIND_FOLDERS, Island
from memobank.git.listing import is_text
from memobank.support import paths
from memobank.support.text import MAX_DOCUMENT_BYTES

# A second edit within the file system's clock tick leaves the times alone, so recent files are read.
RECENT_NS = 2_000_000_000


class Sweep(NamedTuple):
    stamps: dict[str, object]  # by real path; a stamp changes whenever the content does
    links: dict[str, list[str]]  # the other paths that lead to a file
    optional: dict[str, str]  # files that git may ignore, each with the path that git knows it by
    refused: dict[str, str]  # what could not be looked at, and why


def sweep(island: Island, folders: Iterable[str], pruned: set[str]) -> Sweep:
    """Look at the slices' own folders, and at the rule files and adopted pages in `folders`."""
    sweeper = _Sweeper(island, pruned)
    for home in island.reachable:
        sweeper.visit_slice(home.root)
    for adoption in island.adoptions:
        for pattern in adoption.files.includes:
            # Walking the whole project on each call is too slow; git finds pages that lie anywhere.
            if pattern.prefix != island.root and (not pattern.rest or "*" in pattern.rest[-1]):
                sweeper.visit(pattern.prefix)
    for folder in {*folders, *(home.root for home in island.reachable)}:
        sweeper.visit_entries(folder)
    return sweeper.found


def stamp(path: str, status: os.stat_result) -> object:
    times = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) > RECENT_NS:
        return hash(times)
    try:
        return hash((*times, zlib.crc32(paths.read_bytes(path, MAX_DOCUMENT_BYTES))))
    except OSError:
        return hash(times)


class _Sweeper:
    def __init__(self, island: Island, pruned: set[str]) -> None:
        self.found = Sweep({}, {}, {}, {})
        self._island, self._pruned = island, pruned
        self._walked: set[str] = set()
        self._is_link = cache(os.path.islink)
        self._settled_before = time.time_ns() - RECENT_NS

    def visit_slice(self, root: str) -> None:
        for owned in (*KIND_FOLDERS.values(), *TERM_MAPS):
            self.visit(f"{root}/{owned}", optional=False)
        for entry in ("docs", *RECORD_ENTRIES):
            self.visit(f"{root}/{entry}")
        for feature in _names(f"{root}/specs"):
            self.visit(f"{root}/specs/{feature}/spec.md")

    def visit_entries(self, folder: str) -> None:
        if not self._island.slice_of(folder):
            return
        names = _names(folder)
        for name in RULE_ENTRIES.keys() & names:
            for below in RULE_ENTRIES[name]:
                self.visit(f"{folder}/{name}{below}")
        for adoption in self._island.adoptions:
            for name in names:
                if is_text(path := f"{folder}/{name}") and adoption.files.matches(path):
                    self.visit(path)

    def visit(self, path: str, optional: bool = True) -> None:
        """A file or a whole folder, which may lie behind a symlink."""
        if path in self._walked or not os.access(path, os.F_OK, **_NO_FOLLOW):
            return
        if optional and not self._pruned.isdisjoint(paths.lineage(path)):
            return
        real = self._real(path)
        try:
            status = os.stat(real)
        except OSError as error:
            if not optional and is_text(path):
                self.found.refused[path] = f"the symlink leads nowhere ({error.strerror}); mend or remove it"
            return
        if not (stat.S_ISDIR(status.st_mode) or (stat.S_ISREG(status.st_mode) and is_text(path))):
            return
        if real != path and not self._island.slice_of(real):
            self.found.refused[path] = "the symlink leads outside the slices; copy its target in instead"
        elif stat.S_ISREG(status.st_mode):
            self._add(path, real, status, optional)
        elif real == path or not any(
            self._real(above) == real for above in paths.lineage(paths.parent(path))
        ):
            self._walk(path, real, optional)

    def _real(self, path: str) -> str:
        """Slice roots are real already, so only what lies below one needs a look."""
        home = self._island.slice_of(path)
        for step in paths.lineage(path):
            if home and step == home.root:
                return path
            if self._is_link(step):
                break
        return paths.real(path)

    def _walk(self, folder: str, real: str, optional: bool) -> None:
        self._walked.add(folder)
        try:
            with _listed(real) as entries:
                self._take(list(entries), folder, real, optional)
        except OSError as error:
            self.found.refused[folder] = (
                f"the folder cannot be read ({error.strerror}); check its permissions"
            )

    def _take(self, entries: list[os.DirEntry[str]], folder: str, real: str, optional: bool) -> None:
        stamps, plain = self.found.stamps, not optional and real == folder
        for entry in entries:
            name = entry.name
            path = f"{folder}/{name}"
            if not entry.is_file(follow_symlinks=False):
                if (
                    name != "node_modules"
                    and name != ".git"
                    and not (name[0] == "_" and entry.is_dir() and not optional)
                ):
                    self.visit(path, optional)
            elif name.endswith(".md") or is_text(path):
                try:
                    status = entry.stat()
                except OSError:
                    continue  # deleted since the listing
                if plain and status.st_ctime_ns < self._settled_before > status.st_mtime_ns:
                    stamps[path] = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))
                else:
                    self._add(path, f"{real}/{name}", status, optional)

    def _add(self, path: str, real: str, status: os.stat_result, optional: bool) -> None:
        self.found.stamps[real] = stamp(real, status)
        known_as = path
        if path != real:
            known_as = next((p for p in reversed(list(paths.lineage(path))) if os.path.islink(p)), path)
            if path not in (others := self.found.links.setdefault(real, [])):
                others.append(path)
                others.sort()
        if optional:
            self.found.optional[path] = known_as


_NO_FOLLOW = {"follow_symlinks": False} if os.access in os.supports_follow_symlinks else {}


@contextmanager
def _listed(folder: str) -> Iterator[Iterable[os.DirEntry[str]]]:
    """Through a descriptor, where there are such, each `stat` skips the walk down to the folder."""
    opened = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(folder if opened is None else opened) as entries:
            yield entries
    finally:
        if opened is not None:
            os.close(opened)


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []
