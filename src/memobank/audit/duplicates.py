"""Rules that are written in several files: the same, or in copies that have drifted apart.

Most rules that look alike are harmless: one rewords the other, or they ask the same of two different things.
So we report drift only if they disagree on a fact ("80 columns", "100 columns"), or their files are copies.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, partial
from itertools import combinations, product, takewhile
from math import ceil
from typing import TypedDict

from memobank.audit.todo import Directive
from memobank.base.text import shortened
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.rules import wording
from memobank.documents.rules.quote import BOLD, MARKDOWN_LINK, words_of
from memobank.scope import Scope

WORD = re.compile(r"`[^`]+`|\d+(?:[.,]\d+)*|[^\W\d_]+(?:'t)?")
# A copy for another client names that client and its files.
CLIENTS = r"(claude( code)?|codex|copilot|cursor|gemini|kiro|windsurf|cline|roo|agents)"
OF_A_CLIENT = re.compile(
    rf"\.{CLIENTS}/[\w./-]*|(?<![a-z]){CLIENTS}(?![a-z])|(?<=\w)\.(mdc|(instructions\.)?md)\b"
)
FILLERS = frozenset("a an the please always must should do you".split())
NEGATIONS = frozenset(("never", "not", "no", "don't", "avoid"))
FEWEST_WORDS = 2
FEWEST_WORDS_ALONE = 6  # a shorter item, such as "`any` types", may mean what the text above it says

LEAST_SHARED = 0.6  # of the words of the longer rule
LEAST_SHARED_IN_COPIES = 0.75
RULES_OF_COPIED_FILES = 3  # two files that share fewer rules are not copies
FILES_OF_A_GENERATOR = 3  # with this many identical files in two formats, a tool must be copying them

GENERATED_NOTICE = re.compile(
    r"(?im)^\W*(this (file|document|section) (is|was) )?(auto-?|automatically )?generated\b"
    r"|\b(generated|managed)\b.{0,120}\b(do not|don't|never) (edit|modify)"
    r"|\bdo not edit\b.{0,40}\bgenerated\b"
)
NOTICE_WITHIN = 400  # characters of the body
TEMPLATE_FOLDER = re.compile(r"(?i)(^|/)(assets|_?templates?|scaffolds?|boilerplates?)/")
GENERATORS = ("ruler", "rulesync")  # they write every client's files from their own

Words = tuple[str, ...]
FilesOf = Callable[[Document], set[str]]


class PlaceRow(TypedDict):
    path: str
    line: int
    text: str


class DuplicateRow(TypedDict):
    same: bool
    places: list[PlaceRow]


class _Wording(NamedTuple):
    """One wording of a rule, with its first place in each document that has it."""

    words: Words
    places: dict[str, Directive]


def find_duplicates(directives: Sequence[Directive], scope: Scope) -> list[DuplicateRow]:
    """The copies that have drifted apart come first, and among them those that disagree on a fact."""
    catalog = scope.catalog
    written = _written_by_hand({each.document.path for each in directives}, catalog)
    wordings = _wordings(each for each in directives if each.document.path in written)
    copied_files = _copied_files(wordings)
    files_of = cache(partial(_files_of, scope=scope))

    disagreeing, edited = [], []
    for one, other in _counterparts(wordings):
        pairs = list(product(one.places.values(), other.places.values()))
        are_copies = any(frozenset((a.document.path, b.document.path)) in copied_files for a, b in pairs)
        fact = _changed_fact(one.words, other.words)
        if fact and (are_copies or any(_bind_the_same(a, b, fact, files_of) for a, b in pairs)):
            disagreeing.append([one, other])
        elif are_copies and _likeness(one.words, other.words) >= LEAST_SHARED_IN_COPIES:
            edited.append([one, other])

    drifted = _joined(disagreeing + edited)
    told = {each.words for group in drifted for each in group}
    same = [[each] for each in wordings if each.words not in told and _is_repeated(each, files_of)]
    return [_row(group, catalog) for group in drifted + same]


def shared_by_files(rows: Iterable[DuplicateRow]) -> list[list[DuplicateRow]]:
    """Group the rules that are the same by the files that share them, the largest group first."""
    groups = defaultdict(list)
    for row in rows:
        if row["same"]:
            groups[tuple(place["path"] for place in row["places"])].append(row)
    return sorted(groups.values(), key=len, reverse=True)


def differing_parts(one: str, other: str, longest: int) -> list[str]:
    """Shorten two wordings so that their first difference still shows."""
    same = sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))
    if same < longest / 2 or max(len(one), len(other)) <= longest:
        return [shortened(one, longest), shortened(other, longest)]
    start = one.rfind(" ", 0, same - longest // 4) + 1
    return [shortened(f"... {text[start:]}", longest) for text in (one, other)]


def is_background(document: Document, catalog: Catalog) -> bool:
    """A record tells of the past, and a rule file among templates is shipped for other projects."""
    is_template = document.is_rule_file and TEMPLATE_FOLDER.search(catalog.registry.shown(document.path))
    return document.governs_citations or bool(is_template)


def _written_by_hand(files: set[str], catalog: Catalog) -> set[str]:
    """Leave out generated files, records and templates."""
    documents = [catalog.document(path) for path in sorted(files)]
    documents = [each for each in documents if not is_background(each, catalog) and not each.shared]
    sources = {each.source for each in documents}.intersection(GENERATORS)
    if sources:
        documents = [each for each in documents if each.source in sources or not each.is_rule_file]

    by_body = defaultdict(list)
    for document in documents:
        if not _says_it_is_generated(document, catalog):
            by_body[catalog.content(document).body.strip()].append(document)

    twins = [pair for same in by_body.values() for pair in combinations(same, 2)]
    formats = Counter((a.source, b.source) for a, b in twins if a.source != b.source)
    mirrored = {b.path for a, b in twins if formats[a.source, b.source] >= FILES_OF_A_GENERATOR}
    return {document.path for same in by_body.values() for document in same} - mirrored


def _says_it_is_generated(document: Document, catalog: Catalog) -> bool:
    """The notice is often a comment, which the body has lost."""
    text = (catalog.raw(document) or b"").decode(errors="replace")
    *header, body = text.split("\n", catalog.content(document).body_line - 1)
    comments = [line for line in header if line.startswith("#")]
    before_sections = body[:NOTICE_WITHIN].partition("\n## ")[0]
    lines = [line for line in before_sections.splitlines() if not line.startswith(("- ", "* "))]
    return bool(GENERATED_NOTICE.search("\n".join(comments + lines)))


def _wordings(directives: Iterable[Directive]) -> list[_Wording]:
    found: dict[Words, _Wording] = {}
    for each in directives:
        text = _text_of(each)
        if text.startswith(">") and each.rule.section == 0:  # a banner, which says what its file is
            continue
        if GENERATED_NOTICE.search(each.section.name):  # a tool writes this section
            continue
        words = _words_in(text)
        if len(words) >= (FEWEST_WORDS if wording.directs(text) else FEWEST_WORDS_ALONE):
            found.setdefault(words, _Wording(words, {})).places.setdefault(each.document.path, each)
    return list(found.values())


def _text_of(directive: Directive) -> str:
    """Leave out a list's introduction, which all its items share, unless it negates them: "Never:"."""
    _, section, rule = directive
    negating = [
        each for each in rule.lead_ins[-1:] if wording.is_label(each.text) and wording.negates(each.text)
    ]
    words = words_of(rule._replace(lead_ins=tuple(negating)), section)
    return re.sub(MARKDOWN_LINK, r"\1", re.sub(BOLD, r"\1", words))


def _words_in(text: str) -> Words:
    words = WORD.findall(OF_A_CLIENT.sub("client", text.casefold().replace("\u2019", "'")))
    return tuple("not" if word in NEGATIONS else word for word in words if word not in FILLERS)


def _is_repeated(rule: _Wording, files_of: FilesOf) -> bool:
    """A short rule such as "Run the tests" is a duplicate only if its copies govern the same files."""
    if len(rule.places) == 1 or len(rule.words) >= FEWEST_WORDS_ALONE:
        return len(rule.places) > 1
    bound = [files_of(each.document) for each in rule.places.values()]
    return len(set().union(*bound)) < sum(map(len, bound))


def _copied_files(wordings: Sequence[_Wording]) -> set[frozenset[str]]:
    """Find the pairs of files that share half the rules of the shorter, and a third of the longer.

    The second limit leaves out a short summary of a long file, which is meant to be worded differently.
    """
    sizes = Counter(path for each in wordings for path in each.places)
    shared = Counter(frozenset(pair) for each in wordings for pair in combinations(each.places, 2))
    return {
        pair
        for pair, count in shared.items()
        if count >= max(RULES_OF_COPIED_FILES, min(map(sizes.__getitem__, pair)) / 2)
        and count >= max(map(sizes.__getitem__, pair)) / 3
    }


def _counterparts(wordings: Sequence[_Wording]) -> Iterator[tuple[_Wording, _Wording]]:
    """Pair the wordings that may be versions of one rule.

    If a file has both wordings, or several that resemble the other, they are rules for different cases.
    """
    pairs = [(a, b) for a, b in _alike(wordings) if a.places.keys().isdisjoint(b.places)]
    rivals = Counter((a.words, path) for pair in pairs for a, b in (pair, pair[::-1]) for path in b.places)
    for pair in pairs:
        if all(any(rivals[a.words, path] == 1 for path in b.places) for a, b in (pair, pair[::-1])):
            yield pair


def _alike(wordings: Sequence[_Wording]) -> Iterator[tuple[_Wording, _Wording]]:
    """Two rules that share most of their words share one of their rarest, so only those are indexed."""
    sets = [set(each.words) for each in wordings]
    counts = Counter(word for words in sets for word in words)
    holders: dict[str, list[int]] = defaultdict(list)
    for number, words in enumerate(sets):
        rarest = sorted(words, key=lambda word: (counts[word], word))
        candidates = set()
        for word in rarest[: len(words) - ceil(LEAST_SHARED * len(words)) + 1]:
            candidates.update(holders[word])
            holders[word].append(number)
        for other in sorted(candidates):
            if len(words & sets[other]) >= LEAST_SHARED * max(len(words), len(sets[other])):
                yield wordings[other], wordings[number]


def _likeness(one: Words, other: Words) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()


def _changed_fact(one: Words, other: Words) -> str:
    """Tell whether two rules differ only in numbers, in one piece of code, or in a negation."""
    if abs(len(one) - len(other)) == 1:
        shorter, longer = sorted((one, other), key=len)
        return "negation" if longer == ("not", *shorter) else ""
    if len(one) != len(other):
        return ""
    changes = [(a, b) for a, b in zip(one, other, strict=True) if a != b]
    if all(a[0].isdigit() and b[0].isdigit() for a, b in changes):
        return "number"
    (a, b), *more = changes
    return "code" if not more and a[0] == b[0] == "`" and not one[0].startswith("`") else ""


def _bind_the_same(one: Directive, other: Directive, fact: str, files_of: FilesOf) -> bool:
    """Whether both rules apply to the same file, under the same introduction."""
    lead_ins = [_words_in(each.rule.lead_ins[-1].text) for each in (one, other) if each.rule.lead_ins]
    if len(set(lead_ins)) > 1:
        return False
    first, second = (files_of(each.document) for each in (one, other))
    if fact == "code":  # narrower rules rightly name their own commands and folders
        return first == second
    return not first.isdisjoint(second)


def _files_of(document: Document, scope: Scope) -> set[str]:
    return scope.files_matching(document.globs if document.globs.includes else document.on_demand_for)


def _joined(pairs: Sequence[list[_Wording]]) -> list[list[_Wording]]:
    """Make one group of a rule that has three wordings or more."""
    groups: list[dict[Words, _Wording]] = []
    group_of: dict[Words, dict[Words, _Wording]] = {}
    for pair in pairs:
        group = next((group_of[each.words] for each in pair if each.words in group_of), {})
        if not group:
            groups.append(group)
        for each in pair:
            if group_of.setdefault(each.words, group) is group:
                group[each.words] = each
    return [list(group.values()) for group in groups]


def _row(wordings: Sequence[_Wording], catalog: Catalog) -> DuplicateRow:
    places = [
        PlaceRow(path=catalog.registry.shown(path), line=each.rule.line, text=_text_of(each))
        for one in wordings
        for path, each in one.places.items()
    ]
    return DuplicateRow(same=len(wordings) == 1, places=places)
