"""Verdicts in words, and the notes on what drift could not check."""

from collections.abc import Sequence

from memobank.base import paths
from memobank.base.findings import Detail, DriftFacts, Evidence, Finding, Reference, Step, Touch
from memobank.base.text import one_line, shell_command
from memobank.documents.markdown import IGNORE_MARKER
from memobank.documents.registry import Registry
from memobank.drift.judge import Judge
from memobank.drift.verdict import Verdict
from memobank.scope import Scope

FILES_IN_MESSAGE = 20
SHORT_ID = 8
CHANGE_WORDS = {
    "removed": "which was removed from",
    "signature": "whose signature changed at",
    "declaration": "whose code changed at",
    "use": "which stands on a changed line at",
}

SHALLOW_CLONE = (
    "this clone is shallow, so a reference that broke before its oldest commit goes unseen;"
    " run `git fetch --unshallow`"
)


def finding_of(verdict: Verdict, judge: Judge) -> Finding:
    document = verdict.document
    registry = judge.catalog.registry
    broken = tuple(_with_new_place(reference, judge) for reference in verdict.broken)
    changed = tuple(change.path for change in verdict.changes)

    message = f"{document.id} is {verdict.state}"
    if changed:
        message += f": {summary_of_changed([registry.shown(path) for path in changed], FILES_IN_MESSAGE)}"
    facts = DriftFacts(
        document.id,
        verdict.state,
        document.last_reviewed,
        changed,
        broken,
        verdict.evidence,
        verdict.touched,
        verdict.is_expired,
    )
    details = tuple(_details(verdict, broken, judge))
    steps = steps_for([facts], registry.shown(document.path))
    return Finding("warning", verdict.state, document.path, None, message, details, steps, facts=facts)


def steps_for(documents: Sequence[DriftFacts], where: str, has_seen_diff: bool = False) -> tuple[Step, ...]:
    """List what makes these documents fresh, each step once. `where` names them in a sentence.

    The review comes last, since it refuses a broken document.
    """
    broken = [reference for facts in documents for reference in facts.broken]
    stale = [facts.document_id for facts in documents if facts.changed]
    steps = []
    if any(reference.moved_to for reference in broken):
        steps.append(Step("follow the files that moved", "memobank fix"))
    if not all(reference.moved_to for reference in broken):
        ignore = f"if a line of its body is an example or notes a removal, add {IGNORE_MARKER} to it"
        steps.append(Step(f"edit {where}; {ignore}"))
    if any(facts.is_expired for facts in documents):
        steps.append(Step(f"bring {where} up to date, and set a later `valid_until` or remove that key"))
    if stale and not has_seen_diff:
        steps.append(Step("see the change beside its rules", review_command(*stale)))
    if stale:
        steps.append(Step("once the rules and the code agree", review_command(*stale, options=())))
    return tuple(steps)


def summary_of_changed(names: Sequence[str], limit: int) -> str:
    """For example "4 changed: a.py, b.py, ..."."""
    listed = [one_line(name) for name in names[:limit]]
    if len(names) > limit:
        listed.append("...")
    return f"{len(names):,} changed: {', '.join(listed)}"


def review_command(*document_ids: str, options: Sequence[str] = ("--diff",)) -> str:
    """By default, the command that shows what has changed. Plain `review` silences the warning."""
    if any(id.startswith("-") for id in document_ids):
        return shell_command(["memobank", "review", *options, "--", *document_ids])
    return shell_command(["memobank", "review", *document_ids, *options])


def _with_new_place(reference: Reference, judge: Judge) -> Reference:
    if reference.kind not in ("path", "glob"):
        return reference
    from memobank.git import moves

    return reference._replace(moved_to=moves.moved_to(reference.path, judge.snapshot))


def _details(verdict: Verdict, broken: Sequence[Reference], judge: Judge) -> list[Detail]:
    """The broken references come first."""
    registry = judge.catalog.registry
    # The first touch of a name is that of its firmest rule, which is the one that is quoted.
    changes: dict[str, Touch | Evidence] = {}
    for touch in verdict.touched:
        changes.setdefault(touch.name, touch)
    for evidence in verdict.evidence:
        changes.setdefault(evidence.name, evidence)

    details = []
    for reference in broken:
        words = _broken_in_words(reference, judge)
        change = changes.get(reference.text)
        if change and change.kind == "removed":
            words += f"; it was removed from {_place_of(change, registry)}"
        details.append(Detail(reference.line, words))
    broken_names = {reference.text for reference in broken}
    details += [_change_detail(each, registry) for name, each in changes.items() if name not in broken_names]

    if verdict.is_expired:
        line = judge.catalog.content(verdict.document).key_lines.get("valid_until", 1)
        details.append(Detail(line, f"`valid_until` ({verdict.document.valid_until}) has passed"))
    if verdict.unknown:
        details.append(Detail(1, verdict.unknown))
    return details


def _broken_in_words(reference: Reference, judge: Judge) -> str:
    registry = judge.catalog.registry
    line = f"line {reference.line}"
    text = f"`{reference.text}`"
    old_place = registry.shown(reference.path)
    new_place = registry.shown(reference.moved_to) if reference.moved_to else None

    if reference.kind == "path" and new_place:
        return f"{line} cites {text}, which moved to {new_place}"
    if reference.kind == "path":
        return f"{line} cites {text}, which is gone{_since_when(reference.path, judge)}"
    if reference.kind == "name":
        return f"{line} cites {text}, which no source file holds any more"
    if reference.kind == "script":
        return f"{line} cites {text}, which {old_place} no longer defines"
    if reference.kind == "anchor":
        return f"{line} anchors on {text}, which {old_place} does not declare"

    words = f"{line} governs {text}, which matches no file any more"
    if new_place:
        words += f" ({old_place} moved to {new_place})"
    return words


def _since_when(path: str, judge: Judge) -> str:
    """The result is empty if no commit of this branch has removed the path."""
    last_versions = [versions[-1] for versions in judge.snapshot.committed(path).values() if versions]
    if not last_versions or any(version.blob for version in last_versions):
        return ""
    commit = max(version.commit for version in last_versions)
    return f" (since {commit.committed}, commit {commit.id[:SHORT_ID]})"


def _change_detail(change: Touch | Evidence, registry: Registry) -> Detail:
    line = change.line if isinstance(change, Touch) else change.document_line
    member = f" and so `{change.member}`," if isinstance(change, Touch) and change.member else ""
    what = f"{CHANGE_WORDS[change.kind]} {_place_of(change, registry)}"
    return Detail(line, f"line {line} cites `{change.name}`,{member} {what}")


def _place_of(change: Touch | Evidence, registry: Registry) -> str:
    return f"{registry.shown(change.path)}:{change.code_line if isinstance(change, Touch) else change.line}"


def blind_spot_notes(scope: Scope) -> list[str]:
    """Say what could not be checked, so that it never passes for fresh."""
    notes = []
    for fault in scope.catalog.faults:
        if fault.path not in scope.catalog and scope.includes(fault.path):
            notes.append(f"{scope.registry.shown(fault.path)} was not checked: {fault.message}")

    checkouts = [each for each in scope.snapshot.checkouts if not scope.registry.is_shared(each.top)]
    if scope.is_everything and any(checkout.history.cut_off for checkout in checkouts):
        notes.append(SHALLOW_CLONE)

    for root in _submodules_that_are_not_slices(scope):
        for document in scope.catalog.in_force():
            if document.covers and document.globs.may_match_below(root):
                notes.append(
                    f"{document.id} governs files in the submodule {scope.registry.shown(root)}, which"
                    " were not checked; make it a slice in the registry, or exclude it with a `!` glob"
                )
                break
    return notes


def _submodules_that_are_not_slices(scope: Scope) -> list[str]:
    roots = []
    for checkout in scope.snapshot.checkouts:
        for root in checkout.submodules:
            holds_a_slice = any(paths.is_within(slice_.root, root) for slice_ in scope.registry.slices)
            is_in_scope = scope.is_everything or root in scope.change.submodules
            if is_in_scope and not holds_a_slice:
                roots.append(root)
    return roots
