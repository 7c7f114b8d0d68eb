"""Whether a file has changed, mostly without reading it.

A stamp is a number made of a file's times and size. A second edit within one tick of the file system's clock
can leave those alone, so the stamp of a recently changed file also covers its content.
"""

import os
import stat
import time
import zlib

from memobank.base import paths
from memobank.base.text import MAX_DOCUMENT_BYTES

CLOCK_TICK_NS = 2_000_000_000  # FAT has the coarsest clock
FINE_CLOCK_TICK_NS = 20_000_000  # of a file system whose times have fractions of a second
NO_FILE = 0  # the stamp of a path that we cannot look at
COVERS_CONTENT = 1  # the lowest bit of a stamp


def stamp(path: str, status: os.stat_result | None = None) -> int:
    """Give a number that changes whenever the file does. It is the same in every process.

    Take it before you read the file. Pass `status` if you have it, or `os.lstat` to stamp a symlink itself.
    The number also changes once when the file stops being recent. If that matters, use `has_changed`.
    """
    status = status or _status(path)
    if status is None:
        return NO_FILE

    now = time.time_ns()
    modified = status.st_mtime_ns
    changed = status.st_ctime_ns
    if abs(now - modified) > CLOCK_TICK_NS and abs(now - changed) > CLOCK_TICK_NS:
        return hash((modified, changed, status.st_size)) & ~COVERS_CONTENT
    return _stamp_with_content(path, status)


def has_changed(path: str, earlier: int, status: os.stat_result | None = None) -> bool:
    """Whether the file was written, created or removed since it had the stamp `earlier`."""
    status = status or _status(path)
    if status and earlier & COVERS_CONTENT:
        return _stamp_with_content(path, status) != earlier
    return stamp(path, status) != earlier


def may_have_changed_since(path: str, moment: float) -> bool:
    """For when there is no earlier stamp. `moment` is from `time.time`. A missing file counts as changed."""
    status = _status(path, follow_symlinks=False)
    if status is None:
        return True
    latest = max(status.st_mtime_ns, status.st_ctime_ns)
    tick = FINE_CLOCK_TICK_NS if status.st_mtime_ns % 10**9 else CLOCK_TICK_NS
    return latest >= moment * 1e9 - tick


def _status(path: str, follow_symlinks: bool = True) -> os.stat_result | None:
    try:
        return os.stat(paths.for_system(path), follow_symlinks=follow_symlinks)
    except (OSError, ValueError):  # ValueError: the path holds a NUL
        return None


def _stamp_with_content(path: str, status: os.stat_result) -> int:
    checksum = zlib.crc32(_content(path, status.st_mode))
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, checksum)) | COVERS_CONTENT


def _content(path: str, mode: int) -> bytes:
    """The start of a file, the names in a folder, or the target of a symlink. A pipe is never opened."""
    try:
        if stat.S_ISREG(mode):
            return paths.read_bytes(path, MAX_DOCUMENT_BYTES)
        if stat.S_ISDIR(mode):
            return os.fsencode("/".join(sorted(os.listdir(paths.for_system(path)))))
        if stat.S_ISLNK(mode):
            return os.fsencode(os.readlink(path))
    except OSError:
        pass
    return b""
