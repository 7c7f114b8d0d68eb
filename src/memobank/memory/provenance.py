"""Memory joined to the project's history: why a line exists, and what a range of commits did."""

import os
import re

from memobank.git.commits import Logged, log
from memobank.memory.editing import Draft, save
from memobank.memory.entries import Entry
from memobank.memory.recall import described
from memobank.memory.secrets import redact
from memobank.memory.session import Memory, Reply
from memobank.memory.shelf import Shelf
from memobank.support import paths
from memobank.support.errors import MemobankError

COMMITS_SHOWN = 10
DIGESTED_COMMITS = 100
DIGESTED_FILES = 30


def why(memory: Memory, file: str, line: int | None) -> Reply:
    code = memory.code
    git, name = code.git(), code.name_of(file)
    selection = [f"--max-count={COMMITS_SHOWN}", "HEAD"]
    if line is not None:
        blamed = git.text("blame", "--porcelain", "--no-textconv", f"-L{line},{line}", "--", name).split()[0]
        selection = ["--max-count=1", blamed] if blamed.strip("0") else []
    pathspecs = [f":(literal){name}"] if line is None else []
    commits = log(git, selection, pathspecs) if selection and git.head else []

    def cites(entry: Entry) -> bool:
        return any(
            len(cited) >= 7 and commit.id.startswith(cited) for cited in entry.commits for commit in commits
        )

    def find(shelf: Shelf) -> list[Reply]:
        found = [
            entry
            for entry in shelf.newest_first()
            if code.sees(entry) and (cites(entry) or entry.links(name))
        ]
        return described(sorted(found, key=lambda entry: not cites(entry)), shelf, code)

    with memory.session() as session:
        results = session.shelf(find)
    shown = [commit.as_record() for commit in commits]
    return session.reply(commits=shown, results=results)


def digest(memory: Memory, span: str, scope: str) -> Reply:
    git = memory.code.git()
    base, tip = (part or "HEAD" for part in (*re.split(r"\.{2,3}", span, maxsplit=1), "")[:2])
    first, last = git.resolve(base), git.resolve(tip)
    if not (first and last):
        raise MemobankError(f"git does not know {tip if first else base!r}; give a range such as main..HEAD")
    if not (commits := log(git, [last, f"^{first}"])):
        raise MemobankError(f"there are no commits in {span}; give a range such as main..HEAD")
    shown = commits[:DIGESTED_COMMITS]
    lines = [*map(_line, shown), *[f"- and {len(commits) - len(shown)} earlier ones"] * (commits != shown)]
    files = list(dict.fromkeys(paths.relative(path, git.top) for commit in commits for path in commit.files))
    title = redact(f"Digest of {first[:8]}..{last[:8]}: {commits[0].subject[:100]}")
    present = [name for name in files[:DIGESTED_FILES] if os.path.isfile(f"{git.top}/{name}")]
    draft = Draft(
        "note", title, redact("\n".join(lines)), ["digest"], present, scope, commits=[c.id for c in shown]
    )
    return save(memory, draft)


def _line(commit: Logged) -> str:
    return f"- {commit.id[:8]} {commit.subject[:200]} ({commit.author}, {commit.date[:10]})"
