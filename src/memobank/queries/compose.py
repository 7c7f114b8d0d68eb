"""The sections that matter for some paths, a question or tags, packed whole into a budget."""

from collections.abc import Iterator, Sequence

from memobank.checks.states import freshness
from memobank.corpus.catalog import Catalog
from memobank.corpus.markdown import is_blank
from memobank.corpus.workspace import Workspace
from memobank.model.document import Document
from memobank.model.replies import ContextReply, OmittedSection, Related
from memobank.queries.documents import UNDOCUMENTED
from memobank.queries.replies import with_gaps
from memobank.rules.sections import Offer, governors_of, rules_of
from memobank.search.words import parse_query
from memobank.support.errors import require_at_least
from memobank.support.text import count_tokens

DOCUMENTS_PER_QUESTION = 6
SECTIONS_PER_DOCUMENT = 2
WEAKEST_SHARE = 0.3  # of the best score; anything weaker is noise
MAX_LISTED = 40


def compose_context(
    workspace: Workspace, question: str, files: Sequence[str], tags: Sequence[str], budget: int
) -> ContextReply:
    require_at_least("budget_tokens", budget, 0)
    catalog = workspace.catalog
    governors = governors_of(catalog, files)
    tagged = [doc for tag in tags for doc in catalog.tagged(tag.strip()) if doc.is_live and not doc.always]
    offers = [*rules_of(catalog, governors), *_answering(workspace, question), *rules_of(catalog, tagged)]
    packed, omitted, used = _pack(offers, budget)
    if not packed:
        candidates = list(
            dict.fromkeys(doc.id for doc in (*governors, *(offer.document for offer in offers)))
        )
        reason = _why_nothing(offers, governors, files, budget)
        reply: ContextReply = {
            "mode": "id_list",
            "candidates": candidates,
            "reason": reason,
            "budget_tokens": budget,
            "partial": False,
        }
        return with_gaps(reply, catalog)
    states = freshness(workspace, (offer.document for offer in packed))
    reply = {
        "mode": "assembled",
        "sections": [
            {
                "id": document.id,
                "corpus": document.corpus,
                "title": document.title,
                "section": section.name,
                "body": section.body,
                "tokens": count_tokens(section.body),
                "freshness": states[document.path],
            }
            for document, section in packed
        ],
        "used_tokens": used,
        "budget_tokens": budget,
        "related": _related(catalog, [offer.document for offer in packed]),
        "omitted_for_budget": omitted,
        "partial": False,
    }
    return with_gaps(reply, catalog)


def _answering(workspace: Workspace, question: str) -> Iterator[Offer]:
    if not question.strip():
        return
    from memobank.queries.search import RETIRED, rank

    catalog = workspace.catalog
    hits = rank(
        workspace, parse_query(question), DOCUMENTS_PER_QUESTION, lambda d: d.status not in RETIRED
    ).hits
    for place in range(SECTIONS_PER_DOCUMENT):
        for hit in (hit for hit in hits if hit.score >= WEAKEST_SHARE * hits[0].score):
            document = catalog.document(hit.key)
            parts = catalog.outline(document).parts
            # Where only the title or a tag matched, the document's rules are the answer.
            offers = [Offer(document, parts[n]) for n in hit.sections] or rules_of(catalog, [document])
            yield from (offer for offer in offers[place : place + 1] if not is_blank(offer.section.body))


def _pack(offers: list[Offer], budget: int) -> tuple[list[Offer], list[OmittedSection], int]:
    packed: list[Offer] = []
    omitted: list[OmittedSection] = []
    used = 0
    for offer in {(each.document.path, each.section.line): each for each in offers}.values():
        if any(map(offer.lies_within, packed)):
            continue
        if used + (tokens := count_tokens(offer.section.body)) <= budget:
            packed.append(offer)
            used += tokens
        else:
            omitted.append({"id": offer.document.id, "section": offer.section.name, "tokens": tokens})
    return packed, omitted, used


def _why_nothing(offers: list[Offer], governors: list[Document], files: Sequence[str], budget: int) -> str:
    if offers:
        smallest = min(count_tokens(offer.section.body) for offer in offers)
        return f"No section fits in {budget} tokens; the smallest takes {smallest}. Raise the budget."
    if governors:
        return "The documents that govern this have no rules written in them yet."
    return UNDOCUMENTED if files else "No document matches. Try other words, or give a path."


def _related(catalog: Catalog, documents: list[Document]) -> list[Related]:
    included = {document.id for document in documents}
    related: dict[str, Related] = {}
    for handle in (handle for document in documents for handle in document.handles):
        if handle.id not in included:
            known = catalog.with_id(handle.id)
            related[handle.id] = (
                {"ref": f"{known[0].kind}:{handle.id}", "title": known[0].title}
                if known
                else {"ref": handle.ref}
            )
    return list(related.values())[:MAX_LISTED]
