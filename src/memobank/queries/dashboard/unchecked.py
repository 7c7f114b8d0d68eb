"""The documents that drift could not check because of a mistake in them, as validation reports it."""

from collections.abc import Iterator, Sequence

from memobank.checks.base import Scope
from memobank.checks.drift.verdict import Verdict
from memobank.checks.validation.globs import glob_findings
from memobank.model.document import Document
from memobank.model.finding import Finding
from memobank.queries.dashboard.shown_catalog import ShownCatalog

GLOBS_KEY = "applies_to"


def unreadable_files(catalog: ShownCatalog) -> list[Finding]:
    """The faults of the files that gave no document, such as a broken header."""
    documents = {*catalog.paths, *catalog.withheld}
    return [fault for fault in catalog.faults if fault.path not in documents]


def with_mistakes(verdicts: list[Verdict], scope: Scope) -> Iterator[Verdict]:
    """Drift sees no change in a document that governs nothing, but that does not make it fresh."""
    problems = scope.catalog.problems
    for verdict in verdicts:
        document = verdict.document
        cause = ""
        if not verdict.broken:  # if its files are gone, drift says so itself
            cause = _why_it_governs_nothing(document, problems.get(document.path, ()), scope)
        if cause:
            yield verdict._replace(unknown=cause)
        elif not document.is_plain or verdict.state != "fresh":  # such as a README among the specs
            yield verdict


def _why_it_governs_nothing(document: Document, problems: Sequence[Finding], scope: Scope) -> str:
    """The cause is empty if the document governs what it was meant to. `applies_to: []` is no mistake."""
    mistakes = _mistakes_in_header(document, problems)
    # Validation tries every glob, which is slow. One file is enough to know that it would find nothing.
    if not document.governs_citations and not _governs_a_file(document, scope):
        mistakes += [each for each in glob_findings(document, scope) if each.code == "no-matching-file"]

    mistakes.sort(key=lambda mistake: mistake.code != "near-miss-key")  # a typing error explains the rest
    return mistakes[0].message if mistakes else ""


def _mistakes_in_header(document: Document, problems: Sequence[Finding]) -> list[Finding]:
    mistakes = []
    for problem in problems:
        is_about_globs = GLOBS_KEY in problem.header_keys
        loses_globs = problem.level == "error" or not document.globs.includes
        if is_about_globs and loses_globs and problem.code != "lenient-header":
            mistakes.append(problem)
    return mistakes


def _governs_a_file(document: Document, scope: Scope) -> bool:
    globs = document.globs
    return any(globs.matches(path) for prefix in globs.prefixes() for path in scope.files_below(prefix))
