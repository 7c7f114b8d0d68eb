"""What was reviewed, for a document with no lock: worked out from its date and first-parent history."""

from collections.abc import Iterator
from typing import NamedTuple

from memobank.checks.moves import CANDIDATES_READ, are_alike
from memobank.git.history import Change, Commit
from memobank.git.repo import blob_id
from memobank.git.snapshot import Checkout, Snapshot
from memobank.languages.compare import unix_lines
from memobank.model.document import Document
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import Globs, compile_globs


class Review(NamedTuple):
    day: str | None
    commit: Commit  # the one that gave `last_reviewed` its value; with no date, the document's last
    moved_forward: bool
    checkout: Checkout
    path: str  # the document, as that commit has it
    blob: str

    def covers(self, commit: Commit, checkout: Checkout | None) -> bool:
        """Whether a change made in this commit was reviewed."""
        same_repository = checkout is self.checkout
        not_later = (
            commit.number <= self.commit.number if same_repository else commit.time <= self.commit.time
        )
        if self.day is None:
            return not_later
        return (
            commit.committed < self.day
            or (commit.authored <= self.day and not_later)
            or (self.moved_forward and same_repository and commit.number == self.commit.number)
        )

    def is_hidden_in(self, checkout: Checkout) -> bool:
        """Whether a shallow clone has cut off commits that the review may not cover."""
        oldest = checkout.history.cut_off
        if oldest is None or (self.day and oldest.committed < self.day):
            return False
        return self.commit == self.checkout.history.cut_off or not self.covers(oldest, checkout)

    def version_of(self, changes: list[Change], checkout: Checkout | None) -> str | None:
        for change in reversed(changes):
            if self.covers(change.commit, checkout):
                return change.blob
        return None


def find_review(document: Document, data: bytes | None, snapshot: Snapshot, checkout: Checkout) -> Review:
    """`data` is the document on disk, where its blob id is not one of git's."""
    review = Review(
        document.last_reviewed, checkout.uncommitted, False, checkout, document.path, document.blob
    )
    for path, change in _versions(document.path, data, snapshot, checkout):
        if change.blob != document.blob:
            old = snapshot.read(path, change.blob or "")
            if review.day is None:
                if old is None or data is None or unix_lines(old) != unix_lines(data):
                    break
            elif (earlier := _date_in(old)) != review.day:
                return review._replace(moved_forward=earlier is not None and earlier < review.day)
        review = review._replace(commit=change.commit, path=path, blob=change.blob or "")
        if review.day is None:
            break
    return review


def globs_at_review(document: Document, review: Review, snapshot: Snapshot) -> Globs:
    """What the document governed when it got its date, from where its slice then lay."""
    from memobank.corpus.reading import header_of

    inside = document.path[len(document.bases[0]) :]
    root = review.path.removesuffix(inside) if review.path.endswith(inside) else document.bases[0]
    try:
        return compile_globs(
            root, header_of(snapshot.read(review.path, review.blob) or b"").items("applies_to")
        )
    except MemobankError:
        return Globs()


def _versions(
    path: str, data: bytes | None, snapshot: Snapshot, checkout: Checkout
) -> Iterator[tuple[str, Change]]:
    """Newest first, back to the document's creation, and through its moves."""
    history, before = checkout.history, checkout.uncommitted.number
    while True:
        added = None
        for change in reversed(history.timelines(path).get(path, [])):
            if change.commit.number < before:
                if change.blob is None:
                    break
                added = change
                yield path, change
        if added:
            before, gone = added.commit.number, history.deleted_in(added.commit.number)
        else:
            removed = filter(snapshot.is_pending_removal, snapshot.pending_below(checkout.top))
            gone = [(old, blob) for old in removed if (blob := _last_committed(old, snapshot))]
        if gone := [(old, blob) for old, blob in gone if paths.extension(old) == paths.extension(path)]:
            data = snapshot.read(path, added.blob or "") if added else data
        if not gone or not (source := _moved_from(path, data or b"", gone, snapshot)):
            return
        path = source


def _last_committed(path: str, snapshot: Snapshot) -> str | None:
    changes = snapshot.committed(path).get(path)
    return changes[-1].blob if changes else None


def _moved_from(path: str, data: bytes, gone: list[tuple[str, str]], snapshot: Snapshot) -> str | None:
    """Documents share a template, so likeness alone does not show a move: the date must have come along."""
    blob = blob_id(data, like=gone[0][1])
    gone = sorted(gone, key=lambda pair: (pair[1] != blob, paths.name(pair[0]) != paths.name(path)))
    for source, last_blob in gone[:CANDIDATES_READ]:
        if last_blob == blob or paths.name(source) == paths.name(path):
            return source
        old = snapshot.read(source, last_blob) or b""
        if are_alike(old, data) and _date_in(old) == _date_in(data):
            return source
    return None


def _date_in(data: bytes | None) -> str | None:
    from memobank.corpus.dates import parse_day
    from memobank.corpus.reading import header_of

    try:
        return parse_day(header_of(data or b"").text("last_reviewed"))
    except MemobankError:
        return None
