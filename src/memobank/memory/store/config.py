"""`config.json`, beside the stores: the user's name, and the path of an adopted store."""

import json
import os

from memobank.authoring.files import write_atomically
from memobank.support.errors import MemobankError
from memobank.support.text import one_line, read_text

VERSION = 1


def read_config(folder: str) -> dict[str, str]:
    file = _config_file(folder)
    if not os.path.exists(file):
        return {}

    try:
        config = json.loads(read_text(file))
    except ValueError:
        config = None
    if not isinstance(config, dict) or config.get("version") != VERSION:
        raise MemobankError(
            f"{one_line(file)} is not a version {VERSION} memory config; upgrade memobank, or move it away"
        )
    return {key: value for key, value in config.items() if isinstance(value, str)}


def update_config(folder: str, key: str, value: str) -> dict[str, str]:
    """Set one key, and give the new config. An empty value removes the key."""
    changed = read_config(folder) | {key: value}
    config = {name: text for name, text in changed.items() if text}
    content = json.dumps({"version": VERSION, **config}, indent=2) + "\n"
    write_atomically(_config_file(folder), content.encode(), private=True)
    return config


def _config_file(folder: str) -> str:
    return f"{folder}/config.json"
