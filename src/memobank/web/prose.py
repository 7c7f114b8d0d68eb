"""Users' Markdown as harmless HTML: raw HTML stays text, and nothing is loaded from anywhere.

It also names the places that a link can point at: `restrictions` for a heading, and `L12` for a line.
"""

import re
import threading
import unicodedata
from collections import Counter

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType
from markupsafe import Markup, escape
from mdit_py_plugins.tasklists import tasklists_plugin

from memobank.base.errors import MemobankError
from memobank.base.text import MAX_DOCUMENT_BYTES
from memobank.base.yaml_text import as_text, parse_yaml
from memobank.documents.check_blocks import CHECK_INFO

SAFE_SCHEME = re.compile(r"(https?|mailto):", re.IGNORECASE)
SCHEME_OR_HOST = re.compile(r"[^/?#]*:|//")
CURSOR_SCHEME = "mdc:"
CODE_SPAN = re.compile(r"`([^`]+)`")
DEEPEST_HEADING = 6
TOKENS_PER_HEADING = 3  # its opening tag, its text and its closing tag

CHECK_LABELS = {"bad": "Bad example", "good": "Good example"}
CHECK = Markup('<figure class="check-block"><figcaption>Check <b>{}</b></figcaption><dl>{}</dl></figure>')

# The ids that every page has, or that a script looks for. A heading must not take one.
PAGE_IDS = frozenset({"main", "memory-filters", "memory-outage", "memory-files", "memory-history"})
LINES = re.compile(r"(?P<first>L[1-9]\d{0,8})(C\d+)?(?P<last>-L\d{1,9})?(C\d+)?")
HTML_ANCHOR = re.compile(r"""<\w+ (?:id|name)=["']([^"'<>]+)["']""")


class _HarmlessMarkdown(MarkdownIt):
    """A parser that reads no HTML, and leaves a link as text unless its target is safe.

    It lets Cursor's `mdc:` links through, so the caller must rewrite those.
    """

    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        self.enable(["table", "strikethrough"])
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
        url = url.removeprefix(CURSOR_SCHEME)
        is_relative = not SCHEME_OR_HOST.match(url)
        return is_relative or bool(SAFE_SCHEME.match(url))


PARSER = _HarmlessMarkdown()
# This one is quicker, since it leaves the text unparsed.
BLOCK_PARSER = _HarmlessMarkdown().disable(["inline", "github-tasklists", "linkify", "text_join"])


def with_code(message: str) -> Markup:
    """Turn a message into HTML. Its `code spans` are the only markup."""
    return Markup(CODE_SPAN.sub(r"<code>\1</code>", str(escape(message))))


def plain_text(markdown: str) -> str:
    """Give the words that a reader sees, on one line. A dot separates the blocks."""
    tokens = parse(markdown)
    blocks = [_words_of(token.children) if token.children else token.content for token in tokens]
    return " · ".join(" ".join(block.split()) for block in blocks if block.strip())


def _words_of(inline_tokens: list[Token]) -> str:
    pieces = []
    for token in inline_tokens:
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append(" ")
    return "".join(pieces)


def check_as_table(token: Token) -> Token:
    """Turn a `yaml check` block into a table of its keys and values. Any other token is left as it is."""
    if token.type != "fence" or not re.fullmatch(CHECK_INFO, token.info.strip()):
        return token
    try:
        keys = as_text(parse_yaml(token.content, 1, MAX_DOCUMENT_BYTES))
    except MemobankError:
        return token
    if not isinstance(keys, dict):
        return token

    id = keys.pop("id", None) or ""
    rows = []
    for key, value in keys.items():
        rows.append(Markup("<dt>{}</dt>").format(CHECK_LABELS.get(key, key.replace("_", " ").capitalize())))
        for item in value if isinstance(value, list) else [value]:
            rows.append(Markup("<dd>{}</dd>").format(str(item or "").rstrip()))
    return html_token(CHECK.format(id, Markup("").join(rows)))


def parse(text: str) -> list[Token]:
    tokens = PARSER.parse(text)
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
    open_links = 0
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            open_links += token.nesting
        if token.type != "image":
            replaced.append(token)
            continue
        label = text_token(f"[image: {token.content}]")
        replaced += [label] if open_links else link_around(label, str(token.attrs["src"]))
    return replaced


def heading_names(tokens: list[Token]) -> dict[int, str]:
    """Name each heading as GitHub does. The key is its position among the tokens."""
    names = {}
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for position, token in enumerate(tokens):
        if token.type != "heading_open":
            continue
        (text,) = PARSER.parseInline(tokens[position + 1].content)
        slug = _slug(_words_of(text.children or [])) or "section"
        name = slug
        while name in taken:
            repeats[slug] += 1
            name = f"{slug}-{repeats[slug]}"
        taken.add(name)
        # A heading "Main" gets the id `Main`, since the page has `main`. No other slug has a capital.
        names[position] = name.capitalize() if name in PAGE_IDS else name
    return names


def _slug(heading: str) -> str:
    kept = [each for each in heading.lower() if each in " -_" or unicodedata.category(each)[0] in "LMN"]
    return "".join(kept).replace(" ", "-")


class Places:
    """The places that a link can name in one Markdown file."""

    def __init__(self, body: str, first_line: int) -> None:
        self._last_line = first_line + body.count("\n")
        self._names = {name.lower(): name for name in heading_names(BLOCK_PARSER.parse(body)).values()}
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
