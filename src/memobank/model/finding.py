"""Something wrong with a file of the corpus."""

from typing import Literal, NamedTuple

Level = Literal["error", "warning"]


class Finding(NamedTuple):
    level: Level
    code: str
    path: str
    line: int | None
    message: str
