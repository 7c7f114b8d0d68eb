"""The outcome of one check."""

from typing import Literal, NamedTuple

NOT_ON_PATH = "install memobank with `uv tool install` or `pipx install`, so that it is on PATH"


class Check(NamedTuple):
    status: Literal["ok", "note", "fault"]
    name: str
    message: str
    fix: str = ""
