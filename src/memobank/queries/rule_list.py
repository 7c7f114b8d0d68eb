"""The rules of some files, or of the whole project, one by one."""

from memobank.checks.restrictions.rulebook import Rulebook
from memobank.model.replies import RuleRow, RulesReply
from memobank.model.rule import Rule, RuleSection
from memobank.project import Workspace
from memobank.queries.missing_files import hint_about_files
from memobank.queries.replies import with_gaps
from memobank.rules.excerpt import headings_that_matter, joined
from memobank.rules.governing import governing_documents, rules_for
from memobank.support import progress


def list_rules(workspace: Workspace) -> RulesReply:
    """List the rules that govern the files, the closest document first. With no files, list all rules."""
    files, catalog, cache = workspace.files, workspace.catalog, workspace.cache
    documents = governing_documents(catalog, files) if files else catalog.in_force()
    running = Rulebook(catalog, cache).places()
    rows = []
    for document in progress.track(documents, "reading rules", len(documents)):
        path = catalog.island.shown(document.path)
        sections, rules = rules_for(files, document, catalog, cache)
        for rule in rules:
            if not sections[rule.section].is_offered:
                continue
            text = _rule_text(rule, sections[rule.section])
            id = rule.checks[0].id if rule.checks else ""
            checked = any((document.path, block.line) in running for block in rule.checks)
            row = RuleRow(
                document=document.id, path=path, line=rule.line, text=text, id=id or None, checked=checked
            )
            if document.status == "draft":
                row["status"] = "draft"
            rows.append(row)

    reply = RulesReply(rules=rows, partial=False)
    hint = hint_about_files(workspace)
    if hint:
        reply["hint"] = hint
    return with_gaps(reply, catalog)


def _rule_text(rule: Rule, section: RuleSection) -> str:
    text = joined([*rule.lead_ins, *rule.passages, *rule.example])
    return "\n".join([*headings_that_matter(rule, section), text])
