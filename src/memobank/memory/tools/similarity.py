"""Finding entries that say much the same."""

from memobank.memory.entries.entry import SUMMARY, SUPERSEDED, Entry
from memobank.memory.index.entry_index import EntryIndex
from memobank.memory.replies import EntryPointer, MemoryReply, pointer_to
from memobank.memory.session import Memory
from memobank.search.words import STOP_WORDS, parse_query

DUPLICATE_SHARE = 0.6
CANDIDATES = 5
SEARCHED_TITLE_CHARACTERS = 500
COMPARED_CHARACTERS = 2000


class DuplicatesReply(MemoryReply):
    pairs: list[list[EntryPointer]]


def find_duplicates(memory: Memory) -> DuplicatesReply:
    with memory.session() as session:
        pairs = session.query(_duplicate_pairs)
    return {"pairs": pairs, **session.outcome()}


def similar_entries(index: EntryIndex, entry: Entry, least_share: float) -> list[Entry]:
    """The other entries of its project that have at least this share of their words in common with it."""

    def tier(other: Entry) -> int | None:
        if other.id == entry.id or not _is_comparable(other):
            return None
        if entry.project and other.project and other.project != entry.project:
            return None
        return 0

    query = parse_query(entry.title[:SEARCHED_TITLE_CHARACTERS])
    candidates = [scored.entry for scored in index.search(query, CANDIDATES, tier).best]
    return [other for other in candidates if similarity(entry, other) >= least_share]


def similarity(first: Entry, second: Entry) -> float:
    """From 0 to 1: the share of common words in the titles or in the whole texts, whichever is higher."""
    of_titles = _share_of_common_words(first.title, second.title)
    of_texts = _share_of_common_words(f"{first.title} {first.body}", f"{second.title} {second.body}")
    return max(of_titles, of_texts)


def _duplicate_pairs(index: EntryIndex) -> list[list[EntryPointer]]:
    entries = [entry for entry in index.entries.newest_first() if _is_comparable(entry)]
    pairs = {}
    for entry in entries:
        for other in similar_entries(index, entry, DUPLICATE_SHARE):
            ids = frozenset((entry.id, other.id))  # a pair is found from both ends
            pairs[ids] = [pointer_to(entry), pointer_to(other)]
    return list(pairs.values())


def _is_comparable(entry: Entry) -> bool:
    return entry.status != SUPERSEDED and entry.kind != SUMMARY


def _share_of_common_words(first: str, second: str) -> float:
    first_words = _words(first)
    second_words = _words(second)
    all_words = first_words | second_words
    if not all_words:
        return 0.0
    return len(first_words & second_words) / len(all_words)


def _words(text: str) -> set[str]:
    return set(parse_query(text[:COMPARED_CHARACTERS]).tokens) - STOP_WORDS
