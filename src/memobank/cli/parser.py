"""The argument parser of one command."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from memobank.base.errors import MemobankError, nearest

HELP_WIDTH = 100
HELP_TEXT_COLUMN = 32
# In argparse's message about unknown arguments, the first long option.
UNKNOWN_OPTION = r"unrecognized arguments:.*?(--[\w-]+)"


class CommandParser(argparse.ArgumentParser):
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
