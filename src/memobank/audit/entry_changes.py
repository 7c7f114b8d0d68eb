"""The checks that a change adds to the checks files, alters in them or takes out of them."""

from collections.abc import Iterator
from typing import NamedTuple

from memobank.documents.document import Entry
from memobank.documents.rules.ties import Tie, tie
from memobank.scope import Scope


class EntryChange(NamedTuple):
    tie: Tie  # to the rules as they are after the change
    what: str  # added, changed, lowered to a reminder, or removed


def changed_entries(files: list[str], scope: Scope) -> tuple[list[EntryChange], list[str]]:
    """Compare some checks files with their earlier versions. Also give notes on those that cannot be.

    An entry may move, to another file too, and may name its rule by other words.
    """
    catalog = scope.catalog
    old_entries: list[Entry] = []
    compared, notes = [], []
    for path in files:
        change = scope.change.files[path]
        data = scope.change.old_content(change)
        if data is None:
            notes.append(
                f"{scope.registry.shown(path)} was not compared: this clone lacks its earlier version"
            )
            continue
        compared.append(path)
        if change.old:
            old_entries += catalog.read_version(path, change.old, data).entries

    new_entries = [entry for entry in catalog.entries if entry.path in compared]
    before, after = _checks(tie(old_entries, catalog)), _checks(tie(new_entries, catalog))
    return list(_differences(before, after)), notes


def _checks(ties: list[Tie]) -> list[Tie]:
    """A skip changes no rule, and a draft binds nobody."""
    checks = [each for each in ties if not each.entry.is_skip]
    return [each for each in checks if not each.document or each.document.status != "draft"]


def _differences(before: list[Tie], after: list[Tie]) -> Iterator[EntryChange]:
    removed = list(before)
    added = []
    for new in after:
        same = next((old for old in removed if _is_same(old, new)), None)
        if same:
            removed.remove(same)
        else:
            added.append(new)

    for new in added:
        earlier = next((old for old in removed if old.entry.id == new.entry.id), None)
        if earlier:
            removed.remove(earlier)
            is_lowered = _reminds(new.entry) and not _reminds(earlier.entry)
            yield EntryChange(new, "lowered to a reminder" if is_lowered else "changed")
        else:
            yield EntryChange(new, "added")
    yield from (EntryChange(old, "removed") for old in removed)


def _reminds(entry: Entry) -> bool:
    return entry.values.get("level") == "remind"


def _is_same(old: Tie, new: Tie) -> bool:
    """An entry that only follows its rule is the same. The rule's own change is reported."""
    if (old.entry.values, old.entry.base, old.entry.fault) != (
        new.entry.values,
        new.entry.base,
        new.entry.fault,
    ):
        return False
    if old.document is None:
        return True
    return old.document == new.document and old.place in (None, new.place)
