"""The one error type, and the wording that errors share."""

from collections.abc import Iterable


class MemobankError(Exception):
    """A failure that the user can mend. The message names the cause and the fix."""

    def __init__(self, message: str, *, exit_code: int = 2, line: int | None = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code
        self.line = line


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import SequenceMatcher

    def likeness(name: str) -> float:
        matcher = SequenceMatcher(None, word[:200].lower(), name.lower())
        if (shared_letters := matcher.quick_ratio()) < cutoff:
            return 0.0
        # The ratio alone can miss two swapped letters by far.
        is_shuffle = shared_letters == 1 and word[:1] == name[:1]
        return max(matcher.ratio(), 0.9 * is_shuffle)

    best = max(known, key=likeness, default=None)
    return best if best is not None and likeness(best) >= cutoff else None


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """The fix for a value that is not one of `known`."""
    names = list(known)
    if match := nearest(word, names):
        return f"did you mean {match!r}?"
    return otherwise or f"use one of: {', '.join(names)}"


def require_one_of(name: str, value: str, known: Iterable[str]) -> str:
    names = list(known)
    if value not in names:
        raise MemobankError(f"unknown {name} {value!r}; {suggest(value, names)}")
    return value
