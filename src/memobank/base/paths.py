"""Paths as plain strings. Inside the program they are absolute and use `/` on every system.

Strings, not `pathlib`: a check handles 100,000 of them, and the hooks cannot afford the import.
A path from outside comes in through `ours` or `our_folder`. A drive's root is `C:`, with no slash.
"""

import os
import posixpath
import re
import sys
from collections.abc import Iterator

StrPath = str | os.PathLike[str]
USUAL_FILE_BYTES = 64 * 1024
LONGEST_PATH = 4096  # resolving a longer one takes quadratic time, and cannot find a file
ON_WINDOWS = sys.platform == "win32"

# `c:`, the `/c:` of a URI, Git Bash's `/c`, Cygwin's `/cygdrive/c`, and the `//?/c:` of a long path.
DRIVE = r"(?i)(?:(?:/|//\?/)?([a-z]):|(?:/cygdrive)?/([a-z]))(?=/|$)"
LETTERS = "abcdefghijklmnopqrstuvwxyz"
OTHER_CASE = str.maketrans(LETTERS + LETTERS.upper(), LETTERS.upper() + LETTERS)  # `swapcase` makes ß two


def ours(written: str, start: str = ".") -> str:
    """Normalize a path that a person or a client wrote. It need not exist, and symlinks are not resolved."""
    return in_disk_case(absolute(written, start))


def our_folder(written: StrPath) -> str:
    """The same for a folder in which a project is looked for, with its symlinks resolved."""
    return in_disk_case(real(respelled(os.fspath(written))))


def absolute(written: str, start: str = ".") -> str:
    """The part of `ours` that needs no look at the disk."""
    text = respelled(written).replace("\\", "/")
    if is_absolute(text) and not ON_WINDOWS:
        return posixpath.normpath(text)  # a Windows drive lies below no folder here
    return respelled(os.path.abspath(os.path.join(for_system(start), for_system(text))))


def is_absolute(written: str) -> bool:
    """Whether a path is absolute on any system."""
    return written.startswith(("/", "\\", "file:/")) or written[1:3] in (":/", ":\\")


def respelled(written: str, on_windows: bool = ON_WINDOWS) -> str:
    """Turn a `file:` URI into a path. On Windows, also turn `c:\\a`, `/c/a` and the like into `C:/a`."""
    if written.startswith("file:/"):
        from urllib.parse import unquote  # slow to import

        written = unquote(re.sub(r"^file:(//(localhost)?(?=/|\w(:|%3[Aa])))?", "", written))
    if not on_windows:
        return written

    path = written.replace("\\", "/").replace("//?/UNC/", "//")
    if drive := re.match(DRIVE, path):
        path = f"{(drive[1] or drive[2]).upper()}:{path[drive.end() :]}"
    return path.rstrip("/") or path


def in_disk_case(path: str) -> str:
    """Spell as much of an absolute path as exists in the letter case that it has on the disk.

    On macOS and on Linux a disk may or may not ignore case, and `realpath` does not correct it. So we look.
    """
    if len(path) > LONGEST_PATH:
        return path
    found, *names = path.split("/")
    for typed in names:
        found += f"/{_name_on_disk(found, typed)}"
    return found


def _name_on_disk(folder: str, typed: str) -> str:
    has_letters = typed.lower() != typed.upper()
    spellings = (typed.translate(OTHER_CASE), typed)
    if not has_letters or not all(os.path.lexists(f"{folder}/{each}") for each in spellings):
        return typed  # on a case-sensitive disk we return here, without listing the folder
    try:
        names = os.listdir(f"{folder}/")
    except OSError:  # one may pass through a folder that one may not list
        return typed
    if typed in names:
        return typed
    return next((listed for listed in names if listed.lower() == typed.lower()), typed)


def for_system(folder: str) -> str:
    """Spell a folder for a call to the system. Windows takes `C:` for the working directory on that drive."""
    return f"{folder}/" if ON_WINDOWS and folder.endswith(":") else folder


def real(path: StrPath) -> str:
    """Make a path absolute, and resolve its symlinks."""
    return respelled(os.path.realpath(for_system(os.fspath(path))))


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
    try:
        return os.path.relpath(for_system(path), for_system(folder)).replace(os.sep, "/")
    except ValueError:  # no relative path leads to another drive
        return path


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


def names_in(folder: str) -> list[str]:
    """List a folder. One that is missing or unreadable is empty."""
    try:
        return os.listdir(for_system(folder))
    except (OSError, ValueError):  # ValueError: the path holds a NUL
        return []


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
