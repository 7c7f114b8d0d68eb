"""The public Python API. Each method runs one feature, and imports it only then, so a command starts fast."""

import os
from collections.abc import Mapping, Sequence

from memobank.base import replies
from memobank.base.paths import StrPath
from memobank.project import Project, Reach


class Bank:
    """Answers questions about a project's specs. Every call sees the files as they are now.

    It starts from `root` (by default the working directory) and searches upward for the registry, unless
    `registry` names one or `corpora` maps slice names to folders. A relative path starts at the project's
    root, or at `paths_from`. Threads may share one Bank. Whatever the caller can fix raises `MemobankError`.
    """

    def __init__(
        self,
        root: StrPath | None = None,
        *,
        registry: StrPath | None = None,
        corpora: Mapping[str, str] | None = None,
        paths_from: StrPath | None = None,
    ) -> None:
        self._project = Project(root, registry, corpora, paths_from=paths_from)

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
        """List the documents, without their text."""
        from memobank.context.documents import ListRequest, list_documents

        request = ListRequest(subproject, kind, include_archive, tag, limit, offset)
        return self._project.read(list_documents, request, reach="recent")

    def get(self, id: str) -> replies.DocumentReply:
        """Read one whole document, by its id, `kind:id` or path."""
        from memobank.context.documents import get

        return self._project.read(get, id, reach="near", near=_paths_in(id))

    def get_section(self, id: str, section: str) -> replies.SectionReply:
        """Read one section, by its heading or a part of that."""
        from memobank.context.documents import get_section

        return self._project.read(get_section, id, section, reach="near", near=_paths_in(id))

    def resolve_path(self, path: StrPath, *, subproject: str | None = None) -> replies.ResolveReply:
        """List the documents that govern a file, closest first."""
        from memobank.context.documents import resolve_path

        return self._project.read(resolve_path, reach="near", files=[os.fspath(path)], subproject=subproject)

    def search_live(
        self,
        query: str,
        *,
        subproject: str | None = None,
        kind: str | None = None,
        limit: int = replies.DEFAULT_SEARCH_LIMIT,
    ) -> replies.SearchReply:
        """Search everything but the archive."""
        from memobank.context.search import SearchRequest, search_live

        return self._project.read(search_live, SearchRequest(query, subproject, limit), kind, reach="recent")

    def search_archive(
        self,
        query: str,
        *,
        feature: str | None = None,
        subproject: str | None = None,
        limit: int = replies.DEFAULT_SEARCH_LIMIT,
    ) -> replies.SearchReply:
        """Search the archive."""
        from memobank.context.search import SearchRequest, search_archive

        request = SearchRequest(query, subproject, limit)
        return self._project.read(search_archive, request, feature, reach="near")

    def resolve_term(self, term: str, *, subproject: str | None = None) -> replies.TermReply:
        """Say what a term means, and where it is used."""
        from memobank.context.search import resolve_term

        return self._project.read(resolve_term, term, subproject, reach="recent")

    def compose_context(
        self,
        question: str | None = None,
        *,
        path: StrPath | None = None,
        paths: Sequence[StrPath] = (),
        tags: Sequence[str] = (),
        budget_tokens: int = replies.DEFAULT_BUDGET,
        diff: str | None = None,
        change: str | None = None,
    ) -> replies.ContextReply:
        """Give the rules for some paths, a question or tags.

        `change` is the code that is about to be written: if not all rules fit, those that match it are given.
        `diff` names a base, and adds the paths and the lines that have changed since then.
        """
        from memobank.context.compose import ContextRequest, compose_context

        files = _as_texts(paths)
        if path:
            files = (os.fspath(path), *files)
        request = ContextRequest(question or "", _as_texts(tags), budget_tokens, change or "")

        reach: Reach = "near"
        if diff is not None:
            reach = "everywhere"
        elif question or tags:
            reach = "recent"
        return self._project.read(compose_context, request, diff, reach=reach, files=files)

    def rules(self, paths: Sequence[StrPath] = ()) -> replies.RulesReply:
        """List the rules that govern some files, one by one. With no files, list all rules."""
        from memobank.context.rule_list import list_rules

        return self._project.read(list_rules, reach="near" if paths else "everywhere", files=_as_texts(paths))

    def todo(self, paths: Sequence[StrPath] = (), *, limit: int | None = None) -> replies.TodoReply:
        """List the directives that have neither a check nor a skip, for some files or documents, or all."""
        from memobank.audit.todo import list_work

        return self._project.read(list_work, limit, files=_as_texts(paths))

    def validate(self) -> replies.ValidationReport:
        """List every problem of the documents."""
        from memobank.audit.replies import validation_report
        from memobank.audit.report import make_report

        return validation_report(self._project.read(make_report, ["validation"]))

    def coverage(self, *, mode: str = "all", base: str | None = None) -> replies.CoverageReport:
        """List the source files that no spec covers. `mode` is `all`, `staged` or `ci`."""
        from memobank.audit.replies import coverage_report
        from memobank.audit.report import make_report

        return coverage_report(self._project.read(make_report, ["coverage"], mode, base, "every repository"))

    def backlog(self) -> replies.BacklogReport:
        """List the uncovered files and folders, most edited first."""
        from memobank.audit.backlog import backlog

        return self._project.read(backlog)

    def drift(self, *, mode: str = "all", base: str | None = None) -> replies.DriftReport:
        """List the documents that are not fresh, worst first."""
        from memobank.audit.replies import drift_report
        from memobank.audit.report import make_report

        return drift_report(self._project.read(make_report, ["drift"], mode, base, "every repository"))

    def check(self, *, mode: str = "all", base: str | None = None) -> replies.CheckReport:
        """Run validation, the checks under rules, coverage and drift in one pass."""
        from memobank.audit.replies import check_report
        from memobank.audit.report import ALL_PARTS, make_report

        return check_report(self._project.read(make_report, ALL_PARTS, mode, base))

    def check_changes(self, paths: Sequence[StrPath] = ()) -> replies.ChangesReply:
        """List the violations that the working tree has and HEAD does not. `paths` are files or folders."""
        from memobank.audit.run_checks import check_changes

        return self._project.read(check_changes, files=_as_texts(paths))

    def run_rules(
        self, paths: Sequence[StrPath] = (), *, checks: Sequence[str] = (), history: int | None = None
    ) -> replies.ChecksReply:
        """List what each check finds in the working tree, old violations and the checks of drafts too.

        `checks` names the only ones to run. With `history`, also count what they would have said of that many
        commits.
        """
        from memobank.audit.run_checks import run_every_check

        return self._project.read(run_every_check, _as_texts(checks), history, files=_as_texts(paths))


def _as_texts(values: Sequence[StrPath]) -> tuple[str, ...]:
    """One text where a list was expected is taken for a list of one."""
    if isinstance(values, str):
        return (values,)
    return tuple(os.fspath(value) for value in values)


def _paths_in(id: str) -> Sequence[str]:
    """A rule file's id is its path, so a new one can be found without looking everywhere."""
    return [id] if "/" in id and "\0" not in id else []
