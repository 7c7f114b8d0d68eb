"""The words without which a pattern cannot match. Looking for them is much quicker than running it."""

import re
from functools import cached_property
from itertools import product

# A file can match only if it holds every word of one alternative.
Alternatives = tuple[tuple[str, ...], ...]

ANY_FILE: Alternatives = ((),)

# A spelling is one way for an expression to match: its literal text, with a gap for all that may vary.
Spellings = list[str]

NAME = r"[A-Za-z0-9_]+"
SEARCHES_WORTH_A_VOCABULARY = 40  # making it takes as long as they do

GAP = "\0"
MOST_SPELLINGS = 8  # to look for more would take longer than to run the expression
# Ignoring case, quoting, and named classes.
NOT_UNDERSTOOD = r"\(\?[a-zU-]*i|\\Q|\[:\^?[a-z]+:\]"
TOKEN = r"""(?sx)
    (?P<flags>      \(\?[a-zU-]*\) )
  | (?P<open>       \( (\?[^:>]*[:>])? )
  | (?P<close>      \) )
  | (?P<bar>        \| )
  | (?P<repeated>   \+ )
  | (?P<optional>   [*?] | \{\d+,?\d*\} )
  | (?P<varying>    [.^$] | \[\^?+\]?+(\\.|[^]])*+\] | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\\d+ | \\[\w?] )
  | \\? (?P<literal> . )
"""


class WordFinder:
    """Looks for words in one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._searches = 0

    def holds(self, alternatives: Alternatives) -> bool:
        return any(all(map(self._holds_word, words)) for words in alternatives)

    def _holds_word(self, word: str) -> bool:
        self._searches += 1
        is_one_of_many = self._searches > SEARCHES_WORTH_A_VOCABULARY
        if is_one_of_many and not all(name in self._vocabulary for name in re.findall(NAME, word)):
            return False
        return word in self._text

    @cached_property
    def _vocabulary(self) -> str:
        """Each name of the text once. It is several times shorter, so a missing word is ruled out sooner."""
        return " ".join(set(re.findall(NAME, self._text)))


def words_of_expression(expression: str) -> Alternatives:
    """Find the words of a valid RE2 expression. When in doubt, a word is left out."""
    expression = expression.encode(errors="replace").decode()  # as RE2 gets it, and the text too: with `?`
    if re.search(NOT_UNDERSTOOD, expression):
        return ANY_FILE

    groups: list[list[list[Spellings]]] = [[[]]]  # each open group has branches, and each of those has parts
    for token in re.finditer(TOKEN, expression):
        parts = groups[-1][-1]
        match token.lastgroup:
            case "open":
                groups.append([[]])
            case "close":
                branches = groups.pop()
                groups[-1][-1].append(_either(branches))
            case "bar":
                groups[-1].append([])
            case "repeated":
                parts[-1] = [spelling + GAP for spelling in parts[-1]]
            case "optional":
                parts[-1:] = [[GAP]]
            case "varying":
                parts.append([GAP])
            case "literal":
                parts.append([token["literal"]])
    return tuple(_words_in(spelling) for spelling in _either(groups[0]))


def _either(branches: list[list[Spellings]]) -> Spellings:
    spellings = [spelling for parts in branches for spelling in _in_a_row(parts)]
    return spellings if len(spellings) <= MOST_SPELLINGS else [GAP]


def _in_a_row(parts: list[Spellings]) -> Spellings:
    spellings = [""]
    for part in parts:
        endings = part if len(spellings) * len(part) <= MOST_SPELLINGS else [GAP]
        spellings = [start + ending for start, ending in product(spellings, endings)]
    return spellings


def _words_in(spelling: str) -> tuple[str, ...]:
    """The longest comes first, since a file is most likely to lack it."""
    return tuple(sorted(filter(None, spelling.split(GAP)), key=len, reverse=True))
