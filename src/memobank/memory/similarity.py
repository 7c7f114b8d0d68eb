"""Finding entries that say much the same."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from memobank.context.text_index.words import STOP_WORDS, parse_query
from memobank.memory.entry import SUMMARY, SUPERSEDED, Entry
from memobank.memory.index import EntryIndex
from memobank.memory.session import EntryPointer, Memory, MemoryReply, pointer_to

DUPLICATE_SHARE = 0.6
CANDIDATES = 5
SEARCHED_TITLE_CHARACTERS = 500
COMPARED_CHARACTERS = 2000

# These bound the work where thousands of texts are made of the same few words.
SETS_REMEMBERED_FOR_A_WORD = 300
MOST_COMPARISONS = 100


class DuplicatesReply(MemoryReply):
    pairs: list[list[EntryPointer]]


def find_duplicates(memory: Memory) -> DuplicatesReply:
    with memory.session() as session:
        entries = session.query(lambda index: list(index.entries.newest_first()))
    pairs = _duplicate_pairs([entry for entry in entries if _is_comparable(entry)])
    return {"pairs": pairs, **session.outcome()}


def similar_entries(index: EntryIndex, entry: Entry, least_share: float) -> list[Entry]:
    """The other entries of its project that have at least this share of their words in common with it."""

    def tier(other: Entry) -> int | None:
        if other.id == entry.id or not _is_comparable(other):
            return None
        return 0 if _share_a_project(entry, other) else None

    query = parse_query(entry.title[:SEARCHED_TITLE_CHARACTERS])
    candidates = [scored.entry for scored in index.search(query, CANDIDATES, tier).best]
    return [other for other in candidates if similarity(entry, other) >= least_share]


def similarity(first: Entry, second: Entry) -> float:
    """From 0 to 1: the share of common words in the titles or in the whole texts, whichever is higher."""
    of_titles = common_share(_words(first.title), _words(second.title))
    of_texts = common_share(_words(f"{first.title} {first.body}"), _words(f"{second.title} {second.body}"))
    return max(of_titles, of_texts)


def _duplicate_pairs(entries: Sequence[Entry]) -> list[list[EntryPointer]]:
    """Pair each entry with the few newer ones that are most like it."""
    words_of_piece = cache(_words)  # texts repeat their words, and cutting them up is the main cost

    def words(text: str) -> set[str]:
        return set().union(*map(words_of_piece, text[:COMPARED_CHARACTERS].split()))

    def may_pair(first: int, second: int) -> bool:
        return _share_a_project(entries[first], entries[second])

    titles = [words(entry.title) for entry in entries]
    texts = [words(f"{entry.title} {entry.body}") for entry in entries]
    by_title = earlier_lookalikes(titles, DUPLICATE_SHARE, may_pair)
    by_text = earlier_lookalikes(texts, DUPLICATE_SHARE, may_pair)

    pairs = []
    for entry, title_shares, text_shares in zip(entries, by_title, by_text, strict=True):
        best_first = sorted([*title_shares, *text_shares], reverse=True)
        others = list(dict.fromkeys(lookalike.position for lookalike in best_first))
        for other in others[:CANDIDATES]:
            pairs.append([pointer_to(entry), pointer_to(entries[other])])
    return pairs


def _share_a_project(first: Entry, second: Entry) -> bool:
    return not first.project or not second.project or first.project == second.project


def _is_comparable(entry: Entry) -> bool:
    return entry.status != SUPERSEDED and entry.kind != SUMMARY


def _words(text: str) -> set[str]:
    return set(parse_query(text[:COMPARED_CHARACTERS]).tokens) - STOP_WORDS


# Without comparing every pair: two sets that share most of their words share one of their rarest.


class Lookalike(NamedTuple):
    share: float
    position: int


def common_share(first: set[str], second: set[str]) -> float:
    """From 0 to 1: how many of all their words are in both."""
    common = len(first & second)
    return common / (len(first) + len(second) - common) if common else 0.0


def earlier_lookalikes(
    sets: Sequence[set[str]], least_share: float, may_pair: Callable[[int, int], bool]
) -> Iterator[list[Lookalike]]:
    """For each set, give those before it that have at least this share of words in common with it."""
    frequency = Counter(chain.from_iterable(sets))
    holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=SETS_REMEMBERED_FOR_A_WORD))
    for position, words in enumerate(sets):
        may_be_missing = len(words) - math.floor(least_share * len(words))
        rarest = sorted(words, key=lambda word: (frequency[word], word))[: may_be_missing + 1]

        hits = Counter(chain.from_iterable(holders[word] for word in rarest))
        candidates = (other for other, _ in hits.most_common() if may_pair(position, other))
        compared = [
            Lookalike(common_share(words, sets[other]), other)
            for other in islice(candidates, MOST_COMPARISONS)
        ]
        yield [lookalike for lookalike in compared if lookalike.share >= least_share]

        for word in rarest:
            holders[word].append(position)
