"""opencode. It has no hook that runs a command."""

from memobank.clients.base import Client, JsonObject


class Opencode(Client):
    project_files = ("opencode.json", "opencode.jsonc")
    user_files = ("~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc")
    servers_key = "mcp"

    def server_entry(self, command: list[str]) -> JsonObject:
        return {"type": "local", "command": command}


CLIENT = Opencode()
