"""Merging one file that two people have changed.

If both changed the same thing, the later edit wins. The other stays in the history of the merge.
"""

import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.git.repo import Repo
from memobank.memory.entry import Fields, is_entry_file, is_fact_file, read_fields, render_fields
from memobank.memory.facts import BULLET_START, FENCES, Bullet, read_bullets, render_bullet
from memobank.memory.store.repository import json_object, render_json

NEVER = -1.0
MISSING = object()  # None is a value in JSON

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
TEXT = ""  # the key of a fact's text, among its attributes
ABOUT_THE_TEXT = ("status", "verified", "superseded_by")  # these come from the side whose wording wins
MIN_SIMILARITY = 0.5

SHORTEST_MARKER = 7
MARKER_RUN = r"(?m)^(?:<+|\|+|=+|>+)"
CONFLICT_COUNTS = range(128)  # `git merge-file` exits with the number of conflicts

Item = list[str]  # a bullet with the indented lines below it, or an empty line


class Edit(NamedTuple):
    """What one commit did to a file."""

    time: float
    old: bytes
    new: bytes


class Side(NamedTuple):
    """One person's version of a file, and their edits since the common version, oldest first."""

    content: bytes
    edits: Callable[[], Iterable[Edit]]


class DatedValues(NamedTuple):
    values: Mapping[str, Any]
    times: Mapping[str, float]  # when each key got its value, if that was after the common version


def merge_file(
    repo: Repo, path: str, base: bytes, ours: Side, theirs: Side, *, after_purge: bool = False
) -> bytes:
    """Merge a file in the way that suits its kind. If it is binary or malformed, the later version stays.

    `after_purge` is set after a force-push: what it removed stays removed, even if we have edited it since.
    """
    if is_entry_file(path):
        merged = _merge_entry(base, ours, theirs)
    elif paths.extension(path) == "json":
        merged = _merge_record(base, ours, theirs)
    elif b"\0" in base + ours.content + theirs.content:
        merged = None
    else:
        merged = _merge_text(repo, path, base, ours, theirs, after_purge)

    if merged is None:
        return max(ours, theirs, key=_time_of_last_edit).content
    return merged


def _merge_entry(base: bytes, ours: Side, theirs: Side) -> bytes | None:
    our_fields = _dated_values(ours, _entry_fields)
    their_fields = _dated_values(theirs, _entry_fields)
    if not our_fields.values or not their_fields.values:
        return None
    return render_fields(merge_keys(_entry_fields(base), our_fields, their_fields))


def _merge_record(base: bytes, ours: Side, theirs: Side) -> bytes | None:
    our_fields = _dated_values(ours, _record_fields)
    their_fields = _dated_values(theirs, _record_fields)
    if not our_fields.values or not their_fields.values:
        return None

    merged = merge_keys(_record_fields(base), our_fields, their_fields)
    if merged == our_fields.values:
        return ours.content
    if merged == their_fields.values:
        return theirs.content
    return render_json(merged)


def _merge_text(repo: Repo, path: str, base: bytes, ours: Side, theirs: Side, after_purge: bool) -> bytes:
    """Let git merge what it can, and settle the rest. Bytes that are not UTF-8 pass through."""
    versions = [base, ours.content, theirs.content]
    if is_fact_file(path):
        texts = _agree_on_facts(base, ours, theirs, after_purge=after_purge)
    else:
        texts = [_plain_text(version) for version in versions]

    lines = []
    for part in _merge_lines(repo, *texts):
        if isinstance(part, _LineConflict):
            lines += _settle_conflict(part, after_purge=after_purge)
        else:
            lines.append(part)

    has_mark = _merge_flag(*(version.startswith(BYTE_ORDER_MARK) for version in versions))
    has_crlf = _merge_flag(*(b"\r\n" in version for version in versions))
    line_end = "\r\n" if has_crlf else "\n"
    merged = "".join(line + line_end for line in lines).encode(errors="surrogateescape")
    return BYTE_ORDER_MARK + merged if has_mark else merged


def _plain_text(content: bytes) -> str:
    """Drop a byte order mark and CRLF. An editor may add them, and every line would look changed."""
    content = content.removeprefix(BYTE_ORDER_MARK).replace(b"\r\n", b"\n")
    return content.decode(errors="surrogateescape")


def _merge_flag(base: bool, ours: bool, theirs: bool) -> bool:
    return theirs if ours == base else ours


def _entry_fields(data: bytes) -> Fields:
    try:
        return read_fields(data)
    except MemobankError:
        return {}


def _record_fields(data: bytes) -> dict[str, Any]:
    return json_object(data) or {}


def _time_of_last_edit(side: Side) -> float:
    return max((edit.time for edit in side.edits()), default=NEVER)


# Merging key by key. If both sides changed a key, the later change of that key wins.


def _changed_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key, MISSING) != new.get(key, MISSING)]


def _dated_values(side: Side, read: Callable[[bytes], Mapping[str, Any]]) -> DatedValues:
    """Read a version, and find when each key was set. `read` gives no keys for a malformed version."""
    values = read(side.content)
    times: dict[str, float] = {}
    for edit in side.edits():
        new = read(edit.new)
        for key in _changed_keys(read(edit.old), new):
            # Only an edit that set the present value counts. Another may have lost an earlier merge.
            if new.get(key, MISSING) == values.get(key, MISSING):
                times[key] = edit.time
    return DatedValues(values, times)


def merge_keys(base: Mapping[str, Any], ours: DatedValues, theirs: DatedValues) -> dict[str, Any]:
    """Merge key by key, so that one person's new status and another's new text both survive."""
    earlier, later = sorted([ours, theirs], key=_updated_time)  # this settles a tie
    merged = {}
    for key in {**later.values, **earlier.values}:
        earlier_time = earlier.times.get(key, NEVER)
        later_time = later.times.get(key, NEVER)
        value = later.values.get(key, MISSING)
        is_untouched = earlier_time == later_time and value == base.get(key, MISSING)
        if earlier_time > later_time or is_untouched:
            value = earlier.values.get(key, MISSING)
        if value is not MISSING:
            merged[key] = value
    return merged


def _updated_time(version: DatedValues) -> str:
    return str(version.values.get("updated", ""))


# Facts that both sides changed are settled before the lines of their file are merged. A fact has no stored
# id, so it is followed through each side's commits, which show how it was reworded.


class _FactFile:
    def __init__(self, content: bytes) -> None:
        self.lines = _plain_text(content).split("\n")
        self.bullets = list(read_bullets(self.lines))
        self._by_identity: dict[tuple[str, str], list[Bullet]] = {}
        for bullet in self.bullets:
            self._by_identity.setdefault(bullet.identity, []).append(bullet)

    def copies_of(self, bullet: Bullet) -> list[Bullet]:
        return self._by_identity.get(bullet.identity, [])

    def has_unchanged(self, bullet: Bullet) -> bool:
        return any(copy.attributes == bullet.attributes for copy in self.copies_of(bullet))

    def lines_of(self, bullet: Bullet) -> list[str]:
        return self.lines[bullet.start : bullet.end]

    def text_with(self, replacements: Mapping[tuple[int, int], list[str]]) -> str:
        lines = list(self.lines)
        for start, end in sorted(replacements, reverse=True):
            lines[start:end] = replacements[start, end]
        return "\n".join(lines)


class _FactVersion(NamedTuple):
    """A fact as one side has it now, and when that side changed each of its keys."""

    bullet: Bullet | None  # None if it was deleted
    lines: list[str]
    times: dict[str, float]
    is_reworded_by_hand: bool = False


def _agree_on_facts(base: bytes, ours: Side, theirs: Side, *, after_purge: bool) -> list[str]:
    """Give the base, our and their text. A fact that both changed has its merged lines in all three."""
    files = [_FactFile(base), _FactFile(ours.content), _FactFile(theirs.content)]
    base_file, our_file, their_file = files
    replacements: list[dict[tuple[int, int], list[str]]] = [{}, {}, {}]

    for fact in base_file.bullets:
        if our_file.has_unchanged(fact) or their_file.has_unchanged(fact):
            continue
        if any(len(file.copies_of(fact)) > 1 for file in files):
            continue  # repeated facts differ only by position, so the merge of lines handles them

        our_version = _follow(fact, base_file, ours, our_file)
        their_version = _follow(fact, base_file, theirs, their_file)
        lines = _agreed_lines(fact, our_version, their_version, after_purge)
        if lines is None:
            continue
        places = [fact, our_version.bullet, their_version.bullet]
        spans = [(place.start, place.end) if place else None for place in places]
        if any(span in taken for span, taken in zip(spans, replacements, strict=True)):
            continue  # one side has merged two facts into one
        for span, taken in zip(spans, replacements, strict=True):
            if span:
                taken[span] = lines
    return [file.text_with(taken) for file, taken in zip(files, replacements, strict=True)]


def _agreed_lines(
    fact: Bullet, ours: _FactVersion, theirs: _FactVersion, after_purge: bool
) -> list[str] | None:
    """Merge one fact. None leaves it to the merge of lines, which keeps what either side has written."""
    if after_purge and not theirs.bullet:
        return []
    if not ours.bullet or not theirs.bullet:
        return None

    has_three_wordings = len({fact.text, ours.bullet.text, theirs.bullet.text}) == 3
    is_by_hand = ours.is_reworded_by_hand or theirs.is_reworded_by_hand
    if has_three_wordings and is_by_hand and not after_purge:
        return None  # it may be a new fact in the old one's place

    our_values = DatedValues(_fact_values(ours.bullet), ours.times)
    their_values = DatedValues(_fact_values(theirs.bullet), theirs.times)
    merged = merge_keys(_fact_values(fact), our_values, their_values)
    if ours.bullet.text != theirs.bullet.text:
        winner = ours.bullet if merged[TEXT] == ours.bullet.text else theirs.bullet
        merged |= {key: winner.attributes.get(key, "") for key in ABOUT_THE_TEXT}

    text = merged.pop(TEXT)
    line = render_bullet(text, merged)
    for bullet, lines in ((ours.bullet, ours.lines), (theirs.bullet, theirs.lines)):
        if render_bullet(bullet.text, bullet.attributes) == line:
            return lines  # keeps the writer's line wrapping
    return [line]


def _is_by_hand(old: Bullet, new: Bullet) -> bool:
    """memobank sets `updated` with every edit, so an edit that left it alone was made by hand."""
    return new.attributes.get("updated") in (None, old.attributes.get("updated"))


def _fact_values(bullet: Bullet) -> dict[str, str]:
    return {TEXT: bullet.text, **bullet.attributes}


def _follow(fact: Bullet, base_file: _FactFile, side: Side, final_file: _FactFile) -> _FactVersion:
    """Follow a fact through one side's commits, to find what it says now and when each key was changed."""
    current = fact
    written = "\n".join(["", *base_file.lines_of(fact), ""])
    times: dict[str, float] = {}
    was_deleted = False
    is_by_hand = False
    for edit in side.edits():
        if written in f"\n{_plain_text(edit.new)}\n":
            continue  # most edits are about other facts, and need not be parsed
        old_file = _FactFile(edit.old)
        if not old_file.copies_of(current):
            continue
        new_file = _FactFile(edit.new)
        successor = _successor(current, old_file, new_file)
        was_deleted = successor is None
        if successor:
            times |= dict.fromkeys(_changed_keys(_fact_values(current), _fact_values(successor)), edit.time)
            if successor.text != current.text:
                is_by_hand = _is_by_hand(current, successor)
            current = successor
            written = "\n".join(["", *new_file.lines_of(current), ""])

    copies = final_file.copies_of(current)
    if copies:
        return _FactVersion(copies[0], final_file.lines_of(copies[0]), times, is_by_hand)
    final = None if was_deleted else _successor(fact, base_file, final_file)
    if not final:
        return _FactVersion(None, [], times)
    return _FactVersion(final, final_file.lines_of(final), times, is_reworded_by_hand=True)


def _successor(fact: Bullet, old_file: _FactFile, new_file: _FactFile) -> Bullet | None:
    """The same fact in the next version of its file: one with its text, or a new one in its place."""
    copies = new_file.copies_of(fact)
    if copies:
        return copies[0]

    old_order = [bullet.identity for bullet in old_file.bullets]
    new_order = [bullet.identity for bullet in new_file.bullets]
    place = old_order.index(fact.identity)
    for _, start, end, new_start, new_end in SequenceMatcher(None, old_order, new_order).get_opcodes():
        if start <= place < end:
            in_its_place = new_file.bullets[new_start:new_end]
            added = [bullet for bullet in in_its_place if not old_file.copies_of(bullet)]
            if end - start == len(added) == 1:
                return added[0]
            return _most_similar(fact, added)
    return None


def _most_similar(fact: Bullet, candidates: Sequence[Bullet]) -> Bullet | None:
    words = set(fact.text.casefold().split())

    def similarity(other: Bullet) -> float:
        other_words = set(other.text.casefold().split())
        return len(words & other_words) / len(words | other_words)

    best = max(candidates, key=similarity, default=None)
    return best if best and similarity(best) >= MIN_SIMILARITY else None


# Git's three-way merge of lines, with the conflicts as data.


class _LineConflict(NamedTuple):
    """A place that both sides changed, with the lines that each version has there."""

    ours: list[str]
    base: list[str]
    theirs: list[str]


def _merge_lines(repo: Repo, base: str, ours: str, theirs: str) -> list[str | _LineConflict]:
    """Merge two versions of a text. The lines come without their last `\\n`."""
    marker_size = _unused_marker_size(f"{base}\n{ours}\n{theirs}")
    with tempfile.TemporaryDirectory() as folder:
        output = repo.run(
            "merge-file",
            "--stdout",
            "--diff3",
            f"--marker-size={marker_size}",
            _write_version(f"{folder}/ours", ours),
            _write_version(f"{folder}/base", base),
            _write_version(f"{folder}/theirs", theirs),
            ok=CONFLICT_COUNTS,
        )
    return _read_output(output.decode(errors="surrogateescape"), marker_size)


def _unused_marker_size(text: str) -> int:
    """Choose a size with which no line of the text, such as a ruler of `=`, looks like a marker."""
    used = {len(run) for run in re.findall(MARKER_RUN, text)}
    size = SHORTEST_MARKER
    while size in used:
        size += 1
    return size


def _write_version(path: str, text: str) -> str:
    if text and not text.endswith("\n"):
        text += "\n"
    with open(path, "wb") as file:
        file.write(text.encode(errors="surrogateescape"))
    return path


def _read_output(text: str, marker_size: int) -> list[str | _LineConflict]:
    merged: list[str | _LineConflict] = []
    conflict = _LineConflict([], [], [])
    side: list[str] | None = None  # where the lines go, inside a conflict
    for line in text.split("\n")[:-1]:
        marker = _marker_sign(line, marker_size)
        if marker == "<":
            conflict = _LineConflict([], [], [])
            merged.append(conflict)
            side = conflict.ours
        elif marker == "|":
            side = conflict.base
        elif marker == "=":
            side = conflict.theirs
        elif marker == ">":
            side = None
        elif side is None:
            merged.append(line)
        else:
            side.append(line)
    return merged


def _marker_sign(line: str, marker_size: int) -> str | None:
    run = re.match(MARKER_RUN, line)
    if run and len(run[0]) == marker_size:
        return line[0]
    return None


# Lines that both sides changed. Whatever either has written stays. Two equal lines become one only if both
# sides added them at the same place, under the same heading.


class _LineChanges(NamedTuple):
    """What one side did to the common lines. Each key is the index of a common line."""

    removed: set[int]
    added_before: dict[int, list[str]]
    added_instead: dict[int, list[str]]


def _settle_conflict(conflict: _LineConflict, *, after_purge: bool) -> list[str]:
    ours = _line_changes(conflict.base, conflict.ours)
    theirs = _line_changes(conflict.base, conflict.theirs)
    if after_purge:
        _drop_edits_of(theirs.removed, ours)

    lines = []
    for index in range(len(conflict.base) + 1):
        lines += _join(ours.added_before.get(index, []), theirs.added_before.get(index, []))
        lines += _join(ours.added_instead.get(index, []), theirs.added_instead.get(index, []))
        if index not in ours.removed and index not in theirs.removed:
            lines += conflict.base[index : index + 1]
    return lines


def _line_changes(base: list[str], lines: list[str]) -> _LineChanges:
    changes = _LineChanges(set(), {}, {})
    for action, start, end, new_start, new_end in SequenceMatcher(None, base, lines).get_opcodes():
        if action == "insert":
            changes.added_before[start] = lines[new_start:new_end]
        elif action != "equal":
            changes.removed.update(range(start, end))
            changes.added_instead[start] = lines[new_start:new_end]
    return changes


def _drop_edits_of(purged: set[int], ours: _LineChanges) -> None:
    """Drop our edits to the lines that were purged, since our version may still hold the secret."""
    for start in list(ours.added_instead):
        end = start
        while end in ours.removed:
            end += 1
        if not purged.isdisjoint(range(start, end)):
            del ours.added_instead[start]
            ours.removed.difference_update(range(start, end))


def _join(ours: list[str], theirs: list[str]) -> list[str]:
    """Join what both added at one place, so that each line stays under its own bullet and heading."""
    lines = []
    while ours and theirs and ours != theirs:
        our_items, ours = _leading_items(ours)
        their_items, theirs = _leading_items(theirs)
        lines += _join_items(our_items, their_items)

        is_same_heading = bool(ours) and ours[:1] == theirs[:1] and not ours[0].startswith(FENCES)
        if not is_same_heading:
            gap = [""] if ours and theirs and their_items[-1:] == [[""]] else []
            return lines + ours + gap + theirs
        lines.append(ours[0])
        ours = ours[1:]
        theirs = theirs[1:]
    return lines + (ours or theirs)


def _leading_items(lines: list[str]) -> tuple[list[Item], list[str]]:
    """Split off the list at the start. Any other line may be a heading to the lines after it."""
    items: list[Item] = []
    for index, line in enumerate(lines):
        if not line or BULLET_START.match(line):
            items.append([line])
        elif not line[0].isspace():
            return items, lines[index:]
        elif items:
            while len(items) > 1 and items[-1] == [""]:
                items[-2] += items.pop()
            items[-1].append(line)
        else:
            items.append([line])
    return items, []


def _join_items(ours: Sequence[Item], theirs: Sequence[Item]) -> list[str]:
    items = list(ours)
    place_of = {_item_identity(item): place for place, item in enumerate(ours)}
    new_items = []
    for item in theirs:
        place = place_of.get(_item_identity(item))
        if place is None:
            new_items.append(item)
        elif items[place] != item:
            items[place] = _join_attributes(items[place], item)

    end_of_list = len(items)
    while end_of_list and items[end_of_list - 1] == [""]:
        end_of_list -= 1
    items[end_of_list:end_of_list] = new_items
    items.sort(key=lambda item: not item[0][:1].isspace())  # indented lines go on with the bullet above
    return [line for item in items for line in item]


def _item_identity(item: Item) -> tuple[str, ...]:
    """Ignore a bullet's attributes, since two people who save the same fact each add their own."""
    if len(item) == 1:
        for bullet in read_bullets(item):
            return ("\n", *bullet.identity)  # with a line break, it cannot equal the lines of another item
    return tuple(item)


def _join_attributes(ours: Item, theirs: Item) -> Item:
    our_bullet = next(read_bullets(ours))
    their_bullet = next(read_bullets(theirs))
    attributes = merge_keys(
        {}, DatedValues(our_bullet.attributes, {}), DatedValues(their_bullet.attributes, {})
    )
    return [render_bullet(our_bullet.text, attributes)]
