"""OpenSpec's specs, and its archive of finished changes."""

from memobank.formats.base import FileSet, RuleFormat
from memobank.model.header import Header


def _landed(header: Header, body: str) -> str:
    return "landed"


FORMAT = RuleFormat(
    name="openspec",
    files=[
        FileSet("openspec/specs/**/spec.md"),
        FileSet("openspec/changes/archive/**/*.md", status=_landed),
    ],
    in_any_folder=False,
)
