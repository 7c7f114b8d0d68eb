"""Validation as a report, and the three checks as one."""

from memobank.checks.coverage import coverage
from memobank.checks.drift import drift
from memobank.checks.scope import Scope
from memobank.checks.validate import validate
from memobank.model.replies import CheckReport, ValidationReport


def validation(scope: Scope) -> ValidationReport:
    shown = scope.workspace.island.shown
    return {
        "problems": [
            {"level": p.level, "code": p.code, "path": shown(p.path), "line": p.line, "message": p.message}
            for p in validate(scope)
        ],
        "documents": len(scope.catalog.paths),
    }


def check(scope: Scope) -> CheckReport:
    drifted = drift(scope)  # first, since it is the one that cannot run outside git
    return {"problems": validation(scope)["problems"], "coverage": coverage(scope), "drift": drifted}
