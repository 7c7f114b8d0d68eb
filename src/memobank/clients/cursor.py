"""Cursor. It takes context after a tool, and a denial before it."""

from memobank.base import paths
from memobank.clients.base import (
    Client,
    Hooks,
    JsonObject,
    Trigger,
    WorkspaceLoader,
    existing_files,
    folders_down_to,
)

TOOLS_THAT_WRITE = "Write|Delete|Shell"


class CursorLoader(WorkspaceLoader):
    files = ("AGENTS.md", "CLAUDE.md")
    rule_folders = (".cursor/rules",)
    signs = (".cursor/rules", ".cursorrules")
    reading_tools = ("read",)

    def folders_on_read(self, file: str) -> list[str]:
        """In subfolders, Cursor promises to load only `AGENTS.md`, and no folder of rules."""
        return []

    def files_on_read(self, file: str, tool: str) -> list[str]:
        return existing_files(folders_down_to(paths.parent(file), self.start), ["AGENTS.md"])


class CursorHooks(Hooks):
    project_file = ".cursor/hooks.json"
    user_file = "~/.cursor/hooks.json"
    triggers = (
        Trigger("postToolUse", f"Read|{TOOLS_THAT_WRITE}", earlier_matchers=["Read|Write"]),
        Trigger("preToolUse", TOOLS_THAT_WRITE),
        Trigger("postToolUseFailure", "Shell"),
        Trigger("stop"),
        Trigger("preCompact"),
        Trigger("sessionStart", only_with="--memory"),
    )
    groups_handlers = False
    required_settings = {"version": 1}  # noqa: RUF012  # it is only read

    session_keys = ("conversation_id", "session_id")
    new_text_keys = ("new_string", "content", "contents", "code_edit")
    start_events = ("sessionStart",)
    prompt_event = ""  # the reply to `beforeSubmitPrompt` cannot add text
    sign_of_failure = ""

    context_event = "postToolUse"
    gate_event = "preToolUse"
    after_events = ("postToolUse", "postToolUseFailure")
    stop_event = "stop"

    loader = CursorLoader

    def handler(self, command: str) -> JsonObject:
        return {"command": command, "timeout": self.timeout}

    def is_sender(self, payload: JsonObject) -> bool:
        return "cursor_version" in payload

    def context_reply(self, event: str, text: str) -> JsonObject:
        return {"additional_context": text}

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        return {"permission": "deny", "agent_message": reason, "user_message": reason}

    def may_send_back(self, payload: JsonObject) -> bool:
        return bool(payload.get("status", "completed") == "completed")

    def send_back_reply(self, event: str, reason: str) -> JsonObject:
        return {"followup_message": reason}


class Cursor(Client):
    project_files = (".cursor/mcp.json",)
    user_files = ("~/.cursor/mcp.json",)
    needs_workspace_folder = True
    hooks = CursorHooks()


CLIENT = Cursor()
