"""Saying that a path does not exist. A mistyped one would otherwise seem to have no rules."""

import os
from collections.abc import Sequence

from memobank.corpus.island import Island
from memobank.git import listing
from memobank.git.checkouts import Checkouts
from memobank.project import Workspace
from memobank.queries.moved_files import moved_file_notes
from memobank.support import paths
from memobank.support.errors import nearest
from memobank.support.text import one_line

MOST_FILES = 5
CLOSE_SPELLING = 0.8


def hint_about_files(workspace: Workspace) -> str:
    """Say which of the files that were asked about do not exist, or have moved away from their rules."""
    missing = _missing_files_hint(workspace.files, workspace.island, workspace.checkouts)
    moved = moved_file_notes(workspace.files, workspace.catalog, workspace.checkouts, workspace.cache)
    return " ".join([missing, *moved]).strip()


def _missing_files_hint(files: Sequence[str], island: Island, checkouts: Checkouts) -> str:
    """Give one sentence for each file that does not exist. The hint is empty if they all do."""
    missing = [path for path in dict.fromkeys(files) if not os.path.lexists(path)]
    sentences = []
    for path in missing[:MOST_FILES]:
        meant = _respelt(path, island) or _namesake(path, checkouts)
        if meant == path:
            continue  # git has it, but a sparse checkout leaves it out or it has just been deleted
        if meant:
            sentences.append(f"{island.shown(path)} does not exist; did you mean {island.shown(meant)}?")
        else:
            sentences.append(f"{island.shown(path)} does not exist yet.")
    if len(missing) > MOST_FILES:
        sentences.append(f"{len(missing) - MOST_FILES} more paths do not exist.")
    return one_line(" ".join(sentences))


def _respelt(path: str, island: Island) -> str | None:
    """Find the path that differs only in the spelling of some of its names."""
    owner = island.slice_of(path)
    if owner is None:
        return None

    found = owner.root
    for name in paths.relative(path, owner.root).split("/"):
        try:
            names = sorted(os.listdir(found))
        except OSError:
            return None
        meant = name if name in names else nearest(name, names, cutoff=CLOSE_SPELLING)
        if meant is None:
            return None
        found = f"{found}/{meant}"
    return found


def _namesake(path: str, checkouts: Checkouts) -> str | None:
    """Find the file that the path would be if it started at another folder."""
    checkout = checkouts.holding(path)
    if checkout is None:
        return None
    ending = path.removeprefix(checkout.top)
    name = f"/{paths.name(path)}"

    namesakes = [
        file.path for file in listing.tree(checkout.repo, checkout.repo.head) if file.path.endswith(name)
    ]
    with_same_ending = [other for other in namesakes if other.endswith(ending)]
    if with_same_ending:
        return min(with_same_ending, key=len)
    # A common name such as `index.ts` says nothing about which file was meant.
    return namesakes[0] if len(namesakes) == 1 else None
