"""Lexical ranking of any texts: BM25 over the whole text, plus BM25 of its best section."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from memobank.search.words import STOP_WORDS, Query, Word, indexable
from memobank.support import progress
from memobank.support.cache import Cache

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
TEXT_WEIGHTS = "4, 3, 2, 1"  # title, tags, headings, body
SECTION_WEIGHTS = "2, 1"  # heading, body
SECTION_SHARE = 0.5
PAIR_WEIGHT = 0.3
WHOLE_IDENTIFIER_WEIGHT = 0.5
ALIAS_WEIGHT = 0.7
SATURATION = 2.2  # the most that a phrase can score, in units of its rarity: k1 + 1 in FTS5
POOL = 30  # how many of the best texts have their sections scored
SECTION_BITS = 20  # a section's row id is its text's, with the section's number in the low bits

Place = Callable[[int], tuple[int, str] | None]  # a row's tier and key; None where it is left out


class Text(NamedTuple):
    title: str
    tags: Sequence[str]
    sections: Sequence[tuple[str, str]]  # heading, body


class Hit(NamedTuple):
    key: str
    score: float
    sections: list[int]  # those that match, best first


class Ranking(NamedTuple):
    hits: list[Hit]
    unmatched: list[str]


class TextIndex:
    def __init__(self, cache: Cache, name: str) -> None:
        self._cache, self._db = cache, cache.db
        self._keys, self._texts, self._sections = f"{name}_keys", f"{name}_texts", f"{name}_sections"
        self._revision, self._text_count = cache.get(self._keys, default=(None, 0))

    def sync(
        self, revision: object, versions: Callable[[], Mapping[str, str]], load: Callable[[str], Text]
    ) -> None:
        """Hold exactly the texts of `versions`, which is consulted only when `revision` is new."""
        if revision == self._revision:
            return
        run = self._db.execute
        with self._cache.atomic():
            options = f'tokenize="{TOKENIZER}"'
            run(f"CREATE TABLE IF NOT EXISTS {self._keys}(row INTEGER PRIMARY KEY, key UNIQUE, version)")
            run(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS {self._texts}"
                f" USING fts5(title, tags, headings, body, {options})"
            )
            run(f"CREATE VIRTUAL TABLE IF NOT EXISTS {self._sections} USING fts5(heading, body, {options})")
            wanted = dict(versions())
            for row, key, version in run(f"SELECT * FROM {self._keys}").fetchall():
                if wanted.get(os.fsdecode(key)) == version:
                    del wanted[os.fsdecode(key)]
                else:
                    self._delete(row)
            for key, version in progress.track(wanted.items(), "indexing", len(wanted)):
                self._insert(key, version, load(key))
            (count,) = run(f"SELECT count(*) FROM {self._keys}").fetchone()
            self._revision, self._text_count = revision, count
            self._cache.put(self._keys, (revision, count))

    def search(
        self,
        query: Query,
        limit: int,
        tier: Callable[[str], int | None] = lambda _: 0,
        aliases: Iterable[str] = (),
        match_all: bool = False,
    ) -> Ranking:
        """`tier` leaves a text out with None; a higher tier ranks after every text of a lower one."""
        weights = _weights(query, aliases)
        counts = {phrase: self._count(phrase) for phrase in weights}
        rarities = {p: weights[p] * _rarity(count, self._text_count) for p, count in counts.items() if count}
        unmatched = [
            word.typed
            for word in query.words
            if not counts.get(word.whole)
            and not (any if word.unspaced else all)(counts[part] for part in word.parts if part in weights)
        ]
        allowed = self._having_all(query, weights) if match_all else None

        @cache
        def place(row: int) -> tuple[int, str] | None:
            (name,) = self._db.execute(f"SELECT key FROM {self._keys} WHERE row = ?", (row,)).fetchone()
            level = tier(os.fsdecode(name)) if allowed is None or row in allowed else None
            return None if level is None else (level, os.fsdecode(name))

        size = max(limit, POOL)
        scores = self._score_texts(rarities, counts, size, place)
        pool = _pool(scores, size, place)
        sections = self._score_sections(rarities, pool) if pool else {}
        hits = []
        for row, (level, key) in pool.items():
            own = sections.get(row, {})
            score = scores[row] + SECTION_SHARE * max(own.values(), default=0.0)
            hits.append((level, -round(score, 9), Hit(key, score, sorted(own, key=lambda n: (-own[n], n)))))
        return Ranking([hit for *_, hit in sorted(hits)[:limit]], unmatched)

    def containing(self, phrases: Iterable[str]) -> list[str]:
        either = " OR ".join(_quoted(indexable(phrase)) for phrase in phrases)
        table = self._texts
        query = f"SELECT key FROM {table} JOIN {self._keys} ON row = {table}.rowid WHERE {table} MATCH ?"
        return sorted(os.fsdecode(key) for (key,) in self._db.execute(query, (either,)))

    def _insert(self, key: str, version: str, text: Text) -> None:
        run = self._db.execute
        row = run(f"INSERT INTO {self._keys} VALUES (NULL, ?, ?)", (os.fsencode(key), version)).lastrowid or 0
        sections = [(indexable(heading), indexable(body)) for heading, body in text.sections]
        headings = (
            own
            for (own, _), (heading, _) in zip(sections, text.sections, strict=True)
            if heading != text.title
        )
        columns = (indexable(text.title), indexable(" ".join(text.tags)), "\n".join(headings))
        run(
            f"INSERT INTO {self._texts}(rowid, title, tags, headings, body) VALUES (?, ?, ?, ?, ?)",
            (row, *columns, "\n".join(body for _, body in sections)),
        )
        self._db.executemany(
            f"INSERT INTO {self._sections}(rowid, heading, body) VALUES (?, ?, ?)",
            [((row << SECTION_BITS) + number, *section) for number, section in enumerate(sections)],
        )

    def _delete(self, row: int) -> None:
        self._db.execute(f"DELETE FROM {self._keys} WHERE row = ?", (row,))
        self._db.execute(f"DELETE FROM {self._texts} WHERE rowid = ?", (row,))
        bounds = (row << SECTION_BITS, (row + 1) << SECTION_BITS)
        self._db.execute(f"DELETE FROM {self._sections} WHERE rowid >= ? AND rowid < ?", bounds)

    def _count(self, phrase: str) -> int:
        query = f"SELECT count(*) FROM {self._texts} WHERE {self._texts} MATCH ?"
        return int(self._db.execute(query, (_quoted(phrase),)).fetchone()[0])

    def _having_all(self, query: Query, weights: Mapping[str, float]) -> set[int]:
        def either(word: Word) -> str:
            parts = " AND ".join(_quoted(part) for part in word.parts if part in weights)
            return f"(({parts}) OR {_quoted(word.whole)})" if word.whole else f"({parts})"

        every = " AND ".join(map(either, query.words)) or '""'
        return {row for (row,) in self._db.execute(f"SELECT rowid FROM {self._texts}(?)", (every,))}

    def _frequencies(
        self, table: str, weights: str, phrase: str, only: str = ""
    ) -> Iterable[tuple[int, float]]:
        """BM25 without FTS5's IDF, which is near zero for most words of a small corpus.

        With boundless weights, bm25() is that IDF times `SATURATION`, and so divides it out.
        """
        boundless = ", ".join("1e15" for _ in weights.split(","))
        score = f"{SATURATION} * bm25({table}, {weights}) / bm25({table}, {boundless})"
        return self._db.execute(
            f"SELECT rowid, {score} FROM {table}(?) WHERE {only or 1}", (_quoted(phrase),)
        )

    def _score_texts(
        self, rarities: dict[str, float], counts: dict[str, int], size: int, place: Place
    ) -> dict[int, float]:
        """Rare phrases first. A common one is scored only for the texts that can still reach the pool."""
        scores: dict[int, float] = {}
        remaining = sorted(rarities, key=lambda phrase: (rarities[phrase], phrase))
        while remaining:
            reach, phrase, only = SATURATION * sum(map(rarities.__getitem__, remaining)), remaining.pop(), ""
            if counts[phrase] > 4 * size and len(scores) >= size:
                best = [scores[row] for row, (level, _) in _pool(scores, size, place).items() if level == 0]
                if len(best) >= size and (needed := min(best) - reach) > 0:
                    scores = {row: score for row, score in scores.items() if score >= needed}
                    only = f"+rowid IN ({','.join(map(str, scores))})"
            for row, frequency in self._frequencies(self._texts, TEXT_WEIGHTS, phrase, only):
                scores[row] = scores.get(row, 0.0) + frequency * rarities[phrase]
        return scores

    def _score_sections(self, rarities: dict[str, float], rows: Iterable[int]) -> dict[int, dict[int, float]]:
        only = f"rowid >> {SECTION_BITS} IN ({','.join(map(str, rows))})"
        scores: dict[int, dict[int, float]] = {}
        for phrase, rarity in rarities.items():
            for section_row, frequency in self._frequencies(self._sections, SECTION_WEIGHTS, phrase, only):
                row, number = divmod(section_row, 1 << SECTION_BITS)
                own = scores.setdefault(row, {})
                own[number] = own.get(number, 0.0) + frequency * rarity
        return scores


def _pool(scores: dict[int, float], size: int, place: Place) -> dict[int, tuple[int, str]]:
    pool: dict[int, tuple[int, str]] = {}
    first_tier, last_score = 0, math.inf
    for row in sorted(scores, key=scores.__getitem__, reverse=True):
        # Ties are taken whole, or the order of insertion would decide the answer.
        if first_tier >= size and scores[row] < last_score:
            break
        if found := place(row):
            pool[row], last_score = found, scores[row]
            first_tier += found[0] == 0
    return pool


def _weights(query: Query, aliases: Iterable[str]) -> dict[str, float]:
    weights = {" ".join(indexable(alias).casefold().split()): ALIAS_WEIGHT for alias in aliases}
    weights |= dict.fromkeys(query.pairs, PAIR_WEIGHT)
    weights |= {word.whole: WHOLE_IDENTIFIER_WEIGHT for word in query.words if word.whole}
    for word in query.words:
        weights |= dict.fromkeys([part for part in word.parts if part not in STOP_WORDS] or word.parts, 1.0)
    return weights


def _quoted(phrase: str) -> str:
    """Inside quotes nothing is FTS5 syntax."""
    return '"' + phrase.replace('"', " ").replace("\0", " ") + '"'


def _rarity(matches: int, total: int) -> float:
    return math.log(1 + (total - matches + 0.5) / (matches + 0.5))
