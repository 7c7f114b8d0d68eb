"""Paths as plain strings. Inside the program they are absolute and use `/` on every system.

Strings, not `pathlib`: a check handles 100,000 of them, and the hooks cannot afford the import.
"""

import os
import posixpath
import sys
from collections.abc import Iterator

StrPath = str | os.PathLike[str]


def real(path: StrPath) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def join(folder: str, path: str) -> str:
    return posixpath.normpath(f"{folder}/{path}")


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """In lower case, without the dot; empty where there is none."""
    _, dot, ending = name(path).rpartition(".")
    return ending.lower() if dot else ""


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", "/")


def lineage(path: str) -> Iterator[str]:
    """The path itself, then each folder above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def relative(path: str, folder: str) -> str:
    if is_within(path, folder):
        return path[len(folder) + 1 :] or "."
    return os.path.relpath(path, folder).replace(os.sep, "/")


def printable(text: str) -> str:
    """A file name that is not UTF-8 would fail a whole JSON reply."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:  # half of an escaped pair, from someone's JSON
        return text.encode(errors="replace").decode()


def read_bytes(path: str, limit: int = -1) -> bytes:
    with open(path, "rb", buffering=0 if limit < 0 else -1) as file:
        return file.read(limit)


def user_folder(purpose: str) -> str:
    """Where this system keeps a user's `cache`, `data` or `config`.

    Importing `platformdirs` would add a third to the agent hook's time.
    """
    home = os.path.expanduser("~")
    if sys.platform == "win32":
        variable, usual = ("APPDATA", "Roaming") if purpose == "config" else ("LOCALAPPDATA", "Local")
        folder = os.environ.get(variable) or f"{home}/AppData/{usual}"
    elif sys.platform == "darwin":
        folder = f"{home}/Library/{'Caches' if purpose == 'cache' else 'Application Support'}"
    else:
        usual = {"cache": ".cache", "data": ".local/share", "config": ".config"}[purpose]
        folder = os.environ.get(f"XDG_{purpose.upper()}_HOME") or f"{home}/{usual}"
    return real(folder)


def memory_folder() -> str:
    chosen = os.environ.get("MEMOBANK_MEMORY_DIR")
    return real(os.path.expanduser(chosen)) if chosen else f"{user_folder('data')}/memobank/memory"
