"""The evidence for a first spec, which its author would otherwise dig for: as data, and as Markdown."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from memobank.audit.backlog import edit_counts, recent_edits
from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import Globs, compile_globs
from memobank.base.replies import BacklogFile, Pointer
from memobank.base.text import count_tokens, one_line, plural
from memobank.context.replies import pointer
from memobank.git.checkouts import Checkout
from memobank.git.log import LoggedCommit, commits_touching
from memobank.languages.compare import MAX_PARSED_BYTES, declarations, has_declarations
from memobank.project import Workspace
from memobank.scope import Scope

RECENT_COMMITS = 100
COMMITS_READ = 1000
FILES_PARSED = 300
MOST_COMPANIONS = 20
SHORT_ID_LENGTH = 12

FIX_SUBJECT = re.compile(r"\b((bug|hot)?fix(e[sd]|ing)?|revert(s|ed)?|regression)\b|^\W*bug\b", re.IGNORECASE)
TRIVIAL_FIX_SUBJECT = re.compile(
    r"\bfix\w*\W+((\w+ )?(typos?|spelling)|lint(ing)?|formatting|docstrings?)\b", re.IGNORECASE
)

WIDE_SHARE = 0.3  # code that more of the recent commits touch is too much for one spec
FEW_COMMITS = 20  # a shorter history is judged as if it had this many commits
NAMES_PER_LINE = 8
LONGEST_REST_LINE = "- ... and 000,000 more"

Lists = dict[str, list[str]]  # the lines under each heading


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
        public_names += _public_names(path, scope.registry.shown(path))

    return Brief(
        files=[BacklogFile(path=scope.registry.shown(path), edits=edits[path]) for path in files],
        declarations=public_names,
        fixes=_fixes(commits),
        changed_with=_companions(all_edits, globs, scope),
        documents=_governing_documents(files, scope),
        recent_commits=sum(min(checkout.history.length, RECENT_COMMITS) for checkout in checkouts),
        touching=sum(_recent_commits_touching(globs, checkout) for checkout in checkouts),
        notes=_notes(len(parsable), checkouts),
    )


def _checkouts_with(files: list[str], scope: Scope) -> list[Checkout]:
    checkouts = scope.snapshot.checkouts
    return [each for each in checkouts if any(paths.is_within(path, each.top) for path in files)]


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
        Companion(path=scope.registry.shown(path), commits=edits[path]) for path in outside[:MOST_COMPANIONS]
    ]


def _governing_documents(files: list[str], scope: Scope) -> list[Pointer]:
    by_path = {}
    for path in files:
        for match in scope.catalog.governing(path):
            by_path[match.document.path] = match.document
    always_on_last = sorted(by_path.values(), key=lambda document: document.always)
    return [pointer(document, scope.registry) for document in always_on_last]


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


def brief_lines(brief: Brief, globs: Sequence[str], budget: int) -> list[str]:
    """Write a brief. Each list is cut to fit the budget, and says how much it leaves out."""
    lines = _introduction(brief, ", ".join(globs))
    lists = _lists(brief)

    frame = list(lines)
    for heading in lists:
        frame += ["", f"## {heading}", "", LONGEST_REST_LINE]
    room = budget - count_tokens("\n".join(frame))
    if room < 0:
        return [*lines, "The rest does not fit; raise --budget."]

    for heading, kept in _shorten(lists, room).items():
        lines += ["", f"## {heading}", "", *kept]
        rest = len(lists[heading]) - len(kept)
        if rest:
            lines.append(f"- ... and {rest:,} more")
    return lines


def _introduction(brief: Brief, title: str) -> list[str]:
    recent_commits = plural(brief["recent_commits"], "commit")
    activity = f"{brief['touching']} of the last {recent_commits} touch it."
    is_wide = brief["touching"] > WIDE_SHARE * max(brief["recent_commits"], FEW_COMMITS)
    has_anchor = "#" in title
    if is_wide and has_anchor:
        activity += " That counts whole files."
    elif is_wide:
        activity += " A spec this wide will often be stale: narrow the glob, or anchor it with FILE#name."

    lines = [f"# Brief: {title}", "", activity]
    for note in brief["notes"]:
        lines.append(f"Note: {note}.")
    return lines


def _lists(brief: Brief) -> Lists:
    """Write each list in full. An empty one is left out."""
    documents = [f"- {each['id']}: {each['title']} ({each['path']})" for each in brief["documents"]]
    files = [f"- {each['path']} ({plural(each['edits'], 'edit')})" for each in brief["files"]]
    fixes = [f"- {each['commit']} {each['subject']}" for each in brief["fixes"]]
    companions = [f"- {each['path']} ({plural(each['commits'], 'commit')})" for each in brief["changed_with"]]
    lists = {
        "Documents that already govern it": documents,
        "Files, most edited first": files,
        "Public declarations, with their lines": _declaration_lines(brief["declarations"]),
        "Fixes and reverts: each hints at a restriction": fixes,
        "Changes together with": companions,
    }
    return {heading: lines for heading, lines in lists.items() if lines}


def _declaration_lines(declarations: list[PublicName]) -> list[str]:
    """Members such as `Card.charge` come last, so a small budget drops them first."""
    top_level = [declared for declared in declarations if "." not in declared["name"]]
    members = [declared for declared in declarations if "." in declared["name"]]
    return _lines_by_file(top_level) + _lines_by_file(members)


def _lines_by_file(declarations: list[PublicName]) -> list[str]:
    names_by_file: dict[str, list[str]] = {}
    for declared in declarations:
        names = names_by_file.setdefault(declared["path"], [])
        names.append(f"`{declared['name']}`:{declared['line']}")

    lines = []
    for path, names in names_by_file.items():
        for start in range(0, len(names), NAMES_PER_LINE):
            some_names = ", ".join(names[start : start + NAMES_PER_LINE])
            lines.append(f"- {path}: {some_names}")
    return lines


def _shorten(lists: Lists, room: int) -> Lists:
    """Keep the first lines of each list. The lists take turns, so a long one cannot use up all the room."""
    kept: Lists = {heading: [] for heading in lists}
    growing = list(lists)
    while growing:
        for heading in list(growing):
            line = lists[heading][len(kept[heading])]
            cost = count_tokens(f"{one_line(line)}\n")
            fits = cost <= room
            if fits:
                kept[heading].append(line)
                room -= cost
            if not fits or len(kept[heading]) == len(lists[heading]):
                growing.remove(heading)
    return kept
