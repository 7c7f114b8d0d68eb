"""Taking out all that `init` and `install` put into a project. What the team wrote or edited stays."""

import os

from memobank.base import paths
from memobank.base.generated import AGENTS_BLOCK_BEGIN, AGENTS_BLOCK_END
from memobank.base.package import shipped
from memobank.base.text import plural, unix_line_ends
from memobank.base.writing import find_block
from memobank.clients import client_names
from memobank.documents.registry import KIND_FOLDERS, Registry
from memobank.documents.roles import CHECKS_FOLDER, LOCK_FOLDER
from memobank.drafts import TEMPLATE_FOLDER, template_names
from memobank.setup.backups import SetupWriter, as_written
from memobank.setup.blocks import without_paragraph
from memobank.setup.git_hook import remove_git_hooks
from memobank.setup.init import (
    SCHEMA_PAGE,
    SCHEMA_PAGE_IS_OURS,
    agents_block,
    default_registry,
    placeholders,
    registry_text,
    schema_page,
)
from memobank.setup.install import Installer, InstallRequest
from memobank.setup.shared_files import files_below

EDITED = "since it differs from what init writes"


def undo_project(writer: SetupWriter, registry: Registry) -> None:
    """The registry goes last, so that a run that was cut short can be repeated."""
    for name in client_names():
        Installer(registry, InstallRequest(name), writer).undo()
    remove_git_hooks(writer, registry)
    with writer.noting_refusal():
        _remove_agents_block(writer, f"{registry.root}/AGENTS.md")

    for kind in KIND_FOLDERS:
        path = f"{registry.root}/{TEMPLATE_FOLDER}/{template_names(kind)[1]}"
        _remove_unedited(writer, path, shipped(f"templates/{kind}.md").encode())
    _remove_schema_page(writer, registry)
    if registry.file and writer.read(registry.file) is not None:
        for path in placeholders(registry):
            if writer.read(path) == b"" and not writer.was_there(path):
                _remove_unedited(writer, path, b"")
        _remove_registry(writer, registry, registry.file)
    _note_the_teams_files(writer, registry)


def _remove_unedited(writer: SetupWriter, path: str, ours: bytes) -> None:
    content = writer.read(path)
    if content is None:
        return
    if unix_line_ends(content) != ours or os.path.islink(path):
        writer.note(f"kept {writer.shown(path)}, {EDITED}")
        return
    with writer.noting_refusal():
        writer.remove(path, holding=content)


def _remove_agents_block(writer: SetupWriter, path: str) -> None:
    old = writer.read(path) or b""
    place = find_block(old, AGENTS_BLOCK_BEGIN.encode(), AGENTS_BLOCK_END.encode())
    if place is None:
        return
    if unix_line_ends(old[place]) != agents_block():
        writer.note(f"kept memobank's block in {writer.shown(path)}, {EDITED}")
        return

    writer.check_links(path)
    rest = without_paragraph(old, place)
    target = paths.real(path)  # if AGENTS.md is a symlink, the team made it, so it stays
    if rest or writer.was_there(target):
        writer.write(path, rest, replacing=old)
    else:
        writer.remove(target, holding=old)


def _remove_schema_page(writer: SetupWriter, registry: Registry) -> None:
    written_path = registry.settings.get("schema", SCHEMA_PAGE)
    if written_path.endswith(SCHEMA_PAGE):
        path = paths.join(registry.root, written_path)
        page = writer.read(path) or b""
        if SCHEMA_PAGE_IS_OURS in page:
            _remove_unedited(writer, path, schema_page(page))


def _remove_registry(writer: SetupWriter, registry: Registry, path: str) -> None:
    """Compare with what `init` wrote here. In another clone, compare with the default for its name."""
    default = default_registry(path, {"island": registry.name})
    _remove_unedited(writer, path, as_written(path) or registry_text(default))


def _note_the_teams_files(writer: SetupWriter, registry: Registry) -> None:
    for slice_ in registry.own_slices:
        for name in (*KIND_FOLDERS.values(), CHECKS_FOLDER, LOCK_FOLDER):
            folder = f"{slice_.root}/{name}"
            left = [path for path in files_below(folder, "") if not writer.has_removed(path)]
            if left:
                writer.note(f"kept your {plural(len(left), 'file')} in {writer.shown(folder)}")
