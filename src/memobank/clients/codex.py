"""Codex. It has no tool that reads a file, so the hook sees only its patches."""

from memobank.clients.base import Client, Hooks, Trigger


class CodexHooks(Hooks):
    project_file = ".codex/hooks.json"
    user_file = "~/.codex/hooks.json"
    triggers = (
        Trigger("PreToolUse", "apply_patch|Bash", earlier_matchers=["apply_patch"]),
        Trigger("PostToolUse", "apply_patch|Bash"),
        Trigger("Stop"),
        Trigger("SessionStart", "compact|clear"),
    )

    max_tokens = 2500

    own_root_files = ("AGENTS.md",)


class Codex(Client):
    project_files = (".codex/config.toml",)
    user_files = ("~/.codex/config.toml",)
    servers_key = "mcp_servers"
    hooks = CodexHooks()
    install_note = (
        "Codex silently skips an untrusted project's config and unreviewed hooks:"
        " trust this project, and review its hooks with /hooks."
    )


CLIENT = Codex()
