"""Claude Code's rules folder. `CLAUDE.md` is in `agents_md.py`."""

from memobank.formats.base import ALWAYS, Activation, FileSet, RuleFormat
from memobank.model.header import Header


def _activation(header: Header) -> Activation:
    globs = header.items("paths")
    if not globs:
        return ALWAYS
    return Activation(globs)


FORMAT = RuleFormat(
    name="claude",
    files=[FileSet(".claude/rules/**/*.md", _activation)],
    glob_keys=["paths"],
)
