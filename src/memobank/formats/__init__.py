"""The rule formats of other tools. To add one, add a file here that defines `FORMAT`; see `base.py`."""

from functools import cache

from memobank.formats.base import RuleFormat
from memobank.support.lazy import modules_of


@cache
def all_formats() -> tuple[RuleFormat, ...]:
    formats = []
    for module in modules_of(__name__):
        if hasattr(module, "FORMAT"):
            formats.append(module.FORMAT)
    return tuple(formats)


def format_names() -> list[str]:
    return [rule_format.name for rule_format in all_formats()]
