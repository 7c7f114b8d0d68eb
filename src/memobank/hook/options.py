"""What the parts of the hook share: its options, the shape of an answer, and how a fault is reported."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

STDERR = 2


class HookOptions(NamedTuple):
    gate: bool
    memory: bool
    registry: str  # the registry's file name, if it is not the usual one


class Answer(NamedTuple):
    text: str = ""
    is_denial: bool = False


def words_of(argv: Sequence[str]) -> list[str]:
    """cmd does not know `;`, and passes it on with the rest of the line."""
    words = []
    for word in argv:
        words += word.removesuffix(";").split("=", 1)
    return words


def parse_options(words: Sequence[str]) -> HookOptions:
    """Unknown options are ignored: a teammate's newer memobank may have written the command."""
    registry = ""
    if "--registry" in words[:-1]:
        registry = words[words.index("--registry") + 1]
    return HookOptions(gate="--gate" in words, memory="--memory" in words, registry=registry)


@contextmanager
def reported(consequence: str) -> Iterator[None]:
    """A fault in one part must not cost the agent the others, and must never deny or block anything."""
    try:
        yield
    except Exception as error:
        report(consequence, error)


def report(consequence: str, error: BaseException) -> None:
    os.write(STDERR, f"memobank agent-hook: {consequence}: {error!a}\n".encode())
