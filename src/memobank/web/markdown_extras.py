"""What people write beyond CommonMark: task lists, bare addresses, and our own `yaml check` blocks."""

import re

from markdown_it.token import Token
from markupsafe import Markup

from memobank.corpus.check_blocks import CHECK_INFO
from memobank.support.errors import MemobankError
from memobank.support.text import MAX_DOCUMENT_BYTES
from memobank.support.yaml_text import as_text, parse_yaml
from memobank.web import prose

TASK_MARK = re.compile(r"\[([ xX])\]\s+")
BOX = Markup('<input type="checkbox" disabled aria-label="To do">')
TICKED_BOX = Markup('<input type="checkbox" disabled checked aria-label="Done">')

BARE_URL = re.compile(r"""\b(https?://\w[^\s<>"]*)""", re.IGNORECASE)
SENTENCE_PUNCTUATION = ".,:;!?'*_"
OPENING_BRACKETS = {")": "(", "]": "["}
LONGEST_URL = 2000

CHECK_LABELS = {"bad": "Bad example", "good": "Good example"}
CHECK = Markup('<figure class="check-block"><figcaption>Check <b>{}</b></figcaption><dl>{}</dl></figure>')


def add_check_boxes(tokens: list[Token]) -> None:
    for item, paragraph, text in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if item.type != "list_item_open" or paragraph.type != "paragraph_open" or not text.children:
            continue
        first = text.children[0]
        mark = TASK_MARK.match(first.content)
        if mark and first.type == "text" and text.content.startswith("["):  # not an escaped bracket
            first.content = first.content[mark.end() :]
            text.children.insert(0, prose.html_token(BOX if mark[1] == " " else TICKED_BOX))
            item.attrSet("class", "task")


def with_bare_urls_linked(tokens: list[Token]) -> list[Token]:
    linked = []
    for token, is_in_link in prose.with_link_state(tokens):
        if token.type != "text" or is_in_link or "://" not in token.content:
            linked.append(token)
            continue
        before, *pieces = BARE_URL.split(token.content)
        linked.append(prose.text_token(before))
        for found, after in zip(pieces[::2], pieces[1::2], strict=True):
            url = _without_punctuation(found[:LONGEST_URL])
            linked += prose.link_around(prose.text_token(url), prose.PARSER.normalizeLink(url))
            linked.append(prose.text_token(found[len(url) :] + after))
    return linked


def check_as_table(token: Token) -> Token:
    """Show a check's keys beside their values. Any other token, and a check that is no table, stays."""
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
    return prose.html_token(CHECK.format(id, Markup("").join(rows)))


def plain_text(markdown: str) -> str:
    """Give the words that a reader sees, on one line. A dot separates the blocks."""
    tokens = prose.parse(markdown, prose.FILE_PARSER)
    add_check_boxes(tokens)
    blocks = [words_of(token.children) if token.children else token.content for token in tokens]
    return " · ".join(" ".join(block.split()) for block in blocks if block.strip())


def words_of(inline_tokens: list[Token]) -> str:
    pieces = []
    for token in inline_tokens:
        if token.type in ("text", "code_inline"):
            pieces.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append(" ")
    return "".join(pieces)


def _without_punctuation(url: str) -> str:
    """Leave out what belongs to the sentence: a full stop, or a bracket that the address did not open."""
    while True:
        url = url.rstrip(SENTENCE_PUNCTUATION)
        last = url[-1]
        if last not in OPENING_BRACKETS or url.count(last) <= url.count(OPENING_BRACKETS[last]):
            return url
        url = url[:-1]
