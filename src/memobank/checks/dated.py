"""What was reviewed, for a document with no lock: worked out from its date and first-parent history."""

from collections.abc import Iterator
from typing import NamedTuple

from memobank import paths
from memobank.corpus.document import Document
from memobank.errors import MemobankError
from memobank.git.history import Change, Commit
from memobank.git.snapshot import Checkout, Snapshot
from memobank.syntax.compare import unix_lines


class Review(NamedTuple):
    day: str | None
    commit: Commit  # the one that gave `last_reviewed` its value; with no date, the document's last
    moved_forward: bool
    checkout: Checkout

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
    day, commit = document.last_reviewed, checkout.uncommitted
    for path, change in _versions(document.path, checkout):
        if change.blob != document.blob:
            old = snapshot.read(path, change.blob or "")
            if day is None:
                if old is None or data is None or unix_lines(old) != unix_lines(data):
                    break
            elif (earlier := _date_in(old)) != day:
                return Review(day, commit, earlier is not None and earlier < day, checkout)
        commit = change.commit
        if day is None:
            break
    return Review(day, commit, False, checkout)


def _versions(path: str, checkout: Checkout) -> Iterator[tuple[str, Change]]:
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
        if added is None or not (source := _moved_from(path, added, checkout)):
            return
        path, before = source, added.commit.number


def _moved_from(path: str, added: Change, checkout: Checkout) -> str | None:
    for gone, last_blob in checkout.history.deleted_in(added.commit.number):
        if last_blob == added.blob or paths.name(gone) == paths.name(path):
            return gone
    return None


def _date_in(data: bytes | None) -> str | None:
    from memobank.corpus.dates import parse_day
    from memobank.corpus.reading import header_value

    try:
        return parse_day(header_value(data or b"", "last_reviewed"))
    except MemobankError:
        return None
