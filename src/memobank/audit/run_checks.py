"""Running the rules' checks outside `memobank check`: for the tool `check_changes`, and for `rules --run`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from memobank.audit.replies import allowed_rows, violation_rows
from memobank.base.errors import require_at_least, require_one_of
from memobank.base.replies import (
    ChangesReply,
    CheckHistoryRow,
    CheckRow,
    ChecksHistory,
    ChecksReply,
    PastMatchRow,
)
from memobank.context.replies import hint_about_files, with_gaps
from memobank.enforce.new_violations import judge_change
from memobank.enforce.replay import Replay, replay
from memobank.enforce.rulebook import Rulebook
from memobank.enforce.scanning import judges
from memobank.enforce.whole_tree import CoveredFiles, judge_tree
from memobank.git.change import working_tree_change
from memobank.project import Workspace
from memobank.scope import require_git, unversioned_slice_notes

R = TypeVar("R", ChangesReply, ChecksReply)

MOST_EXAMPLES = 5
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
        judged = judge_change(rulebook, change, workspace.files, for_agent=True)
        reply["violations"] = violation_rows(judged.found, scope.registry.shown)
        reply["reminders"] = violation_rows(judged.reminders, scope.registry.shown)
        reply["allowed"] = allowed_rows(judged.allowed, scope.registry.shown)
        reply["notes"] = [*judged.all_notes(scope.registry.shown), *unversioned_slice_notes(scope.registry)]
        ran = rulebook.of_subject("files", "named file", "change")
        reply["checks"] = CoveredFiles(rulebook, scope).count_working(ran)
    reply["notes"] = [*reply["notes"], *_other_worktree_notes(workspace)]
    return _with_hint_and_gaps(reply, workspace)


def _other_worktree_notes(workspace: Workspace) -> list[str]:
    """A server stays in the checkout where it started, even if its agent moves to a worktree."""
    notes = []
    for checkout in workspace.checkouts:
        repo = checkout.repo
        is_chosen = workspace.files and repo.git_dir != repo.common_dir
        if not is_chosen and repo.other_worktrees():
            notes.append(
                f"only the worktree {repo.top} was checked;"
                " if you work in another, give its absolute path in `paths`"
            )
    return notes


def run_every_check(workspace: Workspace, ids: Sequence[str] = (), history: int | None = None) -> ChecksReply:
    """Show what each check finds in the working tree, and in the last `history` commits. Drafts count too."""
    if history is not None:
        require_at_least("history", history, 1)
    scope = workspace.scope()
    shown = scope.registry.shown
    rulebook = Rulebook(scope.catalog, scope.cache, with_drafts=True)
    if ids:
        _keep_only(ids, rulebook)
    covered = CoveredFiles(rulebook, scope, workspace.files)
    judged = judge_tree(covered, scope)
    notes = judged.all_notes(shown)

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
            files=sum(judges(check, path) for path in covered.of(check)),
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
        violations=violation_rows(judged.found, shown),
        reminders=violation_rows(judged.reminders, shown),
        allowed=allowed_rows(judged.allowed, shown),
        notes=notes,
        skips=len(rulebook.skipped()),
        partial=False,
    )
    if history:
        require_git(scope.registry, workspace.checkouts)
        past = replay(rulebook, workspace.checkouts, history, workspace.files)
        reply["history"] = _history_of(past, shown)
        reply["notes"] = list(dict.fromkeys([*notes, *past.notes, *unversioned_slice_notes(scope.registry)]))
    return _with_hint_and_gaps(reply, workspace)


def _with_hint_and_gaps(reply: R, workspace: Workspace) -> R:
    hint = hint_about_files(workspace, with_folders=False)  # here, a folder stands for all its files
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, workspace.catalog)


def _keep_only(ids: Sequence[str], rulebook: Rulebook) -> None:
    """The id of an invalid check is accepted too: the notes say why it did not run."""
    known = [check.id for check in rulebook.checks] + [fault.check.id for fault in rulebook.faults]
    for id in ids:
        require_one_of("check", id, filter(None, known))
    rulebook.checks = [check for check in rulebook.checks if check.id in ids]


def _history_of(past: Replay, shown: Callable[[str], str]) -> ChecksHistory:
    rows = []
    for tally in past.tallies:
        examples = []
        for commit, (first, *_) in list(tally.added.items())[:MOST_EXAMPLES]:
            example = PastMatchRow(commit=commit, path=shown(first.path), line=first.line, text=first.text)
            if first.excerpt:
                example["excerpt"] = first.excerpt
            examples.append(example)
        row = CheckHistoryRow(
            id=tally.check.id,
            commits=len(tally.added),
            added=sum(map(len, tally.added.values())),
            removed=tally.removed,
            examples=examples,
        )
        rows.append(row)
    rows.sort(key=lambda row: (-row["commits"], -row["added"], -row["removed"], row["id"]))
    stopped = {commit for tally in past.tallies if not tally.check.reminds for commit in tally.added}
    return ChecksHistory(commits=past.commits, stopped=len(stopped), checks=rows)
