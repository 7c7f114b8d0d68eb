"""Where some words stand in a document: in which of its rules, or in which passage outside them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from memobank.base.text import shortened
from memobank.base.tuples import NamedTuple
from memobank.documents import markdown
from memobank.documents.catalog import DocumentText
from memobank.documents.rules.extract import extract_rules
from memobank.documents.rules.quote import LONGEST_RULE, MARK_OR_BULLET, place_of
from memobank.documents.rules.rule import Passage, Place, Rule

# A line may break anywhere, and in a quote each new line brings a `>`.
LAYOUT = re.compile(r"(?<!\S)>++(?!\S)|\s++")
FEWEST_WORDS = 8  # of a quotation; fewer would soon stand in another rule too


class _Span(NamedTuple):
    start: int
    end: int
    place: Place


class RuleFinder:
    """Finds words in one document's Markdown, whatever their spaces and line breaks."""

    def __init__(self, text: DocumentText) -> None:
        content = text.content()
        found = extract_rules(text, only_offered=False)
        self.rules = found.rules
        self.places = [place_of(rule, found) for rule in found.rules]

        lines = dict(enumerate(markdown.parse(content.body).lines, content.body_line))
        for block in content.checks:
            lines.update(dict.fromkeys(range(block.line, block.line + block.source.count("\n") + 1), ""))
        if self.rules and self.rules[0].passages[0].number == 0:  # the description, which is in the header
            lines = {0: self.rules[0].passages[0].text} | lines

        bare_lines = [_without_layout(line) for line in lines.values()]
        self._source = "".join(bare_lines)
        self._lines = lines
        self._line_starts = dict(zip(lines, accumulate(map(len, bare_lines), initial=0), strict=False))

        self._in_rules: list[_Span] = []
        self._around_rules: list[_Span] = []
        for rule, place in zip(self.rules, self.places, strict=True):
            self._in_rules += [self._span(passage, place) for passage in (*rule.passages, *rule.example)]
        for passage in {passage for rule in self.rules for passage in rule.lead_ins}:
            self._around_rules.append(self._span(passage, _outside(passage.line, passage.text)))

    def places_of(self, words: str) -> list[Place]:
        """List the places in which the words stand. Of identical copies, only the first is listed.

        Words that run from one rule into the next belong to the later one. If the words are a whole passage,
        bullet included, the longer passages that contain them are left out.
        """
        bare = _without_layout(words)
        found = [(start, self._span_at(start, start + len(bare))) for start in self._starts_of(bare)]
        whole = [span for start, span in found if (span.start, span.end) == (start, start + len(bare))]

        places: dict[str, Place] = {}
        for span in whole or [span for _, span in found]:
            places.setdefault(span.place.fingerprint or span.place.text, span.place)
        return list(places.values())

    def words_for(self, rule: Rule) -> str:
        """Choose a few words that stand in this rule alone."""
        for words in self._quotations_of(rule):
            if [place.fingerprint for place in self.places_of(words)] == [rule.fingerprint]:
                break
        return words

    def _quotations_of(self, rule: Rule) -> Iterator[str]:
        """Yield ever more of a rule's words. If another rule holds them all, add those before it."""
        spans = [
            span
            for span in self._in_rules
            if (span.place.line, span.place.fingerprint) == (rule.line, rule.fingerprint)
        ]
        for span in spans:
            own = self._words_between(span.start, span.end)
            if len(own) > 1 and re.fullmatch(MARK_OR_BULLET + " ", own[0] + " "):
                del own[0]
            yield from (" ".join(own[:count]) for count in _growing_counts(len(own), _first_clause(own)))

        yield " ".join(self._words_between(spans[0].start, spans[0].end))
        so_far = self._words_between(0, spans[-1].end)
        yield from (" ".join(so_far[-count:]) for count in _growing_counts(len(so_far)))

    def _words_between(self, start: int, end: int) -> list[str]:
        """Split a stretch of `_source`, which has no white space, back into its words."""
        gaps = self._gaps[bisect_right(self._gaps, start) : bisect_left(self._gaps, end)]
        return [self._source[left:right] for left, right in pairwise([start, *gaps, end])]

    @cached_property
    def _gaps(self) -> list[int]:
        lines = (unicodedata.normalize("NFC", line) for line in self._lines.values())
        return list(accumulate(len(word) for line in lines for word in LAYOUT.split(line) if word))

    def nearest_to(self, words: str) -> Place | None:
        """Find the rule that holds most of some words. Of two that hold as many, it is the shorter."""
        wanted = _pairs_of_letters(words)

        def likeness(place: Place) -> float:
            own = _pairs_of_letters(place.text)
            return len(wanted & own) / (len(wanted) + len(own) / 10 + 1)

        return max(self.places, key=likeness, default=None)

    def _starts_of(self, bare: str) -> Iterator[int]:
        start = self._source.find(bare) if bare else -1
        while start >= 0:
            yield start
            start = self._source.find(bare, start + len(bare))

    def _span(self, passage: Passage, place: Place) -> _Span:
        """Several rules may share a line, as when a long paragraph is cut between its sentences."""
        line_start = self._line_starts.get(passage.line, 0)
        bare = _without_layout(passage.text)
        start = self._source.find(bare, line_start)
        next_line = self._line_starts.get(passage.line + 1, len(self._source))
        if passage.number == 0 or line_start <= start < next_line:
            return _Span(start, start + len(bare), place)
        return _Span(line_start, next_line, place)  # it is the mark of a block, or the ruler of a table

    def _span_at(self, start: int, end: int) -> _Span:
        for spans in (self._in_rules, self._around_rules):
            touched = [span for span in spans if max(span.start, start) < min(span.end, end)]
            if touched:
                return max(touched)
        line = max(line for line, line_start in self._line_starts.items() if line_start < end)
        return _Span(self._line_starts[line], -1, _outside(line, self._lines[line]))


def _first_clause(words: list[str]) -> int:
    """Count the words up to a sign that ends a clause, since a person will read them in the checks file."""
    counts = range(FEWEST_WORDS, min(len(words), 2 * FEWEST_WORDS) + 1)
    return next((count for count in counts if words[count - 1].endswith(tuple(".:;,"))), FEWEST_WORDS)


def _growing_counts(total: int, count: int = FEWEST_WORDS) -> Iterator[int]:
    while count < total:
        yield count
        count += count // 2
    yield total


def _outside(line: int, text: str) -> Place:
    return Place(line, shortened(re.sub(MARK_OR_BULLET, "", text), LONGEST_RULE), fingerprint="")


def _without_layout(text: str) -> str:
    return LAYOUT.sub("", unicodedata.normalize("NFC", text))


def _pairs_of_letters(text: str) -> set[str]:
    """Unlike whole words, pairs can be compared in any script, and survive a changed ending."""
    text = " ".join(text.lower().split())
    return {text[start : start + 2] for start in range(len(text) - 1)}
