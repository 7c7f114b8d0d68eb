"""What an agent's shell command reads and writes, as far as its text shows."""

import os
import re
from collections.abc import Sequence

from memobank.base import paths
from memobank.base.shell import Command, expands, has_variable, parse, plain, runs
from memobank.base.tuples import NamedTuple

# A command that reads more files than this, or a folder, is a search.
MOST_FILES_OF_ONE_PROGRAM = 5
MOST_FILES = 8
MOST_WRITTEN_FILES = 20
LONGEST_PATH = 1024

IN_PLACE = r"-[0-9Eaelnprsuwz]*i|--in-place"
AROUND_PATH = r"^[\w~^]{2,}:|::.*|:\d+(:\d+)?$"  # as in HEAD:a.py, a.py::test_b and a.py:12
DEVICE = r"(?i)/dev/(null|stdout|stderr|tty)|\$null|nul:?"  # also as PowerShell and cmd write it
WINDOWS_SEPARATOR = r'\\(?=[\w.]|"?$)'  # any other backslash escapes something
EDITS_IN_PLACE = ("gsed", "perl", "sed")
WRITES_EVERY_ARGUMENT = ("tee",)
WRITES_FIRST_ARGUMENT = ("add-content", "out-file", "set-content")
WRITES_LAST_ARGUMENT = ("cp", "mv")
TAKES_PATTERN_FIRST = ("awk", "egrep", "grep", "jq", "rg")
TAKES_ONLY_TEXT = ("echo", "printf")

# Most of an agent's commands only read, and they need no look at the files before and after.
READERS = frozenset(
    "( ) basename cat cd cut date diff dirname du echo egrep file grep head ls nl printf pwd sleep stat"
    " tail tr true wc which".split()
)
GIT_READERS = frozenset("blame diff grep log ls-files rev-parse show status".split())
# The options with which `find`, `git` and `rg` write a file or run a program.
WRITING_OPTION = r"--output|--pre\b|--open-files|-O|-(exec|ok|delete|fprint|fls)"
PRINTS_LINES = r"\d+(,\d+)?p"  # the script of `sed -n`


class NamedFiles(NamedTuple):
    """Absolute paths."""

    all: list[str]
    written: list[str]  # as far as the text shows; such a file need not exist yet


class Reach(NamedTuple):
    """Where a command line acts, apart from the files that it is seen to write."""

    folders: list[str]  # in which its commands run
    removed: list[str]  # the files that it deletes or moves away


def only_reads(command_line: str) -> bool:
    """Whether a command surely changes no file. When in doubt, it may."""
    line = parse(command_line)
    return line.is_complete and all(map(_only_reads, line.commands))


def _only_reads(command: Command) -> bool:
    if command.prefix or not all(map(_is_device, command.outputs)):
        return False
    program = plain(command.words[0]) if command.words else "true"  # `./cat` could be anything
    if program in READERS:
        return True

    arguments = [plain(word) for word in command.arguments]
    if any(map(has_variable, command.arguments)) or any(re.match(WRITING_OPTION, word) for word in arguments):
        return False
    if program == "sed":
        options = [word for word in arguments if word.startswith("-")]
        script = "".join(arguments[1:2])
        return options == arguments[:1] == ["-n"] and re.fullmatch(PRINTS_LINES, script) is not None
    if program == "git":
        return "".join(arguments[:1]) in GIT_READERS
    return program in ("find", "rg")


def _is_device(word: str) -> bool:
    return re.fullmatch(DEVICE, plain(word)) is not None


def named_files(command_line: str, folder: str, patched: Sequence[str] = ()) -> NamedFiles:
    """`patched` are the files of a patch in the command's text. They count if `apply_patch` is run."""
    finder = _FileFinder(folder, patched)
    for command in parse(command_line).commands:
        finder.add(command)
    read = list(dict.fromkeys(finder.read))
    written = list(dict.fromkeys(finder.written))[:MOST_WRITTEN_FILES]
    if len(read) > MOST_FILES:
        read = []
    return NamedFiles(list(dict.fromkeys([*written, *read])), written)


def reach_of(command_line: str, folder: str) -> Reach:
    finder = _FileFinder(folder, ())
    folders = [folder]
    for command in parse(command_line).commands:
        finder.add(command)
        folders.append(finder.folder)
        if command.name == "git" and command.arguments[:1] == ["-C"]:
            folders += map(finder.path_of, command.arguments[1:2])
    return Reach(list(filter(None, dict.fromkeys(folders))), finder.removed)


def written_after_run(expression: str, command_line: str, folder: str) -> list[str] | None:
    """List what a line is seen to write after its last command that matches. It is None if none does."""
    finder = _FileFinder(folder, ())
    has_run = False
    for command in parse(command_line).commands:
        finder.add(command)
        if runs(command, expression):
            has_run = True
            finder.written.clear()
    return finder.written if has_run else None


class _FileFinder:
    def __init__(self, folder: str, patched: Sequence[str]) -> None:
        self.read: list[str] = []
        self.written: list[str] = []
        self.removed: list[str] = []
        self._patched = patched
        self.folder = folder  # empty after a `cd` that only a shell could follow
        self._last_folder = folder
        self._saved_folders: list[str] = []

    def add(self, command: Command) -> None:
        if command.name in ("(", ")", "cd", "popd", "pushd", "set-location"):
            self._change_folder(command.name, command.arguments)
        elif command.name == "apply_patch":
            self.written += [paths.ours(path, self.folder) for path in self._patched if self.folder]
        elif command.name != "[[":
            self._add_files(command)

    def _change_folder(self, name: str, arguments: list[str]) -> None:
        if name in ("(", "pushd"):
            self._saved_folders.append(self.folder)
        if name in (")", "popd"):
            self.folder = self._saved_folders.pop() if self._saved_folders else self.folder
        elif arguments == ["-"]:
            self.folder, self._last_folder = self._last_folder, self.folder
        elif name != "(" and "--show-toplevel" not in "".join(arguments):  # agents mostly work at the top
            self._last_folder = self.folder
            self.folder = self.path_of(arguments[-1]) if arguments else ""

    def _add_files(self, command: Command) -> None:
        arguments = [] if command.name in TAKES_ONLY_TEXT else command.arguments
        positional = [word for word in arguments if not word.startswith("-")]
        if command.name in TAKES_PATTERN_FIRST and len(positional) > 1:
            arguments.remove(positional[0])

        named = [self.path_of(word) for word in (*arguments, *command.inputs) if plain(word) != "/"]
        files = [path for path in named if os.path.isfile(path)]
        if len(files) <= MOST_FILES_OF_ONE_PROGRAM and not any(map(os.path.isdir, named)):
            self.read += files

        if command.name in EDITS_IN_PLACE and any(re.match(IN_PLACE, word) for word in arguments):
            self.written += files
        self.removed += filter(os.path.isfile, map(self.path_of, _removed_among(command.name, positional)))
        for word in (*_targets_among(command.name, positional), *command.outputs):
            path = "" if word.isdigit() else self.path_of(word)  # `$((a > 1))` writes nothing
            if os.path.isfile(path) or (path and not os.path.exists(path)):
                self.written.append(path)

    def path_of(self, word: str) -> str:
        """Give the path that a word may mean. It is empty if only a shell could say."""
        if word.startswith("-"):
            word = word.partition("=")[2]
        if len(word) > LONGEST_PATH or "\0" in word or expands(word) or _is_device(word):
            return ""
        text = plain(word)
        if not text or not (self.folder or paths.is_absolute(word.lstrip("'\""))):
            return ""

        as_on_windows = plain(re.sub(WINDOWS_SEPARATOR, "/", word))
        readings = dict.fromkeys([as_on_windows, text, re.sub(AROUND_PATH, "", text) or text])
        meant = [paths.absolute(reading, self.folder) for reading in readings]
        existing = [path for path in meant if os.path.exists(path)]
        return paths.in_disk_case((existing or meant)[0])


def _removed_among(name: str, positional: list[str]) -> list[str]:
    if name == "git" and positional:
        name, *positional = positional
    if name == "mv":
        return positional[:-1]
    return positional if name == "rm" else []


def _targets_among(name: str, positional: list[str]) -> list[str]:
    if name in WRITES_EVERY_ARGUMENT:
        return positional
    if name in WRITES_FIRST_ARGUMENT:
        return positional[:1]
    return positional[1:][-1:] if name in WRITES_LAST_ARGUMENT else []
