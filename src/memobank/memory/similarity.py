"""Finding entries that say much the same, or the opposite."""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NotRequired

from memobank.base.tuples import NamedTuple
from memobank.context.text_index.words import STOP_WORDS, parse_query
from memobank.documents.rules.wording import sentences_of
from memobank.memory.entry import FACT, HANDOFF, SUMMARY, SUPERSEDED, Entry
from memobank.memory.index import EntryIndex
from memobank.memory.opposites import are_opposites, have_one_subject, read_statement
from memobank.memory.session import EntryPointer, Memory, MemoryReply, pointer_to
from memobank.memory.worktree import ProjectName

SIMILAR_SHARE = 0.4  # of their words: a save then mentions the other entry
DUPLICATE_SHARE = 0.6
CONFLICT_SHARE = 0.5  # of the words of two titles, without those that affirm or deny
CANDIDATES = 5
CANDIDATES_AT_SAVE = 10
FIRST_PERSON = r"\bI\b|\b[Mm]y\b|我(?!们)"
SEARCHED_TITLE_CHARACTERS = 500
COMPARED_CHARACTERS = 2000

# These bound the work where thousands of texts are made of the same few words.
SETS_REMEMBERED_FOR_A_WORD = 300
MOST_COMPARISONS = 100


Pair = tuple[Entry, Entry]


class DuplicatesReply(MemoryReply):
    pairs: list[list[EntryPointer]]
    conflicts: NotRequired[list[list[EntryPointer]]]


class Neighbours(NamedTuple):
    similar: list[Entry]
    conflicting: list[Entry]


def find_duplicates(memory: Memory) -> DuplicatesReply:
    with memory.session() as session:
        entries = list(filter(_is_comparable, session.newest_first()))
    alike = _duplicate_pairs(entries)
    candidates = {(first.id, second.id): (first, second) for first, second in alike + _title_pairs(entries)}
    conflicts = {ids: pair for ids, pair in candidates.items() if are_in_conflict(*pair)}

    duplicates = [(first, second) for first, second in alike if (first.id, second.id) not in conflicts]
    reply: DuplicatesReply = {
        "pairs": _as_pointers(duplicates),
        "conflicts": _as_pointers(list(conflicts.values())),
        **session.outcome(),
    }
    if not conflicts:
        del reply["conflicts"]  # as in the reply of a save
    return reply


def neighbours_of(index: EntryIndex, entry: Entry) -> Neighbours:
    """The other entries of its project that contradict it, and those that are similar to it."""

    def tier(other: Entry) -> int | None:
        if other.id == entry.id or not _is_comparable(other):
            return None
        return 0 if _share_a_project(entry, other) else None

    query = parse_query(entry.title[:SEARCHED_TITLE_CHARACTERS])
    found = Neighbours([], [])
    for other, _ in index.search(query, CANDIDATES_AT_SAVE, tier).best:
        if are_in_conflict(entry, other):
            found.conflicting.append(other)
        elif _similarity(entry, other) >= SIMILAR_SHARE:
            found.similar.append(other)
    return found


def are_in_conflict(first: Entry, second: Entry) -> bool:
    """Whether their titles are opposites. If the titles agree, compare the first sentences that differ."""
    if not _may_conflict(first, second):
        return False
    if are_opposites(first.title, second.title):
        return True
    is_fact = FACT in (first.kind, second.kind)  # it has no title apart from its text
    if not is_fact and not have_one_subject(read_statement(first.title), read_statement(second.title)):
        return False
    sentences = [sentences_of(entry.body[:COMPARED_CHARACTERS]) for entry in (first, second)]
    for one, other in zip(*sentences, strict=False):
        if one != other:
            return are_opposites(one, other)
    return False


def _may_conflict(first: Entry, second: Entry) -> bool:
    """Opposite words can both be true: at different times, of different people, or of different files."""
    if any(entry.is_retired or entry.kind == HANDOFF for entry in (first, second)):
        return False
    is_by_two_people = first.author.casefold() != second.author.casefold()
    if is_by_two_people and re.search(FIRST_PERSON, f"{first.title} {second.title}"):
        return False
    if not first.files or not second.files:
        return True
    return any(first.is_about(name, {}) for name in second.files) or any(
        second.is_about(name, {}) for name in first.files
    )


def _similarity(first: Entry, second: Entry) -> float:
    """From 0 to 1: the share of common words in the titles or in the whole texts, whichever is higher."""
    of_titles = common_share(_words(first.title), _words(second.title))
    of_texts = common_share(_words(f"{first.title} {first.body}"), _words(f"{second.title} {second.body}"))
    return max(of_titles, of_texts)


def _as_pointers(pairs: Sequence[Pair]) -> list[list[EntryPointer]]:
    return [[pointer_to(first), pointer_to(second)] for first, second in pairs]


def _title_pairs(entries: Sequence[Entry]) -> list[Pair]:
    """Pair titles that may be opposites. "Always squash" and "Never squash" are too short to be alike."""
    titles = [read_statement(entry.title) for entry in entries]
    denies = [bool(title.denied) for title in titles]

    def may_pair(first: int, second: int) -> bool:
        return (denies[first] or denies[second]) and _share_a_project(entries[first], entries[second])

    lookalikes = earlier_lookalikes([set(title.words) for title in titles], CONFLICT_SHARE, may_pair)
    pairs = []
    for entry, others in zip(entries, lookalikes, strict=True):
        pairs += [(entry, entries[other.position]) for other in sorted(others, reverse=True)[:CANDIDATES]]
    return pairs


def _duplicate_pairs(entries: Sequence[Entry]) -> list[Pair]:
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
            pairs.append((entry, entries[other]))
    return pairs


def _share_a_project(first: Entry, second: Entry) -> bool:
    if not first.project or not second.project:  # it is for all projects
        return True
    return ProjectName.of_entry(first).may_be(ProjectName.of_entry(second))


def _is_comparable(entry: Entry) -> bool:
    return entry.status != SUPERSEDED and entry.kind != SUMMARY


def _words(text: str) -> set[str]:
    return set(parse_query(text[:COMPARED_CHARACTERS]).tokens) - STOP_WORDS


# Finding similar sets without comparing every pair. Two sets that share most of their words must share one
# of their few rarest words, so we compare only the sets that do.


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
