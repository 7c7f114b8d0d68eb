"""The project as it was before a commit or a branch: its registry and its documents."""

import os

from memobank.base import paths
from memobank.documents.catalog import Catalog
from memobank.documents.registry import REGISTRY_NAME, Registry, earlier_registry, settings_in
from memobank.documents.roles import can_be_document
from memobank.documents.survey import tracked_at
from memobank.git import listing
from memobank.scope import Scope

# Made-up names, to ask whether a file in some folder would be a document or a checks file.
NAMES_IN_FOLDERS = ("page.md", "page.mdc", "rules.yaml")


def may_change_checks(scope: Scope) -> bool:
    """Whether the change touches the registry, a document or a checks file. It reads no file."""
    catalog = scope.catalog

    def is_read(path: str) -> bool:
        is_named_so = path in catalog.listed_files or can_be_document(path)
        return is_named_so and (catalog.has_role(path) or catalog.is_checks_file(path))

    for path, file in scope.change.files.items():
        if path == _registry_file(scope) or is_read(path):
            return True
        may_have_led_to_folder = (file.is_symlink or not file.new) and not paths.extension(path)
        if may_have_led_to_folder and any(is_read(f"{path}/{name}") for name in NAMES_IN_FOLDERS):
            return True
    return False


def catalog_before(scope: Scope) -> Catalog:
    """Raises MemobankError if the earlier registry cannot be read."""
    change = scope.change
    listed = scope.catalog.listed_files
    blobs = {path: file.old for path, file in change.files.items() if path in listed or can_be_document(path)}

    links = {}
    for checkout, base in change.bases.items():
        symlinks = tracked_at(checkout.repo, base, scope.cache, "earlier files").symlinks
        for link in sorted(symlinks.intersection(change.files)):
            blobs[link] = None
            written = os.fsdecode(change.old_content(change.files[link]) or b"")
            target = paths.join(paths.parent(link), written)
            for path, _, blob in listing.tree(checkout.repo, base):
                if paths.is_within(path, target) and can_be_document(link + path.removeprefix(target)):
                    links[link + path.removeprefix(target)] = path
                    blobs[path] = blob
    return scope.catalog.before(_registry_before(scope), blobs, links, scope.snapshot)


def _registry_before(scope: Scope) -> Registry:
    file = scope.change.files.get(_registry_file(scope))
    settings = scope.registry.settings
    if file and not file.is_symlink:
        settings = settings_in(file.path, scope.change.old_content(file) if file.old else None)
    return earlier_registry(scope.registry, settings, scope.change.deleted_paths())


def _registry_file(scope: Scope) -> str:
    return scope.registry.file or f"{scope.registry.root}/{REGISTRY_NAME}"
