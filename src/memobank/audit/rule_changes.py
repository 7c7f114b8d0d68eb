"""The rules that a change adds, changes or removes. They are for a reviewer, and never fail `--strict`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memobank.audit.before_change import catalog_before, may_change_checks
from memobank.audit.edited_documents import EditedDocument, edited_documents, not_compared
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError
from memobank.base.findings import (
    CheckChange,
    CheckResult,
    Detail,
    Finding,
    ReviewFacts,
    RuleChange,
    RuleChangeKind,
    Step,
    WrittenRule,
)
from memobank.base.text import one_line, shortened
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import DocumentText
from memobank.documents.document import Document
from memobank.documents.registry import Registry
from memobank.documents.rules.quote import words_of
from memobank.drift.locks import documents_named_by_locks
from memobank.scope import Scope

SHARED_WORDS = 0.5  # two rules that share this much of their words are versions of one
MOST_COMPARISONS = 250_000
LONGEST_SHOWN = 600
MOST_PLACES = 10
ORDER = ("removed", "changed", "added")
AGREE = Step("have the document's owner agree to it; it is listed until it is merged or undone")


class _Rule(NamedTuple):
    document_id: str
    path: str
    line: int
    text: str
    fingerprint: str
    check_ids: tuple[str, ...]


def find_rule_changes(scope: Scope) -> CheckResult:
    if scope.is_everything:
        return CheckResult([], examined=0, notes=[], fails_strictly=False)

    edits, notes = edited_documents(scope)

    findings = _compare(edits, scope.cache) if edits else []
    if may_change_checks(scope):
        notes += _add_changed_checks(findings, scope)
    findings.sort(key=lambda finding: ORDER.index(finding.code.removeprefix("rule-")))

    for document in _reviewed(scope, edits):
        message = f"{document.id} was reviewed in this change"
        facts = ReviewFacts(document.id)
        findings.append(Finding("warning", "reviewed", document.path, None, message, facts=facts))
    checks_files = list(filter(scope.catalog.is_checks_file, scope.change.files))
    return CheckResult(findings, len(edits) + len(checks_files), notes, fails_strictly=False)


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
    return findings


def _add_changed_checks(findings: list[Finding], scope: Scope) -> list[str]:
    """Add each changed check to the finding of its rule. Gives notes on what could not be compared."""
    try:
        before = catalog_before(scope)
    except MemobankError as error:
        return [f"the checks were not compared, since the earlier registry cannot be read: {error}"]
    findings += _dropped_slices(before.registry, scope)
    if not before.has_checks and not scope.catalog.has_checks:
        return []

    from memobank.audit.changed_checks import changed_checks

    changes, notes = changed_checks(before, scope)
    for rule, change, only_rule_differs in changes:
        number = next((n for n, each in enumerate(findings) if _is_about(each, rule)), None)
        if number is None:
            number = len(findings)
            findings.append(_finding("changed", _Rule(*rule, check_ids=()), None))
        elif only_rule_differs and findings[number].code == "rule-changed":
            continue  # the rule was reworded, and its check is the same
        findings[number] = _with_check(findings[number], change, scope)

    for fault in before.faults:
        change_of_file = scope.change.files.get(fault.path)
        if change_of_file and scope.change.old_content(change_of_file) is None:
            notes.append(not_compared(fault.path, scope))
    return notes


def _dropped_slices(before: Registry, scope: Scope) -> Iterator[Finding]:
    """If a slice's repository has left the project, we cannot read its rules. Report them all as one."""
    roots = {slice_.root for slice_ in scope.registry.slices}
    for slice_ in before.slices:
        if slice_.root not in roots and not scope.change.checkouts.at(slice_.top):
            text = f"all the rules and checks of the slice {slice_.name}, which has left the registry"
            yield _finding("removed", _Rule(slice_.name, before.file, 1, text, "", ()), None)


def _is_about(finding: Finding, rule: WrittenRule) -> bool:
    """A rule that has lost its check may have moved down the page, or have been reworded."""
    assert isinstance(finding.facts, RuleChange)
    return finding.path == rule.path and rule.fingerprint in finding.facts.fingerprints


def _with_check(finding: Finding, change: CheckChange, scope: Scope) -> Finding:
    lines = [f"its check {change.id} was {change.what}"]
    if change.old:
        lines.append(f"old: {shortened(change.old, LONGEST_SHOWN)}")
    if change.new:
        lines.append(f"new: {shortened(change.new, LONGEST_SHOWN)}")
    for violation in change.missed[:MOST_PLACES]:
        place = f"{scope.registry.shown(violation.path)}:{violation.line}"
        lines.append(f"the old check would have found {place}: {violation.shown_text}")
    if len(change.missed) > MOST_PLACES:
        lines.append(f"and {len(change.missed) - MOST_PLACES:,} more: --format json lists all")

    assert isinstance(finding.facts, RuleChange)
    details = [Detail(finding.line or 1, one_line(line)) for line in lines]
    facts = finding.facts._replace(checks=(*finding.facts.checks, change))
    return finding._replace(details=(*finding.details, *details), facts=facts)


def _rules_in_force(text: DocumentText | None, cache: Cache) -> list[_Rule]:
    """A draft binds nobody. Its rules are added when it becomes active."""
    if text is None or text.document.status == "draft":
        return []
    return cache.call(_rules_of, text, about=text.document.path)


def _rules_of(text: DocumentText) -> list[_Rule]:
    # Most changes need no Markdown parser.
    from memobank.documents.rules.extract import extract_rules, lines_from_init

    document = text.document
    sections, rules = extract_rules(text, only_offered=False)
    ours = lines_from_init(document, text.content())
    found = []
    for rule in rules:
        section = sections[rule.section]
        if rule.checks or (section.is_offered and rule.line not in ours):
            ids = tuple(block.id for block in rule.checks)
            words = words_of(rule, section)
            found.append(_Rule(document.id, document.path, rule.line, words, rule.fingerprint, ids))
    return found


def _without(rules: list[_Rule], others: list[_Rule]) -> list[_Rule]:
    """List the `rules` that have no equal among `others`.

    Those of one document are paired first. So if one of two copies goes, we name the right document.
    """
    spare_in_document = Counter((other.path, other.fingerprint) for other in others)
    unpaired = []
    for rule in rules:
        spare_in_document[rule.path, rule.fingerprint] -= 1
        if spare_in_document[rule.path, rule.fingerprint] < 0:
            unpaired.append(rule)

    spare = Counter(fingerprint for _path, fingerprint in spare_in_document.elements())
    left = []
    for rule in unpaired:
        spare[rule.fingerprint] -= 1
        if spare[rule.fingerprint] < 0:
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
    elif earlier:
        details.append(Detail(rule.line, "its example changed"))

    message = f"{rule.document_id}: a rule was {change}: {shortened(rule.text, LONGEST_SHOWN)}"
    line = None if change == "removed" else rule.line
    fingerprints = (rule.fingerprint, earlier.fingerprint) if earlier else (rule.fingerprint,)
    facts = RuleChange(rule.document_id, change, rule.text, fingerprints)
    return Finding(
        "warning", f"rule-{change}", rule.path, line, message, tuple(details), (AGREE,), facts=facts
    )
