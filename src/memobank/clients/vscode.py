"""VS Code with Copilot. Its payloads spell a key in snake case or in camel case."""

from memobank.clients.base import Client, Hooks, JsonObject, Trigger, WorkspaceLoader

# No other client uses these, in a payload or among a tool's arguments.
OWN_KEYS = ("sessionId", "filePath", "replacements")


class VsCodeLoader(WorkspaceLoader):
    """Reading a file loads no rules. If a rule file's glob is not `**`, the agent gets only its name."""

    files = ("AGENTS.md", ".github/copilot-instructions.md")
    rule_folders = (".github/instructions",)


class VsCodeHooks(Hooks):
    project_file = ".github/hooks/memobank.json"
    user_file = "~/.copilot/hooks/memobank.json"
    triggers = (
        Trigger("PreToolUse"),
        Trigger("PostToolUse"),
        Trigger("Stop"),
        Trigger("SubagentStop"),
        Trigger("PreCompact"),
        Trigger("SessionStart", only_with="--memory"),
        Trigger("UserPromptSubmit", only_with="--memory"),
    )
    groups_handlers = False

    event_keys = ("hook_event_name", "hookEventName")
    session_keys = ("session_id", "sessionId")
    tool_keys = ("tool_name", "toolName")
    argument_keys = ("tool_input", "toolArgs")
    file_keys = ("file_path", "filePath", "notebook_path")
    new_text_keys = ("newString", "new_string", "new_str", "content", "file_text", "code", "newCode")
    old_text_keys = ("oldString", "old_string", "old_str")
    subagent_tools = ("runsubagent", "search_subagent", "explore_subagent", "execution_subagent")

    loader = VsCodeLoader

    def may_be_foreign(self, payload: JsonObject) -> bool:
        """Copilot's command line reads the same folder of hooks."""
        return not self.is_sender(payload)

    def is_sender(self, payload: JsonObject) -> bool:
        arguments = self.tool_arguments(payload)
        has_own_key = any(key in payload or key in arguments for key in OWN_KEYS)
        is_stop = "stop_hook_active" in payload and "stop_reason" not in payload  # Copilot gives a reason
        return has_own_key or ("timestamp" in payload and ("tool_use_id" in payload or is_stop))

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        """The reason is for the user, so the agent gets the same text as context."""
        reply = super().denial_reply(event, reason)
        reply["hookSpecificOutput"]["additionalContext"] = reason
        return reply

    def send_back_reply(self, event: str, reason: str) -> JsonObject:
        """VS Code reads the inner decision, and Copilot's command line the outer one."""
        decision = super().send_back_reply(event, reason)
        return {**decision, "hookSpecificOutput": {"hookEventName": event, **decision}}


class VsCode(Client):
    project_files = (".vscode/mcp.json",)
    user_files = ("{config}/Code/User/mcp.json",)
    servers_key = "servers"
    needs_workspace_folder = True
    hooks = VsCodeHooks()

    def server_entry(self, command: list[str]) -> JsonObject:
        return {"type": "stdio", **super().server_entry(command)}


CLIENT = VsCode()
