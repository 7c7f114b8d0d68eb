"""Claude Code. Its payloads and replies are the defaults of `Hooks`."""

from memobank.clients.base import Client, Hooks, Trigger


class ClaudeCodeHooks(Hooks):
    project_file = ".claude/settings.json"
    user_file = "~/.claude/settings.json"
    triggers = (
        Trigger("PreToolUse", "Read|Edit|Write"),
        Trigger("SessionStart"),
        Trigger("SubagentStart", only_with="--memory"),
        Trigger("PostCompact", only_with="--memory"),
        Trigger("Stop", only_with="--memory"),
    )

    run_by_other_clients = True

    own_rule_format = "claude"
    own_rule_file = "CLAUDE.md"


class ClaudeCode(Client):
    project_files = (".mcp.json",)
    user_files = ("~/.claude.json",)
    skills_folder = ".claude/skills"
    hooks = ClaudeCodeHooks()


CLIENT = ClaudeCode()
