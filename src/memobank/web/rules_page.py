"""The Rules page: the rules that agents get, with what their checks found."""

import re
from collections import Counter, defaultdict
from itertools import groupby
from textwrap import dedent

from markupsafe import Markup

from memobank.audit.run_checks import NOT_RUN_BECAUSE
from memobank.audit.validation import check_findings
from memobank.base import progress
from memobank.base.findings import Violation, WrittenRule
from memobank.base.globs import Globs
from memobank.base.text import plural
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog, DocumentText
from memobank.documents.document import Document
from memobank.documents.rules.excerpt import joined
from memobank.documents.rules.extract import extract_rules
from memobank.documents.rules.governing import gives_rules
from memobank.documents.rules.quote import BOLD, MARKDOWN_LINK, words_of
from memobank.documents.rules.rule import Passage, Rule, RuleSection
from memobank.documents.rules.wording import last_sentence
from memobank.enforce.entries import stand_in_for
from memobank.enforce.rulebook import BadCheck, Definition, Rulebook, belongs_to
from memobank.enforce.whole_tree import CoveredFiles
from memobank.project import Workspace
from memobank.web.dashboard import CodeLine, Dashboard
from memobank.web.file_prose import FileProse
from memobank.web.links import SITE, Links, LinkTargets
from memobank.web.lists import Facets, choices_in
from memobank.web.project_files import Target
from memobank.web.rendering import TemplateValues, render

FENCE = r"^[ \t>]*+(```|~~~)"
TABLE_HEADER = r"^.*\n(?=.*\|)(?=.*-)[ >|:-]++$"
LIST_ITEM = r"^[ \t]*+([-*+]|\d{1,9}[.)]) "
START_OF_BLOCK = re.compile(rf"{FENCE}|{TABLE_HEADER}|(?<=\n){LIST_ITEM}", re.MULTILINE)
CHECK_MARK = r"(?m)^[ \t>]*+\[check(ed| not in force)\b.*"

RULE_STATES = ("violated", "invalid", "checked", "excepted", "unchecked")  # in the order of the page
LOST_RULES = "Checks that have lost their rules"


class CheckStatus(NamedTuple):
    id: str
    state: str  # checked, invalid, or unchecked in a draft
    check: Definition | BadCheck
    note: str  # why it does not run, or finds nothing here
    violations: list[CodeLine]
    exceptions: list[CodeLine]


class RuleRow(NamedTuple):
    document: Document
    line: int
    text: str
    checks: list[CheckStatus]
    states: list[str]  # a violated rule is also checked
    blocks: str = ""  # the rest of the rule as Markdown, if it has a list, a table or a code block


class RuleGroup(NamedTuple):
    """The rules of one document that are in the same states, and for the same files."""

    document: Document
    facets: Facets
    rules: list[RuleRow]


def rules_page(workspace: Workspace) -> str:
    return render("rules", "Rules", workspace.registry, rules_values(Dashboard(workspace)))


def rules_values(dashboard: Dashboard, links: Links = SITE) -> TemplateValues:
    groups = _rule_groups(dashboard)
    targets = LinkTargets(dashboard.files, links)

    def blocks_of(rule: RuleRow) -> Markup:
        return FileProse(Target("document", rule.document.path), targets, below=2).excerpt(rule.blocks)

    return {
        "blocks_of": blocks_of,
        "idle_documents": [each for each in dashboard.catalog.with_rules() if not gives_rules(each)],
        "folder_index": dashboard.folders,
        "rule_groups": groups,
        "rule_count": sum(len(group.rules) for group in groups),
        "rule_choices": choices_in([group.facets for group in groups]),
        "check_notes": dashboard.check_notes,
        "faults": dashboard.faults,
    }


def _rule_groups(dashboard: Dashboard) -> list[RuleGroup]:
    """Violated rules come first, and specs come before other tools' rule files."""
    rows = sorted(rule_rows(dashboard), key=_rank)
    groups = []
    alike = groupby(rows, key=lambda row: (row.document, row.states, _part(row)))
    for (document, states, part), rules in alike:
        folders = dashboard.folders.matching(part) if part else dashboard.folders.governed_by(document)
        facets = Facets(states, dashboard.owners_of(document.path), folders)
        groups.append(RuleGroup(document, facets, list(rules)))
    return groups


def _part(row: RuleRow) -> Globs | None:
    """Find the globs of the rule's part, in a document whose parts govern different files."""
    return next((part.globs for part in reversed(row.document.parts) if part.line <= row.line), None)


def rule_rows(dashboard: Dashboard) -> list[RuleRow]:
    """List the directives, and any other rule that has a check."""
    checks = _checks_by_document(dashboard)
    documents = list(filter(gives_rules, dashboard.catalog.with_rules()))
    rows = []
    for document in progress.track(documents, "reading rules", len(documents)):
        text = DocumentText(document, dashboard.catalog)
        rules = dashboard.scope.cache.call(_rules_in_words, text, about=document.path)
        of_document = checks.pop(document, [])
        placed = []
        for line, fingerprint, words, blocks in rules:
            own = [each for each in of_document if belongs_to(each.check, line, fingerprint)]
            placed += own
            rows.append(RuleRow(document, line, words, own, _states_of(own), blocks))
        rows += _rows_of(document, [each for each in of_document if each not in placed])
    for document, of_document in checks.items():  # a page on demand, or a document that is gone
        rows += _rows_of(document, of_document)
    return rows


def _rows_of(document: Document, checks: list[CheckStatus]) -> list[RuleRow]:
    """Give a row to each rule that is listed only because it has a check."""
    by_rule = defaultdict(list)
    for status in checks:
        by_rule[status.check.rule.line, status.check.rule.text].append(status)
    return [RuleRow(document, line, rule, own, _states_of(own)) for (line, rule), own in by_rule.items()]


def _checks_by_document(dashboard: Dashboard) -> dict[Document, list[CheckStatus]]:
    checks: dict[Document, list[CheckStatus]] = defaultdict(list)
    if not dashboard.catalog.has_checks:
        return checks

    rulebook = Rulebook(dashboard.catalog, dashboard.scope.cache, with_drafts=True)
    for _, bad, _ in rulebook.faults:
        if not bad.is_skip:
            status = CheckStatus(bad.id, "invalid", bad, bad.reason, [], [])
            checks[_holder_of(bad.rule, dashboard.catalog)].append(status)

    # Both are by the path of the rule's document, and the check's id.
    violations = defaultdict(list)
    for violation in dashboard.violations:
        line = dashboard.code_line(violation.path, violation.line, violation.text)
        violations[violation.rule.path, violation.check_id].append(line)
    exceptions = defaultdict(list)
    for allowed in dashboard.check_result.allowed:
        line = dashboard.code_line(allowed.path, allowed.line, allowed.reason)
        exceptions[allowed.rule_path, allowed.check_id].append(line)

    reminders = Counter(
        each.facts.check_id for each in dashboard.check_result.reminders if isinstance(each.facts, Violation)
    )

    idle = CoveredFiles(rulebook, dashboard.scope).idle_ids()
    warnings = {(each.path, each.line): each.message for each in check_findings(dashboard.scope)}
    for check in rulebook.checks:
        # A shared check has a copy for each slice.
        by_place = {(copy.definition.rule, copy.definition.line): copy for copy in check.copies}
        for document, definition in by_place.values():
            state = "checked"
            note = warnings.get((definition.path, definition.line), "")
            if document.status == "draft":
                state = "unchecked"
                note = "it does not run while its document is a draft"
            elif check.id in idle:
                state = "unchecked"
            elif not note and definition.subject in NOT_RUN_BECAUSE:
                note = f"it finds nothing here, since {NOT_RUN_BECAUSE[definition.subject]}"
            elif not note and check.reminds:
                note = f"it only reminds, and matches {plural(reminders[check.id], 'place')} now"
            key = (definition.rule.path, definition.id)
            status = CheckStatus(definition.id, state, definition, note, violations[key], exceptions[key])
            checks[_holder_of(definition.rule, dashboard.catalog)].append(status)
    return checks


def _holder_of(rule: WrittenRule, catalog: Catalog) -> Document:
    """A check that has lost its rule is listed under its checks file."""
    if rule.path in catalog:
        return catalog.document(rule.path)
    return stand_in_for(rule.path, catalog.registry.root)._replace(title=LOST_RULES)


def _states_of(checks: list[CheckStatus]) -> list[str]:
    states = set()
    for check in checks:
        states.add(check.state)
        if check.violations:
            states.add("violated")
        if check.exceptions:
            states.add("excepted")
    if "checked" not in states:
        states.add("unchecked")
    return sorted(states, key=RULE_STATES.index)


def _rank(row: RuleRow) -> tuple[int, bool, str, list[str], int]:
    return (
        RULE_STATES.index(row.states[0]),
        row.document.is_rule_file,
        row.document.path,
        row.states,
        row.line,
    )


def _rules_in_words(text: DocumentText) -> list[tuple[int, str, str, str]]:
    """For each directive, give its line, its fingerprint, its words and its blocks."""
    sections, rules = extract_rules(text, only_offered=True)
    return [
        (rule.line, rule.fingerprint, *_words_and_blocks(rule, sections[rule.section]))
        for rule in rules
        if sections[rule.section].is_offered and rule.is_directive
    ]


def plain_words(markdown: str) -> str:
    """Drop links and bold type. Code spans stay."""
    return re.sub(MARKDOWN_LINK, r"\1", re.sub(BOLD, r"\1", markdown))


def _words_and_blocks(rule: Rule, section: RuleSection) -> tuple[str, str]:
    """Split a rule into its opening prose, on one line, and the lists, tables and code after it."""
    prose, rest = _cut_at_first_block(rule)
    lead_ins = tuple(map(_last_sentence, prose[: len(rule.lead_ins)]))
    own = tuple(prose[len(lead_ins) :])

    words = plain_words(words_of(rule._replace(lead_ins=lead_ins, passages=own), section))
    if rule.example and not rule.checks:
        words += " [example]"
    blocks = joined(each._replace(text=dedent(each.text)) for each in rest)
    return words, re.sub(CHECK_MARK, "", blocks).strip("\n")


def _cut_at_first_block(rule: Rule) -> tuple[list[Passage], list[Passage]]:
    passages = [*rule.lead_ins, *rule.passages]
    for place, passage in enumerate(passages):
        is_list = place > len(rule.lead_ins) and re.match(LIST_ITEM, passage.text)
        if passage.is_fence or is_list:
            return passages[:place], passages[place:]
        if block := START_OF_BLOCK.search(passage.text):
            before = passage._replace(text=passage.text[: block.start()])
            after = passage._replace(text=passage.text[block.start() :])
            return [*passages[:place], before], [after, *passages[place + 1 :]]
    return passages, []


def _last_sentence(lead_in: Passage) -> Passage:
    """The paragraph before a list is shown again with each item, so keep only its last sentence."""
    last = last_sentence(lead_in.text)
    return lead_in if last == lead_in.text else lead_in._replace(text=f"... {last}")
