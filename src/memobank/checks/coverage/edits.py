"""How often each file has been edited. It is computed from git, so every clone has the same counts."""

from collections import Counter
from collections.abc import Iterable

from memobank.git.commits import LoggedCommit, commits_of_last_days
from memobank.git.repo import Repo
from memobank.git.snapshot import Snapshot
from memobank.support.cache import Cache

WINDOW_DAYS = 180
LARGEST_COMMIT = 100  # files; a larger commit is a reformat or an import, and says nothing about a file


def recent_edits(disk: Snapshot, cache: Cache) -> Counter[str]:
    """Count each file's recent commits, and one more for an uncommitted change."""
    edits = Counter(disk.pending_paths())
    for checkout in disk.checkouts:
        edits.update(cache.call(_committed_edits, checkout.repo, about=checkout.top))
    return edits


def edit_counts(commits: Iterable[LoggedCommit]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for commit in commits:
        if len(commit.files) <= LARGEST_COMMIT:
            counts.update(commit.files)
    return counts


def _committed_edits(repo: Repo) -> dict[str, int]:
    """Every line of history counts, or a merged branch would be one edit."""
    return dict(edit_counts(commits_of_last_days(repo, WINDOW_DAYS)))
