"""The rules that a change adds, changes or removes. They are for a reviewer, and never fail `--strict`."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memobank.audit.edited_documents import EditedDocument, edited_documents
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError
from memobank.base.findings import CheckResult, Detail, Finding, ReviewFacts, RuleChange, RuleChangeKind
from memobank.base.text import MAX_DOCUMENT_BYTES, shortened
from memobank.base.yaml_text import as_text, parse_yaml
from memobank.documents.catalog import DocumentText
from memobank.documents.document import CheckBlock, Document
from memobank.documents.rules.quote import words_of
from memobank.drift.locks import documents_named_by_locks
from memobank.scope import Scope

SHARED_WORDS = 0.5  # two rules that share this much of their words are versions of one
MOST_COMPARISONS = 250_000
LONGEST_SHOWN = 600
ORDER = ("removed", "changed", "added")


class _Rule(NamedTuple):
    document_id: str
    path: str
    line: int
    text: str
    fingerprint: str
    checks: tuple[str, ...]  # what each says, without its layout
    check_ids: tuple[str, ...]

    @property
    def identity(self) -> object:
        return self.fingerprint, self.checks


def find_rule_changes(scope: Scope) -> CheckResult:
    if scope.is_everything:
        return CheckResult([], examined=0, notes=[], fails_strictly=False)

    edits, notes = edited_documents(scope)

    findings = _compare(edits, scope.cache) if edits else []
    for document in _reviewed(scope, edits):
        message = f"{document.id} was reviewed in this change"
        facts = ReviewFacts(document.id)
        findings.append(Finding("warning", "reviewed", document.path, None, message, facts=facts))
    return CheckResult(findings, len(edits), notes, fails_strictly=False)


def _reviewed(scope: Scope, edits: list[EditedDocument]) -> list[Document]:
    """A review writes a lock. Someone who works without locks moves the date by hand."""
    documents = {}
    for before, after in edits:
        if before and after and (after.document.last_reviewed or "") > (before.document.last_reviewed or ""):
            documents[after.document.path] = after.document

    written = [path for path, change in scope.change.files.items() if change.new]
    for document in documents_named_by_locks(written, scope.catalog):
        documents[document.path] = document
    return sorted(documents.values(), key=lambda document: document.id)


def _compare(edits: Sequence[EditedDocument], cache: Cache) -> list[Finding]:
    """Rules are compared across all the documents, so that one which moves to another is no change."""
    before: list[_Rule] = []
    after: list[_Rule] = []
    for edit in edits:
        before += _rules_in_force(edit.before, cache)
        after += _rules_in_force(edit.after, cache)
    removed, added = _without(before, after), _without(after, before)

    findings = []
    may_pair = len(removed) * len(added) <= MOST_COMPARISONS
    for rule in added:
        earlier = _earlier_version(rule, removed) if may_pair else None
        if earlier:
            removed.remove(earlier)
        findings.append(_finding("changed" if earlier else "added", rule, earlier))
    findings += [_finding("removed", rule, None) for rule in removed]
    return sorted(findings, key=lambda finding: ORDER.index(finding.code.removeprefix("rule-")))


def _rules_in_force(text: DocumentText | None, cache: Cache) -> list[_Rule]:
    """A draft binds nobody. Its rules are added when it becomes active."""
    if text is None or text.document.status == "draft":
        return []
    return cache.call(_rules_of, text, about=text.document.path)


def _rules_of(text: DocumentText) -> list[_Rule]:
    from memobank.documents.rules.extract import extract_rules  # most changes need no Markdown parser

    document = text.document
    sections, rules = extract_rules(text, only_offered=False)
    found = []
    for rule in rules:
        section = sections[rule.section]
        if section.is_offered or rule.checks:
            checks = tuple(map(_meaning_of, rule.checks))
            ids = tuple(block.id for block in rule.checks)
            words = words_of(rule, section)
            found.append(_Rule(document.id, document.path, rule.line, words, rule.fingerprint, checks, ids))
    return found


def _meaning_of(block: CheckBlock) -> str:
    try:
        values = as_text(parse_yaml(block.text, block.line, MAX_DOCUMENT_BYTES))
    except MemobankError:
        return block.text
    return block.fault + repr(sorted(values.items()) if isinstance(values, dict) else values)


def _without(rules: list[_Rule], others: list[_Rule]) -> list[_Rule]:
    """Pair equal rules within a document first, so that the one left over is in the right one."""
    spare_in_document = Counter((other.path, other.identity) for other in others)
    unpaired = []
    for rule in rules:
        spare_in_document[rule.path, rule.identity] -= 1
        if spare_in_document[rule.path, rule.identity] < 0:
            unpaired.append(rule)

    spare = Counter(identity for _path, identity in spare_in_document.elements())
    left = []
    for rule in unpaired:
        spare[rule.identity] -= 1
        if spare[rule.identity] < 0:
            left.append(rule)
    return left


def _earlier_version(rule: _Rule, removed: list[_Rule]) -> _Rule | None:
    words = set(rule.text.lower().split())

    def likeness(other: _Rule) -> float:
        if other.fingerprint == rule.fingerprint or set(other.check_ids) & set(rule.check_ids):
            return 2
        if other.document_id != rule.document_id and other.path != rule.path:
            return 0
        other_words = set(other.text.lower().split())
        return len(words & other_words) / max(len(words), len(other_words), 1)

    best = max(removed, key=likeness, default=None)
    return best if best and likeness(best) >= SHARED_WORDS else None


def _finding(change: RuleChangeKind, rule: _Rule, earlier: _Rule | None) -> Finding:
    details = []
    if earlier and earlier.text != rule.text:
        details.append(Detail(rule.line, f"it was: {shortened(earlier.text, LONGEST_SHOWN)}"))
    if earlier and earlier.checks != rule.checks:
        what = "changed" if earlier.checks else "added"
        if not rule.checks:
            what = "removed"
        details.append(Detail(rule.line, f"its check was {what}"))
    elif earlier and not details:
        details.append(Detail(rule.line, "its example changed"))

    message = f"{rule.document_id}: a rule was {change}: {shortened(rule.text, LONGEST_SHOWN)}"
    line = None if change == "removed" else rule.line
    facts = RuleChange(rule.document_id, change, rule.text)
    return Finding("warning", f"rule-{change}", rule.path, line, message, tuple(details), facts=facts)
