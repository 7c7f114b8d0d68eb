"""The files in a vendor's folder, and the notice that marks one as ours.

The notice names the spec, and its digest shows whether someone edited the file.
"""

import os
import re

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.generated import NOTICE_START
from memobank.base.text import decode, short_name
from memobank.base.tuples import NamedTuple
from memobank.exports.vendors import Destination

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


class Existing(NamedTuple):
    """A file as it was found. A symlink, a folder or a file that cannot be read has no data."""

    data: bytes | None
    text: str = ""
    notice: Notice | None = None


def read_folder(destination: Destination) -> dict[str, Existing]:
    """Read the disk, not the catalog: that lacks what git ignores, and the formats that are turned off."""
    folder = destination.folder
    if not paths.is_within(folder, destination.top) or paths.is_within(folder, f"{destination.top}/.git"):
        raise MemobankError("a symlink leads out of the repository's files; make it a real folder")
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise MemobankError(f"the folder cannot be read ({error.strerror}); check what lies there") from None

    files = [f"{folder}/{name}" for name in sorted(names) if name.endswith(destination.vendor.ending)]
    return {path: read_file(path) for path in files}


def read_file(path: str) -> Existing:
    if os.path.islink(path) or not os.path.isfile(path):
        return Existing(None)
    try:
        return existing(paths.read_bytes(path))
    except OSError:
        return Existing(None)


def existing(data: bytes | None) -> Existing:
    try:
        text = decode(data or b"")
    except MemobankError:
        return Existing(data)  # we write only UTF-8
    return Existing(data, text, _read_notice(text))


def notice_line(notice: Notice) -> str:
    """Write the notice with no digest yet. `sealed` adds that."""
    place = f"`{_escaped(notice.spec_path)}`"
    if notice.slice_name:
        place += f" of the slice `{_escaped(notice.slice_name)}`"
    origin = f"`{_escaped(notice.spec_id)}` in {place} for {notice.vendor}"
    return f"{NOTICE_START}{origin}. Edit the spec, not this file. Digest  -->"


def _read_notice(text: str) -> Notice | None:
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
    """Whether two files differ in no more than their digests, their headers' quotes and trailing spaces."""
    return _normalized(text) == _normalized(other)


def _digest(text: str) -> str:
    return short_name(_normalized(text))[:DIGEST_LENGTH]


def _normalized(text: str) -> str:
    header, notice, rest = text.partition(NOTICE_START)
    text = header.replace("'", '"') + notice + rest  # we write no single quote there, but a formatter does
    lines = re.sub(DIGEST, "", text, count=1).strip().split("\n")
    return "\n".join(line.rstrip() for line in lines)


def _escaped(text: str) -> str:
    return re.sub(NEEDS_ESCAPE, lambda character: f"%{ord(character[0]):04x}", text)


def _unescaped(text: str) -> str:
    return re.sub(ESCAPE, lambda escape: chr(int(escape[1], 16)), text)
