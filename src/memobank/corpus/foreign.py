"""Documents that we read in place and never edit: other tools' rule files, and adopted pages."""

import re

from memobank.corpus import markdown
from memobank.corpus.citations import citations
from memobank.corpus.formats import FOLDER_FORMAT, Role
from memobank.corpus.island import Island
from memobank.corpus.native import HeaderReader
from memobank.model.document import ADOPTED, STATUSES, Content, Document
from memobank.support import paths
from memobank.support.globs import Globs, compile_globs, exact_files

# A "Status" heading with its text, a "Status:" line, or a table with that row or column.
STATUS_IN_BODY = re.compile(
    r"^[#*_ ]*status[*_: ]*\n(?:(?!#).*\n?){1,12}"
    r"|^[>#*_\- \t]{0,9}status[*_ ]*[:=-].*"
    r"|^\|.*\bstatus\b.*(?:\n\|[ :]*-.*\n.*)?",
    re.IGNORECASE | re.MULTILINE,
)
RECORD_STATUSES = {
    "rejected": ("archive", "abandoned"),
    "superseded": ("archive", "superseded"),
    "superceded": ("archive", "superseded"),
    "deprecated": ("spec", "deprecated"),
    "proposed": ("spec", "draft"),
    "draft": ("spec", "draft"),
}


def read_foreign(
    reader: HeaderReader, roles: list[Role], island: Island, content: Content, title: str, blob: str
) -> Document:
    """A file has several roles when symlinks lead to it; it governs what any of them does."""
    role, header = roles[0], reader.header
    kind, status = role.format.kind, "landed" if role.format.kind == "archive" else "active"
    if role.format.source == "adr":
        kind, status = RECORD_STATUSES.get(
            _stated_status(header.text("status"), content.body), (kind, status)
        )
    elif role.format.source == ADOPTED and header.text("status").lower() in STATUSES:
        status = header.text("status").lower()
    document = Document(
        id=island.shown(reader.path),
        kind=kind,
        title=title,
        status=status,
        path=reader.path,
        corpus=role.slice.name,
        subproject=role.slice.name,
        blob=blob,
        source=role.format.source,
        indexed=kind != "archive",
    )
    for each in roles:
        reached = _with_reach(document, reader, each, island, content)
        always = document.always or reached.always
        document = reached._replace(globs=document.globs.union(reached.globs), always=always)
    return reader.with_common_keys(document)._replace(handles=())


def _stated_status(in_header: str, body: str) -> str:
    """The first status named, unless the record goes on to say that it is superseded."""
    stated = in_header or (found.group() if (found := STATUS_IN_BODY.search(body)) else "")
    stated = re.sub(r"~~.*?~~|partial(ly)? super\w+", "", stated.lower())
    words = re.findall(rf"\b({'|'.join(RECORD_STATUSES)}|accepted)\b", stated)
    return "superseded" if re.search(r"super[sc]eded\W+by", stated) else "".join(words[:1])


def _with_reach(
    document: Document, reader: HeaderReader, role: Role, island: Island, content: Content
) -> Document:
    everything = compile_globs(role.base, ["**"])
    if role.format == FOLDER_FORMAT:
        return document._replace(globs=everything, always=paths.is_within(island.root, role.base))
    if role.format.reach:
        reach = role.format.reach(reader.header)
        if reach.vendor_fault:
            reader.note("warning", "vendor-mismatch", "", reach.vendor_fault)
        globs = (
            everything if reach.always else compile_globs(role.base, reach.globs, bare_names_anywhere=True)
        )
        return document._replace(globs=globs, always=reach.always)
    globs = reader.globs(role.base, "applies_to")
    if role.format.source == ADOPTED:
        for adoption in island.adoptions:
            globs = globs.union(adoption.applies_to if adoption.files.matches(document.path) else Globs())
    elif "applies_to" not in reader.header.values:
        spans = markdown.spans(content.body, content.body_line)
        cited = citations(spans, document.path, [role.base], role.slice.top or role.base)
        files = {citation.targets[0]: citation.text for citation in cited if citation.targets}
        return document._replace(globs=exact_files(files), governs_citations=True)
    return document._replace(globs=globs)
