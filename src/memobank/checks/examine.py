"""Comparing what a document governs and cites now with what was reviewed."""

from collections.abc import Iterable, Iterator

from memobank.checks.changes import Comparer
from memobank.checks.dated import find_review, globs_at_review
from memobank.checks.evidence import sightings
from memobank.checks.locks import Lock, lock_path, parse_lock
from memobank.checks.verdict import FileChange, Sighting, Suspect, Verdict, can_go_stale
from memobank.corpus.catalog import Catalog
from memobank.corpus.workspace import Workspace
from memobank.git.history import Change
from memobank.git.snapshot import Snapshot
from memobank.git.submodules import is_submodule
from memobank.languages.compare import holds
from memobank.model.document import Document
from memobank.support import paths
from memobank.support.errors import MemobankError

Versions = dict[str, str]  # a blob id for each path


class Examiner:
    def __init__(self, workspace: Workspace, catalog: Catalog, snapshot: Snapshot) -> None:
        self._catalog, self._snapshot, self._island = catalog, snapshot, catalog.island
        self._cache = workspace.cache
        self.comparer = Comparer(snapshot, workspace.cache)
        self._last_committed: tuple[str, dict[str, list[Change]]] = ("", {})

    def examine(self, document: Document, lock_data: bytes | None) -> Verdict:
        lock, unknown = self._lock(document, lock_data)
        can_be_stale = (lock_data is not None and bool(lock or unknown)) or not document.is_rule_file
        needs_content = can_be_stale or bool(document.maybe_cited_names)
        timelines = self._timelines(document) if needs_content else {}
        now = {path: blob for path, changes in timelines.items() if (blob := changes[-1].blob)}
        reviewed = lock.files if lock else now
        if needs_content and not lock and not unknown and document.globs.includes:
            reviewed, unknown = self._reviewed_by_date(document, timelines, now)
        changes = self.comparer.changes(reviewed, now, document.globs) if can_be_stale else []
        suspects = [
            *self._lost_paths(document, lock),
            *self.lost_names(document, reviewed, now),
            *self._lost_anchors(document, reviewed, now),
            *([] if now else self._dead_globs(document, lock)),
        ]
        differing = sorted({path for path, _ in reviewed.items() ^ now.items()}) if lock else []
        return Verdict(
            tuple(changes),
            self.sightings(document, changes),
            tuple(sorted(suspects, key=lambda suspect: suspect.line)),
            (unknown or self.out_of_sight(document)) if can_be_stale else "",
            tuple((path, reviewed.get(path)) for path in differing),
        )

    def current_versions(self, document: Document) -> Versions:
        return {
            path: blob for path, changes in self._timelines(document).items() if (blob := changes[-1].blob)
        }

    def sightings(self, document: Document, changes: Iterable[FileChange]) -> tuple[Sighting, ...]:
        if not (seen := sightings(document.maybe_cited_names, changes, self.comparer)):
            return ()
        lines = {c.text: c.line for c in reversed(self._catalog.citations(document)) if not c.targets}
        return tuple(
            sighting._replace(doc_line=lines[sighting.name]) for sighting in seen if sighting.name in lines
        )

    def lost_names(self, document: Document, old: Versions, new: Versions) -> list[Suspect]:
        """Cited names that left a governed file and entered no other that changed."""
        names = document.maybe_cited_names
        if not names or not (differing := old.items() ^ new.items()):
            return []
        # A broad rule file meets thousands of changed files, again after every commit.
        key, is_broad = f"names {document.path}", len(differing) > 100
        known: dict[str, tuple[str, ...]] = self._cache.get(key, names, {}) if is_broad else {}
        count = len(known)

        def held(path: str, blob: str | None) -> tuple[str, ...]:
            if blob and blob not in known and (data := self.comparer.read(path, blob)) is not None:
                known[blob] = tuple(name for name in names if holds(data, name))
            return known.get(blob or "", ())

        had = {path: held(path, blob) for path, blob in differing if old.get(path) == blob}
        lost = {name for path in had if document.globs.matches(path) for name in had[path]}
        for path in [path for path in had if had[path]] + [path for path, _ in differing if path not in old]:
            lost = lost and lost.difference(held(path, new.get(path)))
        if is_broad and len(known) > count:
            self._cache.put(key, known, names)
        cited = self._catalog.citations(document) if lost else []
        holder = {name: path for path in sorted(had) for name in had[path]}
        return [
            Suspect("name", c.line, c.text, holder[c.text]) for c in cited if not c.targets and c.text in lost
        ]

    def _lock(self, document: Document, data: bytes | None) -> tuple[Lock | None, str]:
        """The lock that belongs to the document's date, or why we cannot tell what was reviewed."""
        if document.date_fault:
            return None, document.date_fault
        if data is None:
            return None, ""
        try:
            lock = parse_lock(data, document.bases[0])
        except MemobankError as error:
            shown = self._island.shown(lock_path(document))
            return None, f"the lock {shown} is unreadable: {error}; check the document, then review it again"
        return lock if lock.last_reviewed == document.last_reviewed else None, ""

    def _timelines(self, document: Document) -> dict[str, list[Change]]:
        found: dict[str, list[Change]] = {}
        for prefix in document.globs.prefixes():
            if self._last_committed[0] != prefix:  # many rule files start at the root
                self._last_committed = prefix, self._snapshot.committed(prefix)
            committed = self._last_committed[1]
            for path in committed.keys() | self._snapshot.pending_below(prefix):
                is_governed = document.globs.matches(path) and (
                    path == prefix or not document.governs_citations
                )
                if is_governed and can_go_stale(path, self._island):
                    found[path] = self._snapshot.with_pending(path, committed.get(path, []))
        return {path: changes for path, changes in found.items() if changes}

    def _reviewed_by_date(
        self, document: Document, timelines: dict[str, list[Change]], now: Versions
    ) -> tuple[Versions, str]:
        checkouts = self._snapshot.checkouts
        if not (home := checkouts.holding(document.path)):
            return now, "the document is not in a git repository, so it has no history; run `git init`"
        is_new = self._snapshot.pending_below(document.path) or not document.last_reviewed
        review = find_review(document, self._catalog.raw(document) if is_new else None, self._snapshot, home)
        involved = {
            checkout for prefix in document.globs.prefixes() for checkout in checkouts.reaching(prefix)
        }
        if any(review.is_hidden_in(checkout) for checkout in involved):
            return now, (
                "this shallow clone hides the history since its review; run `git fetch --unshallow`"
                " (in GitHub Actions: fetch-depth: 0), or commit a review lock"
            )
        only = home if involved == {home} else None
        versions = {
            p: review.version_of(changes, only or checkouts.holding(p)) for p, changes in timelines.items()
        }
        is_edited = (review.path, review.blob) != (document.path, document.blob)
        if is_edited and not document.source and any(not versions[path] for path in now):
            # A folder and its glob may have moved together.
            earlier = globs_at_review(document, review, self._snapshot)
            for prefix in earlier.prefixes():
                for path, changes in self._snapshot.committed(prefix).items():
                    if path not in versions and earlier.matches(path) and not self._snapshot.blob(path):
                        versions[path] = review.version_of(changes, checkouts.holding(path))
        return {path: blob for path, blob in versions.items() if blob}, ""

    def out_of_sight(self, document: Document) -> str:
        for prefix in document.globs.prefixes():
            home, shown = self._island.slice_of(prefix), self._island.shown(prefix)
            if home and not home.reachable:
                return f"it governs {shown} in the slice {home.name}, which is missing; check that out"
            if not (checkout := self._snapshot.checkouts.holding(prefix)):
                return f"it governs {shown}, which is in no slice's git repository; run `git init` there"
            if checkout.has_submodules and is_submodule(checkout.top, prefix):
                return f"it governs {shown} inside a submodule; add that to the registry as a slice"
        return ""

    def _lost_paths(self, document: Document, lock: Lock | None) -> Iterator[Suspect]:
        def exists(path: str) -> bool:
            return any(self._snapshot.files_below(path))

        def is_gone(path: str) -> bool:
            if not self._snapshot.checkouts.holding(path) or exists(path):
                return False
            was_locked = lock and any(paths.is_within(pinned, path) for pinned in lock.files)
            return any(self._snapshot.files_ever_below(path)) or bool(was_locked)

        if gone := {path for path in document.maybe_cited_paths if is_gone(path)}:
            for citation in self._catalog.citations(document):
                targets = [target for target in citation.targets if target in gone]
                if targets and not any(map(exists, citation.targets)):
                    yield Suspect("path", citation.line, citation.text, targets[0])

    def _lost_anchors(self, document: Document, reviewed: Versions, now: Versions) -> Iterator[Suspect]:
        comparer = self.comparer

        def has(path: str, name: str) -> bool:
            # A name that we never saw declared, as in `exports.sign = ...`, counts while the file holds it.
            if comparer.declared(path, now[path], name) != []:
                return True
            return comparer.mentions(path, now[path], name) and not comparer.declared(
                path, reviewed.get(path), name
            )

        for pattern in (each for each in document.globs.includes if each.anchor):
            files = list(filter(pattern.matches, now))
            was_there = files or any(map(pattern.matches, self._snapshot.files_ever_below(pattern.prefix)))
            if was_there and not any(has(path, pattern.anchor) for path in files):
                line = self._glob_line(document, pattern.typed)
                yield Suspect("anchor", line, pattern.anchor, pattern.prefix)

    def _dead_globs(self, document: Document, lock: Lock | None) -> Iterator[Suspect]:
        globs, snapshot = document.globs, self._snapshot
        if document.status != "active" or document.always or document.governs_citations:
            return
        if any(globs.matches(path) for prefix in globs.prefixes() for path in snapshot.files_below(prefix)):
            return
        once = (path for prefix in globs.prefixes() for path in snapshot.files_ever_below(prefix))
        if last := next(filter(globs.matches, once), None) or next(
            filter(globs.matches, lock.files if lock else ()), None
        ):
            for typed in dict.fromkeys(pattern.typed for pattern in globs.includes):
                yield Suspect("globs", self._glob_line(document, typed), typed, last)

    def _glob_line(self, document: Document, typed: str) -> int:
        lines = (self._catalog.raw(document) or b"").splitlines()[: self._catalog.content(document).body_line]
        return next((number for number, line in enumerate(lines, 1) if typed.encode() in line), 1)
