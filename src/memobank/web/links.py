"""The addresses of pages, and where the links and the code spans of a Markdown file lead.

On the site each thing has a page. In the one-file report it has a place in that file, or no address.
"""

import re
import zlib
from collections.abc import Iterable
from urllib.parse import quote, unquote, urlencode

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.documents import header
from memobank.documents.citations import citations, imports
from memobank.documents.markdown import Span
from memobank.documents.roles import is_named_as_checks_file
from memobank.web.project_files import ProjectFiles, Target
from memobank.web.prose import CURSOR_SCHEME, LINES, Places

MARKDOWN_ENDINGS = ("md", "mdc", "mdx", "markdown")
LINE_AFTER_PATH = re.compile(r"(?::|#L)([1-9]\d{0,8})")
PROBLEMS = {"missing": "missing", "untracked": "not in git", "outside": "outside the project"}


class Links:
    """Paths are as replies give them. An empty address means that there is nothing to link to."""

    def __init__(self, *, is_one_file: bool = False) -> None:
        self.is_one_file = is_one_file

    def to_list(self, name: str, **filters: str) -> str:
        """For example `/findings?state=stale`, or `#findings?state=stale` in the report."""
        address = f"#{name}" if self.is_one_file else f"/{name}"
        return f"{address}?{urlencode(filters, safe='/*', errors='replace')}" if filters else address

    def document(self, path: str, line: int | None = None) -> str:
        if is_named_as_checks_file(f"/{path}"):  # it is no document, but lists checks that have no rule
            return self.file(path, line) or "#rules"
        return self.place(path, f"L{line}" if line else "")

    def place(self, path: str, name: str) -> str:
        """The address of a heading or a line of a document. With no name, that of its top."""
        if self.is_one_file:
            return f"#{self.id_in(path, quote(name))}"
        return site_address("/document", name, id=path)

    def id_in(self, path: str, name: str = "") -> str:
        """The HTML id of a place in a document. In the report, which holds them all, it gets a prefix."""
        if not self.is_one_file:
            return name
        article = f"doc-{zlib.crc32(path.encode(errors='surrogatepass')):08x}"
        return f"{article}-{name}" if name else article

    def file(self, path: str, line: int | None = None) -> str:
        return self.place_in_file(path, f"L{line}" if line else "")

    def place_in_file(self, path: str, name: str) -> str:
        return "" if self.is_one_file else site_address("/file", name, path=path)

    def source(self, path: str) -> str:
        """The lines of a file, even if it is Markdown."""
        return "" if self.is_one_file else site_address("/file", path=path, plain="1")

    def look_up(self, path: str) -> str:
        """The rules for a file. `file` starts at the root, while a typed `path` starts where `ui` runs."""
        return "" if self.is_one_file else site_address("/lookup", file=path)


SITE = Links()


class Destination(NamedTuple):
    address: str  # empty if no page shows it
    problem: str = ""  # a few words for the reader
    new_path: str = ""  # for a target that has moved
    new_address: str = ""


class LinkTargets:
    """`page` is the file that the page shows, if it shows only one. Links within it need no new page."""

    def __init__(self, files: ProjectFiles, links: Links = SITE, page: str = "") -> None:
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
            target = self._likeliest(paths.join(start, written) for start in self._starts(href, source.path))
        return self._destination(target, unquote(fragment))

    def of_code(self, code: str, source: Target) -> str:
        """Give the address of the file or folder that a code span names. It is empty if there is none."""
        span = Span(0, code, is_link=False)
        for citation in citations([span], source.path, self._bases(source.path), top=""):
            for target in map(self.files.find, citation.targets):
                if target.can_be_shown and target.path != source.path:
                    line = LINE_AFTER_PATH.match(code.strip().removeprefix(citation.text))
                    return self._inside(target, f"L{line[1]}" if line else "").address
        return ""

    def of_import(self, written: str, source: Target) -> Destination | None:
        """Follow `@path` in a rule file. Gives None if that is no import, as with `@types/node`."""
        catalog = self.files.catalog
        if source.path not in catalog or not catalog.document(source.path).may_import:
            return None
        for citation in imports([(0, written)], source.path, self._bases(source.path)):
            target = self._likeliest(citation.targets)
            if target.can_be_shown or is_markdown(citation.text):
                return self._destination(target, fragment="")
        return None

    def of_listed_file(self, path: str) -> str:
        """Give the address of one file of a long list. This is quicker, since it does not ask the disk."""
        if path in self.files.catalog:
            return self.address(Target("document", path))
        return self.address(Target("file", path)) if self.files.is_tracked(path) else ""

    def _likeliest(self, candidates: Iterable[str]) -> Target:
        found = list(map(self.files.find, candidates))
        return next((each for each in found if each.can_be_shown), found[0])

    def _destination(self, target: Target, fragment: str) -> Destination:
        if target.can_be_shown:
            return self._inside(target, fragment)

        address = self.address(target) if target.kind == "missing" else ""
        moved = self.files.new_place(target)
        if moved is None:
            return Destination(address, PROBLEMS[target.kind])
        new_address = self._inside(moved, fragment).address
        return Destination(address, "moved to", self._shown(moved.path), new_address)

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
        if source in self.files.catalog and self.files.catalog.document(source).is_rule_file:
            # Rule files link from the file's folder or from a root, and an agent would try each.
            return [paths.parent(source), *reversed(self._bases(source)), self.files.top_of(source)]
        return [paths.parent(source)]

    def _bases(self, source: str) -> list[str]:
        """List the folders that a path in a code span may start at."""
        catalog = self.files.catalog
        if source in catalog:
            return list(catalog.document(source).bases)
        return [paths.parent(source), self.files.top_of(source)]


def is_markdown(path: str) -> bool:
    return paths.extension(path) in MARKDOWN_ENDINGS


def split_markdown(text: str) -> header.SplitText:
    """A header that is never closed is shown as part of the text."""
    try:
        return header.split(text)
    except MemobankError:
        return header.without_header(text)


def site_address(page: str, place: str = "", /, **parameters: object) -> str:
    """Such as `/file?path=a.py#L3`. Empty parameters are left out."""
    query = urlencode({name: value for name, value in parameters.items() if value}, errors="replace")
    address = f"{page}?{query}" if query else page
    return f"{address}#{quote(place)}" if place else address
