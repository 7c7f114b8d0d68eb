"""What `memobank audit` and the Overview say of a project. It needs no set-up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypedDict

from memobank.audit.client_loading import CostRow, UnloadedRow, always_loaded, unloaded
from memobank.audit.coverage import SourceFile, source_files
from memobank.audit.duplicates import DuplicateRow, find_duplicates, is_background, shared_by_files
from memobank.audit.replies import drift_report
from memobank.audit.todo import SENTENCE_FOR_AGENT, Directive, directives_of, rule_givers
from memobank.base import progress
from memobank.base.findings import CheckResult, Report, Violation
from memobank.base.generated import SCHEMA_PAGE_ID
from memobank.base.replies import DriftRow
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.drift.findings import blind_spot_notes, finding_of
from memobank.drift.judge import Judge
from memobank.drift.verdict import Verdict
from memobank.enforce.check import find_violations
from memobank.enforce.rulebook import Rulebook
from memobank.enforce.whole_tree import CoveredFiles
from memobank.project import Workspace
from memobank.scope import Scope

MOST_STEPS = 3
RULES_WORTH_MERGING = 3
NO_HISTORY = "this is not a git repository, so references and freshness were not checked; run `git init`"


class RuleCounts(TypedDict):
    """Counts of directives. Copies of one rule count once, and the last four add up to `total`."""

    total: int
    checked: int
    reminded: int
    skipped: int
    todo: int


class SpecCounts(TypedDict):
    count: int
    covered_files: int
    source_files: int
    stale: int


class Audit(TypedDict):
    unloaded: list[UnloadedRow]
    broken: list[DriftRow]
    duplicates: list[DuplicateRow]
    always_loaded: list[CostRow]
    rules: RuleCounts
    violations: int
    specs: SpecCounts
    next: list[str]


class Judged(NamedTuple):
    """What the parts of `memobank check` have found. The pages pass in their own results."""

    verdicts: Sequence[Verdict]
    checks: CheckResult
    files: Sequence[SourceFile]


class Audited(NamedTuple):
    found: Audit
    notes: list[str]  # what could not be checked
    background: set[str]  # the paths in `broken` that are records or templates


def audit(workspace: Workspace) -> Audited:
    has_history = bool(workspace.checkouts)
    scope = workspace.scope(for_drift=has_history)
    judge = Judge.of(scope)
    judged = Judged(judge.all_verdicts() if has_history else [], find_violations(scope), source_files(scope))

    shown = scope.registry.shown
    notes = blind_spot_notes(scope) if has_history else [NO_HISTORY]
    for verdict in judged.verdicts:
        if verdict.unknown:
            notes.append(f"{shown(verdict.document.path)} was not checked: {verdict.unknown}")
    for finding in judged.checks.findings:
        if not isinstance(finding.facts, Violation):
            notes.append(f"{shown(finding.path)} was {finding.message}")
    return Audited(summarize(scope, judge, judged), notes + judged.checks.notes, _background(judged, scope))


def summarize(scope: Scope, judge: Judge, judged: Judged) -> Audit:
    catalog = scope.catalog
    documents = rule_givers(catalog)
    directives = []
    for document in progress.track(documents, "reading rules", len(documents)):
        directives += directives_of(document, catalog)

    found = Audit(
        unloaded=unloaded(scope),
        broken=_broken_rows(judged.verdicts, scope, judge),
        duplicates=find_duplicates(directives, scope),
        always_loaded=always_loaded(catalog),
        rules=_count_rules(directives, scope),
        violations=sum(isinstance(finding.facts, Violation) for finding in judged.checks.findings),
        specs=_count_specs(judged, scope),
        next=[],
    )
    found["next"] = _next_steps(found, _background(judged, scope), is_set_up=bool(scope.registry.file))
    return found


def _background(judged: Judged, scope: Scope) -> set[str]:
    broken = [verdict.document for verdict in judged.verdicts if verdict.broken]
    return {scope.registry.shown(each.path) for each in broken if is_background(each, scope.catalog)}


def dead_references(row: DriftRow) -> list[tuple[int, str]]:
    """Give the line of each dead reference, and what is wrong there."""
    details = row["details"][: len(row["references"])]
    return [(each["line"], each["message"].removeprefix(f"line {each['line']} ")) for each in details]


def _broken_rows(verdicts: Sequence[Verdict], scope: Scope, judge: Judge) -> list[DriftRow]:
    """Rules come before records and templates. Dead paths come before dead names, which are less sure."""
    broken = [verdict for verdict in verdicts if verdict.broken]
    broken.sort(key=lambda each: all(reference.kind == "name" for reference in each.broken))
    broken.sort(key=lambda each: is_background(each.document, scope.catalog))
    findings = [finding_of(verdict, judge) for verdict in broken]
    result = CheckResult(findings, len(verdicts), notes=[], fails_strictly=False)
    root = scope.registry.root
    return drift_report(Report(root, root, scope.mode, {"drift": result}))["findings"]


def _count_rules(directives: Sequence[Directive], scope: Scope) -> RuleCounts:
    rulebook = Rulebook(scope.catalog, scope.cache)
    idle = CoveredFiles(rulebook, scope).idle_ids()
    states = dict.fromkeys(rulebook.skipped(), "skipped")
    # A rule with both kinds of check counts as checked.
    for check in sorted(rulebook.checks, key=lambda check: not check.reminds):
        for copy in check.copies if check.id not in idle else ():
            states[copy.definition.rule.fingerprint] = "reminded" if check.reminds else "checked"

    fingerprints = {each.rule.fingerprint for each in directives}
    # A check makes a directive of any rule, even one of a page that governs nothing.
    fingerprints.update(each for each, state in states.items() if each and state != "skipped")
    counts = Counter(states.get(fingerprint, "todo") for fingerprint in fingerprints)
    return RuleCounts(
        total=len(fingerprints),
        checked=counts["checked"],
        reminded=counts["reminded"],
        skipped=counts["skipped"],
        todo=counts["todo"],
    )


def _count_specs(judged: Judged, scope: Scope) -> SpecCounts:
    covering = [each for each in scope.catalog.in_force() if each.covers and not each.is_plain]
    specs = {each.path for each in covering if each.id != SCHEMA_PAGE_ID}
    return SpecCounts(
        count=len(specs),
        covered_files=sum(bool(file.covering) for file in judged.files),
        source_files=len(judged.files),
        stale=sum(bool(each.changes) and each.document.path in specs for each in judged.verdicts),
    )


def _next_steps(found: Audit, background: set[str], *, is_set_up: bool) -> list[str]:
    """Repairs come first, but one place is always kept for `init --hooks` and for writing checks."""
    sentences = []
    if not is_set_up:
        sentences.append("To give agents each file's rules as they work, run `memobank init --hooks`")
    if found["rules"]["todo"]:
        sentences.append(f'To turn your rules into checks, tell your agent: "{SENTENCE_FOR_AGENT}"')
    last = [". ".join(sentences)] if sentences else []
    if found["specs"]["covered_files"] < found["specs"]["source_files"]:
        last.append("See which code most needs a spec: `memobank backlog`")
    repairs = islice(_repairs(found, background), MOST_STEPS - bool(sentences))
    return [*repairs, *last][:MOST_STEPS] or ["Keep it so: run `memobank check --strict` in CI"]


def _repairs(found: Audit, background: set[str]) -> Iterator[str]:
    rows = [row for row in found["broken"] if row["path"] not in background] or found["broken"]
    references = [reference for row in rows for reference in row["references"]]
    moved = sum("moved_to" in reference for reference in references)
    drifted = sum(not row["same"] for row in found["duplicates"])

    if found["unloaded"]:
        first, *others = found["unloaded"]
        more = f" and {plural(len(others), 'other file')}" if others else ""
        yield f"Mend {first['path']}{more}, so that agents get the rules as you meant them"
    if found["violations"]:
        yield f"See the {plural(found['violations'], 'violation')}: `memobank check`"
    if moved:
        yield f"Point {plural(moved, 'reference')} at the files that moved: `memobank fix`"
    elif references:
        yield f"Correct or remove {plural(len(references), 'dead reference')}: `memobank drift` lists them"
    if drifted:
        yield f"Choose one wording for {plural(drifted, 'rule')} whose copies have drifted apart"
    for group in shared_by_files(found["duplicates"])[:1]:
        if len(group) >= RULES_WORTH_MERGING:
            one, other, *_ = (place["path"] for place in group[0]["places"])
            yield f"Keep one copy of the {len(group):,} rules that {one} and {other} share"
    if found["specs"]["stale"]:
        yield f"See what has changed under {plural(found['specs']['stale'], 'stale spec')}: `memobank drift`"
