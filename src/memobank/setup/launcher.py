"""The words that start memobank on a machine where it is not installed."""

import re
from collections.abc import Sequence

from memobank.base.errors import MemobankError

PROGRAM = "memobank"
UVX = "uvx"
PUT_ON_PATH = {
    PROGRAM: "install memobank with `uv tool install` or `pipx install`, so that it is on PATH",
    UVX: "install uv, which brings uvx: https://docs.astral.sh/uv/",
}

# A character that we cannot quote so that sh, cmd, PowerShell and the clients all take it as text.
FOREIGN_CHARACTER = re.compile(r"[^\w ./:+=@#&?,;|*~<>()\[\]%-]|%(?!\d)|^[^\w./]")
CREDENTIALS = re.compile(r"https?://[^/]*@|://[^/@]*:[^/@]*@", re.IGNORECASE)
ON_THIS_MACHINE = re.compile(r"file:|^[./]|^\w:/")


def uvx_launcher(source: str) -> list[str]:
    if CREDENTIALS.search(source):
        raise MemobankError("--from has credentials, which would be committed; leave them to git's helper")
    foreign = FOREIGN_CHARACTER.search(source)
    if foreign:
        raise MemobankError(f"--from has {foreign[0]!r}, which some shells act on; give a URL without it")
    return [UVX, "--from", source, PROGRAM]


def launcher_in(command: Sequence[str]) -> list[str]:
    """The launcher that starts a command, if it is one that we could have written. Otherwise empty."""
    match command:
        case ["uvx", "--from", source, "memobank", *_] if not FOREIGN_CHARACTER.search(source):
            return list(command[:4])
    return []


def is_local(source: str) -> bool:
    return bool(ON_THIS_MACHINE.search(source))
