"""Reading a version of a file, from git or from the disk."""

import os

from memobank.checks.restrictions.scanning import READ_LIMIT
from memobank.git.blobs import read_as_blob
from memobank.git.checkouts import Checkouts
from memobank.support import paths

ON_DISK = "on disk"  # stands for a blob id, where the content is whatever the file holds now


def read_version(checkouts: Checkouts, path: str, version: str) -> bytes | None:
    """Read at most `READ_LIMIT` bytes. The result is None if they are out of reach."""
    if version == ON_DISK:
        return read_from_disk(path)
    checkout = checkouts.holding(path)
    return checkout.repo.read_blob(version, READ_LIMIT) if checkout else None


def read_committed(checkouts: Checkouts, path: str, blob: str) -> bytes | None:
    """Read a blob that the disk is likely to hold too. The disk is faster than git."""
    try:
        data = read_as_blob(path, blob) if os.path.getsize(path) < READ_LIMIT else None
    except OSError:
        data = None
    return read_version(checkouts, path, blob) if data is None else data


def read_from_disk(path: str) -> bytes | None:
    if not is_plain_file(path):
        return b""
    try:
        return paths.read_bytes(path, READ_LIMIT)
    except OSError:
        return None


def is_plain_file(path: str) -> bool:
    """A symlink may lead out of the project, and a pipe could block."""
    return os.path.isfile(path) and not os.path.islink(path)
