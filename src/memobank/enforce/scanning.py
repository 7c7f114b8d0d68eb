"""Exceptions: the comment `memobank: allow ID: reason`, and the trailer `Memobank-Allow: ID reason`.

MERGED The matches of a check in one version of a file, and which of them a change has added.

MERGED Running the checks that judge text over versions of files.

MERGED Collecting what the checks find into one sorted result.
"""

from __future__ import annotations

import codecs
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from memobank.base.findings import AllowedViolation, Violation, Violations
from memobank.base.generated import is_report
from memobank.base.text import short_name, shortened
from memobank.enforce.kinds import WHOLE_FILE, TextCriterion
from memobank.enforce.rulebook import Check, Rulebook
from memobank.git.change import LARGEST_FILE
from memobank.languages.patterns.imports import python_package_of
from memobank.languages.patterns.syntaxes import Code, Hit, has_syntax, is_written_in

if TYPE_CHECKING:
    pass

KEYWORD = "memobank:"
COMMENT_START = r"#|//|/\*|--|<!--|\(\*|\{-|;|%|^\s*(\*|'|\"|::|\.\.|(?i:rem)\b)"
STRING = r"""(?<=[=(,\[] )("[^"]*+"|'[^']*+')|(?<=[=(,\[])("[^"]*+"|'[^']*+')"""
ALLOWANCE = r"memobank:[ \t]*+allow[ \t]++([\w.-]++)[ \t]*+:(.*)"
COMMENT_END = r"\*/|-->|\*\)|-\}|#\}|%\}|%>|\?>|(^|\s)(#|//)(?!\d)"  # or another comment
TRAILER = r"(?im)^Memobank-Allow:[ \t]*+([\w.-]++):?[ \t]++(.*)"
LONGEST_REASON = 300

LONGEST_TEXT = 200
# What a formatter adds and takes away, and what a move of the file changes in a relative path.
OPTIONAL_PUNCTUATION = r"[,;](?=[)\]}]|$)|[()]|\.\.?/"

# Equal matches are told apart by the code around them, so that the report points at the new one.
IDENTITIES: tuple[Callable[[Occurrence], Hashable], ...] = (
    attrgetter("key", "line_key", "key_above", "key_below"),
    attrgetter("key", "line_key", "key_above"),
    attrgetter("key", "line_key"),
    attrgetter("key"),
)

SNIFFED_BYTES = 8000  # as git does
# Parsing less than this takes no longer than starting another process.
WORTH_SHARING_BYTES = 1024 * 1024
BATCH_BYTES = 24 * 1024 * 1024

TOO_LARGE = "it is over 2 MiB; leave it out with `files`"
NOT_UTF8 = "it is not UTF-8; save it as UTF-8"
UNREADABLE = "its content is out of reach; make the file readable, or fetch it in a partial clone"

FILES_NAMED_IN_NOTES = 20


class Allowance(NamedTuple):
    """A comment or a trailer that makes an exception to a check."""

    check_id: str
    reason: str
    line: int = 1
    stands_alone: bool = False  # its line holds nothing but the comment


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


class Occurrence(NamedTuple):
    line: int
    text: str  # on one line, and perhaps cut
    key: str  # stands for the text without its layout
    line_key: str = ""
    key_above: str = ""
    key_below: str = ""
    reason: str = ""  # of its exception, if it has one


def occurrences_of(check_id: str, hits: list[Hit], code: Code) -> tuple[Occurrence, ...]:
    if not hits:
        return ()
    allowances = {
        allowance.line: allowance for allowance in allowances_in(code.text) if allowance.check_id == check_id
    }
    if hits[0].line == WHOLE_FILE:
        reasons = [allowance.reason for allowance in allowances.values()]
        return (Occurrence(1, shortened(hits[0].text, LONGEST_TEXT), key="", reason="".join(reasons[:1])),)

    @cache
    def key_of_line(number: int) -> str:
        return _key_of(code.lines[number - 1]) if 0 < number <= len(code.lines) else ""

    lines_with_hits = set(chain.from_iterable(map(_first_and_last_line, hits)))
    found = []
    for hit in hits:
        line, text = hit
        if line in allowances and allowances[line].stands_alone and text == code.lines[line - 1].strip():
            continue  # a regular expression has matched the exception for the next line
        around = (key_of_line(line), key_of_line(line - 1), key_of_line(line + 1))
        first, last = _first_and_last_line(hit)
        reason = _reason_for(first, allowances, lines_with_hits) or _reason_for(
            last, allowances, lines_with_hits
        )
        found.append(Occurrence(line, shortened(text, LONGEST_TEXT), _key_of(text), *around, reason))
    return tuple(found)


def added(before: Sequence[Occurrence], after: Sequence[Occurrence]) -> list[Occurrence]:
    """List the occurrences that `after` has more of. An allowed one is never paired with one that is not."""
    for identity in IDENTITIES:
        before, after = _unpaired(before, after, identity), _unpaired(after, before, identity)
    return list(after)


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


def _first_and_last_line(hit: Hit) -> tuple[int, int]:
    """A formatter moves a comment to the end of a long call, and in a chain of calls the match ends there."""
    return hit.line, hit.line + hit.text.rstrip().count("\n")


def _reason_for(line: int, allowances: dict[int, Allowance], lines_with_hits: set[int]) -> str:
    if line in allowances:
        return allowances[line].reason
    above = allowances.get(line - 1)
    # A comment at the end of a line with a match is about that match.
    if above and (above.stands_alone or above.line not in lines_with_hits):
        return above.reason
    return ""


def _key_of(text: str) -> str:
    without_spaces = "".join(text.split()).replace("'", '"')
    return short_name(re.sub(OPTIONAL_PUNCTUATION, "", without_spaces))


class Version(NamedTuple):
    """The content of a file, and the checks to run on it."""

    path: str
    data: bytes | None  # at most `READ_LIMIT` bytes; None if the clone lacks it
    checks: Sequence[Check]


class Scan(NamedTuple):
    # By the id of the check. It may lack those that found none.
    occurrences: dict[str, tuple[Occurrence, ...]]
    fault: str = ""  # why the file could not be checked

    def of(self, check: Check) -> tuple[Occurrence, ...]:
        return self.occurrences.get(check.id, ())


class _Job(NamedTuple):
    path: str
    text: str
    package: str
    criteria: dict[str, TextCriterion]


def scan(version: Version) -> Scan:
    (result,) = scan_all([version])
    return result


def scan_all(versions: Iterable[Version]) -> Iterator[Scan]:
    """Yield a scan for each version, in their order. Only a batch of them is in memory at a time."""
    batch: list[Scan | _Job] = []
    size = 0
    for version in versions:
        step = _first_look(version)
        batch.append(step)
        size += len(step.text) if isinstance(step, _Job) else 0
        if size > BATCH_BYTES:
            yield from _finish(batch, size)
            batch, size = [], 0
    yield from _finish(batch, size)


def package_of(path: str, checks: Sequence[Check]) -> str:
    """Name a file's Python package, if a check needs it. Nothing else outside the file affects a scan."""
    for check in checks:
        if check.kind.needs_python_package and is_written_in(path, "python"):
            document, definition = check.copy_for(path) or check.first
            slice_root = definition.base if document.shared else document.bases[0]
            return python_package_of(path, slice_root)
    return ""


def text_of(data: bytes) -> str:
    """Read code in any encoding that keeps ASCII as it is, and with any line ends."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def is_scanned(path: str, data: bytes) -> bool:
    return _skipped(path, data) is None


def _skipped(path: str, data: bytes) -> Scan | None:
    """Give the result for content that no check reads."""
    start = data[:SNIFFED_BYTES]
    is_source_with_nuls = has_syntax(path) and start.count(b"\0") * 4 > len(start)
    if is_source_with_nuls or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Scan({}, NOT_UTF8)
    if b"\0" in start and not has_syntax(path):
        return Scan({})  # it is not text
    if is_report(start):
        return Scan({})  # it quotes the violations
    if len(data) > LARGEST_FILE:
        return Scan({}, TOO_LARGE)
    return None


def _first_look(version: Version) -> Scan | _Job:
    """Settle what needs no parsing."""
    path, data, checks = version
    if data is None:
        return Scan({}, UNREADABLE)
    skipped = _skipped(path, data)
    if skipped is not None:
        return skipped

    code = Code(path, text_of(data))
    criteria = {}
    for check in checks:
        criterion = check.criterion_for(path)
        if criterion.may_fire(code):
            criteria[check.id] = criterion
    if not criteria:
        return Scan({})
    return _Job(path, code.text, package_of(path, checks), criteria)


def _finish(batch: list[Scan | _Job], size: int) -> Iterator[Scan]:
    jobs = [step for step in batch if isinstance(step, _Job)]
    if size > WORTH_SHARING_BYTES and len(jobs) > 1:
        from memobank.base import workers

        results = iter(workers.shared_map(run_job, jobs, "checking files"))
    else:
        results = map(run_job, jobs)
    for step in batch:
        yield next(results) if isinstance(step, _Job) else step


def run_job(job: _Job) -> Scan:
    code = Code(job.path, job.text, job.package)
    found = {}
    for check_id, criterion in job.criteria.items():
        found[check_id] = occurrences_of(check_id, criterion.hits(code), code)
    return Scan(found)


class Results:
    def __init__(self, rulebook: Rulebook) -> None:
        self.found: list[Violation] = []
        self.allowed: list[AllowedViolation] = []
        self._rulebook = rulebook
        self._unchecked: dict[str, tuple[str, list[str]]] = {}  # by path: the reason, and the checks' ids

    def add(
        self, check: Check, path: str, new: Sequence[Occurrence], among: Sequence[Occurrence] = ()
    ) -> None:
        """Report the `new` occurrences of a file. `among` are all that it holds, if some are not new."""
        older_copies = Counter(each.key for each in among if not each.reason)
        older_copies -= Counter(each.key for each in new if not each.reason)
        for each in new:
            if each.reason:
                self.allowed.append(check.exception(path, each.line, each.reason))
            else:
                self.found.append(
                    check.violation(path, each.line, each.text, each.key, older_copies[each.key])
                )

    def add_unchecked(self, check: Check, path: str, reason: str) -> None:
        _, ids = self._unchecked.setdefault(path, (reason, []))
        ids.append(check.id)

    def finish(self) -> Violations:
        self.found.sort(key=lambda each: (each.check_id, each.path, each.line))
        return Violations(self.found, sorted(self.allowed), [*self._rulebook.notes(), *self._notes()])

    def _notes(self) -> list[str]:
        notes = []
        for path, (reason, ids) in sorted(self._unchecked.items())[:FILES_NAMED_IN_NOTES]:
            notes.append(
                f"{self._rulebook.registry.shown(path)} was not checked for {', '.join(ids)}: {reason}"
            )
        if len(self._unchecked) > FILES_NAMED_IN_NOTES:
            notes.append(f"{len(self._unchecked) - FILES_NAMED_IN_NOTES:,} more files could not be checked")
        return notes
