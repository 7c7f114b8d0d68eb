"""Findings as text for a person: the worst ones, a count of the rest, and what to run next."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from memobank.audit.coverage import draft_remark
from memobank.audit.report import kinds_of, topic_of
from memobank.base import paths
from memobank.base.dates import today
from memobank.base.findings import (
    MOST_IDS_DUE,
    CheckResult,
    CoverageFacts,
    Detail,
    DriftFacts,
    Finding,
    Report,
    RuleChange,
    Touch,
    UncheckedFile,
    Violation,
)
from memobank.base.text import plural, short_name, shortened
from memobank.drift.findings import review_command, steps_for, summary_of_changed
from memobank.git.repo import Repo

T = TypeVar("T")

SHOWN = 10
SHOWN_PER_CHECK = 5
LONGEST_RULE = 300
SHOWN_BRIEFLY = 3  # in the git hook, and within one finding
DRIFT_HEADLINES = {
    "broken": ("doc cites something that is gone", "docs cite something that is gone"),
    "touched": (
        "doc names code that has changed; check that its rules still hold",
        "docs name code that has changed; check that their rules still hold",
    ),
    "stale": (
        "governing doc may be stale; governed code changed since its last review",
        "governing docs may be stale; governed code changed since their last review",
    ),
    "expired": ("doc has expired", "docs have expired"),
    "unknown": ("doc could not be checked", "docs could not be checked"),
}


def report_lines(report: Report, verbose: bool, is_git_hook: bool, fail_on: Sequence[str]) -> list[str]:
    """Without `verbose`, long lists are cut, and mode `staged` shows only what is new or makes it fail."""
    text = _Text(report, verbose, is_git_hook, fail_on)
    writers = {
        "validation": text.validation,
        "restrictions": text.restrictions,
        "coverage": text.coverage,
        "drift": text.drift,
        "rule_changes": text.rule_changes,
    }
    names = list(report.results)
    if report.mode != "all":  # in a commit or a branch, the files with no spec matter least
        names.sort(key=lambda name: name == "coverage")

    lines: list[str] = []
    for name in names:
        lines += writers[name](report.results[name])
    return lines + [f"⚠ {note}" for note in report.notes()]


def finding_line(finding: Finding, report: Report) -> str:
    """Write a finding the way that a compiler would."""
    place = report.shown(finding.path)
    if finding.line:
        place += f":{finding.line}"
    return f"{place}: {finding.level}: {finding.message} [{finding.code}]"


class _Text:
    def __init__(self, report: Report, verbose: bool, is_git_hook: bool, fail_on: Sequence[str]) -> None:
        self._is_git_hook = is_git_hook
        self._fail_on = set(fail_on)
        self._report = report
        self._verbose = verbose
        self._is_commit = report.mode == "staged"

    def validation(self, result: CheckResult) -> Iterator[str]:
        findings = self._worth_showing(result.findings)
        shown = self._first(findings, SHOWN)
        for finding in shown:
            yield finding_line(finding, self._report)
        if len(findings) > len(shown):
            yield f"... and {plural(len(findings) - len(shown), 'more problem')}: memobank validate"

    def restrictions(self, result: CheckResult) -> Iterator[str]:
        noun = "violation" if self._report.mode == "all" else "new violation"
        violations = [each.facts for each in result.findings if isinstance(each.facts, Violation)]
        unchecked = [each.facts for each in result.findings if isinstance(each.facts, UncheckedFile)]
        if violations:
            yield f"✗ {plural(len(violations), noun)} of the project's rules:"
            yield from self._by_check(violations)
            yield from _violation_steps(result.findings)
        elif result.examined and not unchecked and not self._is_commit:
            yield f"✓ {plural(result.examined, 'check')} run, no {noun}"

        if unchecked:
            yield f"✗ {plural(len(unchecked), 'unchecked file')}, which may break the project's rules:"
            yield from (f"  - {file.note(self._report.shown)}" for file in self._first(unchecked, SHOWN))
            if len(unchecked) > SHOWN and not self._verbose:
                yield f"  ... and {len(unchecked) - SHOWN:,} more: add --verbose"

        if result.reminders and self._report.mode == "ci":
            yield f"· {plural(len(result.reminders), 'place')} where a rule may apply, for you to judge:"
            yield from self._by_check(
                [each.facts for each in result.reminders if isinstance(each.facts, Violation)]
            )

        if result.allowed and (self._verbose or self._report.mode == "ci"):
            yield f"{plural(len(result.allowed), 'exception')}:"
            for allowed in self._first(result.allowed, SHOWN):
                place = f"{self._report.shown(allowed.path)}:{allowed.line}"
                yield f"  - {place}: {allowed.check_id}: {allowed.reason}"

    def _by_check(self, violations: list[Violation]) -> Iterator[str]:
        """List every broken rule. Only its places are cut short."""
        by_check: dict[str, list[Violation]] = {}
        for violation in violations:
            by_check.setdefault(violation.check_id, []).append(violation)

        for check_id, group in by_check.items():
            rule = group[0].rule
            place = f"{self._report.shown(rule.path)}:{rule.line}{self._owner(rule.path)}"
            yield f"  {check_id} ({place}): {rule.text}"
            shown = self._first(group, SHOWN_PER_CHECK)
            for violation in shown:
                yield f"    - {self._report.shown(violation.path)}:{violation.line}: {violation.shown_text}"
            if len(group) > len(shown):
                yield f"    ... and {len(group) - len(shown):,} more: add --verbose"

    def coverage(self, result: CheckResult) -> Iterator[str]:
        lost = [finding for finding in result.findings if topic_of(finding) == "lost"]
        yield from self._lost(lost)

        uncovered = [finding for finding in result.findings if topic_of(finding) != "lost"]
        is_once_a_day = self._is_git_hook and "uncovered" not in self._fail_on
        if uncovered and is_once_a_day and not _is_first_commit_today(self._report.repository):
            return
        yield from self._uncovered(uncovered, result)
        if uncovered and is_once_a_day:
            yield "  (said for one commit a day)"

    def _lost(self, lost: list[Finding]) -> Iterator[str]:
        if lost:
            yield f"⚠ {plural(len(lost), 'file lost its spec', 'files lost their spec')}:"
        shown = self._first(lost, SHOWN)
        for finding in shown:
            assert isinstance(finding.facts, CoverageFacts)
            former = f"{finding.facts.lost_spec}{self._owner(finding.about)}"
            yield f"  - {self._report.shown(finding.path)} (was under {former})"
        if len(lost) > len(shown):
            yield f"  ... and {len(lost) - len(shown):,} more"
        yield from _steps_once(lost)

    def _uncovered(self, uncovered: list[Finding], result: CheckResult) -> Iterator[str]:
        is_everything = self._report.mode == "all"
        if not uncovered:
            if not self._is_commit and not result.findings and not result.has_no_spec:
                files = plural(result.examined, "source file" if is_everything else "changed source file")
                yield f"✓ {result.examined:,} of {files} covered by a spec"
            return

        if is_everything:
            files = f"{len(uncovered):,} of {plural(result.examined, 'source file')}"
        else:
            files = plural(len(uncovered), "changed file")
        if len(uncovered) == 1:
            yield f"⚠ {files} has no governing spec; it is on the spec-wanted backlog:"
        else:
            yield f"⚠ {files} have no governing spec; they are on the spec-wanted backlog:"

        shown = self._first(uncovered, SHOWN_BRIEFLY if self._is_commit else SHOWN)
        for finding in shown:
            assert isinstance(finding.facts, CoverageFacts)
            yield f"  - {self._report.shown(finding.path)}{draft_remark(finding.facts.drafts)}"
        hidden = len(uncovered) - len(shown)
        if hidden:
            yield f"  ... and {hidden:,} more"
        if result.has_no_spec:
            yield "  only specs count here; to see what your rule files do: memobank audit"
        yield from _steps_once(uncovered)

    def drift(self, result: CheckResult) -> Iterator[str]:
        findings = self._worth_showing(result.findings)
        due: list[Finding] = []
        warned_of: list[Finding] = []
        for state in DRIFT_HEADLINES:
            group = [finding for finding in findings if _headline_of(finding) == state]
            if state == "stale" and self._is_commit and not self._verbose:
                due = group
            else:
                yield from self._drift_group(state, group)
                warned_of += group
        if self._is_commit:
            yield from self._drift_steps_of_commit(warned_of)
        if due:
            yield _review_due_line(due)

        # A document that could not be checked is not new, but it must not look like a pass.
        unknown = [finding for finding in result.findings if finding.code == "unknown"]
        if unknown and self._is_commit and not self._verbose:
            yield f"⚠ {plural(len(unknown), *DRIFT_HEADLINES['unknown'])}: {unknown[0].details[-1].message}"

        if result.findings or self._is_commit:
            return
        if result.examined:
            yield f"✓ {plural(result.examined, 'document')} checked, no drift"
        else:
            yield "No document to check for drift."

    def rule_changes(self, result: CheckResult) -> Iterator[str]:
        changes = [finding for finding in result.findings if topic_of(finding) == "rule-change"]
        if changes:
            yield f"⚠ {plural(len(changes), 'rule was', 'rules were')} added, changed or removed:"
        shown = self._first(changes, SHOWN)
        for finding in shown:
            assert isinstance(finding.facts, RuleChange)
            document_id, change, text, *_ = finding.facts
            yield f"  - {change} ({document_id}{self._owner(finding.path)}): {shortened(text, LONGEST_RULE)}"
            yield from (f"    {detail.message}" for detail in finding.details)
        if len(changes) > len(shown):
            yield f"  ... and {len(changes) - len(shown):,} more: add --verbose"
        yield from _steps_once(changes)

        for finding in result.findings:
            if topic_of(finding) == "reviewed":
                yield f"· {finding.message}{self._owner(finding.path)}"

    def _owner(self, document_path: str) -> str:
        owner = self._report.owners.get(document_path)
        return f", owner {owner}" if owner else ""

    def _drift_group(self, state: str, findings: list[Finding]) -> Iterator[str]:
        if not findings:
            return
        yield f"⚠ {plural(len(findings), *DRIFT_HEADLINES[state])}:"
        shown = self._first(findings, SHOWN)
        for finding in shown:
            yield from self._drift_finding(finding)
        if len(findings) > len(shown):
            yield f"  ... and {len(findings) - len(shown):,} more: memobank drift --verbose"

    def _drift_finding(self, finding: Finding) -> Iterator[str]:
        facts = finding.facts
        assert isinstance(facts, DriftFacts)
        headline = f"  - {facts.document_id}"
        if facts.last_reviewed:
            headline += f" (last_reviewed {facts.last_reviewed})"
        headline += self._owner(finding.path)
        if facts.changed:
            changed = [self._report.shown(path) for path in facts.changed]
            headline += f": {summary_of_changed(changed, SHOWN_BRIEFLY)}"
        yield headline

        details = finding.details
        if self._is_commit and not self._verbose:
            details = _reasons_for_warning(details, facts)
        shown = self._first(details, SHOWN_BRIEFLY)
        for detail in shown:
            yield f"    {detail.message}"
        if len(details) > len(shown):
            yield f"    ... and {len(details) - len(shown)} more"
        yield from self._touches(facts.touched)
        if not self._is_commit:
            yield from (f"    {step.as_text()}" for step in finding.steps)

    def _drift_steps_of_commit(self, findings: list[Finding]) -> Iterator[str]:
        """Give the steps once for all documents.

        The last one, `memobank review ID`, is left out, or people would paste it without reading the diff.
        `review --diff` prints it.
        """
        documents = [finding.facts for finding in findings if isinstance(finding.facts, DriftFacts)]
        to_edit = [finding.path for finding in findings if finding.code != "stale"]
        steps = steps_for(documents, self._report.shown(to_edit[0]) if len(to_edit) == 1 else "each document")
        if any(facts.changed for facts in documents):
            steps = steps[:-1]
        yield from (f"  {step.as_text()}" for step in steps)

    def _touches(self, touches: Sequence[Touch]) -> Iterator[str]:
        """Show each rule with the code that changed beside it."""
        by_rule: dict[str, list[Touch]] = {}
        for touch in touches:
            by_rule.setdefault(touch.rule or f"it anchors on `{touch.name}`", []).append(touch)

        shown = self._first(list(by_rule), SHOWN_BRIEFLY)
        for rule in shown:
            yield f"    > {shortened(rule, LONGEST_RULE)}"
            first = by_rule[rule][0]
            yield from (
                f"      {self._report.shown(first.path)}:{first.code_line}: {code}" for code in first.code
            )
        if len(by_rule) > len(shown):
            yield f"    ... and {plural(len(by_rule) - len(shown), 'more touched rule')}"

    def _worth_showing(self, findings: list[Finding]) -> list[Finding]:
        if self._is_commit and not self._verbose:
            return [each for each in findings if each.is_news or not self._fail_on.isdisjoint(kinds_of(each))]
        return findings

    def _first(self, items: Sequence[T], limit: int) -> Sequence[T]:
        return items if self._verbose else items[:limit]


def _steps_once(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(f"  {step.as_text()}" for finding in findings for step in finding.steps))


def _violation_steps(findings: list[Finding]) -> list[str]:
    """If several checks are broken, say once how to make an exception, with `ID` in place of an id."""
    lines = _steps_once(findings)
    if len({each.facts.check_id for each in findings if isinstance(each.facts, Violation)}) == 1:
        return lines
    return list(dict.fromkeys(re.sub(r"(?<=memobank: allow )[^:]+", "ID", line) for line in lines))


def _headline_of(finding: Finding) -> str:
    return "touched" if topic_of(finding) == "touched" else finding.code


def _review_due_line(stale: list[Finding]) -> str:
    """Nothing that these documents name has changed, so one line is enough."""
    ids = [finding.facts.document_id for finding in stale if isinstance(finding.facts, DriftFacts)]
    command = review_command(*ids) if len(ids) <= MOST_IDS_DUE else "memobank review --all --diff"
    return f"· {plural(len(ids), 'spec is', 'specs are')} due for a review, at your leisure: {command}"


def _reasons_for_warning(details: Sequence[Detail], facts: DriftFacts) -> tuple[Detail, ...]:
    """Leave out the names that a changed line merely uses. They alone would cause no warning."""
    touched = {touch.name for touch in facts.touched}
    reasons = {reference.line for reference in facts.broken}
    reasons.update(touch.line for touch in facts.touched)
    reasons.update(each.document_line for each in facts.evidence if each.name in touched)
    uses = {each.document_line for each in facts.evidence if each.kind == "use"}
    return tuple(detail for detail in details if detail.line in reasons or detail.line not in uses)


def _is_first_commit_today(top: str) -> bool:
    """The git hook lists the files with no spec only for a clone's first commit of the day."""
    repo = Repo(top)
    folder = f"{paths.cache_folder()}/reminders"
    file = f"{folder}/{short_name(repo.common_dir)}"
    now = f"{today()} {repo.head}"

    with suppress(OSError):
        last = paths.read_bytes(file).decode(errors="replace")
        if last.startswith(today()):
            return last == now
    with suppress(OSError):  # without the record, they are listed for every commit
        os.makedirs(folder, mode=0o700, exist_ok=True)
        # memobank: allow who-writes: the record lies in the cache's folder
        with open(file, "w", encoding="ascii") as record:
            record.write(now)
    return True
