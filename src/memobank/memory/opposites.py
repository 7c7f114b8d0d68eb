"""Telling from their wording that two statements say opposite things, in English and Chinese.

We would rather miss a conflict than report a false one. So both must have the same words, and differ only in
what they deny, as "use bun, not npm" and "use npm, not bun" do.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from memobank.base.tuples import NamedTuple
from memobank.context.text_index.words import UNSPACED_CHARACTER

LONGEST_STATEMENT = 500
STATEMENTS_KEPT = 20_000

NOT = "not"
CLAUSE_ENDS = (",", ";", ":")
# These turn many wordings into the few that we parse: "never" and "avoid" into "not", for example. A reason
# after "because" is dropped.
REWORDINGS = (
    (r"(\b(because|since)\b|因为).*", ""),
    (r"\b(can['\u2019]?t|cannot|won['\u2019]t|dont|never|avoid|no longer)\b(?!-)|n['\u2019]t\b", " not "),
    (r"\b(instead of|rather than|(and|but) +not)\b|而不是|而非|而不", ", not "),
    (r"(\bprefers?\b.*)\bover\b", r"\1, not "),
    (r"\bbut\b|而是|改用", ", use "),
    (r"(?:(?<!\w)|(?<=千万)|(?<=请))别(?![名人的处])|不[许准得应该]+|禁止|严禁|[切请]勿|避免", " not "),
    (r"[从绝决永]?不(?![同过仅但断久])再?|没有", " not "),
    (r"总是|始终|永远|一律|必须|一定|务必|应[该当]|可以|千万|[使采]用|[请要用]", " use "),
    (r"如果|除非|若", " if "),
    (r"我们|[是的了都会能有]", " "),
)
# A code span, a Chinese character, a word such as `--no-cache` or `3.11`, or the end of a clause.
TOKEN = rf"`[^`]+`|{UNSPACED_CHARACTER}|-*\w+(?:[-./+#@]+\w+)*[+#]*|[,;:]"
PUNCTUATION = str.maketrans("\uff0c\uff1b\uff1a\u3001\u2014", ",;:,:")
QUESTION_MARKS = ("?", "\uff1f")

AFFIRMING = frozenset("use uses using used prefer prefers always must should do instead".split())
FILLERS = AFFIRMING | frozenset(", ; a an the we you please is are be does can will shall ever".split())
# After one of these, "not" is part of a condition: "if it is not cached, fetch it" forbids nothing.
CONDITIONS = frozenset("if when unless until while where that which".split())
# These narrow a statement to one case, which may well be an exception to the other statement.
NARROWING = CONDITIONS | frozenset(": in on for at under during only except 在 时 中 里 上 下 仅 只".split())


class Clause(NamedTuple):
    words: tuple[str, ...]
    is_denied: bool


class Statement(NamedTuple):
    clauses: tuple[Clause, ...]

    @property
    def words(self) -> list[str]:
        return [word for clause in self.clauses for word in clause.words]

    @property
    def denied(self) -> set[str]:
        return {word for clause in self.clauses if clause.is_denied for word in clause.words}

    @property
    def affirmed(self) -> set[str]:
        return {word for clause in self.clauses if not clause.is_denied for word in clause.words}


def are_opposites(first: str, second: str) -> bool:
    """Compare two sentences. Each is read whole, and without what follows a colon, which may be a reason."""
    return any(_contradict(one, other) for one in _readings(first) for other in _readings(second))


def have_one_subject(first: Statement, second: Statement) -> bool:
    """Whether one has all the words of the other, and adds none that narrow it."""
    fewer, more = sorted([set(first.words), set(second.words)], key=len)
    return fewer <= more and NARROWING.isdisjoint(more - fewer)


@lru_cache(STATEMENTS_KEPT)
def read_statement(sentence: str) -> Statement:
    if sentence.endswith(QUESTION_MARKS):
        return Statement(())
    clauses: list[Clause] = []
    for tokens in _clauses_of(_tokens(sentence)):
        clause = _read_clause(tokens, follows_denial=bool(clauses) and clauses[-1].is_denied)
        if clause.words:
            clauses.append(clause)
    return Statement(tuple(clauses))


def _readings(sentence: str) -> Iterator[Statement]:
    yield read_statement(sentence)
    head, colon, _ = sentence.translate(PUNCTUATION).partition(":")
    if colon and not {NOT, *AFFIRMING}.isdisjoint(_tokens(head)):  # else it is a label, such as "Windows:"
        yield read_statement(head)


def _contradict(first: Statement, second: Statement) -> bool:
    if first.words == second.words and bool(first.denied) != bool(second.denied):  # always X; never X
        return True
    if not have_one_subject(first, second):
        return False
    is_swap = _favours_what_is_denied(first, second) and _favours_what_is_denied(second, first)
    return is_swap or _undoes_a_choice(first, second) or _undoes_a_choice(second, first)


def _favours_what_is_denied(first: Statement, second: Statement) -> bool:
    return not (first.affirmed - first.denied).isdisjoint(second.denied - second.affirmed)


def _undoes_a_choice(short: Statement, choice: Statement) -> bool:
    """Whether `short`, such as "use npm" or "never use bun", reverses a choice like "use bun, not npm"."""
    if len(short.clauses) != 1 or [clause.is_denied for clause in choice.clauses] != [False, True]:
        return False
    (clause,) = short.clauses
    is_like_for_like = len(choice.clauses[0].words) == len(choice.clauses[1].words) == 1
    return is_like_for_like and Clause(clause.words, not clause.is_denied) in choice.clauses


def _tokens(sentence: str) -> list[str]:
    text = sentence[:LONGEST_STATEMENT].casefold().translate(PUNCTUATION)
    for wording, plain in REWORDINGS:
        text = re.sub(wording, plain, text)
    text = re.sub(UNSPACED_CHARACTER, r" \g<0> ", text)
    return [token.strip("`") for token in re.findall(TOKEN, text)]


def _clauses_of(tokens: Sequence[str]) -> list[list[str]]:
    clauses: list[list[str]] = [[]]
    for position, token in enumerate(tokens):
        if token == NOT and _ends_a_choice(clauses[-1], tokens[position + 1 :]):
            clauses.append([])
        clauses[-1].append(token)
        if token in CLAUSE_ENDS:
            clauses.append([])
    return clauses


def _ends_a_choice(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether a "not" between these starts a clause with no comma, as in "use bun not npm"."""
    if "use" not in before or before[-1] in FILLERS or not CONDITIONS.isdisjoint(before):
        return False
    return before[-2] == "use" or "use" in after[:1]


def _read_clause(tokens: Sequence[str], *, follows_denial: bool) -> Clause:
    words: list[str] = []
    denials = 0
    for token in tokens:
        if token in (NOT, "no") and CONDITIONS.isdisjoint(words):
            denials += 1
        elif token not in FILLERS:
            words.append(token if token in NARROWING else token.removesuffix("s"))
    continues_a_list = follows_denial and not denials and AFFIRMING.isdisjoint(tokens)  # "never npm, yarn"
    return Clause(tuple(words), denials % 2 == 1 or continues_a_list)
