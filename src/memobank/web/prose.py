"""Users' Markdown as harmless HTML: raw HTML stays text, and nothing is loaded from anywhere."""

import re
import threading
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType
from markupsafe import Markup, escape
from mdit_py_plugins.tasklists import tasklists_plugin

SAFE_SCHEME = re.compile(r"(https?|mailto):", re.IGNORECASE)
SCHEME_OR_HOST = re.compile(r"[^/?#]*:|//")
CURSOR_SCHEME = "mdc:"
CODE_SPAN = re.compile(r"`([^`]+)`")
DEEPEST_HEADING = 6
TOKENS_PER_HEADING = 3  # its opening tag, its text and its closing tag

Relink = Callable[[str], str]


class _HarmlessMarkdown(MarkdownIt):
    """A parser that reads no HTML, and leaves a link as text unless its target is safe."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        self.enable(["table", "strikethrough"])

    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        is_relative = not SCHEME_OR_HOST.match(url)
        return is_relative or bool(SAFE_SCHEME.match(url))


class _FileMarkdown(_HarmlessMarkdown):
    """It also reads task lists, bare web addresses and Cursor's links. The caller must rewrite the last."""

    def __init__(self) -> None:
        super().__init__()
        self.use(tasklists_plugin, label=True)
        self.enable("linkify").options["linkify"] = True
        assert self.linkify
        self.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # or `setup.py` would be a website
        self._lock = threading.Lock()  # `linkify` keeps its last match, and the site has threads

    def parse(self, src: str, env: EnvType | None = None) -> list[Token]:
        with self._lock:
            return super().parse(src, env)

    def parseInline(self, src: str, env: EnvType | None = None) -> list[Token]:  # noqa: N802
        with self._lock:
            return super().parseInline(src, env)

    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        return super().validateLink(url.removeprefix(CURSOR_SCHEME))


PARSER = _HarmlessMarkdown()
FILE_PARSER = _FileMarkdown()
# This one is quicker, since it leaves the text unparsed.
BLOCK_PARSER = _FileMarkdown().disable(["inline", "github-tasklists", "linkify", "text_join"])


def render(text: str, relink: Relink = str, *, title: str = "", below: int = 1) -> Markup:
    """Turn Markdown into HTML for a place below a heading of the level `below`.

    `relink` rewrites the target of each relative link. A first heading that repeats `title` is dropped.
    """
    tokens = parse(text)
    if starts_with_title(tokens, title):
        del tokens[:TOKENS_PER_HEADING]
    for token in tokens:
        _rewrite_links(token.children or [], relink)
    return to_html(tokens, below)


def parse(text: str, parser: MarkdownIt = PARSER) -> list[Token]:
    tokens = parser.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # a table's alignment, which would override our own style
        if token.children:
            token.children = _replace_images(token.children)
    return tokens


def to_html(tokens: list[Token], below: int) -> Markup:
    _move_headings(tokens, top_level=below + 1)
    return Markup(PARSER.renderer.render(tokens, PARSER.options, {}))


def html_token(html: Markup) -> Token:
    """Wrap our own HTML. Make it with `Markup.format`, which escapes the values."""
    return Token("html_inline", "", nesting=0, content=str(html))


def text_token(text: str) -> Token:
    return Token("text", "", nesting=0, content=text)


def link_around(token: Token, address: str) -> list[Token]:
    opening = Token("link_open", "a", nesting=1, attrs={"href": address})
    return [opening, token, Token("link_close", "a", nesting=-1)]


def _with_link_state(tokens: list[Token]) -> Iterator[tuple[Token, bool]]:
    """Yield each token, and whether it is part of a link. A link cannot hold another."""
    open_links = 0
    for token in tokens:
        if token.type == "link_open":
            open_links += 1
        yield token, open_links > 0
        if token.type == "link_close":
            open_links -= 1


def with_code(message: str) -> Markup:
    """Turn a message into HTML. Its `code spans` are the only markup."""
    return Markup(CODE_SPAN.sub(r"<code>\1</code>", str(escape(message))))


def starts_with_title(tokens: list[Token], title: str) -> bool:
    if len(tokens) < TOKENS_PER_HEADING:
        return False
    return tokens[0].tag == "h1" and tokens[1].content == title


def _move_headings(tokens: list[Token], top_level: int) -> None:
    """Shift all headings by the same amount, so that the highest ones get `top_level`."""
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    if not headings:
        return
    shift = top_level - min(_level(heading) for heading in headings)
    for heading in headings:
        level = min(_level(heading) + shift, DEEPEST_HEADING)
        heading.tag = f"h{level}"


def _level(heading: Token) -> int:
    return int(heading.tag.removeprefix("h"))


def _replace_images(tokens: list[Token]) -> list[Token]:
    """Turn each image into a link to it. Inside another link, it becomes plain text."""
    replaced = []
    for token, is_in_link in _with_link_state(tokens):
        if token.type != "image":
            replaced.append(token)
        elif is_in_link:
            replaced.append(_image_label(token))
        else:
            replaced += link_around(_image_label(token), str(token.attrs["src"]))
    return replaced


def _image_label(image: Token) -> Token:
    return text_token(f"[image: {image.content}]")


def _rewrite_links(tokens: list[Token], relink: Relink) -> None:
    for token in tokens:
        if token.type != "link_open":
            continue
        target = str(token.attrs["href"])
        if not SAFE_SCHEME.match(target):
            token.attrs["href"] = relink(target)
