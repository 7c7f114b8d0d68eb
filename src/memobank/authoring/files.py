"""Writing a user's file without losing any of it, and reading the files that we ship."""

import os
import stat
from contextlib import suppress

from memobank.support import paths
from memobank.support.text import read_text

PRIVATE_MODE = 0o600
# The user's umask narrows these two.
EXECUTABLE_MODE = 0o777
ORDINARY_MODE = 0o666


def write_atomically(path: str, data: bytes, *, executable: bool = False, private: bool = False) -> None:
    """Write a file so that a reader sees all of the old content or all of the new.

    A symlink is followed, and a file that exists keeps its permissions.
    """
    target = paths.real(path)
    folder = paths.parent(target)
    os.makedirs(folder, exist_ok=True)

    exists = os.path.exists(target)
    if private or exists:  # the old file may be private, and its own mode is copied only at the end
        mode = PRIVATE_MODE
    elif executable:
        mode = EXECUTABLE_MODE
    else:
        mode = ORDINARY_MODE

    temporary = f"{folder}/.{os.urandom(6).hex()}.tmp"
    try:
        _create(temporary, data, mode)
        if exists:
            os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None  # name the user's file, not ours
    finally:
        with suppress(OSError):
            os.remove(temporary)


def read_if_present(path: str) -> bytes | None:
    try:
        return paths.read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def line_end(data: bytes) -> bytes:
    """The line end to use for new lines in this content."""
    return b"\r\n" if b"\r\n" in data else b"\n"


def find_block(data: bytes, begin: bytes, end: bytes) -> slice | None:
    """Find the first part of a file that lies between two markers. The markers are part of it."""
    start = data.find(begin)
    if start < 0:
        return None
    last_marker = data.find(end, start)
    if last_marker < 0:
        return None
    return slice(start, last_marker + len(end))


def shipped(name: str) -> str:
    """Read a file of `templates/` or `hooks/`. A wheel has them in the package, a clone beside `src/`."""
    package = os.path.dirname(os.path.dirname(__file__))
    in_wheel = os.path.join(package, name)
    if os.path.exists(in_wheel):
        return read_text(in_wheel)
    clone = os.path.dirname(os.path.dirname(package))
    return read_text(os.path.join(clone, name))


def _create(path: str, data: bytes, mode: int) -> None:
    def open_with_mode(name: str, flags: int) -> int:
        return os.open(name, flags, mode)

    with open(path, "xb", opener=open_with_mode) as file:
        file.write(data)
