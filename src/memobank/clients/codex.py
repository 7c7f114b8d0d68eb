"""Codex. It has no tool that reads a file: it reads through the shell, and edits with patches."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from memobank.clients.base import (
    ALSO_IN_CMD,
    Client,
    Hooks,
    JsonObject,
    RuleLoader,
    Trigger,
    existing_files,
    settings_text,
    user_path,
)

HOME = "${CODEX_HOME:-~/.codex}"
# Codex writes such a line to its transcript when the last call of a turn has ended.
END_OF_TURN = b'"type":"token_count"'
TRANSCRIPT_TAIL_BYTES = 4 * 1024 * 1024
MOST_RULE_BYTES = 32 * 1024  # of all its rule files together
SETTING_OF_MOST_RULE_BYTES = r"(?m)^\s*project_doc_max_bytes\s*=\s*(\d+(?:_\d+)*)"


class CodexLoader(RuleLoader):
    """It loads rules only when it starts, and takes one file from each folder."""

    files = ("AGENTS.override.md", "AGENTS.md")
    signs = files

    def files_in(self, folders: Iterable[str]) -> list[str]:
        return [path for folder in folders for path in existing_files([folder], self.files)[:1]]

    def files_at_start(self) -> list[str]:
        """It cuts off what does not fit, so only the files before the cut count."""
        return [path for path, room in self._room_after_each().items() if room >= 0]

    def cut_short(self) -> dict[str, str]:
        """Only the file in which the cut falls is named. Those after it are lost for the same cause."""
        for number, (path, room) in enumerate(self._room_after_each().items()):
            if room < 0:
                lost = min(-room, os.path.getsize(path))
                cause = f"Codex reads only {self._most_bytes() / 1024:g} KiB"
                if number:
                    cause = f"started in this folder, {cause} of this file and those above it"
                return {path: f"{cause}, and drops the last {lost:,} bytes; shorten it"}
        return {}

    def _room_after_each(self) -> dict[str, int]:
        room = self._most_bytes()
        rooms = {}
        for path in super().files_at_start():
            room -= os.path.getsize(path)
            rooms[path] = room
        return rooms

    def _most_bytes(self) -> int:
        of_project = [f"{folder}/.codex/config.toml" for folder in self.folders_at_start()]
        settings = settings_text([user_path(f"{HOME}/config.toml"), *of_project])
        chosen = re.findall(SETTING_OF_MOST_RULE_BYTES, settings)
        return min(map(int, chosen), default=MOST_RULE_BYTES)


class CodexHooks(Hooks):
    project_file = ".codex/hooks.json"
    user_file = f"{HOME}/hooks.json"
    triggers = (
        Trigger("PreToolUse", "apply_patch|Bash", earlier_matchers=["apply_patch"]),
        Trigger("PostToolUse", "apply_patch|Bash"),
        Trigger("Stop"),
        Trigger("SubagentStop"),
        Trigger("SessionStart", "startup|compact|clear", earlier_matchers=["compact|clear"]),
        Trigger("UserPromptSubmit", only_with="--memory"),
        Trigger("SubagentStart", only_with="--memory"),
    )
    command_ending = ALSO_IN_CMD
    needs_review = True

    max_tokens = 2500

    loader = CodexLoader

    def turn_of(self, payload: JsonObject) -> str:
        """Name a turn by the place in the transcript where the last one ended.

        Codex's own `turn_id` is too coarse: it stays the same until the user speaks again.
        """
        with suppress(OSError), open(str(payload.get("transcript_path")), "rb") as transcript:
            start = max(transcript.seek(0, os.SEEK_END) - TRANSCRIPT_TAIL_BYTES, 0)
            transcript.seek(start)
            end_of_turn = transcript.read().rfind(END_OF_TURN)
            return f"after {start + end_of_turn}" if end_of_turn >= 0 or start == 0 else ""
        return ""

    def prompt_in(self, line: JsonObject) -> object:
        return line["payload"]["message"] if line["payload"]["type"] == "user_message" else ""

    def is_reviewed(self, user_settings: Any, file: str, event: str, place: Sequence[int]) -> bool:
        event_name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", event).lower()
        wanted = ":".join([file, event_name, *map(str, place)])
        for key, state in user_settings.get("hooks", {}).get("state", {}).items():
            if key.replace("\\", "/") == wanted:
                return state.get("enabled", True) and any(name.startswith("trusted") for name in state)
        return False


class Codex(Client):
    project_files = (".codex/config.toml",)
    user_files = (f"{HOME}/config.toml",)
    servers_key = "mcp_servers"
    hooks = CodexHooks()
    install_note = (
        "Codex silently skips an untrusted project's config and unreviewed hooks:"
        " trust this project, and review its hooks with /hooks."
    )

    def passing_on(self, entry: JsonObject, variables: Sequence[str]) -> JsonObject:
        listed = entry.get("env_vars", [])
        if not isinstance(listed, list):
            return {}
        return {"env_vars": [*listed, *(name for name in variables if name not in listed)]}


CLIENT = Codex()
