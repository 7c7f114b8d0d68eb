"""The island: its root, its slices and its settings, and how a command finds them."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from memobank.corpus.registry import REGISTRY_NAME, SOURCES, read_registry
from memobank.git.repo import find_top
from memobank.git.submodules import is_submodule
from memobank.model.finding import Finding
from memobank.support import paths
from memobank.support.errors import MemobankError, located, require_one_of
from memobank.support.globs import Globs, compile_globs

KIND_FOLDERS = {"spec": "docs/specs", "state": "docs/state", "archive": "docs/archive"}
DEFAULT_SLICE = "umbrella"


class Slice(NamedTuple):
    name: str
    root: str
    top: str | None  # of its repository
    reachable: bool


class Adoption(NamedTuple):
    files: Globs
    applies_to: Globs


class Island:
    def __init__(
        self, root: str, settings: dict[str, Any], registry: str = "", warnings: list[Finding] | None = None
    ) -> None:
        if not paths.name(root):
            raise MemobankError(f"{root} is no project folder; pass --root DIR")
        self.root, self.settings, self.registry, self.warnings = root, settings, registry, warnings or []
        self.name: str = settings.get("island") or paths.printable(paths.name(root))
        self.sources: list[str] = settings.get("sources", list(SOURCES))
        self.slices = [
            _slice(entry["name"].strip(), self.path(entry["root"])) for entry in settings["slices"]
        ]
        self.reachable = [found for found in self.slices if found.reachable]
        self._deepest_first = sorted(self.slices, key=lambda found: -len(found.root))

    def path(self, written: str) -> str:
        """A path from the registry."""
        return paths.real(os.path.join(self.root, os.path.expanduser(written.strip().replace("\\", "/"))))

    def shown(self, path: str) -> str:
        """A path as replies and reports give it."""
        return paths.printable(paths.relative(path, self.root))

    def as_options(self) -> list[str]:
        """How to name it to another memobank process."""
        return ["--registry", self.registry] if self.registry else ["--root", self.root]

    def slice_of(self, path: str) -> Slice | None:
        for found in self._deepest_first:
            if paths.is_within(path, found.root):
                return found
        return None

    def slice_named(self, name: str) -> Slice:
        by_name = {found.name: found for found in self.slices}
        return by_name[require_one_of("slice", name, by_name)]

    def globs(self, base: str, globs: list[str]) -> Globs:
        try:
            return compile_globs(base, globs)
        except MemobankError as error:
            raise located(self.registry, error) from None

    @cached_property
    def adoptions(self) -> list[Adoption]:
        return [
            Adoption(
                self.globs(self.root, [entry["files"]]), self.globs(self.root, entry.get("applies_to", []))
            )
            for entry in self.settings.get("documents", [])
        ]

    @cached_property
    def fingerprint(self) -> str:
        """Everything besides its own bytes that decides how a file reads."""
        return repr((self.root, self.slices, self.settings.get("documents"), self.sources))


class Location(NamedTuple):
    """Where a command was told to look. It is resolved again on each call, so edits show at once."""

    start: str
    registry: str | None = None
    corpora: Mapping[str, str] | None = None
    explicit: bool = False  # `start` was named, and is not just the working directory

    @classmethod
    def of(
        cls, root: paths.StrPath | None, registry: paths.StrPath | None, corpora: Mapping[str, str] | None
    ) -> "Location":
        file = None
        if registry:
            named = os.path.join(registry, REGISTRY_NAME) if os.path.isdir(registry) else os.fspath(registry)
            folder, name = os.path.split(named)
            file = f"{paths.real(folder or '.')}/{name}"  # a symlinked registry's island is where the link is
        return cls(paths.real(root or "."), file, corpora, explicit=root is not None)

    def island(self) -> Island:
        if self.registry:
            return _registered(self.registry)
        if not os.path.isdir(self.start):
            raise MemobankError(f"{self.start} is not a folder; pass the project's folder as --root")
        if self.corpora:
            return Island(self.start, {"slices": [{"name": n, "root": r} for n, r in self.corpora.items()]})
        top = find_top(self.start)
        for folder in paths.lineage(self.start):
            if os.path.lexists(registry := f"{folder}/{REGISTRY_NAME}"):
                island = _registered(registry)
                # Past the repository's top, only a registry that counts it as a slice is ours.
                if not top or paths.is_within(folder, top) or any(s.top == top for s in island.slices):
                    return island
        has_corpus = any(os.path.isdir(f"{self.start}/{folder}") for folder in KIND_FOLDERS.values())
        root = self.start if not top or (self.explicit and has_corpus) else top
        return Island(root, {"slices": [{"name": DEFAULT_SLICE, "root": "."}]})


def _registered(registry: str) -> Island:
    settings, warnings = read_registry(registry)
    return Island(paths.parent(registry) or "/", settings, registry, warnings)


def _slice(name: str, root: str) -> Slice:
    if not os.path.isdir(root):
        return Slice(name, root, None, reachable=False)
    top = find_top(root)
    if top and top != root and is_submodule(top, root):
        return Slice(name, root, None, reachable=False)  # not checked out: git leaves an empty folder
    return Slice(name, root, top, reachable=True)
