"""Paths as plain strings. Inside the program they are absolute and use `/` on every system.

Strings, not `pathlib`: a check handles 100,000 of them, and the hooks cannot afford the import.
"""

import os
import posixpath
import sys
from collections.abc import Iterator

StrPath = str | os.PathLike[str]
USUAL_FILE_BYTES = 64 * 1024


def real(path: StrPath) -> str:
    """Make a path absolute, and resolve its symlinks."""
    return os.path.realpath(path).replace(os.sep, "/")


def join(folder: str, path: str) -> str:
    return posixpath.normpath(f"{folder}/{path}")


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """The file's ending in lower case, without the dot. It is empty if there is none."""
    _, dot, ending = name(path).rpartition(".")
    return ending.lower() if dot else ""


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is the folder itself, or lies below it."""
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
    """Replace what UTF-8 cannot write. One such file name would otherwise fail a whole JSON reply."""
    if text.isascii():
        return text
    try:
        return text.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:  # half of an escaped pair, from someone's JSON
        return text.encode(errors="replace").decode()


def read_bytes(path: str, limit: int = -1) -> bytes:
    """Read a file, or at most `limit` bytes of it."""
    with open(path, "rb", buffering=0 if limit < 0 else -1) as file:
        if limit <= USUAL_FILE_BYTES:
            return file.read(limit)
        # `read` sets aside as much memory as it is asked for, which is slow for a high limit.
        start = file.read(USUAL_FILE_BYTES)
        return start + file.read(limit - len(start)) if len(start) == USUAL_FILE_BYTES else start


def user_folder(purpose: str) -> str:
    """Where this system keeps a user's `cache`, `data` or `config`.

    Importing `platformdirs` would add a third to the agent hook's time.
    """
    home = os.path.expanduser("~")
    if sys.platform == "win32":
        if purpose == "config":
            folder = os.environ.get("APPDATA") or f"{home}/AppData/Roaming"
        else:
            folder = os.environ.get("LOCALAPPDATA") or f"{home}/AppData/Local"
    elif sys.platform == "darwin":
        library_folder = "Caches" if purpose == "cache" else "Application Support"
        folder = f"{home}/Library/{library_folder}"
    else:
        default = {"cache": ".cache", "data": ".local/share", "config": ".config"}[purpose]
        folder = os.environ.get(f"XDG_{purpose.upper()}_HOME") or f"{home}/{default}"
    return real(folder)


def cache_folder() -> str:
    chosen = os.environ.get("MEMOBANK_CACHE_DIR")
    if chosen:
        return real(chosen)
    return f"{user_folder('cache')}/memobank"


def memory_folder() -> str:
    chosen = os.environ.get("MEMOBANK_MEMORY_DIR")
    if chosen:
        return real(os.path.expanduser(chosen))
    return f"{user_folder('data')}/memobank/memory"
