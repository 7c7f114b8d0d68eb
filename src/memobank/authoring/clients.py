"""Where each MCP client keeps its settings, and in which shape. A new client is one more row."""

import os
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from memobank.support import paths


class HookEvent(NamedTuple):
    name: str
    matcher: str = ""
    only_with_gate: bool = False


class Hooks(NamedTuple):
    project_file: str
    user_file: str
    events: tuple[HookEvent, ...]
    nested: bool = True
    handler: Mapping[str, Any] = {"type": "command", "timeout": 60}  # the first call reads the whole history
    version: int | None = None
    can_gate: bool = True
    memory_events: tuple[HookEvent, ...] = ()

    def file(self, root: str | None) -> str:
        """The user's own where `root` is None."""
        return f"{root}/{self.project_file}" if root else in_home(self.user_file)


class Client(NamedTuple):
    project_files: tuple[str, ...]  # the first that exists, else the first
    user_files: tuple[str, ...]
    key: str = "mcpServers"
    type: str = ""
    command_is_list: bool = False
    expands_workspace: bool = False
    skills: str = ".agents/skills"
    hooks: Hooks | None = None
    advice: str = ""

    @property
    def root_options(self) -> list[str]:
        return ["--root", "${workspaceFolder}"] if self.expands_workspace else []

    def entry(self, command: list[str]) -> dict[str, Any]:
        launch = (
            {"command": command} if self.command_is_list else {"command": command[0], "args": command[1:]}
        )
        return {"type": self.type, **launch} if self.type else launch

    def config_files(self, root: str | None) -> list[str]:
        """Those that exist, else the usual one. They are the user's own where `root` is None."""
        files = [f"{root}/{name}" for name in self.project_files] if root else map(in_home, self.user_files)
        known = list(files)
        return [path for path in known if os.path.exists(path)] or known[:1]


DEVIN_FOLDER = "{config}/devin" if sys.platform == "win32" else "~/.config/devin"
CLIENTS = {
    "claude-code": Client(
        (".mcp.json",),
        ("~/.claude.json",),
        skills=".claude/skills",
        hooks=Hooks(
            ".claude/settings.json",
            "~/.claude/settings.json",
            (HookEvent("PreToolUse", "Read|Edit|Write"), HookEvent("SessionStart")),
            memory_events=(HookEvent("SubagentStart"), HookEvent("PostCompact"), HookEvent("Stop")),
        ),
    ),
    "claude-desktop": Client(
        (), ("{config}/Claude/claude_desktop_config.json",), skills="", advice="Restart Claude Desktop."
    ),
    "cursor": Client(
        (".cursor/mcp.json",),
        ("~/.cursor/mcp.json",),
        expands_workspace=True,
        hooks=Hooks(
            ".cursor/hooks.json",
            "~/.cursor/hooks.json",
            (HookEvent("postToolUse", "Read|Write"), HookEvent("preCompact")),
            nested=False,
            handler={},
            version=1,
            can_gate=False,
        ),
    ),
    "gemini": Client(
        (".gemini/settings.json",),
        ("~/.gemini/settings.json",),
        hooks=Hooks(
            ".gemini/settings.json",
            "~/.gemini/settings.json",
            (
                HookEvent("AfterTool", "read_file|write_file|replace"),
                HookEvent("BeforeTool", "write_file|replace", only_with_gate=True),
                HookEvent("SessionStart", "clear"),
            ),
            handler={"type": "command", "timeout": 60_000},
        ),
    ),
    "codex": Client(
        (".codex/config.toml",),
        ("~/.codex/config.toml",),
        key="mcp_servers",
        hooks=Hooks(
            ".codex/hooks.json",
            "~/.codex/hooks.json",
            (HookEvent("PreToolUse", "apply_patch"), HookEvent("SessionStart", "compact|clear")),
        ),
        advice="Codex silently skips an untrusted project's config and unreviewed hooks:"
        " trust this project, and review its hooks with /hooks.",
    ),
    "vscode": Client(
        (".vscode/mcp.json",),
        ("{config}/Code/User/mcp.json",),
        key="servers",
        type="stdio",
        expands_workspace=True,
        hooks=Hooks(
            ".github/hooks/memobank.json",
            "~/.copilot/hooks/memobank.json",
            (HookEvent("PreToolUse"), HookEvent("PreCompact")),
            nested=False,
        ),
    ),
    "opencode": Client(
        ("opencode.json", "opencode.jsonc"),
        ("~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc"),
        key="mcp",
        type="local",
        command_is_list=True,
    ),
    "windsurf": Client(
        (".devin/mcp_config.json",),
        (f"{DEVIN_FOLDER}/mcp_config.json", "~/.codeium/windsurf/mcp_config.json"),
    ),
}


def in_home(path: str) -> str:
    return os.path.expanduser(path.replace("{config}", paths.user_folder("config"))).replace(os.sep, "/")
