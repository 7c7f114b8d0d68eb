"""Cursor. Its hook adds context after a tool has run, so it has no gate."""

from memobank.clients.base import Client, Hooks, JsonObject, Trigger


class CursorHooks(Hooks):
    project_file = ".cursor/hooks.json"
    user_file = "~/.cursor/hooks.json"
    triggers = (
        Trigger("postToolUse", "Read|Write"),
        Trigger("preCompact"),
    )
    required_settings = {"version": 1}  # noqa: RUF012  # it is only read

    session_keys = ("conversation_id", "session_id")
    new_text_keys = ("new_string", "content", "contents", "code_edit")

    context_event = "postToolUse"
    gate_event = ""

    own_rule_format = "cursor"
    own_root_files = ("AGENTS.md", "CLAUDE.md")

    def registration(self, trigger: Trigger, command: str) -> JsonObject:
        handler = {"command": command}
        if trigger.matcher:
            handler["matcher"] = trigger.matcher
        return handler

    def is_sender(self, payload: JsonObject) -> bool:
        return "cursor_version" in payload

    def context_reply(self, event: str, text: str) -> JsonObject:
        return {"additional_context": text}


class Cursor(Client):
    project_files = (".cursor/mcp.json",)
    user_files = ("~/.cursor/mcp.json",)
    needs_workspace_folder = True
    hooks = CursorHooks()


CLIENT = Cursor()
