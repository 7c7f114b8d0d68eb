"""A path as an agent or a person writes it, turned into the file that they mean."""

import os
import re
from collections.abc import Mapping, Sequence

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.documents.registry import Registry, find_registry
from memobank.git.repo import Repo, find_top

LINE_NUMBER = r"(:\d{1,9}([:-]\d{1,9})?:?|#L\d{1,9}(-L?\d{1,9})?)$"  # as editors and GitHub write it


def locate(written: str, registry: Registry, subproject: str | None = None) -> str:
    """Give the absolute path of a file in one of the slices. The file need not exist. `FILE:12` is `FILE`."""
    path = _resolved(_checked(written), registry, subproject)
    if not os.path.lexists(path):
        without_line = re.sub(LINE_NUMBER, "", written.strip())
        if without_line not in ("", written.strip()):
            path = _resolved(_checked(without_line), registry, subproject)

    if not registry.slice_of(path):
        roots = ", ".join(f"{slice_.name} ({registry.shown(slice_.root)})" for slice_ in registry.slices)
        raise MemobankError(
            f"{written!r} is outside every slice of {registry.root}; give a path inside {roots}"
        )
    return path


def answering_registry(
    files: Sequence[str], registry: Registry, corpora: Mapping[str, str] | None = None
) -> Registry:
    """If a path lies in another worktree of one of our repositories, that worktree answers."""
    for written in files:
        elsewhere = _other_worktree(written, registry, corpora)
        if elsewhere:
            return elsewhere
    return registry


def _other_worktree(written: str, registry: Registry, corpora: Mapping[str, str] | None) -> Registry | None:
    text = _checked(written)
    if not paths.is_absolute(text):
        return None
    top = find_top(paths.our_folder(paths.absolute(text)))
    our_tops = {slice_.top for slice_ in registry.slices if slice_.top}
    if not top or top in our_tops:
        return None

    for our_top in our_tops:
        if Repo(our_top).common_dir != Repo(top).common_dir:
            continue
        if not paths.is_within(registry.root, our_top):
            return find_registry(top)
        root = top + registry.root.removeprefix(our_top)
        registry_path = f"{root}/{paths.name(registry.file)}"
        return find_registry(
            root, registry_path if os.path.isfile(registry_path) else None, corpora, is_named=True
        )
    return None


def _resolved(text: str, registry: Registry, subproject: str | None) -> str:
    start = registry.slice_named(subproject).root if subproject else registry.root
    if paths.is_absolute(text):
        path = paths.ours(text)
    else:
        path = _from_relative(text, start, registry, in_named_slice=bool(subproject))
    return _as_git_knows_it(path, registry)


def _checked(written: str) -> str:
    if not written.strip() or "\0" in written:
        raise MemobankError(f"{written!r} is not a path; give a file's path, such as src/app.py")
    return written.strip()


def _from_relative(text: str, start: str, registry: Registry, in_named_slice: bool) -> str:
    """If there is no such file below `start`, the writer may have started somewhere else."""
    path = paths.ours(text, start)
    if os.path.lexists(path):
        return path
    if not in_named_slice:
        return _in_the_only_slice_that_has(text, registry) or path

    from_root = paths.ours(text, registry.root)
    return from_root if paths.is_within(from_root, start) else path


def _in_the_only_slice_that_has(text: str, registry: Registry) -> str | None:
    slice_names = {}
    for slice_ in registry.own_slices:
        path = paths.ours(text, slice_.root)
        if os.path.lexists(path):
            slice_names[path] = slice_.name

    found = list(slice_names)
    if len(found) > 1:
        raise MemobankError(
            f"{text!r} exists in the slices {', '.join(slice_names.values())};"
            f" give its path from the project's root, such as {registry.shown(found[0])}"
        )
    return found[0] if found else None


def _as_git_knows_it(path: str, registry: Registry) -> str:
    """Git knows a file by its real folder, but a symlinked file by its own name."""
    if not os.path.isabs(path):
        return path  # a Windows drive, seen from another system
    real_folder = paths.real(paths.parent(path) or "/")
    for candidate in (f"{real_folder}/{paths.name(path)}", paths.real(path)):
        if registry.slice_of(candidate):
            return candidate
    return path
