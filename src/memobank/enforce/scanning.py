"""Running checks over the text of files, and collecting what they find."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memobank.base import globs, paths
from memobank.base.findings import AllowedViolation, UncheckedFile, Violation, Violations, first_notes
from memobank.base.generated import is_report
from memobank.base.tuples import NamedTuple
from memobank.enforce.kinds import TextCriterion
from memobank.enforce.occurrences import Occurrence
from memobank.enforce.rulebook import Check, Rulebook
from memobank.git.change import LARGEST_FILE, read_from_disk
from memobank.languages.patterns.syntaxes import has_syntax

if TYPE_CHECKING:
    from memobank.documents.source_code import SourceRules
    from memobank.enforce.source_file import Surroundings

SNIFFED_BYTES = 8000  # as git does
# Parsing less than this takes no longer than starting another process.
WORTH_SHARING_BYTES = 1024 * 1024
BATCH_BYTES = 24 * 1024 * 1024

TOO_LARGE = "it is over 2 MiB; make it smaller"
NOT_UTF8 = "it is not UTF-8; save it as UTF-8"
UNREADABLE = "its content is out of reach; make the file readable, or fetch it in a partial clone"
NOTHING_WAS_READ = (TOO_LARGE, NOT_UTF8, UNREADABLE)


class Version(NamedTuple):
    """The content of a file, and the checks to run on it."""

    path: str
    data: bytes | None  # at most `READ_LIMIT` bytes; None if the clone lacks it
    checks: Sequence[Check]


class Scan(NamedTuple):
    """What the checks found in one file, by their ids. A check that found nothing may be missing."""

    occurrences: dict[str, tuple[Occurrence, ...]]
    faults: dict[str, str]  # why a check could not judge the file, or a part of it

    def of(self, check: Check) -> tuple[Occurrence, ...]:
        return self.occurrences.get(check.id, ())

    def fault_for(self, check: Check) -> str:
        return self.faults.get(check.id, "")


class _Job(NamedTuple):
    """A file that has to be parsed. It is plain data, so that another process can take it."""

    path: str
    text: str
    surroundings: "Surroundings | None"
    criteria: dict[str, TextCriterion]
    faults: dict[str, str]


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


def judges(check: Check, path: str, line: int | None = None) -> bool:
    """Whether a check that covers a file on disk finds code in it, or on one line of it.

    For a file that may hold scripts, the name does not tell.
    """
    from memobank.enforce.source_file import SourceFile

    if not check.kind.sees_scripts or check.criterion_for(path).reads(path):
        return True
    file = SourceFile(path, text_of(read_from_disk(path) or b""))
    return file.has_code_for(check.criterion_for(path), line)


def is_wanted(path: str, only: Sequence[str]) -> bool:
    """`only` are the files and folders that the user has named. With none, every file is wanted."""
    return not only or any(paths.is_within(path, place) for place in only)


def text_of(data: bytes) -> str:
    """Read code in any encoding that keeps ASCII as it is, and with any line ends."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def is_scanned(path: str, data: bytes) -> bool:
    return _skipped(path, data) is None


def _skipped(path: str, data: bytes) -> str | None:
    """Say why checks cannot read this content, or give None if they can.

    The reason is empty if nobody expects them to, as for an image.
    """
    start = data[:SNIFFED_BYTES]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return NOT_UTF8
    if b"\0" in start:
        from memobank.languages.patterns.scripts import may_hold_scripts

        if not has_syntax(path) and not may_hold_scripts(path, start):
            return ""  # it is not text
        if start.count(b"\0") * 4 > len(start):
            return NOT_UTF8
    if is_report(start):
        return ""  # it quotes the violations
    if len(data) > LARGEST_FILE:
        return TOO_LARGE
    return None


def _first_look(version: Version) -> Scan | _Job:
    """Give the scan if it needs no parsing, and else the job that will make it."""
    from memobank.enforce.source_file import SourceFile
    from memobank.languages.patterns.scripts import may_hold_scripts

    path, data, checks = version
    if data is None:
        return _scan_of_path(path, checks, UNREADABLE)
    if not paths.extension(path) and not may_hold_scripts(path, data):
        checks = [check for check in checks if check.criterion_for(path).reads(path)]
    fault = _skipped(path, data)
    if fault is not None:
        return _scan_of_path(path, checks, fault)

    text = text_of(data)
    resolving = [check for check in checks if check.kind.resolves_imports]
    surroundings = resolving[0].surroundings_of(path) if resolving else None
    file = SourceFile(path, text, surroundings)
    criteria = {}
    faults = {}
    for check in checks:
        criterion = check.criterion_for(path)
        if any(criterion.may_fire(script.code) for script in file.scripts_for(criterion)):
            criteria[check.id] = criterion
        if fault := file.fault_for(criterion, check.kind):
            faults[check.id] = fault
    if not criteria:
        return Scan({}, faults)
    return _Job(path, text, surroundings, criteria, faults)


def _scan_of_path(path: str, checks: Sequence[Check], fault: str) -> Scan:
    """Run only the checks that need no content."""
    criteria = {check.id: check.criterion_for(path) for check in checks if not check.kind.needs_content}
    faults = {check.id: fault for check in checks if check.kind.needs_content}
    return _run_job(_Job(path, "", None, criteria, faults))


def _finish(batch: list[Scan | _Job], size: int) -> Iterator[Scan]:
    jobs = [step for step in batch if isinstance(step, _Job)]
    if size > WORTH_SHARING_BYTES and len(jobs) > 1:
        from memobank.base import workers

        results = iter(workers.shared_map(_run_job, jobs, "checking files"))
    else:
        results = map(_run_job, jobs)
    for step in batch:
        yield next(results) if isinstance(step, _Job) else step


def _run_job(job: _Job) -> Scan:
    from memobank.enforce.source_file import SourceFile

    file = SourceFile(job.path, job.text, job.surroundings)
    found = {check_id: file.occurrences(check_id, criterion) for check_id, criterion in job.criteria.items()}
    return Scan(found, job.faults)


class Results:
    """Collects the violations, the exceptions and the files that could not be checked."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.found: list[Violation] = []  # with the reminders
        self.allowed: list[AllowedViolation] = []
        self._rulebook = rulebook
        self._unchecked: dict[tuple[str, str], list[Check]] = {}  # by the path and the reason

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
                violation = check.violation(path, each.line, each.text, each.key, older_copies[each.key])
                self.found.append(violation._replace(excerpt=each.excerpt))

    def add_unchecked(self, check: Check, path: str, reason: str) -> None:
        checks = self._unchecked.setdefault((path, reason), [])
        if check not in checks:
            checks.append(check)

    def finish(self) -> Violations:
        self.found.sort(key=lambda each: (each.check_id, each.path, each.line))
        violations = [each for each in self.found if not each.is_reminder]
        reminders = [each for each in self.found if each.is_reminder]

        unchecked = []
        notes = []
        for (path, reason), checks in sorted(self._unchecked.items()):
            failing = [
                check for check in checks if reason in NOTHING_WAS_READ and self._must_read(check, path)
            ]
            if failing:
                unchecked.append(_unchecked_file(path, reason, failing))
            if others := [check for check in checks if check not in failing]:
                notes.append(_unchecked_file(path, reason, others).note(self._rulebook.registry.shown))
        notes = [*self._rulebook.notes(), *first_notes(notes, "more files could not be checked")]
        return Violations(violations, sorted(self.allowed), notes, reminders, unchecked)

    def _must_read(self, check: Check, path: str) -> bool:
        """Whether an unreadable file fails the check. A huge lock file under `src/**` only gets a note."""
        return not check.reminds and (check.names(path) or self._sources.is_source(path))

    @cached_property
    def _sources(self) -> "SourceRules":
        from memobank.documents.source_code import SourceRules

        return SourceRules(self._rulebook.registry, self._rulebook.cache)


def _unchecked_file(path: str, reason: str, checks: Sequence[Check]) -> UncheckedFile:
    first = checks[0]
    if reason in NOTHING_WAS_READ and first.subject == "files":
        base = first.copy_or_first(path).definition.base
        glob = "!" + globs.escape(paths.relative(path, base))
        reason += f", or exclude it with `{glob}` in the `files` of {first.id}"
        reason += " and the others" if len(checks) > 1 else ""
    return UncheckedFile(path, tuple(check.id for check in checks), reason, first.rule_for(path).path)
