"""Reads the commands, flags and choices that an installation's `--help` offers."""

import re
import shutil
import subprocess

FLAG = r"(?<![\w-])--?[a-z][a-z-]*"


def help_of(bin_folder, command):
    """`command` is the words that a user types, such as `memobank memory save`."""
    program, *words = command.split()
    done = subprocess.run(
        [shutil.which(program, path=bin_folder), *words, "--help"], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def subcommands_in(text):
    if "COMMAND" not in text.splitlines()[0]:
        return []
    return re.findall(r"(?m)^  +([a-z][a-z-]+) ", text)


def flags_in(text):
    """The flags and aliases that start a row of the help. Descriptions may name another command's."""
    flags = []
    for row in re.findall(r"(?m)^  (-\S+(?: \S+)*)", text):
        flags += re.findall(FLAG, row)
    for flag in re.findall(rf"\[({FLAG})", text):
        if flag not in flags:
            flags.append(flag)
    return flags


def choices_in(text):
    choices = set()
    for listed in re.findall(r"\{([\w,-]+)\}", text):
        choices.update(listed.split(","))
    return sorted(choices)


def words_in(text):
    return set(re.findall(r"[\w-]+", text))
