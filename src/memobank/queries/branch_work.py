"""What has been done on a branch, committed or not: the subject of `context --diff`."""

from collections.abc import Iterator
from typing import NamedTuple

from memobank.checks.modes import current_checkouts, require_git
from memobank.git.branches import merge_base
from memobank.git.change import BranchDiff
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.new_text import added_lines, untracked_files
from memobank.git.snapshot import Snapshot
from memobank.project import Workspace
from memobank.rules.governing import content_of

MOST_ADDED_CHARACTERS = 1024 * 1024


class BranchWork(NamedTuple):
    files: list[str]
    added_text: str


def work_since(workspace: Workspace, base: str) -> BranchWork:
    """Find the files of the slices that differ from the merge base with `base`, and the lines added."""
    island, checkouts, invocation = workspace.island, workspace.checkouts, workspace.invocation
    require_git(island, checkouts)
    branch = BranchDiff(checkouts, follows_pointers=False)
    for checkout in current_checkouts(island, checkouts, invocation):
        branch.add(checkout, merge_base(checkout.repo, base or invocation.range_start))
    changed = {*branch.files, *Snapshot.of_disk(checkouts).pending_paths()}

    texts = []
    size = 0
    for text in _added_texts(checkouts, branch.bases):
        texts.append(text)
        size += len(text)
        if size > MOST_ADDED_CHARACTERS:
            break
    return BranchWork([path for path in sorted(changed) if island.slice_of(path)], "\n".join(texts))


def _added_texts(checkouts: Checkouts, bases: dict[Checkout, str]) -> Iterator[str]:
    for checkout in checkouts:
        since = bases.get(checkout, checkout.repo.head)
        if since:
            yield from added_lines(checkout.repo, since)
        yield content_of(untracked_files(checkout.repo), checkout.top)
