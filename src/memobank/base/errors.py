"""The one error type, and the wording that errors share."""

from collections.abc import Iterable

LONGEST_COMPARED_WORD = 200
SWAPPED_LETTERS_SIMILARITY = 0.9


class MemobankError(Exception):
    """A failure that the user can fix. The message names the cause and the fix."""

    def __init__(self, message: str, *, exit_code: int = 2, line: int | None = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code
        self.line = line


def located(path: str, error: MemobankError) -> MemobankError:
    """Put the file, and the line if the error has one, in front of its message."""
    place = f"{path}:{error.line}" if error.line else path
    return MemobankError(f"{place}: {error}")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Find the known name that `word` is most likely a misspelling of."""
    best = None
    best_similarity = 0.0
    for name in known:
        similarity = _similarity(word, name, cutoff)
        if similarity >= cutoff and similarity > best_similarity:
            best = name
            best_similarity = similarity
    return best


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """Word the fix for a value that is not one of `known`."""
    names = list(known)
    match = nearest(word, names)
    if match:
        return f"did you mean {match!r}?"
    return otherwise or f"use one of: {', '.join(names)}"


def require_one_of(name: str, value: str, known: Iterable[str]) -> str:
    names = list(known)
    if value not in names:
        raise MemobankError(f"unknown {name} {value!r}; {suggest(value, names)}")
    return value


def require_at_least(name: str, value: int, least: int) -> None:
    if value < least:
        raise MemobankError(f"{name} cannot be {value}; use {least} or more")


def _similarity(word: str, name: str, cutoff: float) -> float:
    import difflib

    matcher = difflib.SequenceMatcher(None, word[:LONGEST_COMPARED_WORD].lower(), name.lower())
    shared_letters = matcher.quick_ratio()
    if shared_letters < cutoff:
        return 0.0
    # The ratio alone gives a short word with two swapped letters too low a score.
    if shared_letters == 1 and word[:1] == name[:1]:
        return max(matcher.ratio(), SWAPPED_LETTERS_SIMILARITY)
    return matcher.ratio()
