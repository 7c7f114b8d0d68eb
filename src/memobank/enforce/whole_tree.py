"""Every violation in the working tree. What a check found in a file is cached by the file's content."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from memobank.base import paths, progress
from memobank.base.findings import Violations
from memobank.base.tuples import NamedTuple
from memobank.documents.document import Document
from memobank.enforce.idle_exceptions import Comments, comments_in, idle_among
from memobank.enforce.occurrences import Allowance, Occurrence
from memobank.enforce.rulebook import Check, Rulebook
from memobank.enforce.scanning import UNREADABLE, Results, Scan, Version, is_wanted, judges, scan_all
from memobank.git import listing
from memobank.git.blobs import blob_id, read_as_blob
from memobank.git.change import READ_LIMIT, read_from_disk
from memobank.git.listing import SYMLINK
from memobank.scope import Scope

COMMENTS_KEY = "exception comments"


class CoveredFiles:
    """The files of the working tree that each check covers. `only` narrows them to some files or folders.

    Each document's globs are matched once, however many checks it holds.
    """

    def __init__(self, rulebook: Rulebook, scope: Scope, only: Sequence[str] = ()) -> None:
        self.rulebook = rulebook
        self._scope = scope
        self.only = only
        self._by_scope: dict[object, list[str]] = {}

    def of(self, check: Check) -> list[str]:
        """A file that a check names is listed even if it is gone."""
        files = {path for path in check.named_files if is_wanted(path, self.only)}
        if check.subject in ("files", "change", "work"):
            for copy in check.copies:
                files.update(filter(copy.selects, self._governed_by(copy.document)))
        return sorted(files)

    def idle_ids(self) -> set[str]:
        """Give the ids of the checks that cover no file. Their rules are not checked."""
        return {
            each.id for each in self.rulebook.of_subject("files", "change", "work") if not self.has_any(each)
        }

    def count_working(self, checks: Sequence[Check]) -> int:
        return sum(check.subject == "named file" or self.has_any(check) for check in checks)

    def idle_exclusions(self, check: Check) -> list[str]:
        """List the `!` globs of a check's `files` that match no file of its documents."""
        written = []
        working = set()
        for document, definition in check.copies:
            for pattern in definition.files.excludes if definition.files else ():
                written.append(pattern.typed)
                if any(
                    map(document.governs, filter(pattern.matches, self._scope.files_below(pattern.prefix)))
                ):
                    working.add(pattern.typed)
        return [glob for glob in dict.fromkeys(written) if glob not in working]

    def has_any(self, check: Check) -> bool:
        for copy in check.copies:
            files = copy.definition.files
            # Start where both the document and the check can match.
            starts = copy.document.globs.prefixes()
            if files and files.includes:
                pairs = (sorted(pair, key=len) for pair in product(starts, files.prefixes()))
                starts = list({inner for outer, inner in pairs if paths.is_within(inner, outer)})
            for prefix in starts:
                for path in self._scope.files_below(prefix):
                    if copy.covers(path) and not self.rulebook.is_exempt(path) and judges(check, path):
                        return True
        return False

    def _governed_by(self, document: Document) -> list[str]:
        key = document.globs, document.governs_citations
        if key not in self._by_scope:
            near: set[str] = set()
            for prefix in document.globs.prefixes():
                near.update(self._scope.files_below(prefix))
            governed = [path for path in near if document.governs(path)]
            self._by_scope[key] = [
                path for path in governed if is_wanted(path, self.only) and not self.rulebook.is_exempt(path)
            ]
        return self._by_scope[key]


class _Table(NamedTuple):
    """What one check found, by path."""

    inputs: dict[str, str]  # all that the result depends on: the blob id, and perhaps the surroundings
    occurrences: dict[str, tuple[Occurrence, ...]]  # only where there are any
    faults: dict[str, str]

    def add(self, path: str, inputs: str, occurrences: tuple[Occurrence, ...], fault: str) -> None:
        if fault != UNREADABLE:  # a fetch may bring it
            self.inputs[path] = inputs
        if occurrences:
            self.occurrences[path] = occurrences
        if fault:
            self.faults[path] = fault


class _Contents:
    """Gives the blob id and the content of the working tree's files."""

    def __init__(self, scope: Scope) -> None:
        self._checkouts = scope.snapshot.checkouts
        self._blobs: dict[str, str] = {}  # of the files that git has as they are
        self._links: set[str] = set()
        self._comments: dict[str, tuple[Allowance, ...]] = {}  # of the files that were read
        self.blob = cache(self._blob)
        for checkout in self._checkouts:
            for file in listing.tree(checkout.repo, checkout.repo.head):
                self._blobs[file.path] = file.blob
                if file.mode == SYMLINK:
                    self._links.add(file.path)
            for path in (*checkout.status.dirty, *checkout.status.removed):
                self._blobs.pop(path, None)
            self._blobs.update({path: blob for path, blob in checkout.only_staged.items() if blob})

    def is_symlink(self, path: str) -> bool:
        return path in self._links if path in self._blobs else os.path.islink(path)

    def read(self, path: str) -> bytes | None:
        """Give the content that `blob` stands for, or None if the file has been edited since."""
        data = self._read_committed(path) if path in self._blobs else self._read_uncommitted(path)
        if data is not None:
            self._comments[path] = comments_in(path, data)
        return data

    def comments(self, path: str) -> tuple[Allowance, ...] | None:
        """Give the comments that make an exception, or None if the file cannot be read."""
        if path not in self._comments:
            self.read(path)
        return self._comments.get(path)

    def _read_uncommitted(self, path: str) -> bytes | None:
        data = read_from_disk(path)
        return data if data is not None and blob_id(data) == self.blob(path) else None

    def _read_committed(self, path: str) -> bytes | None:
        """Try the file on disk first: it most likely has the committed content, and is faster than git."""
        blob = self._blobs[path]
        try:
            data = read_as_blob(path, blob) if os.path.getsize(path) < READ_LIMIT else None
        except OSError:
            data = None
        if data is not None:
            return data
        checkout = self._checkouts.holding(path)
        return checkout.repo.read_blob(blob, READ_LIMIT) if checkout else None

    def _blob(self, path: str) -> str:
        return self._blobs.get(path) or blob_id(read_from_disk(path) or b"")


def judge_tree(covered: CoveredFiles, scope: Scope) -> Violations:
    """Run the checks that read files. Those that judge a change or a command have nothing to do here."""
    rulebook = covered.rulebook
    results = Results(rulebook)
    checks = rulebook.of_subject("files", "named file")
    if not checks:
        return results.finish()

    contents = _Contents(scope)
    last = {each.id: scope.cache.get(_key_of(each), each.version, _Table({}, {}, {})) for each in checks}
    tables = {each.id: _Table({}, {}, {}) for each in checks}

    due: dict[str, list[Check]] = {}
    all_files: set[str] = set()
    for check in checks:
        files = [path for path in covered.of(check) if not contents.is_symlink(path)]
        all_files.update(files)
        for path in _keep_cached(check, files, contents, last[check.id], tables[check.id]):
            due.setdefault(path, []).append(check)

    for path, scan in _scans(due, contents):
        for check in due[path]:
            inputs = _inputs(check, path, contents)
            tables[check.id].add(path, inputs, scan.of(check), scan.fault_for(check))

    for check in checks:
        table = tables[check.id]
        _report(check, table, results)
        if not covered.only and table != last[check.id]:
            scope.cache.put(_key_of(check), table, check.version)

    judged = results.finish()
    comments = _exception_comments(all_files, contents, scope, is_whole_tree=not covered.only)
    return judged._replace(notes=[*judged.notes, *idle_among(rulebook, comments, judged.allowed)])


def _exception_comments(files: set[str], contents: _Contents, scope: Scope, is_whole_tree: bool) -> Comments:
    nothing: dict[str, tuple[str, tuple[Allowance, ...]]] = {}  # by path: the blob id, and its comments
    last = scope.cache.get(COMMENTS_KEY, None, nothing)
    table = {}
    for path in files:
        blob = contents.blob(path)
        if path in last and last[path][0] == blob:
            table[path] = last[path]
        elif (comments := contents.comments(path)) is not None:
            table[path] = blob, comments
    if is_whole_tree and table != last:
        scope.cache.put(COMMENTS_KEY, table, None)
    return {path: comments for path, (_, comments) in table.items() if comments}


def _keep_cached(
    check: Check, files: list[str], contents: _Contents, last: _Table, table: _Table
) -> Iterator[str]:
    """Copy the results that still hold into the new table, and yield the other files."""
    for path in files:
        inputs = _inputs(check, path, contents)
        if last.inputs.get(path) == inputs:
            table.add(path, inputs, last.occurrences.get(path, ()), last.faults.get(path, ""))
        else:
            yield path


def _scans(due: dict[str, list[Check]], contents: _Contents) -> Iterator[tuple[str, Scan]]:
    tracked = progress.track(due, "checking files", len(due))
    versions = (Version(path, contents.read(path), due[path]) for path in tracked)
    return zip(due, scan_all(versions), strict=True)


def _report(check: Check, table: _Table, results: Results) -> None:
    for path, occurrences in table.occurrences.items():
        results.add(check, path, occurrences)
    for path, fault in table.faults.items():
        results.add_unchecked(check, path, fault)


def _inputs(check: Check, path: str, contents: _Contents) -> str:
    return contents.blob(path) + (check.surroundings_of(path).key if check.kind.resolves_imports else "")


def _key_of(check: Check) -> str:
    return f"occurrences of {check.id}"
