"""The repositories of a project, what one call has read from each, and the files in their working trees."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.git import budget, listing
from memobank.git.blobs import DiskFiles
from memobank.git.repo import Repo, submodule_roots

if TYPE_CHECKING:
    from memobank.git.history import Commit, History
    from memobank.git.renames import Renames

COMMITS_KEPT = 16  # with their renames, which hold the lines of each file that was compared


class Checkout:
    """One working tree. Each part is read when it is first needed."""

    def __init__(self, repo: Repo, cache: Cache) -> None:
        self.top = repo.top
        self.repo = repo
        self.disk = DiskFiles(repo)
        self._cache = cache
        self._renames: dict[int, Renames] = {}  # by the commit's number, the least recently used first

    @cached_property
    def history(self) -> "History":
        from memobank.git.history import History
        from memobank.git.history_tables import up_to_date_tables

        return History(self.top, up_to_date_tables(self.repo, self._cache), self._cache)

    @cached_property
    def status(self) -> listing.Status:
        return listing.status(self.repo)

    def start_status(self) -> None:
        """Start `git status` in the background. `status` collects its output."""
        if "status" not in vars(self):
            self.repo.start_early(*listing.STATUS_COMMAND)

    @cached_property
    def staged(self) -> listing.Diff:
        return listing.staged(self.repo, self.repo.head)

    @cached_property
    def only_staged(self) -> dict[str, str | None]:
        """The staged blob of each changed file that a sparse checkout leaves out."""
        blobs = {}
        for path in self.status.only_staged:
            if path in self.staged.files:
                blobs[path] = self.staged.files[path].new
        return blobs

    @cached_property
    def submodules(self) -> list[str]:
        return submodule_roots(self.top)

    def renames_in(self, number: int) -> "CommitRenames":
        """Give the renames of a commit of the history."""
        return CommitRenames(self.history.commit(number), partial(self._match_renames, number), self._cache)

    def _match_renames(self, number: int) -> "Renames":
        from memobank.git.renames import Renames

        budget.checkpoint()
        renames = self._renames.pop(number, None)
        # After a failed read, try again, so that the next caller's result stays out of the cache too.
        if renames is None or renames.has_failed_read:
            removed = dict(self.history.deleted_in(number))
            added = dict(self.history.added_in(number)) if removed else {}
            renames = Renames(removed, added, partial(self._read_files, removed | added))
        if len(self._renames) == COMMITS_KEPT:
            del self._renames[next(iter(self._renames))]
        self._renames[number] = renames
        return renames

    def _read_files(
        self, blobs: Mapping[str, str], files: Sequence[str], limit: int
    ) -> Iterator[bytes | None]:
        for data in self.repo.read_blobs([blobs[path] for path in files], limit):
            if data is None:
                self._cache.note_failed_read()
            else:
                budget.charge_for_reading(data)
            yield data

    def holds(self, path: str) -> bool:
        return paths.is_within(path, self.top)

    def lies_in_submodule(self, path: str) -> bool:
        return any(paths.is_within(path, root) for root in self.submodules)

    def treat_as_head(self, commit: str) -> None:
        """Judge another commit than the one that is checked out. Call it before anything is read."""
        assert "history" not in vars(self)
        self.repo.head = commit

    def close(self) -> None:
        if "history" in vars(self):
            self.history.forget()
        self._renames.clear()
        self.disk.close()
        self.repo.close()


class CommitRenames:
    """The renames of one commit. They never change, so each answer is cached."""

    def __init__(self, commit: "Commit", match: Callable[[], "Renames"], cache: Cache) -> None:
        self.match = match
        self._commit = commit
        self._cache = cache

    def __repr__(self) -> str:
        """This is a cache key. The number is in it, since commit 1 of a shallow clone shows no renames."""
        return f"CommitRenames({self._commit.number}, {self._commit.id})"

    def old_path(self, path: str) -> str | None:
        return self._cache.call(_old_path, self, path, about=path)

    def new_path(self, path: str) -> str | None:
        return self._cache.call(_new_path, self, path, about=path)


def _old_path(renames: CommitRenames, path: str) -> str | None:
    return renames.match().old_path(path)


def _new_path(renames: CommitRenames, path: str) -> str | None:
    return renames.match().new_path(path)


class Checkouts:
    """Several working trees, which may lie inside each other. Call `close` after use."""

    def __init__(self, repos: Iterable[Repo], cache: Cache) -> None:
        deepest_first = sorted(repos, key=lambda repo: repo.top, reverse=True)
        self._checkouts = [Checkout(repo, cache) for repo in deepest_first]

    def __iter__(self) -> Iterator[Checkout]:
        return iter(self._checkouts)

    def __len__(self) -> int:
        return len(self._checkouts)

    def at(self, top: str | None) -> Checkout | None:
        for checkout in self._checkouts:
            if checkout.top == top:
                return checkout
        return None

    def holding(self, path: str) -> Checkout | None:
        """Find the deepest working tree that holds a path."""
        for checkout in self._checkouts:
            if checkout.holds(path):
                return checkout
        return None

    def reaching(self, prefix: str) -> list[Checkout]:
        """List the working tree that holds `prefix`, and those that lie below it."""
        holder = self.holding(prefix)
        return [each for each in self._checkouts if each is holder or paths.is_within(each.top, prefix)]

    def close(self) -> None:
        for checkout in self._checkouts:
            checkout.close()


class WorkingTree:
    """The files that git does not ignore, tracked or not. They are listed when first needed."""

    def __init__(self, checkouts: Checkouts, roots_outside_git: Sequence[str]) -> None:
        self._checkouts = checkouts
        self._roots_outside_git = roots_outside_git

    @cached_property
    def files(self) -> list[str]:
        """Every file, sorted."""
        from memobank.git import ignores

        files: set[str] = set()
        for checkout in self._checkouts:
            tracked = {file.path for file in listing.tree(checkout.repo, checkout.repo.head)}
            files.update(tracked - checkout.status.removed)
            files.update(checkout.status.dirty, checkout.only_staged)

        for root in self._roots_outside_git:
            files.update(ignores.files_outside_git(root))
        return sorted(files)

    def files_below(self, prefix: str) -> Iterator[str]:
        """Yield the files whose paths start with `prefix`."""
        for position in range(bisect_left(self.files, prefix), len(self.files)):
            if not self.files[position].startswith(prefix):
                return
            yield self.files[position]
