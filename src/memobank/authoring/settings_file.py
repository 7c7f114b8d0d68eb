"""Changing another program's settings file, with a backup, and taking the change back."""

import os
import time
import zlib
from collections.abc import Callable, Iterator

from memobank.authoring.settings_text import SettingsText, parse_settings
from memobank.support import paths
from memobank.support.text import one_line
from memobank.support.writing import Writer, replace_atomically


def edit_settings(writer: Writer, path: str, change: Callable[[SettingsText], object]) -> None:
    """Apply a change to a file. If we cannot understand it, write nothing and raise `MemobankError`."""
    old = writer.read(path)
    settings = parse_settings(path, old)
    old_text = settings.text
    change(settings)
    if settings.text != old_text:
        _save(writer, path, old, settings.to_bytes())


def revert_settings(writer: Writer, path: str, remove_ours: Callable[[SettingsText], bool]) -> None:
    """Take our entries out of a file. `remove_ours` does that, and says whether there were any."""
    old = writer.read(path)
    settings = parse_settings(path, old)
    if not remove_ours(settings):
        return

    # A backup that says the same is better: it also has an empty list or a missing last line end.
    for backup in _backups_newest_first(path):
        earlier = parse_settings(path, backup)
        had_ours = remove_ours(earlier)
        if not had_ours and earlier.is_same_as(settings):
            _save(writer, path, old, backup)
            return

    if settings.is_empty and not os.path.islink(path):
        _save(writer, path, old, None)
    else:
        _save(writer, path, old, settings.to_bytes())


def backup_checksum(real_path: str) -> str:
    """The part of a backup folder's name that stands for a file.

    It must never change, or `--undo` would miss the backups that an earlier release made.
    """
    data = real_path.encode(errors="surrogatepass")
    forwards = zlib.crc32(data)
    backwards = zlib.crc32(data[::-1])
    return f"{forwards:08x}{backwards:08x}"


def _save(writer: Writer, path: str, old: bytes | None, new: bytes | None) -> None:
    """Back a file up, and then write it. With nothing new, remove it."""
    writer.check_links(path)  # or we would copy a file that we may not change
    backup = ""
    if old is not None and not writer.dry_run:
        backup = f"{_backup_folder(path)}/{time.time_ns()}"
        replace_atomically(backup, old, private=True)

    if new is None:
        writer.remove(path, holding=old, tidy=True)
    else:
        writer.write(path, new, replacing=old)
    if backup:
        writer.note(f"  its backup is {one_line(backup)}")


def _backup_folder(path: str) -> str:
    """A file's backups are not kept beside it: it may hold tokens, and git would not ignore a copy."""
    readable_name = paths.name(path).lstrip(".")
    unique_name = backup_checksum(paths.real(path))
    return f"{paths.user_folder('data')}/memobank-backups/{readable_name}-{unique_name}"


def _backups_newest_first(path: str) -> Iterator[bytes]:
    folder = _backup_folder(path)
    if not os.path.isdir(folder):
        return
    for name in sorted(os.listdir(folder), reverse=True):
        if name.isdigit():
            yield paths.read_bytes(f"{folder}/{name}")
