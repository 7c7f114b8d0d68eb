"""Comparing and searching source text by lines and words, in any language and in linear time."""

import re
from collections import Counter
from typing import NamedTuple

from memobank.languages.compare import MAX_PARSED_BYTES

REST_OF_WORD = re.compile(rb"\w*")


class ChangedLines(NamedTuple):
    removed: set[bytes]
    added: set[bytes]


def fits_in_lines(*versions: bytes) -> bool:
    """Whether the versions are small enough to split. A list of lines takes many times the file's size."""
    return all(len(data) <= MAX_PARSED_BYTES for data in versions)


def changed_lines(old: bytes, new: bytes) -> ChangedLines:
    """Find the lines that went and the lines that came. A line that only moved is neither."""
    before = Counter(old.splitlines())
    after = Counter(new.splitlines())
    differing = {line for line, _count in before.items() ^ after.items()}
    removed = {line for line in differing if before[line] > after[line]}
    return ChangedLines(removed, added=differing - removed)


def changed_lines_but_for_indent(old: bytes, new: bytes) -> ChangedLines:
    """Leave out the lines that were only indented, which does not change what stands on them."""
    removed, added = changed_lines(old, new)
    indented = {line.strip() for line in removed} & {line.strip() for line in added}
    really_removed = {line for line in removed if line.strip() not in indented}
    return ChangedLines(really_removed, added={line for line in added if line.strip() not in indented})


def count_changed_lines(old: bytes, new: bytes) -> int:
    if not fits_in_lines(old, new):
        return abs(old.count(b"\n") - new.count(b"\n"))
    removed, added = changed_lines(old, new)
    return len(removed) + len(added)


def has_word(data: bytes, name: str) -> bool:
    """Whether the name stands in `data` as a whole word, the way `git grep -w` sees it."""
    word = name.encode()
    start = data.find(word)
    while start >= 0:
        end = start + len(word)
        if not _is_word_byte(data[max(start - 1, 0) : start]) and not _is_word_byte(data[end : end + 1]):
            return True
        # No match can start later in this word. Trying each place would be slow in a long run of letters.
        rest = REST_OF_WORD.match(data, start)
        assert rest
        start = data.find(word, rest.end() + 1)
    return False


def _is_word_byte(byte: bytes) -> bool:
    return byte.isalnum() or byte == b"_"
