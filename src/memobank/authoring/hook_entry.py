"""The entries that make a client run our agent hook."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from memobank.authoring.clients import HookEvent, Hooks
from memobank.authoring.config_file import Config

OURS = re.compile(r"\bmemobank\b.* agent-hook [\w-]+")
NEVER_BLOCK = "|| exit 0"  # some clients deny the tool when a teammate lacks memobank
Place = list[str | int]


def our_handlers(config: Config) -> Iterator[tuple[Place, str]]:
    """Where each handler that runs us stands, and its command."""
    events = config.get(["hooks"])
    for event, entries in events.items() if isinstance(events, dict) else ():
        for number, entry in _numbered(entries):
            inner: list[tuple[Place, dict[str, Any]]]
            inner = [(["hooks", n], handler) for n, handler in _numbered(entry.get("hooks"))]
            for below, handler in inner or [([], entry)]:
                if OURS.search(command := str(handler.get("command"))):
                    yield ["hooks", event, number, *below], command


def add_hooks(
    config: Config, hooks: Hooks, events: Sequence[HookEvent], command: str, flags: list[str]
) -> None:
    """A handler of ours that is there stays as the user has it, and only gains the flags."""
    if hooks.version and config.get(["version"]) is None:
        config.set(["version"], hooks.version)
    present = list(our_handlers(config))
    for place, known in present:
        if missing := "".join(f" {flag}" for flag in flags if flag not in known):
            config.set([*place, "command"], known.replace(ours := OURS.findall(known)[0], ours + missing, 1))
    handler = {**hooks.handler, "command": " ".join([command, *flags, NEVER_BLOCK])}
    for event in events:
        if any(place[1] == event.name for place, _ in present):
            continue
        matcher = {"matcher": event.matcher} if event.matcher else {}
        entry = matcher | {"hooks": [handler]} if hooks.nested else handler | matcher
        config.set(["hooks", event.name, sys.maxsize], entry)


def remove_hooks(config: Config, events: Sequence[str]) -> bool:
    # A command that also runs something else is the user's.
    present = [
        each for each in our_handlers(config) if not re.search(r"[&;|\n]", each[1].removesuffix(NEVER_BLOCK))
    ]
    for place, _ in reversed(present):
        group = config.get(place[:2])[place[2]]
        shares_its_group = len(group.get("hooks", ())) > 1
        config.remove(place if shares_its_group else place[:3])
    for event in {*events, *(str(place[1]) for place, _ in present)}:
        config.remove(["hooks", event], only_if_empty=True)
    config.remove(["hooks"], only_if_empty=True)
    if config.get([]) == {"version": 1}:
        config.remove(["version"])
    return bool(present)


def _numbered(entries: Any) -> list[tuple[int, dict[str, Any]]]:
    return [
        (n, each)
        for n, each in enumerate(entries if isinstance(entries, list) else ())
        if isinstance(each, dict)
    ]
