"""Comparing what a document governs and cites now with what was reviewed.

MERGED What two branches have reviewed, read from a lock that holds their merge conflict.
"""

from memobank.base.errors import MemobankError
from memobank.base.text import decode
from memobank.drift.baseline import (
    Baseline,
    UnknownBaselineError,
    current_blobs,
    governed_timelines,
    lock_in_force,
    reviewed_by_date,
)
from memobank.drift.cited_names import cited_evidence, lost_citations
from memobank.drift.differences import Blobs, differing_files, real_changes
from memobank.drift.inputs import Inputs, is_code
from memobank.drift.locks import Lock, parse_lock
from memobank.drift.references import dead_globs, lost_anchors, lost_paths
from memobank.drift.scripts import lost_scripts
from memobank.drift.unreviewed_names import lost_since_edit, only_checkout
from memobank.drift.verdict import Examination

OURS, ANCESTOR, THEIRS, END = "<" * 7, "|" * 7, "=" * 7, ">" * 7


def examine(inputs: Inputs) -> Examination:
    """Examine one document. The result depends on `inputs` alone."""
    document = inputs.text.document
    contents = inputs.contents

    lock = None
    unknown = ""
    try:
        lock = lock_in_force(inputs)
    except UnknownBaselineError as error:
        unknown = str(error)

    # Another tool's rule file is usually a broad style guide. It goes stale only once someone reviews it.
    was_reviewed = lock is not None or (inputs.lock is not None and bool(unknown))
    can_go_stale = was_reviewed or not document.is_rule_file
    baseline = Baseline(reviewed={}, current={})
    lost_names = []
    if can_go_stale:
        baseline = _baseline(inputs, lock, unknown)
    elif document.maybe_cited_names and inputs.checks_every_name:
        checkout = None if unknown else only_checkout(inputs)
        if checkout:
            lost_names = lost_since_edit(inputs, checkout)
        else:
            baseline = _baseline(inputs, lock, unknown)

    differing = differing_files(baseline.reviewed, baseline.current)
    changes = real_changes(differing, document.globs, contents) if can_go_stale else []
    evidence = cited_evidence(inputs.text, changes, contents)

    suspects = lost_paths(inputs, lock)
    suspects += lost_names or lost_citations(inputs.text, differing, contents)
    suspects += lost_scripts(inputs)
    suspects += lost_anchors(inputs, baseline)
    if not baseline.current:
        suspects += dead_globs(inputs, lock)
    suspects.sort(key=lambda suspect: suspect.line)

    return Examination(
        changes=tuple(changes),
        evidence=evidence,
        suspects=tuple(suspects),
        unknown=baseline.unknown if can_go_stale else "",
        can_go_stale=can_go_stale,
        unlike_lock=tuple(differing) if lock else (),
    )


def _baseline(inputs: Inputs, lock: Lock | None, unknown: str) -> Baseline:
    document = inputs.text.document
    registry = inputs.text.registry
    timelines = governed_timelines(document, registry, inputs.files)
    current = current_blobs(timelines)
    if lock:
        # An earlier release may have pinned a file that is now read as a document.
        pinned = {
            path: blob for path, blob in lock.files.items() if path in current or is_code(path, registry)
        }
        return Baseline(pinned, current)
    if unknown and inputs.lock and not document.date_fault:
        reviewed = reviewed_by_either_side(inputs.lock.data, document.bases[0], current)
        if reviewed is not None:
            return Baseline(reviewed, current, unknown)
    if unknown or not document.globs.includes:
        return Baseline(current, current, unknown)
    try:
        return Baseline(reviewed_by_date(inputs, timelines), current)
    except UnknownBaselineError as error:
        return Baseline(current, current, str(error))


def reviewed_by_either_side(data: bytes, root: str, current: Blobs) -> Blobs | None:
    """A file is reviewed if one side saw it as it is now. The result is None if a side is unreadable."""
    try:
        ours, theirs = [parse_lock(side.encode(), root).files for side in _sides(decode(data))]
    except MemobankError:
        return None

    reviewed = {}
    for path in ours.keys() | theirs.keys():
        seen = (ours.get(path), theirs.get(path))
        blob = current.get(path) if current.get(path) in seen else seen[0] or seen[1]
        if blob:
            reviewed[path] = blob
    return reviewed


def _sides(text: str) -> tuple[str, str]:
    ours = []
    theirs = []
    part = END
    for line in text.split("\n"):
        if line.startswith((OURS, ANCESTOR, THEIRS, END)):
            part = line[: len(END)]
            continue
        if part in (OURS, END):
            ours.append(line)
        if part in (THEIRS, END):
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)
