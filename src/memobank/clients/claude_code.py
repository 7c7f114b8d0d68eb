"""Claude Code. Its payloads and replies are the defaults of `Hooks`."""

from memobank.clients.base import Client, Hooks, JsonObject, Trigger

# The keys of its payloads, and of its tools' arguments. One that is missing here only costs time.
USUAL_KEYS = frozenset(
    "session_id transcript_path cwd permission_mode hook_event_name agent_id agent_type source model"
    " tool_name tool_input tool_use_id tool_response duration_ms prompt_id effort"
    " file_path offset limit content old_string new_string replace_all"
    " command description timeout run_in_background".split()
)
SHELL_TOOLS = "Bash|PowerShell"
TOOLS_THAT_WRITE = f"Edit|Write|NotebookEdit|{SHELL_TOOLS}"


class ClaudeCodeHooks(Hooks):
    project_file = ".claude/settings.json"
    user_file = "~/.claude/settings.json"
    triggers = (
        Trigger("PreToolUse", f"Read|{TOOLS_THAT_WRITE}", earlier_matchers=["Read|Edit|Write"]),
        Trigger("PostToolUse", TOOLS_THAT_WRITE),
        Trigger("PostToolUseFailure", SHELL_TOOLS),  # a command may edit files, and then fail
        Trigger("Stop"),
        Trigger("SessionStart"),
        Trigger("SubagentStart", only_with="--memory"),
        Trigger("PostCompact", only_with="--memory"),
    )

    own_rule_format = "claude"
    own_rule_file = "CLAUDE.md"
    follows_imports = True

    def may_be_foreign(self, payload: JsonObject) -> bool:
        """Other clients run these hooks too. With only the usual keys, their files need not be loaded."""
        keys = {*payload, *self.tool_arguments(payload)}
        return not keys.issubset(USUAL_KEYS)


class ClaudeCode(Client):
    project_files = (".mcp.json",)
    user_files = ("~/.claude.json",)
    skills_folder = ".claude/skills"
    hooks = ClaudeCodeHooks()


CLIENT = ClaudeCode()
