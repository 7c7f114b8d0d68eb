"""Which entries clearly fit a prompt or an error. Unlike a search, it usually finds none.

The text is cut into passages, such as sentences or error lines. Each word has a weight from 0 to 1: the fewer
entries use it, the higher. An entry fits if the words that it shares with one passage weigh enough, and make
up a good part of that passage or of the entry's title. So a long traceback or a large store does not bring
more matches by chance.
"""

import math
import re
from collections.abc import Callable, Iterable
from functools import cache

from memobank.base.tuples import NamedTuple
from memobank.context.text_index.tables import TextTables, exactly, in_title
from memobank.context.text_index.words import STOP_WORDS, parse_query
from memobank.memory.snapshot import Note, View

MOST_ENTRIES = 3
CANDIDATES_PER_PASSAGE = 5
MOST_PASSAGES = 12
PASSAGE_CHARACTERS = 400
EDGE_CHARACTERS = 50_000  # of a longer text, only so much of each end is read
MOST_TERMS = 150

LEAST_WEIGHT = 1.2
LEAST_FIT = 1.0
LEAST_SHARE_OF_BEST = 0.8
LEAST_SHARE_OF_ERROR = 0.4
SMALLEST_STORE = 30  # in a smaller one, every word would count as common
EVERYDAY_WEIGHT = 0.25
CHARACTER_PAIR_WEIGHT = 0.7  # Chinese is indexed by pairs of characters, and not every pair is a word

# These are common in prompts and errors, so they weigh little even where few entries use them.
EVERYDAY_WORDS = frozenset(
    "add again always any anything before call cannot change check code create d delete don doesn errno error"
    " errors even every exception exit fail failed fails failure file files find fine fix found function get"
    " gets give go got help isn know last let like line ll look m make need needs never new no not now off ok"
    " old once one only open out please put py re remove run see set show still take tell test tests thing"
    " think time try turn two update use used ve want way without won work works write wrong".split()
)
CHINESE_PARTICLES = frozenset("的了是吗呢吧啊我你他它们这那把被给在和就都也很请帮么个一")

END_OF_SENTENCE = r"(?<=[.?!])\s+|\n"
SIGN_OF_ERROR = (
    r"(?i)error|exception|fail|fatal|panic|cannot|can't|could not|unable|denied|refused|invalid|not found"
    r"|timed? ?out|\berr\b|^E |错误|失败|异常|无法"
)
STACK_FRAME = r'[\s|]*(File "|at \S|Traceback |raise |except )|Exit [cC]ode:? \d+$'
PATH = r"(?<!\S)\S*/\S*\.\w{1,4}(?::\S*)?(?!\S)"  # with a line number or a test's name


class Term(NamedTuple):
    """A word as the index knows it."""

    weight: float
    rows: frozenset[int]  # the entries that use it
    title_rows: frozenset[int]


def passages_of_prompt(prompt: str) -> list[str]:
    """Cut a prompt into sentences. A short one also counts whole, and a long one may hold a pasted error."""
    if len(prompt) <= PASSAGE_CHARACTERS and prompt.count("\n") <= 1:
        return [prompt, *re.split(END_OF_SENTENCE, prompt)]
    sentences = re.split(END_OF_SENTENCE, _edges_of(prompt))
    errors = _outermost(_error_lines(prompt), MOST_PASSAGES // 2)
    prose = [sentence for sentence in sentences if sentence.strip() and not re.match(STACK_FRAME, sentence)]
    return errors + _outermost(prose, MOST_PASSAGES - len(errors))


def passages_of_failure(output: str) -> list[str]:
    """The lines that tell of an error, and the last ones. Paths are only noise here."""
    lines = [line for line in output[-EDGE_CHARACTERS:].splitlines() if line.strip()]
    last = [line for line in lines if not re.match(STACK_FRAME, line)][-2:]
    chosen = _outermost(_error_lines(output) + last, MOST_PASSAGES)
    return [re.sub(PATH, " ", line[:PASSAGE_CHARACTERS]) for line in chosen]


def fitting_notes(view: View, passages: Iterable[str], *, are_errors: bool = False) -> list[Note]:
    """The entries that fit, best first. None is retired or of another project."""
    notes = view.snapshot.notes
    if not notes:
        return []
    vocabulary = _Vocabulary(view.words, len(notes))

    @cache
    def note_at(row: int) -> Note | None:
        note = view.snapshot.at_key(view.words.key_of(row))
        return note if note and not note.is_retired and view.projects.is_seen[note.project] else None

    fits: dict[Note, float] = {}
    for passage in dict.fromkeys(passages):
        if vocabulary.lookups < MOST_TERMS:
            for note, fit in _fits(vocabulary, passage, note_at, are_errors).items():
                fits[note] = max(fit, fits.get(note, 0))

    least = max(LEAST_FIT, LEAST_SHARE_OF_BEST * max(fits.values(), default=0))
    best_first = sorted(fits, key=lambda note: (-round(fits[note], 6), note.id))
    return [note for note in best_first if fits[note] >= least][:MOST_ENTRIES]


class _Vocabulary:
    def __init__(self, words: TextTables, entry_count: int) -> None:
        self._words = words
        self._size = max(entry_count, SMALLEST_STORE)
        self._terms: dict[str, Term] = {}
        self.lookups = 0

    def terms_of(self, text: str) -> list[Term]:
        """Two forms of one word, such as "lock" and "locked", give one term."""
        terms = {}
        for word in parse_query(text[:PASSAGE_CHARACTERS]).words:
            for part in word.parts:
                if part not in STOP_WORDS and CHINESE_PARTICLES.isdisjoint(part):
                    term = self._terms.get(part) or self._look_up(part, word.is_unspaced)
                    terms[part[:3], term.rows or part] = term
        return list(terms.values())

    def _look_up(self, part: str, is_unspaced: bool) -> Term:
        rows = frozenset(self._words.rows_matching(exactly(part)))
        title_rows = frozenset(self._words.rows_matching(in_title(exactly(part))) if rows else ())
        weight = max(1 - math.log(len(rows) or 1) / math.log(self._size), 0)
        if part in EVERYDAY_WORDS or (part.isdigit() and len(part) < 3):
            weight *= EVERYDAY_WEIGHT
        elif is_unspaced:
            weight *= CHARACTER_PAIR_WEIGHT if rows else EVERYDAY_WEIGHT
        self._terms[part] = Term(weight, rows, title_rows)
        return self._terms[part]


def _fits(
    vocabulary: _Vocabulary, passage: str, note_at: Callable[[int], Note | None], is_error: bool
) -> dict[Note, float]:
    terms = vocabulary.terms_of(passage)
    vocabulary.lookups += len(terms)
    shared: dict[int, float] = {}
    for term in terms:
        for row in term.rows:
            shared[row] = shared.get(row, 0) + term.weight

    notes = {row: note for row in shared if shared[row] >= LEAST_WEIGHT and (note := note_at(row))}
    candidates = sorted(notes, key=lambda row: (-round(shared[row], 6), notes[row].id))
    fits = {}
    for row in candidates[:CANDIDATES_PER_PASSAGE]:
        of_passage = shared[row] / _weight_of(terms)
        in_its_title = _weight_of(term for term in terms if row in term.title_rows)
        of_title = in_its_title / max(_weight_of(vocabulary.terms_of(notes[row].title)), in_its_title, 1)
        # People quote errors word for word, so an entry that lacks most of the words is about another error.
        if not is_error or max(of_passage, of_title) >= LEAST_SHARE_OF_ERROR:
            fits[notes[row]] = shared[row] * (of_passage + of_title) / 2
    return fits


def _weight_of(terms: Iterable[Term]) -> float:
    return sum(term.weight for term in terms)


def _error_lines(text: str) -> list[str]:
    lines = (line[:PASSAGE_CHARACTERS] for line in _edges_of(text).splitlines())
    return [line for line in lines if re.search(SIGN_OF_ERROR, line) and not re.match(STACK_FRAME, line)]


def _edges_of(text: str) -> str:
    if len(text) <= 2 * EDGE_CHARACTERS:
        return text
    return f"{text[:EDGE_CHARACTERS]}\n{text[-EDGE_CHARACTERS:]}"


def _outermost(lines: list[str], count: int) -> list[str]:
    """Take the last line, the first, the last but one, and so on. An error's cause is usually at one end."""
    distinct = list(dict.fromkeys(lines))
    in_turn = (line for pair in zip(reversed(distinct), distinct, strict=True) for line in pair)
    return list(dict.fromkeys(in_turn))[:count]
