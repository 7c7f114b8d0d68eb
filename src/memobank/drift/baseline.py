"""What was reviewed, for a document with no lock. It is worked out from its date and from history.

MERGED The files that a document governs: as they are now, and as they were reviewed.

MERGED Whether a path was already gone when a document was first written. Then it is no broken reference.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import Globs, compile_globs
from memobank.base.text import unix_line_ends
from memobank.documents.document import OURS, Document
from memobank.documents.registry import Registry
from memobank.drift.differences import Blobs
from memobank.drift.inputs import MARKDOWN_ENDINGS, Inputs, is_code
from memobank.drift.locks import Lock, lock_path, parse_lock
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.history import Commit, Timelines, Version
from memobank.git.renames import Renames
from memobank.git.snapshot import Snapshot, newest_blob

if TYPE_CHECKING:
    pass

NOT_IN_GIT = "the document is not in a git repository, so it has no history; run `git init`"
HIDDEN_BY_SHALLOW_CLONE = (
    "this shallow clone hides the history since its review; run `git fetch --unshallow`"
    " (in GitHub Actions: fetch-depth: 0), or commit a review lock"
)

PAGE_ENDINGS = (*MARKDOWN_ENDINGS, "mdc", "cursorrules")


class DatedReview(NamedTuple):
    """The commit that gave `last_reviewed` its value. With no date, it is the document's last commit."""

    day: str | None
    commit: Commit
    moved_forward: bool  # the commit replaced an earlier date
    repository: str  # the top of the working tree that holds the document
    path: str  # the document's path and blob in that commit
    blob: str

    def covers(self, commit: Commit, repository: str) -> bool:
        """Whether a change that was made in this commit has been reviewed."""
        is_same_repository = repository == self.repository
        if is_same_repository:
            is_not_later = commit.number <= self.commit.number
        else:
            is_not_later = commit.time <= self.commit.time
        if self.day is None:
            return is_not_later

        if commit.committed < self.day:
            return True
        if commit.authored <= self.day and is_not_later:
            return True  # it was rebased together with its review
        # It was squashed together with its review.
        return self.moved_forward and is_same_repository and commit.number == self.commit.number

    def reviewed_blob(self, versions: list[Version], repository: str) -> str | None:
        """Find the newest version of a file that has been reviewed."""
        for version in reversed(versions):
            if self.covers(version.commit, repository):
                return version.blob
        return None


def find_dated_review(inputs: Inputs, checkout: Checkout) -> DatedReview:
    """Walk back through the document's versions for as long as they have today's `last_reviewed`."""
    document = inputs.text.document
    day = document.last_reviewed
    uncommitted = inputs.files.pending_commit(checkout)
    review = DatedReview(day, uncommitted, False, checkout.top, document.path, document.blob)

    for path, version in DocumentHistory(inputs, checkout).newest_first():
        assert version.blob
        if version.blob != document.blob:
            old = inputs.contents.read(path, version.blob)
            if day is None and not _is_same_text(old, inputs.text.raw()):
                break
            old_day = _date_in(old) if day else None
            if day and old_day != day:
                return review._replace(moved_forward=old_day is not None and old_day < day)

        review = review._replace(commit=version.commit, path=path, blob=version.blob)
        if day is None:
            break
    return review


def is_hidden_by_shallow_clone(review: DatedReview, own: Checkout, governed: Checkout) -> bool:
    """Whether the repository `governed` lacks commits that the review may not cover."""
    oldest = governed.history.cut_off
    if oldest is None:
        return False
    if review.day and oldest.committed < review.day:
        return False
    return review.commit == own.history.cut_off or not review.covers(oldest, governed.top)


def globs_at_review(review: DatedReview, inputs: Inputs) -> Globs:
    """What the document governed when it got its date, starting from where its slice then lay."""
    document = inputs.text.document
    root = document.bases[0]
    place_in_slice = document.path.removeprefix(root)
    if review.path.endswith(place_in_slice):
        root = review.path.removesuffix(place_in_slice)

    from memobank.documents.header import header_of

    header = header_of(inputs.contents.read(review.path, review.blob) or b"")
    try:
        return compile_globs(root, header.items("applies_to"))
    except MemobankError:
        return Globs()


class DocumentHistory:
    def __init__(self, inputs: Inputs, checkout: Checkout) -> None:
        self._inputs = inputs
        self._checkout = checkout

    def newest_first(self) -> Iterator[tuple[str, Version]]:
        """Yield each committed version with its path, back through its moves to its creation."""
        path: str | None = self._inputs.text.document.path
        before = self._inputs.files.pending_commit(self._checkout).number
        while path:
            oldest = None
            for version in reversed(self._inputs.files.committed_timeline(path)):
                if version.commit.number >= before:
                    continue
                if version.blob is None:
                    break
                oldest = version
                yield path, version

            if oldest:
                before = oldest.commit.number
                path = self._source_of_committed_move(path, oldest)
            elif path == self._inputs.text.document.path:
                path = self._source_of_pending_move(path)
            else:
                path = None

    def _source_of_committed_move(self, path: str, added: Version) -> str | None:
        history = self._checkout.history
        if not history.deleted_in(added.commit.number):
            return None
        source = self._checkout.renames_in(added.commit.number).old_path(path)
        if source is None:
            return None
        old_blob = newest_blob(history.timeline(source, added.commit.number - 1))
        if old_blob == added.blob:
            return source
        read = self._inputs.contents.read
        return source if _keeps_review(source, read(source, old_blob), path, read(path, added.blob)) else None

    def _source_of_pending_move(self, path: str) -> str | None:
        files, text = self._inputs.files, self._inputs.text
        removed = {}
        for other in filter(self._checkout.holds, files.pending_removals):
            if blob := newest_blob(files.committed_timeline(other)):
                removed[other] = blob

        def read(file: str) -> bytes | None:
            return text.raw() if file == path else self._inputs.contents.read(file, removed[file])

        renames = Renames(removed, {path: text.document.blob}, lambda some, _limit: map(read, some))
        source = renames.old_path(path)
        return source if source and _keeps_review(source, read(source), path, read(path)) else None


def _keeps_review(old_path: str, old: bytes | None, new_path: str, new: bytes | None) -> bool:
    """Documents from one template are alike. So under a new name, the date must have come along."""
    return paths.name(old_path) == paths.name(new_path) or _date_in(old) == _date_in(new)


def _is_same_text(old: bytes | None, new: bytes | None) -> bool:
    if old is None or new is None:
        return False
    return unix_line_ends(old) == unix_line_ends(new)


def _date_in(data: bytes | None) -> str | None:
    from memobank.base.dates import parse_day
    from memobank.documents.header import header_of

    try:
        return parse_day(header_of(data or b"").text("last_reviewed"))
    except MemobankError:
        return None


class UnknownBaselineError(Exception):
    """We cannot tell what was reviewed. The message says why, and what to do."""


class Baseline(NamedTuple):
    reviewed: Blobs
    current: Blobs
    unknown: str = ""  # why we cannot tell what was reviewed; `reviewed` is then what little we know


def governed_timelines(document: Document, registry: Registry, snapshot: Snapshot) -> Timelines:
    """List the versions of each file of code that the document governs, or would if it were still there."""
    timelines: Timelines = {}
    globs = document.globs
    for pattern in globs.includes:
        prefix = pattern.prefix
        if document.governs_citations:  # it governs the files that it cites, and not the folders
            committed = {prefix: snapshot.committed_timeline(prefix)}
            matching = [prefix]
        else:
            committed = snapshot.committed(prefix)
            matching = pattern.select(committed.keys() | snapshot.pending_below(prefix))
        for path in matching:
            if (globs.excludes and not globs.matches(path)) or not is_code(path, registry):
                continue
            versions = snapshot.with_pending(path, committed.get(path, []))
            if versions:
                timelines[path] = versions
    return timelines


def current_blobs(timelines: Timelines) -> dict[str, str]:
    blobs = {}
    for path, versions in timelines.items():
        blob = versions[-1].blob
        if blob:
            blobs[path] = blob
    return blobs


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


def reviewed_by_date(inputs: Inputs, timelines: Timelines) -> Blobs:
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

    reviewed = _reviewed_blobs(review, timelines, checkouts)
    was_edited = review.path != document.path or review.blob != document.blob
    if was_edited and document.source == OURS and current_blobs(timelines).keys() - reviewed.keys():
        # The new files may come from a folder that moved together with its glob.
        left_behind = _files_gone_from_earlier_globs(review, inputs, timelines)
        reviewed.update(_reviewed_blobs(review, left_behind, checkouts))
    return reviewed


def _reviewed_blobs(review: DatedReview, timelines: Timelines, checkouts: Checkouts) -> dict[str, str]:
    has_one_repository = len(checkouts) == 1
    reviewed = {}
    for path, versions in timelines.items():
        holder = None if has_one_repository else checkouts.holding(path)
        blob = review.reviewed_blob(versions, holder.top if holder else review.repository)
        if blob:
            reviewed[path] = blob
    return reviewed


def _files_gone_from_earlier_globs(review: DatedReview, inputs: Inputs, governed: Timelines) -> Timelines:
    earlier = globs_at_review(review, inputs)
    gone: Timelines = {}
    for prefix in earlier.prefixes():
        for path, versions in inputs.files.committed(prefix).items():
            if path not in governed and earlier.matches(path) and not inputs.files.blob(path):
                gone[path] = versions
    return gone


class FirstWriting:
    """The commit that created a document, under whatever name it then had."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._snapshot = inputs.files
        self._checkout = inputs.files.checkouts.holding(inputs.text.document.path)

    def came_after_loss(self, path: str, as_cited: str) -> bool:
        """Whether the document is younger than the loss of `path`, which is gone now."""
        timelines = self._snapshot.committed(path)
        last_versions = [self._snapshot.with_pending(file, timelines[file])[-1] for file in timelines]
        if not last_versions or self._commit is None:
            return False

        loss = max(version.commit for version in last_versions)
        if self._snapshot.checkouts.holding(path) is self._checkout:
            is_younger = loss.number < self._commit.number
        else:
            is_younger = loss.time < self._commit.time
        return is_younger and not self._is_inherited(as_cited.encode())

    def _is_inherited(self, citation: bytes) -> bool:
        """Whether the citation came from an older page, as when one file of rules is split into several."""
        return any(citation in old and citation not in new for old, new in self._edited_pages)

    @cached_property
    def _commit(self) -> Commit | None:
        if self._checkout is None:
            return None
        commit = self._snapshot.pending_commit(self._checkout)
        for _, version in DocumentHistory(self._inputs, self._checkout).newest_first():
            commit = version.commit
        return commit

    @cached_property
    def _edited_pages(self) -> list[tuple[bytes, bytes]]:
        """The old and the new text of each page that the same commit changed or deleted."""
        assert self._checkout
        assert self._commit
        number = self._commit.number
        if number > self._snapshot.length(self._checkout):
            return []

        contents = self._inputs.contents
        pages = []
        for path, version in self._checkout.history.changes_of(number, number):
            if paths.extension(path) not in PAGE_ENDINGS:
                continue
            earlier = self._checkout.history.timeline(path, number - 1)
            if earlier:
                old = contents.read(path, earlier[-1].blob) or b""
                pages.append((old, contents.read(path, version.blob) or b""))
        return pages
