"""The names of the places in a Markdown file: `restrictions` for a heading, and `L12` for a line."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

from markdown_it.token import Token
from markupsafe import Markup

from memobank.web import prose
from memobank.web.markdown_extras import words_of

# The ids that every page has, or that a script looks for. A heading must not take one.
PAGE_IDS = frozenset({"main", "live", "memory-filters", "memory-outage"})
LINES = re.compile(r"(?P<first>L[1-9]\d{0,8})(C\d+)?(?P<last>-L\d{1,9})?(C\d+)?")
HTML_ANCHOR = re.compile(r"""<\w+ (?:id|name)=["']([^"'<>]+)["']""")
INNERMOST_BLOCKS = ("inline", "fence", "code_block", "hr")

IdOf = Callable[[str], str]  # gives the id that a place has in the page


def heading_names(tokens: list[Token]) -> dict[int, str]:
    """Name each heading as GitHub does. The key is its position among the tokens."""
    names = {}
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for position, token in enumerate(tokens):
        if token.type != "heading_open":
            continue
        (text,) = prose.FILE_PARSER.parseInline(tokens[position + 1].content)
        slug = _slug(words_of(text.children or [])) or "section"
        name = slug
        while name in taken:
            repeats[slug] += 1
            name = f"{slug}-{repeats[slug]}"
        taken.add(name)
        # `Main` is free: slugs are in lower case, and the names of lines hold a digit.
        names[position] = name.capitalize() if name in PAGE_IDS else name
    return names


class Places:
    """The places that a link can name in one Markdown file."""

    def __init__(self, body: str, first_line: int) -> None:
        self._last_line = first_line + body.count("\n")
        self._names = {name.lower(): name for name in heading_names(prose.BLOCK_PARSER.parse(body)).values()}
        # Raw HTML stays text, so its anchors are reached by their lines.
        for number, line in enumerate(body.split("\n"), first_line):
            for name in HTML_ANCHOR.findall(line):
                self._names.setdefault(name.lower(), f"L{number}")

    def find(self, fragment: str) -> str | None:
        """Give our name for what follows the `#` of a link. The top's name is empty."""
        lines = LINES.fullmatch(fragment)
        if lines:
            return lines["first"] if int(lines["first"].removeprefix("L")) <= self._last_line else None
        name = fragment.lower().removeprefix("user-content-")
        return self._names.get(name, "" if name in ("", "top") else None)


def line_marks(tokens: list[Token], body_line: int, lines: range, id_of: IdOf) -> dict[int, Markup]:
    """Give each innermost block the marks of its lines. The key is the position of its token.

    A blank line goes with the next block.
    """
    ends = {}
    for position, token in enumerate(tokens):
        if token.map and token.type in INNERMOST_BLOCKS:
            # A heading's underline is a line of the heading, but not of its text.
            before = tokens[position - 1]
            own_lines = before.map if before.type == "heading_open" and before.map else token.map
            ends[position] = body_line + own_lines[1]
    if ends:
        ends[max(ends)] = lines.stop

    found = {}
    start = lines.start
    for position, end in ends.items():
        found[position] = marks(line_names(start, end), id_of)
        start = end
    return found


def line_names(start: int, end: int) -> list[str]:
    return [f"L{number}" for number in range(start, end)]


def marks(names: Iterable[str], id_of: IdOf) -> Markup:
    """Make an empty element for each name. When an address names one, it colours the block around it."""
    return Markup("").join(Markup('<span id="{}"></span>').format(id_of(name)) for name in names)


def _slug(heading: str) -> str:
    kept = [each for each in heading.lower() if each in " -_" or unicodedata.category(each)[0] in "LMN"]
    return "".join(kept).replace(" ", "-")
