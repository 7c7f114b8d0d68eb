"""The plugin that runs our agent hook, for a client that has no hooks in its settings."""

import json
import re
from collections.abc import Sequence

from memobank.authoring.files import shipped
from memobank.clients.base import Hooks

FIRST_WORDS = b"// Written by `memobank install "
COMMAND_LINE = re.compile(r"(?m)^const COMMAND = (\[[^;]*?\]);?\s*?$")


def plugin_text(hooks: Hooks, command: Sequence[str]) -> bytes:
    line = f"const COMMAND = {json.dumps(list(command))}"
    return COMMAND_LINE.sub(lambda _: line, shipped(hooks.plugin_template)).encode()


def is_our_plugin(data: bytes | None) -> bool:
    return FIRST_WORDS in (data or b"").partition(b"\n")[0]


def command_in(data: bytes | None) -> list[str]:
    """Read the command of a plugin that we wrote. A formatter may have changed its quotes."""
    found = COMMAND_LINE.search((data or b"").decode(errors="replace"))
    if found is None or not is_our_plugin(data):
        return []
    words = re.findall(r"""("(?:[^"\\]|\\.)*")|'([^']*)'""", found[1])
    return [json.loads(double_quoted) if double_quoted else other for double_quoted, other in words]
