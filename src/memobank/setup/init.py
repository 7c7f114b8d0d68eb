"""Setting a project up. It overwrites nothing, and a second run changes nothing."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from memobank.base import paths
from memobank.base.dates import today
from memobank.base.errors import MemobankError
from memobank.base.generated import AGENTS_BLOCK_BEGIN, AGENTS_BLOCK_END, SCHEMA_PAGE_ID
from memobank.base.package import shipped
from memobank.base.text import decode, one_line, unix_line_ends
from memobank.base.writing import Writer, find_block, holds_nothing, line_end
from memobank.clients import all_clients, load_client
from memobank.clients.base import Client
from memobank.documents.registry import DEFAULT_SLICE, KIND_FOLDERS, Registry, Slice, find_registry
from memobank.drafts import TEMPLATE_FOLDER, fill_template, template_names
from memobank.setup.backups import SetupWriter
from memobank.setup.blocks import with_paragraph
from memobank.setup.git_hook import install_git_hooks
from memobank.setup.install import Installer, InstallRequest
from memobank.setup.launcher import PROGRAM
from memobank.setup.server_entry import (
    SPEC_SERVER,
    add_server,
    serve_arguments,
    set_launcher,
    unusual_registry_name,
)
from memobank.setup.settings import SettingsText, edit_settings, parse_settings
from memobank.setup.shared_files import note_ignored, project_files

DEFAULT_CLIENT = "claude-code"  # other clients read its .mcp.json too
NO_CLIENT = (
    "no agent hook was set up, since this project has no client's files;"
    " name yours: memobank install CLIENT --hooks"
)

SCHEMA_PAGE = f"docs/specs/{SCHEMA_PAGE_ID}.md"
SCHEMA_PAGE_IS_OURS = b"`memobank init --force` renews this page"
SLOT_OF_A_TEMPLATE = b"{{id}}"
REVIEW_DATE = re.compile(rb"^last_reviewed: (\d{4}-\d\d-\d\d)", re.MULTILINE)


def registry_to_set_up(registry_path: str, settings: dict[str, Any]) -> Registry:
    """The project whose registry is, or will be, at this absolute path. `settings` go into a new registry."""
    root = paths.parent(registry_path)
    if os.path.lexists(registry_path):
        return find_registry(root, registry_path)
    return default_registry(registry_path, settings)


def default_registry(registry_path: str, settings: dict[str, Any]) -> Registry:
    root = paths.parent(registry_path)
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
    writer: SetupWriter,
    registry: Registry,
    settings: dict[str, Any],
    *,
    git_hook: bool,
    agent_hooks: bool,
    launcher: Sequence[str],
    renew: bool,
) -> None:
    """`settings` are those that the user asked for. With `renew`, our own templates are written again."""
    # Decide before anything is written, since writing makes folders.
    absent = [slice_ for slice_ in registry.own_slices if _is_not_checked_out(slice_, registry)]
    clients = _clients_in_use(registry.root) if agent_hooks else []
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
    _add_server_entry(writer, registry, launcher)
    if git_hook:
        install_git_hooks(writer, registry, launcher, renew=renew)
    for name in clients:
        request = InstallRequest(name, hooks=True, own_program=[PROGRAM], launcher=launcher)
        Installer(registry, request, writer).install()
    if agent_hooks and not clients:
        writer.note(NO_CLIENT)
    note_ignored(writer, project_files(registry, writer.read))


def placeholders(registry: Registry) -> list[str]:
    """The files that keep empty folders of documents in git."""
    return [
        f"{each.root}/{folder}/.gitkeep" for each in registry.own_slices for folder in KIND_FOLDERS.values()
    ]


def registry_text(registry: Registry) -> bytes:
    return (json.dumps(registry.settings, indent=2, ensure_ascii=False) + "\n").encode()


def agents_block() -> bytes:
    return shipped("templates/agents-block.md").strip().encode()


def schema_page(old: bytes) -> bytes:
    """Our page, with the review date of the one that is there."""
    reviewed = REVIEW_DATE.search(old)
    date = reviewed[1].decode() if reviewed else today()
    return fill_template(shipped("templates/schema.md"), {"date": date}).encode()


def _clients_in_use(root: str) -> list[str]:
    """The clients that a project has files for. The files that plain `init` creates do not count."""
    names = []
    for name, client in all_clients().items():
        if client.hooks:
            signs = {*client.hooks.loader.signs, *client.project_files}
            own_folder = client.hooks.project_file.partition("/")[0]
            if own_folder != ".github":
                signs.add(own_folder)
            if any(_is_the_teams(f"{root}/{sign}", client) for sign in signs):
                names.append(name)
    return names


def _is_the_teams(path: str, client: Client) -> bool:
    if not os.path.isfile(path):
        return os.path.exists(path)
    content = paths.read_bytes(path).strip()
    if paths.name(path) == "AGENTS.md":
        return content != b"" and unix_line_ends(content) != agents_block()
    if paths.name(path) == ".mcp.json":
        with suppress(MemobankError):
            return list(parse_settings(path, content).get([client.servers_key]) or ()) != [SPEC_SERVER]
    return True


def _write_registry(writer: SetupWriter, registry: Registry, settings: dict[str, Any]) -> None:
    if not os.path.lexists(registry.file):
        writer.create(registry.file, registry_text(registry))
        writer.remember_as_written(registry.file, registry_text(registry))
        for path in filter(os.path.exists, placeholders(registry)):
            writer.keep_on_undo(path)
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
        return  # the team's template wins, so ours would never be used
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
        writer.check_links(paths.absolute(written_path, registry.root))  # `path` hides the symlinks
    old = writer.read(path) or b""
    if renew and SCHEMA_PAGE_IS_OURS in old:
        writer.write(path, schema_page(old), replacing=old)
    else:
        writer.create(path, schema_page(old))


def _write_agents_block(writer: Writer, path: str, renew: bool) -> None:
    found = writer.read(path)
    old = found or b""
    try:
        decode(old)
    except MemobankError as error:
        writer.note(f"left {writer.shown(path)} alone: {error}, then run init again")
        return

    if AGENTS_BLOCK_BEGIN.encode() not in old:
        writer.write(path, with_paragraph(old, agents_block()), replacing=found)
        return

    place = find_block(old, AGENTS_BLOCK_BEGIN.encode(), AGENTS_BLOCK_END.encode())
    if renew and place:
        block = agents_block().replace(b"\n", line_end(old))
        writer.write(path, old[: place.start] + block + old[place.stop :], replacing=found)


def _add_server_entry(writer: Writer, registry: Registry, launcher: Sequence[str]) -> None:
    client = load_client(DEFAULT_CLIENT)
    path = client.server_files(registry.root)[0]
    command = [PROGRAM, *serve_arguments(client, unusual_registry_name(registry))]

    def add(settings: SettingsText) -> None:
        add_server(settings, client, SPEC_SERVER, command)
        if launcher:
            set_launcher(settings, client, list(launcher))

    try:
        edit_settings(writer, path, add)
    except MemobankError as error:
        writer.note_left_alone(path, error, "fix it, then run init again")
