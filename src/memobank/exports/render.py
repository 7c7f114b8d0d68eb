"""From one spec to the text of one vendor's rule file: a header, our notice, and the Restrictions."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from urllib.parse import quote

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.text import code_span, one_line
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.citations import URL_START
from memobank.documents.document import OURS, Content, Document
from memobank.documents.registry import Registry
from memobank.exports.files import Notice, notice_line, sealed
from memobank.exports.portable_globs import PortableGlobs, portable_globs
from memobank.exports.vendors import Destination, top_of

DEFINITION_START = r" {0,3}\[(?!\^)(?P<label>[^\[\]\n]++)\]:"
CODE_SPAN = r"(?<![`\\])(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)"
# What stands before a target: in a link, in a link's definition, and in an HTML tag.
BEFORE_TARGET = rf"""\]\(\s*+|^{DEFINITION_START}\s*+|<(?:a|img)\s[^<>]*?\b(?:href|src)=["']"""
TARGET = r"""<(?P<in_brackets>[^<>\n]++)>|(?P<bare>[^\s()<>"']++)"""
CODE_OR_TARGET = rf"(?m){CODE_SPAN}|(?P<before>{BEFORE_TARGET})(?:{TARGET})"


class Rendered(NamedTuple):
    spec: Document
    text: str
    scope: PortableGlobs


def render(spec: Document, destination: Destination, catalog: Catalog, cache: Cache) -> Rendered | None:
    """The result is None if the spec has no Restrictions, or governs nothing in that repository."""
    registry = catalog.registry
    scope = _scope(spec, destination.top, registry)
    if not scope.globs:
        return None
    way_to_spec = paths.relative(spec.path, destination.folder)
    rules = cache.call(_restrictions, DocumentText(spec, catalog), way_to_spec, about=spec.path)
    if not rules:
        return None

    notice = _notice(spec, destination, registry)
    paragraphs = [
        "\n".join(["---", *destination.vendor.header(scope.globs), "---"]),
        notice_line(notice),
        f"# {spec.title}",
        " ".join(_origin(notice, spec, destination.top, registry) + _limits(scope)),
        rules,
    ]
    return Rendered(spec, sealed(paths.printable("\n\n".join(paragraphs)) + "\n"), scope)


def is_exported(document: Document, catalog: Catalog) -> bool:
    is_active_spec = document.kind == "spec" and document.status == "active"
    return is_active_spec and document.source == OURS and catalog.is_in_force(document)


def _scope(spec: Document, top: str, registry: Registry) -> PortableGlobs:
    """The spec's globs for the repository at `top`.

    A submodule's rules for its own files are exported to the submodule, and not to the repository around it.
    """
    globs = spec.globs
    own_top = top_of(registry.slice_named(spec.slice_name), registry)
    if own_top != top and paths.is_within(own_top, top):
        outside = [pattern for pattern in globs.includes if not paths.is_within(pattern.prefix, own_top)]
        globs = globs._replace(includes=tuple(outside))
    return portable_globs(globs, top)


def _notice(spec: Document, destination: Destination, registry: Registry) -> Notice:
    owner = registry.slice_named(spec.slice_name)
    vendor = destination.vendor.name
    if top_of(owner, registry) == destination.top:
        return Notice(spec.id, paths.relative(spec.path, destination.top), "", vendor)
    return Notice(spec.id, paths.relative(spec.path, owner.root), owner.name, vendor)


def _origin(notice: Notice, spec: Document, top: str, registry: Registry) -> list[str]:
    """Some vendors hide comments from the agent, so it is told again where the rules come from."""
    place = code_span(one_line(notice.spec_path))
    if notice.slice_name:
        return [f"These rules are copied from {place} of the slice {code_span(one_line(notice.slice_name))}."]

    sentences = [f"These rules are copied from {place}."]
    root = registry.slice_named(spec.slice_name).root
    if root != top:
        sentences.append(f"A path in a rule may start at {code_span(one_line(paths.relative(root, top)))}.")
    return sentences


def _limits(scope: PortableGlobs) -> list[str]:
    """Tell the agent where the header's globs match more than the spec's."""
    sentences = []
    if scope.excluded:
        sentences.append(f"They do not apply to {_code_spans(scope.excluded)}.")
    if scope.at_root:
        globs = _code_spans(scope.at_root)
        sentences.append(f"Files that match {globs} count only at the repository's root.")
    if scope.inexact:
        sentences.append(f"This file is loaded for more paths than the spec's {_code_spans(scope.inexact)}.")
    return sentences


def _code_spans(texts: Sequence[str]) -> str:
    return ", ".join(code_span(one_line(text)) for text in texts)


def _restrictions(text: DocumentText, way_to_spec: str) -> str:
    """Give the Restrictions with their headings, or nothing if they are empty.

    `way_to_spec` is the spec's path from the new folder. Comments are left out, and so are check blocks,
    which only we can run.
    """
    # The Markdown parser is slow to load, and `memobank check` needs it only for a spec that has changed.
    from memobank.documents import commonmark
    from memobank.documents.rules.extract import template_sections

    content = text.content()
    parsed = commonmark.parse(content.body)
    lines = dict(enumerate(parsed.lines, content.body_line))
    code_lines: set[int] = set()
    for leaf in parsed.leaves:
        if leaf.kind in commonmark.CODE:
            code_lines.update(range(content.body_line + leaf.start, content.body_line + leaf.end))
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
