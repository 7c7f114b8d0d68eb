"""The uncovered files and folders that most need a spec."""

import re
from collections import Counter, defaultdict

from memobank.checks.base import Scope
from memobank.checks.coverage.edits import recent_edits
from memobank.checks.coverage.source_files import SourceFile
from memobank.corpus.island import Island
from memobank.model.replies import BacklogFile, BacklogFolder, BacklogReport
from memobank.support import paths
from memobank.support.globs import escape
from memobank.support.text import shell_command


def backlog(scope: Scope, files: list[SourceFile]) -> BacklogReport:
    """Rank the uncovered ones among `files`, which are all the source files."""
    edits = recent_edits(scope.snapshot, scope.cache)
    uncovered = [file.path for file in files if not file.covering]
    uncovered.sort(key=lambda path: (-edits[path], path))
    return BacklogReport(
        files=[BacklogFile(path=scope.island.shown(path), edits=edits[path]) for path in uncovered],
        folders=_folders(scope, files, uncovered, edits),
        notes=[*scope.changes.notes, *_limits(scope)],
    )


def _folders(
    scope: Scope, files: list[SourceFile], uncovered: list[str], edits: Counter[str]
) -> list[BacklogFolder]:
    edits_by_folder: dict[str, int] = defaultdict(int)
    files_by_folder: dict[str, int] = defaultdict(int)
    for path in uncovered:
        edits_by_folder[paths.parent(path)] += edits[path]
        files_by_folder[paths.parent(path)] += 1

    def most_edited_first(folder: str) -> tuple[int, int, str]:
        return -edits_by_folder[folder], -files_by_folder[folder], folder

    island = scope.island
    with_subfolders = _folders_with_source_below(files)
    taken_ids = set(scope.catalog.ids)
    folders = []
    for folder in sorted(files_by_folder, key=most_edited_first):
        owner = island.slice_of(folder) or island.slices[0]
        wildcard = "*" if folder in with_subfolders or folder == owner.root else "**"
        new_id = _free_id(folder, island, taken_ids)
        taken_ids.add(new_id)

        command = ["memobank", "new", new_id, *_option("--applies-to", _glob(folder, owner.root, wildcard))]
        if len(island.slices) > 1:
            command += _option("--slice", owner.name)
        folders.append(
            BacklogFolder(
                glob=_glob(folder, island.root, wildcard),
                edits=edits_by_folder[folder],
                files=files_by_folder[folder],
                command=shell_command(command),
            )
        )
    return folders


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


def _free_id(folder: str, island: Island, taken: set[str]) -> str:
    """Make an id from the folder's name, with as many of the names above it as make it unique."""
    slugs = []
    for name in (island.name, *island.shown(folder).split("/")):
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
    if not all(slice_.top for slice_ in scope.island.reachable):
        notes.append("edits are not counted outside a git repository; run `git init`")
    return notes
