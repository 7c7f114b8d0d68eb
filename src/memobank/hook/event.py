"""A client's payload, reduced to what the hook needs."""

import json
import os
import re
from typing import Any, NamedTuple

from memobank.clients.dialects import BORROWERS, DIALECTS, Dialect
from memobank.support import paths

FILE_KEYS = ("file_path", "filePath", "absolute_path", "notebook_path")
EDIT_WORDS = ("edit", "write", "replace", "create", "insert", "patch")
COMPACTIONS = ("precompact", "postcompact", "precompress")


class Event(NamedTuple):
    dialect: Dialect
    name: str
    conversation: str  # empty where the client names none
    folder: str
    files: list[str]
    is_edit: bool
    payload: dict[str, Any]

    @property
    def starts_afresh(self) -> bool:
        is_restart = self.name == "SessionStart" and self.payload.get("source") in ("compact", "clear")
        return is_restart or self.name.lower() in COMPACTIONS


def parse_event(client: str, payload: dict[str, Any]) -> Event:
    arguments = payload.get("tool_input") or payload.get("toolArgs") or {}
    if isinstance(arguments, str):
        arguments = json.loads(arguments) if arguments.startswith("{") else {"command": arguments}
    if client == "claude-code":
        client = next((name for key, name in BORROWERS.items() if key in payload or key in arguments), client)
    dialect = DIALECTS[client]
    tool = _text(payload, "tool_name", "toolName").lower()
    is_edit = any(word in tool for word in EDIT_WORDS)
    session = _text(payload, "conversation_id", "session_id", "sessionId")
    named = (
        _text(payload, "cwd"),
        os.environ.get("CLAUDE_PROJECT_DIR"),
        *(payload.get("workspace_roots") or ()),
    )
    folders = [folder for folder in named if folder] or ["."]
    written = _files(arguments, is_edit or tool.startswith(("read", "view")), "patch" in tool)
    files = list(dict.fromkeys(os.path.join(folders[0], _local(path)) for path in written if path))
    # The agent may have wandered off, or have several projects open.
    holding = (
        folder for folder in folders if files and paths.is_within(paths.real(files[0]), paths.real(folder))
    )
    return Event(
        dialect,
        _text(payload, "hook_event_name", "hookEventName") or dialect.context_event,
        session and f"{session} {_text(payload, 'agent_id')}",
        paths.real(next(holding, folders[0])),
        files,
        is_edit,
        payload,
    )


def _files(arguments: dict[str, Any], is_file_tool: bool, is_patch: bool) -> list[str]:
    """A bare `path` may be a folder to list or to search."""
    found = [_text(arguments, *FILE_KEYS, *["path"] * is_file_tool)]
    for key in ("files", "replacements"):
        entries = arguments[key] if isinstance(arguments.get(key), list) else []
        found += [
            _text(each, *FILE_KEYS, "path") if isinstance(each, dict) else str(each) for each in entries
        ]
    if is_patch:
        patch = arguments.get("command") or _text(arguments, "input", "patch")
        text = "\n".join(patch) if isinstance(patch, list) else patch
        found += re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)", text)
    return found


def _local(path: str) -> str:
    if not path.startswith("file://"):
        return path.replace("\\", "/")
    from urllib.request import url2pathname

    return url2pathname(path.removeprefix("file://"))


def _text(table: dict[str, Any], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := table.get(key), str) and value), "")
