"""The uncovered files that most want a spec. Computed from git, so every clone has the same list."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from memobank.checks.coverage import SourceFile, source_files
from memobank.checks.scope import Scope
from memobank.corpus.workspace import Workspace
from memobank.git.commits import Logged, log
from memobank.git.listing import PLAIN_LOG
from memobank.git.repo import Repo
from memobank.model.replies import BacklogFolder, BacklogReport
from memobank.support import paths
from memobank.support.globs import escape

WINDOW_DAYS = 180
LARGEST_COMMIT = 100  # a bigger one is a reformat or an import, and says nothing about a file


def recent_edits(workspace: Workspace) -> Counter[str]:
    edits = Counter(workspace.disk.pending_paths())
    for checkout in workspace.checkouts:
        repo = checkout.repo
        version = (repo.head, repo.shallow_commits)
        edits.update(workspace.cache.remember(f"edits {repo.top}", version, partial(_committed_edits, repo)))
    return edits


def _committed_edits(repo: Repo) -> dict[str, int]:
    """Every line of history counts, or a merged branch would be one edit."""
    if not repo.head:
        return {}
    latest = int(repo.text("log", *PLAIN_LOG, "-1", "--format=%ct", repo.head, "--"))
    commits = log(repo, [f"--max-age={max(latest - WINDOW_DAYS * 24 * 3600, 1)}", repo.head])
    return dict(edit_counts(commits))


def edit_counts(commits: Iterable[Logged]) -> Counter[str]:
    return Counter(path for commit in commits if len(commit.files) <= LARGEST_COMMIT for path in commit.files)


def backlog(scope: Scope, files: list[SourceFile] | None = None) -> BacklogReport:
    workspace, island = scope.workspace, scope.workspace.island
    edits = recent_edits(workspace)
    files = source_files(scope) if files is None else files
    uncovered = sorted((file.path for file in files if not file.covering), key=lambda p: (-edits[p], p))
    by_folder = defaultdict(list)
    for path in uncovered:
        by_folder[paths.parent(path)].append(path)
    with_subfolders = {
        above
        for folder in {paths.parent(f.path) for f in files}
        for above in paths.lineage(paths.parent(folder))
    }
    taken = set(scope.catalog.ids)
    folders: list[BacklogFolder] = []
    for folder, members in sorted(
        by_folder.items(), key=lambda f: (-sum(edits[p] for p in f[1]), -len(f[1]), f[0])
    ):
        home = island.slice_of(folder) or island.slices[0]
        ending = "*" if folder in with_subfolders or folder == home.root else "**"
        own_glob, shown_glob = (
            f"{escape(paths.printable(paths.relative(folder, root)))}/{ending}".removeprefix("./")
            for root in (home.root, island.root)
        )
        command = [
            "memobank",
            "new",
            _free_id(island.shown(folder), island.name, taken),
            "--applies-to",
            own_glob,
        ]
        command += ["--slice", home.name] * (len(island.slices) > 1)
        total = sum(edits[path] for path in members)
        folders.append(
            {"glob": shown_glob, "edits": total, "files": len(members), "command": shlex.join(command)}
        )
    return {
        "files": [{"path": island.shown(path), "edits": edits[path]} for path in uncovered],
        "folders": folders,
        "notes": scope.notes + _limits(workspace),
    }


def _free_id(folder: str, island: str, taken: set[str]) -> str:
    """The folder's name, with as many of those above it as make it unique."""
    names = [
        slug
        for name in (island, *folder.split("/"))
        if (slug := re.sub(r"[\W_]+", "-", name).strip("-").lower())
    ]
    candidates = ["-".join(names[start:]) for start in reversed(range(len(names)))]
    free = next((id for id in candidates if id not in taken), f"spec-{len(taken)}")
    taken.add(free)
    return free


def _limits(workspace: Workspace) -> list[str]:
    notes = []
    if any(checkout.repo.shallow_commits for checkout in workspace.checkouts):
        notes.append("this clone is shallow, so edits are undercounted; run `git fetch --unshallow`")
    if not all(home.top for home in workspace.island.reachable):
        notes.append("edits are not counted outside a git repository; run `git init`")
    return notes
