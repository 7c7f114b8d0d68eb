"""Running checks over the text of files, and collecting what they find."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memobank.base.findings import AllowedViolation, Violation, Violations
from memobank.base.generated import is_report
from memobank.enforce.kinds import TextCriterion
from memobank.enforce.occurrences import Occurrence, occurrences_of
from memobank.enforce.rulebook import Check, Rulebook
from memobank.git.change import LARGEST_FILE
from memobank.languages.patterns.imports import python_package_of
from memobank.languages.patterns.syntaxes import Code, has_syntax, is_written_in

SNIFFED_BYTES = 8000  # as git does
# Parsing less than this takes no longer than starting another process.
WORTH_SHARING_BYTES = 1024 * 1024
BATCH_BYTES = 24 * 1024 * 1024

FILES_NAMED_IN_NOTES = 20

TOO_LARGE = "it is over 2 MiB; leave it out with `files`"
NOT_UTF8 = "it is not UTF-8; save it as UTF-8"
UNREADABLE = "its content is out of reach; make the file readable, or fetch it in a partial clone"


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

    def fault_for(self, check: Check) -> str:
        return self.fault if check.kind.needs_content else ""


class _Job(NamedTuple):
    """A file that has to be parsed. It is plain data, so that another process can take it."""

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
        return _scan_of_path(version, UNREADABLE)
    skipped = _skipped(path, data)
    if skipped is not None:
        return _scan_of_path(version, skipped.fault)

    code = Code(path, text_of(data))
    criteria = {}
    for check in checks:
        criterion = check.criterion_for(path)
        if criterion.may_fire(code):
            criteria[check.id] = criterion
    if not criteria:
        return Scan({})
    return _Job(path, code.text, package_of(path, checks), criteria)


def _scan_of_path(version: Version, fault: str) -> Scan:
    """Run only the checks that need no content."""
    path, _, checks = version
    criteria = {check.id: check.criterion_for(path) for check in checks if not check.kind.needs_content}
    return _run_job(_Job(path, "", "", criteria))._replace(fault=fault)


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
    code = Code(job.path, job.text, job.package)
    found = {}
    for check_id, criterion in job.criteria.items():
        found[check_id] = occurrences_of(check_id, criterion.hits(code), code)
    return Scan(found)


class Results:
    """Collects the violations, the exceptions and the files that could not be checked."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.found: list[Violation] = []  # with the reminders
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
        violations = [each for each in self.found if not each.is_reminder]
        reminders = [each for each in self.found if each.is_reminder]
        notes = [*self._rulebook.notes(), *self._notes()]
        return Violations(violations, sorted(self.allowed), notes, reminders)

    def _notes(self) -> list[str]:
        notes = []
        for path, (reason, ids) in sorted(self._unchecked.items())[:FILES_NAMED_IN_NOTES]:
            notes.append(
                f"{self._rulebook.registry.shown(path)} was not checked for {', '.join(ids)}: {reason}"
            )
        if len(self._unchecked) > FILES_NAMED_IN_NOTES:
            notes.append(f"{len(self._unchecked) - FILES_NAMED_IN_NOTES:,} more files could not be checked")
        return notes
