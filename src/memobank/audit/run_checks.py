"""Running the rules' checks outside `check`: for the tool `check_changes`, and for `rules --run`."""

from memobank.audit.replies import allowed_rows, violation_rows
from memobank.base.replies import ChangesReply, CheckRow, ChecksReply
from memobank.context.replies import hint_about_files, with_gaps
from memobank.enforce.new_violations import judge_change
from memobank.enforce.rulebook import Rulebook
from memobank.enforce.whole_tree import CoveredFiles, judge_tree
from memobank.git.change import working_tree_change
from memobank.project import Workspace
from memobank.scope import unversioned_slice_notes

NOT_RUN_BECAUSE = {
    "change": "it judges a change, such as a commit",
    "command": "it judges an agent's shell commands",
    "work": "it judges an agent's work when it stops",
}


def check_changes(workspace: Workspace) -> ChangesReply:
    """Find the violations that the working tree has and HEAD does not."""
    scope = workspace.scope()
    rulebook = Rulebook(scope.catalog, scope.cache)
    reply = ChangesReply(
        violations=[], reminders=[], allowed=[], notes=rulebook.notes(), checks=0, partial=False
    )
    if rulebook.checks:
        change = working_tree_change(scope.snapshot.checkouts)
        found, allowed, notes, reminders = judge_change(rulebook, change, workspace.files, for_agent=True)
        reply["violations"] = violation_rows(found, scope.registry.shown)
        reply["reminders"] = violation_rows(reminders, scope.registry.shown)
        reply["allowed"] = allowed_rows(allowed, scope.registry.shown)
        reply["notes"] = [*notes, *unversioned_slice_notes(scope.registry)]
        reply["checks"] = len(rulebook.of_subject("files", "named file", "change"))
    hint = hint_about_files(workspace)
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, scope.catalog)


def run_every_check(workspace: Workspace) -> ChecksReply:
    """Show what each check finds in the working tree. Those of drafts run too."""
    scope = workspace.scope()
    shown = scope.registry.shown
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    covered = CoveredFiles(rulebook, scope, workspace.files)
    found, allowed, notes, reminders = judge_tree(covered, scope)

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
        if check.reminds:
            row["level"] = "remind"
        if check.is_draft:
            row["status"] = "draft"
        if check.subject in NOT_RUN_BECAUSE:
            row["not_run"] = NOT_RUN_BECAUSE[check.subject]
        rows.append(row)

    reply = ChecksReply(
        checks=rows,
        violations=violation_rows(found, shown),
        reminders=violation_rows(reminders, shown),
        allowed=allowed_rows(allowed, shown),
        notes=notes,
        partial=False,
    )
    hint = hint_about_files(workspace)
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, scope.catalog)
