"""The files that an agent's shell command names. It is only read as text: never run, never expanded."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

# A command that names more files than this, or a folder, is a search.
MOST_FILES_OF_ONE_PROGRAM = 5
MOST_FILES = 8
MOST_WORDS = 400
LONGEST_PATH = 1024

WORD = r"""(?:[^\s;&|()<>'"\\]++|\\.|'[^']*+'|"(?:[^"\\]|\\.)*+")++"""
TOKEN = rf"(#[^\n]*+)|([;&|()\n]++)|(\d?[<>][<>|&-]*+)|({WORD})"  # a comment, a separator, a redirect, a word
QUOTED_PART = r"""'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)"""
EXPANDS = r"[$`*?]|^~"
IN_PLACE = r"-[A-Za-z]*i|--in-place"
LINE_SUFFIX = r":\d+(:\d+)?$"
CHANGES_FOLDER = ("cd", "pushd", "Set-Location")
SHELLS = ("sh", "bash", "zsh")
EDITS_IN_PLACE = ("sed", "gsed", "perl")
WRITES_ARGUMENTS = ("tee", "Set-Content", "Add-Content", "Out-File")
TAKES_ONLY_TEXT = ("echo", "printf")


class NamedFiles(NamedTuple):
    """Absolute paths."""

    all: list[str]
    written: list[str]  # as far as the text shows; such a file need not exist yet


class _Program(NamedTuple):
    """One program of a command line, with its words as they are written."""

    words: list[str]
    inputs: list[str]
    outputs: list[str]


def named_files(command: str, folder: str) -> NamedFiles:
    found = NamedFiles([], [])
    for program in _programs(command):
        name = _plain(program.words[0]) if program.words else ""
        arguments = program.words[1:]
        if name in CHANGES_FOLDER:
            folder = _path_of(arguments[-1], folder) if arguments else ""
        elif name in SHELLS and len(arguments) == 2 and arguments[0].endswith("c"):
            inner = named_files(_plain(arguments[1]), folder)
            found.all.extend(inner.all)
            found.written.extend(inner.written)
        else:
            _add_files(name, program, folder, found)

    files = list(dict.fromkeys(found.all))
    if len(files) > MOST_FILES:
        return NamedFiles([], [])
    return NamedFiles(files, list(dict.fromkeys(found.written)))


def _add_files(name: str, program: _Program, folder: str, found: NamedFiles) -> None:
    outputs = [_path_of(word, folder) for word in program.outputs]
    written = [path for path in outputs if os.path.isfile(path) or (path and not os.path.exists(path))]

    arguments = [] if name in TAKES_ONLY_TEXT else program.words[1:]
    named = [_path_of(word, folder) for word in (*arguments, *program.inputs)]
    files = [path for path in named if os.path.isfile(path)]
    if len(files) > MOST_FILES_OF_ONE_PROGRAM or any(map(os.path.isdir, named)):
        files = []

    is_in_place = name in EDITS_IN_PLACE and any(re.match(IN_PLACE, word) for word in arguments)
    if is_in_place or name in WRITES_ARGUMENTS:
        written += files
    found.all.extend([*files, *written])
    found.written.extend(written)


def _programs(command: str) -> Iterator[_Program]:
    program = _Program([], [], [])
    redirect = ""
    here_document_ends: list[str] = []
    position = 0
    pattern = re.compile(TOKEN, re.DOTALL)
    for _ in range(MOST_WORDS):
        token = pattern.search(command, position)
        if token is None:
            break
        position = token.end()
        _comment, separator, operator, word = token.groups()
        if separator:
            yield program
            program = _Program([], [], [])
            if "\n" in separator:
                position = _after_here_documents(command, position, here_document_ends)
        elif operator:
            redirect = operator
        elif word:
            _add_word(word, redirect, program, here_document_ends)
            redirect = ""
    yield program


def _add_word(word: str, redirect: str, program: _Program, here_document_ends: list[str]) -> None:
    if redirect in ("<<", "<<-"):
        here_document_ends.append(_plain(word))
    elif redirect == "<":
        program.inputs.append(word)
    elif redirect.endswith((">", ">|")):
        program.outputs.append(word)
    elif not redirect and (program.words or not re.match(r"\w+=", word)):
        program.words.append(word)


def _after_here_documents(command: str, position: int, ends: list[str]) -> int:
    """Skip the text that `<<END` feeds to a program. The paths in it are not arguments."""
    while ends:
        last_line = re.compile(rf"(?m)^\t*+{re.escape(ends.pop(0))}$").search(command, position)
        position = last_line.end() if last_line else len(command)
    return position


def _path_of(word: str, folder: str) -> str:
    """Give the path that a word may mean. It is empty if only a shell could say."""
    if len(word) > LONGEST_PATH or re.search(EXPANDS, re.sub(r"'[^']*+'|\\.", "", word)):
        return ""
    if word.startswith("-"):
        word = word.partition("=")[2]

    plain = _plain(word)
    as_on_windows = _plain(word.replace("\\", "/"))
    readings = [plain, as_on_windows, re.sub(LINE_SUFFIX, "", plain)]
    if not plain or "\0" in plain or not (folder or os.path.isabs(plain)):
        return ""
    paths = [os.path.normpath(os.path.join(folder, reading)) for reading in dict.fromkeys(readings)]
    existing = [path for path in paths if os.path.exists(path)]
    return (existing or paths)[0]


def _plain(word: str) -> str:
    """Take the quotes off a word."""
    return re.sub(QUOTED_PART, _unquoted, word, flags=re.DOTALL)


def _unquoted(part: re.Match[str]) -> str:
    in_single_quotes, in_double_quotes, escaped = part.groups()
    if in_double_quotes is not None:
        return in_double_quotes.replace('\\"', '"')
    return in_single_quotes or (escaped or "").replace("\n", "")
