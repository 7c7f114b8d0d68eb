"""`forbid_command`: a shell command of an agent that matches a regular expression."""

from memobank.checks.restrictions.kinds.base import CommandCriterion, Kind, Setting
from memobank.support import regex


def _read(setting: Setting) -> CommandCriterion:
    regex.require_valid(setting.text())
    return CommandCriterion(setting.text())


def _fires_on(criterion: CommandCriterion, example: str) -> bool:
    return regex.match_in_command(criterion.expression, example) is not None


KIND = Kind("command", _read, _fires_on)
