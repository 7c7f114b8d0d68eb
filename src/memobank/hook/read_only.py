"""Telling the shell commands that only read from those that may write."""

import re

# Most of an agent's commands only read, and they need no look at the files before and after.
READERS = frozenset(
    "basename cat cd cut date diff dirname du echo egrep file grep head ls nl printf pwd rg sleep stat tail"
    " tr true wc which".split()
)
GIT_READERS = frozenset("blame diff grep log ls-files rev-parse show status".split())
HARMLESS_REDIRECT = r"\d?>&\d|&?\d?> ?/dev/null"
PLAIN_STRING = r"""'[^']*+'|"[^"$`]*+\""""
HIDES_QUOTES = ("\\'", '\\"', "#", "<<")
MAY_WRITE = r"[>`(){}]|--output|--pre\b| -(exec|ok|delete|fprint|fls)"
PRINTS_LINES = r"""(?<![\w-])sed -n (['"]?)\d++(,\d++)?p\1(?![^;&|\n]* -)"""
SEPARATOR = r"[;&|\n]"


def only_reads(command: str) -> bool:
    """Whether a command surely changes no file. When in doubt, it may."""
    command = re.sub(PRINTS_LINES, "cat", command)
    if not any(mark in command for mark in HIDES_QUOTES):
        command = re.sub(PLAIN_STRING, _without_operators, command)
    command = re.sub(HARMLESS_REDIRECT, " ", command)
    if re.search(MAY_WRITE, command):
        return False
    return all(_is_reader(part.split()) for part in re.split(SEPARATOR, command))


def _without_operators(string: re.Match[str]) -> str:
    return "".join(character for character in string[0] if character.isalnum() or character == "-") or "x"


def _is_reader(words: list[str]) -> bool:
    if not words or words[0] in READERS or words[0] == "find":
        return True
    return words[0] == "git" and len(words) > 1 and words[1] in GIT_READERS
