"""Finding entries, and saying how far each can still be trusted."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from memobank.git.commits import log
from memobank.memory.codebase import Codebase
from memobank.memory.entries import FACT, KINDS, Entry, days_since, read_entry, timestamp_in
from memobank.memory.home import SCOPES
from memobank.memory.repository import Repository
from memobank.memory.session import NOTICE, Memory, Reply, Session
from memobank.memory.shelf import Shelf
from memobank.search.snippets import snippet
from memobank.search.words import STOP_WORDS, Query, parse_query
from memobank.support import paths
from memobank.support.errors import MemobankError, require_at_least, require_one_of
from memobank.support.text import tokens_of

TRUST = {"verified": 1.0, "unverified": 0.7, "stale": 0.3, "superseded": 0.1}
HALF_LIFE_DAYS = 180  # age takes half of the confidence at most
CHANGED_CODE_SHARE = 0.5
CONFIDENCE_NUDGE = 0.2  # of a score: enough to order near ties, too little to bury a better match
BRANCH_NUDGE = 0.05
SIMILAR_SHARE = 0.4
VERSIONS_SHOWN = 20


class Filters(NamedTuple):
    kind: str = ""
    tags: Sequence[str] = ()
    author: str = ""
    file: str = ""
    project: str = ""
    scope: str = ""
    changed_since: str = ""

    def test(self, code: Codebase) -> Callable[[Entry], bool]:
        for name, value, known in (("kind", self.kind, KINDS), ("scope", self.scope, SCOPES)):
            if value:
                require_one_of(name, value, known)
        projects = ("", (self.project or code.name).casefold())
        tags = {tag.casefold() for tag in self.tags}
        file = self.file and code.name_of(self.file)
        changed = code.changed_since(self.changed_since) if self.changed_since else None
        return lambda entry: (
            (self.project == "*" or entry.project.casefold() in projects)
            and self.kind in ("", entry.kind)
            and self.scope in ("", entry.scope)
            and self.author.casefold() in ("", entry.author.casefold())
            and tags <= {tag.casefold() for tag in entry.tags}
            and (not file or entry.links(file))
            and (changed is None or any(map(entry.links, changed)))
        )


def confidence(entry: Entry, code_changed: bool) -> float:
    youth = 0.5 + 0.5 * 0.5 ** (days_since(entry.checked) / HALF_LIFE_DAYS)
    return float(round(TRUST[entry.status] * youth * (CHANGED_CODE_SHARE if code_changed else 1), 3))


def described(
    entries: Sequence[Entry], shelf: Shelf, code: Codebase, query: Query | None = None
) -> list[Reply]:
    changed = code.changed_files(entries, shelf.cache)
    return [
        {
            **{key: getattr(entry, key) for key in ("id", "kind", "title", "author", "status", "scope")},
            "project": entry.project or None,
            "confidence": confidence(entry, bool(changed.get(entry.id))),
            "code_changed": bool(changed.get(entry.id)),
            "snippet": snippet(entry.body, query),
        }
        for entry in entries
    ]


def search(
    memory: Memory,
    text: str,
    filters: Filters,
    *,
    match: str = "any",
    at: str = "",
    limit: int = 10,
    budget: int = 2000,
) -> Reply:
    require_one_of("match", match, ("any", "all"))
    require_at_least("limit", limit, 0)
    code, query, limit = memory.code, parse_query(text), min(limit, sys.maxsize)
    keep = filters.test(code)

    def find(shelf: Shelf) -> tuple[list[Reply], list[str]]:
        if not text.strip():
            candidates = shelf.linking(code.name_of(filters.file)) if filters.file else shelf.newest_first()
            return described(list(islice(filter(keep, candidates), limit)), shelf, code), []

        def tier(key: str) -> int | None:
            return int(entry.status == "superseded") if keep(entry := shelf.entry(key)) else None

        ranking = shelf.text_index().search(query, 2 * limit, tier, match_all=match == "all")
        entries, branch = [shelf.entry(hit.key) for hit in ranking.hits], code.branch
        rows = described(entries, shelf, code, query)

        def place(n: int) -> tuple[bool, float]:
            nudge = CONFIDENCE_NUDGE * rows[n]["confidence"] + BRANCH_NUDGE * (
                entries[n].branch == branch != ""
            )
            return entries[n].status == "superseded", -ranking.hits[n].score * (1 + nudge)

        return [rows[n] for n in sorted(range(len(rows)), key=place)[:limit]], ranking.unmatched

    with memory.session() as session:
        rows, unmatched = session.shelf(find, _commits_at(session, at) if at else None)
    kept = within_budget(rows, budget)
    return session.reply(
        results=kept, omitted_for_budget=len(rows) - len(kept), unmatched_terms=unmatched, notice=NOTICE
    )


def within_budget(rows: Sequence[Reply], budget: int) -> list[Reply]:
    kept = []
    for row in rows:
        if (cost := tokens_of(row)) <= budget:
            kept.append(row)
            budget -= cost
    return kept


def get(memory: Memory, id: str, *, history: bool = False) -> Reply:
    def find(shelf: Shelf) -> tuple[Entry, list[str]]:
        entry = shelf.find(id)
        return entry, memory.code.changed_files([entry], shelf.cache).get(entry.id, [])

    with memory.session() as session:
        entry, changed = session.shelf(find)
        versions = _versions(session.stores[entry.scope], entry, with_text=history)
    return session.reply(
        **as_record(entry),
        confidence=confidence(entry, bool(changed)),
        code_changed=bool(changed),
        changed_files=changed,
        provenance={"added": versions[-1], "last_changed": versions[0]} if versions and not history else None,
        **({"history": versions[:VERSIONS_SHOWN]} if history else {}),
        notice=NOTICE,
    )


def as_record(entry: Entry) -> Reply:
    keys = {key: list(value) if isinstance(value, tuple) else value for key, value in entry._asdict().items()}
    return {key: value for key, value in keys.items() if key not in ("name", "blobs")} | {
        "path": paths.printable(entry.name)
    }


def similar(entry: Entry, shelf: Shelf, share: float = SIMILAR_SHARE) -> list[Entry]:
    """Other current entries of its project that use much the same words."""

    def is_candidate(key: str) -> int | None:
        other = shelf.entry(key)
        is_near = other.project in ("", entry.project) or not entry.project
        return (
            0
            if is_near and other.id != entry.id and other.status != "superseded" and other.kind != "summary"
            else None
        )

    hits = shelf.text_index().search(parse_query(entry.title[:500]), 5, is_candidate).hits
    return [other for other in (shelf.entry(hit.key) for hit in hits) if _likeness(entry, other) >= share]


def _likeness(*entries: Entry) -> float:
    def shared(texts: Sequence[str]) -> float:
        ours, theirs = ({*parse_query(text[:2000]).tokens} - STOP_WORDS for text in texts)
        return len(ours & theirs) / max(len(ours | theirs), 1)

    return max(shared([entry.title for entry in entries]), shared([f"{e.title} {e.body}" for e in entries]))


def _commits_at(session: Session, moment: str) -> dict[str, str]:
    """A commit or ref of a store, or a date, which stands for its end."""
    timestamp = timestamp_in(f"{moment}T23:59:59" if re.fullmatch(r"\d{4}-\d\d-\d\d", moment) else moment)
    found = {}
    for scope, store in session.stores.items():
        git = store.git()
        if timestamp and "-" in moment:
            found[scope] = git.text("rev-list", "-1", f"--before={timestamp}", git.head) if git.head else ""
        elif commit := git.resolve(moment):
            found[scope] = commit
    if not found:
        raise MemobankError(
            f"no store knows {moment!r}; give a commit of the store, such as HEAD~3, or a date"
        )
    return found


def _versions(store: Repository, entry: Entry, *, with_text: bool) -> list[Reply]:
    """Newest first, from every line of history, so that both sides of a clash are there."""
    with closing(store.git()) as git:
        if not git.head:
            return []
        only = ["-G" + re.sub(r"[][\\.*+?^$(){}|]", ".", entry.title[:40])] if entry.kind == FACT else []
        commits = log(git, ["--full-history", "--date-order", *only, git.head], [f":(literal){entry.name}"])
        versions: list[Reply] = [commit.as_record() for commit in commits]
        for version in versions[:VERSIONS_SHOWN] if with_text and entry.kind != FACT else ():
            try:
                old = read_entry(
                    git.read_blob(f"{version['commit']}:{entry.name}") or b"", entry.scope, entry.name
                )
            except MemobankError:
                continue
            version |= {"title": old.title, "status": old.status, "body": old.body}
    return versions
