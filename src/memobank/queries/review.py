"""What a review looks at, and what it would pin."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.checks.base import Scope
from memobank.checks.drift.baseline import current_blobs, governed_timelines
from memobank.checks.drift.blind_spots import why_out_of_sight
from memobank.checks.drift.check import judge_of
from memobank.checks.drift.findings import finding_of
from memobank.checks.drift.locks import lock_path
from memobank.checks.drift.verdict import Verdict
from memobank.corpus.catalog import Catalog
from memobank.corpus.markdown import Section
from memobank.model.document import OURS, Content, Document
from memobank.model.finding import Finding, Touch
from memobank.project import Workspace
from memobank.queries.diffs import cut_to_length, diff_lines
from memobank.queries.hunks import hunk_of
from memobank.rules.sections import binding_sections
from memobank.support import progress
from memobank.support.errors import MemobankError
from memobank.support.text import one_line


class TouchedHunk(NamedTuple):
    touch: Touch
    hunk: str


class ReviewDiff(NamedTuple):
    """A document's rules, beside the changes since its last review."""

    verdict: Verdict
    finding: Finding
    touched: list[TouchedHunk]
    rules: list[Section]
    diffs: list[str]


class ReviewSubject(NamedTuple):
    """A document that is about to be reviewed."""

    verdict: Verdict
    finding: Finding
    data: bytes | None  # the file as it was judged; None if it has been edited since
    content: Content
    files: dict[str, str]  # the blob of each file that it governs
    shares_its_id: bool
    is_lock_ignored: bool
    out_of_sight: str  # why some of its files cannot be pinned


def review_diffs(workspace: Workspace, names: Sequence[str], everything: bool) -> list[ReviewDiff]:
    scope = workspace.scope(for_drift=True)
    judge = judge_of(scope)
    found = []
    for verdict in judge.verdicts(_documents(scope.catalog, names, everything)):
        rules = binding_sections(verdict.document, scope.catalog.outline(verdict.document))
        lines = {each.path: diff_lines(each, judge.contents, scope.island) for each in verdict.changes}
        touched = []
        for touch in judge.with_touches(verdict).touched:
            touched.append(TouchedHunk(touch, "\n".join(hunk_of(touch, lines[touch.path]))))
        diffs = [cut_to_length(each) for each in lines.values()]
        found.append(ReviewDiff(verdict, finding_of(verdict, judge), touched, rules, diffs))
    return found


def review_subjects(workspace: Workspace, names: Sequence[str], everything: bool) -> list[ReviewSubject]:
    scope = workspace.scope(for_drift=True)
    catalog = scope.catalog
    judge = judge_of(scope)
    documents = _documents(catalog, names, everything)
    ignored_locks = _ignored_locks(documents, scope)

    subjects = []
    for verdict in progress.track(judge.verdicts(documents), "pinning files", len(documents)):
        document = verdict.document
        subjects.append(
            ReviewSubject(
                verdict=verdict,
                finding=finding_of(verdict, judge),
                data=catalog.raw(document),
                content=catalog.content(document),
                files=current_blobs(governed_timelines(document, scope.island, scope.snapshot)),
                shares_its_id=bool(catalog.namesakes(document)),
                is_lock_ignored=lock_path(document) in ignored_locks,
                out_of_sight=why_out_of_sight(document, scope.island, scope.snapshot.checkouts),
            )
        )
    return subjects


def _documents(catalog: Catalog, names: Sequence[str], everything: bool) -> list[Document]:
    documents = [catalog.find(name) for name in names]
    for document in documents:
        if document.shared:
            cause = f"{catalog.island.shown(document.path)} is shared, so it never goes stale here"
            raise MemobankError(f"{one_line(cause)}; review it in its own repository")
    if everything:
        documents += [document for document in catalog.in_force() if _is_reviewed_by_default(document)]
    by_path = {document.path: document for document in documents}
    return list(by_path.values())


def _is_reviewed_by_default(document: Document) -> bool:
    """Our own documents are, and so are adopted pages that govern something. Rule files are not."""
    if document.shared or document.is_plain:
        return False
    return document.source == OURS or (document.covers and bool(document.globs.includes))


def _ignored_locks(documents: list[Document], scope: Scope) -> set[str]:
    """Many projects ignore `*.lock`."""
    checkouts = scope.snapshot.checkouts
    ignored = set()
    for checkout in checkouts:
        locks = [lock_path(each) for each in documents if checkouts.holding(each.path) is checkout]
        ignored |= checkout.repo.ignored(locks)
    return ignored
