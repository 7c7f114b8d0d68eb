"""Lexical ranking of any texts: BM25 over the whole text, plus BM25 of its best section."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from memobank import progress
from memobank.cache import Store
from memobank.index.words import STOP_WORDS, Query, indexable

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
TEXT_WEIGHTS = "4, 3, 2, 1"  # title, tags, headings, body
SECTION_WEIGHTS = "2, 1"  # heading, body
SECTION_SHARE = 0.5
PAIR_WEIGHT = 0.3
WHOLE_IDENTIFIER_WEIGHT = 0.5
ALIAS_WEIGHT = 0.7
POOL = 30  # how many of the best texts have their sections scored
SECTION_BITS = 20  # a section's row id is its text's, with the section's number in the low bits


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
    def __init__(self, store: Store, name: str) -> None:
        self._store, self._db = store, store.db
        self._keys, self._texts, self._sections = f"{name}_keys", f"{name}_texts", f"{name}_sections"
        self._revision, self._text_count, self._section_count = store.get(self._keys, default=(None, 0, 0))

    def sync(
        self, revision: object, versions: Callable[[], Mapping[str, str]], load: Callable[[str], Text]
    ) -> None:
        """Hold exactly the texts of `versions`, which is consulted only when `revision` is new."""
        if revision == self._revision:
            return
        run = self._db.execute
        with self._store.atomic():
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
            counts = [
                run(f"SELECT count(*) FROM {t}_docsize").fetchone()[0] for t in (self._texts, self._sections)
            ]
            self._revision, (self._text_count, self._section_count) = revision, counts
            self._store.put(self._keys, (revision, *counts))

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
        found = {phrase: self._score_texts(phrase) for phrase in weights}
        rarities = {p: weights[p] * _rarity(len(rows), self._text_count) for p, rows in found.items() if rows}
        scores: dict[int, float] = {}
        for phrase, rarity in rarities.items():
            scale = rarity / _fts_rarity(len(found[phrase]), self._text_count)
            for row, score in found[phrase].items():
                scores[row] = scores.get(row, 0.0) - score * scale
        unmatched = []
        for word in query.words:
            rows = [found.get(part, {}).keys() for part in word.parts if part in weights]
            if not found.get(word.whole) and not (any if word.unspaced else all)(rows):
                unmatched.append(word.typed)
            if match_all:
                whole = found.get(word.whole, {})
                scores = {r: s for r, s in scores.items() if r in whole or all(r in each for each in rows)}
        pool = self._pool(scores, max(limit, POOL), tier)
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

    def _score_texts(self, phrase: str) -> dict[int, float]:
        table = self._texts
        query = f"SELECT rowid, bm25({table}, {TEXT_WEIGHTS}) FROM {table} WHERE {table} MATCH ?"
        return dict(self._db.execute(query, (_quoted(phrase),)))

    def _pool(
        self, scores: dict[int, float], size: int, tier: Callable[[str], int | None]
    ) -> dict[int, tuple[int, str]]:
        pool: dict[int, tuple[int, str]] = {}
        first_tier, last_score = 0, math.inf
        for row in sorted(scores, key=scores.__getitem__, reverse=True):
            # Ties are taken whole, or the order of insertion would decide the answer.
            if first_tier >= size and scores[row] < last_score:
                break
            (name,) = self._db.execute(f"SELECT key FROM {self._keys} WHERE row = ?", (row,)).fetchone()
            if (level := tier(key := os.fsdecode(name))) is not None:
                pool[row], last_score = (level, key), scores[row]
                first_tier += level == 0
        return pool

    def _score_sections(self, rarities: dict[str, float], rows: Iterable[int]) -> dict[int, dict[int, float]]:
        table, run = self._sections, self._db.execute
        query = (
            f"SELECT rowid, bm25({table}, {SECTION_WEIGHTS}) FROM {table}"
            f" WHERE {table} MATCH ? AND rowid >> {SECTION_BITS} IN ({','.join(map(str, rows))})"
        )
        scores: dict[int, dict[int, float]] = {}
        for phrase, rarity in rarities.items():
            if not (matches := run(query, (_quoted(phrase),)).fetchall()):
                continue
            (count,) = run(
                f"SELECT count(*) FROM {table} WHERE {table} MATCH ?", (_quoted(phrase),)
            ).fetchone()
            scale = rarity / _fts_rarity(count, self._section_count)
            for section_row, score in matches:
                row, number = divmod(section_row, 1 << SECTION_BITS)
                own = scores.setdefault(row, {})
                own[number] = own.get(number, 0.0) - score * scale
        return scores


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


def _fts_rarity(matches: int, total: int) -> float:
    """The IDF inside FTS5's bm25(). We divide it out: it is near zero for most words of a small corpus."""
    rarity = math.log((total - matches + 0.5) / (matches + 0.5))
    return rarity if rarity > 0 else 1e-6
