"""Codex. Its models call nearly every tool from JavaScript, through the one tool `exec`."""

import json

import tomlkit

from client_tests.project import NEW_LINE, write_file
from client_tests.recipes.patches import patch_that_creates, patch_that_edits
from client_tests.recipes.recipe import DUMMY_KEY, Delegation, Launch, Recipe
from client_tests.standin.script import MAIN_TASK, SUBAGENT_TASK, Call

USER_SETTINGS = """\
model_provider = "standin"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }}

[model_providers.standin]
name = "standin"
base_url = "{url}/v1"
env_key = "STANDIN_KEY"
wire_api = "responses"

[projects."{root}"]
trust_level = "trusted"
"""


class Codex(Recipe):
    name = "codex"
    program = "codex"
    install_name = "codex"

    def prepare(self, url):
        settings = USER_SETTINGS.format(url=url, root=self.project.root)
        write_file(self.project.home / ".codex/config.toml", settings)
        self._approve_memory_tools()

        arguments = ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", MAIN_TASK]
        return Launch(arguments, {"STANDIN_KEY": DUMMY_KEY})

    def _approve_memory_tools(self):
        """Approve them in advance, since `codex exec` cannot ask before a tool that writes."""
        path = self.project.root / ".codex/config.toml"
        settings = tomlkit.parse(path.read_text("utf-8"))
        memory_server = settings["mcp_servers"].get("memobank-memory")
        if memory_server is not None:
            memory_server.setdefault("default_tools_approval_mode", "approve")
            write_file(path, tomlkit.dumps(settings))

    def read(self, name):
        return self.shell(f"cat {self.path(name)}")  # it has no other way to read

    def edit(self, name, line=NEW_LINE):
        return call_from_javascript("apply_patch", patch_that_edits(self.path(name), line))

    def create(self, name):
        return call_from_javascript("apply_patch", patch_that_creates(self.path(name)))

    def shell(self, command):
        return call_from_javascript("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30000})

    def mcp(self, server, tool, arguments):
        identifier = server.replace("-", "_")
        return call_from_javascript(f"mcp__{identifier}__{tool}", arguments)

    def delegation(self):
        task = {"task_name": "look", "message": SUBAGENT_TASK, "fork_turns": "none"}
        spawn = Call("spawn_agent", task, namespace="collaboration")
        wait = Call("wait_agent", {"timeout_ms": 60000}, namespace="collaboration")
        return Delegation([spawn, wait])

    def list_our_tools(self):
        """The step that looks our tools up. Codex describes them to the model only then."""
        return Call("exec", "text(ALL_TOOLS.filter(t => /memobank/.test(t.name)))")


def call_from_javascript(tool, arguments):
    return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")
