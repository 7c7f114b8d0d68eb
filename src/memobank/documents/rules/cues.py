"""A rule's cues are its code spans, words and bad examples. A line of code with one may trigger a reminder.

A cue counts for more where the rule warns of it, and for less where the rule only explains itself.
"""

import re
from collections.abc import Iterator

from memobank.base.tuples import NamedTuple
from memobank.documents.rules import directives, quote, terms, topics, wording
from memobank.documents.rules.rule import Cues, DocumentRules, Rule

# How much a code span counts, by what its sentence says of it.
WARNED_OF = 2.0
MENTIONED = 0.8
REMEDY = 0.5
IN_EXPLANATION = 0.4

# How much it counts, by how unlikely code is to hold it by chance.
NAME_OR_PHRASE = 1.0
PART_OF_SPAN = 0.6
CAPITALISED_WORD = 0.7
PLAIN_WORD = 0.5
KEYWORD = 0.3

PIECE = re.compile(
    r"(?i)(?P<span>``.+?``|`[^`\n]+`)"
    r"|(?P<warning>[\u274c\u2717\u26d4\U0001f6ab]|\b(?:never|not|no|don['\u2019]t|cannot|avoid\w*|instead of"
    r"|rather than|over|replace|forbid\w*|ban|disallow\w*|bad|wrong)\b"
    r"(?:\W{1,4}(?:ever |directly )?(?:use|call|write|add)\b)?)"
    r"|(?P<remedy>[\u2705\u2713\u2192]|\b(?:use|prefer|always|via|instead|good|with)\b)"
    r"|(?P<end>[;|]|\s[-\u2013\u2014]\s|\((?!`|e\.g|like|such)"
    r"|\b(?:because|unless|except|but|when|if|so|without)\b)"
    r"|(?P<word>\w+)"
)
# How many words a "never" or a "use" reaches. Code spans do not count, so a list of them can be any length.
LONGEST_WARNING = 6
LONGEST_RECOMMENDATION = 2
CONDEMNS = r"(?i)\W{0,3}(is|are) (not allowed|forbidden|banned|deprecated|prohibited|discouraged)"
PLACEHOLDER = r"\.\.\.|\u2026|(?<=\w)<[A-Z]\w*>|(?<=[\w/])\*+|\{\w*\}|\b(?:Some[A-Z]\w*|[Ff]oo\w*|[TXxy])\b"
MOST_TOKENS = 8


class _Piece(NamedTuple):
    text: str
    is_span: bool
    weight: float
    is_recommended: bool = False


def cues_of(found: DocumentRules) -> tuple[Cues, ...]:
    """List the cues of each directive that a document offers."""
    cues = []
    for rule in found.rules:
        section = found.sections[rule.section]
        if rule.is_directive and section.is_offered:
            cues.append(_cues(rule, rule.headings[-1].text if rule.headings else section.name))
    return tuple(cues)


def _cues(rule: Rule, heading: str) -> Cues:
    lead_ins, own = quote.sentences_of(rule)
    is_under_warning = wording.negates(heading) and wording.is_label(heading)
    is_under_warning |= any(wording.negates(text) and wording.ends_in_colon(text) for text in lead_ins[-1:])

    pieces: list[_Piece] = []
    named_topics: set[str] = set()
    for number, sentence in enumerate([*lead_ins, *own] or [heading]):
        directs = number == len(lead_ins) or directives.is_worded_as_one(sentence)
        if directs:
            named_topics.update(topics.named_in(sentence))
        for piece in _pieces(sentence, is_under_warning):
            pieces.append(piece if directs else piece._replace(weight=IN_EXPLANATION))

    words: dict[str, float] = {}
    for text, is_span, weight, _ in pieces:
        for stem in () if is_span else _terms_of(text):
            words[stem] = max(words.get(stem, 0), weight)

    def words_with(weight: float) -> str:
        return " ".join(stem for stem in words if words[stem] == weight)

    return Cues(
        passage=rule.passages[0].number,
        fingerprint=rule.fingerprint,
        force=rule.force,
        phrases=_phrases([piece for piece in pieces if piece.is_span]),
        constructs=" ".join([*named_topics, *_pairs_of_bad_examples(rule)]),
        warned_of=words_with(WARNED_OF),
        mentioned=words_with(MENTIONED),
        around=f"{words_with(IN_EXPLANATION)} {rule.terms.headings}",
    )


def _pieces(sentence: str, is_under_warning: bool) -> Iterator[_Piece]:
    """Yield a sentence's code spans and words. Those right after "never" or the like are warned of."""
    warning = LONGEST_WARNING if is_under_warning else 0
    recommendation = 0
    for found in PIECE.finditer(sentence):
        weight = WARNED_OF if warning > 0 else MENTIONED
        if found["span"]:
            is_condemned = re.match(CONDEMNS, sentence[found.end() :])
            yield _Piece(
                found["span"].strip("`"), True, WARNED_OF if is_condemned else weight, recommendation > 0
            )
        elif found["word"]:
            yield _Piece(found["word"], False, weight)
            if found["word"] not in ("and", "or"):
                warning, recommendation = warning - 1, recommendation - 1
        else:
            warning = LONGEST_WARNING if found["warning"] else 0
            recommendation = LONGEST_RECOMMENDATION if found["remedy"] else 0


def _terms_of(word: str) -> set[str]:
    """Lower-case a plain word first, or "NuGet" would be split and "Get" would become a cue."""
    return terms.prose_terms(word.lower() if word.isascii() and "_" not in word else word)


def _phrases(spans: list[_Piece]) -> tuple[tuple[str, float], ...]:
    """In "use `a` instead of `b`", a line that holds `a` most likely obeys the rule."""
    names_a_mistake = any(span.weight == WARNED_OF for span in spans)
    weights: dict[str, float] = {}
    for text, _, weight, is_recommended in spans:
        if names_a_mistake and is_recommended and weight == MENTIONED:
            weight = REMEDY
        for phrase, rarity in _phrases_of(text):
            weights[phrase] = max(weights.get(phrase, 0), weight * rarity)
    return tuple((phrase, weight) for phrase, weight in weights.items() if weight)


def _phrases_of(span: str) -> Iterator[tuple[str, float]]:
    """Yield a span as code would hold it, and then the names in it. Each has its weight."""
    pieces = re.split(PLACEHOLDER, span)
    for piece in pieces:
        tokens = terms.TOKEN.findall(piece)
        while tokens and tokens[-1] in (")", ">", ";", "/"):  # `f()` means any call, and `<a>` any such tag
            tokens.pop()
        has_word = any(map(terms.WORD.match, tokens))
        is_operator = len(pieces) == 1 and (len(tokens) > 1 or not piece.isascii())
        if len(tokens) <= MOST_TOKENS and tokens and (has_word or is_operator):
            yield terms.tokens_of(" ".join(tokens)), _rarity_of(tokens)
        for name in (
            re.findall(r"(?=\b(\w+\.\w+))", piece) + re.findall(r"\$?\w+", piece) if len(tokens) > 1 else ()
        ):
            if "." in name or "$" in name or terms.is_compound(name):
                yield terms.tokens_of(name), PART_OF_SPAN


def _rarity_of(tokens: list[str]) -> float:
    words = terms.words_in(" ".join(tokens))
    if len(words) > 1 or any(map(terms.is_compound, words)):
        return NAME_OR_PHRASE
    if len(tokens) > 1 or not words:
        return CAPITALISED_WORD
    (word,) = words
    if word.isdigit() or len(word) == 1:
        return 0
    if terms.stem(word) in terms.KEYWORDS or word.lower() in terms.STOP_WORDS:
        return KEYWORD
    return CAPITALISED_WORD if word[0].isupper() else PLAIN_WORD


def _pairs_of_bad_examples(rule: Rule) -> set[str]:
    """Words that follow each other in a bad example, and in no good one."""
    bad, good = wording.bad_and_good_lines(rule.code)
    pairs: set[str] = set()
    for line in bad:
        pairs |= terms.pair_terms(terms.words_in(line))
    for line in good:
        pairs -= terms.pair_terms(terms.words_in(line))
    return pairs
