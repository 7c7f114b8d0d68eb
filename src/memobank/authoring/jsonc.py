"""Edits to JSON with comments that leave every other character where it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from memobank.support.errors import MemobankError

Keys = Sequence[str | int]
GAP = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*", re.DOTALL)
MAX_DEPTH = 200
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    node: "_Node"
    comma: int | None


class _Node(NamedTuple):
    value: Any
    start: int
    end: int
    members: list[_Member]

    def member(self, key: str | int) -> _Member | None:
        return next((member for member in reversed(self.members) if member.key == key), None)


def load(text: str) -> Any:
    return _parse(text).value


def with_value(text: str, keys: Keys, value: Any) -> str:
    """Missing objects on the way are made. An index past a list's end appends."""
    node = _parse(text)
    for depth, key in enumerate(keys):
        if not isinstance(node.value, list if isinstance(key, int) else dict):
            place = f"`{'.'.join(map(str, keys[:depth]))}`" if depth else "its top level"
            raise MemobankError(f"{place} is not {'a list' if isinstance(key, int) else 'an object'}")
        if not (member := node.member(key)):
            for inner in reversed(keys[depth + 1 :]):
                value = [value] if isinstance(inner, int) else {inner: value}
            return _append(text, node, key, value)
        node = member.node
    return text[: node.start] + _render(text, value, _indent_at(text, node.start)) + text[node.end :]


def without(text: str, keys: Keys, *, only_if_empty: bool = False) -> str:
    """A container that holds a comment is not empty. Comments inside what is removed stay."""
    parent = node = _parse(text)
    member = None
    for key in keys:
        if not (member := node.member(key)):
            return text
        parent, node = node, member.node
    if not member or (only_if_empty and not re.fullmatch(r"[\[{]\s*[\]}]", text[node.start : node.end])):
        return text
    before, after = text[: member.start], text[node.end :]
    if member.comma is not None:
        after = text[node.end : member.comma] + text[member.comma + 1 :]
    elif len(parent.members) > 1 and (comma := parent.members[-2].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    pieces = re.findall(r'"(?:[^"\\]|\\.)*"|(//[^\n]*|/\*(?s:.*?)\*/)', text[member.start : node.end])
    kept = before + f"\n{_indent_at(text, member.start)}".join(filter(None, pieces))
    kept = kept.rstrip()
    if "//" in kept.rpartition("\n")[2] and "\n" in before[len(before.rstrip()) :] + "\n" * any(pieces):
        after = after if re.match(r"[ \t]*\r?\n", after) else f"\n{after}"  # or the comment swallows it
    if len(kept) == parent.start + 1 and len(parent.members) == 1 and after.lstrip()[:1] in "]}":
        after = after.lstrip()
    return kept + after


def _append(text: str, node: _Node, key: str | int, value: Any) -> str:
    last = node.members[-1] if node.members else None
    outer = _indent_at(text, node.start)
    on_own_line = last and "\n" in text[node.start : last.start]
    indent = _indent_at(text, last.start) if last and on_own_line else outer + _indent_unit(text)
    label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
    head = text[: node.end - 1].rstrip()
    tail = text[len(head) :]
    if last and last.comma is None:
        head = f"{head[: last.node.end]},{head[last.node.end :]}"
    if not last and "\n" not in text[len(head) : node.end]:
        tail = f"\n{outer}{text[node.end - 1 :]}"
    comma = "," if last and last.comma is not None else ""
    return f"{head}\n{indent}{label}{_render(text, value, indent)}{comma}{tail}"


def _render(text: str, value: Any, indent: str) -> str:
    return json.dumps(value, indent=_indent_unit(text), ensure_ascii=False).replace("\n", f"\n{indent}")


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent_unit(text: str) -> str:
    found = re.search(r'\n([ \t]+)"', text)
    return found[1] if found else "  "


def _parse(text: str) -> _Node:
    root = _value(text, _skip(text, 0), 0)
    if (end := _skip(text, root.end)) < len(text):
        raise _fault(text, end, "text follows the end")
    return root


def _skip(text: str, position: int) -> int:
    gap = GAP.match(text, position)
    return gap.end() if gap else position


def _value(text: str, start: int, depth: int) -> _Node:
    if depth > MAX_DEPTH:
        raise _fault(text, start, "nested too deep")
    if text[start : start + 1] not in ("{", "["):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except ValueError:
            raise _fault(text, start, "a value is missing or malformed") from None
        return _Node(value, start, end, [])
    closer = "}" if text[start] == "{" else "]"
    members: list[_Member] = []
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        if members and members[-1].comma is None:
            raise _fault(text, position, f"expected `,` or `{closer}`")
        key, node = len(members), _value(text, position, depth + 1)
        if closer == "}":
            if not isinstance(node.value, str) or not text.startswith(":", colon := _skip(text, node.end)):
                raise _fault(text, position, 'expected `"key":`')
            members.append(
                _member(text, node.value, position, _value(text, _skip(text, colon + 1), depth + 1))
            )
        else:
            members.append(_member(text, key, position, node))
        comma = members[-1].comma
        position = _skip(text, members[-1].node.end if comma is None else comma + 1)
    values = {member.key: member.node.value for member in members}
    return _Node(values if closer == "}" else list(values.values()), start, position + 1, members)


def _member(text: str, key: str | int, start: int, node: _Node) -> _Member:
    following = _skip(text, node.end)
    return _Member(key, start, node, following if text.startswith(",", following) else None)


def _fault(text: str, position: int, cause: str) -> MemobankError:
    return MemobankError(f"not valid JSON ({cause})", line=text.count("\n", 0, position) + 1)
