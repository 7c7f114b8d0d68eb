"""Findings in SARIF 2.1.0, which code scanning tools read."""

import os
from urllib.parse import quote

from memobank import __version__
from memobank.base.findings import Report
from memobank.cli.findings.annotations import Annotation, annotations, notes, with_owner, worst_first

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
MOST_RESULTS = 25_000  # GitHub refuses a run with more

# What each code means, and what to do about it. Any other code is one of `validate`.
DESCRIPTIONS = {
    "violation": (
        "Code breaks a rule's check",
        "Fix the code, or add `memobank: allow ID: reason` to the line.",
    ),
    "allowed": ("An exception to a rule's check", "Check that the reason holds."),
    "broken": ("A document cites something that is gone", "Edit the document, or run `memobank fix`."),
    "stale": (
        "Code changed since its spec's review",
        "Read `memobank review ID --diff`, and then review it.",
    ),
    "expired": ("A document's `valid_until` has passed", "Update the document and the date, or retire it."),
    "unknown": ("A document could not be checked", "The message says what is missing."),
    "uncovered": ("No spec governs a source file", "`memobank backlog` shows where a spec would help most."),
    "rule-added": ("A rule was added", "Have the document's owner agree to it."),
    "rule-changed": ("A rule or its check was changed", "Have the document's owner agree to it."),
    "rule-removed": ("A rule was removed", "Have the document's owner agree to it."),
}


def sarif_log(report: Report) -> dict[str, object]:
    found = [each for each in annotations(report, start=report.repository) if each.topic != "reviewed"]
    remarks = notes(report)
    if len(found) > MOST_RESULTS:
        remarks.append(
            f"only the worst {MOST_RESULTS:,} of {len(found):,} findings are given; `--json` has all"
        )
        found = worst_first(found)[:MOST_RESULTS]

    rules = [_rule(code) for code in sorted({annotation.code for annotation in found})]
    driver = {"name": "memobank", "version": __version__, "rules": rules}
    notifications = [{"level": "warning", "message": {"text": remark}} for remark in remarks]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(annotation) for annotation in found],
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> dict[str, object]:
    of_validation = (f"A document has the problem {code}", "The message gives the cause and the fix.")
    meaning, advice = DESCRIPTIONS.get(code, of_validation)
    return {
        "id": code,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"{meaning}. {advice}"},
        "help": {"text": advice},
    }


def _result(annotation: Annotation) -> dict[str, object]:
    region: dict[str, object] = {"startLine": annotation.line}
    if annotation.topic == "violation":
        region["snippet"] = {"text": annotation.excerpts[0]}  # in a message, `a[i](x)` would be a link
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(annotation.path)), "uriBaseId": "%SRCROOT%"},
        "region": region,
    }
    return {
        "ruleId": annotation.code,
        "level": "note" if annotation.level == "notice" else annotation.level,
        "message": {"text": with_owner(annotation)},
        "locations": [{"physicalLocation": location}],
    }
