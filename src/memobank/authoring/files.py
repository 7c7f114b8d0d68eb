"""Writing a user's files without losing any of them, and reading the files that we ship."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from memobank.support import paths


def write_atomically(path: str, data: bytes, *, executable: bool = False, private: bool = False) -> None:
    """Through a symlink, and with the permissions that the file had."""
    target = paths.real(path)
    os.makedirs(paths.parent(target), exist_ok=True)
    temporary = f"{paths.parent(target)}/.{os.urandom(6).hex()}.tmp"
    mode = 0o600 if private or os.path.exists(target) else 0o777 if executable else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        if os.path.exists(target):
            shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.remove(temporary)


def read_if_present(path: str) -> bytes | None:
    try:
        return paths.read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def line_end(data: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in data else b"\n"


def shipped(name: str) -> str:
    """A file of `templates/` or `hooks/`: inside the package in a wheel, beside `src/` in a clone."""
    package = Path(__file__).parent.parent
    return next(p for p in (package / name, package.parent.parent / name) if p.exists()).read_text("utf-8")


class Writer:
    """Makes changes, or in a dry run only describes them."""

    def __init__(self, *, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.log: list[str] = []
        self.changed = False
        self._planned: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        return self._planned[path] if path in self._planned else read_if_present(path)

    def write(self, path: str, data: bytes, *, executable: bool = False) -> None:
        if (old := self.read(path)) != data:
            if not self.dry_run:
                write_atomically(path, data, executable=executable)
            self._record("create" if old is None else "update", path, data)

    def create(self, path: str, text: str, *, renew: bool = False) -> None:
        if renew or not os.path.lexists(path):
            self.write(path, text.encode())

    def remove(self, path: str) -> None:
        if not self.dry_run:
            os.remove(path)
            # The empty folders go too, up to the tool's own, such as `.claude`.
            folders = list(paths.lineage(paths.parent(path)))[:3]
            own = next((n for n, folder in enumerate(folders, 1) if paths.name(folder).startswith(".")), 0)
            with suppress(OSError):
                for folder in folders[:own]:
                    os.rmdir(folder)
        self._record("remove", path, None)

    def rename(self, path: str, target: str) -> None:
        if not self.dry_run:
            os.rename(path, target)
        self._planned[path] = None
        self.note(f"{'would move' if self.dry_run else 'moved'} {self.shown(path)} to {self.shown(target)}")

    def note(self, message: str) -> None:
        self.log.append(message)

    def shown(self, path: str) -> str:
        here = paths.real(".")
        return paths.relative(path, here) if paths.is_within(path, here) else path

    def _record(self, verb: str, path: str, data: bytes | None) -> None:
        if self._planned.get(path) is None:
            self.note(f"{f'would {verb}' if self.dry_run else f'{verb}d'} {self.shown(path)}")
        self._planned[path], self.changed = data, True
