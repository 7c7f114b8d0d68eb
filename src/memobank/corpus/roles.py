"""What a file is to the corpus, judged by its path alone."""

from collections.abc import Iterator
from typing import NamedTuple

from memobank.corpus.island import KIND_FOLDERS, Island, Slice
from memobank.corpus.places import (
    PAGE_ENDINGS,
    Place,
    entries_in_any_folder,
    places_at_slice_root,
    places_in_any_folder,
)
from memobank.model.document import ADOPTED, OURS
from memobank.support import paths

TERM_MAPS = (".haft/specs/term-map.md", "docs/_terms/term-map.md")
NESTED_WORKTREES = "/.claude/worktrees/"

# The sources that only a role can have.
TERM_MAP = "term-map"
LOOSE = "loose"  # Markdown in `docs/` that joins the corpus only if its header says so


class Role(NamedTuple):
    """How a file is read. A file has one role for each path that leads to it."""

    source: str  # OURS, ADOPTED, TERM_MAP, LOOSE or the name of a rule format
    path: str
    owner: Slice
    base: str  # the folder where its globs start
    default_kind: str = "spec"
    place: Place | None = None  # only a rule file has one

    @property
    def unread_because(self) -> str:
        return self.place.files.unread_because if self.place else ""


def role_of(path: str, island: Island) -> Role | None:
    """Find the role that a file at this path has, if it has one. The file need not exist."""
    owner = island.slice_of(path)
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

    if path.lower().endswith(PAGE_ENDINGS) and island.adoptions_of(path):
        return Role(ADOPTED, path, owner, owner.root)

    role = _role_in_any_folder(inside, owner) or _role_at_slice_root(inside, owner)
    if role and role.source in island.sources:
        return role

    if is_in_docs:
        return Role(LOOSE, path, owner, owner.root)
    return None


def is_rule_file_name(name: str) -> bool:
    """Whether a file with this name is a rule file wherever it lies, as `AGENTS.md` is."""
    return name in entries_in_any_folder().get(name, ())


def folders_leading_to(path: str) -> Iterator[str]:
    """Yield each folder in which the sweep must look for rule files, so that it finds `path`."""
    first_names = entries_in_any_folder()
    segments = path.split("/")
    if first_names.keys().isdisjoint(segments):
        return
    for depth, segment in enumerate(segments):
        if segment in first_names:
            yield "/".join(segments[:depth])


def _is_page_in_docs(inside: str) -> bool:
    if not inside.startswith("docs/") or _is_in_skipped_folder(inside):
        return False
    return inside.lower().endswith(".md")


def _is_in_skipped_folder(inside: str) -> bool:
    return "/_" in paths.parent(inside)


def _role_in_any_folder(inside: str, owner: Slice) -> Role | None:
    places = places_in_any_folder()
    segments = inside.split("/")
    for depth, segment in enumerate(segments):
        for place in places.get(segment, ()):
            if place.holds("/".join(segments[depth:])):
                base = "/".join([owner.root, *segments[:depth]])
                return Role(place.format.name, f"{owner.root}/{inside}", owner, base, place=place)
    return None


def _role_at_slice_root(inside: str, owner: Slice) -> Role | None:
    if _is_in_skipped_folder(inside):
        return None
    for place in places_at_slice_root():
        if place.holds(inside):
            return Role(place.format.name, f"{owner.root}/{inside}", owner, owner.root, place=place)
    return None
