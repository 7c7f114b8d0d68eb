"""What every answer shares: pointers, and word of anything that is missing from it."""

from collections import Counter
from typing import TypeVar

from memobank.corpus.catalog import Catalog
from memobank.corpus.island import Island
from memobank.model.document import Document
from memobank.model.replies import Pointer, Reply, SliceStatus
from memobank.support.errors import require_one_of

R = TypeVar("R", bound=Reply)
MAX_WARNINGS = 10


def pointer(document: Document, island: Island) -> Pointer:
    found: Pointer = {
        "id": document.id,
        "kind": document.kind,
        "subproject": document.subproject,
        "corpus": document.corpus,
        "title": document.title,
        "path": island.shown(document.path),
        "status": document.status,
        "tags": list(document.tags),
        "indexed": document.indexed,
    }
    if document.source:
        found["source"] = document.source
    if document.always:
        found["always"] = True
    return found


def with_gaps(reply: R, catalog: Catalog) -> R:
    """Adds word of whatever the reply may be missing."""
    island = catalog.island
    gaps = [
        f"the slice {home.name} is missing at {island.shown(home.root)}; check it out or mend the registry"
        for home in island.slices
        if not home.reachable
    ]
    gaps += [f"{island.shown(p.path)}{f':{p.line}' if p.line else ''}: {p.message}" for p in catalog.faults]
    warnings = gaps + [f"{island.shown(problem.path)}: {problem.message}" for problem in island.warnings]
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"and {len(warnings) - MAX_WARNINGS} more; run `memobank validate`"]
    reply["partial"] = bool(gaps)
    if gaps:
        reply["slice_status"] = slice_status(catalog)
    if warnings:
        reply["warnings"] = warnings
    return reply


def slice_status(catalog: Catalog) -> list[SliceStatus]:
    counts = Counter(map(catalog.island.slice_of, catalog.paths))
    return [
        {"slice": home.name, "status": "ok" if home.reachable else "unreachable", "docs": counts[home]}
        for home in catalog.island.slices
    ]


def require_subproject(subproject: str | None, catalog: Catalog) -> None:
    names = [home.name for home in catalog.island.slices]
    if subproject and subproject not in names:
        require_one_of(
            "subproject", subproject, dict.fromkeys([*names, *(doc.subproject for doc in catalog)])
        )


def belongs_to(document: Document, subproject: str | None) -> bool:
    return not subproject or subproject in (document.subproject, document.corpus)
