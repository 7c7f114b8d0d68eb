"""Findings as text for a person: the worst, a count of the rest, and what to run next."""

from collections.abc import Iterator, Sequence

from memobank.checks.drift import next_step
from memobank.cli.output import count, table
from memobank.model.replies import BacklogReport, CoverageReport, DriftEntry, DriftReport, ProblemEntry

SHOWN = 10
SHOWN_BY_HOOK = 3
HEADLINES = {
    "broken": ("doc cites something that is gone", "docs cite something that is gone"),
    "stale": (
        "governing doc may be stale; governed code changed since its last review",
        "governing docs may be stale; governed code changed since their last review",
    ),
    "expired": ("doc has expired", "docs have expired"),
    "unknown": ("doc could not be checked", "docs could not be checked"),
}


def problem_line(problem: ProblemEntry) -> str:
    place = f"{problem['path']}:{problem['line']}" if problem["line"] else problem["path"]
    return f"{place}: {problem['level']}: {problem['message']} [{problem['code']}]"


def problems_text(problems: list[ProblemEntry], mode: str, everything: bool) -> Iterator[str]:
    """A warning is no news to someone who is committing."""
    wanted = [p for p in problems if everything or mode != "staged" or p["level"] == "error"]
    limit = len(wanted) if everything else SHOWN
    yield from map(problem_line, wanted[:limit])
    if len(wanted) > limit:
        yield f"... and {count(len(wanted) - limit, 'more problem')}: memobank validate"


def coverage_text(report: CoverageReport, mode: str, everything: bool) -> Iterator[str]:
    if not (uncovered := report["uncovered"]):
        if mode != "staged":
            kind = "source file" if mode == "all" else "changed source file"
            yield f"✓ {report['covered_files']:,} of {count(report['source_files'], kind)} covered by a spec"
        return
    verb, rest = ("has", "it is") if len(uncovered) == 1 else ("have", "they are")
    files = f"{len(uncovered):,} of {count(report['source_files'], 'source file')}"
    files = files if mode == "all" else count(len(uncovered), "changed file")
    yield f"⚠ {files} {verb} no governing spec; {rest} on the spec-wanted backlog:"
    limit = len(uncovered) if everything else SHOWN_BY_HOOK if mode == "staged" else SHOWN
    yield from (f"  - {path}{draft_note(report, path)}" for path in uncovered[:limit])
    if len(uncovered) > limit:
        yield f"  ... and {len(uncovered) - limit:,} more"
    if len(uncovered) > limit or mode != "staged":
        yield "  see where a spec would help most: memobank backlog"


def draft_note(report: CoverageReport, path: str) -> str:
    drafts = report["drafts"].get(path)
    return f" (the draft {', '.join(drafts)} covers it once its status is active)" if drafts else ""


def drift_text(report: DriftReport, mode: str, everything: bool) -> Iterator[str]:
    is_hook = mode == "staged" and not everything
    findings = [finding for finding in report["findings"] if not is_hook or finding.get("news")]
    limit = len(findings) if everything else SHOWN
    for state, headlines in HEADLINES.items():
        if not (group := [finding for finding in findings if finding["state"] == state]):
            continue
        yield f"⚠ {count(len(group), *headlines)}:"
        shown = group[:limit]
        for finding in shown:
            yield from _finding_text(finding, everything)
        if len(group) > len(shown):
            yield f"  ... and {len(group) - len(shown):,} more: memobank drift --verbose"
    if is_hook and (unknown := [finding for finding in report["findings"] if finding["state"] == "unknown"]):
        yield f"⚠ {count(len(unknown), *HEADLINES['unknown'])}: {unknown[0]['details'][-1]['message']}"
    if not report["findings"] and mode != "staged":
        yield (
            f"✓ {count(report['checked'], 'document')} checked, no drift"
            if report["checked"]
            else "No document to check for drift."
        )


def changed_summary(changed: Sequence[str], limit: int = 3) -> str:
    return f"{len(changed):,} changed: {', '.join(changed[:limit])}{', ...' * (len(changed) > limit)}"


def backlog_text(report: BacklogReport, limit: int) -> Iterator[str]:
    if not report["files"]:
        yield "✓ no source file is waiting for a spec"
        return
    folders = report["folders"][:limit]
    yield f"No spec covers {count(len(report['files']), 'source file')}. These folders most want one:"
    rows = table(((f["glob"], count(f["edits"], "edit"), count(f["files"], "file")) for f in folders), "  ")
    for row, folder in zip(rows, folders, strict=True):
        yield f"{row}\n      {folder['command']}"
    if len(report["folders"]) > limit:
        yield f"  ... and {count(len(report['folders']) - limit, 'more folder')}: memobank backlog --json"


def _finding_text(finding: DriftEntry, everything: bool) -> Iterator[str]:
    reviewed = f" (last_reviewed {finding['last_reviewed']})" if finding["last_reviewed"] else ""
    changed = f": {changed_summary(finding['changed'])}" if finding["changed"] else ""
    yield f"  - {finding['id']}{reviewed}{changed}"
    details = finding["details"] if everything else finding["details"][:SHOWN_BY_HOOK]
    yield from (f"    {detail['message']}" for detail in details)
    if len(details) < len(finding["details"]):
        yield f"    ... and {len(finding['details']) - len(details)} more"
    if step := next_step(finding):
        yield f"    {step}"
