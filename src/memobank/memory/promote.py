"""From something learned to something that the team can agree on: an entry as a draft spec."""

import os
import re

from memobank.authoring.files import write_atomically
from memobank.authoring.new import draft, home_slice
from memobank.memory.session import Memory
from memobank.project import Project
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import escape


def promote(memory: Memory, project: Project, id: str, name: str = "") -> str:
    """Gives the new file's path."""
    with memory.session() as session:
        entry = session.shelf(lambda shelf: shelf.find(id))
    if not memory.code.sees(entry):
        raise MemobankError(f"that entry belongs to the project {entry.project}; promote it from there")
    island = project.island()
    files = [path for file in entry.files if island.slice_of(path := paths.join(memory.code.root, file))]
    holders = [
        home for home in island.reachable if files and all(paths.is_within(f, home.root) for f in files)
    ]
    home = max(holders, key=lambda each: len(each.root), default=None) or home_slice(island)
    names = [paths.relative(path, home.root) for path in files]
    globs = [escape(each) + "/**" * os.path.isdir(path) for each, path in zip(names, files, strict=True)]
    path, text = draft(project, home, name or entry.title, "spec", globs, title=entry.title)
    # Its own headings must not pass for the spec's: what was learned is no agreed restriction yet.
    quoted = "\n".join(f"> {line}".rstrip() for line in (entry.body or entry.title).split("\n"))
    author = entry.author or "an unknown author"
    source = f"From a {entry.kind} by {author} ({entry.id}), not yet agreed:\n\n{quoted}"
    text = _filled(text, "Problem", source)
    if names:
        text = _filled(text, "Code references", "\n".join(f"- `{each}`" for each in names))
    write_atomically(path, text.encode())
    return path


def _filled(text: str, heading: str, content: str) -> str:
    slot = re.compile(rf"(?m)^## {heading}\n(\n<!--.*-->\n)?")
    section = f"## {heading}\n\n{content}\n"
    return slot.sub(lambda _: section, text, count=1) if slot.search(text) else f"{text}\n{section}"
