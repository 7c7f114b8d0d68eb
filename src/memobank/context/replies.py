"""What the answers share: pointers to documents, and warnings about what is missing or unreadable."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from memobank.base import paths
from memobank.base.errors import nearest, require_one_of
from memobank.base.replies import ContextSection, Definition, Pointer, Reply, SliceStatus
from memobank.base.text import first_few, one_line
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.moved_files import moved_file_notes
from memobank.documents.registry import Registry, Slice
from memobank.documents.rules.governing import governing_documents
from memobank.git import listing
from memobank.git.checkouts import Checkouts
from memobank.project import Workspace

AnyReply = TypeVar("AnyReply", bound=Reply)

MOST_WARNINGS = 10
MOST_SLICES = 10
UNDOCUMENTED = (
    "No spec governs this path. It is undocumented, not unconstrained: follow the code around it,"
    " and search the specs for its topic."
)
NONE_FOR_WHOLE_FOLDER = "No spec governs the folder as a whole."
ONLY_ALWAYS_ON = "Only always-on rules govern this path. Follow them, and search the documents for its topic."

MOST_MISSING_FILES = 5
MOST_DOCUMENTS_NAMED = 5
CLOSE_SPELLING = 0.8


def pointer(document: Document, registry: Registry) -> Pointer:
    found = Pointer(
        id=document.id,
        kind=document.kind,
        subproject=document.subproject,
        corpus=document.slice_name,
        title=document.title,
        path=registry.shown(document.path),
        status=document.status,
        tags=list(document.tags),
        indexed=document.indexed,
    )
    if document.source:
        found["source"] = document.source
    if document.always:
        found["always"] = True
    if document.shared:
        found["shared"] = True
    return found


def with_gaps(reply: AnyReply, catalog: Catalog) -> AnyReply:
    """Say in the reply which slices and documents could not be read."""
    registry = catalog.registry
    gaps = _gaps(catalog)
    reply["partial"] = bool(gaps)
    if gaps:
        reply["slice_status"] = slice_status(catalog)

    warnings = gaps + [f"{registry.shown(finding.path)}: {finding.message}" for finding in registry.warnings]
    if len(warnings) > MOST_WARNINGS:  # a model reads them at every call
        warnings[MOST_WARNINGS:] = [f"and {len(warnings) - MOST_WARNINGS} more; run `memobank validate`"]
    if warnings:
        reply["warnings"] = warnings
    return reply


def _gaps(catalog: Catalog) -> list[str]:
    registry = catalog.registry
    gaps = [registry.why_missing(slice_) for slice_ in registry.slices if not slice_.reachable]
    for fault in catalog.faults:
        place = registry.shown(fault.path)
        if fault.line:
            place += f":{fault.line}"
        gaps.append(f"{place}: {fault.message}")
    return gaps


def slice_status(catalog: Catalog) -> list[SliceStatus]:
    counts = _document_counts(catalog)
    rows = []
    for slice_ in catalog.registry.slices:
        row = SliceStatus(slice=slice_.name, status="ok", docs=counts[slice_])
        if not slice_.reachable:
            row["status"] = "unreachable"
        rows.append(row)
    return rows


def short_slice_status(
    catalog: Catalog, results: Iterable[Pointer | Definition | ContextSection]
) -> list[SliceStatus]:
    """Of many slices, list only those that the results come from, since a model reads this at every call."""
    rows = slice_status(catalog)
    if len(rows) <= MOST_SLICES:
        return rows
    names = {result["corpus"] for result in results}
    return [row for row in rows if row["slice"] in names]


def _document_counts(catalog: Catalog) -> Counter[Slice | None]:
    """Nearly every call needs these, so we look up a slice once for each folder, not for each document."""
    registry = catalog.registry
    if len(registry.slices) == 1:
        return Counter({registry.slices[0]: len(catalog.paths)})
    counts: Counter[Slice | None] = Counter()
    for folder, documents in Counter(map(paths.parent, catalog.paths)).items():
        counts[registry.slice_of(folder)] += documents
    return counts


def require_subproject(subproject: str | None, catalog: Catalog) -> None:
    """A misspelt filter must be an error, and not an empty answer."""
    names = [slice_.name for slice_ in catalog.registry.slices]
    if not subproject or subproject in names:
        return
    names += [document.subproject for document in catalog]
    require_one_of("slice", subproject, dict.fromkeys(names))


def belongs_to(document: Document, subproject: str | None) -> bool:
    return not subproject or subproject in (document.subproject, document.slice_name)


def hint_about_files(workspace: Workspace, *, with_folders: bool = True) -> str:
    """Explain why a path that was asked about may seem to have no rules.

    It may be mistyped, have moved away from its spec's glob, or be a folder whose spec governs only `*.py`.
    """
    missing = _missing_files_hint(workspace)
    moved = moved_file_notes(workspace.files, workspace.catalog, workspace.checkouts)
    folders = _folder_hints(workspace) if with_folders else []
    return " ".join([missing, *moved, *folders]).strip()


def why_no_spec(workspace: Workspace, has_always_on: bool) -> str:
    """Explain an answer in which no document is meant for the paths that were asked about."""
    if _folder_hints(workspace):
        return NONE_FOR_WHOLE_FOLDER
    return ONLY_ALWAYS_ON if has_always_on else UNDOCUMENTED


def _folder_hints(workspace: Workspace) -> list[str]:
    """A folder's answer has the documents that govern all of it. Name those that this leaves out."""
    catalog = workspace.catalog
    hints = []
    for folder in filter(os.path.isdir, workspace.files):
        answered = {document.path for document in governing_documents(catalog, workspace.files)}
        others = [document for document in catalog.in_force() if document.path not in answered]
        ids = sorted(each.id for each in others if _governs_a_file_in(folder, each, workspace))
        if ids:
            named = first_few(ids, MOST_DOCUMENTS_NAMED)
            hint = f"Documents that govern only some files in {catalog.registry.shown(folder)}: {named}."
            hints.append(one_line(f"{hint} Ask about a file to get their rules."))
    return hints


def _governs_a_file_in(folder: str, document: Document, workspace: Workspace) -> bool:
    for prefix in document.globs.prefixes():
        outer, inner = sorted((prefix, folder), key=len)
        if paths.is_within(inner, outer):
            files = workspace.working_tree.files_below(inner)
            if any(paths.is_within(path, folder) and document.governs(path) for path in files):
                return True
    return False


def _missing_files_hint(workspace: Workspace) -> str:
    """Give one sentence for each file that does not exist. The hint is empty if they all do."""
    registry = workspace.registry
    missing = [path for path in dict.fromkeys(workspace.files) if not os.path.lexists(path)]
    sentences = []
    for path in missing[:MOST_MISSING_FILES]:
        written = paths.relative(path, workspace.paths_from)
        meant = (
            _from_root(written, registry) or _respelt(path, registry) or _namesake(path, workspace.checkouts)
        )
        if meant == path:
            continue  # git has it, but a sparse checkout leaves it out or it has just been deleted
        if meant:
            offered = paths.relative(meant, workspace.paths_from)
            sentences.append(paths.printable(f"{written} does not exist; did you mean {offered}?"))
        else:
            sentences.append(f"{registry.shown(path)} does not exist yet.")
    if len(missing) > MOST_MISSING_FILES:
        sentences.append(f"{len(missing) - MOST_MISSING_FILES} more paths do not exist.")
    return one_line(" ".join(sentences))


def _from_root(written: str, registry: Registry) -> str | None:
    """Someone who works in a subfolder may have copied the path from one of our answers."""
    path = paths.join(registry.root, written)
    return path if registry.slice_of(path) and os.path.lexists(path) else None


def _respelt(path: str, registry: Registry) -> str | None:
    """Find the path that differs only in the spelling of some of its names."""
    owner = registry.slice_of(path)
    if owner is None:
        return None

    found = owner.root
    for name in paths.relative(path, owner.root).split("/"):
        try:
            names = sorted(os.listdir(paths.for_system(found)))
        except OSError:
            return None
        meant = name if name in names else nearest(name, names, cutoff=CLOSE_SPELLING)
        if meant is None:
            return None
        found = f"{found}/{meant}"
    return found


def _namesake(path: str, checkouts: Checkouts) -> str | None:
    """Find the same file in another folder, such as `app/src/a.py` for `src/a.py`."""
    checkout = checkouts.holding(path)
    if checkout is None:
        return None
    ending = path.removeprefix(checkout.top)
    name = f"/{paths.name(path)}"

    namesakes = [
        file.path for file in listing.tree(checkout.repo, checkout.repo.head) if file.path.endswith(name)
    ]
    with_same_ending = [other for other in namesakes if other.endswith(ending)]
    if with_same_ending:
        return min(with_same_ending, key=len)
    # A common name such as `index.ts` says nothing about which file was meant.
    return namesakes[0] if len(namesakes) == 1 else None
