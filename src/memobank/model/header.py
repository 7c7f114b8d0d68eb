"""The header of a Markdown file, after it has been parsed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from memobank.support.glob_syntax import split_commas

HANDLE_KEYS = ("related", "supersedes", "superseded_by", "produced")
QUOTES = "\"'\u201c\u201d\u2018\u2019"
FLAG_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Header(NamedTuple):
    values: dict[str, Any]
    lines: dict[str, int]  # where each key stands in the file
    repeated: Sequence[tuple[str, int]] = ()  # each key that comes again, with its line
    lenient: Sequence[str] = ()  # the keys that a YAML parser would reject or misread
    glob_keys: frozenset[str] = frozenset()

    def text(self, key: str) -> str:
        """Read a key as text. It is empty if the key is absent or holds something else."""
        value = self.values.get(key)
        if isinstance(value, str):
            return value.strip()
        return ""

    def items(self, key: str) -> list[str]:
        """Read a key as a list, whether it was written as one, with commas, or as a single value."""
        value = self.values.get(key)
        if isinstance(value, list):
            written = [item for item in value if isinstance(item, str)]
        elif isinstance(value, str):
            written = [value]
        else:
            return []

        # People put several globs into one item of a list. In other lists, a comma is part of the item.
        if isinstance(value, str) or key in self.glob_keys:
            written = _split_each(written)
        items = [unquote(item) for item in written]
        return [item for item in items if item]

    def flag(self, key: str) -> bool | None:
        """Read a key as yes or no. It is None if the key says neither."""
        word = str(self.values.get(key)).strip().lower()
        return FLAG_WORDS.get(word)


def unquote(text: str) -> str:
    """Take off one pair of quotes, straight or curly."""
    text = text.strip()
    inner = text[1:-1]
    if len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES and text[0] not in inner:
        return inner.strip()
    return text


def _split_each(texts: list[str]) -> list[str]:
    items = []
    for text in texts:
        items += split_commas(text.replace("\n", ","))
    return items
