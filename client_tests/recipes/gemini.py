"""Gemini CLI."""

from client_tests.project import NEW_LINE, OLD_LINE, update_json
from client_tests.recipes.recipe import DUMMY_KEY, Delegation, Launch, Recipe
from client_tests.standin.script import MAIN_TASK, SUBAGENT_TASK, Call

USER_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


class Gemini(Recipe):
    name = "gemini"
    program = "gemini"
    install_name = "gemini"
    root_rule_file = "GEMINI.md"
    needs_user_settings_in_subfolder = True

    def prepare(self, url):
        update_json(self.project.home / ".gemini/settings.json", USER_SETTINGS)
        environment = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": DUMMY_KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return Launch(["--yolo", "-m", "gemini-2.5-pro", "-p", MAIN_TASK], environment)

    def read(self, name):
        return Call("read_file", {"file_path": self.path(name)})

    def edit(self, name, line=NEW_LINE):
        change = {"instruction": "renew", "old_string": OLD_LINE, "new_string": line}
        return Call("replace", {"file_path": self.path(name), **change})

    def create(self, name):
        return Call("write_file", {"file_path": self.path(name), "content": NEW_LINE})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def mcp(self, server, tool, arguments):
        return Call(f"mcp_{server}_{tool}", arguments)

    def delegation(self):
        invoke = Call("invoke_agent", {"agent_name": "generalist", "prompt": SUBAGENT_TASK})
        complete = Call("complete_task", {"result": {"response": "done"}})
        return Delegation([invoke], last_step=complete)
