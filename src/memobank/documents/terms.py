"""The terms of a term map, of a `kind: term` document and of a glossary."""

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.findings import Finding
from memobank.base.text import MAX_DOCUMENT_BYTES
from memobank.base.yaml_text import Table, as_text, parse_yaml
from memobank.documents import markdown
from memobank.documents.document import Document, Header, Reading, Term
from memobank.documents.roles import Role

FENCE_INFO = ["yaml", "term-map"]
REQUIRED_KEYS = ("term", "domain", "definition")


def read_term_map(path: str, text: str, slice_name: str) -> Reading:
    """Read the fenced blocks of a term map. A bad entry becomes a problem, and the others still serve."""
    blocks = []
    for block in markdown.fenced_blocks(text, 1):
        if block.info.lower().split() == FENCE_INFO:
            blocks.append(block)
    if not blocks:
        message = "there is no fenced block with the info string `yaml term-map`; put the entries in one"
        return Reading(problems=(Finding("warning", "no-terms", path, None, message),))

    terms = []
    problems = []
    for block in blocks:
        for written in _written_terms(block):
            try:
                terms.append(_term(written, slice_name, path))
            except MemobankError as error:
                problems.append(Finding("error", "invalid-term", path, error.line or block.line, str(error)))
    return Reading(terms=tuple(terms), problems=tuple(problems))


def terms_in(document: Document, role: Role, header: Header, body: str) -> list[Term]:
    if document.kind == "term":
        return [_term_of(document, header, body)]
    if role.files.definitions is None:
        return []

    # Each folder's glossary is a domain of its own.
    domain = (
        document.slice_name if role.base == role.owner.root else paths.relative(role.base, role.owner.root)
    )
    return [
        Term(term, domain, text, tuple(aliases), document.slice_name, document.path, is_ours=False)
        for term, text, aliases in role.files.definitions(body)
    ]


def _term_of(document: Document, header: Header, body: str) -> Term:
    return Term(
        term=header.text("term") or document.title,
        domain=header.text("domain") or document.subproject,
        definition=header.text("definition") or markdown.first_paragraph(body),
        aliases=tuple(header.items("aliases")),
        slice_name=document.slice_name,
        path=document.path,
    )


def _written_terms(block: markdown.FencedBlock) -> list[object]:
    table = parse_yaml(block.text, block.line, MAX_DOCUMENT_BYTES)
    if isinstance(table, Table) and "entries" in table:
        table.refuse_repeats()
        written = table["entries"]
        if isinstance(written, list):
            return written
        if as_text(written) is None:
            return []
    raise MemobankError("the term map needs `entries:` with a list below it", line=block.line)


def _term(written: object, slice_name: str, path: str) -> Term:
    if not isinstance(written, Table):
        raise MemobankError("an entry is not a mapping; give it `term`, `domain` and `definition`")
    written.refuse_repeats()

    fields = Header(as_text(written), written.lines)
    missing = [f"`{key}`" for key in REQUIRED_KEYS if not fields.text(key)]
    if missing:
        raise MemobankError(f"this entry has no text for {', '.join(missing)}; add it", line=written.line)

    return Term(
        term=fields.text("term"),
        domain=fields.text("domain"),
        definition=fields.text("definition"),
        aliases=tuple(fields.items("aliases")),
        slice_name=slice_name,
        path=path,
    )
