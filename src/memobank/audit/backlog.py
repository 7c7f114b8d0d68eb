"""The uncovered files and folders that most need a spec.

They are ranked by their edits, which are counted in git, so every clone has the same backlog.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from memobank.audit.coverage import SourceFile, source_files
from memobank.base import paths
from memobank.base.cache import Cache
from memobank.base.globs import escape
from memobank.base.replies import BacklogFile, BacklogFolder, BacklogReport
from memobank.base.text import shell_command
from memobank.base.tuples import NamedTuple
from memobank.documents.registry import Registry
from memobank.documents.source_code import is_test
from memobank.git.log import LoggedCommit, commits_of_last_days
from memobank.git.repo import Repo
from memobank.git.snapshot import Snapshot
from memobank.project import Workspace
from memobank.scope import Scope

WINDOW_DAYS = 180
LARGEST_COMMIT = 100  # files; a larger commit is a reformat or an import, and says nothing about a file


class _Folder(NamedTuple):
    path: str
    files: list[SourceFile]  # those directly in it that have no spec
    edits: int
    has_only_tests: bool


def backlog(workspace: Workspace) -> BacklogReport:
    scope = workspace.scope()
    return rank_uncovered(scope, source_files(scope))


def rank_uncovered(scope: Scope, files: list[SourceFile]) -> BacklogReport:
    """Rank the uncovered ones among `files`, which are all the source files.

    Tests come last. They are edited most, but the rules belong to the code that they test.
    """
    shown = scope.registry.shown
    edits = recent_edits(scope.snapshot, scope.cache)
    uncovered = [file for file in files if not file.covering]
    tests = {file.path for file in uncovered if is_test(shown(file.path))}
    uncovered.sort(key=lambda file: (file.path in tests, -edits[file.path], file.path))
    return BacklogReport(
        files=[BacklogFile(path=shown(file.path), edits=edits[file.path]) for file in uncovered],
        folders=_folders(scope, files, _ranked_folders(uncovered, edits, tests)),
        notes=[*scope.notes, *_limits(scope)],
    )


def _ranked_folders(uncovered: list[SourceFile], edits: Counter[str], tests: set[str]) -> list[_Folder]:
    by_folder = defaultdict(list)
    for file in uncovered:
        by_folder[paths.parent(file.path)].append(file)

    folders = []
    for path, files in by_folder.items():
        has_only_tests = all(file.path in tests for file in files)
        folders.append(_Folder(path, files, sum(edits[file.path] for file in files), has_only_tests))
    return sorted(folders, key=lambda each: (each.has_only_tests, -each.edits, -len(each.files), each.path))


def _folders(scope: Scope, files: list[SourceFile], ranked: list[_Folder]) -> list[BacklogFolder]:
    registry = scope.registry
    with_subfolders = _folders_with_source_below(files)
    taken_ids = set(scope.catalog.ids)
    rows = []
    for folder in ranked:
        owner = registry.slice_of(folder.path) or registry.slices[0]
        wildcard = "*" if folder.path in with_subfolders or folder.path == owner.root else "**"
        new_id = _free_id(folder.path, registry, taken_ids)
        taken_ids.add(new_id)

        glob = _glob(folder.path, owner.root, wildcard)
        command = ["memobank", "new", new_id, *_option("--applies-to", glob)]
        if len(registry.slices) > 1:
            command += _option("--slice", owner.name)
        row = BacklogFolder(
            glob=_glob(folder.path, registry.root, wildcard),
            edits=folder.edits,
            files=len(folder.files),
            command=shell_command(command),
        )
        if all(file.drafts for file in folder.files):
            row["draft"] = registry.shown(folder.files[0].drafts[0].path)
        rows.append(row)
    return rows


def _folders_with_source_below(files: list[SourceFile]) -> set[str]:
    above: set[str] = set()
    for folder in {paths.parent(file.path) for file in files}:
        above.update(paths.lineage(paths.parent(folder)))
    return above


def _glob(folder: str, root: str, wildcard: str) -> str:
    if folder == root:
        return wildcard
    name = paths.printable(paths.relative(folder, root))
    return f"{escape(name)}/{wildcard}"


def _option(name: str, value: str) -> list[str]:
    """A value that starts with a dash would be taken for another option."""
    if value.startswith("-"):
        return [f"{name}={value}"]
    return [name, value]


def _free_id(folder: str, registry: Registry, taken: set[str]) -> str:
    """Make an id from the folder's name, with as many of the names above it as make it unique."""
    slugs = []
    for name in (registry.name, *registry.shown(folder).split("/")):
        slug = re.sub(r"[\W_]+", "-", name).strip("-").lower()
        if slug:
            slugs.append(slug)

    for start in reversed(range(len(slugs))):
        candidate = "-".join(slugs[start:])
        if candidate not in taken:
            return candidate
    return f"spec-{len(taken)}"


def _limits(scope: Scope) -> list[str]:
    notes = []
    if any(checkout.repo.shallow_commits for checkout in scope.snapshot.checkouts):
        notes.append("this clone is shallow, so edits are undercounted; run `git fetch --unshallow`")
    if not all(slice_.top for slice_ in scope.registry.reachable):
        notes.append("edits are not counted outside a git repository; run `git init`")
    return notes


def recent_edits(disk: Snapshot, cache: Cache) -> Counter[str]:
    """Count each file's recent commits, and one more for an uncommitted change."""
    edits = Counter(disk.pending_paths())
    for checkout in disk.checkouts:
        edits.update(cache.call(_committed_edits, checkout.repo, about=checkout.top))
    return edits


def edit_counts(commits: Iterable[LoggedCommit]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for commit in commits:
        if len(commit.files) <= LARGEST_COMMIT:
            counts.update(commit.files)
    return counts


def _committed_edits(repo: Repo) -> dict[str, int]:
    """Commits on merged branches count too. Otherwise a whole branch would be one edit."""
    return dict(edit_counts(commits_of_last_days(repo, WINDOW_DAYS)))
