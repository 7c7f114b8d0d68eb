"""The sweep: a `stat` of each file on disk that can be a document, to see whether it has changed."""

import os
import stat
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from functools import cache

from memobank.base import paths
from memobank.base.globs import Pattern
from memobank.base.stamps import stamp
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Referenced
from memobank.documents.registry import KIND_FOLDERS, Registry
from memobank.documents.roles import (
    TERM_MAPS,
    can_be_document,
    checks_folders,
    entries_in_any_folder,
    name_starts,
    paths_and_folders,
)

NEVER_WALKED = ("node_modules", ".git")
WITHOUT_FOLLOWING = {"follow_symlinks": False} if os.access in os.supports_follow_symlinks else {}


class Sweep(NamedTuple):
    """What a sweep found."""

    stamps: dict[str, object]  # by real path; a stamp changes whenever the content does
    links: dict[str, list[str]]  # by real path: the other paths that lead to the file
    refused: dict[str, str]  # what could not be looked at, and why
    # The files that count only if git does not ignore them. Each maps to the path that git knows it by,
    # which is that of the symlink if the file lies behind one.
    ignorable: dict[str, str]
    hidden: tuple[str, ...] = ()  # those of them that the survey has taken out


def sweep(
    registry: Registry,
    folders: Iterable[str],
    pruned: set[str],
    referenced: Referenced,
    links: Set[str] = frozenset(),
) -> Sweep:
    """Look at our documents, the referenced pages, and the rule files and adopted pages in `folders`.

    The `pruned` folders are not entered. With `links`, only the files behind those symlinks are wanted.
    """
    sweeper = _Sweeper(registry, pruned, links)
    roots = [slice_.root for slice_ in registry.reachable]
    for root in roots:
        sweeper.visit_slice(root)
    for folder in checks_folders(registry):
        sweeper.visit(folder, ignorable=False)
    for adoption in registry.adoptions:
        for pattern in adoption.files.includes:
            if is_walked(pattern, registry):
                sweeper.visit(pattern.prefix)
    for folder in sorted({*folders, *roots}):
        sweeper.visit_entries(folder)
    for page in referenced.imported:
        if page not in sweeper.found.stamps and not os.path.isdir(page):
            sweeper.visit(page)
    for page in referenced.linked:
        sweeper.visit_linked_page(page)
    return sweeper.found


def is_walked(pages: Pattern, registry: Registry) -> bool:
    """Whether every sweep walks the place of these adopted pages.

    Walking all the code for `**/README.md` would be too slow, so git finds such pages.
    """
    if pages.prefix == registry.root:
        return False
    return not pages.rest or "*" in pages.rest[-1]


class _Sweeper:
    def __init__(self, registry: Registry, pruned: set[str], links: Set[str]) -> None:
        self.found = Sweep({}, {}, {}, {})
        self._registry = registry
        self._pruned = pruned
        self._links = links
        self._ways_to_links = paths_and_folders(links)
        self._walked: set[str] = set()
        self._is_link = cache(os.path.islink)

    def visit_slice(self, root: str) -> None:
        for ours in (*KIND_FOLDERS.values(), *TERM_MAPS):
            self.visit(f"{root}/{ours}", ignorable=False)
        self.visit(f"{root}/docs")

    def visit_entries(self, folder: str) -> None:
        """Visit the rule files of one folder, and the adopted pages that lie directly in it."""
        if not self._registry.slice_of(folder):
            return

        names = paths.names_in(folder)
        entries = entries_in_any_folder()
        for name in entries.keys() & names:
            for entry in entries[name]:
                self._visit_entry(folder, entry)

        starts = name_starts()
        if folder not in self._walked and any(name.startswith(starts) for name in names):
            self._visit_by_name(folder, starts)

        if self._registry.adoptions:
            for name in names:
                path = f"{folder}/{name}"
                if can_be_document(path) and self._registry.adoptions_of(path):
                    self.visit(path)

    def visit_linked_page(self, path: str) -> None:
        """For a symlink, git's ignore rules apply to the target. One outside the slices is just skipped."""
        if path in self.found.stamps or path in self.found.ignorable:
            return
        try:
            status = os.stat(path)
        except OSError:
            return
        real = self._real(path)
        if stat.S_ISREG(status.st_mode) and self._registry.slice_of(real):
            self._add(path, real, status, ignorable=True)
            self.found.ignorable[path] = real

    def visit(self, path: str, ignorable: bool = True) -> None:
        """Visit a file or a whole folder. Either may lie behind a symlink."""
        if (
            path in self._walked
            or self._is_off_the_way(path)
            or not os.access(path, os.F_OK, **WITHOUT_FOLLOWING)
        ):
            return
        if ignorable and not self._pruned.isdisjoint(paths.lineage(path)):
            return

        real = self._real(path)
        try:
            status = os.stat(real)
        except OSError as error:
            if not ignorable and can_be_document(path):
                self.found.refused[path] = f"the symlink leads nowhere ({error.strerror}); fix or remove it"
            return

        is_candidate = stat.S_ISREG(status.st_mode) and can_be_document(path)
        if not is_candidate and not stat.S_ISDIR(status.st_mode):
            return
        if real != path and not self._registry.slice_of(real):
            self.found.refused[path] = "the symlink leads outside the slices; copy its target in instead"
        elif is_candidate:
            self._add(path, real, status, ignorable)
        elif not self._is_loop(path, real):
            self._walk(path, real, ignorable)

    def _visit_by_name(self, folder: str, starts: tuple[str, ...]) -> None:
        if self._real(folder) != folder or not self._pruned.isdisjoint(paths.lineage(folder)):
            return
        with suppress(OSError), _scanned(folder) as children:
            named = [child for child in children if child.name.startswith(starts) and not child.is_dir()]
            self._visit_children(named, folder, folder, ignorable=True)

    def _visit_entry(self, folder: str, entry: str) -> None:
        before, star, after = entry.partition("*/")
        if not star:
            self.visit(f"{folder}/{entry}")
            return
        parent = f"{folder}/{before}".rstrip("/")
        if parent in self._walked:
            return
        if can_be_document(after) and "/" not in after:
            self._visit_in_each_folder(parent, after)
            return
        for name in paths.names_in(parent):
            self._visit_entry(f"{parent}/{name}", after)

    def _visit_in_each_folder(self, parent: str, name: str) -> None:
        """A project may have hundreds of skills, so the usual one costs a single `stat`."""
        try:
            with os.scandir(parent) as children:
                folders = [(child.name, child.is_symlink()) for child in children]
        except OSError:
            return

        real_parent = self._real(parent)
        is_usual = self._registry.slice_of(real_parent) and self._pruned.isdisjoint(paths.lineage(parent))
        for folder, is_link in folders:
            path = f"{parent}/{folder}/{name}"
            try:
                status = os.lstat(path)
            except OSError:
                continue
            if is_usual and not is_link and stat.S_ISREG(status.st_mode):
                self._add(path, f"{real_parent}/{folder}/{name}", status, ignorable=True)
            else:
                self.visit(path)

    def _real(self, path: str) -> str:
        """Resolve the symlinks in a path. A slice's root has none, so only the steps below it need a look."""
        owner = self._registry.slice_of(path)
        for step in paths.lineage(path):
            if owner and step == owner.root:
                return path
            if self._is_link(step):
                break
        return paths.real(path)

    def _is_loop(self, folder: str, real: str) -> bool:
        """Whether a symlink leads back to a folder that we came through."""
        if real == folder:
            return False
        folders_above = paths.lineage(paths.parent(folder))
        return any(self._real(above) == real for above in folders_above)

    def _walk(self, folder: str, real: str, ignorable: bool) -> None:
        self._walked.add(folder)
        try:
            with _scanned(real) as children:
                self._visit_children(children, folder, real, ignorable)
        except OSError as error:
            reason = f"the folder cannot be read ({error.strerror}); check its permissions"
            self.found.refused[folder] = reason

    def _visit_children(
        self, children: Iterable[os.DirEntry[str]], folder: str, real: str, ignorable: bool
    ) -> None:
        """This loop is most of a warm call, so the usual file only gets its stamp."""
        stamps = self.found.stamps
        needs_only_stamp = not ignorable and real == folder
        for child in children:
            name = child.name
            path = f"{folder}/{name}"
            if not child.is_file(follow_symlinks=False):
                if not _is_skipped(child, ignorable):
                    self._visit_other_child(child, folder, real, ignorable)
                continue
            if not name.endswith(".md") and not can_be_document(path):
                continue

            try:
                status = child.stat()
            except OSError:
                continue  # it was deleted after the listing

            if needs_only_stamp:
                stamps[path] = stamp(path, status)
            else:
                self._add(path, f"{real}/{name}", status, ignorable)

    def _visit_other_child(self, child: os.DirEntry[str], folder: str, real: str, ignorable: bool) -> None:
        """Visit a subfolder or a symlink. A plain subfolder is walked at once, to save system calls."""
        path = f"{folder}/{child.name}"
        if real != folder or not child.is_dir(follow_symlinks=False):
            self.visit(path, ignorable)
        elif not (path in self._walked or (ignorable and path in self._pruned) or self._is_off_the_way(path)):
            self._walk(path, path, ignorable)

    def _is_off_the_way(self, path: str) -> bool:
        if not self._links or path in self._ways_to_links:
            return False
        return self._links.isdisjoint(paths.lineage(path))

    def _add(self, path: str, real: str, status: os.stat_result, ignorable: bool) -> None:
        self.found.stamps[real] = stamp(real, status)
        path_in_git = path
        if path != real:
            path_in_git = self._first_link(path)
            other_paths = self.found.links.get(real, [])
            self.found.links[real] = sorted({*other_paths, path})
        if ignorable:
            self.found.ignorable[path] = path_in_git

    def _first_link(self, path: str) -> str:
        first = path
        for step in paths.lineage(path):
            if self._is_link(step):
                first = step
        return first


def _is_skipped(child: os.DirEntry[str], ignorable: bool) -> bool:
    if child.name in NEVER_WALKED:
        return True
    # Among our own documents, a folder such as `_drafts` is left out.
    return not ignorable and child.name.startswith("_") and child.is_dir()


@contextmanager
def _scanned(folder: str) -> Iterator[Iterable[os.DirEntry[str]]]:
    """List a folder through a descriptor where the system can, which makes each `stat` faster."""
    if os.scandir not in os.supports_fd:
        with os.scandir(paths.for_system(folder)) as children:
            yield children
        return

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with os.scandir(descriptor) as children:
            yield children
    finally:
        os.close(descriptor)
