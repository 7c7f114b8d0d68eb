"""The read-only facade that every front end calls, and the public Python API."""

from __future__ import annotations

import builtins
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from memobank.project import Project
from memobank.support.errors import MemobankError

if TYPE_CHECKING:
    from memobank.corpus.workspace import Workspace
    from memobank.model import replies
    from memobank.support.paths import StrPath


class Bank:
    """Answers questions about a project's specs. Every call sees the files as they are now.

    It starts from `root` (default: the working directory) and searches upward for the registry, unless
    `registry` names one or `corpora` maps slice names to folders. Threads may share one Bank.
    Whatever the caller can mend raises `MemobankError`.
    """

    # Methods import what they need, since a hook pays for every module that is loaded.

    def __init__(
        self,
        root: StrPath | None = None,
        *,
        registry: StrPath | None = None,
        corpora: Mapping[str, str] | None = None,
    ) -> None:
        self._project = Project.at(root, registry, corpora)

    def list(
        self,
        *,
        subproject: str | None = None,
        kind: str | None = None,
        include_archive: bool = False,
        tag: str | None = None,
        limit: int = 100,
        offset: int = 0,
    ) -> replies.ListReply:
        """Pointers to the documents."""
        from memobank.queries.documents import list_documents

        filters = (subproject, kind, include_archive, tag, limit, offset)
        return self._project.ask(lambda workspace: list_documents(workspace.catalog, *filters), "recent")

    def get(self, id: str) -> replies.DocumentReply:
        """One whole document, by id, `kind:id` or path."""
        from memobank.queries.documents import get

        return self._project.ask(lambda workspace: get(workspace, id), "near", self._places_of(id))

    def get_section(self, id: str, section: str) -> replies.SectionReply:
        """One section, by its heading or a part of it."""
        from memobank.queries.documents import get_section

        return self._project.ask(
            lambda workspace: get_section(workspace, id, section), "near", self._places_of(id)
        )

    def resolve_path(self, path: StrPath, *, subproject: str | None = None) -> replies.ResolveReply:
        """The documents that govern a file, closest first."""
        from memobank.queries.documents import resolve_path

        island, files = self._project.locate([os.fspath(path)], subproject)
        return self._project.ask(lambda workspace: resolve_path(workspace, files[0]), "near", files, island)

    def search_live(
        self, query: str, *, subproject: str | None = None, kind: str | None = None, limit: int = 10
    ) -> replies.SearchReply:
        """Search everything but the archive."""
        from memobank.queries.search import search_live

        return self._project.ask(
            lambda workspace: search_live(workspace, query, subproject, kind, limit), "recent"
        )

    def search_archive(
        self, query: str, *, feature: str | None = None, subproject: str | None = None, limit: int = 10
    ) -> replies.SearchReply:
        """Search the archive."""
        from memobank.queries.search import search_archive

        return self._project.ask(lambda w: search_archive(w, query, feature, subproject, limit), "near")

    def resolve_term(self, term: str, *, subproject: str | None = None) -> replies.TermReply:
        """What a term means, and where it is used."""
        from memobank.queries.terms import resolve_term

        return self._project.ask(lambda workspace: resolve_term(workspace, term, subproject), "recent")

    def compose_context(
        self,
        question: str | None = None,
        *,
        path: StrPath | None = None,
        paths: Sequence[StrPath] = (),
        tags: Sequence[str] = (),
        budget_tokens: int = 4000,
        diff: str | None = None,
    ) -> replies.ContextReply:
        """Whole sections for some paths, a question or tags. `diff` adds the paths changed since a base."""
        from memobank.queries.compose import compose_context

        written = [os.fspath(each) for each in (*([path] if path else []), *_as_list(paths))]
        if not (written or tags or diff is not None or (question and question.strip())):
            raise MemobankError("there is nothing to compose for; give a path, a question or tags")
        island, files = self._project.locate(written)

        def compose(workspace: Workspace) -> replies.ContextReply:
            changed = []
            if diff is not None:
                from memobank.checks.scope import changed_since

                changed = changed_since(workspace, diff)
            labels = [os.fspath(tag) for tag in _as_list(tags)]
            return compose_context(workspace, question or "", [*files, *changed], labels, budget_tokens)

        only_paths = not question and not tags
        return self._project.ask(
            compose, "everywhere" if diff else "near" if only_paths else "recent", files, island
        )

    def validate(self) -> replies.ValidationReport:
        """Every problem of the corpus."""
        from memobank.checks.reports import validation
        from memobank.checks.scope import Scope

        return self._project.ask(lambda workspace: validation(Scope(workspace)))

    def coverage(self, *, mode: str = "all", base: str | None = None) -> replies.CoverageReport:
        """The source files that no spec covers. `mode` is `all`, `staged` or `ci`."""
        from memobank.checks.coverage import coverage
        from memobank.checks.scope import Scope

        return self._project.ask(lambda workspace: coverage(Scope(workspace, mode, base)))

    def backlog(self) -> replies.BacklogReport:
        """The uncovered files and folders, most edited first."""
        from memobank.checks.backlog import backlog
        from memobank.checks.scope import Scope

        return self._project.ask(lambda workspace: backlog(Scope(workspace)))

    def drift(self, *, mode: str = "all", base: str | None = None) -> replies.DriftReport:
        """The documents that are not fresh, worst first."""
        from memobank.checks.drift import drift
        from memobank.checks.scope import Scope

        return self._project.ask(lambda workspace: drift(Scope(workspace, mode, base)))

    def check(self, *, mode: str = "all", base: str | None = None) -> replies.CheckReport:
        """Validation, coverage and drift in one pass."""
        from memobank.checks.reports import check
        from memobank.checks.scope import Scope

        return self._project.ask(lambda workspace: check(Scope(workspace, mode, base)))

    def _places_of(self, id: str) -> builtins.list[str]:
        """A rule file's id is its path, so a new one can be found without a look everywhere."""
        return [self._project.island().path(id)] if "/" in id and "\0" not in id else []


def _as_list(values: Sequence[StrPath]) -> Sequence[StrPath]:
    return [values] if isinstance(values, str) else values
