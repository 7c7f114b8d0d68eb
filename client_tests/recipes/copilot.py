"""Copilot CLI, in three setups."""

from client_tests.project import NEW_LINE, OLD_LINE
from client_tests.recipes.patches import patch_that_creates, patch_that_edits
from client_tests.recipes.recipe import DUMMY_KEY, Delegation, Launch, Recipe
from client_tests.standin.script import MAIN_TASK, SUBAGENT_TASK, Call


class Copilot(Recipe):
    name = "copilot"
    program = "copilot"
    install_name = "copilot"

    def prepare(self, url):
        self._share_unpacked_program()
        environment = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_MODEL": "standin",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
        }
        return Launch(["--allow-all-paths", "-p", MAIN_TASK], environment)

    def _share_unpacked_program(self):
        """Let all scenarios share the 235 MB that Copilot would unpack into every home folder."""
        shared = self.project.folder.parent / "copilot-unpacked"
        shared.mkdir(exist_ok=True)
        cache = self.project.home / ".cache"
        cache.mkdir(exist_ok=True)
        (cache / "copilot").symlink_to(shared)

    def read(self, name):
        return Call("view", {"path": self.path(name)})

    def edit(self, name, line=NEW_LINE):
        return Call("edit", {"path": self.path(name), "old_str": OLD_LINE, "new_str": line})

    def create(self, name):
        return Call("create", {"path": self.path(name), "file_text": NEW_LINE})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "run"})

    def mcp(self, server, tool, arguments):
        return Call(f"{server}-{tool}", arguments)

    def delegation(self):
        arguments = {
            "name": "look",
            "description": "look",
            "prompt": SUBAGENT_TASK,
            "agent_type": "general-purpose",
            "mode": "sync",
        }
        return Delegation([Call("task", arguments)])


class CopilotWithClaudeFiles(Copilot):
    """Copilot in a project that is set up for Claude Code, whose files it also reads."""

    name = "copilot-claude"
    install_name = "claude-code"


class CopilotWithGpt(Copilot):
    """Copilot with a GPT model, which it offers `apply_patch` in place of `edit` and `create`."""

    name = "copilot-gpt"

    def prepare(self, url):
        launch = super().prepare(url)
        launch.environment["COPILOT_MODEL"] = "gpt-5.4"
        launch.environment["COPILOT_PROVIDER_WIRE_API"] = "responses"
        return launch

    def edit(self, name, line=NEW_LINE):
        return Call("apply_patch", patch_that_edits(self.path(name), line) + "\n")

    def create(self, name):
        return Call("apply_patch", patch_that_creates(self.path(name)) + "\n")
