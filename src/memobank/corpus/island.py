"""The island: its root, its slices and its settings, and how a command finds them."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from memobank.corpus.registry import REGISTRY_NAME, Settings, read_registry
from memobank.formats.table import format_names
from memobank.git.repo import find_top
from memobank.git.submodules import is_submodule
from memobank.model.finding import Finding
from memobank.support import paths
from memobank.support.errors import MemobankError, located, require_one_of
from memobank.support.globs import Globs, compile_globs
from memobank.support.text import short_name

KIND_FOLDERS = {"spec": "docs/specs", "state": "docs/state", "archive": "docs/archive"}
DEFAULT_SLICE = "umbrella"


class Slice(NamedTuple):
    """A folder that keeps documents of its own."""

    name: str
    root: str
    top: str | None  # the top of its git working tree, if it is in one
    reachable: bool  # false if it is not checked out
    shared: bool = False  # its documents are about the other slices


class Adoption(NamedTuple):
    """One entry of `documents` in the registry: pages to read in place, and what they govern."""

    files: Globs
    applies_to: Globs


class Island:
    """A project: the slices that one registry lists. `registry` is empty if there is no such file."""

    def __init__(
        self, root: str, settings: Settings, registry: str = "", warnings: list[Finding] | None = None
    ) -> None:
        if not paths.name(root):
            raise MemobankError(f"{root} is not a project folder; pass --root DIR")
        self.root = root
        self.settings = settings
        self.registry = registry
        self.warnings = warnings or []
        self.name: str = settings.get("island") or paths.printable(paths.name(root))

        self.slices: list[Slice] = []
        for written in settings["slices"]:
            slice_ = _slice_at(written["name"].strip(), self.path(written["root"]))
            self.slices.append(slice_._replace(shared=written.get("shared", False)))
        # A repository of shared rules may list only itself.
        self.own_slices = [slice_ for slice_ in self.slices if not slice_.shared] or self.slices
        self.reachable = [slice_ for slice_ in self.slices if slice_.reachable]
        self._deepest_first = sorted(self.slices, key=lambda slice_: len(slice_.root), reverse=True)

    def path(self, written: str) -> str:
        """Resolve a path as the registry writes it."""
        path = written.strip().replace("\\", "/")
        return paths.real(os.path.join(self.root, os.path.expanduser(path)))

    def shown(self, path: str) -> str:
        """Write a path as replies and reports give it."""
        return paths.printable(paths.relative(path, self.root))

    def as_options(self) -> list[str]:
        """Give the options that name this island to another memobank process."""
        if self.registry:
            return ["--registry", self.registry]
        return ["--root", self.root]

    def slice_of(self, path: str) -> Slice | None:
        """Find the deepest slice that holds a path."""
        for slice_ in self._deepest_first:
            if paths.is_within(path, slice_.root):
                return slice_
        return None

    def is_shared(self, path: str) -> bool:
        """Whether a file belongs to a shared slice, and so is not this project's work."""
        if len(self.own_slices) == len(self.slices):
            return False
        owner = self.slice_of(path)
        return owner is not None and owner.shared

    def why_missing(self, slice_: Slice) -> str:
        """Say that a slice is not checked out, what that costs, and what to do."""
        missing = f"slice {slice_.name} is missing at {self.shown(slice_.root)}"
        fix = "check it out, or fix its `root` in the registry"
        if os.path.isdir(slice_.root):
            fix = "run `git submodule update --init`"
        if slice_.shared:
            return f"the shared {missing}, so its rules are not in force; {fix}"
        return f"the {missing}, so it was not checked; {fix}"

    def slice_named(self, name: str) -> Slice:
        by_name = {slice_.name: slice_ for slice_ in self.slices}
        require_one_of("slice", name, by_name)
        return by_name[name]

    def globs(self, base: str, globs: list[str]) -> Globs:
        """Compile globs from the registry, so that an error names that file."""
        try:
            return compile_globs(base, globs)
        except MemobankError as error:
            raise located(self.registry, error) from None

    @cached_property
    def sources(self) -> list[str]:
        """The names of the rule formats to read."""
        sources: list[str] = self.settings.get("sources", format_names())
        return sources

    @cached_property
    def adoptions(self) -> list[Adoption]:
        adoptions = []
        for written in self.settings.get("documents", []):
            files = self.globs(self.root, [written["files"]])
            applies_to = self.globs(self.root, written.get("applies_to", []))
            adoptions.append(Adoption(files, applies_to))
        return adoptions

    def adoptions_of(self, path: str) -> list[Adoption]:
        return [adoption for adoption in self.adoptions if adoption.files.matches(path)]

    @cached_property
    def fingerprint(self) -> str:
        """A short name for all the settings that decide how a file reads."""
        settings = (self.root, self.slices, self.settings.get("documents"), self.sources)
        return short_name(repr(settings))


def find_island(
    start: str,
    registry: str | None = None,
    corpora: Mapping[str, str] | None = None,
    *,
    is_named: bool = False,
) -> Island:
    """Search upward from `start`, unless a registry or `corpora` list the slices.

    With `is_named`, the user gave `start` as the root, and it is not just the working directory.
    """
    if registry:
        return _island_of_registry(registry)
    if not os.path.isdir(start):
        raise MemobankError(f"{start} is not a folder; pass the project's folder as --root")
    if corpora:
        return _island_without_registry(start, corpora)

    top = find_top(start)
    island = _registered_above(start, top)
    if island:
        return island

    root = top or start
    if is_named and _has_kind_folder(start):
        root = start
    return _island_without_registry(root, {DEFAULT_SLICE: "."})


def registry_file(named: paths.StrPath) -> str:
    """Give the absolute path of a registry that is named by its file or its folder."""
    if os.path.isdir(named):
        named = os.path.join(named, REGISTRY_NAME)
    # Only the folder is resolved: the island of a symlinked registry is where the link is.
    folder, name = os.path.split(named)
    return f"{paths.real(folder or '.')}/{name}"


def _registered_above(start: str, top: str | None) -> Island | None:
    for folder in paths.lineage(start):
        registry = f"{folder}/{REGISTRY_NAME}"
        if not os.path.lexists(registry):
            continue
        island = _island_of_registry(registry)
        if top is None or paths.is_within(folder, top):
            return island
        # A registry above the repository counts only if it has a slice in the repository.
        if any(slice_.top == top for slice_ in island.slices):
            return island
    return None


def _island_of_registry(registry: str) -> Island:
    settings, warnings = read_registry(registry)
    return Island(paths.parent(registry) or "/", settings, registry, warnings)


def _island_without_registry(root: str, slice_roots: Mapping[str, str]) -> Island:
    slices = [{"name": name, "root": folder} for name, folder in slice_roots.items()]
    return Island(root, {"slices": slices})


def _has_kind_folder(root: str) -> bool:
    return any(os.path.isdir(f"{root}/{folder}") for folder in KIND_FOLDERS.values())


def _slice_at(name: str, root: str) -> Slice:
    if not os.path.isdir(root):
        return Slice(name, root, None, reachable=False)

    top = find_top(root)
    if top and top != root and is_submodule(top, root):
        # Git leaves an empty folder for a submodule that is not checked out.
        return Slice(name, root, None, reachable=False)
    return Slice(name, root, top, reachable=True)
