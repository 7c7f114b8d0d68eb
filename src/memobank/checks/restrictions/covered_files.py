"""The files of the working tree that each check covers."""

from collections.abc import Sequence

from memobank.checks.base import Scope
from memobank.checks.restrictions.rulebook import Check, Rulebook
from memobank.model.document import Document
from memobank.support import paths


class CoveredFiles:
    """Matches each document's globs once, however many checks it holds. `only` names files or folders."""

    def __init__(self, rulebook: Rulebook, scope: Scope, only: Sequence[str] = ()) -> None:
        self.rulebook = rulebook
        self._scope = scope
        self.only = only
        self._by_document: dict[str, list[str]] = {}

    def of(self, check: Check) -> list[str]:
        """A file that a check names is listed even if it is gone."""
        files = {path for path in check.named_files if self._is_wanted(path)}
        if check.subject in ("files", "change"):
            for copy in check.copies:
                files.update(filter(copy.selects, self._governed_by(copy.document)))
        return sorted(files)

    def has_any(self, check: Check) -> bool:
        for copy in check.copies:
            for prefix in copy.document.globs.prefixes():
                for path in self._scope.files_below(prefix):
                    if copy.covers(path) and not self.rulebook.is_exempt(path):
                        return True
        return False

    def _governed_by(self, document: Document) -> list[str]:
        if document.path not in self._by_document:
            near: set[str] = set()
            for prefix in document.globs.prefixes():
                near.update(self._scope.files_below(prefix))
            governed = [path for path in near if document.governs(path)]
            self._by_document[document.path] = [
                path for path in governed if self._is_wanted(path) and not self.rulebook.is_exempt(path)
            ]
        return self._by_document[document.path]

    def _is_wanted(self, path: str) -> bool:
        return not self.only or any(paths.is_within(path, place) for place in self.only)
