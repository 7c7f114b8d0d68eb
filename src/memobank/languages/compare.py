"""Comparing two versions of a source file. When in doubt, an edit is a real change."""

import re
from collections.abc import Collection

from memobank.base.text import unix_line_ends
from memobank.languages.base import CommentMarkers, Declaration, Language, language_of
from memobank.languages.lines import changed_lines

SAMPLED_LINES = 50
SAMPLED_BYTES_OF_A_LINE = 200
# A formatter may rewrite the exponent of a number, an entity that stands for a quote, and the order of the
# flags after a regular expression.
NAME = rb"(?<!\w)(?<!\d\.)(?!quot;|apos;|(?<=/)[dgimsuvy]+\b)[A-Za-z_]\w*"
INTEGER = rb"(?<![\w./])\d+(?![\w.])"
START_OF_STRING = rb"""[a-zA-Z]{0,2}["'\\]"""

MAX_PARSED_BYTES = 2 * 1024 * 1024
# `#![` starts an attribute in Rust. Scripts in Go and Java start with `///usr/bin/env`.
SHEBANG = rb"(#!(?!\[)|/+usr/bin/).*"


def is_cosmetic(path: str, old: bytes, new: bytes) -> bool:
    """Whether two versions differ only in line ends, layout, comments and the like.

    In an unknown language, or in a file over `MAX_PARSED_BYTES`, only line ends may differ.
    """
    old = unix_line_ends(old)
    new = unix_line_ends(new)
    if old == new:
        return True

    language = language_of(path)
    if language is None or max(len(old), len(new)) > MAX_PARSED_BYTES:
        return False
    if _shebang(old) != _shebang(new):
        return False

    # This settles most real changes, and is much faster than parsing.
    if _has_new_word(old, new, language) or _has_new_word(new, old, language):
        return False

    old_form = language.normal_form(old)
    return old_form is not None and old_form == language.normal_form(new)


def has_declarations(path: str) -> bool:
    """Whether we can find declarations in a file with this ending."""
    language = language_of(path)
    return language is not None and language.has_declarations


def declarations(path: str, source: bytes, words: Collection[str] | None = None) -> list[Declaration] | None:
    """List what a file declares. Give None if it is too large, does not parse, or has no known language.

    With `words`, list only the declarations that one of them names, and their members.
    """
    language = language_of(path)
    source = unix_line_ends(source)
    if language is None or len(source) > MAX_PARSED_BYTES:
        return None
    return language.declarations(source) if words is None else language.declarations_called(source, words)


def lines_naming(path: str, source: bytes, words: Collection[str]) -> dict[str, set[int]]:
    """Find the lines that have each word outside strings and comments. A word is left out if unknown."""
    language = language_of(path)
    return language.lines_naming(unix_line_ends(source), words) if language else {}


def _shebang(source: bytes) -> bytes:
    """Give the line that names a script's interpreter. It works only at the very start of the file."""
    match = re.match(SHEBANG, source)
    return match[0].rstrip() if match else b""


def _has_new_word(old: bytes, new: bytes, language: Language) -> bool:
    """Whether an added line of code has a name or an integer that no removed line had.

    It reads only a sample, and only roughly. That is safe, because it never calls an edit cosmetic.
    """
    removed, added = changed_lines(old, _without_block_comments(new, language.comment_markers))
    removed_text = b"\n".join(removed)

    seen = set()
    for line in sorted(added)[:SAMPLED_LINES]:
        for word in _leading_words(line, language):
            if word not in seen and not _occurs(word, removed_text):
                return True
            seen.add(word)
    return False


def _without_block_comments(source: bytes, markers: CommentMarkers) -> bytes:
    for opening, closing in markers.block:
        comment = rf"(?s){re.escape(opening)}.*?({re.escape(closing)}|\Z)"
        source = re.sub(comment.encode(), b" ", source)
    return source


def _leading_words(line: bytes, language: Language) -> list[bytes]:
    """List the words of a line up to the first comment, or string that a formatter may rewrite."""
    code = line[:SAMPLED_BYTES_OF_A_LINE]
    if len(line) > SAMPLED_BYTES_OF_A_LINE:
        code = code.rpartition(b" ")[0]  # the cut may have split a word
    for marker in language.comment_markers.line:
        code = code.partition(marker.encode())[0]
    if language.may_rewrite_strings:
        code = re.split(START_OF_STRING, code, maxsplit=1)[0]
    return re.findall(NAME + b"|" + INTEGER, code)


def _occurs(word: bytes, source: bytes) -> bool:
    if not word.isdigit():
        return word in source
    source = source.replace(b"_", b"")  # 1_000 is 1000
    return word in source and word in re.findall(rb"\d+", source)
