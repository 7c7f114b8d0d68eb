"""What memobank needs to know about a client.

Most clients copy the formats of Claude Code, so those are the defaults here.
A client's file overrides only what differs. The agent hook imports these files, so keep them light.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from memobank.base import paths
from memobank.base.tuples import NamedTuple

JsonObject = dict[str, Any]

HOOK_TIMEOUT_SECONDS = 60  # the first call in a project reads its whole history
WORKSPACE_FOLDER = "${workspaceFolder}"

# We end a hook's command with this. Otherwise, some clients deny every tool to a teammate who lacks memobank.
# To cmd these are only more arguments, which the hook ignores.
NEVER_BLOCK = "; exit 0"
# For a client that may run hooks with cmd, which acts on `& exit 0`. To other shells, that is a comment.
ALSO_IN_CMD = "; exit 0 #& exit 0"

# How we recognise a failed command, if the client does not tell the hook its exit code.
ERROR_LINE = (
    r"(?m)^(?:E {3}|Traceback \(|FAIL|npm (?:ERR!|error)|[\w.]*(?:Error|Exception)(?::| \[)"
    r"|(?i:error|fatal|panic)[:\[]|\S+:? (?:- )?error\b[^\n:]{0,12}:|[^\n]{0,80}: command not found$)"
)


class Trigger(NamedTuple):
    """An event on which a client runs our hook."""

    event: str
    matcher: str = ""  # the tools, or the causes of the event, that count; empty means all
    only_with: str = ""  # the flag of `install` that it needs, such as "--gate"
    earlier_matchers: Sequence[str] = ()  # those that earlier releases wrote, which `install` replaces


class RuleLoader:
    """Which rule files a client shows to the agent by itself. We look on the disk, as the client does.

    The hook does not send what is listed here, so list only what the client is sure to load.
    """

    files: Sequence[str] = ()  # the rule files that the client looks for in each folder
    rule_folders: Sequence[str] = ()  # folders of rule files, whose headers say when they apply
    signs: Sequence[str] = ()  # a project with one of these files or folders at its root uses the client
    reading_tools: Sequence[str] = ()  # in lower case; the client loads the rules of a file that these open
    loads_once_for_all_agents = False  # a rule file loaded for one agent or subagent reaches no other

    def __init__(self, start: str, top: str) -> None:
        """The client was started in the folder `start`, of the repository at `top`."""
        self.start = start
        self.top = top

    def folders_at_start(self) -> list[str]:
        """Where the client looks when it starts, the outermost folder first."""
        return [self.top, *folders_down_to(self.start, self.top)]

    def files_at_start(self) -> list[str]:
        return self.files_in(self.folders_at_start())

    def cut_short(self) -> dict[str, str]:
        """The files that the client truncates when it starts, each with the cause and the fix."""
        return {}

    def loads_on_read(self, file: str, tool: str) -> bool:
        """Whether opening this file loads rules. `tool` is empty for a file that a prompt attaches."""
        return tool in self.reading_tools and paths.is_within(file, self.start)

    def folders_on_read(self, file: str) -> list[str]:
        """Where the client looks when a file is opened, besides the folders of its start."""
        return folders_down_to(paths.parent(file), self.start)

    def files_on_read(self, file: str, tool: str) -> list[str]:
        return self.files_in(self.folders_on_read(file))

    def files_in(self, folders: Iterable[str]) -> list[str]:
        return existing_files(folders, self.files)

    def imports_from(self, rule_file: str) -> str | None:
        """The folder whose pages this rule file can load with `@path`, if it can load any."""
        return None

    def is_turned_off(self) -> bool:
        """Whether the user's settings may keep the client from loading any of these files."""
        return False


class WorkspaceLoader(RuleLoader):
    """An editor is sure to look only in the folder that it has open."""

    def folders_at_start(self) -> list[str]:
        return [self.start]


class Hooks:
    """How a client runs our agent hook: where it is registered, what it is sent, and how it replies."""

    # Registration. See `user_path` for the form of `user_file`.
    project_file: str
    user_file: str
    triggers: Sequence[Trigger]
    command_ending = NEVER_BLOCK
    timeout = HOOK_TIMEOUT_SECONDS  # in the client's unit
    groups_handlers = True  # `{"matcher": ..., "hooks": [HANDLER]}`; else the matcher is a key of the handler
    plugin_template = ""  # for a client that takes a plugin in place of settings
    needs_review = False  # the client skips a hook until the user has reviewed it; see `is_reviewed`
    required_settings: Mapping[str, object] = {}  # the client ignores a hook file without these

    # Payloads. Where there are several keys, the first that has a value counts.
    event_keys: Sequence[str] = ("hook_event_name",)
    session_keys: Sequence[str] = ("session_id",)
    tool_keys: Sequence[str] = ("tool_name",)
    argument_keys: Sequence[str] = ("tool_input",)
    file_keys: Sequence[str] = ("file_path", "notebook_path")  # among the tool's arguments
    new_text_keys: Sequence[str] = ("new_string", "content", "new_source")  # also among the arguments
    old_text_keys: Sequence[str] = ("old_string",)
    project_variable = "CLAUDE_PROJECT_DIR"  # in the environment
    compaction_events: Sequence[str] = ("precompact", "postcompact")  # in lower case
    start_events: Sequence[str] = ("SessionStart", "SubagentStart")  # their replies can add text
    prompt_event = "UserPromptSubmit"  # its payload has a prompt, and its reply can add text
    attaches_mentions = False  # `@path` in a prompt attaches a file
    sign_of_failure = ERROR_LINE  # searched in a command's output; empty if the client reports failures
    last_message_key = "last_assistant_message"  # in the payload of `stop_event`
    subagent_tools: Sequence[str] = ()  # in lower case; needed if payloads do not say which agent calls

    # Replies.
    context_event = "PreToolUse"  # the event whose reply can add text to the agent's context
    gate_event = "PreToolUse"  # the event whose reply can deny a tool; empty if there is none
    after_events: Sequence[str] = ("PostToolUse", "PostToolUseFailure")  # success first; both can add text
    stop_event = "Stop"  # its reply can send the agent back to work
    subagent_stop_event = "SubagentStop"  # the same, for the subagent that its payload names
    max_characters = 9000
    max_tokens: int | None = None

    loader = RuleLoader

    def settings_file(self, root: str | None) -> str:
        """The file that registers hooks in the project at `root`. With no root, the user's own."""
        if root is None:
            return user_path(self.user_file)
        return f"{root}/{self.project_file}"

    def events_keys(self, path: str) -> list[str]:
        """The keys under which a settings file lists the events."""
        return ["hooks"]

    def is_reviewed(self, user_settings: Any, file: str, event: str, place: Sequence[int]) -> bool:
        """Whether the user has let the client run the handler at a place in a file."""
        return True

    def handler(self, command: str) -> JsonObject:
        """The settings that make the client run a command."""
        return {"type": "command", "timeout": self.timeout, "command": command}

    def registration(self, trigger: Trigger, command: str) -> JsonObject:
        """The item to add to the list of hooks for the trigger's event."""
        matcher = {"matcher": trigger.matcher} if trigger.matcher else {}
        if self.groups_handlers:
            return {**matcher, "hooks": [self.handler(command)]}
        return {**self.handler(command), **matcher}

    def may_be_foreign(self, payload: JsonObject) -> bool:
        """Whether another client may have sent a payload to these hooks. If so, `is_sender` decides."""
        return False

    def is_sender(self, payload: JsonObject) -> bool:
        """Whether this client sent a payload to a hook that was registered for another client."""
        return False

    def turn_of(self, payload: JsonObject) -> str:
        """A name that all calls of one reply of the model share, if the payload gives one."""
        return ""

    def starts_turn(self, event: str, payload: JsonObject) -> bool:
        """Whether the model is about to be asked, and so to see all that has been delivered."""
        return False

    def prompt_in(self, line: JsonObject) -> object:
        """What the user typed, if this line of a transcript holds that. Any other line may raise an error."""
        return ""

    def tool_arguments(self, payload: JsonObject) -> JsonObject:
        for key in self.argument_keys:
            arguments = payload.get(key)
            if arguments:
                return _as_object(arguments)
        return {}

    def context_reply(self, event: str, text: str) -> JsonObject:
        """The reply that adds text to the agent's context."""
        return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}

    def denial_reply(self, event: str, reason: str) -> JsonObject:
        """The reply that stops a tool call, and tells the agent why."""
        decision = {
            "hookEventName": event,
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }
        return {"hookSpecificOutput": decision}

    def may_send_back(self, payload: JsonObject) -> bool:
        """Whether the agent has stopped by itself, and was not interrupted."""
        return True

    def working_subagents(self, payload: JsonObject) -> list[str]:
        """The ids of the subagents that go on in the background when the agent stops."""
        return [str(task.get("id")) for task in payload.get("background_tasks") or ()]

    def send_back_reply(self, event: str, reason: str) -> JsonObject:
        """The reply that keeps the agent from stopping, and tells it why."""
        return {"decision": "block", "reason": reason}


class Client:
    """A program that starts our MCP servers for an agent."""

    # The files that can list servers, the usual one first. See `user_path` for the form of `user_files`.
    project_files: Sequence[str] = ()
    user_files: Sequence[str]
    servers_key = "mcpServers"
    needs_workspace_folder = False  # it may start a server outside the project, but expands WORKSPACE_FOLDER

    skills_folder = ".agents/skills"  # empty if it reads no skills
    user_skills_folder = "~/.agents/skills"
    hooks: Hooks | None = None
    # What it does not read when it starts in a subfolder: the project's "hooks", or all its "settings".
    reads_only_at_root = ""
    install_note = ""  # what the user must still do after `install`

    @property
    def knows_projects(self) -> bool:
        """A client that does not know projects needs an entry for each, in the user's own settings."""
        return bool(self.project_files)

    def server_files(self, root: str | None) -> list[str]:
        """The files that list servers in the project at `root`. With no root, the user's own.

        These are the files that exist. If none does, it is the usual one.
        """
        if root is None:
            known = [user_path(name) for name in self.user_files]
        else:
            known = [f"{root}/{name}" for name in self.project_files]
        existing = [path for path in known if os.path.exists(path)]
        return existing or known[:1]

    def server_entry(self, command: list[str]) -> JsonObject:
        """The settings that make the client start a server."""
        return {"command": command[0], "args": command[1:]}

    def passing_on(self, entry: JsonObject, variables: Sequence[str]) -> JsonObject:
        """The keys to set in a server's entry, if the client would withhold these variables from it."""
        return {}


def user_path(template: str) -> str:
    """Expand a path's start: `~`, `${VARIABLE:-DEFAULT}`, or `{config}` for the folder of settings."""
    if template.startswith("${"):
        choice, _, rest = template.removeprefix("${").partition("}")
        variable, _, default = choice.partition(":-")
        template = (os.environ.get(variable) or default).rstrip("/") + rest
    path = template.replace("{config}", paths.user_folder("config"))
    return os.path.abspath(os.path.expanduser(path)).replace(os.sep, "/")


def folders_down_to(folder: str, above: str) -> list[str]:
    """List the folders on the way from `above` to `folder`, without `above` itself."""
    way = [each for each in paths.lineage(folder) if each != above and paths.is_within(each, above)]
    return way[::-1]


def existing_files(folders: Iterable[str], names: Sequence[str]) -> list[str]:
    candidates = [f"{folder}/{name}" for folder in folders for name in names]
    return [path for path in candidates if os.path.isfile(path)]


def settings_text(files: Iterable[str]) -> str:
    """The text of all the settings files that can be read. Searching it is quicker than parsing them."""
    texts = []
    for path in filter(os.path.isfile, files):
        with suppress(OSError):
            texts.append(paths.read_bytes(path).decode(errors="replace"))
    return "\n".join(texts)


def _as_object(arguments: JsonObject | str) -> JsonObject:
    if not isinstance(arguments, str):
        return arguments
    if not arguments.startswith("{"):
        return {"command": arguments}
    parsed: JsonObject = json.loads(arguments)
    return parsed
