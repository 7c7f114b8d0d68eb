"""Claude Code."""

import json

from client_tests.isolation import run_client
from client_tests.project import NEW_LINE, OLD_LINE, update_json
from client_tests.recipes.recipe import DUMMY_KEY, Delegation, Launch, Recipe
from client_tests.standin.script import MAIN_TASK, SUBAGENT_TASK, Call

ALLOWED_TOOLS = "Read,Edit,Write,NotebookEdit,Bash,Agent,mcp__memobank,mcp__memobank-memory"
OFFLINE = {
    "ANTHROPIC_API_KEY": DUMMY_KEY,
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
}


class ClaudeCode(Recipe):
    name = "claude-code"
    program = "claude"
    install_name = "claude-code"
    root_rule_file = "CLAUDE.md"
    needs_user_settings_in_subfolder = True
    works_in_background = False

    def prepare(self, url):
        root = str(self.project.root)
        trusted = {root: {"hasTrustDialogAccepted": True}}
        update_json(self.project.home / ".claude.json", {"projects": trusted})

        arguments = ["--allowedTools", ALLOWED_TOOLS, "--permission-mode", "acceptEdits"]
        arguments += ["--add-dir", root, "-p", MAIN_TASK]
        environment = OFFLINE | {"ANTHROPIC_BASE_URL": url}
        if not self.works_in_background:
            environment["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"
        return Launch(arguments, environment)

    def manage_plugins(self, *arguments):
        """Run `claude plugin`, and give what it prints."""
        log = self.project.folder / f"plugin-{arguments[0]}.log"
        environment = self.project.environment | OFFLINE
        run_client(
            self.program, ["plugin", *arguments], cwd=self.project.root, environment=environment, log=log
        )
        return log.read_text("utf-8")

    def shown_of_hooks(self):
        """What its own transcript holds of the hooks' replies. The `type` of each says how it is shown."""
        (transcript,) = self.project.home.glob(".claude/projects/*/*.jsonl")
        lines = map(json.loads, transcript.read_text("utf-8").splitlines())
        return [line["attachment"] for line in lines if "hookEvent" in line.get("attachment", {})]

    def read(self, name):
        return Call("Read", {"file_path": self.path(name)})

    def edit(self, name, line=NEW_LINE):
        return Call("Edit", {"file_path": self.path(name), "old_string": OLD_LINE, "new_string": line})

    def create(self, name):
        return Call("Write", {"file_path": self.path(name), "content": NEW_LINE})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def mcp(self, server, tool, arguments):
        return Call(f"mcp__{server}__{tool}", arguments)

    def delegation(self):
        arguments = {"description": "look", "prompt": SUBAGENT_TASK, "subagent_type": "general-purpose"}
        return Delegation([Call("Agent", arguments)])
