"""The entries in a client's settings that run our agent hook.

Each event has a list. An item of it is a handler, or a group with handlers of its own.
"""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memobank.authoring.hook_command import HookCommand, parse_command
from memobank.authoring.jsonc import Keys
from memobank.authoring.settings_text import SettingsText
from memobank.clients.base import Hooks, JsonObject, Trigger

END_OF_LIST = sys.maxsize


class HookHandler(NamedTuple):
    """A handler that runs our hook."""

    event: str
    command: HookCommand
    place: tuple[int, ...]  # its index in its event's list; or that of its group, and its own in there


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
        """Also widen a matcher of an earlier release, with any tools that the user has added to it."""
        if command != handler.command:
            self._settings.set([*self._keys_of(handler), "command"], str(command))

        item = self._item_of(handler)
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


def _handlers_of(event: str, items: object) -> Iterator[HookHandler]:
    for index, item in _numbered_objects(items):
        grouped = _numbered_objects(item.get("hooks"))
        placed: list[tuple[tuple[int, ...], JsonObject]] = [((index, inner), each) for inner, each in grouped]
        for place, handler in placed or [((index,), item)]:
            command = parse_command(str(handler.get("command")))
            if command:
                yield HookHandler(event, command, place)


def _numbered_objects(items: object) -> list[tuple[int, JsonObject]]:
    if not isinstance(items, list):
        return []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]
