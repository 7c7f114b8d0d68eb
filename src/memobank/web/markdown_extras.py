"""Other ways to show Markdown: a `yaml check` block as a table, and any text without its markup."""

import re

from markdown_it.token import Token
from markupsafe import Markup

from memobank.corpus.check_blocks import CHECK_INFO
from memobank.support.errors import MemobankError
from memobank.support.text import MAX_DOCUMENT_BYTES
from memobank.support.yaml_text import as_text, parse_yaml
from memobank.web import prose

CHECK_LABELS = {"bad": "Bad example", "good": "Good example"}
CHECK = Markup('<figure class="check-block"><figcaption>Check <b>{}</b></figcaption><dl>{}</dl></figure>')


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
