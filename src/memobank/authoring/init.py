"""Setting a project up. It overwrites nothing, and a second run changes nothing."""

import json
import os
import re
from typing import Any

from memobank.authoring.files import Writer, line_end, shipped
from memobank.authoring.git_hook import install_git_hooks
from memobank.authoring.new import TEMPLATE_FOLDER, fill
from memobank.authoring.server_entry import add_project_server
from memobank.corpus.island import DEFAULT_SLICE, KIND_FOLDERS, Island, Location
from memobank.corpus.registry import REGISTRY_NAME
from memobank.git.snapshot import today
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import decode

SCHEMA_PAGE = "docs/specs/schema-frontmatter-v1.md"
AGENTS_BLOCK = re.compile(rb"<!-- memobank:begin -->.*?<!-- memobank:end -->", re.DOTALL)


def init_project(
    writer: Writer,
    target: str | None,
    registry: str | None,
    settings: dict[str, Any],
    *,
    hook: bool,
    force: bool,
) -> Island:
    island = _register(writer, target, registry, settings)
    for home in island.slices:
        if not home.reachable and (os.path.isdir(home.root) or not paths.is_within(home.root, island.root)):
            writer.note(f"skipped the slice {home.name}: check it out at {home.root}, then run init again")
            continue
        for folder in KIND_FOLDERS.values():
            if not os.path.isdir(f"{home.root}/{folder}"):
                writer.create(f"{home.root}/{folder}/.gitkeep", "")
    for kind in KIND_FOLDERS:
        writer.create(
            f"{island.root}/{TEMPLATE_FOLDER}/{kind}.md", shipped(f"templates/{kind}.md"), renew=force
        )
    if not island.slice_of(island.root):
        writer.note(
            "note: no slice holds the project's root, so rule files there, such as AGENTS.md, are not read;"
            ' add {"name": "umbrella", "root": "."} to the slices if they should be'
        )
    _write_schema_page(writer, island, force)
    _write_agents_block(writer, f"{island.root}/AGENTS.md", force)
    add_project_server(writer, island)
    if hook:
        install_git_hooks(writer, island, force)
    return island


def _register(writer: Writer, target: str | None, registry: str | None, settings: dict[str, Any]) -> Island:
    if target and os.path.exists(target) and not os.path.isdir(target):
        raise MemobankError(f"{target} is a file; give a folder as --target")
    root = paths.real(target) if target else None
    path = Location.of(None, registry, None).registry
    if not path:
        found = None if root else Location.of(None, None, None).island()
        path = f"{root or (found and found.root)}/{REGISTRY_NAME}"
    if os.path.lexists(path):
        island = Location(paths.parent(path), path).island()
        if ignored := [key for key, value in settings.items() if island.settings.get(key) != value]:
            writer.note(f"kept {writer.shown(path)} as it is; edit it to change {', '.join(ignored)}")
        return island
    root = paths.parent(path)
    defaults = {"island": paths.printable(paths.name(root)), "slices": [{"name": DEFAULT_SLICE, "root": "."}]}
    island = Island(root, defaults | settings, path)
    island.globs(root, island.settings.get("source_globs", []))  # for its limits
    inside = [home for home in island.slices if home.reachable or paths.is_within(home.root, root)]
    if owner := island.slice_of(root) or next(iter(inside), None):
        island.settings["schema"] = island.shown(f"{owner.root}/{SCHEMA_PAGE}")
    writer.create(path, json.dumps(island.settings, indent=2, ensure_ascii=False) + "\n")
    return island


def _write_schema_page(writer: Writer, island: Island, force: bool) -> None:
    """Only where the registry points at our page; a team's own schema is theirs."""
    if not island.settings.get("schema", "").endswith(SCHEMA_PAGE):
        return
    path = island.path(island.settings["schema"])
    old = writer.read(path) or b""
    reviewed = re.search(rb"^last_reviewed: (\d{4}-\d\d-\d\d)", old, re.MULTILINE)
    text = fill(shipped("templates/schema.md"), {"date": reviewed[1].decode() if reviewed else today()})
    writer.create(path, text, renew=force and b"`memobank init --force` renews this page" in old)


def _write_agents_block(writer: Writer, path: str, force: bool) -> None:
    old = writer.read(path) or b""
    try:
        decode(old)
    except MemobankError as error:
        writer.note(f"left {writer.shown(path)} alone: {error}, then run init again")
        return
    end = line_end(old)
    block = shipped("templates/agents-block.md").strip().encode().replace(b"\n", end)
    if b"<!-- memobank:begin -->" not in old:
        gap = b"" if not old else end if old.endswith(b"\n") else end * 2
        writer.write(path, old + gap + block + end)
    elif force:
        writer.write(path, AGENTS_BLOCK.sub(lambda _: block, old, count=1))
