"""All the checks of a project, and the files that each covers."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.findings import AllowedViolation, Violation, WrittenRule
from memobank.base.generated import has_export_name
from memobank.base.globs import Globs
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document
from memobank.documents.roles import LOCK_FOLDER, LOOSE, role_of
from memobank.enforce.kinds import (
    KINDS,
    ChangeCriterion,
    ChangesTo,
    CommandCriterion,
    Criterion,
    Kind,
    NamedFileCriterion,
    Subject,
    TextCriterion,
)
from memobank.git.listing import FileChange

if TYPE_CHECKING:
    from memobank.enforce.source_file import Surroundings, SurroundingsFinder

LOST_ITS_RULE = "check-lost-its-rule"
NO_RULE = WrittenRule("", "", 0, "")
NO_SCOPE = "its document governs no file, so it cannot run; give the document globs"


class Start(NamedTuple):
    slice_root: str
    base: str  # the folder where the check's paths start


class Written(NamedTuple):
    """A check as a block or an entry has it, with what we need to know of its document."""

    values: dict[str, Any]
    key_lines: dict[str, int]
    globs: Globs  # the document's; `files` narrows them
    bare_names_anywhere: bool  # whether `*.py` matches in any folder, as it does in rule files
    start: Start


class Definition(NamedTuple):
    """A check as one document defines it. It is valid, and has been seen to fire."""

    id: str
    kind: str  # its key, such as `forbid`
    subject: Subject
    criterion: Criterion
    files: Globs | None  # narrows the document's globs
    base: str  # the folder where its paths start
    digest: str  # the same for identical copies
    reminds: bool  # its level is `remind`: a match is a reminder, and not a violation
    script_hosts: tuple[str, ...]  # the endings of the other files in which it looks for scripts
    written: str  # its keys and values, as JSON
    has_language: bool
    # Where the check is written. This is filled in last, so a check that only moves is not proved again.
    path: str = ""  # of the document with its block, or of its checks file
    line: int = 0  # of its block or its entry
    rule: WrittenRule = NO_RULE


class BadCheck(NamedTuple):
    """A check that does not run."""

    id: str  # empty if it has none
    path: str  # of the document with its block, or of its checks file
    line: int  # of its block or its entry
    code: str
    error_line: int
    reason: str  # the cause and the fix
    rule: WrittenRule = NO_RULE
    is_skip: bool = False

    @property
    def name(self) -> str:
        return name_of(self.id, self.is_skip)


def name_of(id: str, is_skip: bool) -> str:
    """Name a block or an entry in a message."""
    noun = "skip" if is_skip else "check"
    return f"the {noun} {id}" if id else f"a {noun}"


def belongs_to(check: Definition | BadCheck, line: int, fingerprint: str) -> bool:
    """Whether a check is for this rule. A block is for the rule above it, an entry for all its copies."""
    is_entry = check.path != check.rule.path
    return check.rule.fingerprint == fingerprint and (is_entry or check.rule.line == line)


class Copy(NamedTuple):
    """A check in one of the documents that hold it."""

    document: Document  # if it governs nothing, it gets the `files` of the check's entry as its globs
    definition: Definition

    def covers(self, path: str) -> bool:
        if self.definition.subject == "named file":
            return self.selects(path)
        return self.definition.subject != "command" and self.selects(path) and self.document.governs(path)

    def selects(self, path: str) -> bool:
        """Whether a file fits the check's language and `files`, whatever the document's globs say."""
        if self.document.shared and not paths.is_within(path, self.definition.base):
            return False  # a shared check has one copy for each slice
        criterion = self.definition.criterion
        is_read = self.definition.subject in ("change", "work") or cast(TextCriterion, criterion).reads(path)
        if not is_read and paths.extension(path) not in self.definition.script_hosts:
            return False
        files = self.definition.files
        if files is None:
            return True
        if files.includes:
            return files.matches(path)
        return not any(pattern.matches(path) for pattern in files.excludes)


class Check:
    """One check. If several documents hold identical copies, it covers the files of all of them."""

    def __init__(self, first: Copy, rulebook: "Rulebook") -> None:
        self._rulebook = rulebook
        self.id = first.definition.id
        self.first = first
        self.copies = [first]
        self.kind: Kind = KINDS[first.definition.kind]
        self.subject = self.kind.subject
        self.reminds = first.definition.reminds

    @property
    def is_draft(self) -> bool:
        return self.first.document.status == "draft"

    @property
    def version(self) -> object:
        """All that decides what the check finds in a file."""
        return [
            (copy.definition.criterion, copy.definition.files, copy.document.globs) for copy in self.copies
        ]

    @property
    def command_expression(self) -> str:
        return cast(CommandCriterion, self.first.definition.criterion).expression

    @property
    def named_as_written(self) -> str:
        return cast(NamedFileCriterion, self.first.definition.criterion).written

    @property
    def named_files(self) -> list[str]:
        if self.subject != "named file":
            return []
        return sorted({cast(NamedFileCriterion, copy.definition.criterion).path for copy in self.copies})

    def copy_for(self, path: str) -> Copy | None:
        """Find the copy that covers a file."""
        for copy in self.copies:
            if copy.covers(path):
                return copy
        return None

    def copy_or_first(self, path: str) -> Copy:
        return self.copy_for(path) or self.first

    def path_violations(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """Each copy judges its own files: two packages may each have a changelog."""
        found = {}
        for copy in self.copies:
            own = [file for file in governed if self.copy_for(file.path) is copy]
            found.update(cast(ChangeCriterion, copy.definition.criterion).violations(own, changes_to))
        return found

    def names(self, path: str) -> bool:
        """Whether the check singles a file out, as `language` or `*.py` does, and `src/**` does not."""
        _, definition = self.copy_or_first(path)
        if definition.has_language or self.subject == "named file":
            return True
        return definition.files is not None and definition.files.spells_out(path)

    def rule_for(self, path: str) -> WrittenRule:
        return self.copy_or_first(path).definition.rule

    def criterion_for(self, path: str) -> TextCriterion:
        """Copies can have different criteria, since the paths in each start at its own document's folder."""
        copy = self.copy_or_first(path) if len(self.copies) > 1 else self.first
        return cast(TextCriterion, copy.definition.criterion)

    def surroundings_of(self, path: str) -> "Surroundings":
        """Only a kind that resolves imports needs them. Nothing else outside a file affects a scan."""
        document, definition = self.copy_or_first(path)
        return self._rulebook.surroundings.of(path, definition.base if document.shared else document.bases[0])

    def violation(self, path: str, line: int, text: str, key: str = "", older_copies: int = 0) -> Violation:
        rule = self.rule_for(path)
        return Violation(self.id, rule, path, line, text, key, older_copies, self.kind.advice, self.reminds)

    def exception(self, path: str, line: int, reason: str) -> AllowedViolation:
        return AllowedViolation(self.id, path, line, reason, self.rule_for(path).path)


class Fault(NamedTuple):
    """A check that does not run, in its document."""

    document: Document
    check: BadCheck
    rival: str = ""  # the file in which another check has the same id


class Rulebook:
    """The checks of the documents in force. Those of drafts run only `with_drafts`."""

    def __init__(self, catalog: Catalog, cache: Cache, *, with_drafts: bool = False) -> None:
        self.catalog = catalog
        self.cache = cache
        self.registry = catalog.registry
        self.faults: list[Fault] = []
        self._by_id: dict[str, Check] = {}

        found: list[Copy | Fault] = []
        for document in catalog.with_checks():
            if document.status != "draft" or with_drafts:
                found += _blocks_of(document, catalog, cache)
        if catalog.has_checks_files:
            found += catalog.derived(_read_entries)

        for each in sorted(found, key=self._precedence):
            if each.document.status != "draft" or with_drafts:
                self._add(each)
        self.checks = list(self._by_id.values())

    def with_id(self, id: str) -> Check | None:
        return self._by_id.get(id)

    def only(self, ids: Collection[str]) -> "Rulebook":
        """Drop all the other checks, and the faults."""
        self.checks = [check for check in self.checks if check.id in ids]
        self.faults = []
        return self

    def of_subject(self, *subjects: Subject) -> list[Check]:
        return [check for check in self.checks if check.subject in subjects]

    def covering(self, path: str, *subjects: Subject) -> list[Check]:
        if self.is_exempt(path):
            return []
        return [each for each in self.checks if each.subject in subjects and each.copy_for(path)]

    def is_exempt(self, path: str) -> bool:
        """No check judges a shared slice, a checks file, or a document, its lock or its export.

        A deleted document is known by its place.
        """
        document = self.catalog.document(path) if path in self.catalog else None
        is_page = document and not document.parts and not document.is_ordinary_file
        if is_page or f"/{LOCK_FOLDER}/" in path or self.registry.is_shared(path):
            return True
        if not path.lower().endswith((".md", ".mdc")):
            return self.catalog.is_checks_file(path)
        role = role_of(path, self.registry)
        return has_export_name(path) or (
            role is not None and role.source != LOOSE and not role.is_ordinary_file
        )

    def by_rule(self) -> dict[tuple[str, str], list[Definition]]:
        """List the checks that run, by the document and the fingerprint of their rule."""
        found: dict[tuple[str, str], list[Definition]] = {}
        for check in self.checks:
            for _, definition in check.copies:
                found.setdefault((definition.rule.path, definition.rule.fingerprint), []).append(definition)
        return found

    def settled(self, idle_ids: set[str]) -> set[str]:
        """Give the fingerprints of the rules that have a skip, or a check that runs and is not idle."""
        working = [check for check in self.checks if check.id not in idle_ids]
        checked = {copy.definition.rule.fingerprint for check in working for copy in check.copies}
        return (self.skipped() | checked) - {""}

    def skipped(self) -> set[str]:
        """Give the fingerprints of the rules that have a skip."""
        from memobank.documents.rules.ties import ties_of

        skips = [tie for tie in ties_of(self.catalog) if tie.entry.is_skip and not tie.entry.fault]
        return {tie.place.fingerprint for tie in skips if tie.place} - {""}

    def notes(self) -> list[str]:
        notes = []
        for problem in self.catalog.unreadable_with_checks():
            notes.append(f"the checks of {self.registry.shown(problem.path)} were not run: {problem.message}")
        for fault in self.faults:
            place = f"{self.registry.shown(fault.check.path)}:{fault.check.error_line}"
            if not fault.check.is_skip:
                notes.append(f"{fault.check.name} ({place}) was not run: {fault.check.reason}")
        return notes

    @cached_property
    def surroundings(self) -> "SurroundingsFinder":
        from memobank.enforce.source_file import SurroundingsFinder

        return SurroundingsFinder()

    def _precedence(self, found: Copy | Fault) -> tuple[bool, bool, bool, bool, str]:
        """Of two checks with one id, the first in this order runs. Entries keep the order of their file."""
        document, written = found[:2]
        is_entry = written.path != document.path or document.path not in self.catalog
        is_shared = self.registry.is_shared(written.path)
        return (
            document.status == "draft",
            is_shared,
            is_entry,
            is_entry or document.is_rule_file,
            written.path,
        )

    def _add(self, found: Copy | Fault) -> None:
        if isinstance(found, Fault):
            self.faults.append(found)
        elif found.definition.id in self._by_id:
            self._add_copy(found, self._by_id[found.definition.id])
        else:
            self._by_id[found.definition.id] = Check(found, self)

    def _add_copy(self, copy: Copy, check: Check) -> None:
        first = check.first
        if copy.definition.digest == first.definition.digest:
            check.copies.append(copy)
            return
        if self.registry.is_shared(copy.definition.path) != self.registry.is_shared(first.definition.path):
            return  # the project's own check wins
        place = f"{self.registry.shown(first.definition.path)}:{first.definition.line}"
        reason = f"a different check at {place} has the same id; rename one, or make them identical"
        own = copy.definition
        bad = BadCheck(own.id, own.path, own.line, "invalid-check", own.line, reason, own.rule)
        if not any((each.check.path, each.check.line) == (own.path, own.line) for each in self.faults):
            self.faults.append(Fault(copy.document, bad, rival=first.definition.path))


def _blocks_of(document: Document, catalog: Catalog, cache: Cache) -> list[Copy | Fault]:
    checks = cache.call(_read_checks, DocumentText(document, catalog), about=document.path)
    return [Fault(document, each) if isinstance(each, BadCheck) else Copy(document, each) for each in checks]


def _read_entries(catalog: Catalog) -> list[Copy | Fault]:
    from memobank.enforce.entries import read_entries

    return read_entries(catalog)


def _read_checks(text: DocumentText) -> tuple[Definition | BadCheck, ...]:
    """With a warm cache this is never called, and neither YAML nor Markdown is parsed."""
    from memobank.enforce.definition import read_checks

    return read_checks(text)
