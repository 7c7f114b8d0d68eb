"""One repository: where it is, what its references point at, and its objects.

Every call asks for HEAD and the submodules, so we read those from their files without starting git.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import IO

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple
from memobank.git import budget
from memobank.git.process import Git, split_names

OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")
BRANCH_PREFIX = "refs/heads/"
REFTABLE_HEAD = "ref: refs/heads/.invalid"  # what the file HEAD holds when the references are in a reftable
NOT_FOUND = (0, 1)  # the exit codes of a query that may find nothing
READ_OBJECTS = ("cat-file", "--batch")
DESCRIBE_OBJECTS = ("cat-file", "--batch-check=%(objectname) %(objecttype)")
CHUNK_BYTES = 1024 * 1024
REQUESTS_AT_ONCE = 60  # that many ids fit in the smallest pipe, so writing them never blocks


def find_top(folder: str) -> str | None:
    """Find the top of the working tree that holds `folder`."""
    for top in paths.lineage(folder):
        if os.path.isfile(f"{top}/.git") or os.path.exists(f"{top}/.git/HEAD"):
            return top
    return None


def superprojects(folder: str) -> list[str]:
    """List the tops of the repositories that hold a folder in a submodule, the nearest first."""
    top = find_top(folder)
    outer = find_top(paths.parent(top)) if top and paths.parent(top) else None
    return [outer, *superprojects(outer)] if outer and top in submodule_roots(outer) else []


class Repo(Git):
    """One working tree, for the length of one call: what it has learned is not looked up again."""

    def __repr__(self) -> str:
        """Name the history that leads to HEAD, so that a function of that history can be cached."""
        return f"Repo({self.top!r}, {self.head}, {self.shallow_commits})"

    @cached_property
    def git_dir(self) -> str:
        dot_git = f"{self.top}/.git"
        if os.path.isdir(dot_git):
            return dot_git
        target = _read_text(dot_git).removeprefix("gitdir: ")
        return paths.real(os.path.join(f"{self.top}/", target))

    @cached_property
    def common_dir(self) -> str:
        """The part of `.git` that all worktrees share."""
        shared = _read_text(f"{self.git_dir}/commondir")
        if not shared:
            return self.git_dir
        return paths.real(os.path.join(self.git_dir, shared))

    @property
    def worktrees_folder(self) -> str:
        return f"{self.common_dir}/worktrees"

    def other_worktrees(self) -> list[str]:
        """List the tops of the repository's other working trees."""
        dot_gits = [self.common_dir]
        for name in os.listdir(self.worktrees_folder) if os.path.isdir(self.worktrees_folder) else ():
            entry = f"{self.worktrees_folder}/{name}"
            dot_gits.append(paths.real(os.path.join(entry, _read_text(f"{entry}/gitdir"))))
        tops = {
            paths.parent(path) for path in dot_gits if paths.name(path) == ".git" and os.path.exists(path)
        }
        return sorted(tops - {self.top})

    @cached_property
    def head(self) -> str | None:
        """The commit of HEAD. It is None before the first commit."""
        if self.branch:
            return self.commit_at(BRANCH_PREFIX + self.branch)
        value = _read_text(f"{self.git_dir}/HEAD")
        if OBJECT_ID.fullmatch(value):
            return value
        return self.resolve("HEAD")

    @cached_property
    def branch(self) -> str:
        """The name of the current branch. It is empty on a detached HEAD."""
        value = _read_text(f"{self.git_dir}/HEAD")
        if value == REFTABLE_HEAD:
            target = self.text("symbolic-ref", "--quiet", "HEAD", ok=NOT_FOUND)
        else:
            target = value.removeprefix("ref: ")
        if not target.startswith(BRANCH_PREFIX):
            return ""
        return target.removeprefix(BRANCH_PREFIX)

    @property
    def has_reftable(self) -> bool:
        return _read_text(f"{self.git_dir}/HEAD") == REFTABLE_HEAD

    @cached_property
    def is_sparse(self) -> bool:
        return os.path.exists(f"{self.git_dir}/info/sparse-checkout")

    @cached_property
    def shallow_commits(self) -> list[str]:
        return _read_text(f"{self.common_dir}/shallow").split()

    @property
    def merge_heads(self) -> list[str]:
        """The other parents of the merge that is in progress."""
        return _read_text(f"{self.git_dir}/MERGE_HEAD").split()

    def commit_at(self, ref: str) -> str | None:
        """Find the commit of a full reference name, such as `refs/heads/main`."""
        value = _read_text(f"{self.common_dir}/{ref}") or self._packed_ref(ref)
        if OBJECT_ID.fullmatch(value):
            return value
        return self.resolve(ref)

    def resolve(self, revision: str) -> str | None:
        """Find the commit that a name stands for. The name may come from a user."""
        query = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self.text(*query, ok=NOT_FOUND) or None

    def empty_tree(self) -> str:
        """The id that stands for the state before the first commit."""
        return self.text("hash-object", "-t", "tree", "--stdin")

    def blob_at(self, commit: str | None, path: str) -> str | None:
        """Find the blob that a commit has at a path."""
        if commit is None:
            return None
        name = f"{commit}:{paths.relative(path, self.top)}"
        if "\n" in name or name.endswith("\r"):  # the batch command reads one name a line
            return self.text("rev-parse", "--verify", "--quiet", name, ok=NOT_FOUND) or None
        reply, _ = self.ask(DESCRIBE_OBJECTS, os.fsencode(name))
        return reply.split()[0].decode() if reply.endswith(b" blob\n") else None

    def read_blob(self, blob: str, limit: int | None = None) -> bytes | None:
        """Read a blob, or at most `limit` bytes of it. The result is None if this clone lacks it."""
        try:
            header, output = self.ask(READ_OBJECTS, os.fsencode(blob))
        except MemobankError:
            if not self.is_partial_clone:
                raise
            # Git dies when it cannot fetch a missing object. Do not wait for the network a second time.
            self.variables["GIT_ALLOW_PROTOCOL"] = "none"
            return None

        data = _read_object(header, output, limit)
        if data is None and budget.may_stop() and self.is_partial_clone:
            raise budget.NotKnownYetError  # a call without a budget could still fetch it
        return data

    def read_blobs(self, blobs: Sequence[str], limit: int) -> Iterator[bytes | None]:
        """Read many blobs in their order. The caller must take them all, or replies stay in the pipe."""
        if self.is_partial_clone:  # there git may die at any of them
            yield from (self.read_blob(blob, limit) for blob in blobs)
            return
        for start in range(0, len(blobs), REQUESTS_AT_ONCE):
            wanted = blobs[start : start + REQUESTS_AT_ONCE]
            header, output = self.ask(READ_OBJECTS, "\n".join(wanted).encode())
            yield _read_object(header, output, limit)
            for _ in wanted[1:]:
                yield _read_object(output.readline(), output, limit)

    def ignored(self, candidates: Sequence[str], *, even_if_tracked: bool = True) -> set[str]:
        """Find the paths that git would ignore, as a file or as a folder."""
        if not candidates:
            return set()

        paths_by_name = {}
        for path in candidates:
            name = f"./{paths.relative(path, self.top)}"
            paths_by_name[name] = path
            if even_if_tracked:
                paths_by_name[f"{name}/"] = path

        stdin = os.fsencode("\0".join(paths_by_name) + "\0")
        # Git exits 128 for a path beyond a symlink, which is then not ignored.
        options = ("--no-index", "-z", "--stdin") if even_if_tracked else ("-z", "--stdin")
        output = self.run("check-ignore", *options, stdin=stdin, ok=(*NOT_FOUND, 128))
        return {paths_by_name[name] for name in split_names(output)}

    def _packed_ref(self, ref: str) -> str:
        packed = _read_text(f"{self.common_dir}/packed-refs") + "\n"
        before, found, _ = packed.partition(f" {ref}\n")
        if not found:
            return ""
        return before.rpartition("\n")[2]

    @cached_property
    def is_partial_clone(self) -> bool:
        folder = f"{self.common_dir}/objects/pack"
        return os.path.isdir(folder) and any(name.endswith(".promisor") for name in os.listdir(folder))


class Invocation(NamedTuple):
    """What the working directory and the environment say about the change that is meant."""

    repository: str | None = None  # the top of the working tree that the user is in
    index_file: str | None = None  # `git commit -a` and `git commit PATH` stage into a temporary index
    range_start: str | None = None  # from the pre-commit framework, when it checks a range of commits
    range_end: str | None = None
    request_base: str | None = None  # the commit that the pipeline of a GitLab merge request builds on
    request_top: str | None = None  # where that pipeline has its clone

    def request_base_in(self, top: str) -> str | None:
        """A job may also check other repositories than the merge request's."""
        return self.request_base if self.request_top in (None, top) else None

    @property
    def is_in_git_hook(self) -> bool:
        """Git names the index for the hooks of every commit."""
        return bool(self.index_file)


def current_invocation() -> Invocation:
    """Read the working directory, and what git and CI say about this run in the environment."""
    try:
        repository = find_top(paths.real("."))
    except FileNotFoundError:
        repository = None  # a server outlives the folder that it was started in

    index_file = os.environ.get("GIT_INDEX_FILE")
    if repository and index_file:
        index_file = os.path.join(f"{repository}/", index_file)
    # GitLab sets this only when it tests the result of the merge. The diff's base would be too old there.
    target = os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
    clone = os.environ.get("CI_PROJECT_DIR")
    return Invocation(
        repository=repository,
        index_file=index_file,
        range_start=os.environ.get("PRE_COMMIT_FROM_REF"),
        range_end=os.environ.get("PRE_COMMIT_TO_REF"),
        request_base=target or os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
        request_top=paths.real(clone) if clone else None,
    )


def submodule_roots(top: str) -> list[str]:
    try:
        declarations = os.fsdecode(paths.read_bytes(f"{top}/.gitmodules"))
    except OSError:
        return []

    roots = []
    for line in declarations.splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "path":
            name = value.strip().strip('"')
            roots.append(f"{top}/{name}")
    return roots


def is_submodule(top: str, folder: str) -> bool:
    """Whether `folder` is a submodule of the working tree `top`, or lies inside one."""
    return any(paths.is_within(folder, root) for root in submodule_roots(top))


def _read_text(path: str) -> str:
    try:
        return os.fsdecode(paths.read_bytes(path)).strip()
    except OSError:
        return ""


def _read_object(header: bytes, output: IO[bytes], limit: int | None) -> bytes | None:
    """Read the reply that starts with `header`. The result is None unless it is a blob."""
    words = header.split()
    if not words or not words[-1].isdigit():
        budget.check_guard()
        return None
    size = int(words[-1])
    data = output.read(size if limit is None else min(size, limit))

    unread = size - len(data) + len(b"\n")
    for start in range(0, unread, CHUNK_BYTES):
        output.read(min(CHUNK_BYTES, unread - start))
    budget.check_guard()
    return data if words[-2] == b"blob" else None
