"""Where the links and the code spans of a Markdown file lead."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.documents import header
from memobank.documents.citations import citations
from memobank.documents.markdown import Span
from memobank.web.links import Links
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.prose import CURSOR_SCHEME, LINES, Places

MARKDOWN_ENDINGS = ("md", "mdc", "mdx", "markdown")
LINE_AFTER_PATH = re.compile(r"(?::|#L)([1-9]\d{0,8})")
PROBLEMS = {"missing": "missing", "untracked": "not in git", "outside": "outside the project"}


class Destination(NamedTuple):
    address: str  # empty if no page shows it
    problem: str = ""  # a few words for the reader
    new_path: str = ""  # for a target that has moved
    new_address: str = ""


def is_markdown(path: str) -> bool:
    return paths.extension(path) in MARKDOWN_ENDINGS


def split_markdown(text: str) -> header.SplitText:
    """A header that is never closed is shown as part of the text."""
    try:
        return header.split(text)
    except MemobankError:
        return header.without_header(text)


class LinkTargets:
    """`page` is the file that the page shows, if it shows only one. Links within it need no new page."""

    def __init__(self, files: ProjectFiles, links: Links, page: str = "") -> None:
        self.files = files
        self.links = links
        self._page = page
        self._shown = files.registry.shown
        self._places: dict[str, Places | None] = {}

    def address(self, target: Target, place: str = "") -> str:
        if place and target.path == self._page:
            return f"#{quote(place)}"
        if target.kind == "document":
            return self.links.place(self._shown(target.path), place)
        return self.links.place_in_file(self._shown(target.path), place)

    def of_link(self, href: str, source: Target) -> Destination:
        """Follow a relative link, or one of Cursor's, from the file that holds it."""
        without_fragment, _, fragment = href.removeprefix(CURSOR_SCHEME).partition("#")
        written = unquote(without_fragment.partition("?")[0])
        target = source
        if written:
            found = [self.files.find(paths.join(start, written)) for start in self._starts(href, source.path)]
            target = next((each for each in found if each.can_be_shown), found[0])
        if target.can_be_shown:
            return self._inside(target, unquote(fragment))

        address = self.address(target) if target.kind == "missing" else ""
        moved = self.files.new_place(target)
        if moved is None:
            return Destination(address, PROBLEMS[target.kind])
        new_address = self._inside(moved, unquote(fragment)).address
        return Destination(address, "moved to", self._shown(moved.path), new_address)

    def of_code(self, code: str, source: Target) -> str:
        """Give the address of the file or folder that a code span names. It is empty if there is none."""
        span = Span(0, code, is_link=False)
        for citation in citations([span], source.path, self._bases(source.path), top=""):
            for target in map(self.files.find, citation.targets):
                if target.can_be_shown and target.path != source.path:
                    line = LINE_AFTER_PATH.match(code.strip().removeprefix(citation.text))
                    return self._inside(target, f"L{line[1]}" if line else "").address
        return ""

    def of_listed_file(self, path: str) -> str:
        """Give the address of one file of a long list. This is quicker, since it does not ask the disk."""
        if path in self.files.catalog:
            return self.address(Target("document", path))
        return self.address(Target("file", path)) if self.files.is_tracked(path) else ""

    def _inside(self, target: Target, fragment: str) -> Destination:
        lines = LINES.fullmatch(fragment)
        if lines and target.kind == "file":
            return Destination(self.address(target, lines["first"] + (lines["last"] or "")))

        places = self._places_in(target) if fragment else None
        place = places.find(fragment) if places else ""
        if place is None:
            return Destination(self.address(target), "no such line" if lines else "no such section")
        return Destination(self.address(target, place))

    def _places_in(self, target: Target) -> Places | None:
        if target.path not in self._places:
            self._places[target.path] = self._read_places(target)
        return self._places[target.path]

    def _read_places(self, target: Target) -> Places | None:
        """Only Markdown has places besides its lines."""
        catalog = self.files.catalog
        if target.kind == "document":
            content = catalog.content(catalog.document(target.path))
            return Places(content.body, content.body_line)
        if not is_markdown(target.path):
            return None
        try:
            parts = split_markdown(self.files.text(target))
        except MemobankError:
            return None
        return Places(parts.body, parts.body_line)

    def _starts(self, href: str, source: str) -> list[str]:
        """List the folders that a link may start at, the likeliest first."""
        if href.startswith(CURSOR_SCHEME):
            names = self.files.catalog.names_at(source)
            projects = [name.rpartition("/.cursor/")[0] for name in names if "/.cursor/" in name]
            return projects or [*self._bases(source), self.files.top_of(source)]
        if href.startswith("/"):
            return [self.files.top_of(source), self.files.registry.root]
        return [paths.parent(source)]

    def _bases(self, source: str) -> list[str]:
        """List the folders that a path in a code span may start at."""
        catalog = self.files.catalog
        if source in catalog:
            return list(catalog.document(source).bases)
        return [paths.parent(source), self.files.top_of(source)]
