"""Days, kept as YYYY-MM-DD so that they sort as text, and read as people type them."""

import re
import time

from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple

MONTHS = "january february march april may june july august september october november december".split()
SHOWN_CHARACTERS = 40

OPTIONAL_TIME = r"(?:[Tt ,]+\d{1,2}:\d\d.*)?"
YEAR_FIRST = r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)" + OPTIONAL_TIME
DIGITS_ONLY = r"(\d{4})(\d\d)(\d\d)" + OPTIONAL_TIME
YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})" + OPTIONAL_TIME
START_OF_TIME = r"[t ,]\d{1,2}:\d\d"
WORD_OR_NUMBER = r"[a-z]{3,}|\d+"


class _WrittenDay(NamedTuple):
    """A day that may not exist."""

    year: int
    month: int
    day: int


def today() -> str:
    """The day in the local time zone."""
    return time.strftime("%Y-%m-%d")


def parse_day(text: str) -> str:
    """Give the day as YYYY-MM-DD. A timestamp counts as its own day, whatever its time zone."""
    from datetime import date  # slow to import

    written = _year_first(text) or _year_last(text) or _with_month_name(text)
    if written is None:
        raise MemobankError(f"{_shown(text)} is not a date; write YYYY-MM-DD")
    try:
        return date(written.year, written.month, written.day).isoformat()
    except ValueError:
        message = f"the date {_shown(text)} is impossible; write a real day as YYYY-MM-DD"
        raise MemobankError(message) from None


def _year_first(text: str) -> _WrittenDay | None:
    found = re.fullmatch(YEAR_FIRST, text) or re.fullmatch(DIGITS_ONLY, text)
    if not found:
        return None
    return _WrittenDay(int(found[1]), int(found[2]), int(found[3]))


def _year_last(text: str) -> _WrittenDay | None:
    found = re.fullmatch(YEAR_LAST, text)
    if not found:
        return None

    month, day = sorted([int(found[1]), int(found[2])])
    if month != day and day <= len(MONTHS):
        raise MemobankError(f"the date {_shown(text)} is ambiguous (day or month first?); write YYYY-MM-DD")
    return _WrittenDay(int(found[3]), month, day)


def _with_month_name(text: str) -> _WrittenDay | None:
    """Read a date such as `27 June 2026` or `Jun 27th, 2026`."""
    without_time = re.split(START_OF_TIME, text.lower(), maxsplit=1)[0]
    words = re.findall(WORD_OR_NUMBER, without_time)
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    if len(numbers) != 2 or len(names) != 1:
        return None

    day, year = sorted(numbers, key=len)
    if len(day) > 2 or len(year) != 4:
        return None
    for month, name in enumerate(MONTHS, 1):
        if name.startswith(names[0]):
            return _WrittenDay(int(year), month, int(day))
    return None


def _shown(text: str) -> str:
    return repr(text[:SHOWN_CHARACTERS])
