"""Where an import such as `@/db` leads, by the `paths` and `baseUrl` of the nearest `tsconfig.json`."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from memobank.base import jsonc, paths
from memobank.base.errors import MemobankError
from memobank.base.text import MAX_DOCUMENT_BYTES, short_name
from memobank.base.tuples import NamedTuple

CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
CONFIG_FOLDER = "${configDir}"
# No package has such a name.
IMPORT_OF_ALIAS = r"""\b(from|import|require)[\s(]*+["'](@/|~|\$(?!app/|env/))"""


class Target(NamedTuple):
    path: str  # it may hold one `*`
    # What the folder before the `*` holds, without endings. It is listed only where there is a choice.
    entries: tuple[str, ...] = ()


class Alias(NamedTuple):
    start: str
    end: str | None  # what follows the `*`, if there is one
    targets: tuple[Target, ...]

    def places_of(self, module: str) -> list[str]:
        if self.end is None:
            return [target.path for target in self.targets] if module == self.start else []
        if not (module.startswith(self.start) and module[len(self.start) :].endswith(self.end)):
            return []

        rest = module[len(self.start) :].removesuffix(self.end)
        targets = [target for target in self.targets if _stem(rest.partition("/")[0]) in target.entries]
        if not targets and self.start:  # a bare `*` also matches the name of every package
            targets = list(self.targets[:1])
        return [posixpath.normpath(target.path.replace("*", rest, 1)) for target in targets]


class Aliases(NamedTuple):
    """The aliases of one config. They are plain data, so that another process can take them."""

    in_order: tuple[Alias, ...] = ()
    fault: str = ""  # why a config cannot be read, and the fix
    missing: str = ""  # the same for a config that is not there, and might hold the `paths`
    digest: str = ""

    def places_of(self, module: str) -> list[str]:
        """Find the paths that a module's name stands for. A package has none."""
        return next(filter(None, (alias.places_of(module) for alias in self.in_order)), [])

    def may_lead_to(self, word: str, text: str) -> bool:
        """Whether some code may use an alias for a path with this word."""
        leading_there = [each for each in self.in_order if any(word in path for path, _ in each.targets)]
        return any(alias.start in text for alias in leading_there)

    def fault_for(self, text: str) -> str:
        """A config from a package or a generator is often absent. That matters only if code needs it."""
        if self.missing and re.search(IMPORT_OF_ALIAS, text):
            return self.missing
        return self.fault


class _Option(NamedTuple):
    value: Any
    folder: str  # of the config that sets it


class AliasFinder:
    """Reads the configs below `top` from the disk, each once. So it must not outlive a call."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._by_folder: dict[str, Aliases] = {}

    def of_folder(self, folder: str) -> Aliases:
        if not paths.is_within(folder, self._top) or not folder:
            return Aliases()
        if folder not in self._by_folder:
            configs = [f"{folder}/{name}" for name in CONFIG_NAMES if os.path.isfile(f"{folder}/{name}")]
            found = _Reader(self._top).aliases(configs[0]) if configs else None
            self._by_folder[folder] = found or self.of_folder(paths.parent(folder))
        return self._by_folder[folder]


class _Reader:
    """Reads one config, with those that it names."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._missing = ""
        self._options_by_config: dict[str, dict[str, _Option]] = {}

    def aliases(self, config: str) -> Aliases:
        try:
            options = self._options(config)
            for part in self._parts_of(config) if "paths" not in options else ():
                options = self._options(part) | options
            missing = "" if "paths" in options else self._missing
            found = Aliases(tuple(self._aliases_in(options, config)), missing=missing)
        except MemobankError as error:
            found = Aliases(fault=f"its path aliases are unknown, since {error}")
        return found._replace(digest=short_name(repr(found)))

    def _options(self, config: str) -> dict[str, _Option]:
        if config in self._options_by_config:  # also ends a circle of `extends`
            return self._options_by_config[config]
        options = self._options_by_config[config] = {}

        settings = self._load(config)
        extends = settings.get("extends") or []
        for name in extends if isinstance(extends, list) else [extends]:
            for base in self._find(str(name), config):
                options |= self._options(base)

        own = settings.get("compilerOptions") or {}
        if not isinstance(own, dict) or not _is_well_formed(own):
            fix = 'write them like `"baseUrl": ".", "paths": {"@/*": ["src/*"]}`'
            raise MemobankError(f"{self._shown(config)} has malformed `compilerOptions`; {fix}")
        options |= {key: _Option(value, paths.parent(config)) for key, value in own.items()}
        return options

    def _parts_of(self, config: str) -> Iterator[str]:
        """Vite and Nuxt keep the options in `references`. One in an ordinary folder is another project."""
        references = self._load(config).get("references")
        for reference in references if isinstance(references, list) else ():
            name = str(reference.get("path")).removeprefix("./") if isinstance(reference, dict) else ""
            if re.fullmatch(r"(\.\w[^/]*/)?[^/]+\.json", name):
                yield from self._find(f"./{name}", config)

    def _find(self, name: str, config: str) -> list[str]:
        """Find the config that another one names. A workspace's package is a link in `node_modules`."""
        folder = paths.parent(config)
        if name.startswith(("./", "../")):
            places = [paths.join(folder, name)]
        else:
            places = [f"{above}/node_modules/{name}" for above in paths.lineage(folder)]
        for place in places:
            for path in (place, f"{place}.json", f"{place}/{CONFIG_NAMES[0]}"):
                if os.path.isfile(path) and paths.is_within(paths.real(path), self._top):
                    return [paths.real(path)]
        self._missing = (
            f"its path aliases are unknown, since {self._shown(config)} needs {name!r}, which is not in "
            "the repository; install or generate that first, or set `paths` there"
        )
        return []

    def _load(self, config: str) -> dict[str, Any]:
        shown = self._shown(config)
        if not paths.is_within(paths.real(config), self._top):
            raise MemobankError(f"{shown} is a link that leaves the repository; put the file there")
        try:
            text = paths.read_bytes(config, MAX_DOCUMENT_BYTES).decode("utf-8-sig", errors="replace")
            settings = {} if jsonc.has_no_value(text) else jsonc.load(text)
        except OSError as error:
            raise MemobankError(f"{shown} cannot be read ({error.strerror}); make it readable") from None
        except MemobankError as error:
            raise MemobankError(f"{shown}:{error.line} is {error}; mend it") from None
        if not isinstance(settings, dict):
            raise MemobankError(f"{shown} is not a JSON object; mend it")
        return settings

    def _aliases_in(self, options: dict[str, _Option], config: str) -> Iterator[Alias]:
        """TypeScript tries the exact names, then the longest start, and at last `baseUrl`."""

        def place(folder: str, written: str) -> str:
            if written.startswith(CONFIG_FOLDER):
                folder = paths.parent(config)
            return paths.join(folder, written.removeprefix(CONFIG_FOLDER).replace("\\", "/"))

        base_url, folder = options.get("baseUrl", (None, ""))
        base = "" if base_url is None else place(folder, base_url)
        written, folder = options.get("paths", (None, ""))
        table = written or {}
        for name in sorted(table, key=lambda name: ("*" in name, -name.find("*"))):
            yield self._alias(name, [place(base or folder, target) for target in table[name]])
        if base:
            yield self._alias("*", [f"{base}/*"])

    def _alias(self, name: str, places: list[str]) -> Alias:
        start, star, end = name.partition("*")
        has_choice = len(places) > 1 or not start
        targets = [Target(place, self._entries(place) if has_choice else ()) for place in places]
        return Alias(start, end if star else None, tuple(targets))

    def _entries(self, place: str) -> tuple[str, ...]:
        folder = paths.parent(place.partition("*")[0])
        try:
            return tuple(sorted(set(map(_stem, os.listdir(paths.for_system(folder))))))
        except (OSError, ValueError):  # ValueError: the path holds a NUL
            return ()

    def _shown(self, config: str) -> str:
        return paths.relative(config, self._top)


def _is_well_formed(options: dict[str, Any]) -> bool:
    table = options.get("paths") or {}
    if not isinstance(table, dict) or not isinstance(options.get("baseUrl"), str | None):
        return False
    return all(isinstance(each, list) and all(isinstance(t, str) for t in each) for each in table.values())


def _stem(name: str) -> str:
    return name.partition(".")[0]
