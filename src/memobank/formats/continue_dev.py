"""Continue's rules. The tool's own name is a Python keyword, so the module has a longer one."""

from memobank.formats.base import ALWAYS, Activation, FileSet, RuleFormat, globs_without_commas
from memobank.model.header import Header


def _activation(header: Header) -> Activation:
    always_apply = header.flag("alwaysApply")
    if always_apply:
        return ALWAYS

    by_globs = globs_without_commas(header, "globs", "Continue")
    if always_apply is None and not by_globs.globs:
        return ALWAYS
    return by_globs


FORMAT = RuleFormat(
    name="continue",
    files=[FileSet(".continue/rules/**/*.md", _activation)],
    glob_keys=["globs"],
)
