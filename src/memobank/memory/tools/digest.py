"""A note that lists a range of the project's commits."""

import os
import re
from collections.abc import Sequence

from memobank.git.blame import commits_between
from memobank.git.commits import LoggedCommit
from memobank.git.repo import Repo
from memobank.memory.entries.timestamps import date_of
from memobank.memory.inputs import without_repeats
from memobank.memory.session import Memory
from memobank.memory.tools.save import EntryDraft, SaveReply, save
from memobank.support import paths
from memobank.support.credentials import redact
from memobank.support.errors import MemobankError
from memobank.support.text import one_line

MAX_COMMITS = 100
MAX_FILES = 30
SHORT_ID = 8
SUBJECT_IN_TITLE = 100  # characters
SUBJECT_IN_LIST = 200
RANGE_DOTS = r"\.{2,3}"
RANGE_HINT = "give a range such as main..HEAD"


def save_digest(memory: Memory, commit_range: str, scope: str) -> SaveReply:
    """Save a digest of `BASE..TIP`. An end that is left out is HEAD."""
    repo = memory.codebase.repo()
    ends = re.split(RANGE_DOTS, commit_range, maxsplit=1)
    base = _resolve(repo, ends[0])
    tip = _resolve(repo, ends[1] if len(ends) > 1 else "")
    commits = commits_between(repo, base, tip)
    if not commits:
        raise MemobankError(f"there are no commits in {one_line(commit_range)}; {RANGE_HINT}")

    title = f"Digest of {base[:SHORT_ID]}..{tip[:SHORT_ID]}: {redact(commits[0].subject)[:SUBJECT_IN_TITLE]}"
    draft = EntryDraft(
        kind="note",
        title=redact(title),
        body=redact(_commit_list(commits)),
        tags=["digest"],
        files=_existing_files(repo, commits),
        scope=scope,
        commits=[commit.id for commit in commits[:MAX_COMMITS]],
    )
    return save(memory, draft)


def _resolve(repo: Repo, name: str) -> str:
    name = name or "HEAD"
    commit = repo.resolve(name)
    if not commit:
        raise MemobankError(f"git does not know {name!r}; {RANGE_HINT}")
    return commit


def _commit_list(commits: Sequence[LoggedCommit]) -> str:
    lines = []
    for commit in commits[:MAX_COMMITS]:
        subject = redact(commit.subject)[:SUBJECT_IN_LIST]
        lines.append(f"- {commit.id[:SHORT_ID]} {subject} ({commit.author}, {date_of(commit.date)})")
    if len(commits) > MAX_COMMITS:
        lines.append(f"- and {len(commits) - MAX_COMMITS} earlier ones")
    return "\n".join(lines)


def _existing_files(repo: Repo, commits: Sequence[LoggedCommit]) -> list[str]:
    """Of the files that were changed last, those that are still there."""
    changed: list[str] = []
    for commit in commits:
        changed += commit.files
    latest = without_repeats(changed)[:MAX_FILES]
    return [paths.relative(path, repo.top) for path in latest if os.path.isfile(path)]
