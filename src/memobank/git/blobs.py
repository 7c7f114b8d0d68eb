"""Files on disk as git would store them.

Results are cached under blob ids, so content that is given for an id must have that id. The bytes on disk
may not: git converts line ends and runs filters, and someone may edit the file while we work.
"""

import os
import zlib
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import unix_line_ends
from memobank.git.process import Git, quoted
from memobank.git.repo import Repo

SHA256_LENGTH = 64
LONGEST_OBJECT_HEADER = 32
CHUNK_BYTES = 1024 * 1024
HASH_FILES = ("-c", "core.safecrlf=false", "hash-object", "--stdin-paths")
STORE_FILES = ("-c", "core.looseCompression=0", *HASH_FILES, "-w")


def blob_id(data: bytes, like: str = "") -> str:
    """Compute git's id for this content, with the same hash function as the id `like`."""
    hasher = _blob_hasher(len(data), like)
    hasher.update(data)
    return str(hasher.hexdigest())


def read_as_blob(path: str, blob: str, limit: int | None = None) -> bytes | None:
    """Read a file, or at most `limit` bytes of it, if that content is the blob's, line ends aside."""
    if os.path.islink(path):
        data = os.fsencode(os.readlink(path))
    elif limit is not None and os.path.getsize(path) > limit:
        return _read_start_as_blob(path, blob, limit)
    else:
        data = paths.read_bytes(path)

    for candidate in (data, unix_line_ends(data)):
        if blob_id(candidate, like=blob) == blob:
            return candidate
    return None


class DiskFiles:
    """The files of one working tree. Call `close` after use."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._cleanup = ExitStack()

    def blob_id(self, path: str) -> str | None:
        """The id that `git add` would give the file. It is None if the file is gone."""
        try:
            if os.path.islink(path):
                return blob_id(os.fsencode(os.readlink(path)), like=self._repo.head or "")
            return _hash(self._repo, HASH_FILES, path)
        except (MemobankError, OSError):
            if os.path.lexists(path):
                raise
            return None

    def read(self, path: str, blob: str, limit: int | None = None) -> bytes | None:
        """Read a file as `git add` would store it. The result is None if that is no longer `blob`."""
        try:
            data = read_as_blob(path, blob, limit)
            if data is None and not os.path.islink(path):
                return self._read_through_filters(path, blob, limit)
        except (MemobankError, OSError):
            return None
        return data

    def close(self) -> None:
        self._cleanup.close()

    def _read_through_filters(self, path: str, blob: str, limit: int | None) -> bytes | None:
        """Only git can run its filters, and it shows their output only by storing it."""
        git = self._git_with_scratch_objects
        if _hash(git, STORE_FILES, path) != blob:
            return None

        stored = f"{git.variables['GIT_OBJECT_DIRECTORY']}/{blob[:2]}/{blob[2:]}"
        if limit is None:
            content = zlib.decompress(paths.read_bytes(stored))
        else:
            wanted = LONGEST_OBJECT_HEADER + limit
            content = zlib.decompressobj().decompress(paths.read_bytes(stored, 2 * wanted), wanted)
        _header, _, data = content.partition(b"\0")
        return data[:limit]

    @cached_property
    def _git_with_scratch_objects(self) -> Git:
        """Git that writes objects to a temporary folder, since we never write into the repository."""
        import tempfile

        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="memobank-"))
        git = Git(self._repo.top, self._repo.variables | {"GIT_OBJECT_DIRECTORY": folder})
        self._cleanup.callback(git.close)
        return git


def _hash(git: Git, command: tuple[str, ...], path: str) -> str:
    request = quoted(paths.relative(path, git.top))
    try:
        reply, _ = git.ask(command, request, quiet=True)  # a filter may print something for each file
    except MemobankError:
        # Ask again, to get git's reason. If an editor was just replacing the file, it works this time.
        reply = git.run(*command, stdin=request + b"\n")
    return reply.decode().strip()


def _blob_hasher(size: int, like: str) -> Any:
    import hashlib

    algorithm = "sha256" if len(like) == SHA256_LENGTH else "sha1"
    return hashlib.new(algorithm, b"blob %d\0" % size, usedforsecurity=False)


def _read_start_as_blob(path: str, blob: str, limit: int) -> bytes | None:
    with open(path, "rb") as file:
        hasher = _blob_hasher(os.fstat(file.fileno()).st_size, like=blob)
        start = file.read(limit)
        chunk = start
        while chunk:
            hasher.update(chunk)
            chunk = file.read(CHUNK_BYTES)
    return start if hasher.hexdigest() == blob else None
