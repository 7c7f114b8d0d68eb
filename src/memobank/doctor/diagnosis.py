"""What the doctor says about one part of the set-up."""

from typing import Literal, NamedTuple

PUT_ON_PATH = "install memobank with `uv tool install` or `pipx install`, so that it is on PATH"


class Diagnosis(NamedTuple):
    """One line of the doctor's report. The field names are the keys of `doctor --json`."""

    status: Literal["ok", "note", "fault"]
    name: str
    message: str
    fix: str = ""
