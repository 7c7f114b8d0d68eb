"""What a term means in this project."""

from memobank.corpus.catalog import Catalog
from memobank.model.document import Document, Term
from memobank.model.replies import Definition, TermReply
from memobank.project import Workspace
from memobank.queries.replies import belongs_to, pointer, require_subproject, short_slice_status, with_gaps
from memobank.queries.search import text_index
from memobank.search.words import parse_query
from memobank.support.cache import Cache
from memobank.support.errors import MemobankError, nearest

MOST_REFERENCING = 20
CLOSE_SPELLING = 0.75


def resolve_term(workspace: Workspace, word: str, subproject: str | None) -> TermReply:
    catalog, cache = workspace.catalog, workspace.cache
    if not word.strip():
        raise MemobankError("the term is empty; name the word to look up")
    parse_query(word)  # this enforces the limit on length
    require_subproject(subproject, catalog)

    known = [term for term in catalog.terms if _term_belongs_to(term, subproject, catalog)]
    found = [term for term in known if _is_called(term, word)]
    using = [each for each in _documents_using(word, found, catalog, cache) if belongs_to(each, subproject)]
    reply = TermReply(
        term=word,
        verdict="resolved",
        definitions=[_definition(term) for term in found],
        referencing_docs=[pointer(document, catalog.island) for document in using[:MOST_REFERENCING]],
        partial=False,
    )
    reply["slice_status"] = short_slice_status(catalog, [*reply["definitions"], *reply["referencing_docs"]])

    domains = {_comparable(term.domain) for term in found}
    if len(domains) > 1:
        reply["verdict"] = "ambiguous"
    elif not found:
        reply["verdict"] = "absent"
        meant = nearest(word, [term.term for term in known], cutoff=CLOSE_SPELLING)
        if meant:
            reply["hint"] = f"Did you mean {meant!r}?"
    return with_gaps(reply, catalog)


def _term_belongs_to(term: Term, subproject: str | None, catalog: Catalog) -> bool:
    if not subproject or term.corpus == subproject:
        return True
    return term.path in catalog and belongs_to(catalog.document(term.path), subproject)


def _is_called(term: Term, word: str) -> bool:
    return any(_comparable(name) == _comparable(word) for name in (term.term, *term.aliases))


def _documents_using(word: str, terms: list[Term], catalog: Catalog, cache: Cache) -> list[Document]:
    """List the documents that use any name of the term, except those that define it."""
    names = {word}
    for term in terms:
        names.update((term.term, *term.aliases))
    defining = {term.path for term in terms}
    using = text_index(catalog, cache).containing(names)
    return [catalog.document(path) for path in using if path not in defining]


def _definition(term: Term) -> Definition:
    return Definition(term=term.term, definition=term.definition, domain=term.domain, corpus=term.corpus)


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split())
