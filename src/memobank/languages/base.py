"""What every language must tell us, and how a file finds its language."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable
from functools import cache
from typing import Literal

from memobank.base import paths
from memobank.base.package import modules_of
from memobank.base.tuples import NamedTuple

# What follows a declaration's signature: the members of a type, the code of a function, or a value.
BodyKind = Literal["members", "code", "value"]


class Declaration(NamedTuple):
    """A function, class, type, constant or member.

    `signature` and `form` are good only for comparing. Layout and comments do not affect them.
    """

    name: str  # `Class.method` for a member
    line: int
    public: bool
    signature: Hashable  # covers the declaration without its body
    form: Hashable  # covers all of it
    last_line: int
    body_kind: BodyKind  # `code` also where there is no body
    is_private: bool  # a member that is hidden from the users of its type, even if the type is not public

    def is_called(self, name: str) -> bool:
        """Whether `name` is the whole name or its last parts: `Pool.take` is also called `take`."""
        return self.name == name or self.name.endswith(f".{name}")


class CommentMarkers(NamedTuple):
    """How a language writes comments."""

    line: tuple[str, ...] = ()  # each starts a comment that ends with its line
    block: tuple[tuple[str, str], ...] = ()  # pairs of an opening and a closing marker


class Language(ABC):
    """A language whose files we can parse. The attributes have no defaults, so none is guessed."""

    name: str
    endings: tuple[str, ...]  # in lower case, without the dot
    comment_markers: CommentMarkers
    has_declarations: bool
    is_quicker_by_name = False  # whether `declarations_called` saves work
    multiline_quotes: tuple[bytes, ...] = ()  # only a language that `can_be_cut` needs to list them

    @abstractmethod
    def is_directive(self, comment: str) -> bool:
        """Whether a compiler or a tool acts on this comment. The text includes its markers."""

    @abstractmethod
    def normal_form(self, source: bytes) -> Hashable | None:
        """Give what the source means, as a value to compare, or None if it does not parse.

        Two sources may share a normal form only if they surely behave alike.
        """

    @abstractmethod
    def declarations(self, source: bytes) -> list[Declaration] | None:
        """List what the source declares, or give None if it does not parse."""

    def may_rewrite_strings(self, code: bytes) -> bool:
        """Whether a cosmetic edit to or from this code may change prefixes and escapes, or join strings."""
        return True

    def can_be_cut(self, source: bytes) -> bool:
        """Whether each top-level statement means the same when it is parsed without the rest of the file."""
        return False

    def parses(self, source: bytes) -> bool:
        """A language that `can_be_cut` should have a quicker way to tell."""
        return self.normal_form(source) is not None

    def declarations_called(self, source: bytes, words: Collection[str]) -> list[Declaration] | None:
        """List at least the declarations called by one of these words, and their members."""
        return self.declarations(source)

    def lines_naming(self, source: bytes, words: Collection[str]) -> dict[str, set[int]]:
        """Find the lines that have each word outside strings and comments. Leave it out if unknown."""
        return {}


def language_of(path: str) -> Language | None:
    """Find a file's language by its ending."""
    return languages_by_ending().get(paths.extension(path))


@cache
def languages_by_ending() -> dict[str, Language]:
    """Collect the `LANGUAGES` of every module in this package."""
    by_ending = {}
    for module in modules_of("memobank.languages"):
        for language in getattr(module, "LANGUAGES", ()):
            for ending in language.endings:
                by_ending[ending] = language
    return by_ending
