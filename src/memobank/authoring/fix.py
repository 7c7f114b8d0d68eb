"""Putting new paths into a document's bytes, and changing no other byte."""

import re
from typing import NamedTuple
from urllib.parse import quote

from memobank.corpus.reading import header_of
from memobank.model.document import Content
from memobank.queries.fixes import DocumentFixes, Rewrite

# What stands before and after a path, in each form of citation.
AROUND = {
    "code": (r"` ?", r"(?:\*\*)?(?:[#:][^`\s]*+)? ?`"),
    "link": (r"\]\( *+<?", r"[#?>)\s]"),
    "definition": (r"^ {0,3}\[[^\]]++\]: *+<?", r"[#?>\s]|$"),
    "import": (r"(?<!\S)@", r"\.*+(?![\w/-])"),
    "glob": (r"""(?:^|[\s"'\[,])""", r"""[\s"'\],]|$"""),
}
WRITABLE = {"code": r"[^`|\x00-\x1f]+", "import": r"[\w./-]+"}
KEPT_IN_LINKS = "/@+,=$[]"


class Edit(NamedTuple):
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
    edits: set[Edit] = set()
    done = []
    failed = []
    for rewrite in fixes.rewrites:
        if rewrite.form == "glob":
            found = _glob_edits(rewrite, lines, fixes.content)
        else:
            found = _citation_edits(rewrite, lines)
        edits.update(found)
        if found:
            done.append(rewrite)
        else:
            failed.append(rewrite)
    return FixedDocument(_edited(lines, sorted(edits)), done, failed)


def _citation_edits(rewrite: Rewrite, lines: list[str]) -> list[Edit]:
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


def _glob_edits(rewrite: Rewrite, lines: list[str], content: Content) -> list[Edit]:
    if not rewrite.new.isprintable():
        return []
    later_keys = [line for line in content.key_lines.values() if line > rewrite.line]
    end = min(later_keys, default=content.body_line)
    edits = []
    for row in range(rewrite.line - 1, end - 1):
        without_comment = re.split(r"(?<!\S)#", lines[row])[0]
        edits += _edits("glob", rewrite.old, rewrite.new, without_comment, row)

    # YAML may read the new text as something else, so read it back.
    before = header_of(_edited(lines, [])).items("applies_to")
    expected = [rewrite.new if glob == rewrite.old else glob for glob in before]
    return edits if header_of(_edited(lines, edits)).items("applies_to") == expected else []


def _edits(form: str, old: str, new: str, line: str, row: int) -> list[Edit]:
    before, after = AROUND[form]
    matches = re.finditer(f"{before}({re.escape(old)})(?={after})", line)
    return [Edit(row, found.start(1), found.end(1), new) for found in matches]


def _edited(lines: list[str], edits: list[Edit]) -> bytes:
    """Apply sorted edits, the last first, so that each leaves the places of the others as they were."""
    edited = list(lines)
    for row, start, end, text in reversed(edits):
        edited[row] = edited[row][:start] + text + edited[row][end:]
    return "".join(edited).encode()
