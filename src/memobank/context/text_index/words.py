"""Cutting texts and queries into the same words, and finding a query's words in a text for a snippet.

An identifier is cut into its parts, so `parseToken`, `parse_token` and "parse token" find each other.
"""

import re
import unicodedata
from itertools import pairwise

from memobank.base.errors import MemobankError
from memobank.base.tuples import NamedTuple

MAX_QUERY_CHARACTERS = 4000

# These scripts put no spaces between words (Korean puts none before a particle).
# The index therefore treats each of their characters as a word.
UNSPACED_SCRIPTS = (
    "\u0e00-\u0eff"  # Thai and Lao
    "\u3040-\u30ff"  # Japanese kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"  # Chinese characters
    "\uac00-\ud7af"  # Korean
)
# Most patterns are compiled on first use, since ASCII text never needs them.
UNSPACED_CHARACTER = f"[{UNSPACED_SCRIPTS}]"
UNSPACED_RUN = f"[{UNSPACED_SCRIPTS}]+"
WITH_SPACES_AROUND = r" \g<0> "
# Up to 500 characters, which end before a space if they can.
SHORT_PIECE = r"(?s).{1,500}(?=\s|\Z)|.{1,500}"

# A word with a capital or an underscore after its first character.
IDENTIFIER = re.compile(r"\b(?=\w+?[A-Z_])\w+")
CASE_BOUNDARY = re.compile(
    r"(?<=[a-z0-9])(?=[A-Z])"  # parse|Token
    r"|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # HTTP|Server, but not UR|Ls
)
WORD_CATEGORIES = ("L", "N", "M")  # Unicode's letters, numbers and marks

STOP_WORDS = frozenset(
    "a about after all also am an and any are as at be because been being both but by can could did"
    " do does doing each for from had has have having he her here him his how i if in into is it its"
    " itself just may me might more most my of on or other our ours over own s same she should so some"
    " such t than that the their them then there these they this those through to too under up us very"
    " was we were what when where which while who whom whose why will with would you your".split()
)

SNIPPET_LENGTH = 200
LEAD_LENGTH = 40  # how much to show before a match
MAX_SHIFT = 20  # how far an edge may move, so that it does not cut a word
STEM_LENGTH = 5  # SQLite does not show us its stems, so we use the start of each word
ELLIPSIS = "…"


class Word(NamedTuple):
    """One word of a query, such as `parseToken`."""

    typed: str
    parts: tuple[str, ...]  # "parse" and "token"; in an unspaced script, each two neighbouring characters
    joined: str  # "parsetoken"; empty unless the word is an identifier with several parts
    is_unspaced: bool = False


class Query(NamedTuple):
    """What someone searches for, cut into words."""

    words: list[Word]  # each once, and without stop words unless there is nothing else
    pairs: list[str]  # each two parts that stand side by side, such as "parse token"
    tokens: list[str]  # all parts of all words, in the order in which they were typed


def indexable(text: str) -> str:
    """Prepare a text for the index, by putting spaces where SQLite would not see that a word ends.

    SQLite does the rest: it cuts at spaces and punctuation, drops accents, and reduces words to stems.
    """
    text = IDENTIFIER.sub(_spell_out, _normalize(text))
    if text.isascii():
        return text
    return re.sub(UNSPACED_CHARACTER, WITH_SPACES_AROUND, text.casefold())


def parse_query(text: str) -> Query:
    """Cut a query into words. No character has a special meaning."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise MemobankError(f"the query is over {MAX_QUERY_CHARACTERS:,} characters; keep only its key words")

    words = [_parse_word(typed) for typed in _split_words(text)]
    tokens: list[str] = []
    for word in words:
        tokens.extend(word.parts)
    return Query(_key_words(words), _neighbouring_pairs(words), tokens)


def _normalize(text: str) -> str:
    """Give each character one spelling: for example, a full-width letter becomes the plain one."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    # Python sorts a run of accents in quadratic time, so it only gets short pieces.
    pieces = re.findall(SHORT_PIECE, text)
    return "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)


def _split_identifier(identifier: str) -> list[str]:
    spaced = CASE_BOUNDARY.sub(" ", identifier).replace("_", " ")
    return spaced.casefold().split()


def _spell_out(identifier: re.Match[str]) -> str:
    """Write an identifier as its parts, and then as one word, so that "github" finds "GitHub"."""
    forms = _split_identifier(identifier[0])
    if len(forms) > 1:
        forms.append("".join(forms))
    return " ".join(forms)


def _split_words(text: str) -> list[str]:
    characters = []
    for character in _normalize(text):
        if character == "_" or unicodedata.category(character).startswith(WORD_CATEGORIES):
            characters.append(character)
        else:
            characters.append(" ")

    spaced = "".join(characters)
    if not spaced.isascii():
        spaced = re.sub(UNSPACED_RUN, WITH_SPACES_AROUND, spaced)
    return [word for word in spaced.split() if word.strip("_")]


def _parse_word(typed: str) -> Word:
    if not typed.isascii() and re.match(UNSPACED_CHARACTER, typed):
        return _parse_unspaced_run(typed)

    parts = tuple(_split_identifier(typed))
    if len(parts) == 1:
        return Word(typed, parts, joined="")
    return Word(typed, parts, joined="".join(parts))


def _parse_unspaced_run(typed: str) -> Word:
    """We cannot tell where the words of such a run end, so we look for each two neighbouring characters."""
    parts = [f"{first} {second}" for first, second in pairwise(typed)]
    if not parts:
        parts = [typed]
    return Word(typed, tuple(parts), joined="", is_unspaced=True)


def _key_words(words: list[Word]) -> list[Word]:
    distinct = list(dict.fromkeys(words))
    key_words = [word for word in distinct if word.typed.casefold() not in STOP_WORDS]
    return key_words or distinct


def _neighbouring_pairs(words: list[Word]) -> list[str]:
    """Pair each part with the next. A stop word or an unspaced run between two parts keeps them apart."""
    pairs = []
    previous = ""
    for word in words:
        for part in word.parts:
            if word.is_unspaced or part in STOP_WORDS:
                previous = ""
                continue
            if previous:
                pairs.append(f"{previous} {part}")
            previous = part
    return list(dict.fromkeys(pairs))


def snippet(text: str, query: Query | None = None) -> str:
    """Cut one short line out of a text: where most of the query's words are, else at the start."""
    line = " ".join(text.split())

    start = 0
    if query is not None:
        start = _best_start(line.lower(), _stems(query))
    last_full_start = max(len(line) - SNIPPET_LENGTH, 0)
    start = _start_of_word(line, min(start, last_full_start))
    end = _end_of_word(line, start + SNIPPET_LENGTH)

    piece = line[start:end]
    if start > 0:
        piece = ELLIPSIS + piece
    if end < len(line):
        piece += ELLIPSIS
    return piece


def _stems(query: Query) -> set[str]:
    stems = set()
    for word in query.words:
        for part in word.parts:
            as_written = part.replace(" ", "")  # the parts of an unspaced script have a space inside
            stems.add(as_written[:STEM_LENGTH])
    return stems


def _best_start(line: str, stems: set[str]) -> int:
    """Try a start just before each stem's first match, and take the earliest that shows the most stems."""
    starts = []
    for stem in stems:
        position = line.find(stem)
        if position >= 0:
            starts.append(max(position - LEAD_LENGTH, 0))

    def stems_shown(start: int) -> int:
        piece = line[start : start + SNIPPET_LENGTH]
        return sum(stem in piece for stem in stems)

    return max(sorted(starts), key=stems_shown, default=0)


def _start_of_word(line: str, start: int) -> int:
    """Move a start forward to the next word, if that is near."""
    if start == 0:
        return start
    space = line.find(" ", start, start + MAX_SHIFT)
    if space < 0:
        return start
    return space + 1


def _end_of_word(line: str, end: int) -> int:
    """Move an end back to the end of the last whole word, if that is near."""
    if end >= len(line):
        return end
    space = line.rfind(" ", end - MAX_SHIFT, end)
    if space < 0:
        return end
    return space
