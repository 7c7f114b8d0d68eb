"""Users' Markdown as HTML that can do nothing: raw HTML stays text, and nothing is loaded."""

import re
from collections.abc import Callable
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
            token.children = [each for child in token.children for each in _inert(child, relink)]
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def with_code(message: str) -> Markup:
    """A message of ours, whose only markup is its code spans."""
    pieces = re.split(r"`([^`]+)`", message)
    return Markup("").join(
        Markup("<code>{}</code>").format(p) if n % 2 else escape(p) for n, p in enumerate(pieces)
    )


def _inert(token: Token, relink: Callable[[str], str]) -> list[Token]:
    if token.type == "image":
        link = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
        label = Token("text", "", 0, content=f"[image: {token.content}]")
        return [*_inert(link, relink), label, Token("link_close", "a", -1)]
    if token.type == "link_open" and not EXTERNAL.match(target := str(token.attrs["href"])):
        token.attrs["href"] = relink(target)
    return [token]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.validateLink = lambda url: bool(EXTERNAL.match(url) or not NOT_RELATIVE.match(url))  # type: ignore[method-assign]
    return parser
