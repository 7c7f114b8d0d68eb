"""What a term means here."""

from memobank.corpus.workspace import Workspace
from memobank.model.replies import Definition, TermReply
from memobank.queries.replies import belongs_to, pointer, require_subproject, with_gaps
from memobank.queries.search import text_index
from memobank.search.words import parse_query
from memobank.support.errors import MemobankError, nearest

MAX_REFERENCING = 20


def resolve_term(workspace: Workspace, term: str, subproject: str | None) -> TermReply:
    if not term.strip():
        raise MemobankError("the term is empty; name the word to look up")
    parse_query(term)  # for its limit on length
    catalog = workspace.catalog
    require_subproject(subproject, catalog)
    known = [
        entry
        for entry in catalog.terms
        if not subproject
        or entry.corpus == subproject
        or (entry.path in catalog and belongs_to(catalog.document(entry.path), subproject))
    ]
    found = [entry for entry in known if _plain(term) in map(_plain, (entry.term, *entry.aliases))]
    definitions: list[Definition] = [
        {"term": entry.term, "definition": entry.definition, "domain": entry.domain, "corpus": entry.corpus}
        for entry in found
    ]
    names = {term, *(name for entry in found for name in (entry.term, *entry.aliases))}
    using = [catalog.document(path) for path in text_index(workspace).containing(names)]
    using = [doc for doc in using if belongs_to(doc, subproject) and doc.path not in [e.path for e in found]]
    domains = {_plain(entry.domain) for entry in found}
    reply: TermReply = {
        "verdict": "absent" if not found else "ambiguous" if len(domains) > 1 else "resolved",
        "definitions": definitions,
        "referencing_docs": [pointer(document, catalog.island) for document in using[:MAX_REFERENCING]],
        "partial": False,
    }
    if not found and (close := nearest(term, (entry.term for entry in known), cutoff=0.75)):
        reply["hint"] = f"Did you mean {close!r}?"
    return with_gaps(reply, catalog)


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
