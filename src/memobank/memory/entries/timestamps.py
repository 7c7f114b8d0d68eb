"""Timestamps. All are in UTC and in one form, so that they sort as text."""

from datetime import UTC, datetime

FORMAT = "%Y-%m-%dT%H:%M:%SZ"
FIRST_FOUR_DIGIT_YEAR = 1000
SECONDS_A_DAY = 24 * 60 * 60


def now() -> str:
    return datetime.now(UTC).strftime(FORMAT)


def parse_timestamp(text: str) -> str:
    """Turn an ISO date or time into a timestamp. Any other text gives an empty one."""
    try:
        moment = datetime.fromisoformat(text)
        if moment.year < FIRST_FOUR_DIGIT_YEAR:
            return ""
        if moment.tzinfo:
            moment = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return ""
    return moment.strftime(FORMAT)


def date_of(timestamp: str) -> str:
    return timestamp[: len("2026-06-27")]


def days_since(timestamp: str) -> float:
    """The age in days. It is zero for a time that is unknown or in the future."""
    try:
        age = datetime.now(UTC) - datetime.fromisoformat(timestamp)
    except (ValueError, TypeError):
        return 0
    return max(age.total_seconds() / SECONDS_A_DAY, 0)
