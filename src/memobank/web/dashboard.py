"""The facts that several pages share, such as each document's freshness. Each is worked out once."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from memobank.audit.coverage import SourceFile, source_files
from memobank.audit.owners import owners_of
from memobank.audit.problems import glob_findings
from memobank.base.findings import CheckResult, Finding, UncheckedFile, Violation
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Document
from memobank.drift.judge import Judge
from memobank.drift.verdict import Verdict
from memobank.enforce.check import find_violations
from memobank.git.listing import untracked_files
from memobank.project import Workspace
from memobank.scope import Scope
from memobank.web.folders import Folders
from memobank.web.project_files import ProjectFiles

NOT_IN_GIT = "it is not in a git repository, so it has no history; run `git init`"
NOT_QUOTED = "its content is not shown, since it is not a tracked file of this project"

GLOBS_KEY = "applies_to"
NOT_LOADED_AS_MEANT = "vendor-mismatch"


class CodeLine(NamedTuple):
    """A line of code that breaks a rule."""

    path: str
    line: int
    text: str | None  # what matched, or an exception's reason; None if the file may not be quoted


class Dashboard:
    def __init__(self, workspace: Workspace) -> None:
        scope = workspace.scope(for_drift=bool(workspace.checkouts))
        self.files = ProjectFiles(workspace)
        self.catalog = self.files.catalog
        self.registry = scope.registry
        self.scope = scope._replace(catalog=self.catalog)
        self.judge = Judge.of(self.scope)
        self.folders = Folders(self.scope)

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """The verdict on each document that governs a file or has a finding, by its path."""
        if self.scope.snapshot.checkouts:
            verdicts = self.judge.all_verdicts()
        else:
            own = [document for document in self.catalog.in_force() if document.can_drift]
            verdicts = [Verdict(document, unknown=NOT_IN_GIT) for document in own]
        return {verdict.document.path: verdict for verdict in _with_mistakes(verdicts, self.scope)}

    @cached_property
    def source_files(self) -> list[SourceFile]:
        return source_files(self.scope)

    @property
    def check_notes(self) -> list[str]:
        facts = [finding.facts for finding in self.check_result.findings]
        unchecked = [each.note(self.registry.shown) for each in facts if isinstance(each, UncheckedFile)]
        return [*unchecked, *self.check_result.notes]

    @cached_property
    def check_result(self) -> CheckResult:
        """What the checks under rules find in the working tree."""
        return find_violations(self.scope)

    @property
    def violations(self) -> list[Violation]:
        found = [finding.facts for finding in self.check_result.findings]
        return [violation for violation in found if isinstance(violation, Violation)]

    @property
    def unreadable_files(self) -> list[Finding]:
        """Why agents get no rules from some files, such as a broken header or a wrong ending."""
        documents = {*self.catalog.paths, *self.catalog.withheld}
        found = [fault for fault in self.catalog.faults if fault.path not in documents]
        for path, problems in sorted(self.catalog.problems.items()):
            if path not in self.verdicts and path not in self.catalog.withheld:
                found += [problem for problem in problems if problem.code == NOT_LOADED_AS_MEANT]
        return found

    @property
    def faults(self) -> list[Finding]:
        """The problems with documents that may keep some of their rules off a page."""
        return sorted({*self.catalog.faults, *self.unreadable_files})

    def state_of(self, document: Document) -> str:
        """The state is empty for a document that governs nothing and has no finding."""
        verdict = self.verdicts.get(document.path)
        return verdict.state if verdict else ""

    def owners_of(self, path: str) -> list[str]:
        """List a document's owners one by one. `@ann @bob` are two, and `Ann Lee` is one."""
        owner = self._owners.get(path, "")
        if all("@" in word for word in owner.split()):
            return owner.split()
        if path in self.catalog:
            written = self.catalog.content(self.catalog.document(path)).frontmatter.get("owner")
            if isinstance(written, list):
                return [str(name) for name in written]
        return [" ".join(owner.split())]

    def may_quote(self, path: str) -> bool:
        """Whether a page may show this file's content. A file that git does not track may hold secrets."""
        if not self.registry.slice_of(path) or not self.scope.snapshot.checkouts.holding(path):
            return False
        return path not in self._untracked

    def code_line(self, path: str, line: int, text: str) -> CodeLine:
        return CodeLine(path, line, text if self.may_quote(path) else None)

    @cached_property
    def _owners(self) -> dict[str, str]:
        return owners_of(list({*self.catalog.paths, *self.catalog.problems}), self.scope)

    @cached_property
    def _untracked(self) -> set[str]:
        return {path for checkout in self.scope.snapshot.checkouts for path in untracked_files(checkout.repo)}


def _with_mistakes(verdicts: list[Verdict], scope: Scope) -> Iterator[Verdict]:
    """Mark a document as unknown if a mistake makes it govern nothing. Drift alone would call it fresh."""
    problems = scope.catalog.problems
    for verdict in verdicts:
        document = verdict.document
        own_problems = problems.get(document.path, ())
        cause = next((each.message for each in own_problems if each.code == NOT_LOADED_AS_MEANT), "")
        if not cause and not verdict.broken:  # if its files are gone, drift says so itself
            cause = _why_it_governs_nothing(document, own_problems, scope)
        if cause:
            yield verdict._replace(unknown=cause)
        elif verdict.state != "fresh" or _governs_a_file(document, scope):
            yield verdict


def _why_it_governs_nothing(document: Document, problems: Sequence[Finding], scope: Scope) -> str:
    """The cause is empty if the document governs what it was meant to. `applies_to: []` is no mistake."""
    mistakes = _mistakes_in_header(document, problems)
    # `glob_findings` is slow, and cannot report "no-matching-file" if the document governs even one file.
    if not document.governs_citations and not _governs_a_file(document, scope):
        mistakes += [each for each in glob_findings(document, scope) if each.code == "no-matching-file"]

    mistakes.sort(key=lambda mistake: mistake.code != "near-miss-key")  # a typing error explains the rest
    return mistakes[0].message if mistakes else ""


def _mistakes_in_header(document: Document, problems: Sequence[Finding]) -> list[Finding]:
    mistakes = []
    for problem in problems:
        is_about_globs = GLOBS_KEY in problem.header_keys
        loses_globs = problem.level == "error" or not document.globs.includes
        if is_about_globs and loses_globs and problem.code != "lenient-header":
            mistakes.append(problem)
    return mistakes


def _governs_a_file(document: Document, scope: Scope) -> bool:
    prefixes = document.globs.prefixes()
    if document.governs_citations:
        return any(map(os.path.isfile, prefixes))
    return any(document.governs(path) for prefix in prefixes for path in scope.files_below(prefix))
