"""A spec's Restrictions as Markdown that stands alone in another folder."""

import posixpath
import re
from collections.abc import Collection, Iterable
from itertools import groupby
from urllib.parse import quote

from memobank.corpus import commonmark
from memobank.corpus.citations import URL_START
from memobank.corpus.document_text import DocumentText
from memobank.model.document import Content
from memobank.rules.sections import template_sections

DEFINITION_START = r" {0,3}\[(?!\^)(?P<label>[^\[\]\n]++)\]:"
CODE_SPAN = r"(?<![`\\])(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)"
# What stands before a target: in a link, in a link's definition, and in an HTML tag.
BEFORE_TARGET = rf"""\]\(\s*+|^{DEFINITION_START}\s*+|<(?:a|img)\s[^<>]*?\b(?:href|src)=["']"""
TARGET = r"""<(?P<in_brackets>[^<>\n]++)>|(?P<bare>[^\s()<>"']++)"""
CODE_OR_TARGET = rf"(?m){CODE_SPAN}|(?P<before>{BEFORE_TARGET})(?:{TARGET})"


def restrictions_text(text: DocumentText, way_to_spec: str) -> str:
    """Give the Restrictions with their headings, or nothing if they are empty.

    `way_to_spec` is the spec's path from the new folder. Comments are left out, and so are check blocks,
    which only we can run.
    """
    content = text.content()
    parsed = commonmark.parse(content.body)
    lines = dict(enumerate(parsed.lines, content.body_line))
    code_lines = _code_lines(parsed, content.body_line)
    comment_lines = {content.body_line + number for number in parsed.comment_lines}
    left_out = {*_check_lines(content, lines, comment_lines), *comment_lines}

    numbers = []
    sections, _ = template_sections(text.document, text.outline())
    for section in sections:
        body = section.body
        for block in content.checks:
            body = body.replace(block.source, "")
        if body.strip():
            numbers += [line for line in range(section.line, section.end) if line not in left_out]

    pieces = []
    # A code span ends with its paragraph, so each paragraph is rewritten alone.
    for is_prose, run in groupby(numbers, lambda line: line not in code_lines and bool(lines[line].strip())):
        piece = "\n".join(lines[line] for line in run)
        pieces.append(_with_moved_links(piece, way_to_spec) if is_prose else piece)
    rules = "\n".join(pieces).strip()

    elsewhere = sorted(lines.keys() - code_lines - set(numbers))
    definitions = _definitions_used_in(rules, (lines[line] for line in elsewhere))
    return f"{rules}\n\n{_with_moved_links(definitions, way_to_spec)}".strip()


def _code_lines(parsed: commonmark.Parsed, first_line: int) -> set[int]:
    lines: set[int] = set()
    for leaf in parsed.leaves:
        if leaf.kind in commonmark.CODE:
            lines.update(range(first_line + leaf.start, first_line + leaf.end))
    return lines


def _check_lines(content: Content, lines: dict[int, str], comment_lines: set[int]) -> Collection[int]:
    """Give the lines of the check blocks, with the blank line that would otherwise come twice."""
    found: set[int] = set()
    for block in content.checks:
        if block.fault:
            continue  # a block that is not closed may hold rules
        end = block.line + block.source.count("\n") + 1
        found.update(range(block.line, end))
        around = (block.line - 1, end)
        if not any(line in comment_lines or lines.get(line, "").strip() for line in around):
            found.add(end)
    return found


def _definitions_used_in(rules: str, other_lines: Iterable[str]) -> str:
    """A link such as `[the guide][1]` may have its target in another section."""
    folded = rules.casefold()
    used = []
    for line in other_lines:
        definition = re.match(DEFINITION_START, line)
        if definition and f"[{definition['label'].casefold()}]" in folded:
            used.append(line.strip())
    return "\n".join(used)


def _with_moved_links(text: str, way_to_spec: str) -> str:
    def moved(found: re.Match[str]) -> str:
        if found["in_brackets"]:
            return f"{found['before']}<{_moved_target(found['in_brackets'], way_to_spec)}>"
        if found["bare"]:
            return found["before"] + _moved_target(found["bare"], way_to_spec)
        return found[0]

    return re.sub(CODE_OR_TARGET, moved, text)


def _moved_target(target: str, way_to_spec: str) -> str:
    if URL_START.match(target) or target.startswith("/"):
        return target
    spec = quote(way_to_spec, errors="surrogateescape")
    path = re.split("[#?]", target, maxsplit=1)[0]
    if not path:
        return spec + target  # a section of the spec itself

    moved = posixpath.normpath(posixpath.join(posixpath.dirname(spec), path))
    if path.endswith("/"):
        moved += "/"
    return moved + target[len(path) :]
