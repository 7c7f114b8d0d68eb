"""Starting a draft spec from an entry, so that the team can agree on what someone has learned."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import escape
from memobank.base.text import decode, one_line
from memobank.base.writing import Writer
from memobank.documents.registry import Registry, Slice
from memobank.drafts import default_owner, draft, kebab_case
from memobank.memory.edits import commit_edits, replacement
from memobank.memory.entry import Entry, Moves, is_glob
from memobank.memory.links import moves_of
from memobank.memory.session import Memory, MemoryReply, Session
from memobank.memory.store.activity import Activity
from memobank.memory.update import only_copy
from memobank.memory.worktree import Worktree
from memobank.project import Project, Workspace

TEMPLATE_HINT = r"\n<!--(?s:.*?)-->\n"
PLACE_FOR_A_CHECK = """\
<!-- Write the entry's lesson as a rule. If a pattern can judge it, fill in the check, and move both out of
this comment. `memobank validate` then proves the check on its examples.

- NEVER ...: the reason.
  ```yaml check
  id: {id}
  forbid_regex: 'what a line that breaks the rule matches'
  bad: 'a line that breaks it'
  good: 'a line that keeps it'
  ```
-->"""


class PromoteReply(MemoryReply):
    path: str
    spec: str  # its id
    created: bool  # false if the entry had a spec already


def promote(memory: Memory, project: Project, id: str, spec_id: str, working_folder: str) -> PromoteReply:
    """Write the draft, unless the entry has a spec. It applies to the entry's files. Each names the other."""
    worktree = memory.worktree
    with memory.session() as session:
        entry = only_copy(session, id)
        if not worktree.is_relevant(entry):
            raise MemobankError(
                f"that entry belongs to the project {one_line(entry.project)}; promote it from there"
            )

        spec = project.read(_existing_spec, entry)
        created = not spec
        if not spec:
            if entry.promoted_to and not spec_id:
                raise MemobankError(
                    f"that entry became the spec {one_line(entry.promoted_to)}, which is not in this"
                    " checkout; get the branch that has it, or start again with --as SPEC_ID"
                )
            moves = session.query(lambda index: moves_of(worktree, entry.files, index.cache))
            spec = _write_draft(
                entry, _anchors_by_path(entry, worktree, moves), project, spec_id, working_folder
            )

        # The spec is written first. After a kill, the next run finds it by the entry's id.
        if entry.promoted_to != spec.id:
            _point_at(session, entry, spec.id)
    return {"path": spec.path, "spec": spec.id, "created": created, **session.outcome()}


class _Spec(NamedTuple):
    id: str
    path: str


def _point_at(session: Session, entry: Entry, spec_id: str) -> None:
    edit = replacement(entry, entry._replace(promoted_to=spec_id))
    try:
        commit_edits(session, [edit], Activity("promote", entry.title))
    except MemobankError as error:  # the spec is there all the same
        session.warn(f"the entry does not name its spec yet: {error}, and promote it again")


def _existing_spec(workspace: Workspace, entry: Entry) -> _Spec | None:
    """The spec that the entry names, or else one that names the entry."""
    for document in workspace.catalog.with_id(entry.promoted_to):
        return _Spec(document.id, document.path)

    for document in workspace.catalog:
        is_spec_on_disk = document.kind == "spec" and os.path.isfile(document.path)
        if is_spec_on_disk and _names_as_source(decode(paths.read_bytes(document.path)), entry):
            return _Spec(document.id, document.path)
    return None


def _names_as_source(spec_text: str, entry: Entry) -> bool:
    is_in_header = re.search(rf"(?m)^promoted_from: *[\"']?{re.escape(entry.id)}[\"']?\s*$", spec_text)
    # The first release left only the quotation.
    return bool(is_in_header) or f"({entry.id}), not yet agreed:" in spec_text


def _anchors_by_path(entry: Entry, worktree: Worktree, moves: Moves) -> dict[str, Sequence[str]]:
    """The entry's files where they are now, each with its anchors."""
    return {paths.join(worktree.root, moves.get(name, name)): entry.anchors_in(name) for name in entry.files}


def _write_draft(
    entry: Entry, links: Mapping[str, Sequence[str]], project: Project, spec_id: str, working_folder: str
) -> _Spec:
    registry = project.registry()
    files = [path for path in links if registry.slice_of(path)]
    owner = _owner_of(files, registry) or default_owner(registry, working_folder)
    globs = []
    for file in files:
        glob = _glob_for(file, owner)
        globs += [f"{glob}#{name}" for name in links[file]] or [glob]
    name = spec_id or entry.title
    path, text = project.read(draft, owner, name, "spec", globs, entry.title, reach="near")

    id = kebab_case(name)
    source = json.dumps(entry.id, ensure_ascii=False)
    text = text.replace("\n---\n", f"\npromoted_from: {source}\n---\n", 1)
    text = _with_section(text, "Problem", _quotation(entry))
    text = _with_section(text, "Restrictions", PLACE_FOR_A_CHECK.format(id=id))
    if files:
        text = _with_section(text, "Code references", _reference_list(files, owner))
    Writer(registry.repositories).write(path, text.encode(), replacing=None)
    return _Spec(id, path)


def _owner_of(files: Sequence[str], registry: Registry) -> Slice | None:
    """The innermost slice that holds all of the files."""
    owners = []
    for slice_ in registry.reachable:
        if all(paths.is_within(path, slice_.root) for path in files):
            owners.append(slice_)
    if files and owners:
        return max(owners, key=lambda slice_: len(slice_.root))
    return None


def _glob_for(path: str, owner: Slice) -> str:
    name = paths.relative(path, owner.root)
    if is_glob(name) and not os.path.lexists(path):
        return name
    glob = escape(name)
    if os.path.isdir(path):
        return f"{glob}/**"
    return glob


def _quotation(entry: Entry) -> str:
    """Quote the entry. Otherwise its own `## Restrictions` would pass for rules that the team agreed."""
    author = entry.author or "an unknown author"
    if entry.edited_by:
        author += f", rewritten by {entry.edited_by}"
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
