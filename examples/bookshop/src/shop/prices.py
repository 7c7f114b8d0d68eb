"""What a basket costs."""

from collections.abc import Iterable


def basket_total(prices_in_cents: Iterable[int], percent_off: int = 0) -> int:
    return sum(prices_in_cents) * (100 - percent_off) // 100
