"""opencode. It has no hook that runs a command, so we give it a plugin that runs ours."""

from memobank.clients.base import Client, Hooks, JsonObject

HOME = "${XDG_CONFIG_HOME:-~/.config}/opencode"


class OpencodeHooks(Hooks):
    """The plugin makes the payloads, and reads the replies."""

    project_file = ".opencode/plugins/memobank.js"
    user_file = f"{HOME}/plugins/memobank.js"
    plugin_template = "templates/opencode-plugin.js"
    triggers = ()

    file_keys = ("filePath",)
    new_text_keys = ("newString", "content")
    old_text_keys = ("oldString",)

    context_event = "PostToolUse"

    own_rule_file = "AGENTS.md"

    def turn_of(self, payload: JsonObject) -> str:
        return str(payload.get("turn", ""))

    def context_reply(self, event: str, text: str) -> JsonObject:
        return {"context": text}

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        return {"denial": reason}


class Opencode(Client):
    project_files = ("opencode.json", "opencode.jsonc")
    user_files = (f"{HOME}/opencode.json", f"{HOME}/opencode.jsonc")
    servers_key = "mcp"
    hooks = OpencodeHooks()

    def server_entry(self, command: list[str]) -> JsonObject:
        return {"type": "local", "command": command}


CLIENT = Opencode()
