"""A rule's own words on one line, for a message about one place in the code."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from memobank.base.text import shortened
from memobank.documents.rules import wording
from memobank.documents.rules.rule import DocumentRules, Passage, Place, Rule, RuleSection

MARK_OR_BULLET = r"(?m)^[ \t>]*+\[check(ed| not in force)\b.*|\A[ \t>]*+([-*+]|\d{1,9}[.)]|#{1,6})(?=\s)"
BOLD = r"(?<![\w/*`])\*\*(?=[\w`])(.+?)(?<![\s/])\*\*"  # and not a glob
LONGEST_RULE = 600
SHORT_RULE = 300  # no message cuts a rule of this length
WORDS_AROUND = 90  # characters
MARKDOWN_LINK = r"(?<![\w`\]])\[([^\[\]]++)\]\([^()\s]*+\)"
TABLE_RULER = r"[\s|:-]*"
LONGEST_LEAD_IN = 160
SHORTEST_WITHOUT_HEADING = 70
LONGEST_EXAMPLE = 100


def rule_of_each_check(found: DocumentRules) -> dict[int, Place]:
    """For the line of each block, give its rule."""
    rules = {}
    for rule in found.rules:
        for block in rule.checks:
            rules[block.line] = place_of(rule, found)
    return rules


def place_of(rule: Rule, found: DocumentRules) -> Place:
    return Place(rule.line, gist_of(rule, found.sections[rule.section]), rule.fingerprint)


def gist_of(rule: Rule, section: RuleSection, about: str = "") -> str:
    """Give a rule's words, cut to fit in a message. The cut keeps the place that holds the name `about`."""
    words = words_of(rule, section)
    if about and len(words) > SHORT_RULE:
        words = _around(about, words)
    elif len(words) > LONGEST_RULE:
        nearest = [each._replace(text=wording.last_sentence(each.text)) for each in rule.lead_ins[-1:]]
        words = words_of(rule._replace(lead_ins=tuple(nearest)), section)
        if len(words) > LONGEST_RULE:
            words = _directing_part(words)
    return re.sub(BOLD, r"\1", shortened(words, LONGEST_RULE))


def headings_that_matter(rule: Rule, section: RuleSection) -> list[str]:
    """List those of a rule's headings that may change its meaning, as "Don't" does."""
    headings = [heading.text for heading in rule.headings]
    if rule.line != section.line and len(section.name) <= wording.LONGEST_TITLE_LINE:
        headings.insert(0, f"## {section.name}")
    return [text for text in headings if wording.negates(text) or wording.ends_in_colon(text)]


def _directing_part(words: str) -> str:
    """A long rule often explains first, and directs last."""
    runs = groupby(wording.sentences_of(words), key=wording.directs)
    return " ... ".join(" ".join(sentences) for directs, sentences in runs if directs) or words


def _around(name: str, words: str) -> str:
    """Keep the rule's opening words, and go on shortly before it cites the name."""
    place = re.search(rf"`[^`\s]*?{re.escape(name)}\b", words)
    if place is None or place.end() < SHORT_RULE - WORDS_AROUND:
        return words
    start = words.rfind(" ", 0, place.start() - WORDS_AROUND) + 1
    start = max([start, *wording.sentence_starts(words[: place.start() + 1])])
    opening = words[:WORDS_AROUND].rpartition(" ")[0]
    return f"{opening} ... {words[start:]}"


def words_of(rule: Rule, section: RuleSection) -> str:
    """Give a rule on one line. A check that stands right below a heading has that heading as its rule."""
    pieces = [re.sub(MARK_OR_BULLET, "", passage.text) for passage in (*rule.lead_ins, *rule.passages)]
    headings = headings_that_matter(rule, section)
    if not "".join(pieces).strip():
        headings = [rule.headings[-1].text if rule.headings else section.name]
    titles = [heading.strip("# ").removesuffix(":") for heading in headings]
    return " ".join(": ".join([*titles, " ".join(pieces)]).split()).rstrip(":")


def relevant_part(rule: Rule, section: RuleSection, relevance: Callable[[str], int]) -> str:
    """Give a rule in few words that can be understood alone.

    A long rule is cut to its first sentence and those for which `relevance` is highest.
    """
    lead_ins, sentences = sentences_of(rule)
    text = _best_sentences(sentences, relevance)
    labels = [shortened(sentence, LONGEST_LEAD_IN) for sentence in lead_ins[-1:]]
    headings = headings_that_matter(rule, section)
    if not headings and not labels and len(text) < SHORTEST_WITHOUT_HEADING and _needs_topic(rule, text):
        above = [heading.text for heading in rule.headings if not wording.labels_example(heading.text)]
        headings = [section.name, *above]
    labels = [label.strip("#* ").removesuffix(":") for label in (*headings[-1:], *labels)]
    labels = [label for label in labels if not text.lower().startswith(label.lower())]
    return ": ".join(filter(None, [*labels, text])).rstrip(":") + _example(rule, text, relevance)


def sentences_of(rule: Rule) -> tuple[list[str], list[str]]:
    """Give the sentences that introduce a rule, and its own, as plain text. A table's row is one sentence."""
    row = _row_with_column_names(rule)
    if row:
        return _plain_sentences(rule.lead_ins[:-1]), row
    prose = [passage for passage in rule.passages if not passage.is_fence]
    return _plain_sentences(rule.lead_ins), _plain_sentences(prose)


def _needs_topic(rule: Rule, text: str) -> bool:
    """A rule such as "Never round." stands alone, and "Pattern: `x`" does not."""
    return rule.passages[-1].is_fence or not wording.directs(text) or wording.ends_in_colon(text)


def _plain_sentences(passages: Sequence[Passage]) -> list[str]:
    sentences = []
    for passage in passages:
        for sentence in wording.sentences_of(passage.text):
            sentence = re.sub(MARKDOWN_LINK, r"\1", re.sub(MARK_OR_BULLET, "", sentence))
            sentences.append(re.sub(BOLD, r"\1", sentence).strip())
    return list(filter(None, sentences))


def _row_with_column_names(rule: Rule) -> list[str]:
    header, _, ruler = rule.lead_ins[-1].text.partition("\n") if rule.lead_ins else ("", "", "")
    if "|" not in header or "-" not in ruler or not re.fullmatch(TABLE_RULER, ruler):
        return []
    names, cells = (re.split(r"(?<!\\)\|", row.strip().strip("|")) for row in (header, rule.passages[0].text))
    named = [
        f"{name.strip()}: {cell.strip()}" for name, cell in zip(names, cells, strict=False) if cell.strip()
    ]
    return _plain_sentences([rule.passages[0]._replace(text="; ".join(named))])


def _best_sentences(sentences: list[str], relevance: Callable[[str], int]) -> str:
    if len(" ".join(sentences)) <= SHORT_RULE:
        return " ".join(sentences)

    # The sentence that matches best may only explain, so the one that directs comes too.
    places = range(len(sentences))
    best = max(places, key=lambda place: (relevance(sentences[place]), -place))
    directing = min(
        places, key=lambda place: (not wording.directs(sentences[place]), not relevance(sentences[place]))
    )
    kept = {best, directing}
    for place in (0, *(place for place in places if relevance(sentences[place])), best + 1):
        if place in places and sum(len(sentences[each]) for each in kept | {place}) <= SHORT_RULE:
            kept.add(place)

    pieces: list[str] = []
    for place in sorted(kept):
        if pieces and place - 1 not in kept:
            pieces.append("...")
        pieces.append(shortened(sentences[place], SHORT_RULE))
    return " ".join(pieces)


def _example(rule: Rule, text: str, relevance: Callable[[str], int]) -> str:
    """Show one line of the example, if the rule says too little without it."""
    if not rule.code or (relevance(text) and not wording.ends_in_colon(text)):
        return ""
    bad, good = wording.bad_and_good_lines(rule.code)
    shown = ""
    for label, lines in (("Bad", bad), ("Good" if bad else "Example", good)):
        if lines:
            shown += f" {label}: `{shortened(max(lines, key=relevance), LONGEST_EXAMPLE)}`"
    return shown
