"""Users' Markdown as HTML that can do nothing: raw HTML stays text, and nothing is loaded."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

EXTERNAL = re.compile(r"(https?|mailto):", re.IGNORECASE)
NOT_RELATIVE = re.compile(r"[^/?#]*:|//")


def render(text: str, relink: Callable[[str], str] = str, *, title: str = "", below: int = 1) -> Markup:
    """`relink` rewrites relative targets. Headings start under level `below`; a leading `title` goes."""
    parser = _parser()
    tokens = parser.parse(text)
    if tokens[1:] and tokens[0].tag == "h1" and tokens[1].content == title:
        del tokens[:3]
    top = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=1)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - top + below + 1, 6)}"
        token.attrs.pop("style", None)
        if token.children:
            token.children = list(_inert(token.children, relink))
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def with_code(message: str) -> Markup:
    """A message of ours, whose only markup is its code spans."""
    pieces = re.split(r"`([^`]+)`", message)
    return Markup("").join(
        Markup("<code>{}</code>").format(p) if n % 2 else escape(p) for n, p in enumerate(pieces)
    )


def _inert(tokens: list[Token], relink: Callable[[str], str]) -> Iterator[Token]:
    """An image becomes a link to it, or plain text inside another link."""
    links_open = 0
    for token in tokens:
        links_open += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if token.type == "link_open" and not EXTERNAL.match(target := str(token.attrs["href"])):
            token.attrs["href"] = relink(target)
        if token.type == "image":
            label = Token("text", "", 0, content=f"[image: {token.content}]")
            link = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
            yield from [label] if links_open else _inert([link, label, Token("link_close", "a", -1)], relink)
        else:
            yield token


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.validateLink = lambda url: bool(EXTERNAL.match(url) or not NOT_RELATIVE.match(url))  # type: ignore[method-assign]
    return parser
