"""Today's date. `datetime` is slow to import."""

import time


def today() -> str:
    """The local day as YYYY-MM-DD, which sorts as text."""
    return time.strftime("%Y-%m-%d")
