"""Finds the command and runs it. This is the one place where errors become exit codes."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from memobank import __version__
from memobank.base.errors import MemobankError, nearest, suggest
from memobank.cli.commands import MAIN_GROUP, MEMORY_GROUP, CommandGroup, load_command
from memobank.cli.output import EXIT_ERROR, complain, heading, is_closed_pipe, say_lines, set_up_streams

EXIT_DONE = 0
EXIT_INTERRUPTED = 130  # what a shell reports after Ctrl+C

LOCATION_OPTIONS = ("--root", "--registry", "--federation")  # these may stand before the command's name
HELP_WORDS = ("-h", "--help", "help")
NAME_COLUMN_WIDTH = 12
QUOTED_CHARACTERS = 80
HELP_WIDTH = 100
HELP_TEXT_COLUMN = 32
# In argparse's message about unknown arguments, the first long option.
UNKNOWN_OPTION = r"unrecognized arguments:.*?(--[\w-]+)"


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit code. No error leaves here as a traceback."""
    set_up_streams()
    try:
        exit_code = _dispatch(MAIN_GROUP, arguments)
        sys.stdout.flush()
    except MemobankError as error:
        complain(f"error: {error}")
        return error.exit_code
    except OSError as error:
        if is_closed_pipe(error):  # the reader, such as `head`, has all that it wants
            _discard_output()
            return EXIT_DONE
        file = error.filename or "a file"
        cause = error.strerror or error
        complain(f"error: {file}: {cause}; check it and its permissions")
        return EXIT_ERROR
    except UnicodeEncodeError as error:
        text = error.object[-QUOTED_CHARACTERS:]
        complain(f"error: {text!a} cannot be written in this locale; set PYTHONUTF8=1")
        return EXIT_ERROR
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:
        if os.environ.get("MEMOBANK_DEBUG"):
            raise
        complain(f"internal error: {error!r}")
        print("Run it again with MEMOBANK_DEBUG=1, and report what that prints.", file=sys.stderr)
        return EXIT_ERROR
    return exit_code


def _dispatch(group: CommandGroup, arguments: Sequence[str]) -> int:
    name, options = _split_off_name(arguments)
    if not name:
        print(*_usage(group), sep="\n", file=sys.stderr)
        return EXIT_ERROR
    if name in HELP_WORDS:
        say_lines(*_usage(group))
        return EXIT_DONE
    if name == "--version":
        print(f"memobank {__version__}")
        return EXIT_DONE
    if name not in group.commands:
        advice = suggest(name, group.commands, otherwise=f"see `{group.program} --help`")
        raise MemobankError(f"unknown command {name!r}; {advice}")

    if name == "agent-hook":  # it parses its own options, since it must never fail
        from memobank.hook import main as agent_hook

        return agent_hook.run(options)
    if name == "memory":
        return _dispatch(MEMORY_GROUP, options)

    file, summary = group.commands[name]
    command = load_command(file, name)
    parser = _CommandParser(f"{group.program} {name}", summary)
    for add_options in command.options:
        add_options(parser)
    return command.run(parser.parse(options)) or EXIT_DONE


def _split_off_name(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """Give the command's name, and all other arguments. The name is empty if there is none."""
    position = 0
    while position < len(arguments):
        option, equals_sign, _ = arguments[position].partition("=")
        if option not in LOCATION_OPTIONS:
            others = list(arguments)
            name = others.pop(position)
            return name, others
        position += 1
        if not equals_sign:
            position += 1  # the option's value
    return "", list(arguments)


def _usage(group: CommandGroup) -> list[str]:
    lines = [f"usage: {group.program} COMMAND [OPTIONS]", "", group.description]
    for title, names in group.sections.items():
        lines += ["", heading(f"{title}:")]
        for name in names.split():
            _file, summary = group.commands[name]
            lines.append(f"  {name.ljust(NAME_COLUMN_WIDTH)}{summary}")
    return [*lines, "", f"`{group.program} COMMAND --help` has the options."]


def _discard_output() -> None:
    """Send what is left of stdout nowhere. Otherwise Python reports the closed pipe when it exits."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())


class _CommandParser(argparse.ArgumentParser):
    """A parser that reports bad usage as a short `MemobankError`, and not with the whole usage text."""

    def __init__(self, program: str, summary: str) -> None:
        super().__init__(
            program,
            description=f"{summary[0].upper()}{summary[1:]}.",
            allow_abbrev=False,  # a later option could make an abbreviation ambiguous
            formatter_class=_FixedWidthFormatter,
        )

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        """Parse the arguments. Options may stand between the words of a query."""
        if "--" in arguments:  # the intermixed parser loses it, and then reads what follows as options
            return self.parse_args(arguments)
        return self.parse_intermixed_args(arguments)

    def error(self, message: str) -> NoReturn:
        advice = f"see `{self.prog} --help`"
        unknown = re.search(UNKNOWN_OPTION, message)
        if unknown:
            meant = nearest(unknown[1], self._option_string_actions)
            if meant:
                advice = f"did you mean {meant}?"
        raise MemobankError(f"{message}; {advice}")


class _FixedWidthFormatter(argparse.HelpFormatter):
    """Does not ask the terminal for its width, which would import `shutil` on every run."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=HELP_TEXT_COLUMN, width=HELP_WIDTH)
