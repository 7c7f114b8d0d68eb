"""A check's matches in one version of a file: which are new, and which have an exception.

An exception is the comment `memobank: allow ID: reason`, or the trailer `Memobank-Allow: ID reason`.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, zip_longest
from operator import attrgetter

from memobank.base.text import short_name, shortened
from memobank.base.tuples import NamedTuple
from memobank.enforce.kinds import WHOLE_FILE
from memobank.enforce.statements import CLOSING_BRACKETS, Statements
from memobank.languages.patterns.syntaxes import Code, Hit

LONGEST_TEXT = 200
LONE_WORD = r"[^\s(]+"  # such as a name or a literal, but not a call
# What a formatter adds and takes away, and what a move of the file changes in a relative path.
OPTIONAL_PUNCTUATION = r"[,;](?=[)\]}#]|//|$)|[()]|\.\.?/"

# Equal matches are told apart by the code around them, so that the report points at the new one.
IDENTITIES: tuple[Callable[["Occurrence"], Hashable], ...] = (
    attrgetter("key", "line_key", "key_above", "key_below"),
    attrgetter("key", "line_key", "key_above"),
    attrgetter("key", "line_key"),
    attrgetter("key"),
)
# The same for equal statements, each given as its matches.
STATEMENT_IDENTITIES: tuple[Callable[[list["Occurrence"]], Hashable], ...] = (
    lambda group: (group[0].statement.key, group[0].statement.key_above, group[0].statement.key_below),
    lambda group: (group[0].statement.key, group[0].statement.key_above),
    lambda group: (group[0].statement.key, len(group)),
    lambda group: group[0].statement.key,
)

WORD = re.compile(r"\w+")

KEYWORD = "memobank:"
COMMENT_START = r"#|//|/\*|--|<!--|\(\*|\{-|;|%|^\s*(\*|'|\"|::|\.\.|(?i:rem)\b)"
STRING = r"""(?<=[=(,\[] )("[^"]*+"|'[^']*+')|(?<=[=(,\[])("[^"]*+"|'[^']*+')"""
ALLOWANCE = r"memobank:[ \t]*+allow[ \t]++([\w.-]++)[ \t]*+:(.*)"
COMMENT_END = r"\*/|-->|\*\)|-\}|#\}|%\}|%>|\?>|(^|\s)(#|//)(?!\d)"  # or another comment
TRAILER = r"(?im)^Memobank-Allow:[ \t]*+([\w.-]++):?[ \t]++(.*)"
LONGEST_REASON = 300


class Outline(NamedTuple):
    """How we recognise a match of several lines after an edit: by the keys of lines in and around it."""

    headers: tuple[str, ...]  # of the blocks that it is in, such as its class and its function
    above: str
    below: str
    inside: tuple[str, ...]  # between its first and its last line


class Statement(NamedTuple):
    """The whole statement that a match is in. It stays the same through a formatter's run and a move."""

    key: str
    first: int
    last: int
    key_above: str = ""
    key_below: str = ""


class Occurrence(NamedTuple):
    line: int
    text: str  # on one line, and perhaps cut
    key: str  # a hash of the text without its layout
    line_key: str = ""  # the same for its whole line, and for the lines above and below
    key_above: str = ""
    key_below: str = ""
    reason: str = ""  # of its exception, if it has one
    outline: Outline | None = None  # if it has several lines
    excerpt: str = ""  # what to show instead, where `text` is too little to judge by
    statement: Statement = Statement("", 0, 0)


class Comparison(NamedTuple):
    new: list[Occurrence]
    edited: list[tuple[Occurrence, Occurrence]]  # each as it was, and as it is
    gone: list[Occurrence]


class Allowance(NamedTuple):
    """A comment or a trailer that makes an exception to a check."""

    check_id: str
    reason: str
    line: int = 1
    stands_alone: bool = False  # its line holds nothing but the comment


def occurrences_of(check_id: str, hits: list[Hit], code: Code) -> tuple[Occurrence, ...]:
    if not hits:
        return ()
    allowances = allowances_in(code.text)
    own = {allowance.line: allowance for allowance in allowances if allowance.check_id == check_id}
    if hits[0].line == WHOLE_FILE:
        reason = next((allowance.reason for allowance in own.values()), "")
        whole = Statement(_key_of(code.text), 1, len(code.lines))
        return (Occurrence(1, shortened(hits[0].text, LONGEST_TEXT), key="", reason=reason, statement=whole),)

    lines = _lines_of(code)
    # A regular expression may match the text of its own exception comment. That is no violation.
    stacked = {allowance.line for allowance in allowances if allowance.stands_alone}
    hits = [hit for hit in hits if not (hit.line in stacked and hit.line in own and lines.is_whole(hit))]
    spans = [lines.span_of(hit) for hit in hits]
    reasons = _reasons_for(spans, own, stacked, lines.statements)

    found = []
    for hit, (first, last), reason in zip(hits, spans, reasons, strict=True):
        key = lines.key_of_span(first, last) if lines.is_whole(hit) else _key_of(hit.text)
        around = (lines.key(first), lines.key(first - 1), lines.key(first + 1))
        outline = lines.outline(first, last) if last > first else None
        shown, excerpt = shortened(hit.text, LONGEST_TEXT), _excerpt_of(hit.text, lines.text(first))
        found.append(
            Occurrence(first, shown, key, *around, reason, outline, excerpt, lines.statement(first, last))
        )
    return tuple(found)


def added(before: Sequence[Occurrence], after: Sequence[Occurrence]) -> list[Occurrence]:
    return compare(before, after).new


def compare(before: Sequence[Occurrence], after: Sequence[Occurrence]) -> Comparison:
    """Pair the occurrences of equal statements, then equal occurrences, and then edited ones.

    An allowed one is never paired with one that is not.
    """
    after, same, before = compare_statements(before, after)
    for identity in IDENTITIES:
        before, after = _unpaired(before, after, identity), _unpaired(after, before, identity)
    edits = _edits(before, after)
    kept = set(edits.values())
    return Comparison(
        new=[each for number, each in enumerate(after) if number not in edits],
        edited=[
            *((old, now) for old, now in same if old.key != now.key),
            *((before[old], after[number]) for number, old in edits.items()),
        ],
        gone=[each for number, each in enumerate(before) if number not in kept],
    )


def compare_statements(before: Sequence[Occurrence], after: Sequence[Occurrence]) -> Comparison:
    """Pair only the occurrences of statements that differ at most in layout. `edited` has all the pairs."""
    olds, news = _by_statement(before), _by_statement(after)
    pairs: list[tuple[Occurrence, Occurrence]] = []
    for identity in STATEMENT_IDENTITIES:
        spare: dict[Hashable, deque[int]] = {}
        for number, group in olds.items():
            spare.setdefault((identity(group), bool(group[0].reason)), deque()).append(number)
        for number, group in list(news.items()):
            equal = spare.get((identity(group), bool(group[0].reason)))
            if equal and _has_only_been_wrapped(olds[equal[0]], group):
                old = olds.pop(equal.popleft())
                pairs += zip_longest(old, news.pop(number), fillvalue=min(old, group, key=len)[-1])
    return Comparison(_in_order(news), pairs, _in_order(olds))


def allowances_in(text: str) -> list[Allowance]:
    """List the comments that allow a violation. One with no reason allows nothing."""
    if KEYWORD not in text:
        return []
    found: list[Allowance] = []
    for number, line in enumerate(text.split("\n"), 1):
        if KEYWORD in line:
            found += _allowances_on(line, number)
    return found


def allowances_in_messages(messages: str) -> list[Allowance]:
    found = []
    for check_id, reason in re.findall(TRAILER, messages):
        if _says_something(reason):
            found.append(Allowance(check_id, reason.strip()[:LONGEST_REASON]))
    return found


def _by_statement(occurrences: Sequence[Occurrence]) -> dict[int, list[Occurrence]]:
    groups: dict[Hashable, list[Occurrence]] = {}
    for each in occurrences:
        groups.setdefault((each.statement, bool(each.reason)), []).append(each)
    return dict(enumerate(groups.values()))


def _in_order(groups: dict[int, list[Occurrence]]) -> list[Occurrence]:
    return sorted(chain.from_iterable(groups.values()), key=attrgetter("line"))


def _has_only_been_wrapped(old: list[Occurrence], new: list[Occurrence]) -> bool:
    """Whether the numbers of matches agree, or differ only as wrapping would explain.

    A regular expression matches once in a line. So `f(a, a)` has one match of `a`, and two once wrapped.
    """
    old_length, new_length = (group[0].statement.last - group[0].statement.first for group in (old, new))
    return len(old) == len(new) or (len(new) - len(old)) * (new_length - old_length) > 0


def _unpaired(
    these: Sequence[Occurrence], others: Sequence[Occurrence], identity: Callable[[Occurrence], Hashable]
) -> list[Occurrence]:
    spare = Counter((identity(other), bool(other.reason)) for other in others)
    unpaired = []
    for occurrence in these:
        pair = (identity(occurrence), bool(occurrence.reason))
        if spare[pair]:
            spare[pair] -= 1
        else:
            unpaired.append(occurrence)
    return unpaired


def _edits(gone: Sequence[Occurrence], come: Sequence[Occurrence]) -> dict[int, int]:
    """Find the matches that were only edited. Gives the index in `gone` by the index in `come`.

    An edited match keeps its first line and its block. That line may be just `try:`, so the line above,
    the line below or most of the lines inside must be the same too.
    """
    by_start: dict[Hashable, list[tuple[int, Outline]]] = {}
    for old, each in enumerate(gone):
        if each.outline:
            start = (each.line_key, each.outline.headers, bool(each.reason))
            by_start.setdefault(start, []).append((old, each.outline))

    candidates = []
    for new, each in enumerate(come):
        if each.outline:
            for old, outline in by_start.get((each.line_key, each.outline.headers, bool(each.reason)), ()):
                if signs := _signs_of_sameness(outline, each.outline):
                    candidates.append((-signs, new, old))

    edits: dict[int, int] = {}
    taken = set()
    for _, new, old in sorted(candidates):
        if new not in edits and old not in taken:
            edits[new] = old
            taken.add(old)
    return edits


def _signs_of_sameness(old: Outline, new: Outline) -> int:
    kept = set(old.inside).intersection(new.inside)
    is_mostly_kept = 2 * len(kept) > (len(set(old.inside)) + len(set(new.inside))) / 2
    return sum((old.above == new.above, old.below == new.below, is_mostly_kept))


@lru_cache(maxsize=1)  # all the checks of a file run in a row
def _lines_of(code: Code) -> "_Lines":
    return _Lines(code.lines)


class _Lines:
    """The lines of a file, by their numbers."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._keys: dict[tuple[int, int], str] = {}
        self.statements = Statements(lines)

    def key(self, number: int) -> str:
        return self.key_of_span(number, number) if 0 < number <= len(self._lines) else ""

    def key_of_span(self, first: int, last: int) -> str:
        if (first, last) not in self._keys:
            self._keys[first, last] = _key_of("\n".join(self._lines[first - 1 : last]))
        return self._keys[first, last]

    def is_whole(self, hit: Hit) -> bool:
        return hit.text == self.text(hit.line).strip()

    def span_of(self, hit: Hit) -> tuple[int, int]:
        """Give a hit's first and last line. If it is a whole line such as `print(`, add the arguments."""
        if self.is_whole(hit):
            return hit.line, self.statements.end_of(hit.line)
        return hit.line, hit.line + hit.text.rstrip().count("\n")

    def statement(self, first: int, last: int) -> Statement:
        first, last = self.statements.around(first, last)
        return Statement(self.key_of_span(first, last), first, last, self.key(first - 1), self.key(last + 1))

    def outline(self, first: int, last: int) -> Outline:
        headers = []
        header = self._headers.get(first)
        while header:
            headers.append(self.key(header))
            header = self._headers[header]

        above = next(self._keys_with_words(range(first - 1, 0, -1)), "")
        below = next(self._keys_with_words(range(last + 1, len(self._lines) + 1)), "")
        # Unrelated matches that start with a bare `try:` or `<img` often share most of their lines.
        is_named = len(WORD.findall(self.text(first))) > 1
        inside = tuple(self._keys_with_words(range(first + 1, last))) if is_named else ()
        return Outline(tuple(headers), above, below, inside)

    def text(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""

    def _keys_with_words(self, numbers: range) -> Iterator[str]:
        return (self.key(number) for number in numbers if WORD.search(self.text(number)))

    @cached_property
    def _headers(self) -> dict[int, int]:
        """Give for each line the nearest one above it that is indented less, or 0."""
        headers = {}
        open_blocks = [(-1, 0)]  # the indentation and the number of each header
        for number, line in enumerate(self._lines, 1):
            code = line.lstrip()
            indentation = len(line) - len(code)
            headers[number] = next(header for depth, header in reversed(open_blocks) if depth < indentation)
            # A line such as `) -> None:` only ends a header.
            if WORD.search(code) and not code.startswith(CLOSING_BRACKETS):
                while open_blocks[-1][0] >= indentation:
                    open_blocks.pop()
                open_blocks.append((indentation, number))
        return headers


def _excerpt_of(match: str, first_line: str) -> str:
    """Show both ends of a match that would be cut, and a lone word in its line."""
    half = LONGEST_TEXT // 2
    lines = match.strip().split("\n")
    if len(lines) > 1 and len(shortened(match, LONGEST_TEXT + 1)) > LONGEST_TEXT:
        return f"{shortened(lines[0], half)} ... {shortened(lines[-1], half)} ({len(lines):,} lines)"
    if re.fullmatch(LONE_WORD, match) and match != first_line.strip() and match in first_line:
        start = max(first_line.index(match) - half, 0)
        return ("..." if start else "") + shortened(
            first_line[start : start + 2 * LONGEST_TEXT], LONGEST_TEXT
        )
    return ""


def _reasons_for(
    spans: Sequence[tuple[int, int]], own: dict[int, Allowance], stacked: set[int], statements: Statements
) -> list[str]:
    """Give the reason of each match's exception, or an empty text.

    The comment may be on the first or last line of the match or of its statement, or just above one of those.
    """
    if not own:
        return [""] * len(spans)

    def lines_beside(first: int, last: int) -> list[int]:
        starts = list(statements.starts_of(first))
        return [first, last, *starts, *map(statements.end_of, starts)]

    taken = {line for span in spans for line in lines_beside(*span)}
    comments = stacked | (statements.comments - taken)

    def lines_above(line: int) -> Iterator[int]:
        # A comment at the end of a line with a match is about that match.
        if line - 1 not in taken:
            yield line - 1
        while (line := line - 1) in comments:
            yield line

    reasons = []
    for first, last in spans:
        above = map(lines_above, (first, last, *statements.starts_of(first)))
        places = chain(lines_beside(first, last), *above)
        reasons.append(next((own[line].reason for line in places if line in own), ""))
    return reasons


def _key_of(text: str) -> str:
    without_spaces = "".join(text.replace("\\\n", "").split()).replace("'", '"')
    # A formatter adds and drops brackets, but `now()` is not `now`.
    return short_name(re.sub(OPTIONAL_PUNCTUATION, "", without_spaces.replace("()", "\0")))


def _allowances_on(line: str, number: int) -> Iterator[Allowance]:
    """One line may make exceptions to several checks."""
    before, *pieces = line.split(KEYWORD)
    code = re.sub(STRING, lambda string: "x" * len(string[0]), line)[: len(before)]
    comment = re.search(COMMENT_START, code)
    if comment is None:
        return
    stands_alone = not before[: comment.start()].strip(" \t{")

    for piece in pieces:
        written = re.match(ALLOWANCE, KEYWORD + piece)
        if written:
            reason = re.split(COMMENT_END, written[2], maxsplit=1)[0].strip().rstrip("#/;, ")
            if _says_something(reason):
                yield Allowance(written[1], reason[:LONGEST_REASON], number, stands_alone)


def _says_something(reason: str) -> bool:
    return any(character.isalnum() for character in reason)
