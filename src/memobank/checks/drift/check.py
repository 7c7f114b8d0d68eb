"""The drift check."""

from contextlib import ExitStack

from memobank.checks.base import Scope
from memobank.checks.drift.blind_spots import blind_spot_notes
from memobank.checks.drift.findings import finding_of
from memobank.checks.drift.judge import Judge
from memobank.checks.drift.lock_files import LocksInGit, LocksOnDisk
from memobank.checks.drift.verdict import Verdict, worst_first
from memobank.model.finding import CheckResult


def run(scope: Scope) -> CheckResult:
    judge = judge_of(scope)
    if scope.is_everything:
        verdicts = judge_everything(judge, with_touches=True)
        examined = len(verdicts)
    else:
        from memobank.checks.drift import this_change

        examined, verdicts = this_change.judge_change(scope.change, judge)
        verdicts = [judge.with_touches(verdict) for verdict in verdicts]

    findings = []
    for verdict in worst_first(verdicts):
        finding = finding_of(verdict, judge)
        if scope.mode == "staged":
            finding = finding._replace(is_news=this_change.is_news(verdict, scope.change, judge))
        findings.append(finding)

    notes = [*scope.notes, *blind_spot_notes(scope)]
    return CheckResult(findings, examined, notes, fails_strictly=bool(findings))


def judge_of(scope: Scope) -> Judge:
    """A judge of the files and locks that are in scope."""
    if scope.is_everything:
        # Git may ignore a lock, so the snapshot of the working tree would not have it.
        return Judge(scope.catalog, scope.snapshot, LocksOnDisk(scope.snapshot.checkouts), scope.cache)
    return Judge(scope.catalog, scope.snapshot, LocksInGit(scope.snapshot), scope.cache)


def judge_everything(judge: Judge, *, with_touches: bool = False) -> list[Verdict]:
    """Give a verdict on every document that is in force, except the shared ones."""
    documents = [document for document in judge.catalog.in_force() if not document.shared]
    with ExitStack() as stack:
        for checkout in judge.snapshot.checkouts:
            stack.enter_context(checkout.history.remembering_newest())
        return judge.verdicts(documents, with_touches=with_touches)
