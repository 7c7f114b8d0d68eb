"""opencode. It has no hook that runs a command, so we give it a plugin that runs ours."""

import os
from collections.abc import Iterable

from memobank.clients.base import Client, Hooks, JsonObject, RuleLoader, existing_files

HOME = "${XDG_CONFIG_HOME:-~/.config}/opencode"
SWITCHES_FOR_CLAUDE_FILES = ("OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")


class OpencodeLoader(RuleLoader):
    """It takes `CLAUDE.md` only where it finds no `AGENTS.md`."""

    signs = ("opencode.json", "opencode.jsonc", ".opencode")
    reading_tools = ("read",)

    def files_in(self, folders: Iterable[str]) -> list[str]:
        folders = list(folders)
        found = existing_files(folders, ["AGENTS.md"])
        if found or any(map(os.environ.get, SWITCHES_FOR_CLAUDE_FILES)):
            return found
        return existing_files(folders, ["CLAUDE.md"])

    def files_on_read(self, file: str, tool: str) -> list[str]:
        """On a read, opencode chooses between the two names in each folder. At the start, once for all."""
        return [path for folder in self.folders_on_read(file) for path in self.files_in([folder])]


class OpencodeHooks(Hooks):
    """The plugin makes the payloads, and reads the replies."""

    project_file = ".opencode/plugins/memobank.js"
    user_file = f"{HOME}/plugins/memobank.js"
    plugin_template = "templates/opencode-plugin.js"
    triggers = ()

    file_keys = ("filePath",)
    new_text_keys = ("newString", "content")
    old_text_keys = ("oldString",)
    sign_of_failure = ""

    context_event = "PostToolUse"

    loader = OpencodeLoader

    def turn_of(self, payload: JsonObject) -> str:
        return str(payload.get("turn", ""))

    def context_reply(self, event: str, text: str) -> JsonObject:
        return {"context": text}

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        return {"denial": reason}


class Opencode(Client):
    project_files = ("opencode.json", "opencode.jsonc")
    user_files = (f"{HOME}/opencode.json", f"{HOME}/opencode.jsonc")
    servers_key = "mcp"
    hooks = OpencodeHooks()

    def server_entry(self, command: list[str]) -> JsonObject:
        return {"type": "local", "command": command}


CLIENT = Opencode()
