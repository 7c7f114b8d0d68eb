"""Does any source file still hold a name? Searching the whole tree is the last resort, and is done once."""

import os
from collections.abc import Iterable
from itertools import islice

from memobank.checks.sources import PROSE, SourceRules
from memobank.checks.verdict import Suspect
from memobank.corpus.workspace import Workspace
from memobank.git.snapshot import Checkout, Snapshot
from memobank.languages.compare import holds
from memobank.model.document import Document
from memobank.support import paths

NEIGHBOURS_READ = 40
LARGEST_CATCH_UP = 200  # files; past that, searching again is quicker than reading what changed

Asked = tuple[Document, Suspect]


class NameHolders:
    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self._snapshot, self._cache = snapshot, workspace.cache
        self._rules = SourceRules(workspace.island, workspace.cache)

    def gone(self, asked: list[Asked]) -> list[Asked]:
        for places in (self._pending, self._remembered, self._neighbours):
            asked = [(doc, name) for doc, name in asked if not self._is_held(doc, name.text, places(name))]
        for checkout in self._snapshot.checkouts:
            found = self._search(checkout, {suspect.text for _, suspect in asked})
            asked = [
                (doc, name) for doc, name in asked if not self._is_held(doc, name.text, found[name.text])
            ]
        return asked

    def _is_held(self, document: Document, name: str, files: Iterable[str]) -> bool:
        for path in files:
            # A governed configuration file is where a cited setting lives, though it is no source.
            counts = self._rules.is_source(path) or (
                document.globs.matches(path) and paths.extension(path) not in PROSE
            )
            if (
                counts
                and (blob := self._snapshot.blob(path))
                and holds(self._snapshot.read(path, blob) or b"", name)
            ):
                return True
        return False

    def _pending(self, _: Suspect) -> Iterable[str]:
        return self._snapshot.pending_paths()

    def _remembered(self, suspect: Suspect) -> Iterable[str]:
        return (path for c in self._snapshot.checkouts for path in self._known(c, suspect.text)[1])

    def _neighbours(self, suspect: Suspect) -> Iterable[str]:
        if any(self._known(checkout, suspect.text)[0] for checkout in self._snapshot.checkouts):
            return ()
        return islice(self._snapshot.files_below(paths.parent(suspect.path)), NEIGHBOURS_READ)

    def _known(self, checkout: Checkout, name: str) -> tuple[str, list[str]]:
        """The commit that was last searched, and the files that held the name there."""
        commit, files = self._cache.get(f"holders {name} {checkout.top}", default=("", []))
        return commit, files

    def _search(self, checkout: Checkout, names: set[str]) -> dict[str, list[str]]:
        """The files at HEAD that hold each name."""
        head = checkout.repo.head
        found = {name: self._caught_up(checkout, name) if head else [] for name in names}
        if head and (missing := sorted(name for name, files in found.items() if files is None)):
            found |= _grep(checkout, head, missing)
        for name, files in found.items():
            if (head, files) != self._known(checkout, name):
                self._cache.put(f"holders {name} {checkout.top}", (head, files))
        return {name: files or [] for name, files in found.items()}

    def _caught_up(self, checkout: Checkout, name: str) -> list[str] | None:
        commit, files = self._known(checkout, name)
        history = checkout.history
        if not (number := history.number_of(commit)):
            return None
        changed = {path: change.blob for path, change in history.changes_of(number + 1, history.length)}
        if len(changed) > LARGEST_CATCH_UP:
            return None
        now = [
            path
            for path, blob in changed.items()
            if blob and holds(checkout.repo.read_blob(blob) or b"", name)
        ]
        return sorted({*files}.difference(changed).union(now))


def _grep(checkout: Checkout, commit: str, names: list[str]) -> dict[str, list[str]]:
    plain = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "--no-textconv")
    stdin = "\n".join(names).encode()
    output = checkout.repo.run("grep", *plain, "-zowFI", "-f", "-", commit, "--", stdin=stdin, ok=(0, 1))
    found: dict[str, set[str]] = {name: set() for name in names}
    for row in ("\n" + os.fsdecode(output).rstrip("\n")).split(f"\n{commit}:")[1:]:
        path, _, name = row.partition("\0")
        found.get(name, set()).add(f"{checkout.top}/{path}")
    return {name: sorted(files) for name, files in found.items()}
