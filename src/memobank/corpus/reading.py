"""One file's bytes, read in whichever format its place gives it."""

import re

from memobank.corpus import markdown
from memobank.corpus.citations import Citation, citations
from memobank.corpus.foreign import read_foreign
from memobank.corpus.formats import FOLDER_FORMAT, LOOSE, TERM_MAP, Role
from memobank.corpus.header import LIST_KEYS, Header, Split, read_header, split
from memobank.corpus.island import Island
from memobank.corpus.native import HeaderReader, has_identity, joins_corpus, read_native
from memobank.corpus.terms import read_term_map, term_of
from memobank.model.document import ADOPTED, OURS, Content, Document, Reading
from memobank.model.finding import Finding, Level
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.text import MAX_DOCUMENT_BYTES, decode

HEADER_OF_OURS = re.compile(rb"\A\W*---.{0,65536}?^(applies_to|kind)\s*:", re.DOTALL | re.MULTILINE)


def read_file(path: str, data: bytes, blob: str, roles: list[Role], island: Island) -> Reading:
    """Never raises: a file that cannot be read becomes a problem, and the others still serve."""
    first = roles[0].format
    if first.unread:
        return Reading(problems=(Finding("warning", "vendor-mismatch", path, None, first.unread),))
    if first.source == LOOSE and not HEADER_OF_OURS.match(data.replace(b"\0", b"")):
        return Reading()
    try:
        if len(data) > MAX_DOCUMENT_BYTES:
            raise MemobankError("the file is over 2 MiB; split it")
        text = decode(data)
        if first.source == TERM_MAP:
            return read_term_map(path, text, roles[0].slice.name)
        return _read_document(path, text, blob, roles, island)
    except MemobankError as error:
        return unreadable(path, roles[0], str(error), error.line)


def unreadable(path: str, role: Role, message: str, line: int | None = None) -> Reading:
    level: Level = "error" if role.format.source in (OURS, LOOSE, TERM_MAP, ADOPTED) else "warning"
    return Reading(problems=(Finding(level, "unreadable", path, line, message),))


def exact_citations(document: Document, content: Content, island: Island) -> list[Citation]:
    spans = markdown.spans(content.body, content.body_line)
    return citations(spans, document.path, document.bases, _top(document, island))


def header_of(data: bytes) -> Header:
    """Of an old version of a document; empty where it cannot be read."""
    try:
        return read_header(split(decode(data)))
    except MemobankError:
        return Header({}, {}, [], [])


def _read_document(path: str, text: str, blob: str, roles: list[Role], island: Island) -> Reading:
    role = roles[0]
    parts, header = _split(text, role)
    if role.format.source == LOOSE and not joins_corpus(header):
        return Reading()
    reader = HeaderReader(path, header)
    frontmatter = {key: _served(header, key) for key in header.values}
    content = Content(frontmatter, header.lines, parts.body, parts.body_line)
    title = header.text("title") or markdown.first_heading(parts.body) or paths.printable(paths.name(path))
    in_docs = paths.is_within(path, f"{role.slice.root}/docs")
    if role.format.source in (OURS, LOOSE) or (in_docs and has_identity(header)):
        document = read_native(reader, role, title, blob)
    else:
        document = read_foreign(reader, roles, island, content, title, blob)
    problems = reader.problems + [
        Finding(
            "error",
            "repeated-key",
            path,
            line,
            f"the key `{key}` is repeated, and only the last counts; keep one",
        )
        for key, line in header.repeated
    ]
    if document.is_rule_file:
        problems = [problem._replace(level="warning") for problem in problems]
    document = _with_citations(document._replace(bases=(role.slice.root, role.base)), parts.body, island)
    terms = (term_of(document, header, parts.body),) if document.kind == "term" else ()
    return Reading(document, content, terms, tuple(dict.fromkeys(problems)))


def _split(text: str, role: Role) -> tuple[Split, Header]:
    try:
        parts = split(text)
        return parts, read_header(parts)
    except MemobankError:
        # Where a header has no say in what the file governs, a leading `---` may be just a rule.
        if role.format != FOLDER_FORMAT and role.format.source != ADOPTED:
            raise
    return Split(None, 1, text, 1), Header({}, {}, [], [])


def _served(header: Header, key: str) -> object:
    value = header.values[key]
    return header.items(key) if key in LIST_KEYS and isinstance(value, str | list) else value


def _with_citations(document: Document, body: str, island: Island) -> Document:
    if not document.is_live:
        return document
    cited = citations(markdown.possible_spans(body), document.path, document.bases, _top(document, island))
    return document._replace(
        maybe_cited_paths=tuple(dict.fromkeys(target for citation in cited for target in citation.targets)),
        maybe_cited_names=tuple(citation.text for citation in cited if not citation.targets),
    )


def _top(document: Document, island: Island) -> str:
    home = island.slice_of(document.path)
    return (home and home.top) or island.root
