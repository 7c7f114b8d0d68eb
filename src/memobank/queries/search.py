"""Searching the documents."""

from collections.abc import Callable

from memobank.corpus.catalog import Catalog
from memobank.corpus.island import KIND_FOLDERS
from memobank.corpus.workspace import Workspace
from memobank.model.document import KINDS, Document
from memobank.model.replies import SearchHit, SearchReply
from memobank.queries.replies import belongs_to, pointer, require_subproject, with_gaps
from memobank.search.ranking import Ranking, Text, TextIndex
from memobank.search.snippets import snippet
from memobank.search.words import Query, parse_query
from memobank.support.errors import MemobankError, require_at_least, require_one_of

RETIRED = ("superseded", "deprecated")


def search_live(
    workspace: Workspace, query: str, subproject: str | None, kind: str | None, limit: int
) -> SearchReply:
    if kind == "archive":
        raise MemobankError("archives are searched apart; use search_archive, or `search --archive`")
    if kind:
        require_one_of("kind", kind, (name for name in KINDS if name != "archive"))
    return _search(
        workspace, query, subproject, limit, False, lambda document: not kind or document.kind == kind
    )


def search_archive(
    workspace: Workspace, query: str, feature: str | None, subproject: str | None, limit: int
) -> SearchReply:
    wanted = (feature or "").casefold()
    if feature:
        known = {_feature(document) for document in workspace.catalog if document.kind == "archive"} - {""}
        require_one_of("feature", wanted, sorted(known) or [wanted])
    return _search(workspace, query, subproject, limit, True, lambda doc: wanted in ("", _feature(doc)))


def text_index(workspace: Workspace, *, archive: bool = False) -> TextIndex:
    catalog = workspace.catalog

    def versions() -> dict[str, str]:
        return {d.path: repr((d.blob, d.title, d.tags)) for d in catalog if (d.kind == "archive") == archive}

    def load(path: str) -> Text:
        document = catalog.document(path)
        parts = catalog.outline(document).parts
        # Our own ids are words; a rule file's is a path, of which the name says what it is about.
        name = document.id.rpartition("/")[2].partition(".")[0] if document.source else document.id
        labels = (*document.tags, document.feature, name)
        return Text(document.title, labels, [(part.name, part.body) for part in parts])

    index = TextIndex(workspace.cache, "archive" if archive else "live")
    index.sync(catalog.revision, versions, load)
    return index


def rank(
    workspace: Workspace, query: Query, limit: int, keep: Callable[[Document], bool], *, archive: bool = False
) -> Ranking:
    catalog = workspace.catalog

    def tier(path: str) -> int | None:
        document = catalog.document(path)
        return int(document.status in RETIRED) if keep(document) else None

    return text_index(workspace, archive=archive).search(query, limit, tier, _aliases(query, catalog))


def _search(
    workspace: Workspace,
    text: str,
    subproject: str | None,
    limit: int,
    archive: bool,
    keep: Callable[[Document], bool],
) -> SearchReply:
    catalog, query = workspace.catalog, parse_query(text)
    require_subproject(subproject, catalog)
    require_at_least("limit", limit, 0)
    ranking = rank(workspace, query, limit, lambda d: keep(d) and belongs_to(d, subproject), archive=archive)
    results: list[SearchHit] = []
    for hit in ranking.hits:
        document = catalog.document(hit.key)
        parts = catalog.outline(document).parts
        best = parts[hit.sections[0] if hit.sections else 0] if parts else None
        section, shown = (best.name, snippet(best.body, query)) if best else (document.title, "")
        results.append(
            {
                **pointer(document, catalog.island),
                "score": round(hit.score, 3),
                "section": section,
                "snippet": shown,
            }
        )
    reply: SearchReply = {"results": results, "unmatched_terms": ranking.unmatched, "partial": False}
    return with_gaps(reply, catalog)


def _feature(document: Document) -> str:
    """The header's, else the name of the folder that groups the entry."""
    below = document.path.partition(f"/{KIND_FOLDERS['archive']}/")[2]
    return (document.feature or below.rpartition("/")[0].partition("/")[0]).casefold()


def _aliases(query: Query, catalog: Catalog) -> list[str]:
    """The other names of each term that the query uses."""
    asked = _singular(query)
    found: list[str] = []
    for term in catalog.terms:
        names = (term.term, *term.aliases)
        if term.aliases and any(
            (own := _singular(parse_query(name[:200]))).strip() and own in asked for name in names
        ):
            found += names
    return found


def _singular(query: Query) -> str:
    return f" {' '.join(token.removesuffix('s') for token in query.tokens)} "
