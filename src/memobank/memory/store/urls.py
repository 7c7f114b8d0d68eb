"""The URLs of remotes."""

import os
import re

from memobank.git.remote import TOKEN_VARIABLE
from memobank.support import paths
from memobank.support.credentials import redact
from memobank.support.errors import MemobankError

USER_IN_URL = r"\w+://([^/@]*)@"
SCHEME_AND_USER = r"^(\w+://)?([^/@]*@)?"
PORT = r":\d+(?=/)"
SHORTEST_TOKEN = 20  # a user name of this length is probably a token


def checked_url(url: str) -> str:
    """Refuse a URL that holds a credential. A local path is made absolute."""
    if _has_secret_user(url) or redact(url) != url:
        raise MemobankError(
            "the URL seems to hold a credential, which git would store;"
            f" use a credential helper or {TOKEN_VARIABLE}"
        )
    if os.path.exists(url):
        return paths.real(url)
    return url


def is_same_remote(first: str, second: str) -> bool:
    """Compare two remotes, each of which may be a path or a file, HTTPS or SSH URL."""
    return _normal_form(first) == _normal_form(second)


def repository_name(url: str) -> str:
    """The last part of a repository's URL or path, without `.git`."""
    path = _without_git_ending(url.replace("\\", "/"))
    return paths.name(path).rpartition(":")[2]


def _has_secret_user(url: str) -> bool:
    found = re.match(USER_IN_URL, url)
    if not found:
        return False
    user = found[1]
    return ":" in user or len(user) >= SHORTEST_TOKEN


def _normal_form(url: str) -> str:
    path = url.removeprefix("file://")
    if os.path.exists(path):
        address = paths.real(path)
    else:
        address = re.sub(SCHEME_AND_USER, "", url)
        address = re.sub(PORT, "", address)
    return _without_git_ending(address).replace(":", "/").casefold()


def _without_git_ending(path: str) -> str:
    path = path.rstrip("/")
    if path.endswith(".git"):
        return path.removesuffix(".git").removesuffix("/")
    return path
