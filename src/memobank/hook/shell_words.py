"""Cutting a shell command into its programs and their words. Nothing is run or expanded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MOST_TOKENS = 400
MOST_HERE_DOCUMENTS = 20

WORD = r"""(?:[^\s;&|()<>'"\\]++|\\.|'[^']*+'|"(?:[^"\\]|\\.)*+")++"""
TOKEN = rf"(#[^\n]*+)|([;&|\n]++|[()])|(\d?[<>][<>|&-]*+)|({WORD})"  # comment, separator, redirect, word
QUOTED_PART = r"""'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)"""
HERE_DOCUMENT = r"""(?<!<)<<-?[ \t]*+['"\\]?(\w++)[^\n]*+\n"""
EXPANDS = r"[$`*?]|^~"
ASSIGNMENT = r"\w+="
BEFORE_PROGRAM = ("!", "{", "command", "do", "elif", "else", "env", "if", "sudo", "then", "time")


class Program(NamedTuple):
    """One program of a command line, with its words as they are written. A bracket is a program too."""

    words: list[str]
    inputs: list[str]
    outputs: list[str]

    @property
    def name(self) -> str:
        return plain(self.words[0]).rpartition("/")[2].lower().removesuffix(".exe") if self.words else ""


def programs_of(command: str) -> Iterator[Program]:
    program = Program([], [], [])
    redirect = ""
    tokens = re.finditer(TOKEN, _without_here_documents(command), re.DOTALL)
    for _, token in zip(range(MOST_TOKENS), tokens, strict=False):
        _comment, separator, operator, word = token.groups()
        if separator:
            yield program
            program = Program([], [], [])
            if separator in "()":
                yield Program([separator], [], [])
        elif operator:
            redirect = operator
        elif word:
            _add_word(word, redirect, program)
            redirect = ""
    yield program


def plain(word: str) -> str:
    """Take the quotes off a word."""
    return re.sub(QUOTED_PART, _unquoted, word, flags=re.DOTALL)


def expands(word: str) -> bool:
    """Whether only a shell could say what a word means."""
    return re.search(EXPANDS, re.sub(QUOTED_PART, _what_expands, word)) is not None


def _add_word(word: str, redirect: str, program: Program) -> None:
    if redirect == "<":
        program.inputs.append(word)
    elif redirect.endswith((">", ">|")):
        program.outputs.append(word)
    elif not redirect and (program.words or not (word in BEFORE_PROGRAM or re.match(ASSIGNMENT, word))):
        program.words.append(word)


def _without_here_documents(command: str) -> str:
    """Cut out the text that `<<END` feeds to a program. The paths in it are not arguments."""
    kept = []
    for _ in range(MOST_HERE_DOCUMENTS):
        start = re.search(HERE_DOCUMENT, command) if "<<" in command else None
        if start is None:
            break
        kept.append(command[: start.end()])
        rest = command[start.end() :]
        last_line = re.search(rf"(?m)^\t*+{start[1]}\r?$", rest)
        command = rest[last_line.end() :] if last_line else rest
    return "".join([*kept, command])


def _what_expands(part: re.Match[str]) -> str:
    """In double quotes, variables and commands still expand. In single quotes, nothing does."""
    return "x" + "".join(sign for sign in "$`" if sign in (part[2] or ""))


def _unquoted(part: re.Match[str]) -> str:
    in_single_quotes, in_double_quotes, escaped = part.groups()
    if in_double_quotes is not None:
        return in_double_quotes.replace('\\"', '"')
    return in_single_quotes or (escaped or "").replace("\n", "")
