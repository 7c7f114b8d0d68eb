"""Windsurf's rules, which may also lie in `.devin/`."""

from memobank.formats.base import ALWAYS, ON_REQUEST, Activation, FileSet, RuleFormat, always
from memobank.model.header import Header


def _activation(header: Header) -> Activation:
    trigger = header.text("trigger").lower()
    if trigger == "always_on":
        return ALWAYS
    if trigger == "glob":
        return Activation(header.items("globs"))
    return ON_REQUEST


FORMAT = RuleFormat(
    name="windsurf",
    files=[
        FileSet(".{windsurf,devin}/rules/**/*.md", _activation),
        FileSet(".windsurfrules", always),
    ],
    glob_keys=["globs"],
)
