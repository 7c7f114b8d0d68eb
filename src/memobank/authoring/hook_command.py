"""The command line that runs our agent hook. One text must be right under sh, cmd and both PowerShells."""

import re
import shlex
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from memobank.authoring.server_entry import PROGRAM_WORD
from memobank.clients.base import ALSO_IN_CMD, NEVER_BLOCK

# The first release ended its commands so. PowerShell 5.1 cannot parse that, and pwsh exits 1 for it.
RELEASED_ENDING = "|| exit 0"
ENDINGS = (ALSO_IN_CMD, NEVER_BLOCK, RELEASED_ENDING)
SUBCOMMAND_AND_CLIENT = re.compile(r" agent-hook [\w-]+")
SHELL_OPERATOR = re.compile(r"[&;|\n]")
QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"]*\"""")
NEEDS_NO_QUOTES = re.compile(r"[\w./:+=-]")
EXPANDS_IN_DOUBLE_QUOTES = '$`\\"'


class HookCommand(NamedTuple):
    """A command that runs our hook, in pieces of text."""

    call: str  # up to and with `agent-hook CLIENT`
    options: str
    ending: str  # empty if it has none that we wrote

    def __str__(self) -> str:
        return " ".join(piece for piece in self if piece)

    @property
    def runs_nothing_else(self) -> bool:
        """A command that also runs something else was written by the user."""
        return not SHELL_OPERATOR.search(QUOTED_TEXT.sub("", f"{self.call} {self.options}"))

    @property
    def program(self) -> str:
        return _words(self.call)[0]

    def flags(self) -> list[str]:
        words = _words(self.options)
        return [word for word in words if word in ("--gate", "--memory") or word.startswith("--registry=")]

    def with_flags(self, flags: Sequence[str]) -> "HookCommand":
        missing = [flag for flag in flags if flag.partition("=")[0] not in self.options]
        return self._replace(options=" ".join([*map(portable_word, missing), self.options]).strip())

    def upgraded(self, ending: str) -> "HookCommand":
        """Rewrite what an earlier release wrote, and nothing that the user did."""
        if self.ending != RELEASED_ENDING or not self.runs_nothing_else:
            return self
        return HookCommand(_requoted(self.call), _requoted(self.options), ending)


def may_run_our_hook(settings: bytes | None) -> bool:
    """A quick look that needs no parsing, so it also works on a file that has a mistake."""
    return b" agent-hook " in (settings or b"")


def new_command(program: Sequence[str], client_name: str, ending: str) -> HookCommand:
    return HookCommand(" ".join(map(portable_word, [*program, "agent-hook", client_name])), "", ending)


def parse_command(text: str) -> HookCommand | None:
    """Find `memobank ... agent-hook CLIENT` in a command. The result is None if it is not there."""
    program = PROGRAM_WORD.search(text)
    call = SUBCOMMAND_AND_CLIENT.search(text, program.end()) if program else None
    if call is None:
        return None
    rest = text[call.end() :].strip()
    for ending in ENDINGS:
        if rest.endswith(ending):
            return HookCommand(text[: call.end()], rest.removesuffix(ending).strip(), ending)
    return HookCommand(text[: call.end()], rest, ending="")


def portable_word(word: str) -> str:
    """Quote only the odd characters: PowerShell takes a word that starts with a quote for a string."""
    pieces = []
    for quote, characters in groupby(word, _quote_for):
        pieces.append(quote + "".join(characters) + quote)
    return "".join(pieces)


def _quote_for(character: str) -> str:
    if NEEDS_NO_QUOTES.match(character):
        return ""
    return "'" if character in EXPANDS_IN_DOUBLE_QUOTES else '"'  # cmd knows only double quotes


def _requoted(text: str) -> str:
    if "'" not in text or shlex.join(_words(text)) != text:
        return text
    return " ".join(map(portable_word, _words(text)))


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\", "/"))
    except ValueError:
        return text.split()
