"""The entries in a client's settings that run our agent hook.

Under `hooks`, each event has a list. An item of it is a handler, or a group with handlers of its own.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memobank.authoring.jsonc import Keys
from memobank.authoring.server_entry import PROGRAM_WORD
from memobank.authoring.settings_text import SettingsText
from memobank.clients.base import Hooks, JsonObject, Trigger

NEVER_BLOCK = "|| exit 0"  # without it, some clients deny every tool to a teammate who lacks memobank
SUBCOMMAND_AND_CLIENT = re.compile(r" agent-hook [\w-]+")
SHELL_OPERATOR = re.compile(r"[&;|\n]")
END_OF_LIST = sys.maxsize


class HookHandler(NamedTuple):
    """A handler that runs our hook."""

    event: str
    command: str
    item: int  # the index, in its event's list, of the handler or of its group
    keys: Keys


def our_handlers(settings: SettingsText) -> list[HookHandler]:
    items_by_event = settings.get(["hooks"])
    if not isinstance(items_by_event, dict):
        return []
    handlers: list[HookHandler] = []
    for event, items in items_by_event.items():
        handlers += _handlers_of(event, items)
    return [handler for handler in handlers if _end_of_our_call(handler.command)]


def add_hooks(
    settings: SettingsText, hooks: Hooks, triggers: Sequence[Trigger], call: str, flags: Sequence[str]
) -> None:
    """Register `call` for each trigger. A handler of ours that is there is brought up to date."""
    for key, value in hooks.required_settings.items():
        if settings.get([key]) is None:
            settings.set([key], value)

    registered_events = set()
    for handler in our_handlers(settings):
        registered_events.add(handler.event)
        _add_flags(settings, handler, flags)
        _widen_matcher(settings, handler, triggers)

    command = " ".join([call, *flags, NEVER_BLOCK])
    for trigger in triggers:
        if trigger.event not in registered_events:
            settings.set(["hooks", trigger.event, END_OF_LIST], hooks.registration(trigger, command))


def remove_hooks(settings: SettingsText, hooks: Hooks) -> bool:
    """Remove our handlers, and what only they needed. Says whether there were any."""
    handlers = [handler for handler in our_handlers(settings) if _runs_only_our_hook(handler.command)]
    events = {trigger.event for trigger in hooks.triggers}
    for handler in reversed(handlers):  # from the end, so that the other indexes stay right
        _remove_handler(settings, handler)
        events.add(handler.event)

    for event in sorted(events):
        settings.remove_if_empty(["hooks", event])
    settings.remove_if_empty(["hooks"])
    if settings.load() == hooks.required_settings:
        for key in hooks.required_settings:
            settings.remove([key])
    return bool(handlers)


def _handlers_of(event: str, items: object) -> Iterator[HookHandler]:
    for index, item in _numbered_objects(items):
        item_keys: Keys = ["hooks", event, index]
        grouped = _numbered_objects(item.get("hooks"))
        if not grouped:
            yield HookHandler(event, str(item.get("command")), index, item_keys)
        for inner_index, handler in grouped:
            yield HookHandler(event, str(handler.get("command")), index, [*item_keys, "hooks", inner_index])


def _numbered_objects(items: object) -> list[tuple[int, JsonObject]]:
    if not isinstance(items, list):
        return []
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)]


def _end_of_our_call(command: str) -> int | None:
    """The position after `memobank ... agent-hook CLIENT`, or None if the command has no such call."""
    program = PROGRAM_WORD.search(command)
    if program is None:
        return None
    call = SUBCOMMAND_AND_CLIENT.search(command, program.end())
    return call.end() if call else None


def _runs_only_our_hook(command: str) -> bool:
    """A command that also runs something else was written by the user."""
    return not SHELL_OPERATOR.search(command.removesuffix(NEVER_BLOCK))


def _add_flags(settings: SettingsText, handler: HookHandler, flags: Sequence[str]) -> None:
    missing = [flag for flag in flags if flag not in handler.command]
    if not missing:
        return
    position = _end_of_our_call(handler.command)
    call = " ".join([handler.command[:position], *missing])
    settings.set([*handler.keys, "command"], call + handler.command[position:])


def _widen_matcher(settings: SettingsText, handler: HookHandler, triggers: Sequence[Trigger]) -> None:
    """Replace a matcher of an earlier release. One that the user has edited, or shares, stays."""
    item = settings.get(["hooks", handler.event])[handler.item]
    is_shared = len(item.get("hooks", ())) > 1
    for trigger in triggers:
        if (
            trigger.event == handler.event
            and item.get("matcher") in trigger.earlier_matchers
            and not is_shared
        ):
            settings.set(["hooks", handler.event, handler.item, "matcher"], trigger.matcher)


def _remove_handler(settings: SettingsText, handler: HookHandler) -> None:
    """Remove a handler. If it is the last one in a group, remove the group."""
    item = settings.get(["hooks", handler.event])[handler.item]
    group = item.get("hooks")
    if isinstance(group, list) and len(group) > 1:
        settings.remove(handler.keys)
    else:
        settings.remove(["hooks", handler.event, handler.item])
