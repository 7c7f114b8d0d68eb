"""The files in git that can be documents, and the symlinks that can lead to one."""

from typing import NamedTuple

from memobank.corpus.places import can_be_document, document_endings
from memobank.git import listing
from memobank.git.checkouts import Checkout
from memobank.git.repo import Repo
from memobank.model.changes import SYMLINK
from memobank.support.cache import Cache


class TrackedFiles(NamedTuple):
    blobs: dict[str, str]  # by path
    symlinks: set[str]

    def paths(self) -> set[str]:
        return self.blobs.keys() | self.symlinks

    def apply(self, diff: listing.Diff) -> None:
        for path, change in diff.files.items():
            self.blobs.pop(path, None)
            self.symlinks.discard(path)
            if change.new:
                self.add(path, change.new, change.is_symlink)

    def add(self, path: str, blob: str, is_symlink: bool) -> None:
        if is_symlink:
            self.symlinks.add(path)
        elif can_be_document(path):
            self.blobs[path] = blob


def tracked_at_head(repo: Repo, cache: Cache) -> TrackedFiles:
    """List the files of HEAD.

    The list is updated from one commit to the next, since listing a large tree takes longer than a hook may.
    """
    key = f"tracked files of {repo.top}"
    before_first_commit = (None, TrackedFiles({}, set()))
    known: tuple[str | None, TrackedFiles] = cache.get(key, document_endings(), before_first_commit)
    commit, tracked = known
    if commit == repo.head:
        return tracked

    if commit and repo.head and repo.resolve(commit):
        tracked.apply(listing.between(repo, commit, repo.head))
    else:
        tracked = TrackedFiles({}, set())
        for path, mode, blob in listing.tree(repo, repo.head):
            tracked.add(path, blob, mode == SYMLINK)
    cache.put(key, (repo.head, tracked), document_endings())
    return tracked


def tracked_in_index(checkout: Checkout, cache: Cache) -> TrackedFiles:
    tracked = tracked_at_head(checkout.repo, cache)
    tracked.apply(checkout.staged)
    return tracked
