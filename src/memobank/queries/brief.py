"""The evidence for a first spec: what an author would otherwise have to dig for."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from memobank.checks.base import Scope
from memobank.checks.coverage.edits import edit_counts, recent_edits
from memobank.git.checkouts import Checkout
from memobank.git.commits import LoggedCommit, commits_touching
from memobank.languages.compare import MAX_PARSED_BYTES, declarations, has_declarations
from memobank.model.replies import BacklogFile, Pointer
from memobank.project import Workspace
from memobank.queries.replies import pointer
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import Globs, compile_globs

RECENT_COMMITS = 100
COMMITS_READ = 1000
FILES_PARSED = 300
MOST_COMPANIONS = 20
SHORT_ID_LENGTH = 12

FIX_SUBJECT = re.compile(r"\b((bug|hot)?fix(e[sd]|ing)?|revert(s|ed)?|regression)\b|^\W*bug\b", re.IGNORECASE)
TRIVIAL_FIX_SUBJECT = re.compile(
    r"\bfix\w*\W+((\w+ )?(typos?|spelling)|lint(ing)?|formatting|docstrings?)\b", re.IGNORECASE
)


class PublicName(TypedDict):
    name: str
    path: str
    line: int


class Fix(TypedDict):
    commit: str
    subject: str


class Companion(TypedDict):
    """A file outside the globs that often changes together with those inside."""

    path: str
    commits: int


class Brief(TypedDict):
    files: list[BacklogFile]
    declarations: list[PublicName]
    fixes: list[Fix]
    changed_with: list[Companion]
    documents: list[Pointer]
    recent_commits: int
    touching: int  # how many of the recent commits touch the globs
    notes: list[str]


def brief(workspace: Workspace, base: str, written_globs: Sequence[str]) -> Brief:
    """Describe the files that some globs match. The globs start at the folder `base`."""
    scope = workspace.scope()
    globs = compile_globs(base, written_globs)
    files = [path for path in scope.working_tree.files if globs.matches(path)]
    if not files:
        raise MemobankError(
            f"no file matches {', '.join(written_globs)}; write the glob from {base}, in quotes"
        )

    checkouts = _checkouts_with(files, scope)
    commits = _commits_touching(globs, checkouts)
    all_edits = edit_counts(commits)
    edits = recent_edits(scope.snapshot, scope.cache)
    files.sort(key=lambda path: (-edits[path], -all_edits[path], path))

    parsable = [path for path in files if has_declarations(path)]
    public_names = []
    for path in parsable[:FILES_PARSED]:
        public_names += _public_names(path, scope.island.shown(path))

    return Brief(
        files=[BacklogFile(path=scope.island.shown(path), edits=edits[path]) for path in files],
        declarations=public_names,
        fixes=_fixes(commits),
        changed_with=_companions(all_edits, globs, scope),
        documents=_governing_documents(files, scope),
        recent_commits=sum(min(checkout.history.length, RECENT_COMMITS) for checkout in checkouts),
        touching=sum(_recent_commits_touching(globs, checkout) for checkout in checkouts),
        notes=_notes(len(parsable), checkouts),
    )


def _checkouts_with(files: list[str], scope: Scope) -> list[Checkout]:
    checkouts = []
    for checkout in scope.snapshot.checkouts:
        if any(paths.is_within(path, checkout.top) for path in files):
            checkouts.append(checkout)
    return checkouts


def _commits_touching(globs: Globs, checkouts: list[Checkout]) -> list[LoggedCommit]:
    commits = []
    for checkout in checkouts:
        commits += commits_touching(checkout.repo, globs.prefixes(), COMMITS_READ)
    return [commit for commit in commits if any(map(globs.matches, commit.files))]


def _recent_commits_touching(globs: Globs, checkout: Checkout) -> int:
    last = checkout.history.length
    changes = checkout.history.changes_of(last - RECENT_COMMITS + 1, last)
    return len({version.commit.number for path, version in changes if globs.matches(path)})


def _fixes(commits: list[LoggedCommit]) -> list[Fix]:
    fixes = []
    for commit in commits:
        if FIX_SUBJECT.search(commit.subject) and not TRIVIAL_FIX_SUBJECT.search(commit.subject):
            fixes.append(Fix(commit=commit.id[:SHORT_ID_LENGTH], subject=commit.subject))
    return fixes


def _companions(edits: Counter[str], globs: Globs, scope: Scope) -> list[Companion]:
    existing = set(scope.working_tree.files)
    outside = [path for path in edits if edits[path] > 1 and path in existing and not globs.matches(path)]
    outside.sort(key=lambda path: (-edits[path], path))
    return [
        Companion(path=scope.island.shown(path), commits=edits[path]) for path in outside[:MOST_COMPANIONS]
    ]


def _governing_documents(files: list[str], scope: Scope) -> list[Pointer]:
    by_path = {}
    for path in files:
        for match in scope.catalog.governing(path):
            by_path[match.document.path] = match.document
    always_on_last = sorted(by_path.values(), key=lambda document: document.always)
    return [pointer(document, scope.island) for document in always_on_last]


def _public_names(path: str, shown_path: str) -> list[PublicName]:
    try:
        declared = declarations(path, paths.read_bytes(path, MAX_PARSED_BYTES + 1)) or []
    except OSError:
        return []

    first_lines: dict[str, int] = {}  # one line for all the overloads of a name
    for declaration in declared:
        if declaration.public:
            first_lines.setdefault(declaration.name, declaration.line)
    names = [PublicName(name=name, path=shown_path, line=line) for name, line in first_lines.items()]
    return sorted(names, key=lambda name: name["line"])


def _notes(parsable_files: int, checkouts: list[Checkout]) -> list[str]:
    notes = []
    if parsable_files > FILES_PARSED:
        notes.append(f"declarations come from the {FILES_PARSED} most edited files")
    if any(checkout.history.cut_off for checkout in checkouts):
        notes.append("this clone is shallow; run `git fetch --unshallow`")
    if not checkouts:
        notes.append("these files are not in git, so they have no history")
    return notes
