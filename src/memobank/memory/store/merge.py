"""Joining the remote's commits with ours. A merge always succeeds, and leaves no conflict marker."""

import math
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property

from memobank.base.text import first_few
from memobank.git.branches import common_ancestor, parents_and_subject
from memobank.git.listing import FileChange
from memobank.git.log import FileEdit, edits_between
from memobank.git.repo import Repo
from memobank.memory.entry import is_entry_file, top_folder
from memobank.memory.store import writing
from memobank.memory.store.activity import ACTIVITY_FOLDER
from memobank.memory.store.conflicts import Edit, Side, merge_file
from memobank.memory.store.repository import Store, changes_between
from memobank.memory.store.spellings import Spellings
from memobank.memory.store.writing import ExistingBlob

MERGE_SUBJECT = "Merge the remote's memory"

Edits = dict[str, bytes | ExistingBlob | None]

BACKUPS = "refs/memobank/backup"
SHORT_ID = 10
FILES_NAMED = 3


class Branch:
    """One side of a merge: what its commits have done since the common one."""

    def __init__(self, repo: Repo, base: str | None, tip: str) -> None:
        self.changes = changes_between(repo, base, tip)
        self._repo = repo
        self._base = base
        self._tip = tip

    def side(self, path: str) -> Side:
        def edits() -> Iterator[Edit]:
            for edit in self._edits.get(path, []):
                yield Edit(edit.time, _content_of(self._repo, edit.old), _content_of(self._repo, edit.new))

        return Side(_content_of(self._repo, self.changes[path].new), edits)

    @cached_property
    def _edits(self) -> dict[str, list[FileEdit]]:
        return edits_between(self._repo, self._base, self._tip)


def merge_commit(store: Store, theirs: str) -> None:
    """Bring a fetched commit into the store's branch. The store must be locked."""
    repo = store.repo()
    if not repo.head:
        store.move_to(theirs)
        return

    base = common_ancestor(repo, repo.head, theirs)
    if base == theirs:
        return
    if base == repo.head:
        store.move_to(theirs)
        return

    with closing(repo):
        edits = _merged_files(repo, Branch(repo, base, repo.head), Branch(repo, base, theirs))

    parents, subject = parents_and_subject(repo, repo.head)
    if subject == MERGE_SUBJECT and parents[1:] == [base]:
        # Our last merge was never sent. Replace it, or each pull would add one until a push works.
        changes = changes_between(repo, parents[0], repo.head)
        merged_before = {path: _as_edit(change) for path, change in changes.items()}
        store.move_to(store.draft(merged_before | edits, MERGE_SUBJECT, [parents[0], theirs]))
    else:
        store.commit(edits, MERGE_SUBJECT, merged=theirs)


def _as_edit(change: FileChange) -> ExistingBlob | None:
    return ExistingBlob(change.mode, change.new) if change.new else None


def _content_of(repo: Repo, blob: str | None) -> bytes:
    if blob is None:
        return b""
    return repo.read_blob(blob) or b""


def _merged_files(repo: Repo, ours: Branch, theirs: Branch) -> Edits:
    """The edits that turn our files into the merged ones. An edit wins over a deletion."""
    edits: Edits = {}
    for path, their_change in theirs.changes.items():
        our_change = ours.changes.get(path)
        if our_change is None or our_change.new is None:
            edits[path] = _as_edit(their_change)
        elif their_change.new and their_change.new != our_change.new:
            base = _content_of(repo, their_change.old)
            edits[path] = merge_file(repo, path, base, ours.side(path), theirs.side(path))
    return edits | _respelled_files(repo, ours, theirs)


def _respelled_files(repo: Repo, ours: Branch, theirs: Branch) -> Edits:
    """If we have added `DB.md` and they `db.md`, merge our file into theirs. Folders are renamed likewise."""
    their_files = {path for path, change in theirs.changes.items() if change.new}
    spellings = Spellings(sorted(their_files))
    edits: Edits = {}
    for path, change in ours.changes.items():
        theirs_path = spellings.of(path)
        if change.old or theirs_path == path or is_entry_file(path):
            continue
        if theirs_path in edits or repo.blob_at(repo.head, f"{repo.top}/{theirs_path}"):
            continue  # we have both spellings already
        edits[path] = None
        if theirs_path in their_files:
            edits[theirs_path] = merge_file(repo, theirs_path, b"", ours.side(path), theirs.side(theirs_path))
        else:
            edits[theirs_path] = _as_edit(change)
    return edits


# Purges. When the remote's history is rewritten to remove a secret, we must not push the secret back. So
# the store is reset to the remote, and keeps only its unsent work. The old history stays under a backup ref.


def reset_after_purge(store: Store, theirs: str, shared: str) -> None:
    """Reset the locked store to `theirs`. `shared` is our last commit that the remote used to have."""
    repo = store.repo()
    assert repo.head
    ours = Branch(repo, shared, repo.head)
    their_changes = changes_between(repo, shared, theirs)

    # Our activity log is dropped, since it may hold the titles of purged entries.
    unsent = [path for path in ours.changes if top_folder(path) != ACTIVITY_FOLDER]
    contested = [path for path in unsent if path in their_changes]
    edits: Edits = {path: _as_edit(ours.changes[path]) for path in unsent if path not in their_changes}
    with closing(repo):
        for path in contested:
            edits |= _contested_edit(repo, path, ours, their_changes[path])

    new_head = store.draft(edits, "Keep the work that was not sent", [theirs]) if edits else theirs
    store.require_no_work_at(changes_between(repo, repo.head, new_head))
    backup = f"{BACKUPS}/{repo.head[:SHORT_ID]}"
    writing.set_reference(repo, backup, repo.head)
    store.add_notice(_explanation(store, backup, contested))
    store.move_to(new_head)


def report_purge_undone(store: Store) -> None:
    store.add_notice(
        f"commits that a force-push removed from the {store.scope} store's remote are back;"
        " an older memobank pushes them again, so have everyone upgrade, and then purge once more",
    )


def _contested_edit(repo: Repo, path: str, ours: Branch, their_change: FileChange) -> Edits:
    """Our change to a file that differs in the new history. Where the two clash, the remote wins."""
    is_purged_entry = their_change.new is None and is_entry_file(path)
    if is_purged_entry or ours.changes[path].new in (None, their_change.new):
        return {}

    base = _content_of(repo, their_change.old)
    content = _content_of(repo, their_change.new)
    theirs = Side(content, lambda: [Edit(math.inf, base, content)])
    merged = merge_file(repo, path, base, ours.side(path), theirs, after_purge=True)
    return {} if merged == content else {path: merged}


def _explanation(store: Store, backup: str, contested: list[str]) -> str:
    kept = "your unsent work was kept"
    if contested:
        kept += f", except where it clashes with the new history (check {first_few(contested, FILES_NAMED)})"
    return (
        f"a force-push rewrote the {store.scope} store's remote; what it removed is gone here too,"
        f" and {kept}. To see the difference, run {store.git_command('diff', backup, 'HEAD')};"
        f" save again what was removed by mistake, and drop the backup with `update-ref -d {backup}` there"
    )
