"""Reading git's configuration."""

from memobank.git.process import split_names
from memobank.git.repo import Repo

FOUND_OR_NOT = (0, 1)  # the exit codes of `git config --get`


def read_setting(repo: Repo, key: str) -> str:
    """One value. It is empty if the key is not set."""
    return repo.text("config", "--get", key, ok=FOUND_OR_NOT)


def read_settings(repo: Repo) -> dict[str, str]:
    """Every value, with one git process. If a key is set twice, the last value counts."""
    settings = {}
    for row in split_names(repo.run("config", "--list", "-z")):
        key, _, value = row.partition("\n")
        settings[key] = value
    return settings
