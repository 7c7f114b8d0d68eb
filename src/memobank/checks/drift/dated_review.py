"""What was reviewed, for a document with no lock. It is worked out from its date and from history."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from memobank.checks.drift.contents import Contents
from memobank.checks.drift.inputs import Inputs
from memobank.checks.drift.lines import are_alike
from memobank.git.blobs import blob_id
from memobank.git.checkouts import Checkout
from memobank.git.history import Commit, Version
from memobank.git.snapshot import Snapshot, newest_blob
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import Globs, compile_globs
from memobank.support.lazy import LazyModule
from memobank.support.text import unix_line_ends

if TYPE_CHECKING:
    from memobank.corpus import dates, reading
else:
    dates = LazyModule("memobank.corpus.dates")
    reading = LazyModule("memobank.corpus.reading")

MOVE_SOURCES_READ = 30

DeletedFiles = list[tuple[str, str]]  # each path, with the blob that it had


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

    header = reading.header_of(inputs.contents.read(review.path, review.blob) or b"")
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
        deleted = _with_same_ending(self._checkout.history.deleted_in(added.commit.number), path)
        if not deleted:
            return None
        data = self._inputs.contents.read(path, added.blob)
        return _moved_from(path, data or b"", deleted, self._inputs.contents)

    def _source_of_pending_move(self, path: str) -> str | None:
        deleted = _pending_deletions_like(path, self._inputs.files, self._checkout)
        if not deleted:
            return None
        return _moved_from(path, self._inputs.text.raw() or b"", deleted, self._inputs.contents)


def _with_same_ending(files: DeletedFiles, path: str) -> DeletedFiles:
    ending = paths.extension(path)
    return [(other, blob) for other, blob in files if paths.extension(other) == ending]


def _pending_deletions_like(path: str, snapshot: Snapshot, checkout: Checkout) -> DeletedFiles:
    deleted = []
    for other in snapshot.pending_removals:
        if paths.extension(other) != paths.extension(path) or not paths.is_within(other, checkout.top):
            continue
        blob = newest_blob(snapshot.committed_timeline(other))
        if blob:
            deleted.append((other, blob))
    return deleted


def _moved_from(path: str, data: bytes, deleted: DeletedFiles, contents: Contents) -> str | None:
    """Find the deleted file that a new document was moved from."""
    own_blob = blob_id(data, like=deleted[0][1])
    for source, blob in deleted:
        if blob == own_blob and paths.name(source) == paths.name(path):
            return source
    for source, blob in deleted:
        if blob == own_blob:
            return source
    for source, _ in deleted:
        if paths.name(source) == paths.name(path):
            return source

    # Documents share a template, so likeness alone does not show a move. The date must have come along.
    for source, blob in deleted[:MOVE_SOURCES_READ]:
        old = contents.read(source, blob) or b""
        if are_alike(old, data) and _date_in(old) == _date_in(data):
            return source
    return None


def _is_same_text(old: bytes | None, new: bytes | None) -> bool:
    if old is None or new is None:
        return False
    return unix_line_ends(old) == unix_line_ends(new)


def _date_in(data: bytes | None) -> str | None:
    try:
        return dates.parse_day(reading.header_of(data or b"").text("last_reviewed"))
    except MemobankError:
        return None
