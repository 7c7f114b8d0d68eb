"""All the checks of a project, and the files that each covers."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.findings import AllowedViolation, Violation, WrittenRule
from memobank.base.generated import has_export_name
from memobank.base.globs import Globs
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document
from memobank.documents.roles import LOOSE, role_of
from memobank.drift.locks import LOCK_FOLDER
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


class Definition(NamedTuple):
    """A check as one document defines it. It is valid, and has been seen to fire."""

    id: str
    kind: str  # its key, such as `forbid`
    subject: Subject
    criterion: Criterion
    files: Globs | None  # narrows the document's globs
    base: str  # the folder where its paths start
    digest: str  # the same for identical copies
    line: int  # of its block
    rule: WrittenRule
    reminds: bool  # its level is `remind`: a match is a reminder, and not a violation


class BadCheck(NamedTuple):
    """A check that does not run."""

    id: str  # empty if it has none
    line: int  # of its block
    code: str
    error_line: int
    reason: str  # the cause and the fix

    @property
    def name(self) -> str:
        return f"the check {self.id}" if self.id else "a check"


class Copy(NamedTuple):
    """A check in one of the documents that hold it."""

    document: Document
    definition: Definition

    def covers(self, path: str) -> bool:
        if self.definition.subject == "named file":
            return self.selects(path)
        return self.definition.subject != "command" and self.selects(path) and self.document.governs(path)

    def selects(self, path: str) -> bool:
        """Whether a file fits the check's language and `files`, whatever the document's globs say."""
        if self.document.shared and not paths.is_within(path, self.definition.base):
            return False  # another copy stands for that slice
        criterion = self.definition.criterion
        if self.definition.subject != "change" and not cast(TextCriterion, criterion).reads(path):
            return False
        files = self.definition.files
        if files is None:
            return True
        if files.includes:
            return files.matches(path)
        return not any(pattern.matches(path) for pattern in files.excludes)


class Check:
    """One check. If several documents hold identical copies, it covers the files of all of them."""

    def __init__(self, first: Copy) -> None:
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

    def path_violations(self, governed: Sequence[FileChange], changes_to: ChangesTo) -> dict[str, str]:
        """Each copy judges its own files: two packages may each have a changelog."""
        found = {}
        for copy in self.copies:
            own = [file for file in governed if self.copy_for(file.path) is copy]
            found.update(cast(ChangeCriterion, copy.definition.criterion).violations(own, changes_to))
        return found

    def rule_for(self, path: str) -> WrittenRule:
        return (self.copy_for(path) or self.first).definition.rule

    def criterion_for(self, path: str) -> TextCriterion:
        """A path in a check starts at its own document's folder, so copies can differ in that."""
        copy = self.copy_for(path) if len(self.copies) > 1 else None
        return cast(TextCriterion, (copy or self.first).definition.criterion)

    def violation(self, path: str, line: int, text: str, key: str = "", older_copies: int = 0) -> Violation:
        rule = self.rule_for(path)
        return Violation(self.id, rule, path, line, text, key, older_copies, self.kind.advice, self.reminds)

    def exception(self, path: str, line: int, reason: str) -> AllowedViolation:
        return AllowedViolation(self.id, path, line, reason, self.rule_for(path).path)


class Fault(NamedTuple):
    """A check that does not run, in its document."""

    document: Document
    check: BadCheck
    rival: str = ""  # the path of the document whose check has the same id


class Rulebook:
    """The checks of the documents in force. Those of drafts run only `with_drafts`."""

    def __init__(self, catalog: Catalog, cache: Cache, *, with_drafts: bool = False) -> None:
        self.catalog = catalog
        self.registry = catalog.registry
        self.faults: list[Fault] = []
        self._by_id: dict[str, Check] = {}

        for document in sorted(catalog.with_checks(), key=_precedence):
            if document.status != "draft" or with_drafts:
                self._add_document(document, cache)
        self.checks = list(self._by_id.values())

    def with_id(self, id: str) -> Check | None:
        return self._by_id.get(id)

    def of_subject(self, *subjects: Subject) -> list[Check]:
        return [check for check in self.checks if check.subject in subjects]

    def covering(self, path: str, *subjects: Subject) -> list[Check]:
        if self.is_exempt(path):
            return []
        return [each for each in self.checks if each.subject in subjects and each.copy_for(path)]

    def is_exempt(self, path: str) -> bool:
        """No check judges a shared slice, or a document, its lock or its export.

        A deleted document is known by its place.
        """
        document = self.catalog.document(path) if path in self.catalog else None
        is_page = document and not document.parts and not document.is_ordinary_file
        if is_page or f"/{LOCK_FOLDER}/" in path or self.registry.is_shared(path):
            return True
        if not path.lower().endswith((".md", ".mdc")):
            return False
        role = role_of(path, self.registry)
        return has_export_name(path) or (
            role is not None and role.source != LOOSE and not role.is_ordinary_file
        )

    def places(self) -> set[tuple[str, int]]:
        """Give the document and the line of each block whose check runs."""
        places: set[tuple[str, int]] = set()
        for check in self.checks:
            places.update((copy.document.path, copy.definition.line) for copy in check.copies)
        return places

    def notes(self) -> list[str]:
        notes = []
        for problem in self.catalog.unreadable_with_checks():
            notes.append(f"the checks of {self.registry.shown(problem.path)} were not run: {problem.message}")
        for fault in self.faults:
            place = f"{self.registry.shown(fault.document.path)}:{fault.check.error_line}"
            notes.append(f"{fault.check.name} ({place}) was not run: {fault.check.reason}")
        return notes

    def _add_document(self, document: Document, cache: Cache) -> None:
        for definition in cache.call(_read_checks, DocumentText(document, self.catalog), about=document.path):
            if isinstance(definition, BadCheck):
                self.faults.append(Fault(document, definition))
            elif definition.id not in self._by_id:
                self._by_id[definition.id] = Check(Copy(document, definition))
            else:
                self._add_copy(Copy(document, definition), self._by_id[definition.id])

    def _add_copy(self, copy: Copy, check: Check) -> None:
        first = check.first
        if copy.definition.digest == first.definition.digest:
            check.copies.append(copy)
            return
        if copy.document.shared != first.document.shared:
            return  # the project's own check wins
        place = f"{self.registry.shown(first.document.path)}:{first.definition.line}"
        reason = f"a different check at {place} has the same id; rename one, or make them identical"
        line = copy.definition.line
        bad = BadCheck(check.id, line, "invalid-check", line, reason)
        self.faults.append(Fault(copy.document, bad, rival=first.document.path))


def _precedence(document: Document) -> tuple[bool, bool, bool, str]:
    """Of two checks with one id, the first in this order runs."""
    return document.status == "draft", document.shared, document.is_rule_file, document.path


def _read_checks(text: DocumentText) -> tuple[Definition | BadCheck, ...]:
    """With a warm cache this is never called, and neither YAML nor Markdown is parsed."""
    from memobank.enforce.definition import read_checks

    return read_checks(text)
