"""What a finding is about, for the order of a report and for `--fail-on`."""

from argparse import ArgumentTypeError

from memobank.audit.report import FAILURE_KINDS
from memobank.base.errors import suggest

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


def failure_kinds(written: str) -> list[str]:
    """Read the value of `--fail-on`."""
    kinds = [kind.strip() for kind in written.split(",")]
    for kind in kinds:
        if kind not in FAILURE_KINDS:
            raise ArgumentTypeError(f"unknown kind {kind!r}; {suggest(kind, FAILURE_KINDS)}")
    return kinds
