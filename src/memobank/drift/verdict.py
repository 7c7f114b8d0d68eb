"""What drift finds out about one document."""

from memobank.base.findings import STATES_WORST_FIRST, Evidence, Reference, State, Touch
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Document
from memobank.git.listing import FileChange


class RealChange(NamedTuple):
    """A change to a governed file that is more than a move or a change of layout."""

    path: str
    old: str | None
    new: str | None
    lines: int  # about how many changed


class Examination(NamedTuple):
    """What a document's own files show. It never leaves this package: `Judge` makes it a `Verdict`."""

    changes: tuple[RealChange, ...] = ()
    # References that look broken. A path may yet be ignored by git, and a name may live on elsewhere.
    suspects: tuple[Reference, ...] = ()
    unknown: str = ""  # why we cannot tell
    can_go_stale: bool = False  # a rule file cannot, until it is reviewed
    unlike_lock: tuple[FileChange, ...] = ()  # from the version in the lock to the current one


class Verdict(NamedTuple):
    document: Document
    changes: tuple[RealChange, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    broken: tuple[Reference, ...] = ()
    unknown: str = ""  # why we cannot tell
    is_expired: bool = False
    touched: tuple[Touch, ...] = ()

    @property
    def state(self) -> State:
        """The worst that is true of the document."""
        if self.broken:
            return "broken"
        if self.changes:
            return "stale"
        if self.is_expired:
            return "expired"
        if self.unknown:
            return "unknown"
        return "fresh"


def worst_first(verdicts: list[Verdict]) -> list[Verdict]:
    """Sort the verdicts that are not fresh: by state, then by evidence, then by the size of the change."""
    not_fresh = [verdict for verdict in verdicts if verdict.state != "fresh"]
    return sorted(not_fresh, key=_rank)


def _rank(verdict: Verdict) -> tuple[int, int, int, int, str]:
    changed_declarations = sum(1 for evidence in verdict.evidence if evidence.kind != "use")
    changed_lines = sum(change.lines for change in verdict.changes)
    return (
        STATES_WORST_FIRST.index(verdict.state),
        -changed_declarations,
        -len(verdict.evidence),
        -changed_lines,
        verdict.document.id,
    )
