"""The registry, `.island-slices.json`: a project's slices and settings, and how a command finds them."""

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from memobank.base import paths
from memobank.base.errors import MemobankError, located, require_one_of, suggest
from memobank.base.findings import Finding
from memobank.base.globs import Globs, compile_globs
from memobank.base.text import read_text, short_name
from memobank.base.tuples import NamedTuple
from memobank.documents.formats.table import format_names
from memobank.git.repo import find_top, is_submodule

REGISTRY_NAME = ".island-slices.json"
SMALLEST_REGISTRY = '{"slices": [{"name": "umbrella", "root": "."}]}'

Settings = dict[str, Any]  # a registry that fits SHAPE

# What schemas/registry.schema.json says; a test compares the two. Every command reads the registry,
# and importing `jsonschema` takes longer than the whole git hook may.
SHAPE: dict[str, Any] = {
    "$schema": str,
    "version": object,
    "island": str,
    "slices": [{"name": str, "root": str, "shared": bool}],
    "source_globs": [str],
    "ignore_globs": [str],
    "schema": str,
    "eval": {"benchmark_tasks": str, "gold_queries": str},
    "documents": [{"files": str, "applies_to": [str]}],
    "sources": [str],
    "memory": {"remote": str, "project": str},
}
REQUIRED_KEYS = {"slices", "name", "root", "files"}  # wherever they stand in SHAPE
TYPE_NAMES: dict[type, str] = {str: "text", bool: "true or false", list: "a list", dict: "an object"}
SHOWN_CHARACTERS = 40

KIND_FOLDERS = {"spec": "docs/specs", "state": "docs/state", "archive": "docs/archive"}
DEFAULT_SLICE = "umbrella"
FIXTURE_FOLDERS = frozenset(
    "fixtures __fixtures__ testfixtures test-fixtures test_fixtures testdata test-data test_data".split()
)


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


class Registry:
    """A project's root, slices and settings. `file` is empty if they are only implied."""

    def __init__(
        self,
        root: str,
        settings: Settings,
        file: str = "",
        warnings: list[Finding] | None = None,
        is_folder: Callable[[str], bool] = os.path.isdir,
    ) -> None:
        is_drive = root.endswith(":") and paths.ON_WINDOWS
        if not paths.name(root) or (is_drive and not file and not find_top(root)):
            raise MemobankError(f"{root} is not a project folder; pass --root DIR")
        self.root = root
        self.settings = settings
        self.file = file
        self.warnings = warnings or []
        self.entered_fixtures = ""  # the folder of test fixtures in which the command was started, if any
        self.name: str = settings.get("island") or paths.printable(paths.name(root))

        self.slices: list[Slice] = []
        for written in settings["slices"]:
            slice_ = _slice_at(written["name"].strip(), self.path(written["root"]), is_folder)
            self.slices.append(slice_._replace(shared=written.get("shared", False)))
        # A repository of shared rules may list only itself.
        self.own_slices = [slice_ for slice_ in self.slices if not slice_.shared] or self.slices
        self.reachable = [slice_ for slice_ in self.slices if slice_.reachable]
        self._deepest_first = sorted(self.slices, key=lambda slice_: len(slice_.root), reverse=True)

    def __repr__(self) -> str:
        return f"Registry({self.fingerprint})"

    def path(self, written: str) -> str:
        """Resolve a path as the registry writes it."""
        path = written.strip().replace("\\", "/")
        return paths.our_folder(os.path.join(f"{self.root}/", os.path.expanduser(path)))

    def shown(self, path: str) -> str:
        """Write a path as replies and reports give it."""
        return paths.printable(paths.relative(path, self.root))

    def as_options(self) -> list[str]:
        """Give the options that name this project to another memobank process."""
        if self.file:
            return ["--registry", self.file]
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

    def is_test_data(self, folder: str) -> bool:
        """Whether a folder lies among test fixtures. For someone who works in there, it is the project."""
        fixtures = self.fixtures_around(folder)
        return bool(fixtures) and not paths.is_within(self.entered_fixtures, fixtures)

    def fixtures_around(self, folder: str) -> str:
        """Find the innermost folder of test fixtures, from `folder` up to just below its slice's root."""
        owner = self.slice_of(folder)
        for each in paths.lineage(folder):
            if owner is None or each == owner.root:
                break
            if paths.name(each).lower() in FIXTURE_FOLDERS:
                return each
        return ""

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
            raise located(self.file, error) from None

    @property
    def repositories(self) -> list[str]:
        """The top of each of its repositories, the root's first. Outside git, a slice's root stands in."""
        own = find_top(self.root) or self.root
        return [own, *(slice_.top or slice_.root for slice_ in self.slices)]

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
        if not path.startswith(self._adopted_prefixes):
            return []
        return [adoption for adoption in self.adoptions if adoption.files.matches(path)]

    @cached_property
    def _adopted_prefixes(self) -> tuple[str, ...]:
        return tuple(prefix for adoption in self.adoptions for prefix in adoption.files.prefixes())

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all the settings that affect how a file is parsed."""
        settings = (
            self.root,
            self.slices,
            self.settings.get("documents"),
            self.sources,
            self.entered_fixtures,
        )
        return short_name(repr(settings))


def find_registry(
    start: str,
    file: str | None = None,
    corpora: Mapping[str, str] | None = None,
    *,
    is_named: bool = False,
) -> Registry:
    """Search upward from `start`, unless a registry or `corpora` list the slices.

    With `is_named`, the user gave `start` as the root, and it is not just the working directory.
    """
    if file:
        return _registry_in_file(file)
    if not os.path.isdir(start):
        raise MemobankError(f"{start} is not a folder; pass the project's folder as --root")
    if corpora:
        return _implied_registry(start, corpora)

    top = find_top(start)
    registry = _registered_above(start, top)
    if registry is None:
        root = start if is_named and _has_kind_folder(start) else top or start
        registry = _implied_registry(root, {DEFAULT_SLICE: "."})
    registry.entered_fixtures = registry.fixtures_around(start)
    return registry


def earlier_registry(now: Registry, settings: Settings, removed_files: Collection[str]) -> Registry:
    """Make the registry as it was before a change, which may have removed a slice's whole folder."""

    def was_folder(root: str) -> bool:
        return os.path.isdir(root) or any(paths.is_within(path, root) for path in removed_files)

    registry = Registry(now.root, settings, now.file or f"{now.root}/{REGISTRY_NAME}", is_folder=was_folder)
    registry.entered_fixtures = now.entered_fixtures
    return registry


def settings_in(file: str, data: bytes | None) -> Settings:
    """Read a version of a registry from git. `data` is None if there was no such file."""
    if data is None:
        return {"slices": [{"name": DEFAULT_SLICE, "root": "."}]}
    return _read_registry(file, data.decode("utf-8-sig", errors="replace"))[0]


def registry_file(named: paths.StrPath) -> str:
    """Give the absolute path of a registry that is named by its file or its folder."""
    named = paths.respelled(os.fspath(named))
    if os.path.isdir(named):
        named = f"{named}/{REGISTRY_NAME}"
    # Only the folder is resolved: the project of a symlinked registry is where the link is.
    folder, name = os.path.split(named)
    return f"{paths.our_folder(folder or '.')}/{name}"


def _registered_above(start: str, top: str | None) -> Registry | None:
    for folder in paths.lineage(start):
        file = f"{folder}/{REGISTRY_NAME}"
        if not os.path.lexists(file):
            continue
        registry = _registry_in_file(file)
        if top is None or paths.is_within(folder, top):
            return registry
        # A registry above the repository counts only if it has a slice in the repository.
        if any(slice_.top == top for slice_ in registry.slices):
            return registry
    return None


def _registry_in_file(file: str) -> Registry:
    settings, warnings = _read_registry(file, read_text(file))
    return Registry(paths.parent(file) or "/", settings, file, warnings)


def _implied_registry(root: str, slice_roots: Mapping[str, str]) -> Registry:
    slices = [{"name": name, "root": folder} for name, folder in slice_roots.items()]
    return Registry(root, {"slices": slices})


def _has_kind_folder(root: str) -> bool:
    return any(os.path.isdir(f"{root}/{folder}") for folder in KIND_FOLDERS.values())


def _slice_at(name: str, root: str, is_folder: Callable[[str], bool]) -> Slice:
    if not is_folder(root):
        return Slice(name, root, None, reachable=False)

    top = find_top(root)
    if top and top != root and is_submodule(top, root):
        # Git leaves an empty folder for a submodule that is not checked out.
        return Slice(name, root, None, reachable=False)
    return Slice(name, root, top, reachable=True)


def _read_registry(path: str, text: str) -> tuple[Settings, list[Finding]]:
    """Read the settings and the warnings about them. One error names all that is wrong."""
    checker = _ShapeChecker()
    settings = checker.conform(_read_json(path, text), SHAPE, "")

    errors = checker.errors or list(_contradictions(settings))
    if errors:
        causes = "; ".join(errors + checker.unknown_keys)
        raise MemobankError(f"{path}: {causes}. The smallest registry is {SMALLEST_REGISTRY}")

    warnings = []
    for message in checker.unknown_keys:
        warnings.append(Finding("warning", "unknown-key", path, None, message))
    return settings, warnings


def _read_json(path: str, text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_object_without_repeats)
    except MemobankError as error:
        raise located(path, error) from None
    except json.JSONDecodeError as error:
        raise MemobankError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}); JSON takes no comments or trailing commas"
        ) from None
    except ValueError:
        raise MemobankError(f"{path}: a number has too many digits; put it in quotes") from None
    except RecursionError:
        raise MemobankError(f"{path}: nested too deep; a registry looks like {SMALLEST_REGISTRY}") from None


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    repeated = _repeated(key for key, _ in pairs)
    if repeated:
        raise MemobankError(f"the key {repeated[0]!r} is repeated; keep one")
    return dict(pairs)


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


class _ShapeChecker:
    """Compares JSON with a shape, and collects what does not fit."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.unknown_keys: list[str] = []

    def conform(self, value: Any, shape: Any, place: str) -> Any:
        """Give the value without its nulls and unknown keys. `place` is such as `slices[0].root`."""
        if shape == [str] and isinstance(value, str):
            return [value]

        expected: type = shape if isinstance(shape, type) else type(shape)
        if not issubclass(type(value), expected):
            found = json.dumps(value)[:SHOWN_CHARACTERS]
            self.errors.append(f"{_label(place)} must be {TYPE_NAMES[expected]}, not {found}")
            return value

        if expected is list:
            return self._conform_list(value, shape[0], place)
        if expected is dict:
            return self._conform_object(value, shape, place)
        return value

    def _conform_list(self, items: list[Any], item_shape: Any, place: str) -> list[Any]:
        conformed = []
        for number, item in enumerate(items):
            conformed.append(self.conform(item, item_shape, f"{place}[{number}]"))
        return conformed

    def _conform_object(self, value: dict[str, Any], shape: dict[str, Any], place: str) -> dict[str, Any]:
        for key in shape:
            if key in REQUIRED_KEYS and value.get(key) is None:
                self.errors.append(f"{_label(place)} needs `{key}`")
        for key in value:
            if key not in shape:
                self.unknown_keys.append(f"unknown key {key!r} in {_label(place)}; {suggest(key, shape)}")

        conformed = {}
        for key, item in value.items():
            if key in shape and item is not None:
                inner_place = f"{place}.{key}" if place else key
                conformed[key] = self.conform(item, shape[key], inner_place)
        return conformed


def _label(place: str) -> str:
    return f"`{place}`" if place else "the registry"


def _contradictions(settings: Settings) -> Iterator[str]:
    """Yield what is wrong with settings that have the right shape."""
    names = [written["name"].strip() for written in settings["slices"]]
    for name in sorted(_repeated(names)):
        yield f"two slices are named {name!r}; rename one"
    if not names:
        yield "`slices` is empty; add one"
    if "" in names:
        yield "a slice has an empty `name`; name it"

    for source in settings.get("sources", []):
        if source not in format_names():
            yield f"unknown source {source!r} in `sources`; {suggest(source, format_names())}"
