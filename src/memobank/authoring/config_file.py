"""Another program's settings file, JSON or TOML, edited without losing a byte of what was there."""

import os
import re
import time
from collections.abc import Callable
from typing import Any

from memobank.authoring import jsonc
from memobank.authoring.files import Writer, write_atomically
from memobank.authoring.jsonc import Keys
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import decode, short_name

BOM = "\ufeff"


class Config:
    """The settings as text, with edits by key."""

    def __init__(self, path: str, data: bytes) -> None:
        decode(data)  # for its errors
        text = data.decode()
        self._is_toml = paths.extension(path) == "toml"
        self._bom = BOM if text.startswith(BOM) else ""
        self._is_crlf = 0 < text.count("\r\n") == text.count("\n")
        self.text = text.removeprefix(BOM).replace("\r\n", "\n" if self._is_crlf else "\r\n")
        if not self._is_toml and jsonc.GAP.fullmatch(self.text):
            self.text += "\n{}\n" if self.text.strip() else "{}\n"
        self.get([])

    def __bytes__(self) -> bytes:
        return (self._bom + self.text.replace("\n", "\r\n" if self._is_crlf else "\n")).encode()

    @property
    def is_empty(self) -> bool:
        return "".join(self.text.split()) in ("", "{}")

    def says_the_same_as(self, other: "Config") -> bool:
        """Comments and indentation included, so that a later reformatting is not undone."""
        shapes = [
            (each.get([]), "".join(each.text.split()), re.findall(r'(?m)^[ \t]*"', each.text))
            for each in (self, other)
        ]
        return shapes[0] == shapes[1]

    def get(self, keys: Keys) -> Any:
        value = _toml(self.text).unwrap() if self._is_toml else jsonc.load(self.text)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def set(self, keys: Keys, value: Any) -> None:
        if not self._is_toml:
            self.text = jsonc.with_value(self.text, keys, value)
            return
        import tomlkit

        document, (table, name) = _toml(self.text), keys
        if not isinstance(self.get([table]), dict | None):
            raise MemobankError(f"`{table}` is not a table")
        if isinstance(document.get(table), tomlkit.items.InlineTable):
            document[table][name] = value
            self.text = document.as_string()
        else:
            # At the end, where it cannot come between a comment and the table that it describes.
            gap = "" if not self.text else "\n" if self.text.endswith("\n") else "\n\n"
            self.text += gap + tomlkit.dumps({str(table): {name: value}})
        self.get([])

    def remove(self, keys: Keys, *, only_if_empty: bool = False) -> None:
        if not self._is_toml:
            self.text = jsonc.without(self.text, keys, only_if_empty=only_if_empty)
        elif not only_if_empty:
            self._remove_toml(*map(str, keys))

    def _remove_toml(self, table: str, name: str) -> None:
        """Key by key, since deleting a table takes the comments below it along."""
        header = re.compile(
            rf"""\n?^[ \t]*\[{table}\.["']?{name}["']?(\.[^\]\n]*)?\][ \t]*\n?""", re.MULTILINE
        )
        document = _toml(self.text)
        if header.search(self.text):
            _clear(document[table][name])
        else:
            del document[table][name]
        self.text = header.sub(lambda found: "" if _follows_a_gap(found) else "\n", document.as_string())


def edit(writer: Writer, path: str, change: Callable[[Config], object]) -> None:
    """Raises `MemobankError`, with nothing written, where the file is not ours to understand."""
    old = writer.read(path)
    config = Config(path, old or b"")
    untouched = config.text
    change(config)
    if config.text != untouched:
        _save(writer, path, bytes(config))


def revert(writer: Writer, path: str, strip: Callable[[Config], bool]) -> None:
    """`strip` takes our entries out and says whether there were any."""
    config = Config(path, writer.read(path) or b"")
    if not strip(config):
        return
    for backup in _backups(path):
        earlier = Config(path, backup)
        if not strip(earlier) and earlier.says_the_same_as(config):
            _save(writer, path, backup)  # it also restores an empty list or a missing last line end
            return
    _save(writer, path, None if config.is_empty and not os.path.islink(path) else bytes(config))


def _save(writer: Writer, path: str, data: bytes | None) -> None:
    old = writer.read(path)
    backup = f"{_backup_folder(path)}/{time.time_ns()}"
    if old is not None and not writer.dry_run:
        write_atomically(backup, old, private=True)
    writer.remove(path) if data is None else writer.write(path, data)
    if old is not None and not writer.dry_run:
        writer.note(f"  its backup is {backup}")


def _backup_folder(path: str) -> str:
    """Not beside the file: it may hold tokens, and git would not ignore the copy."""
    name = f"{paths.name(path).lstrip('.')}-{short_name(paths.real(path))}"
    return f"{paths.user_folder('data')}/memobank-backups/{name}"


def _backups(path: str) -> list[bytes]:
    folder = _backup_folder(path)
    names = sorted(os.listdir(folder), reverse=True) if os.path.isdir(folder) else []
    return [paths.read_bytes(f"{folder}/{name}") for name in names if name.isdigit()]


def _toml(text: str) -> Any:
    import tomlkit

    try:
        return tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise MemobankError(f"not valid TOML ({error})", line=getattr(error, "line", None)) from None


def _clear(table: Any) -> None:
    import tomlkit

    for key in list(table):
        if isinstance(table[key], dict) and not isinstance(table[key], tomlkit.items.InlineTable):
            _clear(table[key])
        else:
            del table[key]


def _follows_a_gap(header: re.Match[str]) -> bool:
    return not header[0].startswith("\n") or header.string[header.start() - 1 : header.start()] in ("", "\n")
