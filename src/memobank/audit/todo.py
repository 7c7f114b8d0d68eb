"""The list of work for whoever writes checks: the directives that have neither a check nor a skip."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from memobank.audit.backlog import recent_edits
from memobank.base import progress
from memobank.base.errors import require_at_least
from memobank.base.replies import TodoReply, TodoRow
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.context.replies import hint_about_files, with_gaps
from memobank.context.rule_list import rule_text
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document
from memobank.documents.rules.governing import gives_rules, governing_documents, rules_for
from memobank.documents.rules.places import RuleFinder
from memobank.documents.rules.rule import BINDING, Rule, RuleSection
from memobank.enforce.rulebook import Rulebook
from memobank.enforce.whole_tree import CoveredFiles
from memobank.project import Workspace

SENTENCE_FOR_AGENT = "Run `memobank rules --todo` and do what it says."


class Directive(NamedTuple):
    document: Document
    section: RuleSection
    rule: Rule


def list_work(workspace: Workspace, limit: int | None) -> TodoReply:
    if limit is not None:
        require_at_least("limit", limit, 0)
    catalog = workspace.catalog
    shown = catalog.registry.shown
    rulebook = Rulebook(catalog, workspace.cache)
    idle = CoveredFiles(rulebook, workspace.scope()).idle_ids()
    work = _ranked(_unsettled(workspace, rulebook.settled(idle)), workspace)

    @cache
    def finder_of(path: str) -> RuleFinder:
        return RuleFinder(DocumentText(catalog.document(path), catalog))

    reply = TodoReply(todo=[], remaining=len(work), governs={}, partial=False)
    for document, section, rule in work[:limit]:
        name = shown(document.path)
        words = finder_of(document.path).words_for(rule)
        reply["todo"].append(
            TodoRow(document=name, line=rule.line, rule=words, text=rule_text(rule, section))
        )
        reply["governs"][name] = _globs_from_root(document, catalog)

    hints = [hint_about_files(workspace)]
    if rulebook.faults:
        count = plural(len(rulebook.faults), "check or skip has", "checks or skips have")
        hints.append(f"{count} an error, which leaves a rule on this list; run `memobank validate`.")
    if idle:
        count = plural(len(idle), "check covers", "checks cover")
        hints.append(f"{count} no file, which leaves a rule on this list; run `memobank validate`.")
    if any(hints):
        reply["hint"] = " ".join(hints).strip()
    return with_gaps(reply, catalog)


def _unsettled(workspace: Workspace, settled: set[str]) -> list[Directive]:
    """List the directives that are not `settled`. If the user names a document, take its own rules."""
    catalog = workspace.catalog
    named = {path: catalog.at_name(path) for path in workspace.files}
    own = [document for document in named.values() if document and catalog.is_in_force(document)]
    files = [path for path, document in named.items() if document not in own]
    documents = [*own, *governing_documents(catalog, files)] if named else rule_givers(catalog)

    work = []
    for document in progress.track(documents, "reading rules", len(documents)):
        directives = directives_of(document, catalog, [] if document in own else files)
        work += [each for each in directives if each.rule.fingerprint not in settled]
    return work


def rule_givers(catalog: Catalog) -> list[Document]:
    return list(filter(gives_rules, catalog.with_rules()))


def directives_of(document: Document, catalog: Catalog, files: Sequence[str] = ()) -> list[Directive]:
    """A draft's rules bind nobody yet."""
    if document.status == "draft":
        return []
    sections, rules = rules_for(files, document, catalog)
    directives = [rule for rule in rules if rule.is_rule and rule.is_directive]
    found = [Directive(document, sections[rule.section], rule) for rule in directives]
    return [each for each in found if each.section.is_offered]


def _ranked(work: list[Directive], workspace: Workspace) -> list[Directive]:
    """Binding rules come first, and among them those whose files are edited most. Each is listed once."""
    edits: Counter[str] = Counter()  # by the path of the document
    for path, count in recent_edits(workspace.scope().snapshot, workspace.cache).items():
        for document in workspace.catalog.near([path]):
            if document.governs(path):
                edits[document.path] += count

    def rank(each: Directive) -> tuple[bool, bool, int, str, int]:
        document, section, rule = each
        is_binding = rule.force == BINDING or section.is_restrictions
        return not is_binding, not document.globs.includes, -edits[document.path], document.path, rule.line

    first_copies: dict[str, Directive] = {}
    for each in sorted(work, key=rank):
        first_copies.setdefault(each.rule.fingerprint, each)
    return list(first_copies.values())


def _globs_from_root(document: Document, catalog: Catalog) -> list[str]:
    """Write a document's globs from the project's root, where an entry's `files` start."""
    globs = []
    for sign, patterns in (("", document.globs.includes), ("!", document.globs.excludes)):
        for pattern in patterns:
            glob = "/".join([catalog.registry.shown(pattern.prefix), *pattern.rest])
            globs.append(sign + ("**" if glob == "." else glob.removeprefix("./")))
    return list(dict.fromkeys(globs))
