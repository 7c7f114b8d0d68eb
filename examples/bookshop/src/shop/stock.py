"""Copies set aside while a customer pays."""

import sqlite3

HOLD_MINUTES = 15


def reserve_copy(db: sqlite3.Connection, isbn: str) -> bool:
    taken = db.execute("UPDATE stock SET free = free - 1 WHERE isbn = ? AND free > 0", (isbn,))
    return taken.rowcount == 1
