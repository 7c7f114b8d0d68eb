"""The plain data of a change: one file's two versions, and what says which change is meant."""

from typing import Literal, NamedTuple

Mode = Literal["all", "staged", "ci"]
MODES: tuple[Mode, ...] = ("all", "staged", "ci")
# Whose staged files mode `staged` judges, when it is run at the root of a project with several repositories.
# Below the root, and while git is committing, it is always the current one.
StagedIn = Literal["this repository", "every repository"]
SYMLINK = "120000"


class FileChange(NamedTuple):
    """Two versions of one file, as git's blob ids. None means that the file is not there."""

    path: str
    old: str | None
    new: str | None
    mode: str = ""  # git's mode of the new version, where that is known

    @property
    def is_symlink(self) -> bool:
        return self.mode == SYMLINK


class Invocation(NamedTuple):
    """What the working directory and the environment say about the change that is meant."""

    repository: str | None = None  # the top of the working tree that the user is in
    index_file: str | None = None  # `git commit -a` and `git commit PATH` stage into a temporary index
    range_start: str | None = None  # from the pre-commit framework, when it checks a range of commits
    range_end: str | None = None

    @property
    def is_in_git_hook(self) -> bool:
        """Git names the index for the hooks of every commit."""
        return bool(self.index_file)
