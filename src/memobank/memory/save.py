"""Saving something that was learned, or a digest of commits."""

import os
import re
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from memobank.base import paths
from memobank.base.credentials import redact
from memobank.base.errors import MemobankError, require_one_of
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.git.log import LoggedCommit, commits_between
from memobank.git.repo import Repo
from memobank.memory.edits import (
    EntryEdit,
    addition,
    commit_edits,
    in_known_topic,
    inherit,
    replacement,
    supersession,
)
from memobank.memory.entry import (
    FACT,
    KINDS,
    PERSONAL,
    SUMMARY,
    SUPERSEDED,
    UNVERIFIED,
    Entry,
    Moves,
    date_of,
    entry_path,
    new_id,
    now,
    topic_path,
)
from memobank.memory.index import EntryIndex
from memobank.memory.inputs import checked_fact, checked_line, checked_list, checked_text, without_repeats
from memobank.memory.links import FACT_HAS_NO_LINKS, link_warnings, moves_of, with_links
from memobank.memory.session import Memory, MemoryReply
from memobank.memory.similarity import Neighbours, neighbours_of
from memobank.memory.store.activity import Activity
from memobank.memory.worktree import ProjectName, Worktree

SAVED_KINDS = [kind for kind in KINDS if kind != SUMMARY]  # only the hooks write summaries
SIMILAR_SHOWN = 3
CONFLICT_HINT = "it says the opposite of an entry that is still current; retire the one that is wrong"

MAX_DIGEST_COMMITS = 100
MAX_DIGEST_FILES = 30
SHORT_ID = 8
DIGEST_TITLE_CHARACTERS = 100
DIGEST_LINE_CHARACTERS = 200
RANGE_DOTS = r"\.{2,3}"
RANGE_HINT = "give a range such as main..HEAD"


class EntryDraft(NamedTuple):
    """What a user asks to save. None of it is checked yet."""

    kind: str
    title: str
    body: str = ""
    tags: Sequence[str] = ()
    files: Sequence[str] = ()
    scope: str = ""
    topic: str = ""  # the file for a fact; for other kinds, a tag
    everywhere: bool = False
    supersedes: str = ""
    commits: Sequence[str] = ()


class SimilarEntry(TypedDict):
    id: str
    kind: str
    title: str


class SaveReply(MemoryReply):
    id: str
    scope: str
    created: bool  # false if the same entry was there already
    similar: list[SimilarEntry]
    conflicts: NotRequired[list[SimilarEntry]]


class _RelatedEntries(NamedTuple):
    duplicate: Entry | None
    superseded: Entry | None
    neighbours: Neighbours
    moves: Moves  # of the files that the duplicate and the superseded entry link


def save(memory: Memory, draft: EntryDraft) -> SaveReply:
    """Save a new entry. If the same entry is there already, it gets the new tags and files instead."""
    stores = memory.user_stores()
    scope = stores.choose_scope(draft.scope or _scope_to_keep(memory, draft.supersedes))
    new_entry = _checked_entry(draft, scope, stores.user, memory.worktree)

    # Only a save that names another entry needs what teammates have pushed.
    with memory.session(pull=bool(draft.supersedes), writes_to=new_entry.scope) as session:
        if new_entry.kind == FACT and draft.topic:
            new_entry = in_known_topic(new_entry, session.stores[new_entry.scope].spellings())
        related = session.query(
            lambda index: _related_entries(index, new_entry, draft.supersedes, memory.worktree)
        )
        entry = _combined(related.duplicate, new_entry) if related.duplicate else new_entry
        if related.superseded:
            entry = inherit(session, entry, related.superseded, memory.worktree, related.moves)

        commit_edits(session, _edits_for(entry, related), Activity(entry.kind, entry.title))
        session.push_at_end(entry.scope)  # even with no edit: a retry sends what the first try could not
        for warning in link_warnings(entry, memory.worktree, related.moves):
            session.warn(warning)

    def shown(others: Sequence[Entry]) -> list[SimilarEntry]:
        settled = (entry.id, related.superseded.id if related.superseded else "")
        return [_as_similar(other) for other in others if other.id not in settled][:SIMILAR_SHOWN]

    reply: SaveReply = {
        "id": entry.id,
        "scope": entry.scope,
        "created": not related.duplicate,
        "similar": shown(related.neighbours.similar),
        "conflicts": shown(related.neighbours.conflicting),
        **session.outcome(),
    }
    if reply["conflicts"]:
        reply["hint"] = CONFLICT_HINT
    else:
        del reply["conflicts"]  # each word of a reply costs an agent tokens
    return reply


def _scope_to_keep(memory: Memory, superseded_id: str) -> str:
    """An entry that supersedes a personal one is personal too. Any other gets the default scope."""
    if not superseded_id:
        return ""
    with memory.session(pull=False) as session:
        named = session.query(lambda index: index.entries.named_by(superseded_id.strip()))
    return PERSONAL if any(entry.scope == PERSONAL for entry in named) else ""


def _checked_entry(draft: EntryDraft, scope: str, author: str, worktree: Worktree) -> Entry:
    kind = require_one_of("kind", draft.kind, SAVED_KINDS)
    is_fact_with_body = kind == FACT and bool(draft.body)
    title = checked_line(draft.title, "title", required=not is_fact_with_body)
    topic = checked_line(draft.topic, "topic")
    id = new_id(author)
    path = topic_path(topic) if kind == FACT else entry_path(kind, id)
    created = now()
    entry = Entry(
        id=id,
        kind=kind,
        title=title,
        body=checked_text(draft.body, "body"),
        author=author,
        created=created,
        updated=created,
        scope=scope,
        path=path,
    )
    if not draft.everywhere:
        entry = worktree.with_project(entry, links_files=bool(draft.files))

    if kind == FACT:
        if draft.files:
            raise MemobankError(FACT_HAS_NO_LINKS)
        return checked_fact(entry._replace(tags=checked_list(draft.tags, "tags")))

    return with_links(entry, draft.files, worktree, moves={})._replace(
        tags=checked_list([*draft.tags, topic], "tags"),
        branch=worktree.branch,
        commits=tuple(draft.commits),
    )


def _related_entries(
    index: EntryIndex, entry: Entry, superseded_id: str, worktree: Worktree
) -> _RelatedEntries:
    duplicate = _find_duplicate(index, entry)
    superseded = index.find(superseded_id) if superseded_id else None
    older_links = [file for older in (duplicate, superseded) if older for file in older.files]
    return _RelatedEntries(
        duplicate=duplicate,
        superseded=superseded,
        neighbours=neighbours_of(index, entry),
        moves=moves_of(worktree, older_links, index.cache),
    )


def _find_duplicate(index: EntryIndex, entry: Entry) -> Entry | None:
    for other in index.entries.with_title(entry.title):
        if other.scope == entry.scope and _is_duplicate(entry, other):
            return other
    return None


def _is_duplicate(new: Entry, old: Entry) -> bool:
    if new.kind == FACT:
        return new.id == old.id
    if old.status == SUPERSEDED:
        return False
    is_same_project = ProjectName.of_entry(new).may_be(ProjectName.of_entry(old))
    return is_same_project and new.kind == old.kind and new.body == old.body


def _combined(old: Entry, new: Entry) -> Entry:
    """The old entry, with the tags and files of its duplicate."""
    entry = old._replace(
        tags=without_repeats(old.tags + new.tags),
        files=without_repeats(old.files + new.files),
        anchors=without_repeats(old.anchors + new.anchors),
        blobs={**new.blobs, **old.blobs},
    )
    if entry.kind == FACT and new.project_owner and old.project_owner != new.project_owner:
        entry = entry._replace(project_owner="")  # both owners have said it, so it is for both their projects
    # A fact's id comes from its text, so saving a superseded fact again has to revive the old one.
    if entry.status == SUPERSEDED:
        entry = entry._replace(status=UNVERIFIED, superseded_by="")
    return entry


def _edits_for(entry: Entry, related: _RelatedEntries) -> list[EntryEdit]:
    edits = []
    if not related.duplicate:
        edits.append(addition(entry))
    elif entry != related.duplicate:
        edits.append(replacement(related.duplicate, entry))
    if related.superseded and related.superseded.id != entry.id:
        edits.append(supersession(related.superseded, entry))
    return edits


def _as_similar(entry: Entry) -> SimilarEntry:
    return {"id": entry.id, "kind": entry.kind, "title": entry.title}


# A digest is a note that lists a range of the project's commits.


def save_digest(memory: Memory, commit_range: str, scope: str) -> SaveReply:
    """Save a digest of `BASE..TIP`. An end that is left out is HEAD."""
    repo = memory.worktree.repo()
    ends = re.split(RANGE_DOTS, commit_range, maxsplit=1)
    base = _resolve(repo, ends[0])
    tip = _resolve(repo, ends[1] if len(ends) > 1 else "")
    commits = commits_between(repo, base, tip)
    if not commits:
        raise MemobankError(f"there are no commits in {one_line(commit_range)}; {RANGE_HINT}")

    # Redact before cutting: half a token would no longer be recognised.
    subject = redact(commits[0].subject)[:DIGEST_TITLE_CHARACTERS]
    title = f"Digest of {base[:SHORT_ID]}..{tip[:SHORT_ID]}: {subject}"
    draft = EntryDraft(
        kind="note",
        title=redact(title),
        body=redact(_commit_list(commits)),
        tags=["digest"],
        files=_existing_files(repo, commits),
        scope=scope,
        commits=[commit.id for commit in commits[:MAX_DIGEST_COMMITS]],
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
    for commit in commits[:MAX_DIGEST_COMMITS]:
        subject = redact(commit.subject)[:DIGEST_LINE_CHARACTERS]
        lines.append(f"- {commit.id[:SHORT_ID]} {subject} ({commit.author}, {date_of(commit.date)})")
    if len(commits) > MAX_DIGEST_COMMITS:
        lines.append(f"- and {len(commits) - MAX_DIGEST_COMMITS} earlier ones")
    return "\n".join(lines)


def _existing_files(repo: Repo, commits: Sequence[LoggedCommit]) -> list[str]:
    """Of the files that were changed last, those that are still there."""
    latest = without_repeats(file for commit in commits for file in commit.files)[:MAX_DIGEST_FILES]
    return [paths.relative(path, repo.top) for path in latest if os.path.isfile(path)]
