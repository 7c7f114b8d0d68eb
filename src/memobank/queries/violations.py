"""The JSON shapes of violations, and the two queries that run checks outside `check`."""

from memobank.checks.modes import unversioned_slice_notes
from memobank.checks.restrictions.covered_files import CoveredFiles
from memobank.checks.restrictions.new_violations import judge_change
from memobank.checks.restrictions.rulebook import Rulebook
from memobank.checks.restrictions.whole_tree import judge_tree
from memobank.git.change import working_tree_change
from memobank.model.replies import ChangesReply, CheckRow, ChecksReply
from memobank.project import Workspace
from memobank.queries.missing_files import hint_about_files
from memobank.queries.replies import with_gaps
from memobank.queries.reports import allowed_rows, violation_rows

NOT_RUN_BECAUSE = {
    "change": "it judges a change, such as a commit",
    "command": "it judges an agent's shell commands",
}


def check_changes(workspace: Workspace) -> ChangesReply:
    """Find the violations that the working tree has and HEAD does not."""
    scope = workspace.scope()
    rulebook = Rulebook(scope.catalog, scope.cache)
    reply = ChangesReply(violations=[], allowed=[], notes=rulebook.notes(), checks=0, partial=False)
    if rulebook.checks:
        change = working_tree_change(scope.snapshot.checkouts)
        found, allowed, notes = judge_change(rulebook, change, workspace.files)
        reply["violations"] = violation_rows(found, scope.island.shown)
        reply["allowed"] = allowed_rows(allowed, scope.island.shown)
        reply["notes"] = [*notes, *unversioned_slice_notes(scope.island)]
        reply["checks"] = len(rulebook.of_subject("files", "named file", "change"))
    hint = hint_about_files(workspace)
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, scope.catalog)


def run_every_check(workspace: Workspace) -> ChecksReply:
    """Show what each check finds in the working tree. Those of drafts run too."""
    scope = workspace.scope()
    shown = scope.island.shown
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    covered = CoveredFiles(rulebook, scope, workspace.files)
    found, allowed, notes = judge_tree(covered, scope)

    rows = []
    for check in rulebook.checks:
        document, definition = check.first
        row = CheckRow(
            id=definition.id,
            kind=definition.kind,
            document=document.id,
            path=shown(document.path),
            line=definition.rule.line,
            rule=definition.rule.text,
            files=len(covered.of(check)),
        )
        if check.is_draft:
            row["status"] = "draft"
        if check.subject in NOT_RUN_BECAUSE:
            row["not_run"] = NOT_RUN_BECAUSE[check.subject]
        rows.append(row)

    reply = ChecksReply(
        checks=rows,
        violations=violation_rows(found, shown),
        allowed=allowed_rows(allowed, shown),
        notes=notes,
        partial=False,
    )
    hint = hint_about_files(workspace)
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, scope.catalog)
