"""A client's payload, reduced to what the hook needs. The client's file says which keys it uses."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memobank.clients import hooks_by_client
from memobank.clients.base import Hooks, JsonObject
from memobank.hook.edit_text import added_text, edit_text, patched_files
from memobank.support import paths
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from urllib import request
else:
    request = LazyModule("urllib.request")

# Clients have many tools and rename them often, so a tool is known by a word in its name.
EDIT_WORDS = ("edit", "write", "replace", "create", "insert", "patch", "delete")
READ_PREFIXES = ("read", "view")
SHELL_TOOLS = ("bash", "exec", "exec_command", "powershell", "run_in_terminal", "run_shell_command", "shell")

FILE_LIST_KEYS = ("files", "replacements")
FRESH_START_SOURCES = ("compact", "clear")


class HookEvent(NamedTuple):
    """One call of the hook."""

    hooks: Hooks  # of the client that sent it
    name: str
    conversation: str  # empty if the client names none
    folder: str  # where the agent works
    folders: list[str]  # all in which it may be working, the likeliest first
    tool: str  # in lower case; empty if the event is not about a tool
    files: list[str]
    payload: JsonObject

    @property
    def session(self) -> str:
        """The same for an agent and its subagents."""
        return _first_text(self.payload, self.hooks.session_keys)

    @property
    def is_before_tool(self) -> bool:
        return self.name == self.hooks.gate_event

    @property
    def is_after_tool(self) -> bool:
        return self.name in self.hooks.after_events

    @property
    def command(self) -> str:
        """The command of a shell tool. It is empty for any other tool."""
        if self.tool not in SHELL_TOOLS:
            return ""
        arguments = self.hooks.tool_arguments(self.payload)
        command = arguments.get("command") or arguments.get("cmd") or ""
        return " ".join(map(str, command)) if isinstance(command, list) else str(command)

    @property
    def is_edit(self) -> bool:
        return _is_edit(self.tool)

    @property
    def edit_text(self) -> str:
        """The lines that the tool changes. It is empty for a read."""
        if not self.is_edit:
            return ""
        return edit_text(self.hooks, self.tool, self.hooks.tool_arguments(self.payload))

    @property
    def added_text(self) -> str:
        """The lines that an edit writes, and that it does not take from the file."""
        return added_text(self.hooks, self.tool, self.hooks.tool_arguments(self.payload))

    @property
    def starts_afresh(self) -> bool:
        """Whether the agent has lost what was delivered so far."""
        if self.name == "SessionStart":
            return self.payload.get("source") in FRESH_START_SOURCES
        return self.name.lower() in self.hooks.compaction_events


def read_event(registered: Hooks, payload: JsonObject, environment: Mapping[str, str]) -> HookEvent:
    """Read a payload that came to a hook of the `registered` client. Another client may have sent it."""
    hooks = _sender(registered, payload)
    tool = _first_text(payload, hooks.tool_keys).lower()
    folders = _working_folders(hooks, payload, environment)

    files = []
    for written in _named_files(hooks, tool, hooks.tool_arguments(payload)):
        if written:
            files.append(os.path.join(folders[0], _local_path(written)))

    return HookEvent(
        hooks=hooks,
        name=_first_text(payload, hooks.event_keys) or hooks.context_event,
        conversation=_conversation_name(hooks, payload),
        folder=_folder_that_holds(files, folders),
        folders=[paths.real(folder) for folder in folders],
        tool=tool,
        files=list(dict.fromkeys(files)),
        payload=payload,
    )


def _sender(registered: Hooks, payload: JsonObject) -> Hooks:
    if registered.may_be_foreign(payload):
        for hooks in hooks_by_client().values():
            if hooks.is_sender(payload):
                return hooks
    return registered


def _conversation_name(hooks: Hooks, payload: JsonObject) -> str:
    session = _first_text(payload, hooks.session_keys)
    if not session:
        return ""
    subagent = _first_text(payload, ["agent_id"])  # it has a context of its own
    return f"{session} {subagent}"


def _working_folders(hooks: Hooks, payload: JsonObject, environment: Mapping[str, str]) -> list[str]:
    """The folders in which the agent may be working. A relative path starts at the first."""
    named = [_first_text(payload, ["cwd"]), environment.get(hooks.project_variable, "")]
    named += payload.get("workspace_roots") or []
    folders = [folder for folder in named if folder]
    return folders or [os.curdir]


def _folder_that_holds(files: list[str], folders: list[str]) -> str:
    """Choose among the working folders. The agent may have left its project, or have several open."""
    if files:
        first_file = paths.real(files[0])
        for folder in map(paths.real, folders):
            if paths.is_within(first_file, folder):
                return folder
    return paths.real(folders[0])


def _named_files(hooks: Hooks, tool: str, arguments: JsonObject) -> list[str]:
    """The files in a tool's arguments, as they are written there. Some may be empty."""
    keys_with_path = [*hooks.file_keys, "path"]
    if _is_edit(tool) or tool.startswith(READ_PREFIXES):
        files = [_first_text(arguments, keys_with_path)]
    else:
        files = [_first_text(arguments, hooks.file_keys)]  # its `path` may be a folder to list or search

    for key in FILE_LIST_KEYS:
        files += _listed_files(arguments.get(key), keys_with_path)
    if "patch" in tool:
        files += patched_files(arguments)
    return files


def _listed_files(items: object, file_keys: Sequence[str]) -> list[str]:
    if not isinstance(items, list):
        return []
    files = []
    for item in items:
        if isinstance(item, dict):
            files.append(_first_text(item, file_keys))
        else:
            files.append(str(item))
    return files


def _is_edit(tool: str) -> bool:
    return any(word in tool for word in EDIT_WORDS)


def _local_path(written: str) -> str:
    if written.startswith("file://"):
        return request.url2pathname(written.removeprefix("file://"))
    return written.replace("\\", "/")


def _first_text(table: JsonObject, keys: Sequence[str]) -> str:
    for key in keys:
        value = table.get(key)
        if isinstance(value, str) and value:
            return value
    return ""
