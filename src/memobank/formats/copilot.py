"""GitHub Copilot's instruction files."""

from memobank.formats.base import Activation, FileSet, RuleFormat, always
from memobank.model.header import Header


def _activation(header: Header) -> Activation:
    return Activation(header.items("applyTo"))


FORMAT = RuleFormat(
    name="copilot",
    files=[
        FileSet(".github/instructions/**/*.instructions.md", _activation),
        FileSet(".github/copilot-instructions.md", always),
    ],
    glob_keys=["applyTo"],
)
