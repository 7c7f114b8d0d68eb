"""A small project with one spec, and quick ways to ask about it in this process."""

import os
import tempfile
from contextlib import contextmanager

import pytest
from support import day, doc

from memobank.cli.main import run

SPEC = "docs/specs/auth.md"
LOCK = ".memobank/reviews/auth.lock"
CODE = "def check_token(token):\n    return token == 'ok'\n\n\ndef other():\n    return 1\n"
SOURCES = {"src/auth/a.py": CODE, "src/auth/b.py": "B = 1\n", "src/c.py": "C = 1\n"}

EDIT = {"src/auth/a.py": CODE.replace("==", "!=")}
COSMETIC_EDIT = {"src/auth/a.py": "# Why.\n" + CODE.replace("'", '"')}
NEW_SIGNATURE = {"src/auth/a.py": CODE.replace("(token)", "(token, now)")}
NEW_NAME = {"src/auth/a.py": CODE.replace("check_token", "verify")}

FRESH = {}
STALE = {"auth": "stale"}
BROKEN = {"auth": "broken"}
UNKNOWN = {"auth": "unknown"}


def auth(reviewed=-30, body="", globs=("src/auth/**",), **header):
    """The spec, reviewed so many days from today. Its globs are on line 7, and its body on line 11."""
    last_reviewed = None if reviewed is None else day(reviewed)
    return doc("auth", list(globs), body, last_reviewed=last_reviewed, **header)


def findings(project, mode="all"):
    report = project.bank.drift(mode=mode)
    return {finding["id"]: finding for finding in report["findings"]}


def states(project, mode="all"):
    return {id: finding["state"] for id, finding in findings(project, mode).items()}


def changed(project, mode="all"):
    """The files that make the spec stale."""
    finding = findings(project, mode).get("auth")
    return finding["changed"] if finding else []


def freshness(project, path="src/auth/a.py"):
    """The state that an answer gives beside the one document that governs a file."""
    (document,) = project.bank.resolve_path(path)["results"]
    return document["freshness"]


def review(project, *args):
    assert run(["review", "--root", str(project.root), *args]) == 0


@contextmanager
def empty_cache():
    """A `Bank` that is first used in this block gets an empty cache, and leaves the usual one alone."""
    with tempfile.TemporaryDirectory(dir=os.environ["HOME"]) as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMOBANK_CACHE_DIR", folder)
        yield


def states_with_any_cache(project, mode="all"):
    """Give the states, after checking that an empty cache gives the same report."""
    report = project.bank.drift(mode=mode)
    with empty_cache():
        assert project.bank.drift(mode=mode) == report
    return {finding["id"]: finding["state"] for finding in report["findings"]}
