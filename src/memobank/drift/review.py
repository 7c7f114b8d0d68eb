"""`memobank review`: showing what changed, and recording that a document still matches its code.

`review_subjects` reads, `prepare_review` decides, and `record` writes the lock and today's date.
"""

import re
from collections.abc import Sequence

from memobank.base import progress
from memobank.base.dates import today
from memobank.base.errors import MemobankError
from memobank.base.findings import Finding, Touch
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.base.writing import Writer, line_end
from memobank.documents.catalog import Catalog
from memobank.documents.document import OURS, Content, Document
from memobank.documents.header import header_of, without_date_conflict
from memobank.documents.markdown import IGNORE_MARKER, Section
from memobank.documents.registry import Registry
from memobank.drift.baseline import governed_blobs
from memobank.drift.diffs import cut_to_length, diff_lines, hunk_of
from memobank.drift.findings import finding_of
from memobank.drift.judge import Judge, why_out_of_sight
from memobank.drift.locks import PREAMBLE, Lock, lock_path, render_lock
from memobank.drift.verdict import Verdict
from memobank.project import Workspace
from memobank.scope import Scope

DATE_KEY = re.compile(rb"""[ \t]*+["']?last_reviewed["']?[ \t]*+:[ \t]*+["']?""")
DATE_VALUE = re.compile(rb"""[^"'#\r\n]*""")
AFTER_DATE = re.compile(rb"""["']?[ \t]*+(?:#.*+)?\s*+""")
REMARK = re.compile(rb"\(|\d{4}\S{0,40}\s++[A-Za-z]")  # words after the date, which must not be lost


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
    from memobank.documents.rules.extract import binding_sections  # it loads the Markdown parser

    scope = workspace.scope(for_drift=True)
    judge = Judge.of(scope)
    found = []
    for verdict in judge.verdicts(_documents(scope.catalog, names, everything), with_touches=True):
        rules = binding_sections(verdict.document, scope.catalog.outline(verdict.document))
        lines = {each.path: diff_lines(each, judge.contents, scope.registry) for each in verdict.changes}
        touched = []
        for touch in verdict.touched:
            touched.append(TouchedHunk(touch, "\n".join(hunk_of(touch, lines[touch.path]))))
        diffs = [cut_to_length(each) for each in lines.values()]
        found.append(ReviewDiff(verdict, finding_of(verdict, judge), touched, rules, diffs))
    return found


def review_subjects(workspace: Workspace, names: Sequence[str], everything: bool) -> list[ReviewSubject]:
    scope = workspace.scope(for_drift=True)
    catalog = scope.catalog
    judge = Judge.of(scope)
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
                files=governed_blobs(document, scope.registry, scope.snapshot),
                shares_its_id=bool(catalog.namesakes(document)),
                is_lock_ignored=lock_path(document) in ignored_locks,
                out_of_sight=why_out_of_sight(document, scope.registry, scope.snapshot.checkouts),
            )
        )
    return subjects


def _documents(catalog: Catalog, names: Sequence[str], everything: bool) -> list[Document]:
    documents = [catalog.find(name) for name in names]
    for document in documents:
        if document.shared:
            cause = f"{catalog.registry.shown(document.path)} is shared, so it never goes stale here"
            raise MemobankError(f"{one_line(cause)}; review it in its own repository")
        if document.is_ordinary_file:
            cause = (
                f"{catalog.registry.shown(document.path)} is a skill or a linked page, so it never goes stale"
            )
            raise MemobankError(f"{one_line(cause)}; adopt it with `documents` in the registry first")
    if everything:
        documents += [document for document in catalog.in_force() if _is_reviewed_by_default(document)]
    by_path = {document.path: document for document in documents}
    return list(by_path.values())


def _is_reviewed_by_default(document: Document) -> bool:
    """`--all` takes our own documents, and adopted pages that govern something. It leaves out rule files."""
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


class Review(NamedTuple):
    """What reviewing one document would write."""

    subject: ReviewSubject
    lock: bytes
    dated_document: bytes | None  # None if the document stays as it is
    caveats: list[str]


def prepare_review(subject: ReviewSubject, registry: Registry, keep_date: bool) -> Review:
    """Raises `MemobankError` if the document cannot be reviewed as it is."""
    document = subject.verdict.document
    has_header = subject.content.body_line > 1
    sets_date = document.source == OURS and has_header and not keep_date
    day = today() if sets_date else document.last_reviewed
    dated = None
    if subject.data is not None:
        dated = _with_conflict_resolved(subject.data, subject.content)
        if sets_date:
            dated = _with_date(dated, subject.content, today())
        if dated == subject.data:
            dated = None

    refusal = _refusal(subject, dated if sets_date else None, registry)
    if refusal:
        raise MemobankError(refusal)
    lock = render_lock(Lock(day, subject.files), document.bases[0]).encode()

    caveats = []
    if subject.verdict.is_expired:
        caveats.append("it is still expired; change `valid_until` too")
    if subject.is_lock_ignored:
        name = registry.shown(lock_path(document))
        caveats.append(f"git ignores {name}; add `!.memobank/` and `!.memobank/**` to .gitignore")
    return Review(subject, lock, dated, caveats)


def record(writer: Writer, review: Review) -> None:
    """Write the lock first. Until the date follows, the lock is ignored, so a crash in between is safe."""
    document = review.subject.verdict.document
    writer.renew(lock_path(document), review.lock, mark=PREAMBLE.encode())
    if review.dated_document:
        writer.write(document.path, review.dated_document, replacing=review.subject.data)


def _with_date(data: bytes, content: Content, day: str) -> bytes:
    """Set `last_reviewed`, and change no other byte: not the quotes, a comment or the line ends.

    If that cannot be done safely, the result has no date at all, and the review is refused.
    """
    lines = data.splitlines(keepends=True)
    date_line = content.key_lines.get("last_reviewed")
    if date_line is None:
        closing_line = content.body_line - 1
        lines.insert(closing_line - 1, b"last_reviewed: " + day.encode() + line_end(data))
    else:
        lines[date_line - 1] = _line_with_date(lines[date_line - 1], day.encode())
    return b"".join(lines)


def _with_conflict_resolved(data: bytes, content: Content) -> bytes:
    lines = data.splitlines(keepends=True)
    header = b"".join(lines[: content.body_line - 1])
    # Latin-1 gives every byte back as it was.
    resolved = without_date_conflict(header.decode("latin-1")).encode("latin-1")
    return resolved + data[len(header) :]


def _line_with_date(line: bytes, day: bytes) -> bytes:
    key = DATE_KEY.match(line)
    value = DATE_VALUE.match(line, key.end()) if key else None
    if not key or not value:
        return b""

    old_date = value[0].rstrip()
    before = key[0]
    after = line[key.end() + len(old_date) :]
    if REMARK.search(old_date) or not AFTER_DATE.fullmatch(after):
        return b""

    # YAML needs a space after the colon, and one before a comment.
    if before.endswith(b":"):
        before += b" "
    if after.startswith(b"#"):
        after = b" " + after
    return before + day + after


def _refusal(subject: ReviewSubject, dated: bytes | None, registry: Registry) -> str:
    """Say why a document cannot be reviewed. The result is empty if it can."""
    verdict = subject.verdict
    document = verdict.document
    if not document.is_live:
        return f"it is {document.status} {document.kind} and governs nothing"
    if verdict.broken:
        reasons = "; ".join(detail.message for detail in subject.finding.details[: len(verdict.broken)])
        path = registry.shown(document.path)
        return f"{reasons}. Edit {path}, or add {IGNORE_MARKER} to a line that notes a removal."
    if subject.shares_its_id:
        return "another document has the same id, and would share its lock; rename one"
    if subject.data is None:
        return "it changed while it was being read; run the review again"
    if dated and header_of(dated).text("last_reviewed") != today():
        return f"its date cannot be rewritten safely; put `last_reviewed: {today()}` alone on a line"
    # A new date repairs a bad `last_reviewed`, but not a bad `valid_until`.
    if document.date_fault and (not dated or "valid_until" in document.date_fault):
        return document.date_fault
    return subject.out_of_sight
