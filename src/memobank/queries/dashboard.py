"""The whole project at a glance: what is covered, what has rotted, and the evidence."""

from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from memobank.checks.backlog import backlog
from memobank.checks.coverage import SourceFile, source_files
from memobank.checks.drift import blind_spots, finding, judge_all, worst_first
from memobank.checks.judge import Judge
from memobank.checks.scope import Scope
from memobank.checks.states import WORST_FIRST, Judged
from memobank.checks.verdict import Verdict
from memobank.corpus.workspace import Workspace
from memobank.model.document import Document
from memobank.model.replies import BacklogReport, DriftEntry
from memobank.queries.diffs import unified_diff
from memobank.rules.sections import binding_sections
from memobank.support import paths

FILES_DIFFED = 3
LINES_PER_DIFF = 40
RULE_LINES = 12
FILES_LISTED = 100


class Overview(NamedTuple):
    files: dict[str, str]  # each source file's state: fresh, stale, unknown or ungoverned
    documents: dict[str, int]  # how many are in each state
    backlog: BacklogReport
    notes: list[str]


class Exhibit(NamedTuple):
    """A finding, with the document's lines and the code that changed."""

    finding: DriftEntry
    title: str
    lines: list[tuple[int, str]]
    diffs: list[tuple[str, list[str]]]


class Profile(NamedTuple):
    document: Document
    body: str
    globs: list[str]
    files: list[str]
    has_more_files: bool
    related: list[tuple[str, str, Document | None]]  # the relation, the handle, and what it names
    has_lock: bool
    finding: DriftEntry | None


class Dashboard:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.scope = workspace, Scope(workspace)
        self._judge = Judge(workspace, workspace.catalog, self.scope.snapshot)

    @cached_property
    def judged(self) -> dict[str, Judged]:
        if any(self.workspace.checkouts):
            return {each.document.path: each for each in judge_all(self.scope)}
        outside = Verdict(unknown="it is not in a git repository, so it has no history; run `git init`")
        return {doc.path: Judged(doc, outside) for doc in self.workspace.catalog if doc.is_live}

    @cached_property
    def findings(self) -> list[Judged]:
        return worst_first(list(self.judged.values()))

    def state_of(self, document: Document) -> str:
        """Empty for a document that governs nothing, and so cannot drift."""
        return self.judged[document.path].state if document.path in self.judged else ""

    def overview(self) -> Overview:
        shown, files = self.workspace.island.shown, source_files(self.scope)
        states = {path: each.state for path, each in self.judged.items()}

        def state(file: SourceFile) -> str:
            own = {states[document.path] for document in file.covering}
            if not own:
                return "ungoverned"
            if own - {"fresh", "unknown"}:
                return "stale"
            return "unknown" if "unknown" in own else "fresh"

        counts, wanted = Counter(states.values()), backlog(self.scope, files)
        return Overview(
            {shown(file.path): state(file) for file in files},
            {name: counts[name] for name in WORST_FIRST},
            wanted,
            [*wanted["notes"], *blind_spots(self.scope)],
        )

    def exhibit(self, judged: Judged) -> Exhibit:
        (document, verdict), catalog, island = judged, self.workspace.catalog, self.workspace.island
        found = finding(judged, self.scope)
        text = (
            (catalog.raw(document) or b"")
            .decode("utf-8-sig", errors="replace")
            .replace("\r\n", "\n")
            .split("\n")
        )
        numbers = sorted({detail["line"] for detail in found["details"]} - {1})
        if verdict.changes and not numbers:
            rules = (range(section.line, section.end) for section in binding_sections(catalog, document))
            numbers = [number for lines in rules for number in lines][:RULE_LINES]
        cited = {sighting.path for sighting in verdict.sightings}
        names = [each.name for each in verdict.sightings] + [each.text for each in verdict.suspects]
        changes = sorted(verdict.changes, key=lambda change: change.path not in cited)[:FILES_DIFFED]
        comparer = self._judge.examiner.comparer
        return Exhibit(
            found,
            document.title,
            [(n, text[n - 1]) for n in numbers if n <= len(text) and text[n - 1].strip()],
            [
                (island.shown(c.path), _telling_lines(unified_diff(c, comparer, island), names))
                for c in changes
            ],
        )

    def profile(self, document: Document) -> Profile:
        catalog, shown, globs = self.workspace.catalog, self.workspace.island.shown, document.globs
        below = (path for prefix in globs.prefixes() for path in self.workspace.files_below(prefix))
        files = list(dict.fromkeys(islice(filter(globs.matches, below), FILES_LISTED + 1)))
        related = [(h.key, h.ref, next(iter(catalog.with_id(h.id)), None)) for h in document.handles]
        related += [("named by", other.id, other) for other in catalog.referring_to([document.id])]
        judged = self.judged.get(document.path)
        return Profile(
            document,
            catalog.content(document).body,
            globs.as_typed(),
            [shown(path) for path in files[:FILES_LISTED]],
            len(files) > FILES_LISTED,
            related,
            self._judge.lock_bytes(document) is not None,
            finding(judged, self.scope) if judged else None,
        )


def _telling_lines(diff: str, names: list[str]) -> list[str]:
    """The hunks that change a cited name come first."""
    head, *hunks = paths.printable(diff).split("\n@@")
    rows = [f"@@{hunk}".split("\n") for hunk in hunks] or [head.split("\n")]
    rows.sort(key=lambda hunk: not any(line[:1] in "+-" and name in line for line in hunk for name in names))
    lines = [line[:300] for hunk in rows for line in hunk]
    return lines[:LINES_PER_DIFF] + ["..."] * (len(lines) > LINES_PER_DIFF)
