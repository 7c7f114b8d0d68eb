"""Kiro's steering files."""

from memobank.formats.base import ALWAYS, ON_REQUEST, Activation, FileSet, RuleFormat, globs_without_commas
from memobank.model.header import Header


def _activation(header: Header) -> Activation:
    inclusion = header.text("inclusion").lower()
    if inclusion in ("", "always"):
        return ALWAYS
    if inclusion == "filematch":
        return globs_without_commas(header, "fileMatchPattern", "Kiro")
    return ON_REQUEST


FORMAT = RuleFormat(
    name="kiro",
    files=[FileSet(".kiro/steering/**/*.md", _activation)],
    glob_keys=["fileMatchPattern"],
)
