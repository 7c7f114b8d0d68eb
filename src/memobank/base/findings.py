"""What `memobank check` reports. Text, JSON, SARIF, Markdown and the pages are views of these."""

from collections.abc import Callable, Mapping
from typing import Literal

from memobank.base import paths
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple

Mode = Literal["all", "staged", "ci"]
MODES: tuple[Mode, ...] = ("all", "staged", "ci")

Level = Literal["error", "warning"]
State = Literal["broken", "stale", "expired", "unknown", "fresh"]
ChangeKind = Literal["removed", "signature", "declaration", "use"]  # what happened to a name, worst first
RuleChangeKind = Literal["added", "changed", "removed"]
STATES_WORST_FIRST: tuple[State, ...] = ("broken", "stale", "expired", "unknown", "fresh")
MOST_NOTES_OF_A_KIND = 20
MOST_FILES_FOR_REMINDERS = 20  # of one tool call


class WrittenRule(NamedTuple):
    """A rule that has a check, and where it is written."""

    document_id: str
    path: str
    line: int
    text: str  # on one line, without its examples
    fingerprint: str = ""  # empty if the check stands in no rule

    def cited(self, check_id: str, shown: Callable[[str], str]) -> str:
        """Quote the rule to an agent."""
        return one_line(f"Rule ({shown(self.path)}:{self.line}, check {check_id}): {self.text}")

    def with_source(self, check_id: str, shown: Callable[[str], str]) -> str:
        """Quote the rule for a person or a reminder: its words come first."""
        return f"{self.text} (check {check_id}, {shown(self.path)}:{self.line})"


class Line(NamedTuple):
    """A line that an agent's edit adds or removes."""

    path: str
    number: int | None  # None if it is not in the file, as before the edit is made
    text: str


class Violation(NamedTuple):
    """One place that breaks a rule."""

    check_id: str
    rule: WrittenRule
    path: str
    line: int
    text: str  # the code that matched, or else what is wrong
    key: str = ""  # the same wherever the code moves in its file, and however it is laid out
    older_copies: int = 0  # how many matches with this key the file holds that are not new
    advice: str = ""  # how to fix it, where that is not obvious
    is_reminder: bool = False  # the code may or may not break the rule, so nothing fails
    # More to show if `text` says too little: the whole line around a word, or both ends of a long match.
    excerpt: str = ""

    @property
    def shown_text(self) -> str:
        return self.excerpt or self.text


class AllowedViolation(NamedTuple):
    """A place that breaks a rule, with a reason."""

    check_id: str
    path: str
    line: int
    reason: str
    rule_path: str


class UncheckedFile(NamedTuple):
    """A file that some checks cover but cannot read. It fails the run, as a violation would."""

    path: str
    check_ids: tuple[str, ...]
    reason: str  # the cause and the fix
    rule_path: str

    def note(self, shown: Callable[[str], str]) -> str:
        return f"{shown(self.path)} was not checked for {', '.join(self.check_ids)}: {self.reason}"


class Violations(NamedTuple):
    """The result of running some checks."""

    found: list[Violation]
    allowed: list[AllowedViolation]
    notes: list[str]  # what could not be checked
    reminders: list[Violation]  # the matches of checks with `level: remind`
    unchecked: list[UncheckedFile]  # these are not among the notes

    def all_notes(self, shown: Callable[[str], str]) -> list[str]:
        """List the notes for a reply that has no place for unchecked files. Those become the first notes."""
        notes = [f"{file.note(shown)}; until then it fails as a violation does" for file in self.unchecked]
        return [*first_notes(notes, "more files could not be checked, and fail"), *self.notes]


def first_notes(notes: list[str], the_rest: str) -> list[str]:
    hidden = len(notes) - MOST_NOTES_OF_A_KIND
    return [*notes[:MOST_NOTES_OF_A_KIND], f"{hidden:,} {the_rest}"] if hidden > 0 else notes


class Detail(NamedTuple):
    """One reason for a finding, and the line of the finding's file that it is about."""

    line: int
    message: str


class Reference(NamedTuple):
    """Something in the code that a document points at."""

    kind: Literal["path", "name", "anchor", "glob", "script"]
    line: int  # in the document
    text: str  # as the document writes it
    path: str  # the file that it led to
    moved_to: str | None = None
    other_readings: tuple[str, ...] = ()  # where else a cited path may lie, by the folders named near it


class Evidence(NamedTuple):
    """A name that a document cites, on a line of code that changed."""

    kind: ChangeKind
    name: str
    path: str
    line: int  # for a removal, where it stood
    document_line: int = 0


class Touch(NamedTuple):
    """A change to something that a document names."""

    line: int  # in the document
    name: str
    path: str
    code_line: int  # for a removal, where it stood
    code: tuple[str, ...]  # the lines that changed there, each after `-` or `+`
    rule: str  # the words of the rule that names it; empty for an anchor
    kind: ChangeKind
    member: str  # the member that changed, if the change is inside the named declaration
    is_binding: bool  # a Restriction or an anchor names it


MOST_IDS_DUE = 3  # if more documents than this are merely due for a review, the git hook does not list them


class DriftFacts(NamedTuple):
    document_id: str
    state: State
    last_reviewed: str | None
    changed: tuple[str, ...]
    broken: tuple[Reference, ...]
    evidence: tuple[Evidence, ...]
    touched: tuple[Touch, ...] = ()
    is_expired: bool = False  # true even if `state` is a worse one, such as stale


class CoverageFacts(NamedTuple):
    drafts: tuple[str, ...]  # the ids of the drafts that would cover the file
    lost_spec: str = ""  # the id of the spec that covered it before the change


class CheckChange(NamedTuple):
    id: str
    what: str  # added, changed, lowered to a reminder, or removed
    old: str  # the settings that differ
    new: str
    missed: tuple[Violation, ...]  # what the earlier check finds in the change, and today's does not


class RuleChange(NamedTuple):
    document_id: str
    change: RuleChangeKind
    text: str
    fingerprints: tuple[str, ...] = ()  # of the rule, and of its earlier version
    checks: tuple[CheckChange, ...] = ()


class ReviewFacts(NamedTuple):
    document_id: str


class Step(NamedTuple):
    """One thing to do about a finding."""

    words: str
    to_paste: str = ""  # a command, or a comment for the code

    def as_text(self) -> str:
        """What is to be pasted ends the line, so that it is easy to copy."""
        return f"{self.words}: {self.to_paste}" if self.to_paste else self.words


class Finding(NamedTuple):
    """Something that is wrong at one place of the project."""

    level: Level
    code: str  # the kind, such as `missing-key`, `uncovered` or `stale`
    path: str
    line: int | None
    message: str
    details: tuple[Detail, ...] = ()
    steps: tuple[Step, ...] = ()  # the last one clears it; empty if the message gives the fix
    is_news: bool = True  # whether it is worth telling someone who is committing
    facts: DriftFacts | CoverageFacts | Violation | UncheckedFile | RuleChange | ReviewFacts | None = None
    about: str = ""  # the path of the document that it concerns, if that is not `path`
    header_keys: tuple[str, ...] = ()  # the keys of the document's header that are wrong or missing

    @property
    def advice(self) -> str:
        """The steps on one line, with what is to be pasted in code spans."""
        return "; ".join(f"{words}: `{to_paste}`" if to_paste else words for words, to_paste in self.steps)


class CheckResult(NamedTuple):
    """The result of one part of `memobank check`, such as coverage or drift."""

    findings: list[Finding]
    examined: int  # how many documents or files it looked at
    notes: list[str]  # what it could not check
    fails_strictly: bool  # whether `--strict` should exit 1
    allowed: tuple[AllowedViolation, ...] = ()
    reminders: tuple[Finding, ...] = ()  # apart from the findings, so that they can fail nothing
    has_no_spec: bool = False  # of coverage: no active spec of the project governs any code


class Report(NamedTuple):
    """The results of one or more parts of `memobank check`, by the name of the part."""

    root: str  # of the project
    repository: str  # the top of the working tree that CI annotations start at
    mode: Mode
    results: dict[str, CheckResult]
    owners: Mapping[str, str] = {}  # by the path of a document; only in mode `ci`

    def owner_of(self, finding: Finding) -> str:
        return self.owners.get(finding.about or finding.path, "")

    def shown(self, path: str) -> str:
        """Write a path as replies give it."""
        return paths.printable(paths.relative(path, self.root))

    def findings(self) -> list[Finding]:
        findings = []
        for result in self.results.values():
            findings.extend(result.findings)
        return findings

    def allowed(self) -> list[AllowedViolation]:
        allowed: list[AllowedViolation] = []
        for result in self.results.values():
            allowed.extend(result.allowed)
        return allowed

    def reminders(self) -> list[Finding]:
        return [reminder for result in self.results.values() for reminder in result.reminders]

    def notes(self) -> list[str]:
        """What could not be checked, each thing once."""
        notes = []
        for result in self.results.values():
            notes.extend(result.notes)
        return list(dict.fromkeys(notes))
