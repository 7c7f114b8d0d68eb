"""Cline's rules. `.clinerules` is one file, or a folder of them."""

from memobank.formats.base import ALWAYS, Activation, FileSet, RuleFormat
from memobank.model.header import Header

FOLDERS = "{.clinerules,.cline/rules}"


def _activation(header: Header) -> Activation:
    written = header.values.get("paths")
    if written is None:
        return ALWAYS

    globs = header.items("paths")
    if isinstance(written, list):
        return Activation(globs)
    return Activation(globs, vendor_warning="Cline takes `paths` only as a list; write one glob a line")


FORMAT = RuleFormat(
    name="cline",
    files=[
        FileSet(FOLDERS + "/**/*.{md,txt}", _activation, skipped=FOLDERS + "/{workflows,hooks,skills}/**"),
        FileSet(".clinerules", _activation),
    ],
    glob_keys=["paths"],
)
