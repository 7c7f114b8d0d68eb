"""`memobank fix`: following moved files in a document's citations and globs, and in the checks files.

`find_fixes` works out the new paths. `fixed_document` puts them into the text, and changes no other byte.
"""

import os
import re
from itertools import takewhile
from urllib.parse import quote

from memobank.base import paths
from memobank.base.findings import Detail, Reference
from memobank.base.globs import Globs, compile_globs, escape, has_wildcard, split_anchor
from memobank.base.tuples import NamedTuple
from memobank.documents.checks_file import read_checks_file
from memobank.documents.citations import Citation
from memobank.documents.document import OURS, Content, Document, Header
from memobank.documents.header import glob_keys, header_of
from memobank.documents.rules.ties import ties_of
from memobank.drift.findings import blind_spot_notes, finding_of
from memobank.drift.judge import Judge
from memobank.drift.verdict import Verdict
from memobank.git.moves import common_move, former_paths, moved_to
from memobank.git.snapshot import newest_blob
from memobank.project import Workspace

# What stands before and after a path, in each form of citation.
AROUND = {
    "code": (r"` ?", r"(?:\*\*)?(?:[#:][^`\s]*+)? ?`"),
    "link": (r"\]\( *+<?", r"[#?>)\s]"),
    "definition": (r"^ {0,3}\[[^\]]++\]: *+<?", r"[#?>\s]|$"),
    "import": (r"(?<!\S)@", r"\.*+(?![\w/-])"),
    "document": (r"""\bdocument["']?\s*+:\s*+(?:&\S++\s++)?["']?""", r"""[\s"',}]|$"""),
    "glob": (r"""(?:^|[\s"'\[,])""", r"""[\s"'\],]|$"""),
}
WRITABLE = {"code": r"[^`|\x00-\x1f]+", "import": r"[\w./-]+"}
KEPT_IN_LINKS = "/@+,=$[]"


class Rewrite(NamedTuple):
    form: str  # `glob`, `document` in a checks file, or the form of a citation
    line: int  # of the citation, or of the key
    old: str
    new: str


class DocumentFixes(NamedTuple):
    path: str
    data: bytes | None  # the file as it was judged; None if it has been edited since
    content: Content | None  # None for a checks file
    rewrites: list[Rewrite]
    unfixed: list[Detail]


class Fixes(NamedTuple):
    documents: list[DocumentFixes]
    notes: list[str]  # what could not be compared


def find_fixes(workspace: Workspace) -> Fixes:
    scope = workspace.scope(for_drift=True)
    judge = Judge.of(scope)
    documents = [_fixes_of(verdict, judge) for verdict in judge.all_verdicts()]
    documents += _fixes_of_checks_files(judge)
    return Fixes([each for each in documents if each], blind_spot_notes(scope))


def _fixes_of_checks_files(judge: Judge) -> list[DocumentFixes]:
    catalog = judge.catalog
    found: dict[str, DocumentFixes] = {}
    for entry, document, _, loss, _ in ties_of(catalog):
        if not loss:
            continue
        if entry.path not in found:
            data = paths.read_bytes(entry.path) if os.path.isfile(entry.path) else None
            found[entry.path] = DocumentFixes(entry.path, data, None, [], [])
        fixes = found[entry.path]
        if any(rewrite.old == entry.document for rewrite in fixes.rewrites):
            continue

        new_path = None if document else moved_to(entry.document_path, judge.snapshot)
        if new_path and catalog.at_name(new_path):
            new = paths.relative(new_path, entry.base)
            fixes.rewrites.append(Rewrite("document", entry.key_lines["document"], entry.document, new))
        else:
            fixes.unfixed.append(Detail(entry.line, f"line {entry.line}: {loss}"))
    return list(found.values())


def _fixes_of(verdict: Verdict, judge: Judge) -> DocumentFixes | None:
    document = verdict.document
    content = judge.catalog.content(document)
    rewrites, dead_globs = _glob_fixes(document, content, judge)
    moved_globs = [rewrite.old for rewrite in rewrites]
    handled_globs = [*moved_globs, *dead_globs]
    unfixed = list(dead_globs.values())

    details = finding_of(verdict, judge).details if verdict.broken else ()
    for reference, detail in zip(verdict.broken, details, strict=False):
        if reference.kind == "glob" and reference.text in handled_globs:
            continue
        if reference.kind == "anchor" and any(f"#{reference.text}" in glob for glob in moved_globs):
            continue
        found = _citation_rewrites(reference, document, judge) if reference.kind == "path" else []
        rewrites += found
        if not found:
            unfixed.append(detail)

    if not rewrites and not unfixed:
        return None
    return DocumentFixes(document.path, judge.catalog.raw(document), content, rewrites, unfixed)


def _citation_rewrites(reference: Reference, document: Document, judge: Judge) -> list[Rewrite]:
    files = list(judge.snapshot.files_ever_below(reference.path))
    move = common_move(reference.path, files, judge.snapshot)
    if move is None:
        return []

    rewrites = []
    for citation in judge.catalog.citations(document):
        is_same = (citation.line, citation.text) == (reference.line, reference.text)
        if is_same and reference.path in citation.targets:
            new = _written_like(citation, reference.path, move.place, document, judge)
            if new:
                rewrites.append(Rewrite(citation.form, citation.line, citation.text, new))
    return rewrites


def _written_like(citation: Citation, old: str, new: str, document: Document, judge: Judge) -> str:
    """Write the new path from the same folder as the old one, and in the same style."""
    text = citation.text
    starts = list(document.bases)
    if citation.form != "code":
        starts.insert(0, paths.parent(document.path))
    checkout = judge.snapshot.checkouts.holding(document.path)
    if citation.form == "link" and text.startswith("/") and checkout:
        starts = [checkout.top]
    starts = [start for start in starts if paths.join(start, text) == old]
    if not starts:
        return ""

    written = paths.relative(new, starts[0])
    if written.startswith("../") and citation.form == "code" and not text.startswith("../"):
        written = paths.relative(new, document.bases[0])  # it left the folder of a nested rule file
    if text.startswith("/"):
        written = f"/{written}"
    elif text.startswith("./") and not written.startswith("../"):
        written = f"./{written}"
    return f"{written}/" if text.endswith("/") else written


def _glob_fixes(
    document: Document, content: Content, judge: Judge
) -> tuple[list[Rewrite], dict[str, Detail]]:
    """Look at each glob alone. Drift reports a dead glob only when all of the document's globs are dead."""
    header = Header(content.frontmatter, {}, glob_keys=glob_keys())
    written = [(key, glob) for key in sorted(glob_keys()) for glob in header.items(key)]
    in_force = document.globs.as_typed()
    base = document.bases[0] if document.source == OURS else document.bases[-1]
    rewrites = []
    unfixed = {}
    for key, glob in dict.fromkeys(written):
        # In other tools' rule files, a glob without a slash matches in any folder, so no move breaks it.
        if glob not in in_force or (key != "applies_to" and "/" not in glob):
            continue
        line = content.key_lines.get(key, 1)
        former_files = _former_files(compile_globs(base, [glob.removeprefix("!")]), judge)
        if not former_files:
            continue
        new = _moved_glob(glob, base, former_files, judge)
        if new:
            rewrites.append(Rewrite("glob", line, glob, new))
        elif not glob.startswith("!"):
            cause = "matches no file any more, and its files did not move to one place of their own"
            unfixed[glob] = Detail(line, f"`{glob}` in `{key}` {cause}")
    return rewrites, unfixed


def _former_files(globs: Globs, judge: Judge) -> list[str]:
    """List the files that the globs once matched. The list is empty if they still match one."""
    files: list[str] = []
    for prefix in globs.prefixes():
        if any(map(globs.matches, judge.snapshot.files_below(prefix))):
            return []
        files += filter(globs.matches, judge.snapshot.files_ever_below(prefix))
    return files


def _moved_glob(glob: str, base: str, former_files: list[str], judge: Judge) -> str:
    """Replace the literal start of a glob. The result is empty if that would not be faithful."""
    pattern = glob.removeprefix("!")
    segments = split_anchor(pattern)[0].rstrip("/").split("/")
    literal = list(takewhile(_is_literal, segments))
    start = "/".join(literal)
    place = paths.join(base, start)
    if not start or not all(paths.is_within(file, place) for file in former_files):
        return ""
    move = common_move(place, former_files, judge.snapshot)
    if move is None:
        return ""

    new_pattern = escape(paths.relative(move.place, base)) + pattern.removeprefix(start)
    globs = compile_globs(base, [new_pattern])
    # Files that were there before the move are not the document's.
    for file in filter(globs.matches, judge.snapshot.files_below(move.place)):
        versions = judge.snapshot.committed_timeline(file)
        earlier = [version for version in versions if version.commit.number < move.number]
        if newest_blob(earlier) and not _came_from(file, place, judge):
            return ""
    return glob.removesuffix(pattern) + new_pattern


def _is_literal(segment: str) -> bool:
    return not has_wildcard(segment) and "{" not in segment


def _came_from(file: str, place: str, judge: Judge) -> bool:
    return any(paths.is_within(old, place) for old in former_paths(file, judge.snapshot))


class _Edit(NamedTuple):
    row: int  # the line, counted from 0
    start: int
    end: int
    text: str


class FixedDocument(NamedTuple):
    data: bytes
    done: list[Rewrite]
    failed: list[Rewrite]  # the old text was not found, or the new one cannot be written in its place


def fixed_document(fixes: DocumentFixes) -> FixedDocument:
    if fixes.data is None:
        return FixedDocument(b"", [], fixes.rewrites)

    lines = [line.decode() for line in fixes.data.splitlines(keepends=True)]
    edits: set[_Edit] = set()
    done = []
    failed = []
    for rewrite in fixes.rewrites:
        if fixes.content is None:
            found = _document_edits(rewrite, lines)
        elif rewrite.form == "glob":
            found = _glob_edits(rewrite, lines, fixes.content)
        else:
            found = _citation_edits(rewrite, lines)
        edits.update(found)
        if found:
            done.append(rewrite)
        else:
            failed.append(rewrite)
    return FixedDocument(_edited(lines, sorted(edits)), done, failed)


def _citation_edits(rewrite: Rewrite, lines: list[str]) -> list[_Edit]:
    if not rewrite.new.isprintable():
        return []
    row = rewrite.line - 1
    if rewrite.form != "link":
        if not re.fullmatch(WRITABLE[rewrite.form], rewrite.new):
            return []
        return _edits(rewrite.form, rewrite.old, rewrite.new, lines[row], row)

    new = quote(rewrite.new, safe=KEPT_IN_LINKS)
    spellings = dict.fromkeys([rewrite.old, quote(rewrite.old, safe=KEPT_IN_LINKS), quote(rewrite.old)])
    inline = []
    for old in spellings:
        inline += _edits("link", old, new, lines[row], row)
    if inline:
        return inline

    definitions = []
    for old in spellings:
        for other_row, line in enumerate(lines):
            if old in line:
                definitions += _edits("definition", old, new, line, other_row)
    return definitions if len(definitions) == 1 else []  # of several, one may be an example


def _glob_edits(rewrite: Rewrite, lines: list[str], content: Content) -> list[_Edit]:
    if not rewrite.new.isprintable():
        return []
    later_keys = [line for line in content.key_lines.values() if line > rewrite.line]
    end = min(later_keys, default=content.body_line)
    edits = []
    for row in range(rewrite.line - 1, end - 1):
        without_comment = re.split(r"(?<!\S)#", lines[row])[0]
        edits += _edits("glob", rewrite.old, rewrite.new, without_comment, row)

    # YAML may read the new text as something else, so read it back.
    key = next((key for key, line in content.key_lines.items() if line == rewrite.line), "applies_to")
    before = header_of(_edited(lines, [])).items(key)
    expected = [rewrite.new if glob == rewrite.old else glob for glob in before]
    return edits if header_of(_edited(lines, edits)).items(key) == expected else []


def _document_edits(rewrite: Rewrite, lines: list[str]) -> list[_Edit]:
    """Change the name in every entry that has it. Read back, the entries must differ in nothing else."""
    edits = []
    for row, line in enumerate(lines):
        edits += _edits("document", rewrite.old, rewrite.new, line, row)

    before, after = (read_checks_file("", "", _edited(lines, each)).entries for each in ([], edits))
    expected = [
        entry._replace(document=rewrite.new) if entry.document == rewrite.old else entry for entry in before
    ]
    return edits if list(after) == expected else []


def _edits(form: str, old: str, new: str, line: str, row: int) -> list[_Edit]:
    before, after = AROUND[form]
    matches = re.finditer(f"{before}({re.escape(old)})(?={after})", line)
    return [_Edit(row, found.start(1), found.end(1), new) for found in matches]


def _edited(lines: list[str], edits: list[_Edit]) -> bytes:
    """Apply sorted edits, the last first, so that each leaves the places of the others as they were."""
    edited = list(lines)
    for row, start, end, text in reversed(edits):
        edited[row] = edited[row][:start] + text + edited[row][end:]
    return "".join(edited).encode()
