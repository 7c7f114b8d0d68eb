"""Which documents govern some files, and their rules in the order that they should be read."""

import os
from collections.abc import Iterable, Sequence

from memobank.corpus.catalog import Catalog, Match
from memobank.corpus.document_text import DocumentText
from memobank.model.document import Document
from memobank.model.rule import Rule
from memobank.rules.extract import rules_in


def governing(catalog: Catalog, path: str) -> list[Match]:
    """List the documents that govern a path, closest first.

    A folder is governed by whatever governs everything that lies directly in it.
    """
    if os.path.isdir(path):
        return catalog.governing(f"{path}/")
    return catalog.governing(path)


def governing_documents(catalog: Catalog, files: Sequence[str]) -> list[Document]:
    """List the documents that govern any of the files, without the always-on ones, which the client has.

    Each file's closest document comes before any file's second closest.
    """
    ranked = []
    for path in files:
        for rank, match in enumerate(governing(catalog, path)):
            if not match.document.always:
                ranked.append((rank, match.document))
    ranked.sort(key=lambda pair: pair[0])
    by_path = {document.path: document for _, document in ranked}
    return list(by_path.values())


def rules_of(catalog: Catalog, documents: Iterable[Document]) -> list[Rule]:
    """List every document's binding rules, and then every document's other rules."""
    rules = []
    for document in documents:
        rules += rules_in(DocumentText(document, catalog))
    return sorted(rules, key=lambda rule: not rule.is_binding)
