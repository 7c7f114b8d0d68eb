"""What every language's parser gives."""

from typing import NamedTuple


class Declaration(NamedTuple):
    name: str  # `Class.method` for a member
    line: int
    public: bool
    signature: str  # both in a normal form that layout and comments do not affect
    form: str

    def is_called(self, name: str) -> bool:
        return self.name == name or self.name.endswith(f".{name}")
