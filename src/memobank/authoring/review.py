"""Recording that a document still matches its code: a lock, and today's date."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memobank.authoring.files import line_end, write_atomically
from memobank.checks.drift import finding
from memobank.checks.judge import Judge
from memobank.checks.locks import Lock, lock_path, render_lock
from memobank.checks.scope import Scope, require_git
from memobank.checks.states import Judged, confirm
from memobank.corpus.markdown import IGNORE_MARKER, Section
from memobank.corpus.reading import header_of
from memobank.corpus.workspace import Workspace
from memobank.git.repo import blob_id
from memobank.git.snapshot import today
from memobank.model.document import OURS, Document
from memobank.model.replies import DriftEntry
from memobank.project import Project
from memobank.queries.diffs import unified_diff
from memobank.rules.sections import binding_sections
from memobank.support import progress

DATE_LINE = re.compile(
    rb"""([ \t]*["']?last_reviewed["']?[ \t]*:[ \t]*["']?)([^"'#\r\n]*?)(["']?[ \t]*(?:#.*)?\s*)"""
)
REMARK = re.compile(rb"\(|\d{4}\S*\s+[A-Za-z]")  # words after the date, which must not be lost


class Review(NamedTuple):
    finding: DriftEntry
    refusal: str
    writes: list[tuple[str, bytes]]
    pinned: int
    caveats: list[str]
    rules: list[Section]
    diffs: list[str]


def prepare_reviews(
    project: Project, ids: Sequence[str], everything: bool, keep_date: bool, *, with_diff: bool
) -> list[Review]:
    def prepare(workspace: Workspace) -> list[Review]:
        require_git(workspace)
        scope, catalog = Scope(workspace), workspace.catalog
        documents = [catalog.find(id) for id in ids]
        if everything:
            documents += [
                d for d in catalog if d.is_live and (d.source == OURS or (d.covers and d.globs.includes))
            ]
        documents = list({document.path: document for document in documents}.values())
        judge = Judge(workspace, catalog, scope.snapshot)
        judged = [
            Judged(d, judge.verdict(d))
            for d in progress.track(documents, "checking documents", len(documents))
        ]
        ignored = _ignored_locks(workspace, documents)
        return [
            _prepare(each, scope, judge, keep_date, with_diff, lock_path(each.document) in ignored)
            for each in progress.track(
                confirm(judged, workspace, scope.snapshot), "pinning files", len(judged)
            )
        ]

    return project.ask(prepare)


def record(review: Review) -> None:
    """The lock goes first: until the date follows, it is ignored."""
    for path, data in review.writes:
        write_atomically(path, data)


def _prepare(
    judged: Judged, scope: Scope, judge: Judge, keep_date: bool, with_diff: bool, is_ignored: bool
) -> Review:
    document, catalog, island = judged.document, scope.catalog, scope.workspace.island
    found = finding(judged, scope)
    if with_diff:
        diffs = [unified_diff(change, judge.examiner.comparer, island) for change in judged.verdict.changes]
        return Review(found, "", [], 0, [], binding_sections(catalog, document), diffs)
    data = catalog.raw(document) or b""
    content = catalog.content(document)
    dated = data
    if document.source == OURS and content.body_line > 1 and not keep_date:
        dated = _with_date(data, content.key_lines.get("last_reviewed"), content.body_line)
    day = today() if dated != data else document.last_reviewed
    files = judge.examiner.current_versions(document)
    lock = render_lock(Lock(day, files), document.bases[0]).encode()
    refusal = _refusal(judged, found, judge, data, dated)
    caveats = ["it is still expired; change `valid_until` too"] * judged.is_expired
    caveats += [
        f"git ignores {island.shown(lock_path(document))};"
        " add `!.memobank/` and `!.memobank/**` to .gitignore"
    ] * is_ignored
    writes = [(lock_path(document), lock), *[(document.path, dated)] * (dated != data)]
    return Review(found, refusal, writes, len(files), caveats, [], [])


def _refusal(judged: Judged, found: DriftEntry, judge: Judge, data: bytes, dated: bytes) -> str:
    document = judged.document
    if not document.is_live:
        return f"it is {document.status} {document.kind} and governs nothing"
    if found["state"] == "broken":
        reasons = "; ".join(detail["message"] for detail in found["details"][: len(found["references"])])
        return f"{reasons}.\nEdit {found['path']}, or add {IGNORE_MARKER} to a line that notes a removal."
    if len(judge.catalog.ids[document.id]) > 1:
        return "another document has the same id, and would share its lock; rename one"
    if blob_id(data) != document.blob:
        return "it changed while it was being read; run the review again"
    if dated != data and header_of(dated).text("last_reviewed") != today():
        return f"its date cannot be rewritten safely; put `last_reviewed: {today()}` alone on a line"
    if document.date_fault and (dated == data or "valid_until" in document.date_fault):
        return document.date_fault
    return judge.examiner.out_of_sight(document)


def _with_date(data: bytes, date_line: int | None, body_line: int) -> bytes:
    """No other byte changes: not the quotes, a comment or the line ends."""
    lines, day = data.splitlines(keepends=True), today().encode()
    if date_line is None:
        lines.insert(body_line - 2, b"last_reviewed: " + day + line_end(data))
    elif (found := DATE_LINE.fullmatch(lines[date_line - 1])) and not REMARK.search(found[2]):
        before = found[1] + b" " * found[1].endswith(b":")
        lines[date_line - 1] = before + day + b" " * found[3].startswith(b"#") + found[3]
    else:
        lines[date_line - 1] = b""
    return b"".join(lines)


def _ignored_locks(workspace: Workspace, documents: list[Document]) -> set[str]:
    """Many projects ignore `*.lock`."""
    ignored: set[str] = set()
    for checkout in workspace.checkouts:
        locks = [lock_path(doc) for doc in documents if workspace.checkouts.holding(doc.path) is checkout]
        ignored |= checkout.repo.ignored(locks) if locks else set()
    return ignored
