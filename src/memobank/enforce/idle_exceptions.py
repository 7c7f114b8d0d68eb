"""Exception comments that allow nothing. Whoever reads one would think that it does."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from memobank.base import paths
from memobank.base.findings import AllowedViolation, first_notes
from memobank.documents.source_code import PROSE_ENDINGS
from memobank.enforce.occurrences import KEYWORD, Allowance, allowances_in
from memobank.enforce.rulebook import Rulebook
from memobank.enforce.scanning import Version, is_scanned, scan, text_of
from memobank.git.change import Change

UP_TO_THE_ID = r"memobank:[ \t]*+allow[ \t]++[\w.-]++"

Comments = Mapping[str, Sequence[Allowance]]  # by path


def comments_in(path: str, data: bytes | None) -> tuple[Allowance, ...]:
    """List a file's exception comments, even those with no reason. In prose, they are just examples."""
    if not data or KEYWORD.encode() not in data:
        return ()
    if paths.extension(path) in PROSE_ENDINGS or not is_scanned(path, data):
        return ()
    text = "\n".join("" if _is_quoted(line) else line for line in text_of(data).split("\n"))
    whole = {(each.line, each.check_id): each for each in allowances_in(text)}
    begun = allowances_in(re.sub(UP_TO_THE_ID, r"\g<0>: any reason", text))
    return tuple(whole.get((each.line, each.check_id), each._replace(reason="")) for each in begun)


def _is_quoted(line: str) -> bool:
    """A test or a message may hold such a comment as text."""
    before, keyword, _ = line.partition(KEYWORD)
    return bool(keyword) and any(before.count(quote) % 2 for quote in '"`')


def idle_in_change(rulebook: Rulebook, change: Change) -> list[str]:
    """Name the idle comments that a change adds."""
    comments = {}
    old: set[tuple[str, Allowance]] = set()
    allowed = []
    for path, file in change.files.items():
        checks = rulebook.covering(path, "files", "named file")
        data = change.read(path, file.new) if checks and not file.is_symlink else None
        now = comments_in(path, data)
        if not now:
            continue

        origin = change.origin_of(file)
        before = comments_in(path, change.read(origin.path, origin.old)) if origin else ()
        new = Counter((each.check_id, each.reason) for each in now)
        new -= Counter((each.check_id, each.reason) for each in before)
        old.update((path, each) for each in now if (each.check_id, each.reason) not in new)
        comments[path] = now

        named = [check for check in checks if any(check.id == check_id for check_id, _ in new)]
        found = scan(Version(path, data, named))
        for check in named:
            allowed += [
                check.exception(path, each.line, each.reason) for each in found.of(check) if each.reason
            ]
    return _notes(rulebook, [each for each in _unused(comments, allowed) if each not in old])


def idle_among(rulebook: Rulebook, comments: Comments, allowed: Sequence[AllowedViolation]) -> list[str]:
    """Name the comments that none of the `allowed` violations uses."""
    return _notes(rulebook, list(_unused(comments, allowed)))


def _unused(comments: Comments, allowed: Sequence[AllowedViolation]) -> Iterator[tuple[str, Allowance]]:
    """Pair each allowed violation with the nearest comment that has its reason, and give the rest."""
    free = {path: list(own) for path, own in comments.items()}
    for violation in allowed:
        own = [each for each in free.get(violation.path, ()) if each.check_id == violation.check_id]
        candidates = [each for each in own if each.reason == violation.reason]
        if candidates:
            free[violation.path].remove(min(candidates, key=lambda each: abs(each.line - violation.line)))
    return ((path, comment) for path in sorted(free) for comment in free[path])


def _notes(rulebook: Rulebook, unused: Sequence[tuple[str, Allowance]]) -> list[str]:
    @cache
    def known_ids() -> set[str]:
        everything = Rulebook(rulebook.catalog, rulebook.cache, with_drafts=True)
        return {check.id for check in everything.checks} | {fault.check.id for fault in everything.faults}

    notes = []
    for path, comment in unused:
        check = rulebook.with_id(comment.check_id)
        if check is None:
            # With no reason either, it may be a sentence about exceptions.
            if not comment.reason or comment.check_id in known_ids():
                continue
            why = "no check has that id; correct it, or remove the comment"
        elif not comment.reason:
            why = "it gives no reason; add `: REASON` after the id"
        elif check in rulebook.checks and check.subject not in ("change", "work"):
            why = "the check finds nothing there; move the comment, or remove it"
        else:
            continue  # the check was not run, or its comment was for an earlier change
        place = f"{rulebook.registry.shown(path)}:{comment.line}"
        notes.append(f"{place}: the exception to {comment.check_id} allows nothing, since {why}")
    return first_notes(notes, "more exceptions allow nothing")
