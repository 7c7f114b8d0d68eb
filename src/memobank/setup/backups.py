"""What set-up remembers on this machine, so that `--undo` can put a project back as it was.

None of it is kept in the project: settings may hold tokens, and git would not ignore a copy.
Without it, as in a teammate's clone, `--undo` goes by the content of each file.
"""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress

from memobank.base import paths
from memobank.base.writing import Writer, read_if_present, replace_atomically

WAS_THERE = "was-there"
AS_WRITTEN = "as-written"
DEEPEST_TOOL_FILE = 3  # folders, as in .claude/skills/memobank/SKILL.md


class SetupWriter(Writer):
    """Removes a folder together with its last file, unless the folder was there before set-up."""

    def write(
        self,
        path: str,
        data: bytes,
        *,
        replacing: bytes | None,
        executable: bool = False,
        private: bool = False,
    ) -> None:
        nearest = next(filter(os.path.exists, paths.lineage(paths.real(path))), path)
        was_empty = replacing == b"" or (os.path.isdir(nearest) and not os.listdir(nearest))
        super().write(path, data, replacing=replacing, executable=executable, private=private)
        if was_empty:
            self.keep_on_undo(nearest)

    def remove(self, path: str, *, holding: bytes | None) -> None:
        folders = self._folders_to_tidy(path)
        super().remove(path, holding=holding)
        if self.dry_run:
            return
        _forget(path, AS_WRITTEN)
        with suppress(OSError):  # the first folder that is not empty ends it
            for folder in folders:
                if os.listdir(folder) or self.was_there(folder):
                    break
                os.rmdir(folder)

    def keep_on_undo(self, path: str) -> None:
        """Note that a file or folder was there before set-up, so that `--undo` keeps it even if empty."""
        self._remember(path, WAS_THERE, b"")

    def was_there(self, path: str) -> bool:
        """Read the note of `keep_on_undo`, and drop it: it may no longer be true at the next set-up."""
        found = os.path.exists(f"{_folder_for(path)}/{WAS_THERE}")
        if not self.dry_run:
            _forget(path, WAS_THERE)
        return found

    def remember_as_written(self, path: str, data: bytes) -> None:
        self._remember(path, AS_WRITTEN, data)

    def _remember(self, path: str, name: str, data: bytes) -> None:
        if not self.dry_run:
            with suppress(OSError):  # set-up must work without a home folder, as in a container
                replace_atomically(f"{_folder_for(path)}/{name}", data, private=True)

    def _folders_to_tidy(self, path: str) -> list[str]:
        """The folders that may go with a file: below the project's root, or up to one like `.claude`."""
        folders = list(paths.lineage(paths.real(paths.parent(path))))
        for index, folder in enumerate(folders):
            if folder in self._projects:
                return folders[:index]
        for index, folder in enumerate(folders[:DEEPEST_TOOL_FILE]):
            if paths.name(folder).startswith("."):
                return folders[: index + 1]
        return []


def as_written(path: str) -> bytes | None:
    return read_if_present(f"{_folder_for(path)}/{AS_WRITTEN}")


def back_up(path: str, content: bytes) -> str:
    """Save a copy of a file, and give the copy's path."""
    backup = f"{_folder_for(path)}/{time.time_ns()}"
    replace_atomically(backup, content, private=True)
    return backup


def backups_newest_first(path: str) -> Iterator[bytes]:
    folder = _folder_for(path)
    if not os.path.isdir(folder):
        return
    for name in sorted(os.listdir(folder), reverse=True):
        if name.isdigit():
            yield paths.read_bytes(f"{folder}/{name}")


def backup_checksum(real_path: str) -> str:
    """The part of a backup folder's name that stands for a file.

    It must never change, or `--undo` would miss the backups that an earlier release made.
    """
    data = real_path.encode(errors="surrogatepass")
    forwards = zlib.crc32(data)
    backwards = zlib.crc32(data[::-1])
    return f"{forwards:08x}{backwards:08x}"


def _folder_for(path: str) -> str:
    readable_name = paths.name(path).lstrip(".")
    unique_name = backup_checksum(paths.real(path))
    return f"{paths.user_folder('data')}/memobank-backups/{readable_name}-{unique_name}"


def _forget(path: str, name: str) -> None:
    with suppress(OSError):
        # memobank: allow who-writes: the file is in our own folder
        os.remove(f"{_folder_for(path)}/{name}")
