"""Telling a store from a folder or a remote that we must not write to."""

import os
import re

from memobank.git.repo import find_top
from memobank.memory.entries import KIND_IN
from memobank.memory.facts import CORE, RESERVED
from memobank.memory.secrets import TOKEN_VARIABLE, redact
from memobank.support import paths
from memobank.support.errors import MemobankError

STARTER_FILES = re.compile(r"(?i)readme|licen[cs]e|\.")  # what a host puts into a new repository
PROJECT_FILES = re.compile(
    r"src|(package|composer)\.json|(pyproject|Cargo)\.toml|setup\.py|go\.mod|pom\.xml|build\.gradle.*|Gemfile"
    r"|CMakeLists\.txt|.*\.sln"
)


def require_store(top: str, shown: str = "") -> None:
    if not os.path.isdir(top):
        raise MemobankError(f"there is no store at {top}; put it back, or run `memobank memory init` again")
    if find_top(top) != top or ((names := _own_names(top)) and names.isdisjoint({CORE, *RESERVED})):
        raise _no_store(shown or top, f"a git repository with {CORE} or notes/")


def require_no_code(top: str, shown: str) -> None:
    """Asked only on joining. A code repository may well have a `messages/` or a MEMORY.md of its own."""
    names = _own_names(top)
    foreign = {name for name in names - RESERVED if paths.extension(name) != "md"}
    has_signs = CORE in names or len(names & RESERVED) > 2
    if telling := sorted(name for name in foreign if not has_signs or PROJECT_FILES.fullmatch(name)):
        raise _no_store(shown, f"it holds {telling[0]}")
    if names and not has_signs and names.isdisjoint(KIND_IN):
        raise _no_store(shown, f"it has no {CORE} and no entries")


def checked_url(url: str) -> str:
    if re.match(r"\w+://([^/@]*:[^/@]*|[^/@]{20,})@", url) or redact(url) != url:
        raise MemobankError(
            f"the URL seems to hold a credential, which git would store;"
            f" use a credential helper or {TOKEN_VARIABLE}"
        )
    return paths.real(url) if os.path.exists(url) else url


def is_same_remote(*urls: str) -> bool:
    """However each is spelt: as a path or a file URL, over HTTPS or SSH, with or without `.git`."""

    def plain(url: str) -> str:
        path = url.removeprefix("file://")
        place = (
            paths.real(path) if os.path.exists(path) else re.sub(r"^(\w+://)?([^/@]*@)?|:\d+(?=/)", "", url)
        )
        return re.sub(r"(/?\.git)?/*$", "", place).replace(":", "/").casefold()

    return len({plain(url) for url in urls}) == 1


def _own_names(top: str) -> set[str]:
    return {name for name in os.listdir(top) if not STARTER_FILES.match(name)}


def _no_store(shown: str, why: str) -> MemobankError:
    return MemobankError(
        f"{shown} is no memory store ({why}), so it was not touched; use an empty repository"
    )
