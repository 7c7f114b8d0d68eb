"""A client's payload, reduced to what the hook needs. The client's file says which keys it uses."""

import os
import re
from collections.abc import Mapping, Sequence

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.clients import hooks_by_client
from memobank.clients.base import ERROR_LINE, Hooks, JsonObject
from memobank.hook.limit import MessageLimit

# Clients have many tools and rename them often, so a tool is known by a word in its name.
EDIT_WORDS = ("edit", "write", "replace", "create", "insert", "patch", "delete")
READ_PREFIXES = ("read", "view")
SHELL_TOOLS = ("bash", "exec", "exec_command", "powershell", "run_in_terminal", "run_shell_command", "shell")

WORKING_FOLDER_KEYS = ("workdir", "dir_path", "working_directory", "cwd")  # among a shell tool's arguments
MENTION = r"""(?<![^\s(])@(?:"([^"\n]++)"|([^\s#]++))"""
AFTER_MENTION = r":(?![/\\]).*"  # a line number, and not the colon of a drive
MOST_MENTIONS = 20
FILE_LIST_KEYS = ("files", "replacements")
ERROR_KEYS = ("error", "error_message")
OUTPUT_KEYS = ("tool_response", "tool_result", "tool_output")
HIDES_EXIT_CODE = r"[|;]"  # as in `pytest | tail`
FRESH_START_SOURCES = ("compact", "clear")

EDIT_LIST_KEYS = ("edits", "replacements")  # for tools that make several edits in one call
PATCH_KEYS = ("command", "input", "patch", "patchText")
PATCH_FILE_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


class HookEvent(NamedTuple):
    """One call of the hook."""

    hooks: Hooks  # of the client that sent it
    name: str
    conversation: str  # empty if the client names none
    folder: str  # where the agent works
    folders: list[str]  # all in which it may be working, the likeliest first
    tool: str  # in lower case; empty if the event is not about a tool
    files: list[str]
    written_files: list[str]  # those among `files` that the call is seen to write
    command: str  # of a shell tool; else empty
    payload: JsonObject

    @property
    def session(self) -> str:
        """The same for an agent and its subagents."""
        return _first_text(self.payload, self.hooks.session_keys)

    @property
    def limit(self) -> MessageLimit:
        return MessageLimit(self.hooks.max_characters, self.hooks.max_tokens)

    @property
    def is_before_tool(self) -> bool:
        return self.name == self.hooks.gate_event

    @property
    def is_after_tool(self) -> bool:
        return self.name in self.hooks.after_events

    @property
    def has_succeeded(self) -> bool:
        return self.name == self.hooks.after_events[0]  # the others are failures

    @property
    def names_subagent(self) -> bool:
        return bool(self.payload.get("agent_id"))

    @property
    def is_subagent_stop(self) -> bool:
        return self.name == self.hooks.subagent_stop_event and self.names_subagent

    @property
    def working_conversations(self) -> list[str]:
        """The conversations of the subagents that are still running when their parent stops."""
        ids = self.hooks.working_subagents(self.payload)
        return [_conversation_name(self.hooks, self.payload | {"agent_id": id}) for id in ids]

    @property
    def is_prompt(self) -> bool:
        return self.name == self.hooks.prompt_event

    @property
    def prompt(self) -> str:
        """What the user has typed. Gemini may put the text of an earlier hook before it."""
        prompt = _first_text(self.payload, ["prompt"]) if self.is_prompt else ""
        return prompt.rpartition("</hook_context>")[2].strip()

    @property
    def failure(self) -> str:
        """The output of a command that has failed. It is empty for any other event."""
        if not (self.command and self.is_after_tool) or self.was_cut_short:
            return ""
        error = _first_text(self.payload, ERROR_KEYS)
        output = "\n".join(_texts_in([self.payload.get(key) for key in OUTPUT_KEYS]))
        signs = [self.hooks.sign_of_failure, ERROR_LINE if re.search(HIDES_EXIT_CODE, self.command) else ""]
        if error or not self.has_succeeded or any(sign and re.search(sign, output) for sign in signs):
            return f"{output}\n{error}".strip()
        return ""

    @property
    def was_cut_short(self) -> bool:
        """Whether a call that has ended was refused or interrupted. One that only failed has still run."""
        refused = self.payload.get("failure_type") == "permission_denied"
        return refused or bool(self.payload.get("is_interrupt"))

    @property
    def call_id(self) -> str:
        """It is empty in a client that gives a call no id."""
        return _first_text(self.payload, ["tool_use_id"])

    @property
    def project_folder(self) -> str:
        """Where the agent works. If it has gone into a submodule of its project, it is that project."""
        from memobank.git.repo import find_top, superprojects

        opened = {find_top(folder) for folder in self.folders}
        return next((top for top in superprojects(self.folder) if top in opened), self.folder)

    @property
    def command_folder(self) -> str:
        """Where a shell command starts."""
        return _command_folder(self.hooks.tool_arguments(self.payload), self.folders[0])

    @property
    def takes_context(self) -> bool:
        """Whether rules can be given in the reply."""
        return self.name in (self.hooks.context_event, self.hooks.prompt_event)

    @property
    def concerns_memory(self) -> bool:
        return self.name in (*self.hooks.start_events, self.hooks.stop_event, "PostCompact")

    @property
    def identity(self) -> str:
        """The same when two of our hooks get one event. It is empty if the client gives nothing to go by."""
        return _first_text(self.payload, ["tool_use_id", "event_id", "timestamp", "transcript_path"])

    @property
    def is_edit(self) -> bool:
        return _is_edit(self.tool)

    @property
    def edit_text(self) -> str:
        """The lines that the tool changes. Removed lines count: taking a guard out can break a rule."""
        if not self.is_edit:
            return self.command if self.written_files else ""
        return "\n".join(line for _file, _sign, line in self.changed_lines)

    @property
    def added_text(self) -> str:
        """The lines that an edit adds, without the unchanged ones that it repeats to find its place."""
        return "\n".join(line for _file, sign, line in self.changed_lines if sign == "+")

    @property
    def changed_lines(self) -> list[tuple[str, str, str]]:
        """Each line that the call adds or removes: its file as the call names it, its sign and its text."""
        return _changed_lines(self.hooks, self.hooks.tool_arguments(self.payload))

    @property
    def may_rewrite_file(self) -> bool:
        """Whether an edit gives only the new text, as `Write` does, so that we cannot see what changes."""
        arguments = self.hooks.tool_arguments(self.payload)
        says_what_changes = any(key in arguments for key in (*self.hooks.old_text_keys, *EDIT_LIST_KEYS))
        return self.is_edit and not says_what_changes and not _is_patch(arguments)

    @property
    def starts_afresh(self) -> bool:
        """Whether the agent has lost what was delivered so far."""
        if self.name == "SessionStart":
            return self.payload.get("source") in FRESH_START_SOURCES
        return self.name.lower() in self.hooks.compaction_events


def read_event(registered: Hooks, payload: JsonObject, environment: Mapping[str, str]) -> HookEvent:
    """Read a payload that came to a hook of the `registered` client. Another client may have sent it."""
    hooks = _sender(registered, payload)
    tool = _first_text(payload, hooks.tool_keys).lower()
    folders = _working_folders(hooks, payload, environment)

    name = _first_text(payload, hooks.event_keys) or hooks.context_event
    arguments = hooks.tool_arguments(payload)
    command = _command_of(arguments) if tool in SHELL_TOOLS else ""

    if command:
        from memobank.hook.shell import named_files

        start = _command_folder(arguments, folders[0])
        files, written_files = named_files(command, start, _patched_files(arguments))
    elif name == hooks.prompt_event and hooks.attaches_mentions:
        files, written_files = _mentioned_files(_first_text(payload, ["prompt"]), folders[0]), []
    else:
        named = filter(None, _named_files(hooks, tool, arguments))
        files = list(dict.fromkeys(paths.ours(written, folders[0]) for written in named))
        written_files = files if _is_edit(tool) else []

    return HookEvent(
        hooks=hooks,
        name=name,
        conversation=_conversation_name(hooks, payload),
        folder=_folder_that_holds(files, folders),
        folders=folders,
        tool=tool,
        files=files,
        written_files=written_files,
        command=command,
        payload=payload,
    )


def _command_of(arguments: JsonObject) -> str:
    command = arguments.get("command") or arguments.get("cmd") or ""
    if not isinstance(command, list):
        return str(command)
    is_script = len(command) == 3 and command[1] in ("-c", "-lc")  # as in ["bash", "-lc", "cat a.py"]
    return str(command[2]) if is_script else " ".join(map(str, command))


def _command_folder(arguments: JsonObject, agents_folder: str) -> str:
    return paths.ours(_first_text(arguments, WORKING_FOLDER_KEYS), agents_folder)


def _mentioned_files(prompt: str, folder: str) -> list[str]:
    """The client puts these into the context with no tool call."""
    files = []
    for quoted, bare in re.findall(MENTION, prompt)[:MOST_MENTIONS]:
        path = paths.ours(quoted or re.sub(AFTER_MENTION, "", bare.rstrip(".,;:!?)")), folder)
        if os.path.isfile(path):
            files.append(path)
    return list(dict.fromkeys(files))


def _sender(registered: Hooks, payload: JsonObject) -> Hooks:
    if registered.may_be_foreign(payload):
        for hooks in hooks_by_client().values():
            if hooks.is_sender(payload):
                return hooks
    return registered


def _conversation_name(hooks: Hooks, payload: JsonObject) -> str:
    session = _first_text(payload, hooks.session_keys)
    if not session:
        return ""
    subagent = _first_text(payload, ["agent_id"])  # it has a context of its own
    return f"{session} {subagent}"


def _working_folders(hooks: Hooks, payload: JsonObject, environment: Mapping[str, str]) -> list[str]:
    """The folders in which the agent may be working. A relative path starts at the first."""
    named = [_first_text(payload, ["cwd"]), environment.get(hooks.project_variable, "")]
    named += payload.get("workspace_roots") or []
    folders = [folder for folder in named if folder] or [os.curdir]
    return [paths.our_folder(folder) for folder in dict.fromkeys(folders)]


def _folder_that_holds(files: list[str], folders: list[str]) -> str:
    """Choose among the working folders. The agent may have left its project, or have several open."""
    if files:
        first_file = paths.real(files[0])
        for folder in folders:
            if paths.is_within(first_file, folder):
                return folder
    return folders[0]


def _named_files(hooks: Hooks, tool: str, arguments: JsonObject) -> list[str]:
    """The files in a tool's arguments, as they are written there. Some may be empty."""
    keys_with_path = [*hooks.file_keys, "path"]
    if _is_edit(tool) or tool.startswith(READ_PREFIXES):
        files = [_first_text(arguments, keys_with_path)]
    else:
        files = [_first_text(arguments, hooks.file_keys)]  # its `path` may be a folder to list or search

    for key in FILE_LIST_KEYS:
        files += _listed_files(arguments.get(key), keys_with_path)
    return files + _patched_files(arguments)


def _listed_files(items: object, file_keys: Sequence[str]) -> list[str]:
    if not isinstance(items, list):
        return []
    files = []
    for item in items:
        if isinstance(item, dict):
            files.append(_first_text(item, file_keys))
        else:
            files.append(str(item))
    return files


def _is_edit(tool: str) -> bool:
    return any(word in tool for word in EDIT_WORDS)


def _first_text(table: JsonObject, keys: Sequence[str]) -> str:
    for key in keys:
        value = table.get(key)
        if isinstance(value, str) and value:
            return value
    return ""


def _texts_in(value: object) -> list[str]:
    """Each client nests a command's output in its own way."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for inner in value for text in _texts_in(inner)]
    return [value] if isinstance(value, str) else []


def _changed_lines(hooks: Hooks, arguments: JsonObject) -> list[tuple[str, str, str]]:
    changed = []
    if _is_patch(arguments):
        file = ""
        for line in _patch_lines(arguments):
            if line.startswith(PATCH_FILE_HEADERS):
                file = line.partition(":")[2].strip()
            elif line.startswith(("+", "-")):
                changed.append((file, line[0], line[1:].removesuffix("\r")))
        return changed

    edits = [arguments]
    for key in EDIT_LIST_KEYS:
        listed = arguments.get(key)
        if isinstance(listed, list):
            edits += [edit for edit in listed if isinstance(edit, dict)]

    for edit in edits:
        file = _first_text(edit, hooks.file_keys)
        old = _lines_under(hooks.old_text_keys, edit)
        new = _lines_under(hooks.new_text_keys, edit)
        # A replacement repeats the lines around it, to find its place.
        unchanged = set(old) & set(new)
        changed += [(file, "+", line) for line in new if line not in unchanged]
        changed += [(file, "-", line) for line in old if line not in unchanged]
    return changed


def _patch_lines(arguments: JsonObject) -> list[str]:
    for key in PATCH_KEYS:
        patch = arguments.get(key)
        if isinstance(patch, list):  # the words of a command, of which the patch is one
            return "\n".join(map(str, patch)).split("\n")
        if patch:
            return str(patch).split("\n")
    return []


def _is_patch(arguments: JsonObject) -> bool:
    """A patch is known by its text: it also comes through the shell, and under the name of an edit."""
    return any(line.startswith(PATCH_FILE_HEADERS) for line in _patch_lines(arguments))


def _patched_files(arguments: JsonObject) -> list[str]:
    files = []
    for line in _patch_lines(arguments):
        if line.startswith(PATCH_FILE_HEADERS):
            _, _, path = line.partition(":")
            files.append(path.strip())
    return files


def _lines_under(keys: Sequence[str], edit: JsonObject) -> list[str]:
    lines = []
    for key in keys:
        text = edit.get(key)
        if isinstance(text, list):  # a notebook cell can come as a list of lines
            text = "\n".join(map(str, text))
        if isinstance(text, str):
            lines += text.splitlines()
    return lines
