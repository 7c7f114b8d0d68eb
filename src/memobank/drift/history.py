"""A document's own history: the commit that last reviewed it, and the one that created it."""

from collections.abc import Iterator
from functools import cached_property

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import unix_line_ends
from memobank.base.tuples import NamedTuple
from memobank.documents.citations import Citation
from memobank.drift.inputs import MARKDOWN_ENDINGS, Inputs
from memobank.git.checkouts import Checkout
from memobank.git.history import Commit, Version
from memobank.git.renames import Renames
from memobank.git.snapshot import newest_blob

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

    for path, version in _DocumentHistory(inputs, checkout).newest_first():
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


class FirstWriting:
    """The commit that created a document, under whatever name it then had."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._snapshot = inputs.files
        self._checkout = inputs.files.checkouts.holding(inputs.text.document.path)

    def came_after_loss(self, path: str, citation: Citation) -> bool:
        """Whether `path` was already gone when the document was written. Then the citation never broke.

        An ADR that first names a path in the commit that removes it is the record of that removal.
        """
        timelines = self._snapshot.committed(path)
        last_versions = [self._snapshot.with_pending(file, timelines[file])[-1] for file in timelines]
        if not last_versions or self._commit is None:
            return False

        loss = max(version.commit for version in last_versions)
        as_cited = citation.text.encode()
        if self._snapshot.checkouts.holding(path) is self._checkout:
            is_told_by_adr = self._inputs.text.document.source == "adr" and citation.form == "code"
            if is_told_by_adr and self._came_with(loss, as_cited):
                return True
            is_younger = loss.number < self._commit.number
        else:
            is_younger = loss.time < self._commit.time
        return is_younger and not self._is_inherited(as_cited)

    def _came_with(self, commit: Commit, citation: bytes) -> bool:
        """Whether this commit added the citation to the document."""
        assert self._checkout
        was_added = commit.number > self._snapshot.length(self._checkout)  # the pending text has it
        for path, version in _DocumentHistory(self._inputs, self._checkout).newest_first():
            if version.commit.number > commit.number:
                continue
            text = self._inputs.contents.read(path, version.blob)
            if text is None:
                return False
            if version.commit.number < commit.number:
                return was_added and citation not in text
            was_added = citation in text
        return was_added

    def _is_inherited(self, citation: bytes) -> bool:
        """Whether the citation came from an older page, as when one file of rules is split into several."""
        if citation.endswith(b"/") and citation.count(b"/") == 1:
            return False  # `lib/` is part of many paths, and short for any folder of that name
        return any(citation in old and citation not in new for old, new in self._edited_pages)

    @cached_property
    def _commit(self) -> Commit | None:
        if self._checkout is None:
            return None
        commit = self._snapshot.pending_commit(self._checkout)
        for _, version in _DocumentHistory(self._inputs, self._checkout).newest_first():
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


class _DocumentHistory:
    """Follows a document back through its renames."""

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
    """Two documents from one template can look like a rename. So a new name must come with the old date."""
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
