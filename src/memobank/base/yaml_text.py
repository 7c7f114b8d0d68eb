"""YAML that keeps each value as it was typed, knows its line numbers, and stays within limits.

Values are built from the parser's events. A loader would turn `no` into false, and expand aliases
without bound.
"""

import re
from typing import Any

from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple

MAX_DEPTH = 32
NULLS = ("", "~", "null", "Null", "NULL")
MERGE_KEY = "<<"
NO_BREAK_SPACE = "\xa0"
WHERE_YAML_NEEDS_SPACES = r"(?m)^[ \xa0-]+|:\xa0"
SHORT_NUMBER = r"-?[0-9]{1,15}(\.[0-9]{1,15})?"


class YamlSyntaxError(MemobankError):
    """The text is not YAML, or does not mean what it seems to. A lenient reader may still understand it."""


class Bare(str):
    """A value that was written without quotes."""


class Table(dict[str, Any]):
    """A YAML mapping that knows where it and its keys stand in the file."""

    def __init__(self, line: int = 1) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str, int] = {}
        self.repeated: list[tuple[str, int]] = []  # each key that comes again, with its line

    def add(self, key: str, value: Any, line: int) -> None:
        if key in self.lines:
            self.repeated.append((key, line))
        self[key] = value
        self.lines[key] = line

    def refuse_repeats(self) -> None:
        if self.repeated:
            key, line = self.repeated[0]
            raise MemobankError(f"the key `{one_line(key)}` is repeated; keep one", line=line)


class Items(list[Any]):
    """A YAML list that knows where its items stand in the file."""

    def __init__(self, items: list[Any], lines: list[int]) -> None:
        super().__init__(items)
        self.lines = lines


def parse_yaml(text: str, first_line: int, max_size: int) -> Any:
    """Parse one YAML document into tables, lists and text. `max_size` bounds what aliases expand to."""
    import yaml

    if NO_BREAK_SPACE in text:  # as in text that was pasted from a web page
        text = re.sub(WHERE_YAML_NEEDS_SPACES, _with_plain_spaces, text)

    parser_class = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    parser = parser_class(text)
    try:
        return _ValueBuilder(parser, first_line, max_size).document()
    except yaml.YAMLError as error:
        raise _syntax_error(error, first_line) from None
    finally:
        parser.dispose()


def as_text(value: Any) -> Any:
    """Turn a parsed value into plain data in which every scalar is text, or None."""
    return _plain_data(value, typed=False)


def as_typed(value: Any) -> Any:
    """Like `as_text`, but with booleans and numbers wherever that loses nothing of what was typed."""
    return _plain_data(value, typed=True)


def _with_plain_spaces(found: re.Match[str]) -> str:
    return found[0].replace(NO_BREAK_SPACE, " ")


def _syntax_error(error: Exception, first_line: int) -> YamlSyntaxError:
    cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
    mark = getattr(error, "problem_mark", None)
    line = first_line + mark.line if mark else first_line
    advice = "check the indentation, and quote values that hold `:` or `[`"
    return YamlSyntaxError(f"not valid YAML ({cause}); {advice}", line=line)


class _Anchored(NamedTuple):
    """A value that an alias can repeat."""

    value: Any
    size: int
    height: int


class _ValueBuilder:
    """Builds values from a parser's events.

    The depth of a value counts the collections from the top down to it. Its height counts those inside it.
    """

    def __init__(self, parser: Any, first_line: int, max_size: int) -> None:
        self._next_event = parser.get_event
        self._first_line = first_line
        self._max_size = max_size
        self._size = 0
        self._anchors: dict[str, _Anchored] = {}

    def document(self) -> Any:
        import yaml

        self._next_event()  # the start of the stream
        if isinstance(self._next_event(), yaml.StreamEndEvent):
            return None

        value, _ = self._value(self._next_event(), depth=1)
        self._next_event()  # the end of the document

        event = self._next_event()
        if not isinstance(event, yaml.StreamEndEvent):
            message = "a second YAML document starts here; remove the `---`"
            raise YamlSyntaxError(message, line=self._line(event))
        return value

    def _value(self, event: Any, depth: int) -> tuple[Any, int]:
        """Build the value that starts with this event, and give its height."""
        import yaml

        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            raise YamlSyntaxError(f"{event.tag} reads as a YAML tag; quote it", line=self._line(event))

        size_before = self._size
        if isinstance(event, yaml.ScalarEvent):
            self._count(len(event.value) or 1, 0, event)
            value: Any = event.value if event.style else Bare(event.value)
            height = 0
        else:
            self._count(1, depth, event)
            value, height = self._collection(event, depth)

        if event.anchor:
            self._anchors[event.anchor] = _Anchored(value, self._size - size_before, height)
        return value, height

    def _alias(self, event: Any, depth: int) -> tuple[Any, int]:
        anchored = self._anchors.get(event.anchor)
        if anchored is None:
            raise YamlSyntaxError(f"*{event.anchor} reads as an alias; quote it", line=self._line(event))
        self._count(anchored.size, depth + anchored.height - 1, event)
        return anchored.value, anchored.height

    def _collection(self, start: Any, depth: int) -> tuple[Any, int]:
        import yaml

        items = []
        lines = []
        tallest = 0
        event = self._next_event()
        while not isinstance(event, yaml.CollectionEndEvent):
            item, height = self._value(event, depth + 1)
            items.append(item)
            lines.append(self._line(event))
            tallest = max(tallest, height)
            event = self._next_event()

        if isinstance(start, yaml.SequenceStartEvent):
            return Items(items, lines), tallest + 1
        return _table(items, lines, self._line(start)), tallest + 1

    def _count(self, size: int, depth: int, event: Any) -> None:
        """Count a value against the limits."""
        self._size += size
        if depth > MAX_DEPTH:
            raise MemobankError(f"YAML is nested over {MAX_DEPTH} deep; flatten it", line=self._line(event))
        if self._size > self._max_size:
            message = f"YAML aliases expand past {self._max_size // 1024:,} KiB; write the values out"
            raise MemobankError(message, line=self._line(event))

    def _line(self, event: Any) -> int:
        line: int = self._first_line + event.start_mark.line
        return line


def _table(keys_and_values: list[Any], lines: list[int], first_line: int) -> Table:
    table = Table(first_line)
    for position in range(0, len(keys_and_values), 2):
        key = keys_and_values[position]
        value = keys_and_values[position + 1]
        if not isinstance(key, str):
            raise YamlSyntaxError("a key must be text; quote it", line=lines[position])

        if key == MERGE_KEY and isinstance(value, dict):
            for merged_key, merged_value in value.items():
                table.setdefault(merged_key, merged_value)
        else:
            table.add(str(key), value, lines[position])
    return table


def _plain_data(value: Any, typed: bool) -> Any:
    if isinstance(value, dict):
        return {key: _plain_data(item, typed) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain_data(item, typed) for item in value]
    if not isinstance(value, Bare):
        return value

    if value in NULLS:
        return None
    if typed:
        return _typed_scalar(str(value))
    return str(value)


def _typed_scalar(text: str) -> object:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(SHORT_NUMBER, text):
        number = float(text) if "." in text else int(text)
        if str(number) == text:  # `0012` and `1.10` stay text
            return number
    return text
