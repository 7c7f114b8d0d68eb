"""What git says about its own set-up: its version, its configuration, and where it looks for hooks."""

import os

from memobank.git.process import split_names
from memobank.git.repo import NOT_FOUND, Repo

SHARED_SCOPES = ("global", "system")


def git_version(folder: str) -> str:
    """For example "git version 2.43.0". `folder` need not be in a repository."""
    return Repo(folder).text("--version")


def hooks_folder(top: str) -> str:
    """The folder whose hooks git runs for a working tree. It may not exist, and its symlinks are kept."""
    from_top = Repo(top).text("rev-parse", "--git-path", "hooks")
    return os.path.join(f"{top}/", from_top).replace(os.sep, "/")


def is_hooks_path_shared(top: str) -> bool:
    """Whether `core.hooksPath` comes from settings that apply to every repository."""
    answer = Repo(top).text("config", "--show-scope", "--get", "core.hooksPath", ok=NOT_FOUND)
    scope, _, _ = answer.partition("\t")
    return scope in SHARED_SCOPES


def read_setting(repo: Repo, key: str) -> str:
    """One value. It is empty if the key is not set."""
    return repo.text("config", "--get", key, ok=NOT_FOUND)


def read_settings(repo: Repo) -> dict[str, str]:
    """Every value, with one git process. If a key is set twice, the last value counts."""
    settings = {}
    for row in split_names(repo.run("config", "--list", "-z")):
        key, _, value = row.partition("\n")
        settings[key] = value
    return settings
