"""The source files that are in scope, each with the documents that cover it."""

import os
import stat
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memobank.checks.base import Scope
from memobank.checks.coverage.sources import SNIFFED_BYTES, SourceRules, is_binary_or_generated
from memobank.corpus.catalog import Catalog
from memobank.model.changes import FileChange
from memobank.model.document import Document
from memobank.support import paths, progress, stamps
from memobank.support.report_mark import is_report

# For each file: None if its path rules it out; else its stamp, and whether its content is source code.
Sniffed = dict[str, tuple[int, bool] | None]


class SourceFile(NamedTuple):
    path: str
    covering: list[Document]
    drafts: list[Document]  # they would cover it if they were active


def source_files(scope: Scope) -> list[SourceFile]:
    rules = SourceRules(scope.island, scope.cache)
    if scope.is_everything:
        files = _sources_on_disk(scope, rules)
    else:
        files = _sources_in_git(list(scope.change.files.values()), scope, rules)
    return with_documents(files, scope.catalog)


def with_documents(files: Iterable[str], catalog: Catalog) -> list[SourceFile]:
    """Find the documents that cover each file. Other tools' rule files never do: most are style guides."""
    near_folder: dict[str, list[Document]] = {}
    found = []
    for path in files:
        folder = paths.parent(path)
        if folder not in near_folder:
            near_folder[folder] = [each for each in catalog.near([folder]) if not each.is_rule_file]
        exact = [each for each in catalog.at(path) if each not in near_folder[folder]]

        file = SourceFile(path, covering=[], drafts=[])
        for document in exact + near_folder[folder]:
            if document.is_rule_file or document.shared or not document.globs.matches(path):
                continue
            if document.covers:
                file.covering.append(document)
            else:
                file.drafts.append(document)
        found.append(file)
    return found


def sources_among(files: Sequence[str], scope: Scope) -> list[str]:
    """Judge files as git has them after a change, whether or not the change touches them."""
    versions = [
        scope.change.files.get(path) or FileChange(path, None, scope.snapshot.blob(path)) for path in files
    ]
    return _sources_in_git(versions, scope, SourceRules(scope.island, scope.cache)) if versions else []


def _sources_in_git(versions: Sequence[FileChange], scope: Scope, rules: SourceRules) -> list[str]:
    sources = []
    for change in progress.track(sorted(versions), "reading files", len(versions)):
        if change.new is None or change.is_symlink or not rules.is_source(change.path):
            continue
        # Content that this clone lacks is judged by its path alone.
        start = scope.snapshot.read(change.path, change.new, SNIFFED_BYTES) or b""
        if _has_source_content(change.path, start, rules):
            sources.append(change.path)
    return sources


def _sources_on_disk(scope: Scope, rules: SourceRules) -> list[str]:
    """Opening every file takes seconds, so only those whose stamps have changed are read."""
    settings = (scope.island.slices, scope.island.settings)
    known: Sniffed = scope.cache.get("sniffed files", settings, default={})
    sniffer = _Sniffer(rules, known)
    files = scope.working_tree.files
    sources = [path for path in progress.track(files, "reading files", len(files)) if sniffer.is_source(path)]
    if sniffer.sniffed != known:
        scope.cache.put("sniffed files", sniffer.sniffed, settings)
    return sources


class _Sniffer:
    def __init__(self, rules: SourceRules, known: Sniffed) -> None:
        self.sniffed: Sniffed = {}
        self._rules = rules
        self._known = known

    def is_source(self, path: str) -> bool:
        earlier = self._known.get(path)
        if earlier is None and (path in self._known or not self._rules.is_source(path)):
            self.sniffed[path] = None
            return False

        try:
            status = os.lstat(path)
            stamp = stamps.stamp(path, status)
            if earlier and earlier[0] == stamp:
                self.sniffed[path] = earlier
                return earlier[1]
            is_source = self._read(path, status)
        except OSError:
            return True  # it lies outside a sparse checkout, so only its path can tell

        self.sniffed[path] = (stamp, is_source)
        return is_source

    def _read(self, path: str, status: os.stat_result) -> bool:
        if stat.S_ISLNK(status.st_mode):
            return False  # its target is judged where that lies
        return _has_source_content(path, paths.read_bytes(path, SNIFFED_BYTES), self._rules)


def _has_source_content(path: str, start: bytes, rules: SourceRules) -> bool:
    if is_report(start):
        return False
    return not is_binary_or_generated(start[:SNIFFED_BYTES]) or rules.is_named(path)
