"""The SQLite tables of one text index. All SQL of the search is here.

`NAME_keys` gives each text a row number. `NAME_texts` and `NAME_sections` are FTS5 (full-text search)
tables, with one row for each text and one for each section.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from memobank.base.tuples import NamedTuple
from memobank.context.text_index.words import indexable

if TYPE_CHECKING:
    import sqlite3

# The limit of a frequency, however often a text repeats a phrase. It is BM25's k1 + 1, as SQLite sets it.
MAX_FREQUENCY = 2.2

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
# The columns, and how much a match in each one counts.
TEXT_COLUMNS = {"title": 4, "tags": 3, "headings": 2, "body": 1}
SECTION_COLUMNS = {"heading": 2, "body": 1}
ENDLESS_WEIGHT = "1e15"
# A section's row number is its text's row number times this, plus the section's own number.
SECTIONS_PER_TEXT = 2**20


class IndexedText(NamedTuple):
    row: int
    key: str
    version: str


class TextTables:
    """Reads and writes the tables. `name` becomes part of the SQL, so it must not come from a user."""

    def __init__(self, db: "sqlite3.Connection", name: str) -> None:
        self._db = db
        self._keys = f"{name}_keys"
        self._texts = f"{name}_texts"
        self._sections = f"{name}_sections"

    def create(self) -> None:
        """Create the tables that are not there yet."""
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {self._keys}(row INTEGER PRIMARY KEY, key UNIQUE, version)"
        )
        self._create_full_text_table(self._texts, TEXT_COLUMNS)
        self._create_full_text_table(self._sections, SECTION_COLUMNS)

    def indexed_texts(self) -> list[IndexedText]:
        rows = self._db.execute(f"SELECT row, key, version FROM {self._keys}")
        return [IndexedText(row, os.fsdecode(key), version) for row, key, version in rows]

    def insert(
        self, key: str, version: str, title: str, tags: Sequence[str], sections: Sequence[tuple[str, str]]
    ) -> None:
        # A key is often a path, which need not be valid UTF-8.
        inserted = self._db.execute(
            f"INSERT INTO {self._keys} VALUES (NULL, ?, ?)", (os.fsencode(key), version)
        )
        row = inserted.lastrowid
        assert row is not None

        headings = []
        bodies = []
        section_rows = []
        for number, (heading, body) in enumerate(sections):
            heading_words = indexable(heading)
            body_words = indexable(body)
            if heading != title:  # the title must not count twice
                headings.append(heading_words)
            bodies.append(body_words)
            section_rows.append((row * SECTIONS_PER_TEXT + number, heading_words, body_words))

        self._db.execute(
            f"INSERT INTO {self._texts}(rowid, title, tags, headings, body) VALUES (?, ?, ?, ?, ?)",
            (row, indexable(title), indexable(" ".join(tags)), "\n".join(headings), "\n".join(bodies)),
        )
        self._db.executemany(
            f"INSERT INTO {self._sections}(rowid, heading, body) VALUES (?, ?, ?)", section_rows
        )

    def delete(self, row: int) -> None:
        first_section = row * SECTIONS_PER_TEXT
        self._db.execute(f"DELETE FROM {self._keys} WHERE row = ?", (row,))
        self._db.execute(f"DELETE FROM {self._texts} WHERE rowid = ?", (row,))
        self._db.execute(
            f"DELETE FROM {self._sections} WHERE rowid >= ? AND rowid < ?",
            (first_section, first_section + SECTIONS_PER_TEXT),
        )

    def compact(self) -> None:
        """Merge what many insertions have left in pieces. It rewrites the whole index."""
        for table in (self._texts, self._sections):
            self._db.execute(f"INSERT INTO {table}({table}) VALUES ('optimize')")

    def key_of(self, row: int) -> str:
        (key,) = self._db.execute(f"SELECT key FROM {self._keys} WHERE row = ?", (row,)).fetchone()
        return os.fsdecode(key)

    def count_matches(self, phrase: str) -> int:
        """Count the texts that hold a phrase."""
        (count,) = self._db.execute(f"SELECT count(*) FROM {self._texts}(?)", (exactly(phrase),)).fetchone()
        return int(count)

    def rows_matching(self, expression: str) -> set[int]:
        """Find the texts for an expression that is built with `exactly`, `all_of` and `any_of`."""
        rows = self._db.execute(f"SELECT rowid FROM {self._texts}(?)", (expression,))
        return {row for (row,) in rows}

    def text_frequencies(self, phrase: str, rows: Collection[int] | None) -> Iterable[tuple[int, float]]:
        """Give a phrase's frequency in each text that holds it: among these rows, or for None among all."""
        condition = "TRUE"
        if rows is not None:
            # Without the `+`, SQLite would run the whole search again for each row.
            condition = f"+rowid IN ({_sql_list(rows)})"
        query = f"SELECT rowid, {_frequency(self._texts, TEXT_COLUMNS)} FROM {self._texts}(?)"
        return self._db.execute(f"{query} WHERE {condition}", (exactly(phrase),))

    def section_frequencies(self, phrase: str, rows: Collection[int]) -> Iterable[tuple[int, int, float]]:
        """For each section of these texts that holds a phrase, give the row, its number and the frequency."""
        query = f"""
            SELECT rowid / {SECTIONS_PER_TEXT} AS row, rowid % {SECTIONS_PER_TEXT},
                {_frequency(self._sections, SECTION_COLUMNS)}
            FROM {self._sections}(?) WHERE row IN ({_sql_list(rows)})
        """
        return self._db.execute(query, (exactly(phrase),))

    def _create_full_text_table(self, table: str, columns: Iterable[str]) -> None:
        definition = f'{_sql_list(columns)}, tokenize="{TOKENIZER}"'
        self._db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5({definition})")


def _frequency(table: str, columns: dict[str, int]) -> str:
    """Write BM25's term frequency in SQL: it grows with each match, and shrinks with the row's length.

    SQLite only offers `bm25()`, which is that frequency times its own measure of rarity. That measure
    is nearly zero for most words of a small corpus, so we divide it out. With endless weights every
    frequency is `MAX_FREQUENCY`, so a second call of `bm25()` tells us the measure.
    """
    weights = _sql_list(columns.values())
    endless_weights = _sql_list([ENDLESS_WEIGHT] * len(columns))
    return f"{MAX_FREQUENCY} * bm25({table}, {weights}) / bm25({table}, {endless_weights})"


def exactly(phrase: str) -> str:
    """Write a phrase as an FTS5 expression. Inside its quotes, nothing that a user typed is syntax."""
    inner = phrase.replace('"', " ").replace("\0", " ")
    return f'"{inner}"'


def in_title(expression: str) -> str:
    return f"title : {expression}"


def all_of(expressions: Sequence[str]) -> str:
    return _combine(" AND ", expressions)


def any_of(expressions: Sequence[str]) -> str:
    return _combine(" OR ", expressions)


def _combine(operator: str, expressions: Sequence[str]) -> str:
    if not expressions:
        return exactly("")  # it matches nothing
    return f"({operator.join(expressions)})"


def _sql_list(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))
