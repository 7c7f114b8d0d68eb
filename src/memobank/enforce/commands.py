"""A summary of the checks, which the agent hook keeps so that a shell command need not load the project.

It lists the files that it was made from, so that the hook can tell when it is out of date.
"""

from typing import TYPE_CHECKING

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.registry import KIND_FOLDERS, Registry
from memobank.documents.roles import checks_folders, entries_in_any_folder, paths_and_folders
from memobank.git.checkouts import Checkouts
from memobank.project import Workspace

if TYPE_CHECKING:
    from memobank.enforce.rulebook import Rulebook


class CheckSummary(NamedTuple):
    has_documents: bool
    watches_files: bool  # whether any check judges files
    forbidden_commands: list[tuple[str, str]]  # a check's expression, and its rule as a message gives it
    reminding_commands: list[tuple[str, str]]  # the same, for checks that only remind
    watched: list[str]  # the documents, and the places where a new one would show


def check_summary(workspace: Workspace) -> CheckSummary:
    catalog, checkouts, cache = workspace.catalog, workspace.checkouts, workspace.cache
    watches_files = False
    forbidden = []
    reminding = []
    if catalog.has_checks:
        from memobank.enforce.rulebook import Rulebook

        book = Rulebook(catalog, cache)
        watches_files = bool(book.notes() or book.of_subject("files", "named file", "change", "work"))
        forbidden = command_rules(book, catalog.registry, reminding=False)
        reminding = command_rules(book, catalog.registry, reminding=True)

    documents = list(dict.fromkeys([*catalog.listed_files, *catalog.imported]))
    if catalog.registry.file:
        documents.append(catalog.registry.file)
    watched = [*documents, *_places(catalog, checkouts, documents)]
    return CheckSummary(
        bool(catalog.paths) or catalog.has_checks, watches_files, forbidden, reminding, watched
    )


def command_rules(book: "Rulebook", registry: Registry, reminding: bool) -> list[tuple[str, str]]:
    """List the checks that forbid a command, or else those that only remind."""
    found = []
    for check in book.of_subject("command"):
        if check.reminds == reminding:
            rule = check.first.definition.rule
            cite = rule.with_source if reminding else rule.cited
            found.append((check.command_expression, cite(check.id, registry.shown)))
    return found


def _places(catalog: Catalog, checkouts: Checkouts, documents: list[str]) -> list[str]:
    """List what changes when a new document appears: its folder, or git's index after a switch."""
    entries = list(KIND_FOLDERS.values())
    for in_any_folder in entries_in_any_folder().values():
        entries += in_any_folder

    roots = [slice_.root for slice_ in catalog.registry.slices]
    folders = {paths.parent(path) for path in documents}
    for root in roots:
        folders.update(f"{root}/{entry}" for entry in entries)
    inside = [folder for folder in paths_and_folders(folders) if catalog.registry.slice_of(folder)]
    for folder in checks_folders(catalog.registry):
        inside += [paths.parent(folder), folder]
    return [*inside, *(f"{checkout.repo.git_dir}/index" for checkout in checkouts)]
