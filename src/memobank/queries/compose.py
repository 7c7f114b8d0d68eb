"""The rules that matter for some files, a question or tags, packed into a budget."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memobank.checks.drift.freshness import Freshness
from memobank.corpus.catalog import Catalog
from memobank.corpus.document_text import DocumentText
from memobank.corpus.markdown import is_blank
from memobank.model.document import Document
from memobank.model.replies import ContextReply, ContextSection, OmittedSection, Related
from memobank.model.rule import Rule
from memobank.queries.replies import UNDOCUMENTED, with_gaps
from memobank.rules.choose import choose
from memobank.rules.extract import rule_of
from memobank.rules.governing import governing_documents, rules_of
from memobank.support.cache import Cache
from memobank.support.errors import require_at_least
from memobank.support.lazy import LazyModule
from memobank.support.text import count_tokens

if TYPE_CHECKING:
    from memobank.queries import search
else:
    search = LazyModule("memobank.queries.search")

DOCUMENTS_PER_QUESTION = 6
SECTIONS_PER_DOCUMENT = 2
WEAKEST_SHARE = 0.3  # of the best score; anything weaker is noise
MOST_RELATED = 40


class ContextRequest(NamedTuple):
    question: str
    files: Sequence[str]
    tags: Sequence[str]
    budget: int


def compose_context(
    request: ContextRequest, catalog: Catalog, cache: Cache, freshness: Freshness
) -> ContextReply:
    require_at_least("budget_tokens", request.budget, 0)
    governing = governing_documents(catalog, request.files)
    candidates = rules_of(catalog, governing)
    if request.question.strip():
        candidates += _answering_rules(request.question, catalog, cache, already_listed=candidates)
    candidates += rules_of(catalog, _tagged_documents(request.tags, catalog))

    choice = choose(candidates, request.budget)
    if not choice.chosen:
        return with_gaps(_empty_reply(request, governing, candidates), catalog)

    documents = [rule.document for rule in choice.chosen]
    states = freshness.of(documents, request.files)
    sections = []
    for rule in choice.chosen:
        sections.append(
            ContextSection(
                id=rule.document.id,
                corpus=rule.document.corpus,
                title=rule.document.title,
                section=rule.section,
                body=rule.text,
                tokens=count_tokens(rule.text),
                freshness=states[rule.document.path],
            )
        )
    reply = ContextReply(
        mode="assembled",
        sections=sections,
        used_tokens=choice.tokens,
        budget_tokens=request.budget,
        related=_related(documents, catalog),
        omitted_for_budget=[_omitted_section(rule) for rule in choice.omitted],
        partial=False,
    )
    return with_gaps(reply, catalog)


def _tagged_documents(tags: Sequence[str], catalog: Catalog) -> list[Document]:
    documents = []
    for tag in tags:
        documents += catalog.tagged(tag.strip())
    return [document for document in documents if document.is_live and not document.always]


def _answering_rules(question: str, catalog: Catalog, cache: Cache, already_listed: list[Rule]) -> list[Rule]:
    """List the sections that answer a question: every document's best one, then every second best."""
    hits = search.best_current_documents(question, DOCUMENTS_PER_QUESTION, catalog, cache)
    ranked = []
    for hit in hits:
        if hit.score < WEAKEST_SHARE * hits[0].score:
            continue
        text = DocumentText(catalog.document(hit.key), catalog)
        parts = text.outline().parts
        best = hit.sections[:SECTIONS_PER_DOCUMENT]
        rules = [rule_of(text, parts[number], without=already_listed) for number in best]
        if not rules:
            # Only the title or a tag matched, so the document's rules are the answer.
            rules = rules_of(catalog, [text.document])[:SECTIONS_PER_DOCUMENT]
        ranked += list(enumerate(rules))

    ranked.sort(key=lambda pair: pair[0])
    return [rule for _, rule in ranked if not is_blank(rule.text)]


def _omitted_section(rule: Rule) -> OmittedSection:
    return OmittedSection(id=rule.document.id, section=rule.section, tokens=count_tokens(rule.text))


def _empty_reply(request: ContextRequest, governing: list[Document], candidates: list[Rule]) -> ContextReply:
    if candidates:
        smallest = min(count_tokens(rule.text) for rule in candidates)
        reason = (
            f"No section fits in {request.budget} tokens; the smallest takes {smallest}. Raise the budget."
        )
    elif governing:
        reason = "The documents that govern this have no rules written in them yet."
    elif request.files:
        reason = UNDOCUMENTED
    else:
        reason = "No document matches. Try other words, or give a path."

    ids = [document.id for document in governing] + [rule.document.id for rule in candidates]
    return ContextReply(
        mode="id_list",
        candidates=list(dict.fromkeys(ids)),
        reason=reason,
        budget_tokens=request.budget,
        partial=False,
    )


def _related(documents: list[Document], catalog: Catalog) -> list[Related]:
    """List the documents that these name, and that are not among them."""
    included = {document.id: document for document in documents}
    related: dict[str, Related] = {}
    for document in included.values():
        for handle in document.handles:
            if handle.id in included:
                continue
            named = catalog.with_id(handle.id)
            if named:
                related[handle.id] = Related(ref=f"{named[0].kind}:{handle.id}", title=named[0].title)
            else:
                related[handle.id] = Related(ref=handle.ref)
    return list(related.values())[:MOST_RELATED]
