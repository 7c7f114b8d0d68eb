"""Text and queries cut into the same words, so that `parseToken`, `parse_token` and "parse token" meet."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from memobank.support.errors import MemobankError

MAX_QUERY_CHARS = 4000
# Scripts that put no spaces between words (Korean, none before particles): each character is a token.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002ffff"
HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
COMPOUND = re.compile(r"\b(?=\w+?[A-Z_])\w+")
STOP_WORDS = frozenset(
    "a about after all also am an and any are as at be because been being both but by can could did"
    " do does doing each for from had has have having he her here him his how i if in into is it its"
    " itself just may me might more most my of on or other our ours over own s same she should so some"
    " such t than that the their them then there these they this those through to too under up us very"
    " was we were what when where which while who whom whose why will with would you your".split()
)


class Word(NamedTuple):
    """One word of a query."""

    typed: str
    parts: tuple[str, ...]  # each is looked up alone
    whole: str  # an identifier's parts run together, else empty
    unspaced: bool = False


class Query(NamedTuple):
    words: list[Word]
    pairs: list[str]  # words that stand side by side
    tokens: list[str]


def indexable(text: str) -> str:
    """FTS5 then splits at spaces and punctuation, drops accents and stems."""
    text = COMPOUND.sub(lambda found: " ".join(_forms(found[0])), _normal(text))
    return text if text.isascii() else re.sub(f"[{UNSPACED}]", r" \g<0> ", text.casefold())


def parse_query(text: str) -> Query:
    if len(text) > MAX_QUERY_CHARS:
        raise MemobankError(f"the query is over {MAX_QUERY_CHARS:,} characters; keep its key words")
    words = [_word(typed) for typed in _typed_words(text)]
    tokens = [part for word in words for part in word.parts]
    kept = [word for word in words if word.typed.casefold() not in STOP_WORDS] or words
    spaced = [part if not word.unspaced else "" for word in words for part in word.parts]
    pairs = [f"{a} {b}" for a, b in pairwise(spaced) if a and b and not {a, b} & STOP_WORDS]
    return Query(list(dict.fromkeys(kept)), list(dict.fromkeys(pairs)), tokens)


def _normal(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


def _parts(identifier: str) -> list[str]:
    return HUMP.sub(" ", identifier).replace("_", " ").casefold().split()


def _forms(identifier: str) -> list[str]:
    """The whole too, so that "github" finds "GitHub"."""
    parts = _parts(identifier)
    return [*parts, "".join(parts)] if len(parts) > 1 else parts


def _typed_words(text: str) -> list[str]:
    letters = (c if c == "_" or unicodedata.category(c)[0] in "LNM" else " " for c in _normal(text))
    spaced = "".join(letters)
    if not spaced.isascii():
        spaced = re.sub(f"[{UNSPACED}]+", r" \g<0> ", spaced)
    return [word for word in spaced.split() if word.strip("_")]


def _word(typed: str) -> Word:
    if not typed.isascii() and re.match(f"[{UNSPACED}]", typed):
        return Word(typed, tuple(f"{a} {b}" for a, b in pairwise(typed)) or (typed,), "", unspaced=True)
    parts = _parts(typed)
    return Word(typed, tuple(parts), "".join(parts) if len(parts) > 1 else "")
