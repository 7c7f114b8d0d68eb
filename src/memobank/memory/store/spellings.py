"""Names that differ only in letter case. A store avoids them: on a teammate's disk they are one file."""

from collections.abc import Iterable

from memobank.base import paths


class Spellings:
    """The letter case in which some files, and their folders, are spelt."""

    def __init__(self, files: Iterable[str]) -> None:
        self._known: set[str] = set()
        self._by_lower_case: dict[str, str] = {}
        for file in files:
            self.add(file)

    def add(self, file: str) -> None:
        for path in paths.lineage(file):
            self._known.add(path)
            self._by_lower_case.setdefault(path.lower(), path)

    def of(self, file: str) -> str:
        """If `people/design.md` is known, `People/New.md` gives `people/New.md`."""
        for path in paths.lineage(file):
            if path in self._known:
                break
            if known := self._by_lower_case.get(path.lower()):
                return known + file[len(path) :]
        return file
