"""The words by which rules and code are matched. Both are cut in the same way."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

WORD = re.compile(r"\w+")
TOKEN = re.compile(r"\w+|[^\w\s]")
PART_OF_NAME = re.compile(r"[A-Z]?[a-z][a-z0-9]*|[A-Z][A-Z0-9]*(?![a-z])")
OPERATOR = re.compile(r"[-+*/%=!<>&|?:.#@~^]+")
CODE_SPAN = r"`([^`\n]+)`"
# Scripts that put no spaces between words. They are matched by pairs of characters.
UNSPACED_RUN = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]{2,}"

LONGEST_WORD = 64
SHORTEST_NUMBER = 3
SHORTEST_STEM = 3
ENDINGS = ("ations", "ation", "ings", "ing", "ies", "ed", "es", "s", "e", "y")
PAIR_JOINER = "+"

# In prose these say nothing. In a code span they do, as in "never use `any`" or "`as`".
STOP_WORDS = frozenset(
    """
    a about all also always an and any are as at avoid be because been but by can do does don e each eg etc
    for from g has have how i if in instead into is it its like may more must never no not of on one only or
    other our prefer rather s same see should so such t than that the their them then there these they this
    those to use used uses using via was we what when where which while who will with without you your
    """.split()
)

# The stems of words that nearly all code has.
KEYWORDS = frozenset(
    """
    async await bool class const def els export fals fn for from func function if import in int is let new nil
    non nul privat public return self static str th tru var void
    """.split()
)


def words_in(text: str) -> list[str]:
    return WORD.findall(text)


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """Bring the forms of a word together: "query", "Queries" and "queried" all become "quer"."""
    word = word.lower()
    if word.endswith("ss"):
        return word
    for ending in ENDINGS if word.endswith(ENDINGS) else ():
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM:
            word = word.removesuffix(ending).removesuffix("i")
            break
    if len(word) > SHORTEST_STEM and word[-1] == word[-2] and word[-1] != "s":
        return word[:-1]  # as in "logging"
    return word


def whole_terms(words: Iterable[str]) -> set[str]:
    return {stem(word) for word in set(words) if _can_be_term(word)}


def part_terms(words: Iterable[str]) -> set[str]:
    """The parts of compound names, so that `parseToken` meets "parse a token"."""
    terms: set[str] = set()
    compounds = []
    for word in set(words):
        if not word.isascii():
            terms.update(_character_pairs(word))
        elif len(word) <= LONGEST_WORD and ("_" in word or not word[1:].islower()):
            compounds.append(word)
    parts = set(map(str.lower, PART_OF_NAME.findall(" ".join(compounds))))
    return terms.union(map(stem, parts - STOP_WORDS))


def pair_terms(words: list[str]) -> set[str]:
    """Words that follow each other in code. `process.env` is much rarer than either of its words."""
    return set(map(PAIR_JOINER.join, pairwise(map(str.lower, words))))


def operator_terms(code: str) -> set[str]:
    return set(OPERATOR.findall(code))


def prose_terms(text: str) -> set[str]:
    words = [word for word in set(words_in(text)) if word.lower() not in STOP_WORDS]
    return whole_terms(words) | part_terms(words)


def code_span_terms(text: str) -> set[str]:
    """What the code spans of some prose name exactly: a single name, words in a row, or an operator."""
    terms = set()
    for span in re.findall(CODE_SPAN, text):
        words = words_in(span)
        if not words:
            terms |= operator_terms(span)
        elif len(words) == 1:
            terms |= whole_terms(words)
        else:
            terms |= pair_terms(words) | whole_terms(filter(is_compound, words))
    return terms


def example_terms(code: str) -> set[str]:
    words = words_in(code)
    return prose_terms(code) | pair_terms(words)


def is_compound(word: str) -> bool:
    """Whether a word is a name such as `findFirst` or `source_hash`, which prose would not use by chance."""
    has_inner_capital = not word.isupper() and not word[1:].islower() and word[1:] != word[1:].lower()
    return has_inner_capital or "_" in word.strip("_")


def _can_be_term(word: str) -> bool:
    """A small number is a list's bullet more often than anything that a rule is about."""
    if word.isdigit():
        return len(word) >= SHORTEST_NUMBER
    return len(word) <= LONGEST_WORD


def _character_pairs(word: str) -> set[str]:
    pairs: set[str] = set()
    for run in re.findall(UNSPACED_RUN, word):
        pairs.update(first + second for first, second in pairwise(run))
    for name in re.findall(r"[A-Za-z_]\w*", word, re.ASCII):  # a name that stands inside such a run
        pairs.add(stem(name[:LONGEST_WORD]))
    return pairs


def tokens_of(code: str) -> str:
    """Put one space around each word and sign, so that `in` finds one piece of code in another."""
    return f" {' '.join(TOKEN.findall(code))} "
