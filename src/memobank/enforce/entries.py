"""From the entries of the checks files to checks, each with the files that it may cover, or to errors."""

from collections.abc import Iterator

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.findings import WrittenRule
from memobank.base.globs import Globs, compile_globs
from memobank.base.text import shortened
from memobank.documents.catalog import Catalog
from memobank.documents.document import LINKED, Document, Entry
from memobank.documents.registry import Registry
from memobank.documents.rules.quote import LONGEST_RULE
from memobank.documents.rules.rule import Place
from memobank.documents.rules.ties import Tie, ties_of
from memobank.enforce.kinds import texts_of
from memobank.enforce.rulebook import (
    LOST_ITS_RULE,
    NO_SCOPE,
    BadCheck,
    Copy,
    Definition,
    Fault,
    Start,
    Written,
)


def read_entries(catalog: Catalog) -> list[Copy | Fault]:
    found: list[Copy | Fault] = []
    for tie in ties_of(catalog):
        found += _read_entry(tie, catalog)
    return found


def _read_entry(tie: Tie, catalog: Catalog) -> Iterator[Copy | Fault]:
    entry = tie.entry
    document = tie.document or stand_in_for(entry.path, entry.base)._replace(id=entry.document)
    place = tie.place or Place(entry.line, shortened(entry.words, LONGEST_RULE), fingerprint="")
    rule = WrittenRule(document.id, document.path if tie.place else entry.path, *place)

    def fault(code: str, line: int | None, reason: str) -> Fault:
        bad = BadCheck(entry.id, entry.path, entry.line, code, line or entry.line, reason, rule)
        return Fault(document, bad._replace(is_skip=entry.is_skip))

    if entry.fault:
        yield fault("invalid-check", entry.fault_line, entry.fault)
        return
    if entry.is_skip:
        return
    if tie.document and not catalog.is_in_force(tie.document):
        yield fault(LOST_ITS_RULE, entry.key_lines["document"], tie.loss)
        return

    document = _with_scope(document, tie.place, entry)
    for start in _starts_of(entry, document, catalog.registry):
        # Lines count from the entry's first, so that an entry which only moves is not proved again.
        key_lines = {key: line - entry.line for key, line in entry.key_lines.items()}
        written = Written(entry.values, key_lines, document.globs, document.is_rule_file, start)
        about = f"{entry.path} {entry.id} {entry.document} {start.base}"
        read = catalog.cache.call(_read_check, written, catalog.registry, about=about)
        if isinstance(read, BadCheck):
            if read.reason == NO_SCOPE and not tie.document:
                yield fault(LOST_ITS_RULE, entry.key_lines["document"], tie.loss)
            elif read.reason == NO_SCOPE:
                reason = "its document governs no file; add `files` with all that the check is to cover"
                yield fault(read.code, entry.line, reason)
            else:
                yield fault(read.code, entry.line + read.error_line, read.reason)
            return

        definition = read._replace(path=entry.path, line=entry.line, rule=rule)
        yield Copy(document, definition)
        for other, its_place in tie.copies:
            copied = definition._replace(rule=WrittenRule(other.id, other.path, *its_place))
            yield Copy(_with_scope(other, its_place, entry), copied)


def stand_in_for(checks_file: str, base: str) -> Document:
    """Make up a document for a check whose own is gone, so that the check can still run on its `files`."""
    name = paths.name(checks_file)
    return Document(
        name,
        "spec",
        name,
        "active",
        checks_file,
        slice_name="",
        subproject="",
        blob="",
        source=LINKED,
        bases=(base, base),
    )


def _with_scope(document: Document, place: Place | None, entry: Entry) -> Document:
    """Set the globs within which an entry's check runs.

    They are those of the part that holds the rule, or else the document's, or else the entry's own `files`.
    """
    parts = [part for part in document.parts if place and part.line <= place.line]
    if parts:
        return document._replace(globs=parts[-1].globs)
    if document.globs.includes or "files" not in entry.values:
        return document

    try:
        files = texts_of(entry.values["files"])
        globs = compile_globs(entry.base, files, bare_names_anywhere=document.is_rule_file)
    except MemobankError:
        globs = Globs()  # reading the check says what is wrong with them
    return document._replace(globs=globs, governs_citations=False)


def _starts_of(entry: Entry, document: Document, registry: Registry) -> list[Start]:
    """A check of a shared slice runs once for each slice, the deepest first."""
    if not registry.is_shared(entry.path):
        return [Start(entry.base if document.shared else document.bases[0], entry.base)]
    roots = sorted((slice_.root for slice_ in registry.own_slices), key=len, reverse=True)
    return [Start(root, root) for root in roots]


def _read_check(written: Written, registry: Registry) -> Definition | BadCheck:
    from memobank.enforce.definition import read_check  # it loads the parsers

    return read_check(written, registry)
