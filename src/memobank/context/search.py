"""Searching the documents, and looking up what a term means in this project."""

from collections.abc import Callable

from memobank.base import paths
from memobank.base.errors import MemobankError, nearest, require_at_least, require_one_of
from memobank.base.replies import Definition, SearchHit, SearchReply, TermReply
from memobank.base.tuples import NamedTuple
from memobank.context.replies import belongs_to, pointer, require_subproject, short_slice_status, with_gaps
from memobank.context.text_index.ranking import Hit, Ranking, Text, TextIndex
from memobank.context.text_index.words import Query, parse_query, snippet
from memobank.documents.catalog import Catalog
from memobank.documents.document import KINDS, OURS, Document, Term
from memobank.documents.registry import KIND_FOLDERS
from memobank.project import Workspace

DocumentFilter = Callable[[Document], bool]

RETIRED_STATUSES = ("superseded", "deprecated")
KINDS_OUTSIDE_ARCHIVE = tuple(kind for kind in KINDS if kind != "archive")
LONGEST_TERM = 200
MOST_REFERENCING = 20
CLOSE_SPELLING = 0.75


class SearchRequest(NamedTuple):
    query: str
    subproject: str | None
    limit: int


def search_live(workspace: Workspace, request: SearchRequest, kind: str | None) -> SearchReply:
    if kind == "archive":
        raise MemobankError("archives are searched apart; use search_archive, or `search --archive`")
    if kind:
        require_one_of("kind", kind, KINDS_OUTSIDE_ARCHIVE)

    def is_of_kind(document: Document) -> bool:
        return not kind or document.kind == kind

    return _search(request, is_of_kind, workspace.catalog, _text_index(workspace))


def search_archive(workspace: Workspace, request: SearchRequest, feature: str | None) -> SearchReply:
    catalog = workspace.catalog
    wanted = (feature or "").casefold()

    def is_of_feature(document: Document) -> bool:
        names = (document.id.casefold(), document.title.casefold())
        return _feature_of(document) == wanted or any(wanted in name for name in names)

    if wanted:  # a misspelt filter must be an error, and not an empty answer
        entries = [document for document in catalog if document.kind == "archive"]
        features = {_feature_of(document) for document in entries} - {""}
        if features and not any(map(is_of_feature, entries)):
            require_one_of("feature", wanted, sorted(features))

    return _search(request, is_of_feature, catalog, _text_index(workspace, of_archive=True))


def resolve_term(workspace: Workspace, word: str, subproject: str | None) -> TermReply:
    catalog = workspace.catalog
    if not word.strip():
        raise MemobankError("the term is empty; name the word to look up")
    parse_query(word)  # this enforces the limit on length
    require_subproject(subproject, catalog)

    known = [term for term in catalog.terms if _term_belongs_to(term, subproject, catalog)]
    found = [term for term in known if _is_called(term, word)]
    using = [each for each in _documents_using(workspace, word, found) if belongs_to(each, subproject)]
    reply = TermReply(
        term=word,
        verdict="resolved",
        definitions=[_definition(term) for term in found],
        referencing_docs=[pointer(document, catalog.registry) for document in using[:MOST_REFERENCING]],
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


def best_current_documents(workspace: Workspace, question: str, limit: int) -> list[Hit]:
    """Rank the documents that are neither archived nor retired."""
    catalog = workspace.catalog

    def is_current(document: Document) -> bool:
        return not _is_retired(document, catalog)

    return _rank(parse_query(question), limit, is_current, catalog, _text_index(workspace)).hits


def _text_index(workspace: Workspace, *, of_archive: bool = False) -> TextIndex:
    """Give the index of the archive, or of everything else, brought up to date."""
    catalog = workspace.catalog

    def versions() -> dict[str, str]:
        documents = [each for each in catalog if (each.kind == "archive") == of_archive]
        return {each.path: repr(catalog.version(each.path, each.blob)) for each in documents}

    def load(path: str) -> Text:
        document = catalog.document(path)
        labels = (*document.tags, document.feature, _name_in_words(document))
        sections = [(part.name, part.body) for part in catalog.outline(document).parts]
        return Text(document.title, labels, sections)

    index = TextIndex(workspace.cache, "archive" if of_archive else "live")
    index.sync(catalog.revision, versions, load)
    return index


def _search(request: SearchRequest, keep: DocumentFilter, catalog: Catalog, index: TextIndex) -> SearchReply:
    query = parse_query(request.query)
    require_subproject(request.subproject, catalog)
    require_at_least("limit", request.limit, 0)

    def is_wanted(document: Document) -> bool:
        return keep(document) and belongs_to(document, request.subproject)

    ranking = _rank(query, request.limit, is_wanted, catalog, index)
    results = [_result(hit, query, catalog) for hit in ranking.hits]
    reply = SearchReply(
        query=request.query,
        results=results,
        unmatched_terms=ranking.unmatched,
        partial=False,
        slice_status=short_slice_status(catalog, results),
    )
    return with_gaps(reply, catalog)


def _rank(query: Query, limit: int, keep: DocumentFilter, catalog: Catalog, index: TextIndex) -> Ranking:
    def tier(path: str) -> int | None:
        """A retired document ranks after every current one."""
        document = catalog.document(path)
        if not keep(document):
            return None
        return 1 if _is_retired(document, catalog) else 0

    return index.search(query, limit, tier, _aliases(query, catalog))


def _is_retired(document: Document, catalog: Catalog) -> bool:
    return document.status in RETIRED_STATUSES or (document.is_live and not catalog.is_in_force(document))


def _result(hit: Hit, query: Query, catalog: Catalog) -> SearchHit:
    document = catalog.document(hit.key)
    parts = catalog.outline(document).parts
    section = document.title
    excerpt = ""
    if parts:
        best = parts[hit.sections[0]] if hit.sections else parts[0]
        section = best.name
        excerpt = snippet(best.body, query)
    return {
        **pointer(document, catalog.registry),
        "score": round(hit.score, 3),
        "section": section,
        "snippet": excerpt,
    }


def _name_in_words(document: Document) -> str:
    """Our own ids are words. A rule file's id is a path, and only its file name says what it is about."""
    if document.source == OURS:
        return document.id
    return paths.name(document.id).partition(".")[0]


def _feature_of(document: Document) -> str:
    """The header's `feature`, or else the name of the folder that groups the entry."""
    if document.feature:
        return document.feature.casefold()
    _, _, place_in_archive = document.path.partition(f"/{KIND_FOLDERS['archive']}/")
    folder, slash, _ = place_in_archive.partition("/")
    return folder.casefold() if slash else ""


def _aliases(query: Query, catalog: Catalog) -> list[str]:
    """List every name of each term that the query uses."""
    asked = _singular_words(query)
    aliases: list[str] = []
    for term in catalog.terms:
        if not term.aliases:
            continue
        names = (term.term, *term.aliases)
        phrases = [_singular_words(parse_query(name[:LONGEST_TERM])) for name in names]
        if any(phrase.strip() and phrase in asked for phrase in phrases):
            aliases += names
    return aliases


def _singular_words(query: Query) -> str:
    """Give " rate limit " for "rate limits". With the outer spaces, `in` finds only whole words."""
    words = " ".join(token.removesuffix("s") for token in query.tokens)
    return f" {words} "


def _term_belongs_to(term: Term, subproject: str | None, catalog: Catalog) -> bool:
    if not subproject or term.slice_name == subproject:
        return True
    return term.path in catalog and belongs_to(catalog.document(term.path), subproject)


def _is_called(term: Term, word: str) -> bool:
    return any(_comparable(name) == _comparable(word) for name in (term.term, *term.aliases))


def _documents_using(workspace: Workspace, word: str, terms: list[Term]) -> list[Document]:
    """List the documents that use any name of the term, except those that define it."""
    names = {word}
    for term in terms:
        names.update((term.term, *term.aliases))
    defining = {term.path for term in terms}
    using = _text_index(workspace).containing(names)
    return [workspace.catalog.document(path) for path in using if path not in defining]


def _definition(term: Term) -> Definition:
    return Definition(term=term.term, definition=term.definition, domain=term.domain, corpus=term.slice_name)


def _comparable(name: str) -> str:
    return " ".join(name.casefold().split())
