"""YAML with every value left as typed, with line numbers, and within limits."""

import re
from typing import Any

from memobank.support.errors import MemobankError

MAX_DEPTH = 32
NULLS = ("", "~", "null", "Null", "NULL")


class YamlSyntaxError(MemobankError):
    """Not YAML, or YAML that does not mean what it seems to. A lenient reader may still cope."""


class Bare(str):
    """A value written without quotes."""


class Table(dict[str, Any]):
    def __init__(self, line: int = 1) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str, int] = {}
        self.repeated: list[tuple[str, int]] = []

    def add(self, key: str, value: Any, line: int) -> None:
        if key in self.lines:
            self.repeated.append((key, line))
        self[key], self.lines[key] = value, line

    def refuse_repeats(self) -> None:
        if self.repeated:
            key, line = self.repeated[0]
            raise MemobankError(f"the key `{key}` is repeated; keep one", line=line)


def parse_yaml(text: str, first_line: int, max_size: int) -> Any:
    """Built from parser events: a loader would turn `no` into False and expand aliases without bound."""
    import yaml

    # Text pasted from a web page has no-break spaces where YAML needs plain ones.
    text = re.sub(r"(?m)^[ \xa0-]+|:\xa0", lambda found: found[0].replace("\xa0", " "), text)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
    try:
        return _Builder(loader, first_line, max_size).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise YamlSyntaxError(
            f"not valid YAML ({cause}); check the indentation, and quote values that hold `:` or `[`",
            line=first_line + (mark.line if mark else 0),
        ) from None
    finally:
        loader.dispose()


class _Builder:
    def __init__(self, loader: Any, first_line: int, max_size: int) -> None:
        self._next, self._first_line, self._max_size = loader.get_event, first_line, max_size
        self._size = 0
        self._anchors: dict[str, tuple[Any, int, int]] = {}

    def document(self) -> Any:
        self._next()
        if _kind(self._next()) == "StreamEnd":
            return None
        value, _ = self._value(self._next(), 1)
        self._next()
        if _kind(event := self._next()) != "StreamEnd":
            raise YamlSyntaxError(
                "a second YAML document starts here; remove the `---`", line=self._line(event)
            )
        return value

    def _line(self, event: Any) -> int:
        return int(self._first_line + event.start_mark.line)

    def _value(self, event: Any, depth: int) -> tuple[Any, int]:
        """The value, and how many collections deep it is."""
        kind, size_before = _kind(event), self._size
        if kind == "Alias":
            if event.anchor not in self._anchors:
                raise YamlSyntaxError(f"*{event.anchor} reads as an alias; quote it", line=self._line(event))
            value, size, height = self._anchors[event.anchor]
            self._grow(size, depth + height - 1, event)
            return value, height
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            raise YamlSyntaxError(f"{event.tag} reads as a YAML tag; quote it", line=self._line(event))
        if kind == "Scalar":
            self._grow(len(event.value) or 1, 0, event)
            value, height = event.value if event.style else Bare(event.value), 0
        else:
            self._grow(1, depth, event)
            value, height = self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, height)
        return value, height

    def _collection(self, start: Any, depth: int) -> tuple[Any, int]:
        items, lines, height = [], [], 0
        while not _kind(event := self._next()).endswith("End"):
            item, item_height = self._value(event, depth + 1)
            items.append(item)
            lines.append(self._line(event))
            height = max(height, item_height)
        if _kind(start) == "SequenceStart":
            return items, height + 1
        table = Table(self._line(start))
        for key, value, line in zip(items[::2], items[1::2], lines[::2], strict=True):
            if not isinstance(key, str):
                raise YamlSyntaxError("a key must be text; quote it", line=line)
            if key == "<<" and isinstance(value, dict):
                table.update(value | table)
            else:
                table.add(str(key), value, line)
        return table, height + 1

    def _grow(self, size: int, depth: int, event: Any) -> None:
        self._size += size
        if depth > MAX_DEPTH:
            raise MemobankError(f"YAML is nested over {MAX_DEPTH} deep; flatten it", line=self._line(event))
        if self._size > self._max_size:
            raise MemobankError(
                f"YAML aliases expand past {self._max_size // 1024:,} KiB; write the values out",
                line=self._line(event),
            )


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def as_text(value: Any) -> Any:
    """Plain data in which every scalar is text, or None."""
    return _convert(value, typed=False)


def as_typed(value: Any) -> Any:
    """The same, but with booleans and numbers wherever that loses nothing of what was typed."""
    return _convert(value, typed=True)


def _convert(value: Any, typed: bool) -> Any:
    if isinstance(value, dict):
        return {key: _convert(item, typed) for key, item in value.items()}
    if isinstance(value, list):
        return [_convert(item, typed) for item in value]
    if not isinstance(value, Bare):
        return value
    if value in NULLS:
        return None
    if typed and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if typed and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,15})?", value):
        number = float(value) if "." in value else int(value)
        if str(number) == value:
            return number
    return str(value)
