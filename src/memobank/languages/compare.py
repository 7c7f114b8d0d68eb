"""Comparing two versions of a source file. When in doubt, an edit is a real change."""

import re
from collections.abc import Collection, Iterable, Iterator

from memobank.base.text import unix_line_ends
from memobank.languages.base import CommentMarkers, Declaration, Language, language_of
from memobank.languages.lines import differing_lines, split_at_differences
from memobank.languages.sections import cut_into_sections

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

    # The first test settles most real changes, and is much faster than parsing.
    return not _has_other_words(old, new, language) and _has_same_form(old, new, language)


def has_declarations(path: str) -> bool:
    """Whether we can find declarations in a file with this ending."""
    language = language_of(path)
    return language is not None and language.has_declarations


def declarations(path: str, source: bytes, words: Collection[str] | None = None) -> list[Declaration] | None:
    """List what a file declares. Give None if it is too large, does not parse, or has no known language.

    With `words`, it may list only the declarations that one of them names, and their members.
    """
    language = language_of(path)
    source = unix_line_ends(source)
    if language is None or len(source) > MAX_PARSED_BYTES:
        return None
    return language.declarations(source) if words is None else language.declarations_called(source, words)


def cut_up(path: str, source: bytes) -> list[bytes]:
    """Cut a file into runs of top-level statements. If a section does not parse, a cut may be wrong."""
    language = language_of(path)
    return cut_into_sections(unix_line_ends(source), language) if language else [source]


def parses(path: str, source: bytes) -> bool:
    language = language_of(path)
    return language is not None and language.parses(source)


def lines_naming(path: str, source: bytes, words: Collection[str]) -> dict[str, set[int]]:
    """Find the lines that have each word outside strings and comments. A word is left out if unknown."""
    language = language_of(path)
    return language.lines_naming(unix_line_ends(source), words) if language else {}


def _shebang(source: bytes) -> bytes:
    """Give the line that names a script's interpreter. It works only at the very start of the file."""
    match = re.match(SHEBANG, source)
    return match[0].rstrip() if match else b""


def _has_same_form(old: bytes, new: bytes, language: Language) -> bool:
    """Compare only the sections that differ, with their neighbours, since a statement may run on."""
    parts = split_at_differences(cut_into_sections(old, language), cut_into_sections(new, language), 1)
    start, old_middle, new_middle, end = map(b"".join, parts)
    if start or end:
        old_form, new_form = language.normal_form(old_middle), language.normal_form(new_middle)
        if old_form is not None and new_form is not None:
            if old_form != new_form:
                return False
            if language.parses(start) and language.parses(end):  # so the cuts were right
                return True

    old_form = language.normal_form(old)
    return old_form is not None and old_form == language.normal_form(new)


def _has_other_words(old: bytes, new: bytes, language: Language) -> bool:
    """Whether the code of one version has a name or an integer that the other lacks at that place.

    This is a rough test without a parser. That is safe: it can only show that an edit is real.
    """
    start, *middles = differing_lines(old, new)
    shorter, longer = sorted(middles, key=len)
    markers = language.comment_markers
    opening = _open_comment(start, markers)
    skips_strings = any(map(language.may_rewrite_strings, middles))
    return not (
        _occur_in_order(_words_of_code(opening + longer, markers, skips_strings), shorter)
        and _occur_in_order(_words_of_code(opening + shorter, markers, skips_strings), longer)
    )


def _open_comment(source: bytes, markers: CommentMarkers) -> bytes:
    """Give the opening marker of the block comment in which the source may end."""
    for opening, closing in markers.block:
        _, found, rest = source.rpartition(opening.encode())
        if found and closing.encode() not in rest:
            return found + b" "
    return b""


def _words_of_code(source: bytes, markers: CommentMarkers, skips_strings: bool) -> Iterator[bytes]:
    """A line is read only up to its comment, and with `skips_strings` up to its first string."""
    for opening, closing in markers.block:
        comment = rf"(?s){re.escape(opening)}.*?({re.escape(closing)}|\Z)"
        source = re.sub(comment.encode(), b" ", source)
    for line in source.split(b"\n"):
        for marker in markers.line:
            line = line.partition(marker.encode())[0]
        if skips_strings:
            line = re.split(START_OF_STRING, line, maxsplit=1)[0]
        yield from re.findall(NAME + b"|" + INTEGER, line)


def _occur_in_order(words: Iterable[bytes], source: bytes) -> bool:
    source = source.replace(b"_", b"")  # 1_000 is 1000
    position = 0
    for word in words:
        word = word.replace(b"_", b"")
        position = source.find(word, position)
        if position < 0:
            return False
        position += len(word)
    return True
