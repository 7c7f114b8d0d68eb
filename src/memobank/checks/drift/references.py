"""The paths, anchors and globs of a document that seem to lead nowhere any more."""

from memobank.checks.drift.baseline import Baseline
from memobank.checks.drift.contents import Contents
from memobank.checks.drift.dated_review import current_text
from memobank.checks.drift.differences import declared_forms, mentions
from memobank.checks.drift.inputs import Inputs
from memobank.checks.drift.locks import Lock
from memobank.git.snapshot import Snapshot
from memobank.model.finding import Reference
from memobank.support import paths
from memobank.support.globs import Globs


def lost_paths(inputs: Inputs, lock: Lock | None) -> list[Reference]:
    """Find the cited paths that git once tracked and that are gone. One that never existed is an example."""
    snapshot = inputs.files
    gone = {path for path in inputs.text.document.maybe_cited_paths if _is_gone(path, snapshot, lock)}
    if not gone:
        return []

    references = []
    for citation in inputs.text.citations():
        gone_targets = [target for target in citation.targets if target in gone]
        if gone_targets and not any(_exists(target, snapshot) for target in citation.targets):
            references.append(Reference("path", citation.line, citation.text, gone_targets[0]))
    return references


def lost_anchors(inputs: Inputs, baseline: Baseline) -> list[Reference]:
    """Find the anchors whose declaration is in none of their files."""
    references = []
    for pattern in inputs.text.document.globs.includes:
        if not pattern.anchor:
            continue
        files = [path for path in baseline.current if pattern.matches(path)]
        if any(_has_anchor(path, pattern.anchor, baseline, inputs.contents) for path in files):
            continue
        if files or any(map(pattern.matches, inputs.files.files_ever_below(pattern.prefix))):
            line = _line_of_glob(pattern.typed, inputs)
            references.append(Reference("anchor", line, pattern.anchor, pattern.prefix))
    return references


def dead_globs(inputs: Inputs, lock: Lock | None) -> list[Reference]:
    """If the globs once matched a file and now match none, give each of them."""
    document = inputs.text.document
    if document.status != "active" or document.always or document.governs_citations:
        return []

    globs = document.globs
    for prefix in globs.prefixes():
        if any(map(globs.matches, inputs.files.files_below(prefix))):
            return []

    former_match = _former_match(globs, inputs.files, lock)
    if former_match is None:
        return []
    written = dict.fromkeys(pattern.typed for pattern in globs.includes)
    return [Reference("glob", _line_of_glob(glob, inputs), glob, former_match) for glob in written]


def _exists(path: str, snapshot: Snapshot) -> bool:
    return any(snapshot.files_below(path))


def _is_gone(path: str, snapshot: Snapshot, lock: Lock | None) -> bool:
    if not snapshot.checkouts.holding(path) or _exists(path, snapshot):
        return False
    if any(snapshot.files_ever_below(path)):
        return True
    # A shallow clone or a squash may have lost the commit that had it.
    return lock is not None and any(paths.is_within(pinned, path) for pinned in lock.files)


def _has_anchor(path: str, name: str, baseline: Baseline, contents: Contents) -> bool:
    forms = declared_forms(path, baseline.current[path], name, contents)
    if forms is None or forms:
        return True  # a file that we cannot parse gets the benefit of the doubt
    # A name that we never saw declared, as in `exports.sign = ...`, counts while the file holds it.
    if not mentions(path, baseline.current[path], name, contents):
        return False
    return not declared_forms(path, baseline.reviewed.get(path), name, contents)


def _former_match(globs: Globs, snapshot: Snapshot, lock: Lock | None) -> str | None:
    for prefix in globs.prefixes():
        for path in snapshot.files_ever_below(prefix):
            if globs.matches(path):
                return path
    for path in lock.files if lock else ():
        if globs.matches(path):
            return path
    return None


def _line_of_glob(glob: str, inputs: Inputs) -> int:
    lines = (current_text(inputs) or b"").splitlines()
    for number, line in enumerate(lines[: inputs.text.content().body_line], 1):
        if glob.encode() in line:
            return number
    return 1
