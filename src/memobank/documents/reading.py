"""From the bytes of one file to a document, in the format that the file's role gives it.

Our own format has a fallback for each key, and notes what is wrong. Other tools' rule files and adopted pages
are read in place, and never edited.
"""

import re
from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.base.errors import MemobankError, nearest
from memobank.base.findings import Finding, Level
from memobank.base.generated import exported_spec
from memobank.base.globs import Globs, compile_globs, moved, union
from memobank.base.text import MAX_DOCUMENT_BYTES, decode, one_line
from memobank.base.tuples import NamedTuple
from memobank.documents import markdown
from memobank.documents.check_blocks import check_blocks, may_hold_check
from memobank.documents.citations import Citation, citations, imports, may_import, possible_manifests
from memobank.documents.document import (
    ADOPTED,
    ARCHIVE_STATUSES,
    HANDLE_KEYS,
    IMPORTED,
    KINDS,
    LINKED,
    LIVE_KINDS,
    OURS,
    SKILL,
    STATUSES,
    Content,
    Document,
    Header,
    Part,
    Reading,
)
from memobank.documents.formats.base import Activation
from memobank.documents.header import (
    MAX_HEADER_BYTES,
    NO_HEADER,
    TEXT_KEYS,
    WHOLE_HEADER,
    HeaderReader,
    SplitText,
    has_date_conflict,
    list_keys,
    read_header,
    split,
    starts_with_header,
    without_header,
)
from memobank.documents.registry import Registry
from memobank.documents.relations import cited_files, imported_pages, linked_pages, relations_of
from memobank.documents.roles import LOOSE, TERM_MAP, Role
from memobank.documents.terms import read_term_map, terms_in

VALID_ID = r"[\w.-]+"
NEAR_MISS_SIMILARITY = 0.85

# Parsing takes time for each byte, and much more for each block. A hook must get to the other documents.
MAX_RULE_FILE_BYTES = 256 * 1024
MAX_RULE_FILE_LINES = 10_000

KEYS_THAT_MARK_OURS = ("id", "kind", "applies_to", "last_reviewed")
REQUIRED_KEYS = ("id", "kind", "title", "status")
REQUIRED_KEYS_OF_LIVE_KINDS = ("last_reviewed", "applies_to")
LIST_KEYS = ("applies_to", "tags", *HANDLE_KEYS)
KNOWN_KEYS = (*sorted(TEXT_KEYS), *LIST_KEYS, "owner", "indexed", "sources")
TERM_KEYS = ("term", "domain", "definition", "aliases")

FIRST_WORD_CHARACTER = rb"\w"
DATE_CONFLICT = "two reviews conflict in `last_reviewed`; check the merged code, then run `memobank review`"
SECOND_HEADER = "a second header is read as text, so its keys do nothing; merge it into the first"
KEY_OF_OURS = rb"(?m)^(applies_to|kind)\s*:"
KEY_OF_GOVERNING_SKILL = rb"(?m)^paths\s*:"


def read_file(path: str, data: bytes, blob: str, roles: Sequence[Role], registry: Registry) -> Reading:
    """Read one file. This never raises: a bad file becomes a problem, and the other files still serve."""
    reading = _read_in_first_role(path, data, blob, roles, registry)
    if reading.document or reading.exported_spec or reading.terms or len(roles) == 1:
        return reading

    # The file is no document by its place, but a rule file may lead to it.
    if roles[-1].source == IMPORTED:
        return _read_in_first_role(path, data, blob, [roles[-1], *roles[:-1]], registry)
    if roles[-1].source == LINKED and (roles[0].unread_because or not reading.problems):
        page = _read_in_first_role(path, data, blob, roles[-1:], registry)
        return page._replace(problems=reading.problems + page.problems, relations=reading.relations)
    return reading


def unreadable(path: str, role: Role, message: str, line: int | None = None, data: bytes = b"") -> Reading:
    """Report a file that cannot be read. In another tool's file, that is only a warning.

    A skill or a linked page that would govern nothing gets another code, which does not make replies partial.
    """
    if role.is_ordinary_file:
        may_govern = role.source != LINKED and re.search(KEY_OF_GOVERNING_SKILL, data[:MAX_HEADER_BYTES])
        code = "unreadable" if may_govern else "unreadable-on-demand"
        return Reading(problems=(Finding("warning", code, path, line, message),))

    level: Level = "warning" if role.is_rule_file else "error"
    problem = Finding(level, "unreadable", path, line, message)
    return Reading(problems=(problem,), has_checks=may_hold_check(data))


def exact_citations(document: Document, content: Content, registry: Registry) -> list[Citation]:
    spans = markdown.spans(content.body, content.body_line)
    found = citations(spans, document.path, document.bases, _top_of(document.path, registry))
    if document.may_import and "@" in content.body:
        found += imports(markdown.prose_lines(content.body, content.body_line), document.path, document.bases)
    return found


def _read_in_first_role(
    path: str, data: bytes, blob: str, roles: Sequence[Role], registry: Registry
) -> Reading:
    role = roles[0]
    if role.unread_because:
        warning = Finding("warning", "vendor-mismatch", path, None, role.unread_because)
        return Reading(problems=(warning,))
    if role.source == LOOSE and not _may_have_our_header(data):
        return Reading()
    limit = _exceeded_limit(data, role)
    if limit:
        return unreadable(path, role, f"the file is over {limit}; split it", data=data)

    try:
        text = decode(data)
        if role.source == TERM_MAP:
            return read_term_map(path, text, role.owner.name)
        return _read_document(path, text, blob, roles, registry)
    except MemobankError as error:
        return unreadable(path, role, str(error), error.line, data)


def _exceeded_limit(data: bytes, role: Role) -> str:
    if not role.is_rule_file:
        return "2 MiB" if len(data) > MAX_DOCUMENT_BYTES else ""
    if len(data) > MAX_RULE_FILE_BYTES:
        return "256 KiB"
    return "10,000 lines" if max(data.count(b"\n"), data.count(b"\r")) > MAX_RULE_FILE_LINES else ""


def _may_have_our_header(data: bytes) -> bool:
    """Look for our keys in the raw bytes, so that a page of ours in a wrong encoding is still reported."""
    data = data.replace(b"\0", b"")
    first_word = re.search(FIRST_WORD_CHARACTER, data)
    if not first_word or b"---" not in data[: first_word.start()]:
        return False
    return bool(re.search(KEY_OF_OURS, data[: first_word.start() + MAX_HEADER_BYTES]))


def _read_document(path: str, text: str, blob: str, roles: Sequence[Role], registry: Registry) -> Reading:
    role = roles[0]
    converted = role.files.convert(text) if role.files.convert else None
    if converted and not converted.markdown:
        return Reading()
    parts, header = (
        (without_header(converted.markdown), NO_HEADER) if converted else _split_and_parse(text, role)
    )
    if role.source == LOOSE and not _asks_to_be_document(header):
        return Reading()
    if (role.place or role.source == LINKED) and exported_spec(parts.body):
        return Reading(exported_spec=exported_spec(parts.body))

    reader = HeaderReader(path, header)
    content = Content(_frontmatter(header), header.lines, parts.body, parts.body_line)
    if _is_in_our_format(path, role, header):
        document = _read_ours(reader, role, _title(path, header, parts.body), blob)
    elif role.files.is_served and (not role.files.accepts_text or role.files.accepts_text(path, text)):
        document = _read_foreign(reader, roles, registry, content, blob)
    else:
        return Reading(relations=relations_of(path, roles, content))

    if converted and converted.parts:
        document = _with_parts(document, converted.parts, role.base)
    if role.owner.shared:
        document = _as_shared(document, role, registry)
    document = document._replace(bases=(role.owner.root, role.base))
    top = _top_of(path, registry)
    links = linked_pages(document, content, registry, top) if _has_links_that_count(document, roles) else []
    if document.is_ordinary_file:  # its citations, its checks and its header are not ours to judge
        return Reading(document, content, relations=relations_of(path, roles, content, linked=links))

    is_imported = any(each.source == IMPORTED for each in roles)
    document = document._replace(may_import=is_imported or may_import(path))
    document = _with_possible_citations(document, role, parts.body, registry)
    if document.is_live:
        content = content._replace(checks=check_blocks(parts.body, parts.body_line))

    pages, problems = imported_pages(document, content, registry)
    problems += [*reader.problems, *_repeated_keys(path, header), *_second_header(document, parts)]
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
        relations=relations_of(path, roles, content, pages, links),
        has_checks=bool(content.checks),
    )


def _has_links_that_count(document: Document, roles: Sequence[Role]) -> bool:
    """We follow the links of a rule file, but not those of a record, a glossary, a plan or a linked page."""
    if any(role.source == IMPORTED for role in roles):
        return True
    is_description_rule = document.on_demand_for.includes and not document.is_ordinary_file
    return bool(roles[0].files.activation and (document.globs.includes or is_description_rule))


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
    return role.source not in (ADOPTED, IMPORTED, LINKED)


def _is_in_our_format(path: str, role: Role, header: Header) -> bool:
    if role.source in (OURS, LOOSE):
        return True
    if role.source == LINKED:
        return False
    asks_to_be = _asks_to_be_document(header) if role.files.yields_to_our_header else _has_identity(header)
    return asks_to_be and paths.is_within(path, f"{role.owner.root}/docs")


def _has_identity(header: Header) -> bool:
    return bool(header.text("id") and header.text("kind"))


def _asks_to_be_document(header: Header) -> bool:
    """Whether a page outside the folders of our kinds asks to be a document."""
    return "applies_to" in header.values or _has_identity(header)


def _title(path: str, header: Header, body: str) -> str:
    return _joined(header.text("title") or markdown.first_heading(body) or paths.printable(paths.name(path)))


def _title_of_rule_file(path: str, role: Role, header: Header, body: str) -> str:
    """Only a top-level heading counts, since many rule files start with a subheading such as "Overview"."""
    name = paths.name(paths.parent(role.path) if role.source == SKILL else path)
    written = header.text("title") or header.text("name") or markdown.main_heading(body)
    return _joined(written or paths.printable(name))


def _joined(title: str) -> str:
    """YAML and file names can both hold line breaks."""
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


def _second_header(document: Document, parts: SplitText) -> Iterator[Finding]:
    if parts.header is not None and starts_with_header(parts.body):
        code = "vendor-mismatch" if document.is_rule_file else "repeated-key"
        yield Finding("warning", code, document.path, parts.body_line, SECOND_HEADER)


def _as_shared(document: Document, role: Role, registry: Registry) -> Document:
    roots = [slice_.root for slice_ in registry.own_slices]
    parts = [part._replace(globs=moved(part.globs, role.owner.root, roots)) for part in document.parts]
    return document._replace(
        shared=True,
        globs=moved(document.globs, role.owner.root, roots),
        on_demand_for=moved(document.on_demand_for, role.owner.root, roots),
        parts=tuple(parts),
    )


def _with_possible_citations(document: Document, role: Role, body: str, registry: Registry) -> Document:
    bases = document.bases
    if not document.is_live or (document.is_rule_file and not role.files.is_kept_current):
        return document

    cited_paths: list[str] = []
    cited_names = []
    top = _top_of(document.path, registry)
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
        maybe_cited_paths=tuple(dict.fromkeys(cited_paths)),
        maybe_cited_names=tuple(cited_names),
    )


def _top_of(path: str, registry: Registry) -> str:
    """Find the folder where a link with a leading slash starts."""
    owner = registry.slice_of(path)
    if owner and owner.top:
        return owner.top
    return registry.root


def _read_ours(reader: HeaderReader, role: Role, title: str, blob: str) -> Document:
    header = reader.header
    kind = reader.choice("kind", KINDS, role.default_kind)
    if kind == "archive":
        status = reader.choice("status", ARCHIVE_STATUSES, "landed")
    else:
        status = reader.choice("status", STATUSES, "active")

    indexed = header.flag("indexed")
    if indexed is None:
        indexed = kind != "archive"

    file_stem = paths.name(reader.path).rpartition(".")[0]
    document = Document(
        id=header.text("id") or paths.printable(file_stem),
        kind=kind,
        title=title,
        status=status,
        path=reader.path,
        slice_name=role.owner.name,
        subproject=header.text("subproject") or role.owner.name,
        blob=blob,
        globs=reader.globs(role.owner.root, "applies_to"),
        indexed=indexed,
        feature=header.text("feature"),
        handles=reader.handles(),
        is_plain=header.values.keys().isdisjoint(KEYS_THAT_MARK_OURS),
    )

    reader.day("date")  # only to note a bad one
    if document.is_plain:
        _note_plain_page(reader, kind)
    else:
        _check_required_keys(reader, kind)
        _check_shapes(reader)
        _check_id(reader)
        _check_indexed(reader, kind)
        _check_quotes(reader)
    _check_spelling(reader, kind)
    return reader.with_common_keys(document)


def _note_plain_page(reader: HeaderReader, kind: str) -> None:
    """A page with no header of ours may predate memobank. It gets no errors, and at most one warning."""
    reader.problems.clear()
    if kind in LIVE_KINDS and paths.name(reader.path).lower() not in ("readme.md", "index.md"):
        message = "with no header of ours, it is searched and governs nothing; add one to make it a spec"
        reader.note("warning", "no-header", WHOLE_HEADER, message, missing=KEYS_THAT_MARK_OURS)


def _check_required_keys(reader: HeaderReader, kind: str) -> None:
    required = list(REQUIRED_KEYS)
    if kind in LIVE_KINDS:
        required += REQUIRED_KEYS_OF_LIVE_KINDS

    missing = [key for key in required if reader.header.values.get(key) in (None, "")]
    if missing:
        pronoun = "it" if len(missing) == 1 else "them"
        names = ", ".join(f"`{key}`" for key in missing)
        message = f"the header lacks {names}; add {pronoun}"
        reader.note("error", "missing-key", WHOLE_HEADER, message, missing)


def _check_shapes(reader: HeaderReader) -> None:
    for key, value in reader.header.values.items():
        if key in TEXT_KEYS and _is_collection(value):
            reader.note("error", "invalid-key", key, f"`{key}` takes one value; remove the list or mapping")
        elif key in LIST_KEYS:
            items = value if isinstance(value, list) else [value]
            if any(_is_collection(item) for item in items):
                reader.note("error", "invalid-key", key, f"`{key}` takes a list of text; quote each item")


def _is_collection(value: object) -> bool:
    return isinstance(value, list | dict)


def _check_id(reader: HeaderReader) -> None:
    written = reader.header.text("id")
    if written and not re.fullmatch(VALID_ID, written):
        message = f"the id {written!r} is invalid; use only letters, digits, `-`, `.` and `_`"
        reader.note("error", "invalid-key", "id", message)


def _check_indexed(reader: HeaderReader, kind: str) -> None:
    if reader.header.values.get("indexed") is None:
        return
    expected = kind != "archive"
    if reader.header.flag("indexed") != expected:
        message = f"`indexed` must be {str(expected).lower()} for kind {kind}; change or remove it"
        reader.note("error", "indexed-mismatch", "indexed", message)


def _check_quotes(reader: HeaderReader) -> None:
    for key in reader.header.lenient:
        cause = f"other YAML readers would reject or misread `{key}`"
        reader.note("warning", "lenient-header", key, f"{cause}; put its value, or each item, in quotes")


def _check_spelling(reader: HeaderReader, kind: str) -> None:
    """Warn of a key that looks like one of ours. Any other unknown key passes through."""
    values = reader.header.values
    for key in values:
        if key in KNOWN_KEYS or (kind == "term" and key in TERM_KEYS):
            continue
        meant = nearest(key.replace("-", "_"), KNOWN_KEYS, NEAR_MISS_SIMILARITY)
        if meant and meant not in values:
            message = f"`{one_line(key)}` is ignored; did you mean `{meant}`?"
            reader.note("warning", "near-miss-key", key, message, missing=[meant])


class _Governed(NamedTuple):
    """What a file governs in one of its roles."""

    globs: Globs
    always: bool = False
    by_citation: bool = False
    on_demand_for: Globs = Globs()


def _read_foreign(
    reader: HeaderReader, roles: Sequence[Role], registry: Registry, content: Content, blob: str
) -> Document:
    """Read a file in the format of its first role. It governs all that any of its roles governs."""
    first = roles[0]
    kind, status = _kind_and_status(first, reader.header, content.body)
    if first.is_rule_file:
        title = _title_of_rule_file(reader.path, first, reader.header, content.body)
    else:
        title = _title(reader.path, reader.header, content.body)
    source = first.source
    if first.is_ordinary_file and roles[-1].source == IMPORTED:
        source = IMPORTED  # its client loads it as it does any other page
    governed = [_governed_in(role, reader, registry, content) for role in roles]
    with_globs = [each for each in governed if each.globs.includes or each.by_citation]

    document = Document(
        id=registry.shown(reader.path),
        kind=kind,
        title=title,
        status=status,
        path=reader.path,
        slice_name=first.owner.name,
        subproject=first.owner.name,
        blob=blob,
        source=source,
        globs=union([each.globs for each in governed]),
        on_demand_for=union([each.on_demand_for for each in governed]),
        always=any(each.always for each in governed),
        governs_citations=bool(with_globs) and all(each.by_citation for each in with_globs),
        indexed=kind != "archive",
    )
    return reader.with_common_keys(document)


def _with_parts(document: Document, written: Sequence[tuple[int, str]], base: str) -> Document:
    """Give each part of a document its glob. The whole governs what any part does."""
    parts = []
    for line, glob in written:
        # Alone, an exclusion means every other file.
        globs = ["**", glob] if glob.startswith("!") else [glob]
        parts.append(Part(line, compile_globs(base, globs)))
    everything = union([part.globs for part in parts])
    return document._replace(parts=tuple(parts), globs=everything, governs_citations=False)


def _kind_and_status(role: Role, header: Header, body: str) -> tuple[str, str]:
    if role.place:
        status = role.place.files.status(header, body)
        kind = "archive" if status in ARCHIVE_STATUSES else "spec"
        return kind, status

    status = header.text("status").lower()
    if status not in STATUSES:
        status = "active"
    return "spec", status


def _governed_in(role: Role, reader: HeaderReader, registry: Registry, content: Content) -> _Governed:
    if role.files.activation:
        activation = role.files.activation(reader.header)
        if activation.vendor_warning:
            reader.note("warning", "vendor-mismatch", WHOLE_HEADER, activation.vendor_warning)
        return _governed_by_activation(activation, role.base, registry)

    if role.source in (IMPORTED, LINKED):
        return _Governed(Globs())  # `linking.py` gives it the globs of the rule files that lead to it

    own_globs = reader.globs(role.base, "applies_to")
    if role.source == ADOPTED:
        from_registry = [adoption.applies_to for adoption in registry.adoptions_of(role.path)]
        return _Governed(union([own_globs, *from_registry]))
    if "applies_to" in reader.header.values:
        return _Governed(own_globs)
    if role.place is None or role.unread_because or role.owner.shared:
        return _Governed(Globs())  # in this role, the file is not a record about this project
    return _Governed(cited_files(reader.path, role, content), by_citation=True)


def _governed_by_activation(activation: Activation, base: str, registry: Registry) -> _Governed:
    if activation.always:
        return _Governed(compile_globs(base, ["**"]), always=True)
    if activation.on_demand:
        return _Governed(Globs(), on_demand_for=compile_globs(base, ["**"]))
    if activation.whole_folder:
        return _Governed(compile_globs(base, ["**"]), always=paths.is_within(registry.root, base))
    return _Governed(compile_globs(base, activation.globs, bare_names_anywhere=True))
