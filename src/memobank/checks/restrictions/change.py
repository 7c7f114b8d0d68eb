"""A change as the checks see it: two versions of each file, and the commits that had a part in it."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from memobank.checks.restrictions.steps import Step
from memobank.checks.restrictions.versions import ON_DISK, is_plain_file
from memobank.git import listing
from memobank.git.checkouts import Checkout, Checkouts
from memobank.model.changes import SYMLINK, FileChange

ReadVersion = Callable[[str, str], bytes | None]  # takes a path and a version


class Change(NamedTuple):
    files: Mapping[str, FileChange]  # a version is a blob id, or any other name that `read` knows
    read: ReadVersion
    bases: Mapping[Checkout, str | None]  # the commits that it starts from
    # Only a change with a violation needs these, and finding them takes git.
    steps: Callable[[], Sequence[Step]]
    # Documents whose globs may be new. A file that they gain was not moved under their rules.
    edited_documents: Collection[str] = ()


def files_changed_since(bases: Mapping[Checkout, str | None]) -> dict[str, FileChange]:
    """Compare a commit of each repository with its working tree."""
    files = {}
    for checkout, base in bases.items():
        repo = checkout.repo
        versions: dict[str, str | None] = {}
        if repo.head and base != repo.head:
            committed = listing.between(repo, base or repo.empty_tree(), repo.head).files
            versions.update({path: change.new for path, change in committed.items()})
        versions.update(checkout.only_staged)
        versions.update(dict.fromkeys(checkout.status.removed))
        versions.update(dict.fromkeys(checkout.status.dirty, ON_DISK))

        for path, new in versions.items():
            old = repo.blob_at(base, path)
            is_same = old == new or (
                old is not None and new == ON_DISK and old == checkout.disk.blob_id(path)
            )
            if not is_same:
                files[path] = FileChange(path, old, new, mode_on_disk(path))
    return files


def mode_on_disk(path: str) -> str:
    """Whatever is not a plain file counts as a symlink, which no check reads."""
    return SYMLINK if os.path.lexists(path) and not is_plain_file(path) else ""


def heads_of(checkouts: Checkouts) -> dict[Checkout, str | None]:
    return {checkout: checkout.repo.head for checkout in checkouts}
