"""Windsurf. Its settings are in the folders of its Devin agent, or in the older Codeium folder."""

import os
import sys

from memobank.clients.base import ALSO_IN_CMD, Client, Hooks, JsonObject, Trigger, WorkspaceLoader

if sys.platform == "win32":
    DEVIN_FOLDER = "{config}/devin"
else:
    DEVIN_FOLDER = "~/.config/devin"

TOOLS_THAT_WRITE = ("edit", "write", "apply_patch", "notebook_edit", "exec")
TOOLS = ("read", *TOOLS_THAT_WRITE)


class DevinLoader(WorkspaceLoader):
    files = ("AGENTS.md",)
    signs = (".windsurf/rules", ".devin/rules", ".windsurfrules")


class DevinHooks(Hooks):
    project_file = ".devin/hooks.v1.json"
    user_file = f"{DEVIN_FOLDER}/config.json"
    triggers = (
        Trigger("PreToolUse", f"^({'|'.join(TOOLS_THAT_WRITE)})$"),
        Trigger("PostToolUse", f"^({'|'.join(TOOLS)})$"),
        Trigger("Stop"),
        Trigger("SessionStart"),
        Trigger("PostCompaction"),
        Trigger("UserPromptSubmit", only_with="--memory"),
    )
    command_ending = ALSO_IN_CMD

    project_variable = "DEVIN_PROJECT_DIR"
    compaction_events = ("postcompaction",)

    context_event = "PostToolUse"

    loader = DevinLoader

    def events_keys(self, path: str) -> list[str]:
        """The project's file holds only hooks, so the events are its top-level keys."""
        return [] if path.endswith(self.project_file) else ["hooks"]

    def is_sender(self, payload: JsonObject) -> bool:
        """Windsurf runs Claude Code's hooks too. Its own tools have names in lower case."""
        if payload.get("hook_event_name") == self.stop_event:
            return self.project_variable in os.environ and "transcript_path" not in payload
        return payload.get("tool_name") in TOOLS and "timestamp" not in payload and "turn_id" not in payload

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        return {"decision": "block", "reason": reason}


class Windsurf(Client):
    project_files = (".devin/mcp_config.json",)
    user_files = (f"{DEVIN_FOLDER}/mcp_config.json", "~/.codeium/windsurf/mcp_config.json")
    hooks = DevinHooks()


CLIENT = Windsurf()
