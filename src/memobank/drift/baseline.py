"""The files that a document governs: as they were reviewed, and as they are now.

The review's lock says what was reviewed. With no lock, we work it out from `last_reviewed` and git's history.
"""

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import EVERYTHING_BELOW, Globs, Pattern, compile_globs
from memobank.base.text import decode
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import DocumentText
from memobank.documents.document import OURS, Document
from memobank.documents.registry import Registry
from memobank.drift.differences import Blobs
from memobank.drift.history import DatedReview, find_dated_review, is_hidden_by_shallow_clone
from memobank.drift.inputs import Inputs, code_among, is_code
from memobank.drift.locks import Lock, lock_path, parse_lock, sides_of_conflict
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.history import Timelines, Tip
from memobank.git.snapshot import FrozenSnapshot, Snapshot

NOT_IN_GIT = "the document is not in a git repository, so it has no history; run `git init`"
HIDDEN_BY_SHALLOW_CLONE = (
    "this shallow clone hides the history since its review; run `git fetch --unshallow`"
    " (in GitHub Actions: fetch-depth: 0), or commit a review lock"
)


class UnknownBaselineError(Exception):
    """We cannot tell what was reviewed. The message says why, and what to do."""


class Baseline(NamedTuple):
    reviewed: Blobs
    current: Blobs
    unknown: str = ""  # why we cannot tell what was reviewed; `reviewed` is then what little we know


class LastReview(NamedTuple):
    lock: Lock | None
    unknown: str  # why the document's date or lock cannot be used
    can_go_stale: bool


def last_review(inputs: Inputs) -> LastReview:
    lock = None
    unknown = ""
    try:
        lock = lock_in_force(inputs)
    except UnknownBaselineError as error:
        unknown = str(error)

    # Another tool's rule file is usually a broad style guide. It goes stale only once someone reviews it.
    was_reviewed = lock is not None or (inputs.lock is not None and bool(unknown))
    return LastReview(lock, unknown, can_go_stale=was_reviewed or not inputs.text.document.is_rule_file)


def find_baseline(inputs: Inputs, lock: Lock | None, unknown: str) -> Baseline:
    """`unknown` says why the document's date or lock cannot be used, if that is so."""
    document = inputs.text.document
    registry = inputs.text.registry
    if lock:
        current = governed_blobs(document, registry, inputs.files)
        # An earlier release may have pinned a file that is now read as a document.
        pinned = dict(lock.files)
        for path in lock.files.keys() - current.keys():
            if not is_code(path, registry):
                del pinned[path]
        return Baseline(pinned, current)

    # Listing every version is slow. With no date and one repository, one commit has all that was reviewed.
    needs_timelines = document.last_reviewed or len(inputs.files.checkouts) > 1
    timelines = governed_timelines(document, registry, inputs.files) if needs_timelines else None
    current = current_blobs(timelines) if timelines else governed_blobs(document, registry, inputs.files)
    if unknown and inputs.lock and not document.date_fault:
        reviewed = _reviewed_by_either_side(inputs.lock.data, document.bases[0], current)
        if reviewed is not None:
            return Baseline(reviewed, current, unknown)
    if unknown or not document.globs.includes:
        return Baseline(current, current, unknown)
    try:
        return Baseline(_reviewed_by_date(inputs, current, timelines), current)
    except UnknownBaselineError as error:
        return Baseline(current, current, str(error))


def lock_in_force(inputs: Inputs) -> Lock | None:
    """Give the lock that belongs to the document's date. One with another date is ignored."""
    document = inputs.text.document
    if document.date_fault:
        raise UnknownBaselineError(document.date_fault)
    if inputs.lock is None:
        return None

    try:
        lock = parse_lock(inputs.lock.data, document.bases[0])
    except MemobankError as error:
        shown = inputs.text.registry.shown(lock_path(document))
        raise UnknownBaselineError(
            f"the lock {shown} is unreadable: {error}; check the document, then review it again"
        ) from None
    return lock if lock.last_reviewed == document.last_reviewed else None


def governed_blobs(document: Document, registry: Registry, snapshot: Snapshot) -> dict[str, str]:
    """Give the blob of each file of code that the document governs."""
    if document.governs_citations:
        return current_blobs(governed_timelines(document, registry, snapshot))

    blobs: dict[str, str] = {}
    globs = document.globs
    for pattern in _outermost(globs):
        committed = snapshot.committed_blobs(pattern.prefix, pattern.literal_piece())
        blobs |= {
            path: committed[path] for path in _governed_code(pattern.select(committed), globs, registry)
        }
        for path in _governed_code(pattern.select(snapshot.pending_below(pattern.prefix)), globs, registry):
            blobs.pop(path, None)
            if blob := snapshot.pending_blob(path):
                blobs[path] = blob
    return blobs


def governed_timelines(document: Document, registry: Registry, snapshot: Snapshot) -> Timelines:
    """List the versions of each file of code that the document governs, or would if it were still there."""
    timelines: Timelines = {}
    globs = document.globs
    for pattern in globs.includes if document.governs_citations else _outermost(globs):
        prefix = pattern.prefix
        if document.governs_citations:  # it governs the files that it cites, and not the folders
            committed = {prefix: snapshot.committed_timeline(prefix)}
            matching = [prefix]
        else:
            committed = snapshot.committed(prefix)
            matching = pattern.select(committed.keys() | snapshot.pending_below(prefix))
        for path in _governed_code(matching, globs, registry):
            versions = snapshot.with_pending(path, committed.get(path, []))
            if versions:
                timelines[path] = versions
    return timelines


def _outermost(globs: Globs) -> list[Pattern]:
    """Leave out the patterns that start inside a folder which another one takes whole."""
    whole = {pattern.prefix for pattern in globs.includes if pattern.rest in EVERYTHING_BELOW}
    return [each for each in globs.includes if whole.isdisjoint(paths.lineage(paths.parent(each.prefix)))]


def _governed_code(matching: list[str], globs: Globs, registry: Registry) -> list[str]:
    """The paths in `matching` already fit an include, so only the excludes are left to apply."""
    return code_among(filter(globs.matches, matching) if globs.excludes else matching, registry)


def current_blobs(timelines: Timelines) -> dict[str, str]:
    blobs = {}
    for path, versions in timelines.items():
        blob = versions[-1].blob
        if blob:
            blobs[path] = blob
    return blobs


def _reviewed_by_date(inputs: Inputs, current: Blobs, timelines: Timelines | None) -> Blobs:
    document = inputs.text.document
    checkouts = inputs.files.checkouts
    own = checkouts.holding(document.path)
    if own is None:
        raise UnknownBaselineError(NOT_IN_GIT)

    review = find_dated_review(inputs, own)
    governed: set[Checkout] = set()
    for prefix in document.globs.prefixes():
        governed.update(checkouts.reaching(prefix))
    if any(is_hidden_by_shallow_clone(review, own, checkout) for checkout in governed):
        raise UnknownBaselineError(HIDDEN_BY_SHALLOW_CLONE)

    if timelines is not None:
        reviewed = _reviewed_blobs(review, timelines, checkouts)
    elif review.commit == inputs.files.pending_commit(own):
        reviewed = dict(current)
    else:
        tip = Tip(review.commit.number, review.commit.id)
        then = FrozenSnapshot(checkouts, [tip], {}, inputs.files.today)
        reviewed = inputs.contents.cache.call(_governed_then, inputs.text, then, about=document.path)
    was_edited = review.path != document.path or review.blob != document.blob
    if was_edited and document.source == OURS and current.keys() - reviewed.keys():
        # The new files may come from a folder that moved together with its glob.
        left_behind = _files_gone_from_earlier_globs(review, inputs)
        reviewed.update(_reviewed_blobs(review, left_behind, checkouts))
    return reviewed


def _governed_then(text: DocumentText, then: FrozenSnapshot) -> dict[str, str]:
    return governed_blobs(text.document, text.registry, then)


def _reviewed_blobs(review: DatedReview, timelines: Timelines, checkouts: Checkouts) -> dict[str, str]:
    has_one_repository = len(checkouts) == 1
    reviewed = {}
    for path, versions in timelines.items():
        holder = None if has_one_repository else checkouts.holding(path)
        blob = review.reviewed_blob(versions, holder.top if holder else review.repository)
        if blob:
            reviewed[path] = blob
    return reviewed


def _files_gone_from_earlier_globs(review: DatedReview, inputs: Inputs) -> Timelines:
    earlier = _globs_at_review(review, inputs)
    gone: Timelines = {}
    for prefix in earlier.prefixes():
        for path, versions in inputs.files.committed(prefix).items():
            is_governed = inputs.text.document.globs.matches(path) and is_code(path, inputs.text.registry)
            if not is_governed and earlier.matches(path) and not inputs.files.blob(path):
                gone[path] = versions
    return gone


def _globs_at_review(review: DatedReview, inputs: Inputs) -> Globs:
    """What the document governed when it got its date, starting from where its slice then lay."""
    from memobank.documents.header import header_of

    document = inputs.text.document
    root = document.bases[0]
    place_in_slice = document.path.removeprefix(root)
    if review.path.endswith(place_in_slice):
        root = review.path.removesuffix(place_in_slice)

    header = header_of(inputs.contents.read(review.path, review.blob) or b"")
    try:
        return compile_globs(root, header.items("applies_to"))
    except MemobankError:
        return Globs()


def _reviewed_by_either_side(data: bytes, root: str, current: Blobs) -> Blobs | None:
    """Read a lock with a merge conflict. A file is reviewed if one side saw it as it is now.

    The result is None if a side is unreadable.
    """
    try:
        ours, theirs = [parse_lock(side.encode(), root).files for side in sides_of_conflict(decode(data))]
    except MemobankError:
        return None

    reviewed = {}
    for path in ours.keys() | theirs.keys():
        seen = (ours.get(path), theirs.get(path))
        blob = current.get(path) if current.get(path) in seen else seen[0] or seen[1]
        if blob:
            reviewed[path] = blob
    return reviewed
