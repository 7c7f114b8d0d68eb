"""Setting a project up. It overwrites nothing, and a second run changes nothing."""

import json
import os
import re
from typing import Any

from memobank.base import paths
from memobank.base.dates import today
from memobank.base.errors import MemobankError
from memobank.base.generated import AGENTS_BLOCK_BEGIN, AGENTS_BLOCK_END, SCHEMA_PAGE_ID
from memobank.base.package import shipped
from memobank.base.text import decode, one_line
from memobank.base.writing import Writer, find_block, holds_nothing, line_end
from memobank.clients import load_client
from memobank.documents.registry import DEFAULT_SLICE, KIND_FOLDERS, Registry, Slice, find_registry
from memobank.drafts import TEMPLATE_FOLDER, fill_template, template_names
from memobank.setup.git_hook import install_git_hooks
from memobank.setup.server_entry import (
    PROGRAM,
    SPEC_SERVER,
    add_server,
    serve_arguments,
    unusual_registry_name,
)
from memobank.setup.settings import edit_settings
from memobank.setup.shared_files import note_ignored, project_files

DEFAULT_CLIENT = "claude-code"  # other clients read its .mcp.json too

SCHEMA_PAGE = f"docs/specs/{SCHEMA_PAGE_ID}.md"
SCHEMA_PAGE_IS_OURS = b"`memobank init --force` renews this page"
SLOT_OF_A_TEMPLATE = b"{{id}}"
REVIEW_DATE = re.compile(rb"^last_reviewed: (\d{4}-\d\d-\d\d)", re.MULTILINE)


def registry_to_set_up(registry_path: str, settings: dict[str, Any]) -> Registry:
    """The project whose registry is, or will be, at this absolute path. `settings` go into a new registry."""
    root = paths.parent(registry_path)
    if os.path.lexists(registry_path):
        return find_registry(root, registry_path)

    defaults = {
        "island": paths.printable(paths.name(root)),
        "slices": [{"name": DEFAULT_SLICE, "root": "."}],
    }
    registry = Registry(root, defaults | settings, registry_path)
    registry.globs(root, settings.get("source_globs", []))  # refuses a bad glob before anything is written

    owner = _owner_of_schema_page(registry)
    if owner:
        registry.settings["schema"] = registry.shown(f"{owner.root}/{SCHEMA_PAGE}")
    return registry


def init_project(
    writer: Writer, registry: Registry, settings: dict[str, Any], *, git_hook: bool, renew: bool
) -> None:
    """`settings` are those that the user asked for. With `renew`, our own templates are written again."""
    # Decide before anything is written, since writing makes folders.
    absent = [slice_ for slice_ in registry.own_slices if _is_not_checked_out(slice_, registry)]
    _write_registry(writer, registry, settings)
    for slice_ in registry.own_slices:
        if slice_ in absent:
            note = f"skipped the slice {slice_.name}: check it out at {slice_.root}, then run init again"
            writer.note(one_line(note))
        else:
            _create_document_folders(writer, slice_)
    for kind in KIND_FOLDERS:
        with writer.noting_refusal():
            _write_template(writer, f"{registry.root}/{TEMPLATE_FOLDER}", kind, renew)
    if not registry.slice_of(registry.root):
        writer.note(
            "note: no slice holds the project's root, so rule files there, such as AGENTS.md, are not read;"
            ' add {"name": "umbrella", "root": "."} to the slices if they should be'
        )

    with writer.noting_refusal():
        _write_schema_page(writer, registry, renew)
    with writer.noting_refusal():
        _write_agents_block(writer, f"{registry.root}/AGENTS.md", renew)
    _add_server_entry(writer, registry)
    if git_hook:
        install_git_hooks(writer, registry, renew=renew)
    note_ignored(writer, project_files(registry, writer.read))


def _write_registry(writer: Writer, registry: Registry, settings: dict[str, Any]) -> None:
    text = json.dumps(registry.settings, indent=2, ensure_ascii=False) + "\n"
    writer.create(registry.file, text.encode())
    differing = ", ".join(key for key in settings if registry.settings.get(key) != settings[key])
    if differing:
        writer.note(f"kept {writer.shown(registry.file)} as it is; edit it to change {differing}")


def _owner_of_schema_page(registry: Registry) -> Slice | None:
    root_slice = registry.slice_of(registry.root)
    if root_slice:
        return root_slice
    for slice_ in registry.own_slices:
        if slice_.reachable or paths.is_within(slice_.root, registry.root):
            return slice_
    return None


def _is_not_checked_out(slice_: Slice, registry: Registry) -> bool:
    # A slice that is unreachable, and yet has a folder, is a submodule that is not checked out.
    is_new_folder = paths.is_within(slice_.root, registry.root) and not os.path.isdir(slice_.root)
    return not slice_.reachable and not is_new_folder


def _create_document_folders(writer: Writer, slice_: Slice) -> None:
    for folder in KIND_FOLDERS.values():
        path = f"{slice_.root}/{folder}"
        if holds_nothing(path):
            with writer.noting_refusal():
                writer.create(f"{path}/.gitkeep", b"")


def _write_template(writer: Writer, folder: str, kind: str, renew: bool) -> None:
    preferred, ours = template_names(kind)
    if os.path.isfile(f"{folder}/{preferred}"):
        return  # beside that one, ours would never be used
    template = shipped(f"templates/{kind}.md").encode()
    if renew:
        writer.renew(f"{folder}/{ours}", template, mark=SLOT_OF_A_TEMPLATE)
    else:
        writer.create(f"{folder}/{ours}", template)


def _write_schema_page(writer: Writer, registry: Registry, renew: bool) -> None:
    """Write the page that describes a header, unless the registry names a page of the team's own."""
    written_path = registry.settings.get("schema", "")
    if not written_path.endswith(SCHEMA_PAGE):
        return

    path = registry.path(written_path)
    if not os.path.exists(path) or renew:
        writer.check_links(os.path.join(registry.root, written_path))  # `path` has them resolved
    old = writer.read(path) or b""
    reviewed = REVIEW_DATE.search(old)
    date = reviewed[1].decode() if reviewed else today()
    text = fill_template(shipped("templates/schema.md"), {"date": date})
    if renew and SCHEMA_PAGE_IS_OURS in old:
        writer.write(path, text.encode(), replacing=old)
    else:
        writer.create(path, text.encode())


def _write_agents_block(writer: Writer, path: str, renew: bool) -> None:
    found = writer.read(path)
    old = found or b""
    try:
        decode(old)
    except MemobankError as error:
        writer.note(f"left {writer.shown(path)} alone: {error}, then run init again")
        return

    newline = line_end(old)
    block = shipped("templates/agents-block.md").strip().encode().replace(b"\n", newline)
    if AGENTS_BLOCK_BEGIN.encode() not in old:
        writer.write(path, _with_paragraph(old, block, newline), replacing=found)
        return

    place = find_block(old, AGENTS_BLOCK_BEGIN.encode(), AGENTS_BLOCK_END.encode())
    if renew and place:
        writer.write(path, old[: place.start] + block + old[place.stop :], replacing=found)


def _with_paragraph(text: bytes, paragraph: bytes, newline: bytes) -> bytes:
    if not text:
        return paragraph + newline
    if not text.endswith(b"\n"):
        text += newline
    return text + newline + paragraph + newline


def _add_server_entry(writer: Writer, registry: Registry) -> None:
    client = load_client(DEFAULT_CLIENT)
    path = client.server_files(registry.root)[0]
    command = [PROGRAM, *serve_arguments(client, unusual_registry_name(registry))]
    try:
        edit_settings(writer, path, lambda settings: add_server(settings, client, SPEC_SERVER, command))
    except MemobankError as error:
        writer.note_left_alone(path, error, "fix it, then run init again")
