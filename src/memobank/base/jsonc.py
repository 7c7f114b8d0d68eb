"""Reading and editing JSON with comments and trailing commas.

The parser keeps the position of every value, so that an edit leaves every other character where it was.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple

Keys = Sequence[str | int]  # the way to a value: a name in an object, or an index in a list

MAX_DEPTH = 200
SPACE_AND_COMMENTS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
SCALAR_DECODER = json.JSONDecoder()


DEFAULT_INDENT = "  "
INDENTED_KEY = re.compile(r'\n([ \t]+)"')
STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|(?P<comment>//[^\n]*|/\*.*?\*/)', re.DOTALL)
REST_OF_LINE_IS_BLANK = re.compile(r"[ \t]*\r?\n")


class JsonMember(NamedTuple):
    """One item of an object or of a list."""

    key: str | int
    start: int  # of its key, if it has one
    node: "JsonNode"
    comma: int | None  # the position of the comma after it


class JsonNode(NamedTuple):
    """A value, and where it is in the text."""

    value: Any
    start: int
    end: int
    members: Sequence[JsonMember] = ()

    def member(self, key: str | int) -> JsonMember | None:
        found: JsonMember | None = None
        for member in self.members:
            if member.key == key:
                found = member  # of two equal keys, the last counts
        return found

    def at(self, *keys: str) -> "JsonNode | None":
        """Find the value that these names lead to."""
        if not keys:
            return self
        member = self.member(keys[0])
        return member.node.at(*keys[1:]) if member else None


def load(text: str) -> Any:
    return parse(text).value


def has_no_value(text: str) -> bool:
    """Whether there is nothing but space and comments."""
    return _next_token(text, 0) == len(text)


def with_value(text: str, keys: Keys, value: Any) -> str:
    """Set a value. Missing objects and lists on the way are made. An index past a list's end appends."""
    node = parse(text)
    for depth, key in enumerate(keys):
        _require_container(node, key, keys[:depth])
        member = node.member(key)
        if member is None:
            return _append(text, node, key, _nested(keys[depth + 1 :], value))
        node = member.node

    rendered = _render(text, value, _indent_at(text, node.start))
    return text[: node.start] + rendered + text[node.end :]


def without(text: str, keys: Keys, *, only_if_empty: bool = False) -> str:
    """Remove a value, and keep the comments in it. An object or a list with a comment is not empty."""
    parent = parse(text)
    for key in keys[:-1]:
        step = parent.member(key)
        if step is None:
            return text
        parent = step.node

    member = parent.member(keys[-1])
    if member is None:
        return text
    if only_if_empty and not _is_empty_container(text, member.node):
        return text
    return _remove(text, parent, member)


def parse(text: str) -> JsonNode:
    root = _value(text, _next_token(text, 0), depth=0)
    end = _next_token(text, root.end)
    if end < len(text):
        raise _syntax_error(text, end, "text follows the end")
    return root


def _next_token(text: str, position: int) -> int:
    gap = SPACE_AND_COMMENTS.match(text, position)
    assert gap  # the pattern matches empty text too
    return gap.end()


def _value(text: str, start: int, depth: int) -> JsonNode:
    if depth > MAX_DEPTH:
        raise _syntax_error(text, start, "nested too deep")

    if text.startswith("{", start):
        members, end = _members(text, start, "}", depth)
        table = {member.key: member.node.value for member in members}
        return JsonNode(table, start, end, members)
    if text.startswith("[", start):
        members, end = _members(text, start, "]", depth)
        items = [member.node.value for member in members]
        return JsonNode(items, start, end, members)

    try:
        scalar, end = SCALAR_DECODER.raw_decode(text, start)
    except ValueError:
        raise _syntax_error(text, start, "a value is missing or malformed") from None
    return JsonNode(scalar, start, end)


def _members(text: str, opener: int, closer: str, depth: int) -> tuple[list[JsonMember], int]:
    """Read the members of an object or a list. Also gives the position after its closing bracket."""
    members: list[JsonMember] = []
    position = _next_token(text, opener + 1)
    while not text.startswith(closer, position):
        if members and members[-1].comma is None:
            raise _syntax_error(text, position, f"expected `,` or `{closer}`")

        start = position
        key: str | int = len(members)
        if closer == "}":
            key, position = _key(text, position, depth + 1)
        node = _value(text, position, depth + 1)

        comma = None
        position = _next_token(text, node.end)
        if text.startswith(",", position):
            comma = position
            position = _next_token(text, comma + 1)
        members.append(JsonMember(key, start, node, comma))
    return members, position + 1


def _key(text: str, start: int, depth: int) -> tuple[str, int]:
    """Read a key and its colon. Also gives the position of its value."""
    key = _value(text, start, depth)
    colon = _next_token(text, key.end)
    if not isinstance(key.value, str) or not text.startswith(":", colon):
        raise _syntax_error(text, start, 'expected `"key":`')
    return key.value, _next_token(text, colon + 1)


def _syntax_error(text: str, position: int, cause: str) -> MemobankError:
    line = text.count("\n", 0, position) + 1
    return MemobankError(f"not valid JSON ({cause})", line=line)


def _require_container(node: JsonNode, key: str | int, way_here: Keys) -> None:
    place = "its top level"
    if way_here:
        dotted = ".".join(map(str, way_here))
        place = f"`{dotted}`"
    if isinstance(key, int) and not isinstance(node.value, list):
        raise MemobankError(f"{place} is not a list")
    if isinstance(key, str) and not isinstance(node.value, dict):
        raise MemobankError(f"{place} is not an object")


def _nested(keys: Keys, value: Any) -> Any:
    for key in reversed(keys):
        if isinstance(key, int):
            value = [value]
        else:
            value = {key: value}
    return value


def _append(text: str, container: JsonNode, key: str | int, value: Any) -> str:
    """Add a last member, on a line of its own and in the style of the others."""
    indent = _member_indent(text, container)
    new_member = _render(text, value, indent)
    if isinstance(key, str):
        new_member = f"{json.dumps(key)}: {new_member}"

    closer = container.end - 1
    before = text[:closer].rstrip()
    after = text[len(before) :]
    if container.members:
        last = container.members[-1]
        if last.comma is None:
            before = before[: last.node.end] + "," + before[last.node.end :]
        else:
            new_member += ","  # this file uses trailing commas
    elif "\n" not in text[len(before) : closer]:
        after = "\n" + _indent_at(text, container.start) + text[closer:]
    return f"{before}\n{indent}{new_member}{after}"


def _member_indent(text: str, container: JsonNode) -> str:
    if container.members:
        last = container.members[-1]
        if "\n" in text[container.start : last.start]:
            return _indent_at(text, last.start)
    return _indent_at(text, container.start) + _indent_unit(text)


def _remove(text: str, parent: JsonNode, member: JsonMember) -> str:
    before, after = _text_around(text, parent, member)
    comments = _comments_in(text[member.start : member.node.end])
    next_line = "\n" + _indent_at(text, member.start)
    kept = (before + next_line.join(comments)).rstrip()

    # A `//` comment that now ends the kept text must not swallow what follows.
    stripped_space = before[len(before.rstrip()) :]
    lost_line_break = bool(comments) or "\n" in stripped_space
    _, _, last_line = kept.rpartition("\n")
    if "//" in last_line and lost_line_break and not REST_OF_LINE_IS_BLANK.match(after):
        after = "\n" + after

    only_brackets_remain = len(kept) == parent.start + 1 and after.lstrip().startswith(("]", "}"))
    if only_brackets_remain:
        after = after.lstrip()
    return kept + after


def _text_around(text: str, parent: JsonNode, member: JsonMember) -> tuple[str, str]:
    """The text before a member and after it, without the comma that joined it to the others."""
    before = text[: member.start]
    after = text[member.node.end :]
    if member.comma is not None:
        after = text[member.node.end : member.comma] + text[member.comma + 1 :]
    elif len(parent.members) > 1:
        comma = parent.members[-2].comma
        assert comma is not None
        before = before[:comma] + before[comma + 1 :]
    return before, after


def _comments_in(text: str) -> list[str]:
    return [found["comment"] for found in STRING_OR_COMMENT.finditer(text) if found["comment"]]


def _is_empty_container(text: str, node: JsonNode) -> bool:
    inside = text[node.start + 1 : node.end - 1]
    return isinstance(node.value, dict | list) and not inside.strip()


def _render(text: str, value: Any, indent: str) -> str:
    rendered = json.dumps(value, indent=_indent_unit(text), ensure_ascii=False)
    return rendered.replace("\n", f"\n{indent}")


def _indent_at(text: str, position: int) -> str:
    line_start = text.rfind("\n", 0, position) + 1
    line = text[line_start:position]
    return line.removesuffix(line.lstrip())


def _indent_unit(text: str) -> str:
    """One level of this file's indentation."""
    found = INDENTED_KEY.search(text)
    return found[1] if found else DEFAULT_INDENT
