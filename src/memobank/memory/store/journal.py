"""Moving a store's branch so that a kill at any point can be repaired.

The branch moves in one step, and then the files follow. In between, a journal file names the commit that
the files still match. The store must be locked.
"""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from memobank.git import writing
from memobank.git.blobs import blob_id
from memobank.git.repo import Repo
from memobank.memory.store.files import changes_between, read_file
from memobank.support import paths


@contextmanager
def moving_branch(repo: Repo) -> Iterator[None]:
    """Let the block move the branch, and then update the files. After an error, `recover` finishes that."""
    old_head = repo.head
    with open(_journal_file(repo), "w", encoding="ascii") as journal:
        journal.write(old_head or "")

    yield

    moved = Repo(repo.top)  # `repo` remembers the old HEAD
    if moved.head and moved.head != old_head:
        writing.update_files(moved, old_head, moved.head)
    os.remove(_journal_file(repo))


def recover(repo: Repo) -> None:
    """Finish the move of a process that was killed, if there was one."""
    journal = _journal_file(repo)
    if not os.path.exists(journal):
        return
    writing.clear_lock_files(writing.commit_lock_files(repo), are_ours=True)

    old_head = paths.read_bytes(journal).decode() or None
    # Only the first commit has an empty journal. Beside an index, the kill came before anything moved.
    is_half_written = not old_head and os.path.exists(f"{repo.git_dir}/index")
    if not repo.head or repo.head == old_head or is_half_written:
        os.remove(journal)
        return

    hand_edits = _edits_since_kill(repo, old_head, repo.head)
    writing.update_files(repo, old_head, repo.head)
    os.remove(journal)
    for path, data in hand_edits.items():
        with open(f"{repo.top}/{path}", "wb") as file:
            file.write(data)


def _journal_file(repo: Repo) -> str:
    return f"{repo.git_dir}/memobank-journal"


def _edits_since_kill(repo: Repo, old_head: str | None, new_head: str) -> dict[str, bytes]:
    """The files of the unfinished move that someone has edited since, with their content."""
    edits = {}
    with closing(repo):
        for path, change in changes_between(repo, old_head, new_head).items():
            data = read_file(repo.top, path)
            if data and not _was_written_by_git(repo, data, change.old, change.new):
                edits[path] = data
    return edits


def _was_written_by_git(repo: Repo, data: bytes, old_blob: str | None, new_blob: str | None) -> bool:
    """Whether this is the old content, or the new content, which may be only half written."""
    data = data.replace(b"\r\n", b"\n")
    if old_blob and blob_id(data, like=old_blob) == old_blob:
        return True
    if not new_blob:
        return False
    new_content = repo.read_blob(new_blob) or b""
    return new_content.startswith(data)
