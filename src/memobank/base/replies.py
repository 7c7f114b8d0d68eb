"""The shapes of our answers. They are plain JSON data, the same in Python, over MCP and with `--json`."""

from typing import Any, Literal, NotRequired, TypedDict

from memobank.base.findings import RuleChangeKind, State

DEFAULT_BUDGET = 4000  # tokens
DEFAULT_SEARCH_LIMIT = 10


class SliceStatus(TypedDict):
    slice: str
    status: Literal["ok", "unreachable"]
    docs: int


class Reply(TypedDict):
    partial: bool
    slice_status: NotRequired[list[SliceStatus]]
    warnings: NotRequired[list[str]]


class Pointer(TypedDict):
    id: str
    kind: str
    subproject: str
    corpus: str
    title: str
    path: str
    status: str
    tags: list[str]
    indexed: bool
    source: NotRequired[str]
    always: NotRequired[bool]
    shared: NotRequired[bool]


class ListReply(Reply):
    results: list[Pointer]
    total: int


class DocumentReply(Reply, Pointer):
    frontmatter: dict[str, Any]
    body: str
    freshness: State


class SectionReply(Reply):
    id: str
    corpus: str
    title: str
    found: bool
    section: str
    body: NotRequired[str]
    tokens: NotRequired[int]
    freshness: NotRequired[State]
    available_sections: NotRequired[list[str]]


class GoverningDocument(Pointer):
    matched_glob: str
    freshness: State


class ResolveReply(Reply):
    path: str
    results: list[GoverningDocument]
    hint: NotRequired[str]


class SearchHit(Pointer):
    score: float
    section: str
    snippet: str


class SearchReply(Reply):
    query: str
    results: list[SearchHit]
    unmatched_terms: list[str]


class Definition(TypedDict):
    term: str
    definition: str
    domain: str
    corpus: str


class TermReply(Reply):
    term: str
    verdict: Literal["resolved", "ambiguous", "absent"]
    definitions: list[Definition]
    referencing_docs: list[Pointer]
    hint: NotRequired[str]


class ContextSection(TypedDict):
    id: str
    corpus: str
    title: str
    section: str
    body: str
    tokens: int
    freshness: State
    excerpt: NotRequired[bool]  # it holds only some of the section's rules
    status: NotRequired[Literal["draft"]]


class AlwaysOn(TypedDict):
    id: str
    title: str


class OmittedSection(TypedDict):
    id: str
    section: str
    tokens: int


class Related(TypedDict):
    ref: str
    title: NotRequired[str]


class ContextQuery(TypedDict):
    question: str
    paths: list[str]
    tags: list[str]


class ContextReply(Reply):
    mode: Literal["assembled", "id_list"]
    budget_tokens: int
    query: NotRequired[ContextQuery]  # left out where the budget is short
    sections: NotRequired[list[ContextSection]]
    used_tokens: NotRequired[int]
    related: NotRequired[list[Related]]
    omitted_for_budget: NotRequired[list[OmittedSection]]
    omitted_total: NotRequired[int]
    always_on: NotRequired[list[AlwaysOn]]
    candidates: NotRequired[list[str]]
    reason: NotRequired[str]
    hint: NotRequired[str]


class RuleRow(TypedDict):
    document: str
    path: str
    line: int
    text: str
    id: str | None  # of its check
    checked: bool
    directive: bool  # else it only describes
    status: NotRequired[Literal["draft"]]


class RulesReply(Reply):
    rules: list[RuleRow]
    hint: NotRequired[str]


class TodoRow(TypedDict):
    document: str  # its path
    line: int
    rule: str  # words that tie an entry of a checks file to it
    text: str


class TodoReply(Reply):
    todo: list[TodoRow]
    remaining: int  # whatever the limit
    governs: dict[str, list[str]]  # the globs of each of these documents, from the project's root
    hint: NotRequired[str]


class ProblemRow(TypedDict):
    level: Literal["error", "warning"]
    code: str
    path: str
    line: int | None
    message: str


class ValidationReport(TypedDict):
    problems: list[ProblemRow]
    documents: int


class CoverageReport(TypedDict):
    uncovered: list[str]
    lost: list[str]  # those among `uncovered` that had a spec before the change
    source_files: int
    covered_files: int
    drafts: dict[str, list[str]]  # for an uncovered file, the drafts that would cover it
    notes: list[str]


class BacklogFile(TypedDict):
    path: str
    edits: int


class BacklogFolder(TypedDict):
    glob: str
    edits: int
    files: int
    command: str
    draft: NotRequired[str]  # the path of a draft spec that governs these files already


class BacklogReport(TypedDict):
    files: list[BacklogFile]
    folders: list[BacklogFolder]
    notes: list[str]


class ReferenceRow(TypedDict):
    line: int
    text: str
    moved_to: NotRequired[str]


class EvidenceRow(TypedDict):
    name: str
    doc_line: int
    path: str
    line: int


class TouchRow(TypedDict):
    line: int  # in the document
    name: str
    path: str


class DetailRow(TypedDict):
    """One reason for a finding, in words. `line` is the document's."""

    line: int
    message: str


class DriftRow(TypedDict):
    id: str
    path: str
    state: State
    last_reviewed: str | None
    changed: list[str]
    references: list[ReferenceRow]
    evidence: list[EvidenceRow]
    touched: list[TouchRow]
    details: list[DetailRow]
    owner: NotRequired[str]
    news: NotRequired[bool]  # in `staged` mode: whether the hook's text names it


class DriftReport(TypedDict):
    checked: int
    findings: list[DriftRow]
    notes: list[str]


class ViolationRow(TypedDict):
    id: str  # of the check
    document: str
    rule: str
    rule_path: str
    rule_line: int
    path: str
    line: int
    text: str  # the code that matched, or else what is wrong
    excerpt: NotRequired[str]  # where `text` is too little to judge by
    owner: NotRequired[str]


class AllowedRow(TypedDict):
    id: str
    path: str
    line: int
    reason: str


class ChangesReply(Reply):
    violations: list[ViolationRow]
    reminders: list[ViolationRow]
    allowed: list[AllowedRow]
    notes: list[str]
    checks: int  # how many were run
    hint: NotRequired[str]


class CheckRow(TypedDict):
    id: str
    kind: str
    document: str
    path: str
    line: int
    rule: str
    files: int  # how many it covers
    level: NotRequired[Literal["remind"]]
    status: NotRequired[Literal["draft"]]
    not_run: NotRequired[str]  # why the working tree alone cannot break it


class PastMatchRow(TypedDict):
    commit: str
    path: str
    line: int
    text: str
    excerpt: NotRequired[str]


class CheckHistoryRow(TypedDict):
    id: str
    commits: int  # how many would have been told
    added: int  # the matches that they brought
    removed: int  # the matches that commits took out
    examples: list[PastMatchRow]  # one from each of the newest few


class ChecksHistory(TypedDict):
    commits: int  # how many were judged
    stopped: int  # how many of them broke a check that is an error
    checks: list[CheckHistoryRow]  # the noisiest first


class ChecksReply(Reply):
    checks: list[CheckRow]
    violations: list[ViolationRow]
    reminders: list[ViolationRow]
    allowed: list[AllowedRow]
    notes: list[str]
    skips: int  # in the checks files of the whole project
    history: NotRequired[ChecksHistory]
    hint: NotRequired[str]


class CheckChangeRow(TypedDict):
    id: str
    change: str
    old: str
    new: str
    would_have_found: list[ViolationRow]


class RuleChangeRow(TypedDict):
    document: str
    change: RuleChangeKind
    text: str
    checks: NotRequired[list[CheckChangeRow]]
    owner: NotRequired[str]


class UncheckedRow(TypedDict):
    path: str
    checks: list[str]
    reason: str


class CheckReport(TypedDict):
    problems: list[ProblemRow]
    violations: list[ViolationRow]
    unchecked: list[UncheckedRow]
    reminders: list[ViolationRow]
    allowed: list[AllowedRow]
    notes: list[str]
    coverage: CoverageReport
    drift: DriftReport
    rule_changes: list[RuleChangeRow]
    reviewed: list[str]
