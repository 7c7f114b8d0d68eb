"""The lists of books on the front page. No spec covers this file yet."""


def best_sellers(sales: dict[str, int], count: int = 10) -> list[str]:
    return sorted(sales, key=lambda isbn: -sales[isbn])[:count]
