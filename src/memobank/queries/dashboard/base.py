"""The whole project at one moment: the facts that several pages share, each found once."""

from functools import cached_property

from memobank.checks.coverage.source_files import SourceFile, source_files
from memobank.checks.drift.check import judge_everything, judge_of
from memobank.checks.drift.verdict import Verdict
from memobank.checks.restrictions import check as restrictions
from memobank.git.new_text import untracked_files
from memobank.model.document import Document
from memobank.model.finding import CheckResult
from memobank.project import Workspace
from memobank.queries.dashboard.shown_catalog import ShownCatalog
from memobank.queries.dashboard.unchecked import with_mistakes

NOT_IN_GIT = "it is not in a git repository, so it has no history; run `git init`"
NOT_QUOTED = "its content is not shown, since it is not a tracked file of this project"


class Dashboard:
    def __init__(self, workspace: Workspace) -> None:
        scope = workspace.scope(for_drift=bool(workspace.checkouts))
        self.catalog = ShownCatalog(scope.catalog, scope.snapshot.checkouts)
        self.island = scope.island
        self.scope = scope._replace(catalog=self.catalog)
        self.judge = judge_of(self.scope)

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """The verdict on each live document, by its path."""
        if self.scope.snapshot.checkouts:
            verdicts = judge_everything(self.judge)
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
        return restrictions.run(self.scope)

    def state_of(self, document: Document) -> str:
        """The state is empty for a document that is not in force, and so cannot drift."""
        verdict = self.verdicts.get(document.path)
        return verdict.state if verdict else ""

    def may_quote(self, path: str) -> bool:
        """Whether a page may show this file's content. A file that git does not track may hold secrets."""
        if not self.island.slice_of(path) or not self.scope.snapshot.checkouts.holding(path):
            return False
        return path not in self._untracked

    @cached_property
    def _untracked(self) -> set[str]:
        return {path for checkout in self.scope.snapshot.checkouts for path in untracked_files(checkout.repo)}
