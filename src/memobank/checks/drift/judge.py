"""Verdicts on documents. This is the way into drift for the rest of the program."""

from collections.abc import Sequence

from memobank.checks.drift.blind_spots import why_out_of_sight
from memobank.checks.drift.contents import Contents
from memobank.checks.drift.inputs import Inputs, SharedPastNames, freeze_for
from memobank.checks.drift.lock_files import LockFiles
from memobank.checks.drift.verdict import Examination, RealChange, Verdict
from memobank.corpus.catalog import Catalog
from memobank.corpus.document_text import DocumentText
from memobank.git.snapshot import Snapshot
from memobank.model.document import Document
from memobank.model.finding import Touch
from memobank.support import cold_work, progress
from memobank.support.cache import Cache

Examined = tuple[Document, Examination]


class Judge:
    """Judges documents against one state of the files, and one state of the locks."""

    def __init__(self, catalog: Catalog, snapshot: Snapshot, locks: LockFiles, cache: Cache) -> None:
        self.catalog = catalog
        self.snapshot = snapshot
        self.locks = locks
        self.cache = cache
        self.contents = Contents(snapshot.read, cache, snapshot.read_committed)
        self._past_names = SharedPastNames(catalog)

    def with_files(self, snapshot: Snapshot) -> "Judge":
        return Judge(self.catalog, snapshot, self.locks, self.cache)

    def with_locks(self, locks: LockFiles) -> "Judge":
        return Judge(self.catalog, self.snapshot, locks, self.cache)

    def verdicts(self, documents: Sequence[Document], *, with_touches: bool = False) -> list[Verdict]:
        def look_at(document: Document) -> tuple[Examination, tuple[Touch, ...]]:
            examination = self.examine(document)
            # Find the touches now, while the changed versions are still in memory.
            return examination, self._touches(document, examination.changes) if with_touches else ()

        # Rule files share one search of the history, which each process would repeat.
        specs = [document for document in documents if not document.is_rule_file]
        rule_files = [document for document in documents if document.is_rule_file]
        results = cold_work.map_items(look_at, specs, self.cache, "checking specs")
        results += map(look_at, progress.track(rule_files, "checking rule files", len(rule_files)))
        found = {each.path: result for each, result in zip(specs + rule_files, results, strict=True)}

        verdicts = []
        for verdict in self.conclude([(document, found[document.path][0]) for document in documents]):
            _, touches = found[verdict.document.path]
            verdicts.append(verdict._replace(touched=touches) if touches else verdict)
        return verdicts

    def examine(self, document: Document, quick: bool = False) -> Examination:
        """The first step: look at the document's own files.

        With `quick`, a rule file that nobody has reviewed is not searched for names that are gone.
        """
        if document.shared:
            return Examination()  # it is reviewed where it is written
        lock = self.locks.of(document)
        cites_something = document.maybe_cited_paths or document.maybe_cited_names
        if document.always and lock is None and not cites_something:
            return Examination()

        island = self.catalog.island
        files = freeze_for(document, island, self.snapshot)
        skips_names = quick and document.is_rule_file and lock is None
        text = DocumentText(document, self.catalog)
        inputs = Inputs(text, lock, files, self.contents, self._past_names, not skips_names)
        examination = self.cache.call(_examine, inputs, about=document.path)

        if examination.can_go_stale and not examination.unknown:
            reason = why_out_of_sight(document, island, self.snapshot.checkouts)
            if reason:
                return examination._replace(unknown=reason)
        return examination

    def conclude(self, examined: Sequence[Examined]) -> list[Verdict]:
        """The second step: check the suspects of all documents in one search of the whole project."""
        suspects = {document.path: found.suspects for document, found in examined if found.suspects}
        broken = {}
        if suspects:
            from memobank.checks.drift.confirmation import confirm

            broken = confirm(suspects, self.catalog, self.snapshot, self.contents)

        verdicts = []
        for document, found in examined:
            is_expired = document.valid_until is not None and document.valid_until < self.snapshot.today
            references = broken.get(document.path, ())
            verdicts.append(
                Verdict(document, found.changes, found.evidence, references, found.unknown, is_expired)
            )
        return verdicts

    def with_touches(self, verdict: Verdict) -> Verdict:
        """Find what the changes touch. That parses code, so it is left to the callers that show it."""
        return verdict._replace(touched=self._touches(verdict.document, verdict.changes))

    def _touches(self, document: Document, changes: Sequence[RealChange]) -> tuple[Touch, ...]:
        if not changes:
            return ()
        text = DocumentText(document, self.catalog)
        return self.cache.call(_find_touches, text, changes, self.contents, about=document.path)


def _find_touches(text: DocumentText, changes: Sequence[RealChange], contents: Contents) -> tuple[Touch, ...]:
    from memobank.checks.drift.touched import find_touches

    return tuple(find_touches(text, changes, contents))


def _examine(inputs: Inputs) -> Examination:
    """With a warm cache this is never called, and the modules that examine are never imported."""
    from memobank.checks.drift.examine import examine

    return examine(inputs)
