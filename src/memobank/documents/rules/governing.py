"""Which documents govern some files, and their rules."""

import os
from collections.abc import Sequence

from memobank.base import paths
from memobank.documents.catalog import Catalog, DocumentText, Match
from memobank.documents.document import OURS, Document
from memobank.documents.rules.rule import Cues, DocumentRules

MOST_CONTENT_BYTES = 512 * 1024  # of all the files together


def governing(catalog: Catalog, path: str) -> list[Match]:
    """List the documents that govern a path, closest first.

    A folder is governed by whatever governs everything that lies directly in it.
    """
    if os.path.isdir(path):
        return catalog.governing(f"{path}/")
    return catalog.governing(path)


def governing_documents(catalog: Catalog, files: Sequence[str]) -> list[Document]:
    """List the documents that govern any of the files.

    Each file's closest document comes before any file's second closest. Shared and always-on ones come last.
    """
    ranked = []
    for path in files:
        for rank, match in enumerate(governing(catalog, path)):
            ranked.append((rank, match.document))
    ranked.sort(key=lambda pair: (pair[1].always, pair[1].shared, pair[0]))
    by_path = {document.path: document for _, document in ranked}
    return list(by_path.values())


def gives_rules(document: Document) -> bool:
    """Whether a document's rules can reach an agent: it governs some file, or is loaded on demand."""
    if document.governs_citations:
        return any(map(os.path.isfile, document.globs.prefixes()))
    return bool(document.globs.includes or document.on_demand_for.includes)


def rules_in(document: Document, catalog: Catalog) -> DocumentRules:
    """The rules that a document offers for the files that it governs."""
    text = DocumentText(document, catalog)
    return catalog.cache.call(_extract, text, True, _marks_of(document, catalog), about=document.path)


def rules_for(files: Sequence[str], document: Document, catalog: Catalog) -> DocumentRules:
    """Leave out the parts of a document that are for other files."""
    return only_for(files, document, rules_in(document, catalog))


def unasked_rules(document: Document, catalog: Catalog) -> DocumentRules:
    """The rules that the hook may send: all of our own spec's, and only the directives of another document.

    The directives are cached by themselves, since they are often a small part of a long rule file.
    """
    if document.source == OURS:
        return rules_in(document, catalog)
    text = DocumentText(document, catalog)
    return catalog.cache.call(_extract_directives, text, _marks_of(document, catalog), about=document.path)


def cues_for(path: str, document: Document, catalog: Catalog) -> Sequence[Cues]:
    """The cues of the directives that a document has for a file."""
    cues = catalog.cache.call(_extract_cues, DocumentText(document, catalog), about=document.path)
    if not document.parts:
        return cues
    for_file = only_for([path], document, unasked_rules(document, catalog))
    passages = {rule.passages[0].number for rule in for_file.rules}
    return [each for each in cues if each.passage in passages]


def only_for(
    files: Sequence[str], document: Document, all_rules: DocumentRules, keeps_rules: bool = False
) -> DocumentRules:
    """Offer only the parts that govern these files. With `keeps_rules`, the others stay for questions."""
    if not document.parts or not files:
        return all_rules

    asked = [f"{path}/" if os.path.isdir(path) else path for path in files]
    sections = []
    for section in all_rules.sections:
        started = [part for part in document.parts if part.line <= section.line]
        is_offered = section.is_offered and bool(started) and any(map(started[-1].globs.matches, asked))
        sections.append(section._replace(is_offered=is_offered))
    rules = [rule for rule in all_rules.rules if keeps_rules or sections[rule.section].is_offered]
    return DocumentRules(tuple(sections), tuple(rules))


def rules_of_every_section(document: Document, catalog: Catalog) -> DocumentRules:
    """Include the sections that are not offered for a file, since any of them may answer a question."""
    offered = rules_in(document, catalog)
    if all(section.is_offered for section in offered.sections):
        return offered
    text = DocumentText(document, catalog)
    marks = _marks_of(document, catalog)
    return catalog.cache.call(_extract, text, False, marks, about=f"all of {document.path}")


def content_of(files: Sequence[str], root: str) -> str:
    """Read some files to rank rules by. A file's name counts too, and is all that a new file has."""
    texts = []
    for path in files:
        texts.append(paths.relative(path, root))
        if os.path.isfile(path):  # not a pipe or a device, which could block
            try:
                data = paths.read_bytes(path, MOST_CONTENT_BYTES // len(files))
            except OSError:
                continue
            texts.append(data.decode(errors="replace"))
    return "\n".join(texts)


def _marks_of(document: Document, catalog: Catalog) -> dict[str, list[str]]:
    if not catalog.has_checks_files:
        return {}
    from memobank.documents.rules.ties import marks_of

    return marks_of(document, catalog)


def _extract(text: DocumentText, only_offered: bool, marks: dict[str, list[str]]) -> DocumentRules:
    """With a warm cache this is never called, and the Markdown parser is never imported."""
    from memobank.documents.rules.extract import extract_rules, with_marks_of_entries

    found = extract_rules(text, only_offered)
    return with_marks_of_entries(found, marks, text.document.status == "draft") if marks else found


def _extract_directives(text: DocumentText, marks: dict[str, list[str]]) -> DocumentRules:
    sections, rules = _extract(text, only_offered=True, marks=marks)
    return DocumentRules(sections, tuple(rule for rule in rules if rule.is_directive))


def _extract_cues(text: DocumentText) -> tuple[Cues, ...]:
    from memobank.documents.rules.cues import cues_of

    return cues_of(_extract(text, only_offered=True, marks={}))
