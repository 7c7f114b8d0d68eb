"""Findings in SARIF 2.1.0, which code scanning tools read."""

import os
from urllib.parse import quote

from memobank import __version__
from memobank.cli.findings.annotations import Annotation, annotations, notes
from memobank.model.finding import Report

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def sarif_log(report: Report) -> dict[str, object]:
    found = annotations(report, start=report.repository)
    codes = sorted({annotation.code for annotation in found})
    driver = {"name": "memobank", "version": __version__, "rules": [{"id": code} for code in codes]}
    notifications = [{"level": "warning", "message": {"text": note}} for note in notes(report)]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(annotation) for annotation in found],
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(annotation: Annotation) -> dict[str, object]:
    region: dict[str, object] = {"startLine": annotation.line}
    if annotation.excerpt:
        region["snippet"] = {"text": annotation.excerpt}  # in a message, `a[i](x)` would be a link
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(annotation.path)), "uriBaseId": "%SRCROOT%"},
        "region": region,
    }
    return {
        "ruleId": annotation.code,
        "level": "note" if annotation.level == "notice" else annotation.level,
        "message": {"text": annotation.message},
        "locations": [{"physicalLocation": location}],
    }
