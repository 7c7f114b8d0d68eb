"""The checks that a change adds, alters or switches off.

The rulebook from before the change is compared with today's. So it does not matter whether the change is
to a block, a checks file, a document's globs or status, or the registry.
"""

import json
from collections.abc import Iterator

from memobank.base import paths
from memobank.base.findings import CheckChange, Violation, WrittenRule
from memobank.base.globs import EVERYTHING_BELOW, Pattern
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.enforce.new_violations import judge_change
from memobank.enforce.rulebook import Check, Copy, Rulebook
from memobank.scope import Scope

GOVERNS = "governs"  # the key under which we show a document's globs, among its check's own keys


class ChangedCheck(NamedTuple):
    rule: WrittenRule  # as it is now, unless the check is gone
    change: CheckChange
    only_rule_differs: bool  # the check is the same, but it now belongs to another rule


def changed_checks(before: Catalog, scope: Scope) -> tuple[list[ChangedCheck], list[str]]:
    """List the changed checks, and notes on what their earlier versions could not judge."""
    old_book, new_book = Rulebook(before, scope.cache), Rulebook(scope.catalog, scope.cache)
    altered = [old for old in old_book.checks if not _is_kept(old, old_book, new_book)]
    missed, notes = _missed_violations(altered, old_book, scope)
    ids = {check.id for check in altered}

    changes = []
    for id in sorted({check.id for check in (*old_book.checks, *new_book.checks)}):
        old, new = old_book.with_id(id), new_book.with_id(id)
        was, now = _settings_of(old, old_book), _settings_of(new, new_book)
        only_rule_differs = False
        if old and new and id not in ids:
            if _fingerprints(old) <= _fingerprints(new):
                continue
            was, now = {"rule": old.first.definition.rule.text}, {"rule": new.first.definition.rule.text}
            only_rule_differs = True

        differing = [key for key in was | now if was.get(key) != now.get(key)]
        own = tuple(violation for violation in missed if violation.check_id == id)
        change = CheckChange(id, _what(old, new), _listed(was, differing), _listed(now, differing), own)
        latest = new or old
        assert latest
        changes.append(ChangedCheck(latest.first.definition.rule, change, only_rule_differs))
    return changes, notes


def _what(old: Check | None, new: Check | None) -> str:
    if old and new:
        return "lowered to a reminder" if new.reminds and not old.reminds else "changed"
    return "removed" if old else "added"


def _fingerprints(check: Check) -> set[str]:
    return {copy.definition.rule.fingerprint for copy in check.copies}


def _missed_violations(
    altered: list[Check], old_book: Rulebook, scope: Scope
) -> tuple[list[Violation], list[str]]:
    """Find the violations in the change that the earlier checks would report, and today's do not."""
    errors = {check.id for check in altered if not check.reminds}
    if not errors:
        return [], []
    then, now = (
        judge_change(Rulebook(catalog, scope.cache).only(errors), scope.change)
        for catalog in (old_book.catalog, scope.catalog)
    )
    reported = {(each.check_id, each.path, each.line) for each in now.found}
    missed = [each for each in then.found if (each.check_id, each.path, each.line) not in reported]
    shown = scope.registry.shown
    notes = [note for note in then.notes if note not in now.notes]
    notes += [file.note(shown) for file in then.unchecked if file not in now.unchecked]
    return missed, [f"before this change, {note}" for note in notes]


def _is_kept(old: Check, old_book: Rulebook, new_book: Rulebook) -> bool:
    """Whether a check still looks for the same thing, in the same files or more. It may have moved."""
    new = new_book.with_id(old.id)
    if new is None:
        return False
    newly_shared = set(_shared_roots(new_book)) - set(_shared_roots(old_book))
    for copy in old.copies:
        alike = [other for other in new.copies if _meaning(other) == _meaning(copy)]
        if not alike:
            return False
        reach = [each for other in alike for each in _reach(other)]
        for pattern, excluded in _reach(copy):
            if not any(_includes(wider, pattern) and fewer <= excluded for wider, fewer in reach):
                return False
            if any(map(pattern.may_match_below, newly_shared)):  # no check judges a shared slice
                return False
    return True


def _shared_roots(rulebook: Rulebook) -> list[str]:
    registry = rulebook.registry
    return [slice_.root for slice_ in registry.slices if slice_ not in registry.own_slices]


def _meaning(copy: Copy) -> object:
    document, definition = copy
    only_within = definition.base if document.shared else ""
    return definition.digest, definition.criterion, definition.files, only_within


def _reach(copy: Copy) -> Iterator[tuple[Pattern, set[Pattern]]]:
    """Yield each glob of the document with its exclusions, however they are written."""
    if copy.definition.subject in ("command", "named file"):
        return
    globs = copy.document.globs
    for pattern in globs.includes:
        yield _bare(pattern), {_bare(each) for each in globs.excludes if each.group == pattern.group}


def _bare(pattern: Pattern) -> Pattern:
    return pattern._replace(typed="", anchor="", group=0)


def _includes(wider: Pattern, pattern: Pattern) -> bool:
    is_above = wider.rest in EVERYTHING_BELOW and paths.is_within(pattern.prefix, wider.prefix)
    return wider == pattern or is_above


def _settings_of(check: Check | None, rulebook: Rulebook) -> dict[str, object]:
    """Give a check's keys, and the files that its documents govern, from the project's root."""
    if check is None:
        return {}
    settings: dict[str, object] = json.loads(check.first.definition.written)
    del settings["id"]

    def shown(pattern: Pattern) -> str:
        return rulebook.registry.shown("/".join([pattern.prefix, *pattern.rest]))

    globs = []
    for copy in check.copies:
        for pattern, excluded in _reach(copy):
            globs += [shown(pattern), *(f"!{shown(each)}" for each in sorted(excluded))]
            globs += [
                f"!{rulebook.registry.shown(root)}"
                for root in _shared_roots(rulebook)
                if pattern.may_match_below(root)
            ]
    if globs:
        settings[GOVERNS] = list(dict.fromkeys(globs))
    return settings


def _listed(settings: dict[str, object], keys: list[str]) -> str:
    pairs = [f"{key}: {json.dumps(settings[key], ensure_ascii=False)}" for key in keys if key in settings]
    return ", ".join(pairs)
