"""From the bytes of one file to a document, in the format that the file's role gives it."""

import re
from collections.abc import Iterator, Sequence

from memobank.corpus import markdown
from memobank.corpus.check_blocks import check_blocks, may_hold_check
from memobank.corpus.citations import Citation, citations, imports, may_import
from memobank.corpus.cited_commands import possible_manifests
from memobank.corpus.date_conflict import has_date_conflict
from memobank.corpus.foreign import read_foreign, with_parts
from memobank.corpus.generated import exported_spec
from memobank.corpus.header import MAX_HEADER_BYTES, SplitText, list_keys, read_header, split, without_header
from memobank.corpus.header_reader import HeaderReader
from memobank.corpus.island import Island
from memobank.corpus.native import has_identity, joins_corpus, read_native
from memobank.corpus.relations import imported_pages, relations_of
from memobank.corpus.roles import LOOSE, TERM_MAP, Role
from memobank.corpus.terms import read_term_map, terms_in
from memobank.model.document import ADOPTED, IMPORTED, OURS, Content, Document, Reading
from memobank.model.finding import Finding, Level
from memobank.model.header import Header
from memobank.support import paths
from memobank.support.errors import MemobankError
from memobank.support.globs import moved
from memobank.support.text import MAX_DOCUMENT_BYTES, decode, one_line

NO_HEADER = Header({}, {})
FIRST_WORD_CHARACTER = rb"\w"
DATE_CONFLICT = "two reviews conflict in `last_reviewed`; check the merged code, then run `memobank review`"
KEY_OF_OURS = rb"(?m)^(applies_to|kind)\s*:"


def read_file(path: str, data: bytes, blob: str, roles: Sequence[Role], island: Island) -> Reading:
    """Read one file. This never raises: a bad file becomes a problem, and the other files still serve."""
    reading = _read_in_first_role(path, data, blob, roles, island)
    is_unread = reading.document is None and not reading.exported_spec and not reading.terms
    if is_unread and len(roles) > 1 and roles[-1].source == IMPORTED:
        return _read_in_first_role(path, data, blob, [roles[-1], *roles[:-1]], island)
    return reading


def _read_in_first_role(path: str, data: bytes, blob: str, roles: Sequence[Role], island: Island) -> Reading:
    role = roles[0]
    if role.unread_because:
        warning = Finding("warning", "vendor-mismatch", path, None, role.unread_because)
        return Reading(problems=(warning,))
    if role.source == LOOSE and not _may_have_our_header(data):
        return Reading()
    if len(data) > MAX_DOCUMENT_BYTES:
        return unreadable(path, role, "the file is over 2 MiB; split it")

    try:
        text = decode(data)
        if role.source == TERM_MAP:
            return read_term_map(path, text, role.owner.name)
        return _read_document(path, text, blob, roles, island)
    except MemobankError as error:
        return unreadable(path, role, str(error), error.line)._replace(has_checks=may_hold_check(data))


def unreadable(path: str, role: Role, message: str, line: int | None = None) -> Reading:
    """Report a file that cannot be read. In another tool's file, that is only a warning."""
    level: Level = "warning" if role.place or role.source == IMPORTED else "error"
    return Reading(problems=(Finding(level, "unreadable", path, line, message),))


def exact_citations(document: Document, content: Content, island: Island) -> list[Citation]:
    spans = markdown.spans(content.body, content.body_line)
    found = citations(spans, document.path, document.bases, _top_of(document.path, island))
    if document.may_import and "@" in content.body:
        found += imports(markdown.prose_lines(content.body, content.body_line), document.path, document.bases)
    return found


def header_of(data: bytes) -> Header:
    """Read the header of an old version of a document. It is empty if it cannot be read."""
    try:
        return read_header(split(decode(data)))
    except MemobankError:
        return NO_HEADER


def _may_have_our_header(data: bytes) -> bool:
    """Look for our keys in the raw bytes, so that a page of ours in a wrong encoding is still reported."""
    data = data.replace(b"\0", b"")
    first_word = re.search(FIRST_WORD_CHARACTER, data)
    if not first_word or b"---" not in data[: first_word.start()]:
        return False
    return bool(re.search(KEY_OF_OURS, data[: first_word.start() + MAX_HEADER_BYTES]))


def _read_document(path: str, text: str, blob: str, roles: Sequence[Role], island: Island) -> Reading:
    role = roles[0]
    converted = role.files.convert(text) if role.files.convert else None
    if converted and not converted.markdown:
        return Reading()
    parts, header = (
        (without_header(converted.markdown), NO_HEADER) if converted else _split_and_parse(text, role)
    )
    if role.source == LOOSE and not joins_corpus(header):
        return Reading()
    if role.place and exported_spec(parts.body):
        return Reading(exported_spec=exported_spec(parts.body))

    reader = HeaderReader(path, header)
    content = Content(_frontmatter(header), header.lines, parts.body, parts.body_line)
    title = _title(path, header, parts.body)
    if _is_in_our_format(path, role, header):
        document = read_native(reader, role, title, blob)
    elif role.files.is_served:
        document = read_foreign(reader, roles, island, content, title, blob)
    else:
        return Reading(relations=relations_of(path, roles, content))

    if converted and converted.parts:
        document = with_parts(document, converted.parts, role.base)
    if role.owner.shared:
        document = _as_shared(document, role, island)
    is_imported = any(each.source == IMPORTED for each in roles)
    document = document._replace(may_import=is_imported or may_import(path))
    document = _with_possible_citations(document, role, parts.body, island)
    if document.is_live:
        content = content._replace(checks=check_blocks(parts.body, parts.body_line))

    pages, problems = imported_pages(document, content, island)
    problems += [*reader.problems, *_repeated_keys(path, header)]
    if has_date_conflict(parts.header or ""):
        line = header.lines.get("last_reviewed")
        problems.append(Finding("error", "date-conflict", path, line, DATE_CONFLICT))
    if document.is_rule_file or document.is_plain:
        problems = [problem._replace(level="warning") for problem in problems]

    return Reading(
        document=document,
        content=content,
        terms=tuple(terms_in(document, role, header, parts.body)),
        problems=tuple(dict.fromkeys(problems)),
        relations=relations_of(path, roles, content, pages),
        has_checks=bool(content.checks),
    )


def _as_shared(document: Document, role: Role, island: Island) -> Document:
    roots = [slice_.root for slice_ in island.own_slices]
    parts = [part._replace(globs=moved(part.globs, role.owner.root, roots)) for part in document.parts]
    return document._replace(
        shared=True, globs=moved(document.globs, role.owner.root, roots), parts=tuple(parts)
    )


def _split_and_parse(text: str, role: Role) -> tuple[SplitText, Header]:
    try:
        parts = split(text)
        return parts, read_header(parts)
    except MemobankError:
        if _expects_header(role):
            raise
    return without_header(text), NO_HEADER


def _expects_header(role: Role) -> bool:
    """Where no header is expected, a first line of `---` may be just a horizontal rule."""
    if role.place:
        return role.place.format.has_header
    return role.source not in (ADOPTED, IMPORTED)


def _is_in_our_format(path: str, role: Role, header: Header) -> bool:
    if role.source in (OURS, LOOSE):
        return True
    asks_to_be = joins_corpus(header) if role.files.yields_to_our_header else has_identity(header)
    return asks_to_be and paths.is_within(path, f"{role.owner.root}/docs")


def _title(path: str, header: Header, body: str) -> str:
    """Choose the title, and join its lines: YAML and file names can both hold line breaks."""
    title = header.text("title") or markdown.first_heading(body) or paths.printable(paths.name(path))
    lines = [line.strip() for line in title.splitlines()]
    return " ".join(line for line in lines if line)


def _frontmatter(header: Header) -> dict[str, object]:
    """Give the header as replies show it: a list is always a list, however it was written."""
    frontmatter = dict(header.values)
    for key, value in header.values.items():
        if key in list_keys() and isinstance(value, str | list):
            frontmatter[key] = header.items(key)
    return frontmatter


def _repeated_keys(path: str, header: Header) -> Iterator[Finding]:
    for key, line in header.repeated:
        message = f"the key `{one_line(key)}` is repeated, and only the last counts; keep one"
        yield Finding("error", "repeated-key", path, line, message, header_keys=(key,))


def _with_possible_citations(document: Document, role: Role, body: str, island: Island) -> Document:
    bases = (role.owner.root, role.base)
    if not document.is_live or (document.is_rule_file and not role.files.is_kept_current):
        return document._replace(bases=bases)

    cited_paths: list[str] = []
    cited_names = []
    top = _top_of(document.path, island)
    for citation in citations(markdown.possible_spans(body), document.path, bases, top):
        if citation.targets:
            cited_paths += citation.targets
        else:
            cited_names.append(citation.text)
    if document.may_import:
        for citation in imports(enumerate(body.split("\n")), document.path, bases):
            cited_paths += citation.targets
    cited_paths += possible_manifests(body, bases, top)

    return document._replace(
        bases=bases,
        maybe_cited_paths=tuple(dict.fromkeys(cited_paths)),
        maybe_cited_names=tuple(cited_names),
    )


def _top_of(path: str, island: Island) -> str:
    """Find the folder where a link with a leading slash starts."""
    owner = island.slice_of(path)
    if owner and owner.top:
        return owner.top
    return island.root
