"""What git lists: the files of a commit or the index, the differences between two states, and the status."""

import os
from collections.abc import Collection, Iterator
from contextlib import closing

from memobank.base import generated
from memobank.base.tuples import NamedTuple
from memobank.git.process import split_names
from memobank.git.repo import NOT_FOUND, Repo

# File modes.
NO_FILE = "000000"
SYMLINK = "120000"
SUBMODULE = "160000"

STAGED_AND_UNTOUCHED = ("A ", "M ", "T ")  # in the status: the working tree adds nothing to the index

# Each option that a user's configuration or attributes could change is spelt out.
PLAIN_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--no-ext-diff", "--ignore-submodules=none")
PLAIN_LOG = ("--no-show-signature", "--no-notes", "--no-relative", "--no-color", "--encoding=UTF-8")
PLAIN_STATUS = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
STATUS_COMMAND = ("status", *PLAIN_STATUS, "--ignored=matching")
PLAIN_PATCH = ("--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames")
PLAIN_GREP = (
    "--no-color",
    "--no-column",
    "--no-line-number",
    "--no-recurse-submodules",
    "--no-textconv",
    "--text",
    "-z",
)

ADDED = ">"  # marks an added line; the usual `+` also starts the line that names the file
WHOLE_WORDS_FROM_STDIN = ("--only-matching", "--word-regexp", "--fixed-strings", "-f", "-")


class FileChange(NamedTuple):
    """Two versions of one file, as git's blob ids. None means that the file is not there."""

    path: str
    old: str | None
    new: str | None
    mode: str = ""  # git's mode of the new version, where that is known

    @property
    def is_symlink(self) -> bool:
        return self.mode == SYMLINK


class TreeFile(NamedTuple):
    path: str
    mode: str
    blob: str


class Diff(NamedTuple):
    """The differences between two states, each by its path. A submodule's versions are commit ids."""

    files: dict[str, FileChange]
    submodules: dict[str, FileChange]


class Status(NamedTuple):
    dirty: list[str]  # the files that may differ from HEAD, untracked ones included
    removed: set[str]
    ignored: list[str]  # files, and whole folders
    only_staged: list[str]  # staged changes to files that a sparse checkout leaves out


def tree(repo: Repo, commit: str | None) -> Iterator[TreeFile]:
    """List the files of a commit, without its submodules."""
    if commit is None:
        return
    for line in repo.stream("ls-tree", "-r", "-z", "--full-tree", commit):
        details, _, name = line.partition("\t")
        mode, _, blob = details.split()
        if mode != SUBMODULE:
            yield TreeFile(f"{repo.top}/{name}", mode, blob)


def index_files(repo: Repo) -> list[str]:
    """A submodule is listed as if it were one file."""
    return [f"{repo.top}/{name}" for name in split_names(repo.run("ls-files", "-z"))]


def untracked_files(repo: Repo) -> list[str]:
    output = repo.run("ls-files", "-z", "--others", "--exclude-standard")
    return [f"{repo.top}/{name}" for name in split_names(output)]


def between(repo: Repo, old: str, new: str) -> Diff:
    """Compare two commits."""
    return _parse_diff(repo, repo.run("diff-tree", "-r", *PLAIN_DIFF, old, new))


def staged(repo: Repo, against: str | None) -> Diff:
    """Compare a commit with the index. Files with a conflict, and those of `git add -N`, are left out."""
    command = ("diff-index", "--cached", "--ita-invisible-in-index", "--diff-filter=u", *PLAIN_DIFF)
    return _parse_diff(repo, repo.run(*command, against or repo.empty_tree(), "--"))


def status(repo: Repo) -> Status:
    found = Status(dirty=[], removed=set(), ignored=[], only_staged=[])
    for line in split_names(repo.run(*STATUS_COMMAND)):
        state = line[:2]
        path = f"{repo.top}/{line[3:].rstrip('/')}"
        if state == "??" and generated.is_report_on_disk(path):
            continue  # our own output is not a change to the project
        if state == "!!":
            found.ignored.append(path)
        elif state != "D " and (os.path.isfile(path) or os.path.islink(path)):
            found.dirty.append(path)
        elif state in STAGED_AND_UNTOUCHED and not os.path.lexists(path):
            found.only_staged.append(path)
        else:
            found.removed.add(path)
    found.removed.difference_update(found.dirty)  # after `git rm --cached`, a file is listed twice
    return found


def added_lines(repo: Repo, commit: str) -> Iterator[str]:
    """Yield the lines that were added to tracked files since a commit, committed or not."""
    command = ("diff-index", *PLAIN_PATCH, "--ignore-submodules=all", f"--output-indicator-new={ADDED}")
    with closing(repo.stream(*command, commit, "--", separator="\n")) as lines:
        for line in lines:
            if line.startswith(ADDED):
                yield line.removeprefix(ADDED)


def files_with_words(repo: Repo, commit: str, words: Collection[str]) -> dict[str, list[str]]:
    """Find the files of a commit that hold each word. One process searches for all the words."""
    stdin = "\n".join(words).encode()
    output = repo.run("grep", *PLAIN_GREP, *WHOLE_WORDS_FROM_STDIN, commit, "--", stdin=stdin, ok=NOT_FOUND)

    # A row is `COMMIT:PATH\0WORD\n`, and a path may hold a line break of its own.
    rows = ("\n" + os.fsdecode(output).rstrip("\n")).split(f"\n{commit}:")
    found: dict[str, set[str]] = {word: set() for word in words}
    for row in rows[1:]:
        name, _, word = row.partition("\0")
        if word in found:
            found[word].add(f"{repo.top}/{name}")
    return {word: sorted(files) for word, files in found.items()}


def is_raw_diff_line(field: str) -> bool:
    """Such a line starts with a colon, and the first one of a commit has a line break before that."""
    return ":" in field[:2]


def file_blob(mode: str, blob: str) -> str | None:
    """Read one side of a raw diff line. It is None where there is nothing, or a submodule."""
    if mode in (NO_FILE, SUBMODULE):
        return None
    return blob


def _parse_diff(repo: Repo, output: bytes) -> Diff:
    diff = Diff(files={}, submodules={})
    fields = split_names(output)
    for details, name in zip(fields[::2], fields[1::2], strict=True):
        path = f"{repo.top}/{name}"
        old_mode, new_mode, old_id, new_id, _ = details.removeprefix(":").split()

        old = file_blob(old_mode, old_id)
        new = file_blob(new_mode, new_id)
        if old != new:
            diff.files[path] = FileChange(path, old, new, new_mode)

        if SUBMODULE in (old_mode, new_mode):
            old_commit = old_id if old_mode == SUBMODULE else None
            new_commit = new_id if new_mode == SUBMODULE else None
            diff.submodules[path] = FileChange(path, old_commit, new_commit)
    return diff
