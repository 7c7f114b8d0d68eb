"""The terms of a term map, and of a `kind: term` document."""

import re

from memobank.corpus import markdown
from memobank.corpus.header import Header
from memobank.corpus.yaml_text import Table, as_text, parse_yaml
from memobank.model.document import Document, Reading, Term
from memobank.model.finding import Finding
from memobank.support.errors import MemobankError
from memobank.support.text import MAX_DOCUMENT_BYTES

FENCE = ["yaml", "term-map"]


def read_term_map(path: str, text: str, corpus: str) -> Reading:
    fenced = markdown.fenced_blocks(text, 1)
    blocks = [(block, line) for info, block, line in fenced if info.lower().split() == FENCE]
    if not blocks:
        message = "there is no fenced block with the info string `yaml term-map`; put the entries in one"
        return Reading(problems=(Finding("warning", "no-terms", path, None, message),))
    terms, problems = [], []
    for block, line in blocks:
        for entry in _entries(block, line):
            try:
                terms.append(_term(entry, corpus, path))
            except MemobankError as error:
                problems.append(Finding("error", "invalid-term", path, error.line or line, str(error)))
    return Reading(terms=tuple(terms), problems=tuple(problems))


def term_of(document: Document, header: Header, body: str) -> Term:
    paragraphs = (block.strip() for block in re.sub(r"(?m)^#{1,6} .*", "", body).split("\n\n"))
    definition = header.text("definition") or next((p for p in paragraphs if not markdown.is_blank(p)), "")
    name, domain = header.text("term") or document.title, header.text("domain") or document.subproject
    return Term(name, domain, definition, tuple(header.items("aliases")), document.corpus, document.path)


def _entries(block: str, line: int) -> list[object]:
    table = parse_yaml(block, line, MAX_DOCUMENT_BYTES)
    if isinstance(table, Table) and "entries" in table:
        table.refuse_repeats()
        if isinstance(table["entries"], list):
            return list(table["entries"])
        if as_text(table["entries"]) is None:
            return []
    raise MemobankError("the term map needs `entries:` with a list below it", line=line)


def _term(entry: object, corpus: str, path: str) -> Term:
    if not isinstance(entry, Table):
        raise MemobankError("an entry is not a mapping; give it `term`, `domain` and `definition`")
    entry.refuse_repeats()
    fields = Header(as_text(entry), entry.lines, [], [])
    if missing := [key for key in ("term", "domain", "definition") if not fields.text(key)]:
        raise MemobankError(f"this entry has no text for `{'`, `'.join(missing)}`; add it", line=entry.line)
    aliases = tuple(fields.items("aliases"))
    return Term(fields.text("term"), fields.text("domain"), fields.text("definition"), aliases, corpus, path)
