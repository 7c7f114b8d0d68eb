"""A parser for JSON with comments and trailing commas. It keeps the position of every value."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from memobank.support.errors import MemobankError

MAX_DEPTH = 200
SPACE_AND_COMMENTS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
SCALAR_DECODER = json.JSONDecoder()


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


def parse(text: str) -> JsonNode:
    root = _value(text, _next_token(text, 0), depth=0)
    end = _next_token(text, root.end)
    if end < len(text):
        raise _syntax_error(text, end, "text follows the end")
    return root


def has_no_value(text: str) -> bool:
    """Whether there is nothing but space and comments."""
    return _next_token(text, 0) == len(text)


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
