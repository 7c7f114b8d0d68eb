"""Gemini CLI. It takes context after a tool and a denial before it."""

from collections.abc import Sequence

from memobank.clients.base import HOOK_TIMEOUT_SECONDS, Client, Hooks, JsonObject, Trigger

TIMEOUT_MILLISECONDS = HOOK_TIMEOUT_SECONDS * 1000
HOME = "${GEMINI_CLI_HOME:-~}/.gemini"
TOOLS = "write_file|replace|run_shell_command|invoke_agent"


class GeminiHooks(Hooks):
    project_file = ".gemini/settings.json"
    user_file = f"{HOME}/settings.json"
    triggers = (
        Trigger("AfterTool", f"read_file|{TOOLS}", earlier_matchers=["read_file|write_file|replace"]),
        Trigger("BeforeTool", TOOLS, earlier_matchers=["write_file|replace"]),
        Trigger("AfterAgent"),
        Trigger("SessionStart", "*", earlier_matchers=["clear"]),
        Trigger("BeforeModel", only_with="--gate"),
    )

    file_keys = ("file_path", "absolute_path")
    compaction_events = ("precompress",)
    last_message_key = "prompt_response"
    subagent_tools = ("invoke_agent",)

    context_event = "AfterTool"
    gate_event = "BeforeTool"
    after_events = ("AfterTool",)
    stop_event = "AfterAgent"

    own_rule_file = "GEMINI.md"
    follows_imports = True

    def handler(self, command: str) -> JsonObject:
        return {"type": "command", "timeout": TIMEOUT_MILLISECONDS, "command": command}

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
        """It withholds what looks like a secret, but fills in a variable that its settings name."""
        named = {name: f"${{{name}:-}}" for name in variables}
        own = entry.get("env") or {}
        return {"env": named | own} if isinstance(own, dict) else {}


CLIENT = Gemini()
