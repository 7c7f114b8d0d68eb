"""The model of a document: what every look-up needs, and the content that few do."""

from typing import Any, NamedTuple

from memobank.model.finding import Finding
from memobank.support.globs import Globs

KINDS = ("spec", "state", "archive", "term")
STATUSES = ("draft", "active", "superseded", "deprecated")
ARCHIVE_STATUSES = ("landed", "superseded", "abandoned")
SPEC_SECTIONS = ("Problem", "Contract", "Restrictions", "Open threads", "Code references")

OURS = ""
ADOPTED = "documents"


class Handle(NamedTuple):
    key: str
    ref: str
    line: int | None

    @property
    def kind(self) -> str:
        return self.ref.rpartition(":")[0].strip().lower()

    @property
    def id(self) -> str:
        return self.ref.rpartition(":")[2].strip()


class Document(NamedTuple):
    id: str
    kind: str
    title: str
    status: str
    path: str
    corpus: str
    subproject: str
    blob: str
    source: str = OURS  # else the rule format, or ADOPTED
    globs: Globs = Globs()
    always: bool = False
    governs_citations: bool = False  # its globs are the paths that it cites, where those are files
    bases: tuple[str, ...] = ()  # where its code spans start
    tags: tuple[str, ...] = ()
    indexed: bool = True
    feature: str = ""
    last_reviewed: str | None = None
    valid_until: str | None = None
    date_fault: str = ""  # why a date that is there cannot be used
    handles: tuple[Handle, ...] = ()
    # Supersets, found without a Markdown parser; `Content` gives the exact citations.
    maybe_cited_paths: tuple[str, ...] = ()
    maybe_cited_names: tuple[str, ...] = ()

    @property
    def is_live(self) -> bool:
        return self.kind in ("spec", "state") and self.status in ("draft", "active")

    @property
    def is_rule_file(self) -> bool:
        return self.source not in (OURS, ADOPTED)

    @property
    def covers(self) -> bool:
        return self.is_live and self.status == "active" and not self.is_rule_file


class Content(NamedTuple):
    frontmatter: dict[str, Any]
    key_lines: dict[str, int]
    body: str
    body_line: int


class Term(NamedTuple):
    term: str
    domain: str
    definition: str
    aliases: tuple[str, ...]
    corpus: str
    path: str


class Reading(NamedTuple):
    """All that one file contributes."""

    document: Document | None = None
    content: Content | None = None
    terms: tuple[Term, ...] = ()
    problems: tuple[Finding, ...] = ()
