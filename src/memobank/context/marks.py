"""Correcting the mark `[checked: ID]` for the files of one call.

Rules are cached with the mark on. But a check for Python does not run on `a.ts`, and the agent must not
think that it does.
"""

import os
import re
from collections.abc import Sequence
from functools import cache, cached_property

from memobank.context.ranking import Source
from memobank.documents.document import Document
from memobank.documents.rules.rule import Passage, Rule
from memobank.enforce.rulebook import Check, Rulebook
from memobank.enforce.scanning import is_scanned, judges
from memobank.git.change import read_from_disk
from memobank.project import Workspace

MARK_START = "[checked: "
MARK = r"(?m)^([ \t>]*)\[checked: ([\w.-]+)\]$"


class Marks:
    """Says of each check whether it can see the files that a call is about."""

    def __init__(self, workspace: Workspace, files: Sequence[str]) -> None:
        self._workspace = workspace
        self._files = [path for path in files if not os.path.isdir(path)]
        self._is_readable = cache(lambda path: is_scanned(path, read_from_disk(path) or b""))
        self._mark = cache(self._find_mark)

    def in_source(self, source: Source) -> Source:
        sections, rules = source.rules
        if not any(MARK_START in section.text for section in sections):
            return source
        document = source.document
        corrected = source.rules._replace(
            sections=tuple(each._replace(text=self.in_text(each.text, document)) for each in sections),
            rules=tuple(self._in_rule(rule, document) for rule in rules),
        )
        return source._replace(rules=corrected)

    def in_text(self, text: str, document: Document) -> str:
        return re.sub(MARK, lambda found: found[1] + self._mark(found[2], document.path), text)

    def sees_any(self, check_id: str, document: Document) -> bool:
        return self._mark(check_id, document.path).startswith(MARK_START)

    def _in_rule(self, rule: Rule, document: Document) -> Rule:
        def corrected(passages: Sequence[Passage]) -> tuple[Passage, ...]:
            return tuple(each._replace(text=self.in_text(each.text, document)) for each in passages)

        passages = corrected(rule.passages)
        growth = sum(len(each.text) for each in passages) - sum(len(each.text) for each in rule.passages)
        return rule._replace(lead_ins=corrected(rule.lead_ins), passages=passages, size=rule.size + growth)

    def _find_mark(self, check_id: str, document_path: str) -> str:
        check = self._rulebook.with_id(check_id)
        if check is None:
            return f"[check not in force: {check_id}]"
        governed = filter(self._workspace.catalog.document(document_path).governs, self._files)
        seen = [self._sees(check, path) for path in governed]
        if all(seen):
            return f"[checked: {check_id}]"
        if any(seen):
            return f"[checked: {check_id}, in only some of these files]"
        return f"[check not in force here: {check_id}]"

    def _sees(self, check: Check, path: str) -> bool:
        if check.subject in ("command", "named file"):
            return True  # it is the same for every file
        if not check.copy_for(path) or self._rulebook.is_exempt(path):
            return False
        if check.subject != "files" or not check.kind.needs_content or not os.path.isfile(path):
            return True
        return self._is_readable(path) and judges(check, path)

    @cached_property
    def _rulebook(self) -> Rulebook:
        return Rulebook(self._workspace.catalog, self._workspace.cache)
