"""Whether a path was already gone when a document was first written. Then it is no broken reference."""

from functools import cached_property

from memobank.checks.drift.dated_review import DocumentHistory
from memobank.checks.drift.inputs import MARKDOWN_ENDINGS, Inputs
from memobank.git.history import Commit
from memobank.support import paths

PAGE_ENDINGS = (*MARKDOWN_ENDINGS, "mdc", "cursorrules")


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
