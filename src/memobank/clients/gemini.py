"""Gemini CLI. It takes context after a tool and a denial before it."""

from memobank.clients.base import HOOK_TIMEOUT_SECONDS, Client, Hooks, JsonObject, Trigger

TIMEOUT_MILLISECONDS = HOOK_TIMEOUT_SECONDS * 1000
TOOLS_THAT_WRITE = "write_file|replace|run_shell_command"


class GeminiHooks(Hooks):
    project_file = ".gemini/settings.json"
    user_file = "~/.gemini/settings.json"
    triggers = (
        Trigger(
            "AfterTool", f"read_file|{TOOLS_THAT_WRITE}", earlier_matchers=["read_file|write_file|replace"]
        ),
        Trigger("BeforeTool", TOOLS_THAT_WRITE, earlier_matchers=["write_file|replace"]),
        Trigger("AfterAgent"),
        Trigger("SessionStart", "clear"),
    )

    file_keys = ("file_path", "absolute_path")
    compaction_events = ("precompress",)

    context_event = "AfterTool"
    gate_event = "BeforeTool"
    after_events = ("AfterTool",)
    stop_event = "AfterAgent"

    own_rule_file = "GEMINI.md"
    follows_imports = True

    def handler(self, command: str) -> JsonObject:
        return {"type": "command", "timeout": TIMEOUT_MILLISECONDS, "command": command}

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        return {"decision": "deny", "reason": reason}


class Gemini(Client):
    project_files = (".gemini/settings.json",)
    user_files = ("~/.gemini/settings.json",)
    hooks = GeminiHooks()


CLIENT = Gemini()
