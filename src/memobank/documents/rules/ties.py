"""Tying the entries of the checks files to their rules, and to the identical copies of those.

The whole result is cached until any document changes. Each step is cached too, by its own document.
"""

import re
from collections.abc import Sequence

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.text import one_line, shortened
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document, Entry
from memobank.documents.rules.rule import Place

LONGEST_QUOTED = 160
MOST_LINES_NAMED = 5


class Tie(NamedTuple):
    """An entry, and what it names."""

    entry: Entry
    document: Document | None = None  # None if there is no such document
    place: Place | None = None  # None if the entry has lost its rule, or has a fault that hides it
    loss: str = ""  # why it has lost its rule, and the fix
    copies: tuple[tuple[Document, Place], ...] = ()  # the same rule in other documents that govern files


def ties_of(catalog: Catalog) -> list[Tie]:
    return catalog.derived(_tie_all) if catalog.has_checks_files else []


def marks_of(document: Document, catalog: Catalog) -> dict[str, list[str]]:
    """For the fingerprint of each rule of a document, give the ids of its checks in the checks files."""
    return catalog.derived(_all_marks).get(document.path, {})


def tie(entries: Sequence[Entry], catalog: Catalog) -> list[Tie]:
    """Tie some entries to the catalog's rules. This does not look for copies."""
    by_name: dict[tuple[str, str], Tie] = {}
    ties = []
    for entry in entries:
        name = entry.base, entry.document
        by_name[name] = by_name.get(name) or _with_document(entry, catalog)
        ties.append(by_name[name]._replace(entry=entry))

    by_path: dict[str, list[int]] = {}
    for number, each in enumerate(ties):
        if each.document and each.entry.words and not each.loss:
            by_path.setdefault(each.document.path, []).append(number)

    for path, numbers in by_path.items():
        all_words = sorted({ties[number].entry.words for number in numbers})
        text = DocumentText(catalog.document(path), catalog)
        found = catalog.cache.call(_places_of_each, text, all_words, about=path)
        for number in numbers:
            ties[number] = _with_place(ties[number], *found[ties[number].entry.words])
    return ties


def _with_document(entry: Entry, catalog: Catalog) -> Tie:
    if not entry.document:
        return Tie(entry)
    try:
        document = catalog.at_name(entry.document_path) or catalog.find(entry.document)
    except MemobankError as error:
        if entry.document in catalog.ids or any(each.path == entry.document_path for each in catalog.faults):
            return Tie(entry, loss=str(error))
        return Tie(entry, loss=_why_no_document(entry, catalog))

    if not catalog.is_in_force(document):
        return Tie(
            entry, document, loss=f"{one_line(entry.document)} is no longer in force; remove the entry"
        )
    return Tie(entry, document)


def _why_no_document(entry: Entry, catalog: Catalog) -> str:
    cause = f"no document has the path or the id {entry.document!r}"
    holder = next(iter(_holding_any([entry.words], catalog)), None)
    if holder is None:
        return f"{cause}; name one that `memobank list` shows, or remove the entry"
    name = one_line(paths.relative(holder.path, entry.base))
    return f"{cause}; the nearest is {name}; name that, or run `memobank fix` if it has moved there"


def _with_place(found: Tie, places: list[Place], nearest: Place | None) -> Tie:
    if len(places) == 1:
        return found._replace(place=places[0])

    words = repr(shortened(found.entry.words, LONGEST_QUOTED))
    name = one_line(found.entry.document)
    if places:
        lines = ", ".join(str(place.line) for place in places[:MOST_LINES_NAMED])
        cause = f"the words {words} stand in {len(places)} places of {name} (lines {lines})"
        nearest, fix = places[0], "give `rule` words that only one of them has"
    else:
        cause = f"the words {words} are not in {name}"
        fix = "copy words of the rule into `rule`, or remove the entry"
    if nearest:
        cause += f"; the nearest rule is at line {nearest.line}: {shortened(nearest.text, LONGEST_QUOTED)!r}"
    return found._replace(loss=f"{cause}; {fix}")


def _tie_all(catalog: Catalog) -> list[Tie]:
    ties = tie(catalog.entries, catalog)
    checked = [each for each in ties if each.place and not each.entry.is_skip]

    copies: dict[str, dict[str, tuple[Document, Place]]] = {}  # by fingerprint, and then by path
    for document in _holding_any(sorted({each.entry.words for each in checked}), catalog):
        if document.globs.includes and document.status != "draft":
            for place in catalog.cache.call(_rules_of, DocumentText(document, catalog), about=document.path):
                copies.setdefault(place.fingerprint, {}).setdefault(document.path, (document, place))

    def with_copies(each: Tie) -> Tie:
        if not each.document or not each.place or each.document.status == "draft":
            return each
        found = copies.get(each.place.fingerprint, {})
        return each._replace(copies=tuple(found[path] for path in found if path != each.document.path))

    return [with_copies(each) for each in ties]


def _holding_any(all_words: list[str], catalog: Catalog) -> list[Document]:
    """List the documents that may hold one of some words. The others need not be split into rules."""
    wanted = [letters for letters in map(_letters_of, all_words) if letters]
    return [
        document
        for document in (catalog.in_force() if wanted else ())
        if any(map(_letters_in(document, catalog).__contains__, wanted))
    ]


def _letters_in(document: Document, catalog: Catalog) -> str:
    return catalog.cache.call(_letters_of_document, DocumentText(document, catalog), about=document.path)


def _letters_of_document(text: DocumentText) -> str:
    content = text.content()
    return _letters_of(f"{content.frontmatter.get('description', '')} {content.body}")


def _letters_of(text: str) -> str:
    """Copies of a rule may differ in their bullets, their numbers and their emphasis."""
    return re.sub(r"[\W\d]++", "", text)


def _all_marks(catalog: Catalog) -> dict[str, dict[str, list[str]]]:
    marks: dict[str, dict[str, list[str]]] = {}
    for entry, document, place, _, copies in ties_of(catalog):
        if not document or not place or not entry.id or entry.is_skip or entry.fault:
            continue
        for holder, _ in ((document, place), *copies):
            ids = marks.setdefault(holder.path, {}).setdefault(place.fingerprint, [])
            if entry.id not in ids:
                ids.append(entry.id)
    return marks


def _places_of_each(text: DocumentText, all_words: list[str]) -> dict[str, tuple[list[Place], Place | None]]:
    """For each of some words, give their places. If they have none, also give the nearest rule."""
    from memobank.documents.rules.places import RuleFinder  # a warm call parses no Markdown

    finder = RuleFinder(text)
    found = {words: finder.places_of(words) for words in all_words}
    return {words: (places, None if places else finder.nearest_to(words)) for words, places in found.items()}


def _rules_of(text: DocumentText) -> list[Place]:
    from memobank.documents.rules.places import RuleFinder

    return RuleFinder(text).places
