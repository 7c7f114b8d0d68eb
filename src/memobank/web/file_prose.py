"""A Markdown file of the project as HTML, with links that lead somewhere and places to link to."""

from collections.abc import Callable, Iterable
from functools import partial

from markdown_it.token import Token
from markupsafe import Markup

from memobank.base.tuples import NamedTuple
from memobank.documents.citations import IMPORT
from memobank.web import prose
from memobank.web.links import Destination, LinkTargets
from memobank.web.project_files import Target

INNERMOST_BLOCKS = ("inline", "fence", "code_block", "hr")


IdOf = Callable[[str], str]  # gives the id that a place has in the page


class Body(NamedTuple):
    html: Markup
    top_marks: Markup  # the link targets of the file's header and title, to go beside the page's own heading


class FileProse:
    """Renders the Markdown of one file. With `below=2` it is put under an `h2`, and starts with an `h3`."""

    def __init__(self, source: Target, targets: LinkTargets, below: int) -> None:
        self._source = source
        self._targets = targets
        self._below = below
        self._id_of = partial(targets.links.id_in, targets.files.registry.shown(source.path))

    def whole(self, body: str, body_line: int, title: str = "") -> Body:
        """Give each heading and each line an id. A first heading that repeats `title` is dropped."""
        tokens = self._parse(body)
        names = prose.heading_names(tokens)
        for position, name in names.items():
            tokens[position].attrSet("id", self._id_of(name))

        top_names = []
        if prose.starts_with_title(tokens, title):
            top_names.append(names[0])
            del tokens[: prose.TOKENS_PER_HEADING]

        end = body_line + body.count("\n") + 1
        starts = (token.map[0] for token in tokens if token.map and token.type in INNERMOST_BLOCKS)
        start = next((body_line + offset for offset in starts), end)
        top_names += line_names(1, start)
        marks = _line_marks(tokens, body_line, range(start, end), self._id_of)
        return Body(self._to_html(tokens, marks), _marks(top_names, self._id_of))

    def excerpt(self, text: str) -> Markup:
        """Render a piece of the file. It gets no ids, since a page may hold many."""
        return self._to_html(self._parse(text), marks={})

    def _parse(self, text: str) -> list[Token]:
        tokens = prose.parse(text)
        for token in tokens:
            if token.children:
                token.children = self._with_our_links(token.children)
        return tokens

    def _to_html(self, tokens: list[Token], marks: dict[int, Markup]) -> Markup:
        shown = []
        for position, token in enumerate(tokens):
            if position not in marks:
                shown.append(prose.check_as_table(token))
            elif token.type == "inline":
                token.children = [prose.html_token(marks[position]), *(token.children or [])]
                shown.append(token)
            else:
                shown.append(prose.html_token(Markup('<div class="block">{}').format(marks[position])))
                shown.append(prose.check_as_table(token))
                shown.append(prose.html_token(Markup("</div>")))
        return prose.to_html(shown, self._below)

    def _with_our_links(self, tokens: list[Token]) -> list[Token]:
        result = []
        closing: list[list[Token]] = []  # for each open link, what ends it
        for token in tokens:
            if token.type == "link_open":
                result.append(token)
                closing.append(self._rewrite_link(token))
            elif token.type == "link_close":
                result += closing.pop()
            elif token.type == "code_inline" and not closing:
                address = self._targets.of_code(token.content, self._source)
                result += prose.link_around(token, address) if address else [token]
            elif token.type == "text" and "@" in token.content and not closing:
                result += self._with_linked_imports(token.content)
            else:
                result.append(token)
        return result

    def _with_linked_imports(self, text: str) -> list[Token]:
        tokens = []
        end = 0
        for found in IMPORT.finditer(text):
            written = found[0].rstrip(".")
            destination = self._targets.of_import(written, self._source)
            if destination:
                opening = Token("link_open", "a", nesting=1)
                closing = _point(opening, destination, written)
                tokens.append(prose.text_token(text[end : found.start()]))
                tokens += [opening, prose.text_token(written), *closing]
                end = found.start() + len(written)
        return [*tokens, prose.text_token(text[end:])]

    def _rewrite_link(self, opening: Token) -> list[Token]:
        """Point a link at our own page. Give the tokens that end it."""
        href = str(opening.attrs.pop("href"))
        destination = Destination(href.removeprefix(prose.CURSOR_SCHEME))
        if not prose.SAFE_SCHEME.match(destination.address):
            destination = self._targets.of_link(href, self._source)
        return _point(opening, destination, href)


def _point(opening: Token, destination: Destination, written: str) -> list[Token]:
    """Give a link its address, or make it plain text if it has none. Give the tokens that end it."""
    if destination.address:
        opening.attrSet("href", destination.address)
    else:
        opening.tag = "span"
    if destination.problem or not destination.address:
        opening.attrSet("title", prose.PARSER.normalizeLinkText(written))
        opening.attrSet("class", "lost-link" if destination.problem else "plain-link")
    return [Token("link_close", opening.tag, nesting=-1), *_note(destination)]


def _note(destination: Destination) -> list[Token]:
    """Say what is wrong with a link, right after it."""
    if not destination.problem:
        return []
    words = Markup("{}").format(destination.problem)
    if destination.new_address:
        words += Markup(' <a href="{}">{}</a>').format(destination.new_address, destination.new_path)
    elif destination.new_path:
        words += f" {destination.new_path}"
    return [prose.html_token(Markup(' <span class="link-note">{}</span>').format(words))]


def _line_marks(tokens: list[Token], body_line: int, lines: range, id_of: IdOf) -> dict[int, Markup]:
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
        found[position] = _marks(line_names(start, end), id_of)
        start = end
    return found


def line_names(start: int, end: int) -> list[str]:
    return [f"L{number}" for number in range(start, end)]


def _marks(names: Iterable[str], id_of: IdOf) -> Markup:
    """Make an empty link target for each name. The style sheet highlights the block around the chosen one."""
    return Markup("").join(Markup('<span id="{}"></span>').format(id_of(name)) for name in names)
