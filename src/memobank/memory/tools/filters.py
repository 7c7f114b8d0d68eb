"""The filters of a search."""

from collections.abc import Sequence
from typing import NamedTuple

from memobank.memory.codebase import Codebase
from memobank.memory.entries.entry import KINDS, SCOPES, Entry
from memobank.memory.linked_files import files_changed_since
from memobank.support.errors import require_one_of

ALL_PROJECTS = "*"


class SearchFilters(NamedTuple):
    """The filters as a user gives them. An empty one lets every entry through."""

    kind: str = ""
    tags: Sequence[str] = ()
    author: str = ""
    file: str = ""
    project: str = ""  # but an empty project means the current one
    scope: str = ""
    changed_since: str = ""  # a ref of the project


class EntryFilter(NamedTuple):
    """Checked filters, ready to test entries. Names of projects, authors and tags are case-folded."""

    project: str | None = None  # None for all projects
    kind: str = ""
    scope: str = ""
    author: str = ""
    tags: frozenset[str] = frozenset()
    file: str = ""
    changed_files: Sequence[str] | None = None

    def accepts(self, entry: Entry) -> bool:
        if self.project is not None and entry.project.casefold() not in ("", self.project):
            return False
        if self.kind and entry.kind != self.kind:
            return False
        if self.scope and entry.scope != self.scope:
            return False
        if self.author and entry.author.casefold() != self.author:
            return False
        if not self.tags.issubset(tag.casefold() for tag in entry.tags):
            return False
        if self.file and not entry.is_about(self.file):
            return False
        if self.changed_files is not None:
            return any(entry.is_about(name) for name in self.changed_files)
        return True


def prepare_filter(filters: SearchFilters, codebase: Codebase) -> EntryFilter:
    if filters.kind:
        require_one_of("kind", filters.kind, KINDS)
    if filters.scope:
        require_one_of("scope", filters.scope, SCOPES)

    project = None
    if filters.project != ALL_PROJECTS:
        project = (filters.project or codebase.name).casefold()
    file = codebase.name_of(filters.file) if filters.file else ""
    changed_files = None
    if filters.changed_since:
        changed_files = files_changed_since(codebase, filters.changed_since)

    return EntryFilter(
        project=project,
        kind=filters.kind,
        scope=filters.scope,
        author=filters.author.casefold(),
        tags=frozenset(tag.casefold() for tag in filters.tags),
        file=file,
        changed_files=changed_files,
    )
