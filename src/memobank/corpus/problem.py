"""Something wrong with a file of the corpus."""

from typing import Literal, NamedTuple

Level = Literal["error", "warning"]


class Problem(NamedTuple):
    level: Level
    code: str
    path: str
    line: int | None
    message: str
