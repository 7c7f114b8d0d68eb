"""The documents that pages may show. Agents get more, but a page or a report may be passed on.

MERGED The whole project at one moment: the facts that several pages share, each found once.

MERGED The documents that drift could not check because of a mistake in them, as validation reports it.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from memobank.audit.coverage import SourceFile, source_files
from memobank.audit.problems import glob_findings
from memobank.base.findings import CheckResult, Finding
from memobank.documents.catalog import Catalog
from memobank.documents.document import IMPORTED, Document
from memobank.drift.judge import Judge
from memobank.drift.verdict import Verdict
from memobank.enforce.check import find_violations
from memobank.git.checkouts import Checkouts
from memobank.git.listing import index_files, untracked_files
from memobank.project import Workspace
from memobank.scope import Scope

NOT_IN_GIT = "it is not in a git repository, so it has no history; run `git init`"
NOT_QUOTED = "its content is not shown, since it is not a tracked file of this project"

GLOBS_KEY = "applies_to"


class ShownCatalog(Catalog):
    """A catalog without the untracked documents that may be private.

    A new page that only waits for `git add` stays. One that git ignores does not, nor a file that is a
    document only because an import or a symlink leads to it.
    """

    def __init__(self, whole: Catalog, checkouts: Checkouts) -> None:
        super().__init__(whole._files, whole._tables, whole._former_paths)
        self.withheld = _private_documents(whole, checkouts)
        self._shown_paths = dict.fromkeys(path for path in whole.paths if path not in self.withheld)

    def __contains__(self, path: str) -> bool:
        return path in self._shown_paths

    @property
    def paths(self) -> Collection[str]:
        return self._shown_paths.keys()

    def _look_up(self, table: str, keys: Iterable[str]) -> list[Document]:
        return [document for document in super()._look_up(table, keys) if document.path in self]


def _private_documents(catalog: Catalog, checkouts: Checkouts) -> set[str]:
    private = set()
    for checkout in checkouts:
        candidates = set(catalog.paths).difference(index_files(checkout.repo))
        untracked = sorted(path for path in candidates if checkouts.holding(path) is checkout)
        private |= checkout.repo.ignored(untracked, even_if_tracked=False)
        for path in untracked:
            if catalog.document(path).source == IMPORTED or len(catalog.names_at(path)) > 1:
                private.add(path)
    return private


class Dashboard:
    def __init__(self, workspace: Workspace) -> None:
        scope = workspace.scope(for_drift=bool(workspace.checkouts))
        self.catalog = ShownCatalog(scope.catalog, scope.snapshot.checkouts)
        self.registry = scope.registry
        self.scope = scope._replace(catalog=self.catalog)
        self.judge = Judge.of(self.scope)

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """The verdict on each live document, by its path."""
        if self.scope.snapshot.checkouts:
            verdicts = self.judge.all_verdicts()
        else:
            own = [document for document in self.catalog.in_force() if not document.shared]
            verdicts = [Verdict(document, unknown=NOT_IN_GIT) for document in own]
        return {verdict.document.path: verdict for verdict in with_mistakes(verdicts, self.scope)}

    @cached_property
    def source_files(self) -> list[SourceFile]:
        return source_files(self.scope)

    @cached_property
    def check_result(self) -> CheckResult:
        """What the checks under rules find in the working tree."""
        return find_violations(self.scope)

    def state_of(self, document: Document) -> str:
        """The state is empty for a document that is not in force, and so cannot drift."""
        verdict = self.verdicts.get(document.path)
        return verdict.state if verdict else ""

    def may_quote(self, path: str) -> bool:
        """Whether a page may show this file's content. A file that git does not track may hold secrets."""
        if not self.registry.slice_of(path) or not self.scope.snapshot.checkouts.holding(path):
            return False
        return path not in self._untracked

    @cached_property
    def _untracked(self) -> set[str]:
        return {path for checkout in self.scope.snapshot.checkouts for path in untracked_files(checkout.repo)}


def unreadable_files(catalog: ShownCatalog) -> list[Finding]:
    """The faults of the files that gave no document, such as a broken header."""
    documents = {*catalog.paths, *catalog.withheld}
    return [fault for fault in catalog.faults if fault.path not in documents]


def with_mistakes(verdicts: list[Verdict], scope: Scope) -> Iterator[Verdict]:
    """Drift sees no change in a document that governs nothing, but that does not make it fresh."""
    problems = scope.catalog.problems
    for verdict in verdicts:
        document = verdict.document
        cause = ""
        if not verdict.broken:  # if its files are gone, drift says so itself
            cause = _why_it_governs_nothing(document, problems.get(document.path, ()), scope)
        if cause:
            yield verdict._replace(unknown=cause)
        elif not document.is_plain or verdict.state != "fresh":  # such as a README among the specs
            yield verdict


def _why_it_governs_nothing(document: Document, problems: Sequence[Finding], scope: Scope) -> str:
    """The cause is empty if the document governs what it was meant to. `applies_to: []` is no mistake."""
    mistakes = _mistakes_in_header(document, problems)
    # Validation tries every glob, which is slow. One file is enough to know that it would find nothing.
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
    globs = document.globs
    return any(globs.matches(path) for prefix in globs.prefixes() for path in scope.files_below(prefix))
