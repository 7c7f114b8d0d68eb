"""Merging one file that two people have changed.

If both changed the same thing, the later edit wins. The other stays in the history of the merge.
"""

import json
from collections.abc import Mapping, Sequence
from typing import TypeVar

from memobank.git.line_merge import LineConflict, merge_lines
from memobank.git.repo import Repo
from memobank.memory.entries.bullets import FENCES, Attributes, Bullet, read_bullets, render_bullet, unescape
from memobank.memory.entries.entry_file import Fields, read_fields, render_fields
from memobank.memory.entries.layout import is_entry_file
from memobank.support import paths
from memobank.support.errors import MemobankError

T = TypeVar("T")


def merge_file(repo: Repo, path: str, base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Merge a file in the way that suits its kind. If it is binary or malformed, our version stays."""
    if is_entry_file(path):
        return _merge_entry(base, ours, theirs)
    if paths.extension(path) == "json":
        return max(ours, theirs, key=_time_of_record)
    if b"\0" in base + ours + theirs:
        return ours
    return _merge_text(repo, base, ours, theirs)


def merge_keys(base: Mapping[str, T], earlier: Mapping[str, T], later: Mapping[str, T]) -> dict[str, T]:
    """Merge key by key, so that one person's new status and another's new text both survive."""
    merged = {}
    for key in {**later, **earlier}:
        value = later.get(key)
        if value == base.get(key):
            value = earlier.get(key)
        if value is not None:
            merged[key] = value
    return merged


def settle_conflict(conflict: LineConflict) -> list[str]:
    """Keep our lines without those that they removed, and then the lines that they added."""
    removed = set(conflict.base) - set(conflict.theirs)
    lines = [line for line in conflict.ours if line not in removed]

    known = {*conflict.base, *conflict.ours}
    for line in conflict.theirs:
        # If both sides added a code block, each block needs its own fences.
        is_new_fence = not conflict.base and line.startswith(FENCES)
        if line not in known or is_new_fence:
            lines.append(line)
    return _join_repeated_facts(lines, conflict.base)


def _merge_entry(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    try:
        base_fields = read_fields(base) if base else {}
        versions = [read_fields(ours), read_fields(theirs)]
    except MemobankError:
        return ours
    earlier, later = sorted(versions, key=_time_of_entry)
    return render_fields(merge_keys(base_fields, earlier, later))


def _merge_text(repo: Repo, base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Let git merge what it can, and settle the rest. Bytes that are not UTF-8 pass through."""
    versions = [data.decode(errors="surrogateescape") for data in (base, ours, theirs)]
    lines = []
    for part in merge_lines(repo, *versions):
        if isinstance(part, LineConflict):
            lines += settle_conflict(part)
        else:
            lines.append(part)
    text = "".join(f"{line}\n" for line in lines)
    return text.encode(errors="surrogateescape")


def _join_repeated_facts(lines: Sequence[str], base_lines: Sequence[str]) -> list[str]:
    """If both sides changed the attributes of a fact, make one bullet with both changes."""
    base_attributes = {_identity(bullet): bullet.attributes for bullet in read_bullets(base_lines)}
    first_bullets: dict[tuple[str, str], Bullet] = {}
    line_at = dict(enumerate(lines))
    for bullet in read_bullets(lines):
        is_wrapped = bullet.end - bullet.start > 1
        if is_wrapped:
            continue
        identity = _identity(bullet)
        first = first_bullets.setdefault(identity, bullet)
        if first is bullet:
            continue

        earlier, later = sorted([first.attributes, bullet.attributes], key=_time_of_fact)
        attributes = merge_keys(base_attributes.get(identity, {}), earlier, later)
        line_at[first.start] = render_bullet(bullet.text, attributes)
        del line_at[bullet.start]
    return list(line_at.values())


def _identity(bullet: Bullet) -> tuple[str, str]:
    """What makes two bullets of a file the same fact."""
    project = unescape(bullet.attributes.get("project", ""))
    return project, bullet.text


def _time_of_entry(fields: Fields) -> str:
    return str(fields.get("updated"))


def _time_of_fact(attributes: Attributes) -> str:
    return attributes.get("updated", "")


def _time_of_record(data: bytes) -> str:
    try:
        return str(json.loads(data)["updated"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
