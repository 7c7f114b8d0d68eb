"""What a finding is about, for the order of a report and for `--fail-on`."""

from argparse import ArgumentTypeError

from memobank.base.errors import suggest
from memobank.base.findings import (
    CoverageFacts,
    DriftFacts,
    Finding,
    Report,
    ReviewFacts,
    RuleChange,
    Violation,
)

FAILURE_KINDS = ("invalid", "violation", "broken", "touched", "stale", "uncovered", "lost", "rule-change")
# A reviewer's questions, worst first.
HEADINGS = {
    "violation": "Rules that are violated",
    "invalid": "Documents with errors",
    "unknown": "Documents that could not be checked",
    "broken": "Documents that cite something that is gone",
    "touched": "Rules that the change touches",
    "rule-change": "Rules that were added, changed or removed",
    "lost": "Files that lost their spec",
    "reviewed": "Specs that were reviewed here",
    "allowed": "Exceptions",
    "stale": "Other documents to review",
    "warning": "Warnings about documents",
    "uncovered": "Files with no spec",
}


def kinds_of(finding: Finding) -> list[str]:
    """List all that is true of a finding, worst first. A touched document is stale too."""
    facts = finding.facts
    if isinstance(facts, Violation):
        return ["violation"]
    if isinstance(facts, RuleChange):
        return ["rule-change"]
    if isinstance(facts, ReviewFacts):
        return ["reviewed"]
    if isinstance(facts, CoverageFacts):
        return ["lost", "uncovered"] if facts.lost_spec else ["uncovered"]
    if isinstance(facts, DriftFacts):
        is_so = {"broken": facts.broken, "touched": facts.touched, "stale": facts.changed}
        return [kind for kind in is_so if is_so[kind]] or [facts.state]
    return ["invalid" if finding.level == "error" else "warning"]


def topic_of(finding: Finding) -> str:
    """Give the key of the finding's heading."""
    kind = kinds_of(finding)[0]
    return "stale" if kind == "expired" else kind


def fails_on(report: Report, kinds: list[str]) -> bool:
    return any(not set(kinds).isdisjoint(kinds_of(finding)) for finding in report.findings())


def failure_kinds(written: str) -> list[str]:
    """Read the value of `--fail-on`."""
    kinds = [kind.strip() for kind in written.split(",")]
    for kind in kinds:
        if kind not in FAILURE_KINDS:
            raise ArgumentTypeError(f"unknown kind {kind!r}; {suggest(kind, FAILURE_KINDS)}")
    return kinds
