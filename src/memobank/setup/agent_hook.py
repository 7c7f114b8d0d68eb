"""Registering our agent hook with a client: as entries in its settings, or else as a plugin.

In the settings, each event has a list. An item of it is a handler, or a group with handlers of its own.
A handler's command is one text, which must be right under sh, cmd and both PowerShells.
"""

import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby

from memobank.base.jsonc import Keys
from memobank.base.package import shipped
from memobank.base.tuples import NamedTuple
from memobank.clients.base import ALSO_IN_CMD, NEVER_BLOCK, Hooks, JsonObject, Trigger
from memobank.setup.server_entry import PROGRAM_WORD
from memobank.setup.settings import SettingsText

# The first release ended its commands with this. PowerShell 5.1 cannot parse that, and pwsh exits 1 for it.
RELEASED_ENDING = "|| exit 0"
ENDINGS = (ALSO_IN_CMD, NEVER_BLOCK, RELEASED_ENDING)
SUBCOMMAND_AND_CLIENT = re.compile(r" agent-hook [\w-]+")
SHELL_OPERATOR = re.compile(r"[&;|\n]")
QUOTED_TEXT = re.compile(r"""'[^']*'|"[^"]*\"""")
NEEDS_NO_QUOTES = re.compile(r"[\w./:+=-]")
EXPANDS_IN_DOUBLE_QUOTES = '$`\\"'

FLAGS = ("--gate", "--memory", "--no-reminders")
END_OF_LIST = sys.maxsize  # setting this index appends

PLUGIN_MARK = b"// Written by `memobank install "
PLUGIN_COMMAND = re.compile(r"(?ms)^const COMMAND = (\[.*?\]);?\s*?$")


class HookCommand(NamedTuple):
    """A command that runs our hook, in pieces of text."""

    call: str  # such as `memobank agent-hook codex`
    options: str
    ending: str  # empty if it has none that we wrote

    def __str__(self) -> str:
        return " ".join(piece for piece in self if piece)

    @property
    def runs_nothing_else(self) -> bool:
        """A command that also runs something else was written by the user."""
        return not SHELL_OPERATOR.search(QUOTED_TEXT.sub("", f"{self.call} {self.options}"))

    @property
    def program(self) -> str:
        return _words(self.call)[0]

    def flags(self) -> list[str]:
        words = _words(self.options)
        return [word for word in words if word in FLAGS or word.startswith("--registry=")]

    def with_flags(self, flags: Sequence[str]) -> "HookCommand":
        missing = [flag for flag in flags if flag.partition("=")[0] not in self.options]
        return self._replace(options=" ".join([*map(portable_word, missing), self.options]).strip())

    def upgraded(self, ending: str) -> "HookCommand":
        """Rewrite what an earlier release wrote, and nothing that the user did."""
        if self.ending != RELEASED_ENDING or not self.runs_nothing_else:
            return self
        return HookCommand(_requoted(self.call), _requoted(self.options), ending)


class HookHandler(NamedTuple):
    """A handler that runs our hook."""

    event: str
    command: HookCommand
    place: tuple[int, ...]  # in its event's list: (index,), or (index of its group, index in the group)


class HookEntries:
    """Our entries in one settings file of one client."""

    def __init__(self, settings: SettingsText, hooks: Hooks, path: str) -> None:
        self._settings = settings
        self._hooks = hooks
        self._events_keys = hooks.events_keys(path)

    def handlers(self) -> list[HookHandler]:
        items_by_event = self._settings.get(self._events_keys)
        if not isinstance(items_by_event, dict):
            return []
        handlers: list[HookHandler] = []
        for event, items in items_by_event.items():
            handlers += _handlers_of(event, items)
        return handlers

    def add(self, command: HookCommand, flags: Sequence[str]) -> None:
        """Register a command for each trigger. Handlers that are there keep their flags, and gain these."""
        for key, value in self._hooks.required_settings.items():
            if self._settings.get([key]) is None:
                self._settings.set([key], value)

        all_flags = list(flags)
        for handler in self.handlers():
            all_flags += handler.command.flags()
        all_flags = sorted(set(all_flags))

        for handler in reversed(self.handlers()):  # from the end, so that the other indexes stay right
            upgraded = handler.command.upgraded(self._hooks.command_ending)
            self._update(handler, upgraded.with_flags(all_flags))
            # The user may start memobank in a way of their own. New handlers then do the same.
            if upgraded._replace(options="").runs_nothing_else:
                command = command._replace(call=upgraded.call)

        registered_events = {handler.event for handler in self.handlers()}
        for trigger in self._hooks.triggers:
            is_wanted = not trigger.only_with or trigger.only_with in all_flags
            if is_wanted and trigger.event not in registered_events:
                self._append(trigger, command.with_flags(all_flags))

    def revise(self, call: str, dropped_flags: Sequence[str]) -> None:
        """Take flags off our handlers. With a `call`, also change how they start memobank."""
        for handler in self.handlers():
            options = handler.command.options
            for flag in dropped_flags:
                options = re.sub(rf"(^| ){flag}\b", "", options).strip()
            command = handler.command._replace(call=call or handler.command.call, options=options)
            if command != handler.command and handler.command.runs_nothing_else:
                self._settings.set([*self._keys_of(handler), "command"], str(command))

    def upgrade(self) -> None:
        """Bring our handlers up to date, if there are any that `install` wrote."""
        for handler in self.handlers():
            if handler.command.ending and handler.command.runs_nothing_else:
                self.add(HookCommand(handler.command.call, "", self._hooks.command_ending), flags=[])
                return

    def remove(self) -> bool:
        """Remove our handlers, and what only they needed. Says whether there were any."""
        handlers = [handler for handler in self.handlers() if handler.command.runs_nothing_else]
        events = {trigger.event for trigger in self._hooks.triggers}
        for handler in reversed(handlers):
            self._remove(handler)
            events.add(handler.event)

        for event in sorted(events):
            self._settings.remove_if_empty([*self._events_keys, event])
        if self._events_keys:
            self._settings.remove_if_empty(self._events_keys)
        if self._settings.load() == self._hooks.required_settings:
            for key in self._hooks.required_settings:
                self._settings.remove([key])
        return bool(handlers)

    def _update(self, handler: HookHandler, command: HookCommand) -> None:
        """Set a handler's command. An earlier release's matcher is widened, and keeps the user's tools."""
        if command != handler.command:
            self._settings.set([*self._keys_of(handler), "command"], str(command))

        item = self._item_of(handler)
        # Earlier releases gave Cursor's handlers no timeout.
        if command.ending and not item.keys() & {"type", "hooks", "timeout"}:
            self._settings.set([*self._keys_of(handler), "timeout"], self._hooks.timeout)
        matcher = self._wider_matcher(handler.event, str(item.get("matcher", "")))
        if matcher and self._shares_group(handler):  # the user's other hooks must keep their matcher
            self._remove(handler)
            own_group = {"matcher": matcher, "hooks": [item["hooks"][handler.place[1]]]}
            self._settings.set([*self._events_keys, handler.event, END_OF_LIST], own_group)
        elif matcher:
            self._settings.set([*self._events_keys, handler.event, handler.place[0], "matcher"], matcher)

    def _wider_matcher(self, event: str, matcher: str) -> str:
        """The result is empty if the matcher is up to date, or if the user has narrowed it."""
        names = matcher.split("|")
        for trigger in self._hooks.triggers:
            wanted = trigger.matcher.split("|")
            is_earlier = any(set(each.split("|")).issubset(names) for each in trigger.earlier_matchers)
            if trigger.event == event and is_earlier and not set(wanted).issubset(names):
                return "*" if wanted == ["*"] else "|".join(dict.fromkeys([*wanted, *names]))
        return ""

    def _append(self, trigger: Trigger, command: HookCommand) -> None:
        keys: Keys = [*self._events_keys, trigger.event, END_OF_LIST]
        self._settings.set(keys, self._hooks.registration(trigger, str(command)))

    def _remove(self, handler: HookHandler) -> None:
        """Remove a handler. If it is the last one in a group, remove the group."""
        if self._shares_group(handler):
            self._settings.remove(self._keys_of(handler))
        else:
            self._settings.remove([*self._events_keys, handler.event, handler.place[0]])

    def _shares_group(self, handler: HookHandler) -> bool:
        return len(handler.place) > 1 and len(self._item_of(handler)["hooks"]) > 1

    def _item_of(self, handler: HookHandler) -> JsonObject:
        item: JsonObject = self._settings.get([*self._events_keys, handler.event])[handler.place[0]]
        return item

    def _keys_of(self, handler: HookHandler) -> Keys:
        item, *inner = handler.place
        keys: Keys = [*self._events_keys, handler.event, item]
        return [*keys, "hooks", *inner] if inner else keys


def may_run_our_hook(settings: bytes | None) -> bool:
    """A quick look that needs no parsing, so it also works on a file that has a mistake."""
    return b" agent-hook " in (settings or b"")


def new_command(program: Sequence[str], client_name: str, ending: str) -> HookCommand:
    return HookCommand(" ".join(map(portable_word, [*program, "agent-hook", client_name])), "", ending)


def plugin_text(hooks: Hooks, command: Sequence[str]) -> bytes:
    line = f"const COMMAND = {json.dumps(list(command))}"
    return PLUGIN_COMMAND.sub(lambda _: line, shipped(hooks.plugin_template)).encode()


def is_our_plugin(data: bytes | None) -> bool:
    return PLUGIN_MARK in (data or b"").partition(b"\n")[0]


def plugin_command(data: bytes | None) -> list[str]:
    """Read the command of a plugin that we wrote. A formatter may have changed its quotes."""
    found = PLUGIN_COMMAND.search((data or b"").decode(errors="replace"))
    if found is None or not is_our_plugin(data):
        return []
    words = re.findall(r"""("(?:[^"\\]|\\.)*")|'([^']*)'""", found[1])
    return [json.loads(double_quoted) if double_quoted else other for double_quoted, other in words]


def _handlers_of(event: str, items: object) -> Iterator[HookHandler]:
    for index, item in _numbered_objects(items):
        grouped = _numbered_objects(item.get("hooks"))
        placed: list[tuple[tuple[int, ...], JsonObject]] = [((index, inner), each) for inner, each in grouped]
        for place, handler in placed or [((index,), item)]:
            command = _parse_command(str(handler.get("command")))
            if command:
                yield HookHandler(event, command, place)


def _numbered_objects(items: object) -> list[tuple[int, JsonObject]]:
    if not isinstance(items, list):
        return []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def _parse_command(text: str) -> HookCommand | None:
    """Find `memobank ... agent-hook CLIENT` in a command. The result is None if it is not there."""
    program = PROGRAM_WORD.search(text)
    call = SUBCOMMAND_AND_CLIENT.search(text, program.end()) if program else None
    if call is None:
        return None
    rest = text[call.end() :].strip()
    for ending in ENDINGS:
        if rest.endswith(ending):
            return HookCommand(text[: call.end()], rest.removesuffix(ending).strip(), ending)
    return HookCommand(text[: call.end()], rest, ending="")


def portable_word(word: str) -> str:
    """Quote only the characters that need it, as in `C:/My" "Tools/memobank`.

    PowerShell takes a word that starts with a quote for a string, and would not run it.
    """
    pieces = []
    for quote, characters in groupby(word, _quote_for):
        pieces.append(quote + "".join(characters) + quote)
    return "".join(pieces)


def _quote_for(character: str) -> str:
    if NEEDS_NO_QUOTES.match(character):
        return ""
    return "'" if character in EXPANDS_IN_DOUBLE_QUOTES else '"'  # cmd knows only double quotes


def _requoted(text: str) -> str:
    if "'" not in text or shlex.join(_words(text)) != text:
        return text
    return " ".join(map(portable_word, _words(text)))


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\", "/"))
    except ValueError:
        return text.split()
