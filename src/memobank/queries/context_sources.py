"""The documents that a request for context draws on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memobank.corpus.catalog import Catalog
from memobank.model.document import Document
from memobank.model.rule import DocumentRules
from memobank.rules.candidates import ALWAYS_ON, ANSWERING, GOVERNING, TAGGED, Source
from memobank.rules.governing import (
    governing_documents,
    only_for,
    rules_for,
    rules_in,
    rules_of_every_section,
)
from memobank.support.cache import Cache
from memobank.support.lazy import LazyModule

if TYPE_CHECKING:
    from memobank.queries import search
    from memobank.search.ranking import Hit
else:
    search = LazyModule("memobank.queries.search")

DOCUMENTS_PER_QUESTION = 6
SECTIONS_PER_DOCUMENT = 2
WEAKEST_SHARE = 0.3  # of the best score; anything weaker is noise


class ContextRequest(NamedTuple):
    question: str
    tags: Sequence[str]
    budget: int
    change: str
    files: Sequence[str] = ()
    hint: str = ""  # about files that do not exist, or that have moved


def context_sources(request: ContextRequest, catalog: Catalog, cache: Cache) -> list[Source]:
    sources: dict[str, Source] = {}
    for document in governing_documents(catalog, request.files):
        rules = rules_for(request.files, document, catalog, cache)
        if document.always:  # the client has most likely loaded it already
            sources[document.path] = Source(document, rules, "matching", group=ALWAYS_ON)
        else:
            sources[document.path] = Source(document, rules, "all", group=GOVERNING)

    for document in _tagged_documents(request.tags, catalog):
        if document.path not in sources:
            sources[document.path] = Source(document, rules_in(document, catalog, cache), "all", group=TAGGED)

    for place, hit in enumerate(_good_hits(request.question, catalog, cache)):
        document = catalog.document(hit.key)
        rules = rules_of_every_section(document, catalog, cache)
        rules = only_for(request.files, document, rules, keeps_rules=True)
        source = sources.get(document.path, Source(document, rules, "answers", group=ANSWERING))
        # Every document's best section comes before any document's second best.
        answers = {}
        for round_, numbers in enumerate(_answering_sections(hit, rules, catalog)):
            answers.update(dict.fromkeys(numbers, round_ * DOCUMENTS_PER_QUESTION + place))
        sources[document.path] = source._replace(rules=rules, answers=answers)
    return list(sources.values())


def _tagged_documents(tags: Sequence[str], catalog: Catalog) -> list[Document]:
    documents = []
    for tag in tags:
        documents += catalog.tagged(tag.strip())
    return [document for document in documents if catalog.is_in_force(document) and not document.always]


def _good_hits(question: str, catalog: Catalog, cache: Cache) -> "list[Hit]":
    if not question.strip():
        return []
    hits = search.best_current_documents(question, DOCUMENTS_PER_QUESTION, catalog, cache)
    return [hit for hit in hits if hit.score >= WEAKEST_SHARE * hits[0].score]


def _answering_sections(hit: "Hit", rules: DocumentRules, catalog: Catalog) -> list[list[int]]:
    """For each of the best parts of a document, list the numbers of the sections that it is made of."""
    numbered = list(enumerate(rules.sections))
    if not hit.sections:
        # Only the title or a tag matched, so the document's rules are the answer.
        offered = [
            (number, section) for number, section in numbered if section.is_offered and section.rule_count
        ]
        offered.sort(key=lambda pair: not pair[1].is_binding)
        return [[number] for number, _ in offered[:SECTIONS_PER_DOCUMENT]]

    parts = catalog.outline(catalog.document(hit.key)).parts
    found = []
    for part_number in hit.sections[:SECTIONS_PER_DOCUMENT]:
        part = parts[part_number]
        found.append([number for number, section in numbered if part.line <= section.line < part.end])
    return found
