"""What the commands that mirror an MCP tool share: how a reply is printed."""

from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from memobank.bank import Bank
from memobank.base.findings import State
from memobank.base.replies import Reply
from memobank.cli.output import say_json, warn

R = TypeVar("R", bound=Reply)


def bank_of(args: Namespace) -> Bank:
    return Bank(args.root, registry=args.registry)


def print_reply(reply: R, args: Namespace, print_text: Callable[[R], None]) -> None:
    """Print a reply's warnings on stderr, and then the reply: as JSON if `--json` was given."""
    if "warnings" in reply:
        warn(reply["warnings"])
    if args.json:
        say_json(reply)
    else:
        print_text(reply)


def freshness_note(freshness: State) -> str:
    """What to add to the heading of a section that may be out of date."""
    if freshness == "fresh":
        return ""
    return f" (freshness: {freshness})"
