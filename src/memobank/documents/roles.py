"""How a file is read, judged by its path alone. Where rule files lie comes from the table of formats."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile

from memobank.base import paths
from memobank.base.globs import ANY_FOLDERS, Globs, compile_globs, expand, has_wildcard
from memobank.base.tuples import NamedTuple
from memobank.documents.document import ADOPTED, IMPORTED, LINKED, OURS, SKILL
from memobank.documents.formats.base import DOCS_FOLDERS, FileSet, RuleFormat
from memobank.documents.formats.table import FORMATS, OUR_SKILL
from memobank.documents.registry import KIND_FOLDERS, Registry, Slice

PAGE_ENDINGS = (".md", ".mdc", ".txt")  # of the files that the registry can adopt
MARKDOWN_ENDINGS = (".md", ".mdc")

TERM_MAPS = (".haft/specs/term-map.md", "docs/_terms/term-map.md")
CHECKS_FOLDER = ".memobank/checks"
LOCK_FOLDER = ".memobank/reviews"
CHECKS_ENDINGS = (".yaml", ".yml")
NESTED_WORKTREES = "/.claude/worktrees/"

# The sources that only a role can have.
TERM_MAP = "term-map"
LOOSE = "loose"  # Markdown in `docs/` that is a document only if its header says so

NO_FORMAT = FileSet(glob="")


class Place(NamedTuple):
    """One file set of a format."""

    format: RuleFormat
    files: FileSet

    def holds(self, path: str) -> bool:
        """Whether a file is in the set. `path` starts at the folder where the format's globs start."""
        globs = _compiled(self.files.glob)
        if not has_wildcard(self.files.glob):
            return f"/{path}" in globs.prefixes()

        stem, dot, ending = path.rpartition(".")
        path = f"/{stem}{dot}{ending.lower()}"
        return globs.matches(path) and not _compiled(self.files.skipped).matches(path)


class Role(NamedTuple):
    """How a file is read. A file has one role for each path that leads to it."""

    source: str  # OURS, ADOPTED, IMPORTED, LINKED, TERM_MAP, LOOSE or the name of a rule format
    path: str
    owner: Slice
    base: str  # the folder where its globs start
    default_kind: str = "spec"
    place: Place | None = None  # only a rule file has one
    start: str = ""  # the folder where the glob of its place starts

    @property
    def files(self) -> FileSet:
        """How its format reads it. A role with no format has the defaults."""
        return self.place.files if self.place else NO_FORMAT

    @property
    def unread_because(self) -> str:
        return self.files.unread_because

    @property
    def is_rule_file(self) -> bool:
        """Whether it is in another tool's format, or is read because such a file leads to it."""
        return self.place is not None or self.source in (IMPORTED, LINKED)

    @property
    def is_ordinary_file(self) -> bool:
        """See `Document.is_ordinary_file`."""
        return self.source in (SKILL, LINKED)


def role_of(path: str, registry: Registry) -> Role | None:
    """Find the role that a file at this path has, if it has one. The file need not exist."""
    owner = registry.slice_of(path)
    if owner is None or not owner.reachable:
        return None
    inside = path[len(owner.root) + 1 :]
    if NESTED_WORKTREES in f"/{inside}":
        return None

    if inside in TERM_MAPS:
        return Role(TERM_MAP, path, owner, owner.root)

    is_in_docs = _is_page_in_docs(inside)
    if is_in_docs and not is_rule_file_name(paths.name(path)):
        for kind, folder in KIND_FOLDERS.items():
            if paths.is_within(inside, folder):
                return Role(OURS, path, owner, owner.root, kind)

    if path.lower().endswith(PAGE_ENDINGS) and registry.adoptions_of(path):
        return Role(ADOPTED, path, owner, owner.root)

    role = role_in_format(inside, owner)
    if role and role.source in registry.sources and not registry.is_test_data(role.start):
        return role

    if is_in_docs:
        return Role(LOOSE, path, owner, owner.root)
    return None


def role_of_import(path: str, registry: Registry) -> Role | None:
    """Find the role of a page that a rule file imports."""
    owner = registry.slice_of(path)
    if owner is None or not owner.reachable:
        return None
    return Role(IMPORTED, path, owner, owner.root)


def role_of_linked_page(path: str, registry: Registry) -> Role | None:
    """Find the role of a page that a rule file links to."""
    role = role_of_import(path, registry)
    if role is None or not path.lower().endswith(MARKDOWN_ENDINGS) or path.endswith(OUR_SKILL):
        return None
    return None if registry.is_test_data(paths.parent(path)) else role._replace(source=LINKED)


def role_in_format(inside: str, owner: Slice) -> Role | None:
    """Find a file's format, by its path in the slice. An `AGENTS.md` among records is not a record."""
    roles = list(_roles_in_formats(inside, owner))
    return min(roles, key=lambda role: role.files.activation is None, default=None)


def is_rule_file_name(name: str) -> bool:
    """Whether a file with this name is a rule file wherever it lies, as `AGENTS.md` is."""
    if name not in entries_in_any_folder().get(name, ()):
        return False
    return not any(place.files.yields_to_our_header for place in _places_in_any_folder()[name])


def can_be_document(path: str) -> bool:
    """Whether a file is named like a document or a checks file. No other file needs a second look."""
    return path.lower().endswith(document_endings()) or is_named_as_checks_file(path)


def is_named_as_checks_file(path: str) -> bool:
    return f"/{CHECKS_FOLDER}/" in path and path.lower().endswith(CHECKS_ENDINGS)


def checks_folders(registry: Registry) -> list[str]:
    """A slice may have checks files of its own, since it may also be cloned alone."""
    roots = dict.fromkeys([registry.root, *(slice_.root for slice_ in registry.reachable)])
    return [f"{root}/{CHECKS_FOLDER}" for root in roots]


@cache
def document_endings() -> tuple[str, ...]:
    """List how the path of a document can end, in lower case. A whole name starts with a slash."""
    endings = list(PAGE_ENDINGS)
    for _, segments in _patterns():
        name = segments[-1].lower()
        ending = f".{paths.extension(name)}" if has_wildcard(name) else f"/{name}"
        if not ending.endswith(tuple(endings)):
            endings.append(ending)
    return tuple(endings)


@cache
def entries_in_any_folder() -> dict[str, set[str]]:
    """List the files and folders to look at in any folder, such as `.cursor/rules`, by their first name."""
    entries: dict[str, set[str]] = {}
    for _, segments in _patterns():
        if not has_wildcard(segments[0]):
            entries.setdefault(segments[0], set()).add(_entry(segments))
    return entries


@cache
def name_starts() -> tuple[str, ...]:
    """List how the names start that make a file a document in any folder, such as `ADR`."""
    return tuple(name.partition("*")[0] for name in _places_in_any_folder() if has_wildcard(name))


def folders_leading_to(path: str) -> Iterator[str]:
    """Yield each folder in which the sweep must look for rule files, so that it finds `path`."""
    first_names = entries_in_any_folder()
    segments = path.split("/")
    if segments[-1].startswith(name_starts()):
        yield paths.parent(path)
    if first_names.keys().isdisjoint(segments):
        return
    for depth, segment in enumerate(segments):
        if segment in first_names:
            yield "/".join(segments[:depth])


def paths_and_folders(files: Iterable[str]) -> set[str]:
    """List these paths, and every folder above one of them."""
    found: set[str] = set()
    for path in files:
        found.update(paths.lineage(path))
    return found


def _is_page_in_docs(inside: str) -> bool:
    if not inside.startswith("docs/") or _is_in_skipped_folder(inside):
        return False
    return inside.lower().endswith(".md")


def _is_in_skipped_folder(inside: str) -> bool:
    return "/_" in paths.parent(inside)


def _roles_in_formats(inside: str, owner: Slice) -> Iterator[Role]:
    places = _places_in_any_folder()
    segments = inside.split("/")
    for depth, segment in enumerate(segments):
        for place in places.get(segment, ()):
            files = place.files
            if not place.holds("/".join(segments[depth:])) or (files.accepts and not files.accepts(inside)):
                continue
            is_record = files.activation is None
            if is_record and _is_in_skipped_folder(inside):
                continue
            folders = _above_docs(segments[:depth]) if is_record else segments[:depth]
            base = "/".join([owner.root, *folders])
            start = "/".join([owner.root, *segments[:depth]])
            yield Role(place.format.name, f"{owner.root}/{inside}", owner, base, place=place, start=start)
    if segments[-1].startswith(name_starts()) and not _is_in_skipped_folder(inside):
        yield from _roles_by_name(inside, owner)


def _roles_by_name(inside: str, owner: Slice) -> Iterator[Role]:
    """A record such as `ADR-012.md` is about the whole slice, unless it lies in a package's `docs/`."""
    *folders, name = inside.split("/")
    package = _above_docs(folders)
    base = owner.root if package == folders else "/".join([owner.root, *package])
    path = f"{owner.root}/{inside}"
    for first_name, places in _places_in_any_folder().items():
        for place in places if has_wildcard(first_name) else ():
            if place.holds(name) and (not place.files.accepts or place.files.accepts(inside)):
                yield Role(place.format.name, path, owner, base, place=place, start=paths.parent(path))


def _above_docs(folders: list[str]) -> list[str]:
    """A record in `packages/a/docs/adr/` is about `packages/a`."""
    return list(takewhile(lambda folder: folder.lower() not in DOCS_FOLDERS, folders))


@cache
def _places_in_any_folder() -> dict[str, list[Place]]:
    """List the places by the first name of their paths, such as `.cursor`."""
    places: dict[str, list[Place]] = {}
    for place, segments in _patterns():
        with_this_name = places.setdefault(segments[0], [])
        if place not in with_this_name:
            with_this_name.append(place)
    return places


def _entry(segments: list[str]) -> str:
    """Name the file or folder that holds all that a pattern matches. A `*` in it stands for any folder."""
    if ANY_FOLDERS in segments:
        segments = segments[: segments.index(ANY_FOLDERS)]
    while has_wildcard(segments[-1]):
        segments = segments[:-1]

    names = ["*" if has_wildcard(segment) else segment for segment in segments]
    return "/".join(names)


@cache
def _patterns() -> list[tuple[Place, list[str]]]:
    """Expand the glob of each place, and split each alternative at its slashes."""
    places = [Place(rule_format, files) for rule_format in FORMATS for files in rule_format.files]
    return [(place, pattern.split("/")) for place in places for pattern in expand(place.files.glob)]


@cache
def _compiled(glob: str) -> Globs:
    """The patterns start with a slash."""
    return compile_globs("", [glob])
