"""Recording that a document still matches its code: a lock, and today's date."""

import re
from typing import NamedTuple

from memobank.authoring.files import line_end
from memobank.checks.drift.locks import PREAMBLE, Lock, lock_path, render_lock
from memobank.corpus.date_conflict import without_date_conflict
from memobank.corpus.island import Island
from memobank.corpus.markdown import IGNORE_MARKER
from memobank.corpus.reading import header_of
from memobank.model.document import OURS, Content
from memobank.queries.review import ReviewSubject
from memobank.support.clock import today
from memobank.support.errors import MemobankError
from memobank.support.writing import Writer

DATE_KEY = re.compile(rb"""[ \t]*+["']?last_reviewed["']?[ \t]*+:[ \t]*+["']?""")
DATE_VALUE = re.compile(rb"""[^"'#\r\n]*""")
AFTER_DATE = re.compile(rb"""["']?[ \t]*+(?:#.*+)?\s*+""")
REMARK = re.compile(rb"\(|\d{4}\S{0,40}\s++[A-Za-z]")  # words after the date, which must not be lost


class Review(NamedTuple):
    """What reviewing one document would write."""

    subject: ReviewSubject
    lock: bytes
    dated_document: bytes | None  # None if the document stays as it is
    caveats: list[str]


def prepare_review(subject: ReviewSubject, island: Island, keep_date: bool) -> Review:
    """Raises `MemobankError` if the document cannot be reviewed as it is."""
    document = subject.verdict.document
    has_header = subject.content.body_line > 1
    sets_date = document.source == OURS and has_header and not keep_date
    day = today() if sets_date else document.last_reviewed
    dated = None
    if subject.data is not None:
        dated = _with_conflict_resolved(subject.data, subject.content)
        if sets_date:
            dated = with_date(dated, subject.content, today())
        if dated == subject.data:
            dated = None

    refusal = _refusal(subject, dated if sets_date else None, island)
    if refusal:
        raise MemobankError(refusal)
    lock = render_lock(Lock(day, subject.files), document.bases[0]).encode()

    caveats = []
    if subject.verdict.is_expired:
        caveats.append("it is still expired; change `valid_until` too")
    if subject.is_lock_ignored:
        name = island.shown(lock_path(document))
        caveats.append(f"git ignores {name}; add `!.memobank/` and `!.memobank/**` to .gitignore")
    return Review(subject, lock, dated, caveats)


def record(writer: Writer, review: Review) -> None:
    """Write the lock first. Until the date follows, the lock is ignored, so a crash in between is safe."""
    document = review.subject.verdict.document
    writer.renew(lock_path(document), review.lock, mark=PREAMBLE.encode())
    if review.dated_document:
        writer.write(document.path, review.dated_document, replacing=review.subject.data)


def with_date(data: bytes, content: Content, day: str) -> bytes:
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


def _refusal(subject: ReviewSubject, dated: bytes | None, island: Island) -> str:
    verdict = subject.verdict
    document = verdict.document
    if not document.is_live:
        return f"it is {document.status} {document.kind} and governs nothing"
    if verdict.broken:
        reasons = "; ".join(detail.message for detail in subject.finding.details[: len(verdict.broken)])
        path = island.shown(document.path)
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
