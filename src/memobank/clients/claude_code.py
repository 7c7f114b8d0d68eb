"""Claude Code. Its payloads and most of its replies are the defaults of `Hooks`."""

from collections.abc import Iterable
from functools import cached_property

from memobank.base import paths
from memobank.clients.base import (
    Client,
    Hooks,
    JsonObject,
    RuleLoader,
    Trigger,
    existing_files,
    settings_text,
    user_path,
)

# The keys of its payloads and its tools' arguments. With any other key, we ask which client has sent it.
USUAL_KEYS = frozenset(
    "session_id transcript_path cwd permission_mode hook_event_name agent_id agent_type source model"
    " tool_name tool_input tool_use_id tool_response duration_ms prompt_id effort context_window"
    " error is_interrupt agent_transcript_path"
    " prompt tool_calls stop_hook_active last_assistant_message background_tasks session_crons"
    " file_path offset limit content old_string new_string replace_all"
    " command description timeout run_in_background".split()
)
# Many of a transcript's "user" lines were not typed by the user. These mark them.
NOT_TYPED_KEYS = ("isMeta", "isSidechain", "isCompactSummary")
NOT_TYPED_STARTS = ("<", "[Request interrupted")
HOME = "${CLAUDE_CONFIG_DIR:-~/.claude}"
SHELL_TOOLS = "Bash|PowerShell"
TOOLS_THAT_WRITE = f"Edit|Write|NotebookEdit|{SHELL_TOOLS}"
AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
NOT_READ_AS_TEXT = ("ipynb", "pdf", "png", "jpg", "jpeg", "gif", "webp")


class ClaudeCodeLoader(RuleLoader):
    """It takes `AGENTS.md` only where it finds no file of its own."""

    files = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
    rule_folders = (".claude/rules",)
    signs = (*files, *rule_folders, ".claude/settings.json")
    reading_tools = ("read", "")

    def folders_at_start(self) -> list[str]:
        """It does not stop at the top of the repository."""
        return list(paths.lineage(self.start))[::-1]

    def files_at_start(self) -> list[str]:
        folders = self.folders_at_start()
        return self.files_in(folders) + self._agents_files_in(folders)

    def files_on_read(self, file: str, tool: str) -> list[str]:
        folders = self.folders_on_read(file)
        own = self.files_in(folders)
        if tool != "read" or paths.extension(file) in NOT_READ_AS_TEXT:
            return own
        return own + self._agents_files_in(folder for folder in folders if not self.files_in([folder]))

    def imports_from(self, rule_file: str) -> str | None:
        """Claude Code asks the user before it imports a page from outside the folder where it started."""
        return self.start

    def is_turned_off(self) -> bool:
        return '"claudeMdExcludes"' in self._settings or '"managed-only"' in self._settings

    def _agents_files_in(self, folders: Iterable[str]) -> list[str]:
        return existing_files(folders, AGENTS_FILES) if self._takes_agents_files else []

    @cached_property
    def _takes_agents_files(self) -> bool:
        if '"agents-md@builtin"' in self._settings:  # the user has chosen otherwise
            return False
        users_own = paths.real(user_path(f"{HOME}/CLAUDE.md"))
        return all(paths.real(path) == users_own for path in self.files_in(self.folders_at_start()))

    @cached_property
    def _settings(self) -> str:
        of_project = [f"{self.start}/.claude/{name}" for name in ("settings.json", "settings.local.json")]
        return settings_text([user_path(f"{HOME}/settings.json"), *of_project])


class ClaudeCodeHooks(Hooks):
    project_file = ".claude/settings.json"
    user_file = f"{HOME}/settings.json"
    triggers = (
        Trigger("PreToolUse", f"Read|{TOOLS_THAT_WRITE}", earlier_matchers=["Read|Edit|Write"]),
        Trigger("PostToolUse", TOOLS_THAT_WRITE),
        Trigger("PostToolUseFailure", SHELL_TOOLS),  # a command may edit files, and then fail
        Trigger("Stop"),
        Trigger("SubagentStop"),
        Trigger("SessionStart"),
        Trigger("UserPromptSubmit"),
        Trigger("PostToolBatch", only_with="--gate"),
        Trigger("SubagentStart", only_with="--memory"),
        Trigger("PostCompact", only_with="--memory"),
    )

    attaches_mentions = True
    sign_of_failure = ""

    loader = ClaudeCodeLoader

    def may_be_foreign(self, payload: JsonObject) -> bool:
        """Other clients run Claude Code's hooks too. If a payload looks usual, we skip importing them."""
        if payload.get("hook_event_name") == self.stop_event:  # the others need another reply to it
            return True
        keys = {*payload, *self.tool_arguments(payload)}
        return not keys.issubset(USUAL_KEYS) or str(payload.get("tool_name", "")).islower()

    def starts_turn(self, event: str, payload: JsonObject) -> bool:
        """A prompt counts only with `prompt_id`: a version without that may never send `PostToolBatch`."""
        return event == "PostToolBatch" or (event == self.prompt_event and "prompt_id" in payload)

    def send_back_reply(self, event: str, reason: str) -> JsonObject:
        """Added context also keeps the agent working. A "block" would be shown to the user as an error."""
        return self.context_reply(event, reason)

    def prompt_in(self, line: JsonObject) -> object:
        if line["type"] != "user" or any(line.get(key) for key in NOT_TYPED_KEYS):
            return ""
        content = line["message"]["content"]
        if isinstance(content, list):
            texts = [block["text"] for block in content if block["type"] == "text"]
        else:
            texts = [content]
        return "\n".join(text for text in texts if not text.startswith(NOT_TYPED_STARTS))


class ClaudeCode(Client):
    project_files = (".mcp.json",)
    user_files = ("${CLAUDE_CONFIG_DIR:-~}/.claude.json",)
    skills_folder = ".claude/skills"
    user_skills_folder = f"{HOME}/skills"
    reads_only_at_root = "hooks"
    hooks = ClaudeCodeHooks()


CLIENT = ClaudeCode()
