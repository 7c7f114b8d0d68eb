"""A name that a source file declares."""

from typing import NamedTuple


class Declaration(NamedTuple):
    """A function, class, type, constant or member.

    `signature` and `form` are digests, good only for comparing. Layout and comments do not affect them.
    """

    name: str  # `Class.method` for a member
    line: int
    public: bool
    signature: str  # covers the declaration without its body
    form: str  # covers all of it

    def is_called(self, name: str) -> bool:
        """Whether `name` is the whole name or its last parts: `Pool.take` is also called `take`."""
        return self.name == name or self.name.endswith(f".{name}")
