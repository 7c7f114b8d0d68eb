"""What the stand-in is told to say.

A script is a list of steps, and each step answers one request. A step is a `Call`, a list of calls that
are sent in one turn, or the text that ends a turn.
"""

from typing import NamedTuple

# The prompts. They tell a subagent's requests from its parent's.
MAIN_TASK = "MAIN-TASK"
SUBAGENT_TASK = "SUB-TASK"

# What the stand-in says once its script has run out.
LAST_MESSAGE = "STANDIN-DONE"

# The usage that every reply reports. It is small, so that no client compacts its context.
INPUT_TOKENS = 100
OUTPUT_TOKENS = 5


class Call(NamedTuple):
    """A call of one of the client's tools. The arguments are text for a tool that does not take JSON."""

    name: str
    arguments: dict | str
    namespace: str = ""


class Turn(NamedTuple):
    """One reply of the model, in no protocol yet. It has either calls or text."""

    number: int
    calls: list[Call]
    text: str


def turn_for(step, number):
    if isinstance(step, str):
        return Turn(number, calls=[], text=step)
    if isinstance(step, Call):
        return Turn(number, calls=[step], text="")
    return Turn(number, calls=step, text="")
