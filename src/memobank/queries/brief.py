"""The evidence for a first spec: what an author would otherwise dig for. Nothing is invented."""

import re
from collections.abc import Iterator, Sequence
from typing import TypedDict

from memobank.checks.backlog import edit_counts, recent_edits
from memobank.corpus.workspace import Workspace
from memobank.git.commits import Logged, commits_touching
from memobank.git.snapshot import Checkout
from memobank.languages.compare import declarations, has_declarations
from memobank.model.replies import BacklogFile, Pointer
from memobank.queries.replies import pointer
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import Globs, compile_globs

RECENT_COMMITS = 100
COMMITS_READ = 1000
FILES_PARSED = 300
COMPANIONS = 20
FIX = re.compile(r"\b((bug|hot)?fix(e[sd]|ing)?|revert(s|ed)?|regression)\b|^\W*bug\b", re.IGNORECASE)
TRIVIAL = re.compile(r"\bfix\w*\W+((\w+ )?(typos?|spelling)|lint(ing)?|formatting|docstrings?)\b", re.I)


class Declared(TypedDict):
    name: str
    path: str
    line: int


class Fix(TypedDict):
    commit: str
    subject: str


class Companion(TypedDict):
    path: str
    commits: int


class Brief(TypedDict):
    files: list[BacklogFile]
    declarations: list[Declared]
    fixes: list[Fix]
    changed_with: list[Companion]
    documents: list[Pointer]
    recent_commits: int
    touching: int
    notes: list[str]


def brief(workspace: Workspace, base: str, written: Sequence[str]) -> Brief:
    island, catalog = workspace.island, workspace.catalog
    globs = compile_globs(base, written)
    if not (files := [path for path in workspace.files if globs.matches(path)]):
        raise MemobankError(f"no file matches {', '.join(written)}; write the glob from {base}, in quotes")
    checkouts = [
        each for each in workspace.checkouts if any(paths.is_within(path, each.top) for path in files)
    ]
    logged = (
        commit for each in checkouts for commit in commits_touching(each.repo, globs.prefixes(), COMMITS_READ)
    )
    commits = [commit for commit in logged if any(map(globs.matches, commit.files))]
    ever = edit_counts(commits)
    edits, existing = recent_edits(workspace), set(workspace.files)
    files.sort(key=lambda path: (-edits[path], -ever[path], path))
    companions = [path for path in ever if ever[path] > 1 and path in existing and not globs.matches(path)]
    companions.sort(key=lambda path: (-ever[path], path))
    governing = {match.document.path: match.document for path in files for match in catalog.governing(path)}
    recent = [touches for checkout in checkouts for touches in _recent(checkout, globs)]
    parsed = [path for path in files if has_declarations(path)]
    notes = [f"declarations come from the {FILES_PARSED} most edited files"] * (len(parsed) > FILES_PARSED)
    notes += ["this clone is shallow; run `git fetch --unshallow`"] * any(
        c.history.cut_off for c in checkouts
    )
    notes += ["these files are not in git, so they have no history"] * (not checkouts)
    return {
        "files": [{"path": island.shown(path), "edits": edits[path]} for path in files],
        "declarations": [
            found for path in parsed[:FILES_PARSED] for found in _public(path, island.shown(path))
        ],
        "fixes": [
            {"commit": commit.id[:12], "subject": commit.subject} for commit in filter(_is_fix, commits)
        ],
        "changed_with": [
            {"path": island.shown(path), "commits": ever[path]} for path in companions[:COMPANIONS]
        ],
        "documents": [pointer(doc, island) for doc in sorted(governing.values(), key=lambda doc: doc.always)],
        "recent_commits": len(recent),
        "touching": sum(recent),
        "notes": notes,
    }


def _is_fix(commit: Logged) -> bool:
    return bool(FIX.search(commit.subject)) and not TRIVIAL.search(commit.subject)


def _recent(checkout: Checkout, globs: Globs) -> list[bool]:
    """For each of the last commits, whether it touches the globs."""
    last = checkout.history.length
    first = max(last - RECENT_COMMITS, 0) + 1
    touching = {
        change.commit.number
        for path, change in checkout.history.changes_of(first, last)
        if globs.matches(path)
    }
    return [number in touching for number in range(first, last + 1)]


def _public(path: str, shown: str) -> Iterator[Declared]:
    try:
        found = declarations(path, paths.read_bytes(path)) or []
    except OSError:
        return
    lines = {each.name: each.line for each in reversed(found) if each.public}  # one line for all overloads
    for name in sorted(lines, key=lines.__getitem__):
        yield {"name": name, "path": shown, "line": lines[name]}
