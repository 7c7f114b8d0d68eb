"""Starting a draft spec from an entry, so that the team can agree on what someone has learned."""

import os
import re
from collections.abc import Sequence

from memobank.authoring.files import write_atomically
from memobank.authoring.new import default_owner, draft
from memobank.corpus.island import Island, Slice
from memobank.front_end_bank import FrontEndBank
from memobank.memory.entries.entry import Entry
from memobank.memory.session import Memory
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import escape
from memobank.support.text import one_line

TEMPLATE_HINT = r"\n<!--.*-->\n"


def promote(memory: Memory, bank: FrontEndBank, id: str, spec_id: str, working_folder: str) -> str:
    """Write the draft, and give its path. It applies to the entry's files."""
    with memory.session() as session:
        entry = session.find(id)
    if not memory.codebase.sees(entry):
        raise MemobankError(
            f"that entry belongs to the project {one_line(entry.project)}; promote it from there"
        )

    island = bank.island()
    linked = [paths.join(memory.codebase.root, name) for name in entry.files]
    files = [path for path in linked if island.slice_of(path)]
    owner = _owner_of(files, island) or default_owner(island, working_folder)
    globs = [_glob_for(path, owner) for path in files]
    path, text = draft(bank, owner, spec_id or entry.title, "spec", globs, title=entry.title)

    text = _with_section(text, "Problem", _quotation(entry))
    if files:
        text = _with_section(text, "Code references", _reference_list(files, owner))
    write_atomically(path, text.encode())
    return path


def _owner_of(files: Sequence[str], island: Island) -> Slice | None:
    """The innermost slice that holds all of the files."""
    owners = []
    for slice_ in island.reachable:
        if all(paths.is_within(path, slice_.root) for path in files):
            owners.append(slice_)
    if files and owners:
        return max(owners, key=lambda slice_: len(slice_.root))
    return None


def _glob_for(path: str, owner: Slice) -> str:
    glob = escape(paths.relative(path, owner.root))
    if os.path.isdir(path):
        return f"{glob}/**"
    return glob


def _quotation(entry: Entry) -> str:
    """Quote the entry. Otherwise its own `## Restrictions` would pass for rules that the team agreed."""
    author = entry.author or "an unknown author"
    lines = [one_line(f"From a {entry.kind} by {author} ({entry.id}), not yet agreed:"), ""]
    for line in (entry.body or one_line(entry.title)).split("\n"):
        lines.append(f"> {line}".rstrip())
    return "\n".join(lines)


def _reference_list(files: Sequence[str], owner: Slice) -> str:
    names = [one_line(paths.relative(path, owner.root)) for path in files]
    return "\n".join(f"- `{name}`" for name in names)


def _with_section(text: str, heading: str, content: str) -> str:
    """Fill a section of the template in place of its hint. If there is no such section, add it."""
    section = f"## {heading}\n\n{content}\n"
    found = re.search(rf"(?m)^## {heading}\n({TEMPLATE_HINT})?", text)
    if not found:
        return f"{text}\n{section}"
    return text[: found.start()] + section + text[found.end() :]
