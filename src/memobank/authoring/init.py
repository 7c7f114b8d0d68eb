"""Setting a project up. It overwrites nothing, and a second run changes nothing."""

import json
import os
import re
from typing import Any

from memobank.authoring.files import find_block, line_end, shipped
from memobank.authoring.git_hook import install_git_hooks
from memobank.authoring.new import TEMPLATE_FOLDER, fill_template, template_names
from memobank.authoring.server_entry import (
    PROGRAM,
    SPEC_SERVER,
    add_server,
    serve_arguments,
    unusual_registry_name,
)
from memobank.authoring.settings_file import edit_settings
from memobank.authoring.shared_files import note_ignored, project_files
from memobank.clients import load_client
from memobank.corpus.island import DEFAULT_SLICE, KIND_FOLDERS, Island, Slice, find_island
from memobank.support import paths
from memobank.support.clock import today
from memobank.support.errors import MemobankError
from memobank.support.text import decode, one_line
from memobank.support.writing import Writer, holds_nothing

DEFAULT_CLIENT = "claude-code"  # other clients read its .mcp.json too

SCHEMA_PAGE = "docs/specs/schema-frontmatter-v1.md"
SCHEMA_PAGE_IS_OURS = b"`memobank init --force` renews this page"
SLOT_OF_A_TEMPLATE = b"{{id}}"
REVIEW_DATE = re.compile(rb"^last_reviewed: (\d{4}-\d\d-\d\d)", re.MULTILINE)

AGENTS_BLOCK_BEGIN = b"<!-- memobank:begin -->"
AGENTS_BLOCK_END = b"<!-- memobank:end -->"


def island_to_set_up(registry: str, settings: dict[str, Any]) -> Island:
    """The project whose registry is, or will be, at this absolute path. `settings` go into a new registry."""
    root = paths.parent(registry)
    if os.path.lexists(registry):
        return find_island(root, registry)

    defaults = {
        "island": paths.printable(paths.name(root)),
        "slices": [{"name": DEFAULT_SLICE, "root": "."}],
    }
    island = Island(root, defaults | settings, registry)
    island.globs(root, settings.get("source_globs", []))  # refuses a bad glob before anything is written

    owner = _owner_of_schema_page(island)
    if owner:
        island.settings["schema"] = island.shown(f"{owner.root}/{SCHEMA_PAGE}")
    return island


def init_project(
    writer: Writer, island: Island, settings: dict[str, Any], *, git_hook: bool, renew: bool
) -> None:
    """`settings` are those that the user asked for. With `renew`, our own templates are written again."""
    _write_registry(writer, island, settings)
    for slice_ in island.own_slices:
        _create_document_folders(writer, island, slice_)
    for kind in KIND_FOLDERS:
        with writer.noting_refusal():
            _write_template(writer, f"{island.root}/{TEMPLATE_FOLDER}", kind, renew)
    if not island.slice_of(island.root):
        writer.note(
            "note: no slice holds the project's root, so rule files there, such as AGENTS.md, are not read;"
            ' add {"name": "umbrella", "root": "."} to the slices if they should be'
        )

    with writer.noting_refusal():
        _write_schema_page(writer, island, renew)
    with writer.noting_refusal():
        _write_agents_block(writer, f"{island.root}/AGENTS.md", renew)
    _add_server_entry(writer, island)
    if git_hook:
        install_git_hooks(writer, island, renew=renew)
    note_ignored(writer, project_files(island, writer.read))


def _write_registry(writer: Writer, island: Island, settings: dict[str, Any]) -> None:
    text = json.dumps(island.settings, indent=2, ensure_ascii=False) + "\n"
    writer.create(island.registry, text.encode())
    differing = ", ".join(key for key in settings if island.settings.get(key) != settings[key])
    if differing:
        writer.note(f"kept {writer.shown(island.registry)} as it is; edit it to change {differing}")


def _owner_of_schema_page(island: Island) -> Slice | None:
    root_slice = island.slice_of(island.root)
    if root_slice:
        return root_slice
    for slice_ in island.own_slices:
        if slice_.reachable or paths.is_within(slice_.root, island.root):
            return slice_
    return None


def _create_document_folders(writer: Writer, island: Island, slice_: Slice) -> None:
    # A slice that is unreachable, and yet has a folder, is a submodule that is not checked out.
    is_new_folder = paths.is_within(slice_.root, island.root) and not os.path.isdir(slice_.root)
    if not slice_.reachable and not is_new_folder:
        note = f"skipped the slice {slice_.name}: check it out at {slice_.root}, then run init again"
        writer.note(one_line(note))
        return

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


def _write_schema_page(writer: Writer, island: Island, renew: bool) -> None:
    """Write the page that describes a header, unless the registry names a page of the team's own."""
    written_path = island.settings.get("schema", "")
    if not written_path.endswith(SCHEMA_PAGE):
        return

    path = island.path(written_path)
    if not os.path.exists(path) or renew:
        writer.check_links(os.path.join(island.root, written_path))  # `path` has them resolved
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
    if AGENTS_BLOCK_BEGIN not in old:
        writer.write(path, _with_paragraph(old, block, newline), replacing=found)
        return

    place = find_block(old, AGENTS_BLOCK_BEGIN, AGENTS_BLOCK_END)
    if renew and place:
        writer.write(path, old[: place.start] + block + old[place.stop :], replacing=found)


def _with_paragraph(text: bytes, paragraph: bytes, newline: bytes) -> bytes:
    if not text:
        return paragraph + newline
    if not text.endswith(b"\n"):
        text += newline
    return text + newline + paragraph + newline


def _add_server_entry(writer: Writer, island: Island) -> None:
    client = load_client(DEFAULT_CLIENT)
    path = client.server_files(island.root)[0]
    command = [PROGRAM, *serve_arguments(client, unusual_registry_name(island))]
    try:
        edit_settings(writer, path, lambda settings: add_server(settings, client, SPEC_SERVER, command))
    except MemobankError as error:
        writer.note_left_alone(path, error, "fix it, then run init again")
