"""A draft document from a template."""

import json
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence

from memobank.authoring.files import shipped, write_atomically
from memobank.corpus.island import KIND_FOLDERS, Island, Slice
from memobank.git.snapshot import today
from memobank.project import Project
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import compile_globs
from memobank.support.text import read_text

TEMPLATE_KINDS = ("spec", "state", "archive", "term")
TEMPLATE_FOLDER = "docs/_templates"
MAX_ID_CHARS = 60


def new_document(project: Project, name: str, kind: str, globs: Sequence[str], slice_name: str | None) -> str:
    island = project.island()
    home = island.slice_named(slice_name) if slice_name else home_slice(island)
    path, text = draft(project, home, name, kind, globs)
    write_atomically(path, text.encode())
    return path


def draft(
    project: Project, home: Slice, name: str, kind: str, globs: Sequence[str], title: str = ""
) -> tuple[str, str]:
    """The path and the text of a document that does not exist yet."""
    island = project.island()
    if not home.reachable:
        raise MemobankError(f"the slice {home.name} is missing at {home.root}; check it out first")
    if not (id := kebab_case(name)):
        raise MemobankError(
            f"{name!r} has no letter or digit to make an id from; try one such as request-signing"
        )
    compile_globs(home.root, globs)  # for its limits
    path = f"{home.root}/{KIND_FOLDERS.get(kind, KIND_FOLDERS['spec'])}/{id}.md"
    taken = project.ask(lambda workspace: workspace.catalog.ids.get(id, []), "near")
    if taken or os.path.lexists(path):
        raise MemobankError(
            f"{island.shown([*taken, path][0])} already has the id {id!r}; edit it, or choose another"
        )
    own = (f"{root}/{TEMPLATE_FOLDER}/{kind}.md" for root in (home.root, island.root))
    template = next((read_text(file) for file in own if os.path.isfile(file)), None) or shipped(
        f"templates/{kind}.md"
    )
    words = " ".join(name.split()) if " " in name.strip() else id.replace("-", " ")
    title = " ".join(title.split()) or words[0].upper() + words[1:]
    values = {
        "id": _yaml(id),
        "title": _yaml(title),
        "heading": title,
        "subproject": _yaml(home.name),
        "date": today(),
        "applies_to": json.dumps(list(globs), ensure_ascii=False),
    }
    return path, fill(template, values)


def home_slice(island: Island) -> Slice:
    return island.slice_of(paths.real(".")) or island.slice_of(island.root) or island.slices[0]


def kebab_case(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", unicodedata.normalize("NFC", name))
    return "-".join(re.findall(r"[^\W_]+", spaced.lower()))[:MAX_ID_CHARS].rstrip("-")


def fill(template: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: values.get(slot[1], slot[0]), template)


def _yaml(text: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d][\w -]*", text) and text.lower() not in (
        "null",
        "true",
        "false",
        "yes",
        "no",
        "on",
        "off",
    )
    return text if is_plain else json.dumps(text, ensure_ascii=False)
