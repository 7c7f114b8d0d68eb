"""Whether a spec has its five sections, and keeps its paths in the last of them."""

import os

from memobank.checks.base import Scope
from memobank.corpus.document_text import DocumentText
from memobank.corpus.markdown import Section
from memobank.model.document import SPEC_SECTIONS, Document
from memobank.model.finding import Finding
from memobank.support import paths

REFERENCES_SECTION = SPEC_SECTIONS[-1]


def section_findings(document: Document, scope: Scope) -> list[Finding]:
    # Only real files count: `and/or` and `application/json` are not paths.
    cited = document.maybe_cited_paths
    files = [path for path in cited if paths.extension(path) != "md" and os.path.isfile(path)]
    return scope.cache.call(_findings, DocumentText(document, scope.catalog), files, about=document.path)


def _findings(text: DocumentText, cited_files: list[str]) -> list[Finding]:
    findings = _missing_sections(text)
    if cited_files:
        findings += _misplaced_paths(text, set(cited_files))
    return findings


def _missing_sections(text: DocumentText) -> list[Finding]:
    outline = text.outline()
    missing = [name for name in SPEC_SECTIONS if not outline.named(name, inside_title=True)]
    if not missing:
        return []
    message = f"a spec has five sections, and this one lacks {', '.join(missing)}; add a heading for each"
    return [Finding("warning", "missing-section", text.document.path, None, message)]


def _misplaced_paths(text: DocumentText, cited_files: set[str]) -> list[Finding]:
    allowed_lines = _lines_of(text.outline().named(REFERENCES_SECTION, inside_title=True))

    # Finding the citations takes a full parse, which most specs can be spared.
    content = text.content()
    numbered_lines = enumerate(content.body.split("\n"), content.body_line)
    other_text = "\n".join(line for number, line in numbered_lines if number not in allowed_lines)
    if not any(paths.name(path) in other_text for path in cited_files):
        return []

    findings = []
    for citation in text.citations():
        if citation.line in allowed_lines or "/" not in citation.text:
            continue
        if cited_files.intersection(citation.targets):
            message = f"move `{citation.text}` to Code references, so that the contract survives a refactor"
            code = "path-outside-references"
            findings.append(Finding("warning", code, text.document.path, citation.line, message))
    return findings


def _lines_of(sections: list[Section]) -> set[int]:
    lines: set[int] = set()
    for section in sections:
        lines.update(range(section.line, section.end))
    return lines
