"""The notice in a generated file. It names the spec, and its digest shows whether someone edited the file."""

import re
from typing import NamedTuple

from memobank.base.generated import NOTICE_START
from memobank.base.text import short_name

DIGEST_LENGTH = 12
DIGEST = r"(?<=not this file\. Digest )\w*"
# These would end a code span, the comment or the line, or cannot be written as UTF-8.
NEEDS_ESCAPE = "[%`>\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]"
ESCAPE = r"%([0-9a-f]{4})"
HEADER_ALONE = r"(?s)\s*+(?>---.*?\n---[^\n]*+\n)?\s*+"
PARTS = r"`([^`\n]+)`(?: in `([^`\n]+)`(?: of the slice `([^`\n]+)`)? for (\w+)\.)?"


class Notice(NamedTuple):
    """Where a generated file comes from. Only `spec_id` is sure to be there after an edit."""

    spec_id: str
    spec_path: str  # from the repository's root, or else from the root of `slice_name`
    slice_name: str  # only for a spec of another repository, whose place differs between machines
    vendor: str


def notice_line(notice: Notice) -> str:
    """Write the notice with no digest yet. `sealed` adds that."""
    place = f"`{_escaped(notice.spec_path)}`"
    if notice.slice_name:
        place += f" of the slice `{_escaped(notice.slice_name)}`"
    origin = f"`{_escaped(notice.spec_id)}` in {place} for {notice.vendor}"
    return f"{NOTICE_START}{origin}. Edit the spec, not this file. Digest  -->"


def read_notice(text: str) -> Notice | None:
    """Read the notice from a whole file. It counts only as the first thing below the header."""
    before, _, after = text.partition(NOTICE_START)
    found = re.match(PARTS, after)
    if not found or not re.fullmatch(HEADER_ALONE, before):
        return None
    return Notice(*(_unescaped(part or "") for part in found.groups()))


def sealed(text: str) -> str:
    return re.sub(DIGEST, _digest(text), text, count=1)


def is_unedited(text: str) -> bool:
    found = re.search(DIGEST, text)
    return found is not None and found[0] == _digest(text)


def say_the_same(text: str, other: str) -> bool:
    """Whether two files differ in no more than their digests and the spaces that editors remove."""
    return _essence(text) == _essence(other)


def _digest(text: str) -> str:
    return short_name(_essence(text))[:DIGEST_LENGTH]


def _essence(text: str) -> str:
    lines = re.sub(DIGEST, "", text, count=1).strip().split("\n")
    return "\n".join(line.rstrip() for line in lines)


def _escaped(text: str) -> str:
    return re.sub(NEEDS_ESCAPE, lambda character: f"%{ord(character[0]):04x}", text)


def _unescaped(text: str) -> str:
    return re.sub(ESCAPE, lambda escape: chr(int(escape[1], 16)), text)
