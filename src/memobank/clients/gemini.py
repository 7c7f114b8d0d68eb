"""Gemini CLI. It takes context after a tool and a denial before it."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from memobank.clients.base import (
    HOOK_TIMEOUT_SECONDS,
    Client,
    Hooks,
    JsonObject,
    RuleLoader,
    Trigger,
    existing_files,
    settings_text,
    user_path,
)

HOME = "${GEMINI_CLI_HOME:-~}/.gemini"
TOOLS = "write_file|replace|run_shell_command|invoke_agent"
MOST_RESULT_BYTES = 60_000  # it cuts a tool's result a little after that
SETTING_OF_FILE_NAMES = r'(?m)^(?!\s*//).*?"fileName"\s*:\s*("[^"]*"|\[[^\]]*\])'


class GeminiLoader(RuleLoader):
    signs = ("GEMINI.md", ".gemini/settings.json")
    reading_tools = ("read_file", "write_file", "replace")
    loads_once_for_all_agents = True

    def files_in(self, folders: Iterable[str]) -> list[str]:
        return existing_files(folders, self._file_names)

    def files_on_read(self, file: str, tool: str) -> list[str]:
        """Gemini appends the rule files to the tool's result, so they are lost if that is cut."""
        found = super().files_on_read(file, tool)
        return found if sum(map(os.path.getsize, [file, *found])) <= MOST_RESULT_BYTES else []

    def imports_from(self, rule_file: str) -> str | None:
        return self.top

    @cached_property
    def _file_names(self) -> list[str]:
        """Teams often set `context.fileName` to `AGENTS.md`. The project's setting beats the user's."""
        settings = settings_text([f"{self.start}/.gemini/settings.json", user_path(f"{HOME}/settings.json")])
        chosen = re.search(SETTING_OF_FILE_NAMES, settings)
        return re.findall(r'"([^"]+)"', chosen[1]) if chosen else ["GEMINI.md"]


class GeminiHooks(Hooks):
    project_file = ".gemini/settings.json"
    user_file = f"{HOME}/settings.json"
    triggers = (
        Trigger("AfterTool", f"read_file|{TOOLS}", earlier_matchers=["read_file|write_file|replace"]),
        Trigger("BeforeTool", TOOLS, earlier_matchers=["write_file|replace"]),
        Trigger("AfterAgent"),
        Trigger("SessionStart", "*", earlier_matchers=["clear"]),
        Trigger("BeforeModel", only_with="--gate"),
        Trigger("BeforeAgent", only_with="--memory"),
    )
    timeout = HOOK_TIMEOUT_SECONDS * 1000

    file_keys = ("file_path", "absolute_path")
    compaction_events = ("precompress",)
    prompt_event = "BeforeAgent"
    sign_of_failure = r"(?m)^Exit Code: -?[1-9]"
    last_message_key = "prompt_response"
    subagent_tools = ("invoke_agent",)

    context_event = "AfterTool"
    gate_event = "BeforeTool"
    after_events = ("AfterTool",)
    stop_event = "AfterAgent"

    loader = GeminiLoader

    def starts_turn(self, event: str, payload: JsonObject) -> bool:
        return event == "BeforeModel"

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        return {"decision": "deny", "reason": reason}


class Gemini(Client):
    project_files = (".gemini/settings.json",)
    user_files = (f"{HOME}/settings.json",)
    hooks = GeminiHooks()
    reads_only_at_root = "settings"

    def passing_on(self, entry: JsonObject, variables: Sequence[str]) -> JsonObject:
        """Gemini hides variables that look like secrets from a server, unless its `env` names them."""
        named = {name: f"${{{name}:-}}" for name in variables}
        own = entry.get("env") or {}
        return {"env": named | own} if isinstance(own, dict) else {}


CLIENT = Gemini()
