"""Editing another program's settings file, in JSON or TOML, and taking the edit back.

An edit keeps every other byte of the file, and makes a backup first.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import tomlkit

from memobank.base import jsonc, paths
from memobank.base.errors import MemobankError
from memobank.base.jsonc import Keys
from memobank.base.text import decode, one_line
from memobank.base.writing import Writer
from memobank.setup.backups import back_up, backups_newest_first

BYTE_ORDER_MARK = "\ufeff"
INDENT_BEFORE_QUOTE = re.compile(r'^[ \t]*"', re.MULTILINE)


class SettingsText(ABC):
    """Settings as text. The byte order mark and CRLF line ends are taken off, and put back on saving."""

    def __init__(self, data: bytes) -> None:
        decode(data)  # only to refuse a file that is not UTF-8; we need the line ends that it changes
        text = data.decode()
        self._has_byte_order_mark = text.startswith(BYTE_ORDER_MARK)
        self._uses_crlf = "\r\n" in text and text.count("\r\n") == text.count("\n")
        self.text = text.removeprefix(BYTE_ORDER_MARK)
        if self._uses_crlf:
            self.text = self.text.replace("\r\n", "\n")

    @abstractmethod
    def load(self) -> Any:
        """All the settings as plain values."""

    @abstractmethod
    def set(self, keys: Keys, value: Any) -> None: ...

    @abstractmethod
    def remove(self, keys: Keys) -> None: ...

    @abstractmethod
    def remove_if_empty(self, keys: Keys) -> None: ...

    def get(self, keys: Keys) -> Any:
        """The value under some names, or None."""
        value = self.load()
        for key in keys:
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def to_bytes(self) -> bytes:
        text = self.text
        if self._uses_crlf:
            text = text.replace("\n", "\r\n")
        if self._has_byte_order_mark:
            text = BYTE_ORDER_MARK + text
        return text.encode()

    @property
    def is_empty(self) -> bool:
        return _without_space(self.text) in ("", "{}")

    def is_same_as(self, other: "SettingsText") -> bool:
        """Whether the values, the comments and the indentation of the keys are all the same."""
        return (
            self.load() == other.load()
            and _without_space(self.text) == _without_space(other.text)
            and INDENT_BEFORE_QUOTE.findall(self.text) == INDENT_BEFORE_QUOTE.findall(other.text)
        )


class JsonSettings(SettingsText):
    """JSON, which may have comments."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        if jsonc.has_no_value(self.text):
            if self.text.strip():
                self.text += "\n"  # to end a comment
            self.text += "{}\n"

    def load(self) -> Any:
        return jsonc.load(self.text)

    def set(self, keys: Keys, value: Any) -> None:
        self.text = jsonc.with_value(self.text, keys, value)

    def remove(self, keys: Keys) -> None:
        self.text = jsonc.without(self.text, keys)

    def remove_if_empty(self, keys: Keys) -> None:
        self.text = jsonc.without(self.text, keys, only_if_empty=True)


class TomlSettings(SettingsText):
    """TOML. It can only add and remove a named entry of a top-level table, and set a key in one."""

    def load(self) -> Any:
        return self._parse().unwrap()

    def set(self, keys: Keys, value: Any) -> None:
        table, name, *inner = map(str, keys)
        if inner:
            document = self._parse()
            entry = document[table][name]
            old = entry.get(inner[0])
            if isinstance(old, list) and old == value[: len(old)]:  # a list that grows keeps its comments
                old.extend(value[len(old) :])
            else:
                entry[inner[0]] = value
            self.text = document.as_string()
            return
        if not isinstance(self.get([table]), dict | None):
            raise MemobankError(f"`{table}` is not a table")

        document = self._parse()
        if isinstance(document.get(table), tomlkit.items.InlineTable):
            document[table][name] = value
            self.text = document.as_string()
        else:
            # At the end, where it cannot come between a comment and the table that it describes.
            self._start_paragraph()
            self.text += tomlkit.dumps({table: {name: value}})
        self._parse()  # a new table can clash with the way the file defines the old ones

    def remove(self, keys: Keys) -> None:
        table, name = map(str, keys)
        header = _header_pattern(table, name)
        document = self._parse()
        if header.search(self.text):
            # Deleting the table would take the comments below it too. So its keys go, and then its header.
            _delete_keys(document[table][name])
        else:
            del document[table][name]
        self.text = header.sub(_header_replacement, document.as_string())

    def remove_if_empty(self, keys: Keys) -> None:
        """There is nothing to do: `set` writes no header for the outer table."""

    def _start_paragraph(self) -> None:
        if not self.text:
            return
        if not self.text.endswith("\n"):
            self.text += "\n"
        self.text += "\n"

    def _parse(self) -> Any:
        try:
            return tomlkit.parse(self.text)
        except tomlkit.exceptions.TOMLKitError as error:
            raise MemobankError(f"not valid TOML ({error})", line=getattr(error, "line", None)) from None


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

    # Prefer a backup with the same settings: it restores details, such as an empty list that we filled.
    for backup in backups_newest_first(path):
        earlier = parse_settings(path, backup)
        had_ours = remove_ours(earlier)
        if not had_ours and earlier.is_same_as(settings):
            _save(writer, path, old, backup)
            return

    if settings.is_empty and not os.path.islink(path):
        _save(writer, path, old, None)
    else:
        _save(writer, path, old, settings.to_bytes())


def parse_settings(path: str, data: bytes | None) -> SettingsText:
    """Read the content of a settings file, which may be missing. Raises `MemobankError` if it is invalid."""
    settings_class = TomlSettings if is_toml(path) else JsonSettings
    settings = settings_class(data or b"")
    settings.load()
    return settings


def is_toml(path: str) -> bool:
    return paths.extension(path) == "toml"


def _save(writer: Writer, path: str, old: bytes | None, new: bytes | None) -> None:
    """Back a file up, and then write it. With nothing new, remove it."""
    writer.check_links(path)  # first, so that we back up no file that we may not change
    backup = ""
    if old is not None and not writer.dry_run:
        backup = back_up(path, old)

    if new is None:
        writer.remove(path, holding=old)
    else:
        writer.write(path, new, replacing=old)
    if backup:
        writer.note(f"  its backup is {one_line(backup)}")


def _without_space(text: str) -> str:
    return "".join(text.split())


def _header_pattern(table: str, name: str) -> re.Pattern[str]:
    """Match the line `[table.name]` or `[table.name.more]`, with the line break before it."""
    quoted_name = rf"""["']?{re.escape(name)}["']?"""
    inner_tables = r"(\.[^\]\n]*)?"
    return re.compile(
        rf"\n?^[ \t]*\[{re.escape(table)}\.{quoted_name}{inner_tables}\][ \t]*\n?", re.MULTILINE
    )


def _header_replacement(header: re.Match[str]) -> str:
    """Nothing, unless the match took the line break that ends the line above."""
    took_line_break = header[0].startswith("\n")
    character_before = header.string[header.start() - 1 : header.start()]
    if took_line_break and character_before not in ("", "\n"):
        return "\n"
    return ""


def _delete_keys(table: Any) -> None:
    for key in list(table):
        value = table[key]
        has_own_header = isinstance(value, dict) and not isinstance(value, tomlkit.items.InlineTable)
        if has_own_header:
            _delete_keys(value)
        else:
            del table[key]
