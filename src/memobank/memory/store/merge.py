"""Joining a teammate's commits with ours. A merge always succeeds, and leaves no conflict marker."""

from contextlib import closing

from memobank.git.ancestry import common_ancestor
from memobank.git.repo import Repo
from memobank.git.writing import ExistingBlob, FileEdits
from memobank.memory.store.conflicts import merge_file
from memobank.memory.store.files import changes_between
from memobank.memory.store.repository import Store


def merge_commit(store: Store, theirs: str) -> None:
    """Bring a fetched commit into the store's branch. The store must be locked."""
    repo = store.repo()
    if not repo.head:
        store.fast_forward(theirs)
        return

    base = common_ancestor(repo, repo.head, theirs)
    if base == theirs:
        return
    if base == repo.head:
        store.fast_forward(theirs)
        return

    with closing(repo):
        edits = _merged_files(repo, base, repo.head, theirs)
    store.commit(edits, "Merge the remote's memory", merged=theirs)


def _merged_files(repo: Repo, base: str | None, ours: str, theirs: str) -> FileEdits:
    """The edits that turn our files into the merged ones. An edit wins over a deletion."""
    our_changes = changes_between(repo, base, ours)
    edits: dict[str, bytes | ExistingBlob | None] = {}
    for path, their_change in changes_between(repo, base, theirs).items():
        our_change = our_changes.get(path)
        if their_change.new is None:
            if our_change is None:
                edits[path] = None
        elif our_change is None or our_change.new is None:
            edits[path] = ExistingBlob(their_change.mode, their_change.new)
        elif our_change.new != their_change.new:
            edits[path] = merge_file(
                repo,
                path,
                base=_content(repo, their_change.old),
                ours=_content(repo, our_change.new),
                theirs=_content(repo, their_change.new),
            )
    return edits


def _content(repo: Repo, blob: str | None) -> bytes:
    if blob is None:
        return b""
    return repo.read_blob(blob) or b""
