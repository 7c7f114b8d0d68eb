"""Turning an entry into a draft spec or a spec's rule, so that the team can agree on what was learned."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import escape
from memobank.base.text import decode, one_line
from memobank.base.tuples import NamedTuple
from memobank.base.writing import Writer, line_end
from memobank.documents.document import OURS, Document
from memobank.documents.markdown import Outline
from memobank.documents.registry import Registry, Slice
from memobank.documents.rules.extract import says_must_or_never, template_sections
from memobank.drafts import default_owner, draft, kebab_case
from memobank.memory.edits import commit_edits, replacement
from memobank.memory.entry import Entry, is_glob
from memobank.memory.inputs import single_spaced
from memobank.memory.links import moves_of
from memobank.memory.session import Memory, MemoryReply, Session
from memobank.memory.store.activity import Activity
from memobank.memory.update import only_copy
from memobank.memory.worktree import Worktree
from memobank.project import Project, Workspace

TEMPLATE_HINT = r"\n<!--(?s:.*?)-->\n"
IN_A_LIST = rb"[-*+] |\s"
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
    added: bool  # whether a rule was added to a spec that was there


def promote(memory: Memory, project: Project, id: str, spec_id: str, working_folder: str) -> PromoteReply:
    """Start a draft spec for the entry's files, unless it has one. The spec and the entry name each other."""
    worktree = memory.worktree
    with memory.session() as session:
        entry = _entry_to_promote(session, id, worktree)
        spec = project.read(_existing_spec, entry)
        created = not spec
        if not spec:
            if entry.promoted_to and not spec_id:
                raise MemobankError(
                    f"that entry became the spec {one_line(entry.promoted_to)}, which is not in this"
                    " checkout; get the branch that has it, or start again with --as SPEC_ID"
                )
            links = _anchors_by_path(session, entry, worktree)
            spec = _write_draft(entry, links, project, spec_id, working_folder)

        # The spec is written first. After a kill, the next run finds it by the entry's id.
        if entry.promoted_to != spec.id:
            _point_at(session, entry, spec.id)
    return {"path": spec.path, "spec": spec.id, "created": created, "added": False, **session.outcome()}


def promote_into(memory: Memory, project: Project, id: str, spec_name: str) -> PromoteReply:
    """Add the entry to the Restrictions of a spec, unless it is there already."""
    worktree = memory.worktree
    with memory.session() as session:
        entry = _entry_to_promote(session, id, worktree)
        spec, old, new = project.read(_spec_with_rule, spec_name, entry)
        Writer(project.registry().repositories).write(spec.path, new, replacing=old)
        if entry.promoted_to != spec.id:
            if entry.promoted_to:
                session.warn(f"the entry also stays in its earlier spec, {one_line(entry.promoted_to)}")
            _point_at(session, entry, spec.id)

        missed = [path for path in _anchors_by_path(session, entry, worktree) if not _reaches(spec, path)]
        if missed:
            names = ", ".join(paths.relative(path, worktree.root) for path in missed)
            session.warn(one_line(f"{spec.id} does not govern {names}; add that to its `applies_to`"))
    return {"path": spec.path, "spec": spec.id, "created": False, "added": new != old, **session.outcome()}


def _entry_to_promote(session: Session, id: str, worktree: Worktree) -> Entry:
    entry = only_copy(session, id)
    if not worktree.is_relevant(entry):
        raise MemobankError(
            f"that entry belongs to the project {one_line(entry.project)}; promote it from there"
        )
    return entry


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
    is_quoted = f"({entry.id}), not yet agreed:" in spec_text  # the first release wrote no `promoted_from`
    return bool(is_in_header) or is_quoted or _source_comment(entry) in spec_text


def _anchors_by_path(session: Session, entry: Entry, worktree: Worktree) -> dict[str, Sequence[str]]:
    """The entry's files where they are now, each with its anchors."""
    moves = session.query(lambda index: moves_of(worktree, entry.files, index.cache))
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
    owners = [each for each in registry.reachable if all(paths.is_within(file, each.root) for file in files)]
    return max(owners, key=lambda owner: len(owner.root)) if files and owners else None


def _glob_for(path: str, owner: Slice) -> str:
    name = paths.relative(path, owner.root)
    if is_glob(name) and not os.path.lexists(path):
        return name
    return f"{escape(name)}/**" if os.path.isdir(path) else escape(name)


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


# Adding a rule to a spec that exists.


def _spec_with_rule(workspace: Workspace, name: str, entry: Entry) -> tuple[Document, bytes, bytes]:
    """The spec, with its content before and after."""
    spec = workspace.catalog.find(name)
    if spec.source != OURS or spec.shared or not spec.is_live:
        raise MemobankError(
            f"{one_line(name)} is not a draft or active spec of this project;"
            " name one, or leave out --into to start one"
        )
    old = workspace.catalog.raw(spec)
    if old is None:
        raise MemobankError(f"{one_line(spec.path)} changed while memobank was running; run this again")
    if _source_comment(entry).encode() in old:
        return spec, old, old
    return spec, old, _with_restriction(old, spec, workspace.catalog.outline(spec), _as_rule(entry))


def _with_restriction(content: bytes, spec: Document, outline: Outline, rule: str) -> bytes:
    """Put the rule last in the Restrictions, before any subsection. All other lines stay as they are."""
    lines = content.splitlines(keepends=True)
    restrictions, contract = template_sections(spec, outline)
    if restrictions:
        later_headings = [section.line for section in outline.sections if section.line > restrictions[0].line]
        end = min(later_headings, default=len(lines) + 1) - 1
    elif contract or not any(map(says_must_or_never, outline.parts)):
        end = len(lines)
        rule = f"## Restrictions\n\n{rule}"
    else:  # once there are Restrictions, the rules elsewhere in the spec would stop being binding
        raise MemobankError(
            f"{one_line(spec.path)} has rules and no Restrictions; put them under `## Restrictions` first"
        )
    while not lines[end - 1].strip():
        end -= 1

    last = lines[end - 1]
    added = f"{rule}\n"
    if not (restrictions and re.match(IN_A_LIST, last)):
        added = "\n" + added
    if not last.endswith((b"\n", b"\r")):
        added = "\n" + added
    return b"".join([*lines[:end], added.encode().replace(b"\n", line_end(content)), *lines[end:]])


def _as_rule(entry: Entry) -> str:
    """One bullet. A body of several lines is quoted in it, so that it can start no section of the spec."""
    title, body = (text.replace("<!--", "&lt;!--") for text in (single_spaced(entry.title), entry.body))
    body_lines = body.strip().split("\n")
    if len(body_lines) > 1:
        text, quoted = title, body_lines
    elif body_lines[0] and body_lines[0] != title:
        text, quoted = f"{title.rstrip('.:')}: {body_lines[0]}", []
    else:
        text, quoted = title, []
    return "\n".join([f"- {text} {_source_comment(entry)}", *(f"  > {line}".rstrip() for line in quoted)])


def _source_comment(entry: Entry) -> str:
    return f"<!-- promoted_from: {quote(entry.id, errors='replace')} -->"


def _reaches(spec: Document, path: str) -> bool:
    """Whether the spec governs this file, or a file in this folder."""
    in_folder = (paths.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return spec.governs(path) or any(map(spec.governs, in_folder))
