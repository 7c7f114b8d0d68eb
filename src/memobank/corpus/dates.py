"""Dates as people type them."""

import re
from datetime import date

from memobank.support.errors import MemobankError

MONTHS = "january february march april may june july august september october november december".split()
TIME = r"(?:[Tt ,]+\d{1,2}:\d\d.*)?"


def parse_day(text: str) -> str:
    """The ISO day. A timestamp counts as its own day, whatever its zone."""
    if found := re.fullmatch(rf"(\d{{4}})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d)){TIME}", text):
        year, month, day = (int(part) for part in found.groups() if part)
    elif found := re.fullmatch(rf"(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}){TIME}", text):
        first, second, year = map(int, found.groups())
        if first != second and max(first, second) <= 12:
            raise MemobankError(f"the date {text!r} is ambiguous (day or month first?); write YYYY-MM-DD")
        month, day = sorted((first, second))
    else:
        year, month, day = _with_month_name(text)
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        raise MemobankError(f"the date {text!r} is impossible; write a real day as YYYY-MM-DD") from None


def _with_month_name(text: str) -> tuple[int, int, int]:
    words = re.findall(r"[a-z]{3,}|\d+", re.sub(f"{TIME}$", "", text.lower()))
    months = [n for word in words for n, name in enumerate(MONTHS, 1) if name.startswith(word)]
    numbers = sorted((word for word in words if word.isdecimal()), key=len)
    if len(words) != 3 or len(months) != 1 or [len(number) for number in numbers] not in ([1, 4], [2, 4]):
        raise MemobankError(f"{text[:40]!r} is not a date; write YYYY-MM-DD")
    return int(numbers[1]), months[0], int(numbers[0])
