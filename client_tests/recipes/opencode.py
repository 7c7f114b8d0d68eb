"""opencode."""

import json

from client_tests.project import NEW_LINE, OLD_LINE
from client_tests.recipes.recipe import DUMMY_KEY, Launch, Recipe
from client_tests.standin.script import MAIN_TASK, Call


class Opencode(Recipe):
    name = "opencode"
    program = "opencode"
    install_name = "opencode"

    def prepare(self, url):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"m": {}},
            "options": {"baseURL": f"{url}/v1", "apiKey": DUMMY_KEY},
        }
        settings = {
            "provider": {"standin": provider},
            "model": "standin/m",
            "share": "disabled",
            "autoupdate": False,
        }
        environment = {
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
        }
        return Launch(["run", "--auto", "--title", "t", MAIN_TASK], environment)

    def read(self, name):
        return Call("read", {"filePath": self.path(name)})

    def edit(self, name, line=NEW_LINE):
        return Call("edit", {"filePath": self.path(name), "oldString": OLD_LINE, "newString": line})

    def create(self, name):
        return Call("write", {"filePath": self.path(name), "content": NEW_LINE})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "run"})

    def mcp(self, server, tool, arguments):
        return Call(f"{server}_{tool}", arguments)
