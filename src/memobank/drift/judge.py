"""Verdicts on documents. This is the way into drift.

1. `Judge.examine` looks at one document's own files. It finds the changes since the last review, and the
   references that look broken (the suspects). The result is cached.
2. `Judge.conclude` checks the suspects of all documents in one search, and gives each document a `Verdict`.
"""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from memobank.base import cold_work, progress
from memobank.base.cache import Cache
from memobank.base.findings import Evidence, Reference, State, Touch
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document
from memobank.documents.registry import Registry
from memobank.drift.contents import MAX_READ_BYTES, Contents
from memobank.drift.inputs import Inputs, SharedPastNames, freeze_for, may_search_past, pending_changes
from memobank.drift.locks import Lock, LockFiles, LocksInGit, LocksOnDisk
from memobank.drift.verdict import Examination, RealChange, Verdict
from memobank.git import budget
from memobank.git.blobs import read_as_blob
from memobank.git.checkouts import Checkouts
from memobank.git.listing import FileChange
from memobank.git.repo import find_top
from memobank.git.snapshot import Snapshot
from memobank.project import Workspace

if TYPE_CHECKING:
    from memobank.drift.baseline import Baseline
    from memobank.drift.references.statements import Statements
    from memobank.scope import Scope


Examined = tuple[Document, Examination]

WORK_TO_EXAMINE = 2000  # one document
WORK_FOR_GOVERNED_FILE = 30
UNFINISHED = "documents whose freshness is not known yet"  # a key in the cache


class Judge:
    """Judges documents against one state of the files, and one state of the locks."""

    def __init__(self, catalog: Catalog, snapshot: Snapshot, locks: LockFiles, cache: Cache) -> None:
        self.catalog = catalog
        self.snapshot = snapshot
        self.locks = locks
        self.cache = cache
        self.contents = Contents(snapshot.read, cache, snapshot.read_stored)
        self._past_names = SharedPastNames(catalog)

    @classmethod
    def of(cls, scope: "Scope") -> "Judge":
        # Git may ignore a lock, so the snapshot of the working tree would not have it.
        locks = LocksOnDisk(scope.snapshot.checkouts) if scope.is_everything else LocksInGit(scope.snapshot)
        return cls(scope.catalog, scope.snapshot, locks, scope.cache)

    def with_files(self, snapshot: Snapshot) -> "Judge":
        return Judge(self.catalog, snapshot, self.locks, self.cache)

    def with_locks(self, locks: LockFiles) -> "Judge":
        return Judge(self.catalog, self.snapshot, locks, self.cache)

    def all_verdicts(self, *, with_touches: bool = False) -> list[Verdict]:
        """Judge every document that is in force and can drift."""
        documents = [document for document in self.catalog.in_force() if document.can_drift]
        return self.verdicts(documents, with_touches=with_touches)

    def verdicts(self, documents: Sequence[Document], *, with_touches: bool = False) -> list[Verdict]:
        studies = self.cache.call(_study_all, _Batch(self, documents), with_touches)
        verdicts = self.conclude([(each, studies[each.path].examination) for each in documents])
        return [studies[verdict.document.path].added_to(verdict) for verdict in verdicts]

    def study(self, document: Document, with_touches: bool) -> "_Study":
        """Examine a document, and look into its changes while their versions are still in memory."""
        examination = self.examine(document)
        evidence = self._evidence(document, examination.changes)
        touched = self._touches(document, examination.changes) if with_touches else ()
        return _Study(examination, evidence, touched, self.cache.has_failed_read)

    def examine(
        self,
        document: Document,
        quick: bool = False,
        checks_references: bool = True,
        only_files: tuple[str, ...] | None = None,
    ) -> Examination:
        """The first step: look at the document's own files.

        With `quick`, the result serves only for a state, and a rule file that nobody has reviewed is not
        searched for names that are gone. `Inputs` explains the other two ways to do less.
        """
        if not document.can_drift:
            return Examination()
        lock = self.locks.of(document)
        cites_something = document.maybe_cited_paths or document.maybe_cited_names
        if document.always and lock is None and not cites_something:
            return Examination()

        inputs = Inputs(
            DocumentText(document, self.catalog),
            lock,
            freeze_for(document, self.catalog.registry, self.snapshot, checks_references),
            self.contents,
            self._past_names,
            checks_every_name=not (quick and document.is_rule_file and lock is None),
            only_state=quick,
            checks_references=checks_references,
            only_files=only_files,
        )
        # The cache keeps only three results a subject. Partial ones get their own, or they evict the full.
        subject = document.path if checks_references else f"changes for {document.path}"
        examination = self.cache.call(_examine, inputs, about=subject)

        if examination.can_go_stale and not examination.unknown:
            reason = why_out_of_sight(document, self.catalog.registry, self.snapshot.checkouts)
            if reason:
                return examination._replace(unknown=reason)
        return examination

    def conclude(self, examined: Sequence[Examined]) -> list[Verdict]:
        """The second step: check the suspects of all documents in one search of the whole project."""
        suspects = {document.path: found.suspects for document, found in examined if found.suspects}
        broken = {}
        if suspects:
            from memobank.drift.references.confirmation import confirm

            broken = confirm(suspects, self.catalog, self.snapshot, self.contents)

        verdicts = []
        for document, found in examined:
            is_expired = document.valid_until is not None and document.valid_until < self.snapshot.today
            references = broken.get(document.path, ())
            verdicts.append(Verdict(document, found.changes, (), references, found.unknown, is_expired))
        return verdicts

    def with_evidence(self, verdict: Verdict) -> Verdict:
        """Find what the changes did to the cited names. That parses code, and no state depends on it."""
        return verdict._replace(evidence=self._evidence(verdict.document, verdict.changes))

    def _evidence(self, document: Document, changes: Sequence[RealChange]) -> tuple[Evidence, ...]:
        if not changes or not document.maybe_cited_names:
            return ()
        text = DocumentText(document, self.catalog)
        return self.cache.call(_find_evidence, text, changes, self.contents, about=document.path)

    def with_touches(self, verdict: Verdict) -> Verdict:
        """Find what the changes touch. That parses code, so it is left to the callers that show it."""
        return verdict._replace(touched=self._touches(verdict.document, verdict.changes))

    def _touches(self, document: Document, changes: Sequence[RealChange]) -> tuple[Touch, ...]:
        if not changes:
            return ()
        text = DocumentText(document, self.catalog)
        return self.cache.call(_find_touches, text, changes, self.contents, about=document.path)


class _Study(NamedTuple):
    """All that one document's own files show."""

    examination: Examination
    evidence: tuple[Evidence, ...]
    touched: tuple[Touch, ...]
    has_failed_read: bool

    def added_to(self, verdict: Verdict) -> Verdict:
        if not self.evidence and not self.touched:
            return verdict
        return verdict._replace(evidence=self.evidence, touched=self.touched)


class _Batch(NamedTuple):
    """Documents to judge together. Its `repr` is their cache key: it must name all that `study` reads."""

    judge: Judge
    documents: Sequence[Document]

    def __repr__(self) -> str:
        catalog, snapshot = self.judge.catalog, self.judge.snapshot
        repositories = [(checkout.repo, checkout.submodules) for checkout in snapshot.checkouts]
        locks = {document.path: self.judge.locks.of(document) for document in self.documents}
        pending: list[object] = [*snapshot.pending_paths()]
        if pending:
            pending += [pending_changes(each, catalog.registry, snapshot) for each in self.documents]
        uncommitted = (snapshot.today, snapshot.pending_removals, pending)
        return repr((catalog, repositories, locks, uncommitted))


def _study_all(batch: _Batch, with_touches: bool) -> dict[str, _Study]:
    """Give each document's study by its path. After any change, most are put together from cached results."""
    judge, documents = batch
    study = partial(judge.study, with_touches=with_touches)
    # Rule files share one search of the history for names, which each process would repeat.
    searching = [document for document in documents if may_search_past(document)]
    others = [document for document in documents if not may_search_past(document)]
    with ExitStack() as stack:
        for checkout in judge.snapshot.checkouts:
            stack.enter_context(checkout.history.remembering_newest())
        studies = cold_work.map_items(study, others, judge.cache, "checking documents")
        studies += map(study, progress.track(searching, "checking rule files", len(searching)))

    if any(each.has_failed_read for each in studies):  # perhaps in another process
        judge.cache.note_failed_read()
    return {document.path: each for document, each in zip(others + searching, studies, strict=True)}


def _examine(inputs: Inputs) -> Examination:
    """Compare what a document governs and cites with what was reviewed. This reads nothing but `inputs`."""
    budget.checkpoint()
    # With a warm cache we never get here, so the hooks need not import these.
    from memobank.drift.baseline import Baseline, find_baseline, last_review
    from memobank.drift.differences import differing_files, real_changes

    document = inputs.text.document
    contents = inputs.contents

    lock, unknown, can_go_stale = last_review(inputs)
    baseline = Baseline(reviewed={}, current={})
    lost_names = []
    if can_go_stale:
        baseline = find_baseline(inputs, lock, unknown)
    elif document.maybe_cited_names and inputs.checks_every_name and inputs.checks_references:
        from memobank.drift.references.unreviewed_names import lost_since_edit, only_checkout

        checkout = None if unknown else only_checkout(inputs)
        if checkout:
            lost_names = lost_since_edit(inputs, checkout)
        else:
            baseline = find_baseline(inputs, lock, unknown)

    differing = differing_files(baseline.reviewed, baseline.current)
    found = real_changes(differing, document.globs, contents, inputs.only_files) if can_go_stale else ()
    changes = list(islice(found, 1) if inputs.only_state else found)
    suspects = _suspects(inputs, lock, baseline, differing, lost_names) if inputs.checks_references else []

    if not contents.cache.has_failed_read:
        budget.charge(WORK_TO_EXAMINE + WORK_FOR_GOVERNED_FILE * len(baseline.current))
    return Examination(
        changes=tuple(changes),
        suspects=tuple(suspects),
        unknown=baseline.unknown if can_go_stale else "",
        can_go_stale=can_go_stale,
        unlike_lock=tuple(differing) if lock else (),
    )


def _suspects(
    inputs: Inputs,
    lock: Lock | None,
    baseline: "Baseline",
    differing: Sequence[FileChange],
    lost_names: list[Reference],
) -> list[Reference]:
    from memobank.drift.references.names import lost_citations
    from memobank.drift.references.paths import dead_globs, lost_anchors, lost_paths
    from memobank.drift.references.scripts import lost_scripts
    from memobank.drift.references.statements import Statements

    cache = inputs.contents.cache
    statements = Statements(inputs.text, cache)
    suspects = lost_paths(inputs, lock, statements)
    suspects += lost_names or lost_citations(inputs.text, differing, inputs.contents)
    suspects += lost_scripts(inputs)
    if suspects:
        suspects = cache.call(_unexpected, suspects, statements, about=inputs.text.document.path)
    suspects += lost_anchors(inputs, baseline)
    if not baseline.current:
        suspects += dead_globs(inputs, lock)
    return sorted(suspects, key=lambda suspect: suspect.line)


def _unexpected(lost: list[Reference], statements: "Statements") -> list[Reference]:
    from memobank.drift.references.absence import unexpected

    return unexpected(lost, statements.text.document, statements)


def _find_evidence(
    text: DocumentText, changes: Sequence[RealChange], contents: Contents
) -> tuple[Evidence, ...]:
    from memobank.drift.evidence import cited_evidence

    return cited_evidence(text, changes, contents)


def _find_touches(text: DocumentText, changes: Sequence[RealChange], contents: Contents) -> tuple[Touch, ...]:
    from memobank.drift.touched import find_touches

    return tuple(find_touches(text, changes, contents))


class Freshness:
    """The state that an answer shows beside a document. It judges committed code against the locks on disk.

    An agent's own uncommitted edits do not count, or every spec would turn stale as soon as it began.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._checkouts = workspace.checkouts
        head = Snapshot.of_head(self._checkouts)
        self._judge = Judge(workspace.catalog, head, LocksOnDisk(self._checkouts), workspace.cache)

    def of(
        self, documents: Iterable[Document], files: Sequence[str] = (), quick: bool = False
    ) -> dict[str, State]:
        """Give each document's state by its path. `files` are those that the answer is about.

        With `quick`, a "fresh" rule file may still cite a name that is gone: see `Judge.examine`.
        """
        by_path = {document.path: document for document in documents}
        states: dict[str, State] = dict.fromkeys(by_path, "unknown")

        examined = []
        for document in by_path.values():
            if not self._judge.catalog.is_in_force(document) or not self._checkouts.holding(document.path):
                continue
            examination = self._judge.examine(document, quick)
            reviewed = self._reviewed_but_uncommitted(examination.unlike_lock)
            if reviewed:
                judge = self._judge.with_files(Snapshot(self._checkouts, "disk", reviewed))
                states[document.path] = judge.conclude([(document, judge.examine(document))])[0].state
            else:
                examined.append((document, examination))
        for verdict in self._judge.conclude(examined):
            states[verdict.document.path] = verdict.state

        unchecked = [path for path in files if is_out_of_sight(path, self._checkouts)]
        for path, document in by_path.items():
            if states[path] == "fresh" and self._would_watch(document, unchecked):
                states[path] = "unknown"
        return states

    def known(self, documents: Iterable[Document], files: Sequence[str]) -> dict[str, State]:
        """Give the states that we can work out within the hook's budget.

        Then go on with the documents that earlier calls could not finish. The hook sends a document only once
        in a conversation, so no later call would ask for them.
        """
        catalog, cache = self._judge.catalog, self._judge.cache
        wanted = {document.path: document for document in documents}
        earlier: list[str] = cache.get(UNFINISHED, default=[])
        others = {path: catalog.document(path) for path in earlier if path in catalog}
        if others:
            budget.allow_catching_up()

        states: dict[str, State] = {}
        unfinished = []
        for path, document in (wanted | others).items():
            with budget.optional():
                states |= self.of([document], files, quick=True)
            if path not in states and budget.is_spent():
                unfinished.append(path)
        if unfinished != earlier:
            cache.put(UNFINISHED, unfinished)
        return {path: states[path] for path in wanted if path in states}

    def _would_watch(self, document: Document, files: list[str]) -> bool:
        """Whether a change to one of these files could make the document stale."""
        if not any(map(document.globs.matches, files)):
            return False
        return self._judge.examine(document, quick=True).can_go_stale

    def _reviewed_but_uncommitted(self, unlike_lock: Iterable[FileChange]) -> dict[str, str | None]:
        """Find the versions that a lock pins and that are on disk, so that a review shows at once."""
        reviewed = {}
        for change in unlike_lock:
            if self._is_on_disk(change.path, pinned=change.old, committed=change.new):
                reviewed[change.path] = change.old
        return reviewed

    def _is_on_disk(self, path: str, pinned: str | None, committed: str | None) -> bool:
        checkout = self._checkouts.holding(path)
        if checkout is None:
            return False
        try:
            # In the usual case the file is as it was committed, and we need not ask git.
            if committed and read_as_blob(path, committed, limit=MAX_READ_BYTES) is not None:
                return False
            os.lstat(path)
        except OSError:
            is_left_out = checkout.repo.is_sparse and path not in checkout.status.removed
            return pinned is None and not is_left_out
        return pinned is not None and not os.path.isdir(path) and checkout.disk.blob_id(path) == pinned


def why_out_of_sight(document: Document, registry: Registry, checkouts: Checkouts) -> str:
    """Say why one of the document's globs starts where we cannot look. The result is empty if none does."""
    for prefix in document.globs.prefixes():
        owner = registry.slice_of(prefix)
        if owner and not owner.reachable:
            place = registry.shown(prefix)
            return f"it governs {place} in the slice {owner.name}, which is missing; check that out"

        checkout = checkouts.holding(prefix)
        if checkout is None:
            place = registry.shown(prefix)
            return f"it governs {place}, which is in no slice's git repository; run `git init` there"
        if checkout.submodules and checkout.lies_in_submodule(prefix):
            place = registry.shown(prefix)
            return f"it governs {place} inside a submodule; add that to the registry as a slice"
    return ""


def is_out_of_sight(path: str, checkouts: Checkouts) -> bool:
    """Whether a file lies in a submodule, or another repository, that is not a slice."""
    checkout = checkouts.holding(path)
    if checkout is None:
        return True
    return checkout.lies_in_submodule(path) or find_top(path) != checkout.top
