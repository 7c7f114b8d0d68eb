"""Which documents govern a file, and which of their sections its editor should read, in order."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memobank.corpus.catalog import Catalog, Match
from memobank.corpus.markdown import Section, is_blank
from memobank.model.document import Document

BINDING = re.compile(r"\b(must|never)\b", re.IGNORECASE)


class Offer(NamedTuple):
    document: Document
    section: Section

    def lies_within(self, other: "Offer") -> bool:
        inside = other.section.line <= self.section.line and self.section.end <= other.section.end
        return inside and self.document.path == other.document.path


def governing(catalog: Catalog, path: str) -> list[Match]:
    """A folder is governed by whatever governs all that lies directly in it."""
    return catalog.governing(f"{path}/" if os.path.isdir(path) else path)


def governors_of(catalog: Catalog, files: Sequence[str]) -> list[Document]:
    """Each file's closest document comes before any file's second. The client has the always-on ones."""
    ranked = [
        (place, document)
        for path in files
        for place, (document, _) in enumerate(governing(catalog, path))
        if not document.always
    ]
    ranked.sort(key=lambda pair: pair[0])
    return list({document.path: document for _, document in ranked}.values())


def rules_of(catalog: Catalog, documents: Iterable[Document]) -> list[Offer]:
    """Every document's Restrictions, then every document's Contract."""
    binding, rest = [], []
    for document in documents:
        first, second = _two_rounds(catalog, document)
        binding += [Offer(document, section) for section in first]
        rest += [Offer(document, section) for section in second]
    return [offer for offer in binding + rest if not is_blank(offer.section.body)]


def _two_rounds(catalog: Catalog, document: Document) -> tuple[list[Section], list[Section]]:
    outline = catalog.outline(document)
    restrictions, contract = (outline.with_word(word) for word in ("restrictions", "contract"))
    # A rule file's "API contracts" is one topic among many, not the heading of our template.
    follows_template = not document.source or any(
        re.match(r"(restrictions|contract)\b(?! \w)", section.name, re.I)
        for section in restrictions + contract
    )
    if (restrictions or contract) and follows_template:
        return restrictions, contract
    binding = [part for part in outline.parts if BINDING.search(f"{part.name}\n{part.body}")]
    return binding, [part for part in outline.parts if part not in binding]


def binding_sections(catalog: Catalog, document: Document) -> list[Section]:
    """The Restrictions, or what comes closest."""
    first, second = _two_rounds(catalog, document)
    return first or second
