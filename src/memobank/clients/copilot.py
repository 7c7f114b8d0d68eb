"""GitHub Copilot's command line. It also runs the hooks that were written for Claude Code and for VS Code."""

from memobank.base import paths
from memobank.clients.base import (
    Client,
    Hooks,
    JsonObject,
    RuleLoader,
    Trigger,
    existing_files,
    folders_down_to,
)

HOME = "${COPILOT_HOME:-~/.copilot}"
TOOLS_THAT_WRITE = "Edit|Write|Bash|PowerShell"


class CopilotLoader(RuleLoader):
    files = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
    rule_folders = (".github/instructions", ".claude/rules")
    signs = (".github/copilot-instructions.md", ".github/instructions")
    reading_tools = ("read",)

    def loads_on_read(self, file: str, tool: str) -> bool:
        """Copilot loads rules for any file of the repository, wherever it started."""
        return tool in self.reading_tools and paths.is_within(file, self.top)

    def folders_on_read(self, file: str) -> list[str]:
        way = folders_down_to(paths.parent(file), self.top)
        return [folder for folder in way if not paths.is_within(self.start, folder)]

    def files_on_read(self, file: str, tool: str) -> list[str]:
        return existing_files(self.folders_on_read(file), [*self.files, ".claude/CLAUDE.md"])

    def imports_from(self, rule_file: str) -> str | None:
        may_import = paths.name(rule_file) in ("AGENTS.md", "CLAUDE.md", "copilot-instructions.md")
        return self.top if may_import else None


class CopilotHooks(Hooks):
    project_file = ".github/hooks/memobank-copilot.json"
    user_file = f"{HOME}/hooks/memobank-copilot.json"
    # With Claude Code's names for the events, Copilot also sends Claude Code's payloads.
    triggers = (
        Trigger("PreToolUse", f"Read|{TOOLS_THAT_WRITE}"),
        Trigger("PostToolUse", TOOLS_THAT_WRITE),
        Trigger("Stop"),
        Trigger("SubagentStop"),
        Trigger("PreCompact"),
        Trigger("SessionStart", only_with="--memory"),
        Trigger("UserPromptSubmit", only_with="--memory"),
    )
    groups_handlers = False
    required_settings = {"version": 1}  # noqa: RUF012  # it is only read

    session_keys = ("parent_agent_id", "session_id")  # it gives a subagent a session of its own
    new_text_keys = ("new_str", "file_text")
    old_text_keys = ("old_str",)
    sign_of_failure = r"with exit code -?[1-9]\d*>"

    loader = CopilotLoader

    def may_be_foreign(self, payload: JsonObject) -> bool:
        """VS Code reads the same folder of hooks."""
        return not self.is_sender(payload)

    def is_sender(self, payload: JsonObject) -> bool:
        """VS Code also sends `timestamp`, but it has other names for its tools."""
        if "timestamp" not in payload or "sessionId" in payload or "tool_use_id" in payload:
            return False
        if "tool_name" in payload:
            return str(payload["tool_name"])[:1].isupper()
        return "stop_reason" in payload or payload.keys().isdisjoint(["transcript_path", "stop_hook_active"])

    def turn_of(self, payload: JsonObject) -> str:
        """Copilot runs the hooks for all the calls of a turn at once, so they share a timestamp."""
        return str(payload.get("timestamp", ""))

    def context_reply(self, event: str, text: str) -> JsonObject:
        """Copilot reads `hookSpecificOutput` only before a tool. We always send it, for VS Code."""
        reply = super().context_reply(event, text)
        if event != self.gate_event:
            reply["additionalContext"] = text
        return reply


class Copilot(Client):
    project_files = (".github/mcp.json",)
    user_files = (f"{HOME}/mcp-config.json",)
    hooks = CopilotHooks()

    def server_entry(self, command: list[str]) -> JsonObject:
        return {"type": "local", **super().server_entry(command), "tools": ["*"]}


CLIENT = Copilot()
