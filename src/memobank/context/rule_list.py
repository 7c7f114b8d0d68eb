"""The rules of some files, or of the whole project, one by one."""

from memobank.base import progress
from memobank.base.replies import RuleRow, RulesReply
from memobank.context.marks import Marks
from memobank.context.replies import hint_about_files, with_gaps
from memobank.documents.rules.excerpt import joined
from memobank.documents.rules.extract import marked_as_not_in_force
from memobank.documents.rules.governing import governing_documents, rules_for
from memobank.documents.rules.quote import headings_that_matter
from memobank.documents.rules.rule import Rule, RuleSection
from memobank.enforce.rulebook import Rulebook, belongs_to
from memobank.enforce.whole_tree import CoveredFiles
from memobank.project import Workspace


def list_rules(workspace: Workspace) -> RulesReply:
    """List the rules that govern the files, the closest document first. With no files, list all rules."""
    files, catalog, cache = workspace.files, workspace.catalog, workspace.cache
    documents = governing_documents(catalog, files) if files else catalog.with_rules()
    rulebook = Rulebook(catalog, cache)
    running = rulebook.by_rule()
    marks = Marks(workspace, files)
    # A check is idle if it covers no file. A file that is asked about may not exist yet, so ask `marks` then.
    idle = CoveredFiles(rulebook, workspace.scope()).idle_ids() if running and not files else set()
    rows = []
    for document in progress.track(documents, "reading rules", len(documents)):
        path = catalog.registry.shown(document.path)
        sections, rules = rules_for(files, document, catalog)
        for rule in rules:
            if not sections[rule.section].is_offered or not rule.is_rule:
                continue
            of_copies = running.get((document.path, rule.fingerprint), [])
            own = [check for check in of_copies if belongs_to(check, rule.line, rule.fingerprint)]
            ids = [block.id for block in rule.checks] + [check.id for check in own]
            working = [check.id for check in own if check.id not in idle]
            text = rule_text(rule, sections[rule.section], is_checked=bool(working))
            row = RuleRow(
                document=document.id,
                path=path,
                line=rule.line,
                text=marks.in_text(text, document),
                id=next(filter(None, ids), None),
                checked=any(marks.sees_any(id, document) for id in working),
                directive=rule.is_directive,
            )
            if document.status == "draft":
                row["status"] = "draft"
            rows.append(row)

    reply = RulesReply(rules=rows, partial=False)
    hint = hint_about_files(workspace)
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, catalog)


def rule_text(rule: Rule, section: RuleSection, *, is_checked: bool = False) -> str:
    text = joined([*rule.lead_ins, *rule.passages, *rule.example])
    if not is_checked:
        text = marked_as_not_in_force(text)
    return "\n".join([*headings_that_matter(rule, section), text])
