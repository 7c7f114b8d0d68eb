"""Which specs has the code left behind?"""

import re
from collections.abc import Iterator
from contextlib import ExitStack

from memobank.checks.judge import Judge
from memobank.checks.scope import Scope, require_git
from memobank.checks.states import WORST_FIRST, Judged, confirm
from memobank.checks.verdict import Sighting, Suspect
from memobank.corpus.island import Island
from memobank.corpus.markdown import IGNORE_MARKER
from memobank.git.history import start_reading
from memobank.git.submodules import submodule_roots
from memobank.model.replies import Detail, DriftEntry, DriftReport, Reference
from memobank.support import paths, progress

SIGHTING_WORDS = {
    "signature": "whose signature changed at",
    "declaration": "whose declaration changed at",
    "use": "which stands on a changed line at",
}


def drift(scope: Scope) -> DriftReport:
    require_git(scope.workspace)
    if scope.changes is None:
        judged = judge_all(scope)
        checked, news = len(judged), None
    else:
        from memobank.checks.this_change import judge_change

        checked, judged, news = judge_change(scope, scope.changes)
    findings = [finding(each, scope) for each in worst_first(judged)]
    if news is not None:
        for found in findings:
            found["news"] = found["path"] in news
    return {"checked": checked, "findings": findings, "notes": scope.notes + blind_spots(scope)}


def judge_all(scope: Scope) -> list[Judged]:
    for checkout in scope.snapshot.checkouts:
        start_reading(checkout.repo, scope.workspace.cache)
    judge = Judge(scope.workspace, scope.catalog, scope.snapshot)
    live = [document for document in scope.catalog if document.is_live]
    with ExitStack() as stack:
        for checkout in scope.snapshot.checkouts:
            stack.enter_context(checkout.history.asked_in_bulk())
        tracked = progress.track(live, "checking documents", len(live))
        judged = [Judged(document, judge.verdict(document)) for document in tracked]
    return confirm(judged, scope.workspace, scope.snapshot)


def worst_first(judged: list[Judged]) -> list[Judged]:
    """Without the fresh ones. Stale documents rank by their evidence, then by the size of the change."""

    def rank(each: Judged) -> tuple[int, int, int, int, str]:
        sightings = each.verdict.sightings
        declarations = sum(sighting.kind != "use" for sighting in sightings)
        size = sum(change.size for change in each.verdict.changes)
        return WORST_FIRST.index(each.state), -declarations, -len(sightings), -size, each.document.id

    return sorted((each for each in judged if each.state != "fresh"), key=rank)


def finding(judged: Judged, scope: Scope) -> DriftEntry:
    (document, verdict), island = judged, scope.workspace.island
    references = [_reference(suspect, scope) for suspect in verdict.suspects]
    details: list[Detail] = [
        {"line": suspect.line, "message": _broken_words(suspect, reference, island)}
        for suspect, reference in zip(verdict.suspects, references, strict=True)
    ]
    broken_names = {suspect.text for suspect in verdict.suspects}
    details += [_sighting_detail(s, island) for s in verdict.sightings if s.name not in broken_names]
    if judged.is_expired:
        line = scope.catalog.content(document).key_lines.get("valid_until", 1)
        details.append({"line": line, "message": f"`valid_until` ({document.valid_until}) has passed"})
    if verdict.unknown:
        details.append({"line": 1, "message": verdict.unknown})
    return {
        "id": document.id,
        "path": island.shown(document.path),
        "state": judged.state,
        "last_reviewed": document.last_reviewed,
        "changed": [island.shown(change.path) for change in verdict.changes],
        "references": references,
        "evidence": [
            {"name": s.name, "doc_line": s.doc_line, "path": island.shown(s.path), "line": s.line}
            for s in verdict.sightings
        ],
        "details": details,
    }


def next_step(finding: DriftEntry) -> str:
    id = finding["id"]
    review = "memobank review " + (id if re.fullmatch(r"[\w./-]+", id) else repr(id))
    return {
        "broken": f"edit {finding['path']}; if a line of its body is an example or notes a removal,"
        f" add {IGNORE_MARKER} to it",
        "stale": f"check it, then: {review}",
        "expired": f"update {finding['path']} and its `valid_until`, or retire it",
    }.get(finding["state"], "")


def _reference(suspect: Suspect, scope: Scope) -> Reference:
    reference: Reference = {"line": suspect.line, "text": suspect.text}
    if suspect.kind in ("path", "globs"):
        from memobank.checks.moves import moved_to

        if target := moved_to(suspect.path, scope.snapshot):
            reference["moved_to"] = scope.workspace.island.shown(target)
    return reference


def _broken_words(suspect: Suspect, reference: Reference, island: Island) -> str:
    start, target = f"line {suspect.line}", reference.get("moved_to")
    if suspect.kind == "path":
        return f"{start} cites `{suspect.text}`, which {f'moved to {target}' if target else 'is gone'}"
    if suspect.kind == "name":
        return f"{start} cites `{suspect.text}`, which no source file holds any more"
    if suspect.kind == "anchor":
        return f"{start} anchors on `{suspect.text}`, which {island.shown(suspect.path)} does not declare"
    moved = f" ({island.shown(suspect.path)} moved to {target})" if target else ""
    return f"{start} governs `{suspect.text}`, which matches no file any more{moved}"


def _sighting_detail(sighting: Sighting, island: Island) -> Detail:
    place = f"{island.shown(sighting.path)}:{sighting.line}"
    message = f"line {sighting.doc_line} cites `{sighting.name}`, {SIGHTING_WORDS[sighting.kind]} {place}"
    return {"line": sighting.doc_line, "message": message}


def blind_spots(scope: Scope) -> list[str]:
    shown = scope.workspace.island.shown
    notes = [
        f"{shown(fault.path)} was not checked: {fault.message}"
        for fault in scope.catalog.faults
        if fault.path not in scope.catalog and (scope.changes is None or fault.path in scope.changes)
    ]
    if scope.changes is None and any(checkout.history.cut_off for checkout in scope.snapshot.checkouts):
        notes.append(
            "this clone is shallow, so a reference that broke before its oldest commit goes unseen;"
            " run `git fetch --unshallow`"
        )
    return notes + list(_unseen_submodules(scope))


def _unseen_submodules(scope: Scope) -> Iterator[str]:
    """Those that are no slice, and that a spec's globs reach into."""
    checkouts, island = scope.snapshot.checkouts, scope.workspace.island
    for checkout in (each for each in checkouts if each.has_submodules):
        roots = submodule_roots(checkout.top)
        unseen = [
            root for root in roots if not any(paths.is_within(home.root, root) for home in island.slices)
        ]
        for root in scope.touched_submodules(checkout, unseen):
            if reaching := [
                doc.id for doc in scope.catalog if doc.covers and doc.globs.may_match_below(root)
            ]:
                yield (
                    f"{reaching[0]} governs files in the submodule {island.shown(root)}, which"
                    " were not checked; make it a slice in the registry, or exclude it with a `!` glob"
                )
