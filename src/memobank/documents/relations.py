"""What one file says about others: what it imports, links to, overrides and cites, and its piece of work."""

import re
from collections.abc import Iterable, Iterator, Sequence

from memobank.base import paths
from memobank.base.findings import Finding
from memobank.base.globs import Globs, exact_files
from memobank.documents import markdown
from memobank.documents.citations import citations, imports, outside_code
from memobank.documents.document import Content, Document, Reference, Relations
from memobank.documents.markdown import Span
from memobank.documents.registry import Registry
from memobank.documents.roles import MARKDOWN_ENDINGS, PAGE_ENDINGS, Role

RUN_OF_PATH_CHARACTERS = r"[\w./:@-]++"
FILE_IN_FOLDER = r"\w[\w./-]*/[\w.-]*\.[A-Za-z]\w*"

IMPORT_FROM_HOME_OR_ROOT = r"(?<!\S)@(~?/[\w./-]*\w)"
CURSOR_LINK = "mdc:"  # as in `[tests](mdc:docs/tests.md)`
MOST_LINKS = 500  # of one rule file; every call looks for each of them
TELLS_THE_PAST = r"(?i)(^|/)(change.?log|changes|history|news|release.?notes)\.\w+$"  # and gives no guidance


def relations_of(
    path: str,
    roles: Sequence[Role],
    content: Content,
    imported: Sequence[Reference] = (),
    linked: Sequence[Reference] = (),
) -> Relations | None:
    relations = Relations(imports=tuple(imported), links=tuple(linked))
    for role in roles:
        if role.files.overrides and content.body.strip():  # Codex skips an empty file
            relations = relations._replace(overrides=f"{role.base}/{role.files.overrides}")
        if role.files.work_of and not role.owner.shared:
            work = role.files.work_of(paths.relative(role.path, role.start))
            relations = relations._replace(
                work=f"{role.start}/{work.folder}",
                specs_of_work=tuple(f"{role.start}/{spec}" for spec in work.specs),
                cited=_files_of_work(path, role, content.body),
            )
    return None if relations == Relations() else relations


def imported_pages(
    document: Document, content: Content, registry: Registry
) -> tuple[list[Reference], list[Finding]]:
    """List the pages that a document imports, and warn of those outside the project. Code is not a page."""
    if not document.may_import or "@" not in content.body:
        return [], []

    lines = list(markdown.prose_lines(content.body, content.body_line))
    outside = list(_from_home_or_root(lines))
    found = []
    for citation in imports(lines, document.path, document.bases):
        if not _is_page(citation.text):
            continue
        inside = tuple(filter(registry.slice_of, citation.targets))
        if inside:
            found.append(Reference(citation.line, inside))
        else:
            outside.append((citation.line, citation.text))

    warnings = []
    for line, written in outside:
        message = f"@{written} is outside the project, so it is not read; copy it in, or add a shared slice"
        warnings.append(Finding("warning", "import-outside", document.path, line, message))
    return found, warnings


def linked_pages(document: Document, content: Content, registry: Registry, top: str) -> list[Reference]:
    """List the Markdown pages of the project that a rule file names in a link or a code span.

    An agent finds a page whether its path starts at the rule file, at its package or at the slice.
    """
    if not any(".md" in span.text.lower() for span in markdown.possible_spans(content.body)):
        return []  # most rule files need no parser

    starts = [paths.parent(document.path), *reversed(document.bases)]
    spans = markdown.spans(content.body, content.body_line)
    spans = (
        span._replace(text=span.text.removeprefix(CURSOR_LINK)) for span in spans if not span.inside_link
    )
    found: dict[tuple[str, ...], Reference] = {}
    for citation in citations(spans, document.path, starts, top):
        if not citation.text.lower().endswith(MARKDOWN_ENDINGS) or re.search(TELLS_THE_PAST, citation.text):
            continue
        targets = dict.fromkeys([*citation.targets, *(paths.join(start, citation.text) for start in starts)])
        pages = tuple(filter(registry.slice_of, targets))
        if pages:
            found.setdefault(pages, Reference(citation.line, pages))
    return list(found.values())[:MOST_LINKS]


def cited_files(path: str, role: Role, content: Content) -> Globs:
    """List the files that a record cites. It governs those of them that exist."""
    return _as_globs(markdown.spans(content.body, content.body_line), path, role)


def _files_of_work(path: str, role: Role, body: str) -> Globs:
    """Find the files that a plan or a task list names, even with no backticks. For speed, we only guess."""
    body = markdown.without_comments(body)
    spans = markdown.possible_spans(body)
    for word in re.findall(RUN_OF_PATH_CHARACTERS, body):
        bare_path = word.rstrip(".:")
        may_be_path = "/" in bare_path and len(bare_path) <= markdown.LONGEST_POSSIBLE_SPAN
        if may_be_path and re.fullmatch(FILE_IN_FOLDER, bare_path):
            spans.append(Span(0, bare_path, is_link=False))
    return _as_globs((span for span in spans if " " not in span.text), path, role)


def _as_globs(spans: Iterable[Span], path: str, role: Role) -> Globs:
    """A path starts at the record's package, or else at the slice. A lone name means the package's file."""
    files: dict[str, str] = {}
    for citation in citations(spans, path, [role.base, role.owner.root], role.owner.top or role.base):
        targets = citation.targets if "/" in citation.text else citation.targets[:1]
        for target in targets:
            files[target] = citation.text
    return exact_files(files)


def _from_home_or_root(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        for written in filter(_is_page, re.findall(IMPORT_FROM_HOME_OR_ROOT, outside_code(line))):
            yield number, written


def _is_page(path: str) -> bool:
    return path.lower().endswith(PAGE_ENDINGS)
