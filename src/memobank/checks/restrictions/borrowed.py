"""What the commits of other people have brought into a change."""

from collections.abc import Iterator, Sequence

from memobank.checks.restrictions.change import Change
from memobank.checks.restrictions.occurrences import Occurrence, added
from memobank.checks.restrictions.rulebook import Restriction
from memobank.checks.restrictions.scanning import Version, scan
from memobank.checks.restrictions.steps import Step
from memobank.checks.restrictions.versions import ON_DISK
from memobank.git import listing
from memobank.model.changes import FileChange


def borrowed_occurrences(
    restriction: Restriction, path: str, before: Sequence[Occurrence], change: Change
) -> list[Occurrence]:
    """List the occurrences that a file has gained from other people's commits."""
    steps = [step for step in change.steps() if step.checkout.holds(path)]
    if all(step.kind == "own" for step in steps):
        return []

    def found_in(blob: str | None, name: str) -> Sequence[Occurrence]:
        if blob is None and restriction.subject != "named file":
            return ()
        data = change.read(name, blob) if blob else b""
        return scan(Version(name, data, [restriction])).of(restriction)

    borrowed: list[Occurrence] = []
    own: list[Occurrence] = []
    for step in steps:
        for name, old, new, _ in _versions_in(step, path):
            earlier = before if step.kind == "restore" else found_in(old, name)
            gained = added(earlier, found_in(new, name))
            if step.kind == "own":
                own += gained
            elif step.kind == "move":
                borrowed += added(own, gained)  # a rebase or a merge may bring one's own commit back
            else:
                borrowed += gained
    return borrowed


def is_borrowed(file: FileChange, change: Change) -> bool:
    """Whether other people's commits account for all that has happened to a file."""
    for step in change.steps():
        if not step.checkout.holds(file.path):
            continue
        _, old, new, _ = _version_at(step, file.path)
        if old == new and step.kind != "restore":
            continue
        if step.kind == "own":
            return False

        current = step.checkout.disk.blob_id(file.path) if file.new == ON_DISK else file.new
        was_merged = step.kind == "patch" and file.old != old  # both sides had changed it
        if current == new or was_merged:
            return True
    return False


def _version_at(step: Step, path: str) -> FileChange:
    repo = step.checkout.repo
    return FileChange(path, repo.blob_at(step.old, path), repo.blob_at(step.new, path))


def _versions_in(step: Step, path: str) -> Iterator[FileChange]:
    """Git follows renames, so a patch that lacks a file may have it under a name that is gone here."""
    same_name = _version_at(step, path)
    repo = step.checkout.repo
    if same_name.old or same_name.new or step.kind != "patch":
        yield same_name
    elif not step.old.endswith("^") or repo.resolve(step.old):
        for file in listing.between(repo, step.old, step.new).files.values():
            if file.old and file.new and not repo.blob_at(repo.head, file.path):
                yield file
