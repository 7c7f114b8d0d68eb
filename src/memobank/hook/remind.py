"""Reminders: the rules that clearly match the lines of an edit, even if the agent has had them before.

Having a rule in its context does not keep an agent from breaking it. Seeing it beside the edit often does.
"""

import os
import re
from collections.abc import Collection, Sequence
from functools import cache, partial
from itertools import groupby, zip_longest

from memobank.base import paths
from memobank.base.cold_work import map_items
from memobank.base.findings import MOST_FILES_FOR_REMINDERS, Line, Violation, WrittenRule
from memobank.base.text import MAX_DOCUMENT_BYTES, one_line, shortened
from memobank.base.tuples import NamedTuple
from memobank.context.reminders import LONGEST_LINE, Match, matches, shared_cues
from memobank.documents.rules.governing import cues_for, governing_documents, unasked_rules
from memobank.documents.rules.quote import SHORT_RULE, relevant_part
from memobank.documents.rules.rule import Rule
from memobank.documents.rules.terms import prose_terms
from memobank.hook.conversation import Conversation, mark_for
from memobank.hook.event import HookEvent
from memobank.hook.limit import MessageLimit
from memobank.hook.locate import EventFiles
from memobank.project import Workspace

AFTER_EDIT = (
    "These rules may apply to what you just wrote. Check each, and change nothing if it does not apply."
)
BEFORE_EDIT = "These rules may apply to this edit. Check each, and change nothing if it does not apply."
OF_COMMAND = "These rules may apply to this command. Check each, and change nothing if it does not apply."
MOST_REMINDERS = 5
ROOM = 1600  # characters, for the reminders of one edit
LONGEST_CODE = 120
QUIET_EDITS = 10  # for this many edits, a rule is repeated for another file only if that shows its mistake


class Reminder(NamedTuple):
    document: str  # its path
    fingerprint: str
    file: str
    place: str  # the line that brought it, as it is shown
    rule: str  # its words and where they are written

    @property
    def file_mark(self) -> str:
        """The hook that claims this mark gives the reminder."""
        return _file_mark(self.fingerprint, self.file)

    def marks(self, conversation: Conversation) -> list[str]:
        return [self.file_mark, _edit_mark(self.document, self.fingerprint, conversation.edits)]


def lines_before_edit(event: HookEvent, files: EventFiles) -> list[Line]:
    """The lines that an edit will add or remove. Taking a guard out can break a rule too."""
    if event.command and not event.changed_lines:
        return [Line(path, None, text) for path in files.written[:1] for text in event.command.split("\n")]

    lines = []
    for path, changed in _by_file(event, files).items():
        present = set(_lines_of(path)) if event.may_rewrite_file else set()
        lines += [Line(path, None, text) for _sign, text in changed if text not in present]
    return lines


def lines_after_edit(event: HookEvent, files: EventFiles) -> list[Line]:
    """The lines that an edit says that it added, each with its place in the file."""
    lines = []
    for path, changed in _by_file(event, files).items():
        added = [text for sign, text in changed if sign == "+" and text.strip()]
        lines += [Line(path, number, text) for text, number in zip(added, _places(added, path), strict=True)]
    return lines


def _by_file(event: HookEvent, files: EventFiles) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for name, changed in groupby(event.changed_lines, key=lambda line: line[0]):
        path = _file_called(name, files.written)
        if path:
            found.setdefault(path, []).extend((sign, text) for _name, sign, text in changed)
    return found


def _file_called(name: str, written: list[str]) -> str | None:
    """A patch names each of its files, from a folder that only the shell knows for sure."""
    if not name:
        return written[0] if written else None
    name = paths.respelled(name).replace("\\", "/")
    namesakes = [path for path in written if paths.name(path).lower() == paths.name(name).lower()]
    ending = f"/{name}".rpartition("./")[2]
    return max(namesakes, key=lambda path: f"/{path}".endswith(ending), default=None)


def _places(added: list[str], path: str) -> list[int | None]:
    """Find the added lines in the file. The longest is likely unique, so the rest are sought near it."""
    lines = _lines_of(path)
    numbers: dict[str, list[int]] = {}
    for number, line in enumerate(lines, 1):
        numbers.setdefault(line, []).append(number)

    # A replacement may start or end in the middle of a line.
    for text in {*added[:1], *added[-1:]} - numbers.keys():
        numbers[text] = [number for number, line in enumerate(lines, 1) if text in line]

    longest = max(added, key=len, default="")
    anchor = min(numbers.get(longest, []), default=1) - (added.index(longest) if added else 0)
    return [
        min(numbers.get(text, []), key=lambda number: abs(number - anchor - offset), default=None)
        for offset, text in enumerate(added)
    ]


def _lines_of(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    return paths.read_bytes(path, MAX_DOCUMENT_BYTES).decode("utf-8-sig", errors="replace").splitlines()


def after_edit(
    workspace: Workspace, of_checks: Sequence[Violation], lines: Sequence[Line], conversation: Conversation
) -> list[Reminder]:
    """The matches of checks come first, and then the rules whose words match the lines."""
    first = _choose_of_checks(workspace, of_checks, conversation)
    taken = {reminder.fingerprint for reminder in first}
    found = _not_checked(workspace, _matches(workspace, lines, with_on_demand=True), with_errors=True)
    found = [match for match in found if match.cues.fingerprint not in taken]
    return first + _choose(workspace, found, conversation, MOST_REMINDERS - len(first))


def about_command(found: Sequence[tuple[str, str]], event: HookEvent, conversation: Conversation) -> str:
    """`found` has each part of a command that a check matches, with its rule. Each pair comes once."""
    marks = {pair: mark_for(f"reminded {pair}") for pair in found}
    reminders = [Reminder("", "", "", *pair) for pair in found if marks[pair] not in conversation.marks]
    limit = MessageLimit(event.hooks.max_characters // 4, event.hooks.max_tokens)  # violations may come too
    fitting = that_fit(reminders[:MOST_REMINDERS], limit)
    ours = conversation.claim(marks[each.place, each.rule] for each in fitting)
    return render(OF_COMMAND, [each for each in fitting if marks[each.place, each.rule] in ours])


def _choose_of_checks(
    workspace: Workspace, found: Sequence[Violation], conversation: Conversation
) -> list[Reminder]:
    """A rule comes once for each file. Every rule has its turn before one comes for a second file."""
    by_rule: dict[str, dict[str, Violation]] = {}
    for each in sorted(found, key=lambda each: (each.path, each.line)):
        fingerprint = _fingerprint_of(each.rule)
        if _file_mark(fingerprint, each.path) not in conversation.marks:
            by_rule.setdefault(fingerprint, {}).setdefault(each.path, each)

    in_turns = [each for turn in zip_longest(*(own.values() for own in by_rule.values())) for each in turn]
    shown = workspace.registry.shown
    reminders = []
    for each in list(filter(None, in_turns))[:MOST_REMINDERS]:
        place = one_line(f"{shown(each.path)}:{each.line}: {shortened(each.shown_text, LONGEST_CODE)}")
        rule = each.rule._replace(text=_words_for(workspace, each))
        cited = one_line(rule.with_source(each.check_id, shown))
        reminders.append(Reminder(each.rule.path, _fingerprint_of(each.rule), each.path, place, cited))
    return reminders


def _words_for(workspace: Workspace, match: Violation) -> str:
    """Cut a long rule to the sentences that share most words with the match, or with the check's id."""
    catalog, written = workspace.catalog, match.rule
    if len(written.text) <= SHORT_RULE or written.path not in catalog:
        return written.text
    wanted = prose_terms(f"{match.text} {match.check_id}")
    sections, rules = unasked_rules(catalog.document(written.path), catalog)
    for rule in rules:
        if rule.fingerprint == written.fingerprint:
            return relevant_part(rule, sections[rule.section], lambda text: len(wanted & prose_terms(text)))
    return written.text


def _not_checked(workspace: Workspace, found: list[Match], with_errors: bool) -> list[Match]:
    """A rule whose check judges the file is left to that check, which is more exact."""
    if not found or not workspace.catalog.has_checks:
        return found
    from memobank.enforce.rulebook import Check, Rulebook
    from memobank.enforce.scanning import judges

    rulebook = Rulebook(workspace.catalog, workspace.cache)

    @cache
    def checks_of(path: str) -> list[Check]:
        return [
            each for each in rulebook.covering(path, "files", "named file") if each.reminds or with_errors
        ]

    def is_checked(match: Match) -> bool:
        path, number, _ = match.line
        return any(
            copy.definition.rule.fingerprint == match.cues.fingerprint and judges(check, path, number)
            for check in checks_of(path)
            for copy in check.copies
        )

    return [match for match in found if not is_checked(match)]


def _fingerprint_of(rule: WrittenRule) -> str:
    """Identify a check's rule, so that it is not given again when its words also match the edit."""
    return rule.fingerprint or mark_for(rule.text)


def before_edit(
    workspace: Workspace, lines: Sequence[Line], conversation: Conversation, delivered: Collection[str]
) -> list[Reminder]:
    """Before an edit, remind the agent only of matching rules that it has never been given."""
    found = _not_checked(workspace, _matches(workspace, lines, with_on_demand=False), with_errors=False)
    chosen = _choose(workspace, found, conversation, MOST_REMINDERS)
    return [reminder for reminder in chosen if reminder.fingerprint not in delivered]


def _matches(workspace: Workspace, lines: Sequence[Line], with_on_demand: bool) -> list[Match]:
    catalog = workspace.catalog
    found = []
    by_file = [(path, list(own)) for path, own in groupby(lines, key=lambda line: line.path)]
    for path, own in by_file[:MOST_FILES_FOR_REMINDERS]:
        if path in catalog and not catalog.document(path).parts:
            continue  # a rule file quotes the mistakes that it forbids
        documents = governing_documents(catalog, [path])
        if with_on_demand:
            documents += catalog.on_demand(path)
        cues_of = partial(cues_for, path, catalog=catalog)
        cues = map_items(cues_of, documents, workspace.cache, "reading rules")
        found += matches(zip(documents, cues, strict=True), own)
    return sorted(found, key=lambda match: -match.score)


def _choose(
    workspace: Workspace, found: list[Match], conversation: Conversation, places_left: int
) -> list[Reminder]:
    """Take the best matches that are not repeats. Those given before this edit count against its limit."""
    edit = conversation.edits
    chosen: dict[str, Match] = {}
    for match in found:
        fingerprint = match.cues.fingerprint
        now, *earlier = (
            _edit_mark(match.document.path, fingerprint, edit - age) for age in range(QUIET_EDITS + 1)
        )
        if now in conversation.marks:
            places_left -= 1
        elif _file_mark(fingerprint, match.line.path) in conversation.marks:
            continue
        elif match.shows_the_mistake or conversation.marks.isdisjoint(earlier):
            chosen.setdefault(fingerprint, match)
    return [_reminder(workspace, match) for match in list(chosen.values())[: max(places_left, 0)]]


def _reminder(workspace: Workspace, match: Match) -> Reminder:
    document, line, shown = match.document, match.line, workspace.registry.shown
    sections, rules = unasked_rules(document, workspace.catalog)
    rule = next(rule for rule in rules if rule.passages[0].number == match.cues.passage)
    words = relevant_part(rule, sections[rule.section], partial(shared_cues, match))
    draft = ", a draft" if document.status == "draft" else ""
    number = f":{line.number}" if line.number else ""
    place = f"{shown(line.path)}{number}: {_matching_part(match)}"
    cited = f"{words} ({shown(document.path)}:{rule.line}{draft})"
    return Reminder(document.path, match.cues.fingerprint, line.path, one_line(place), one_line(cited))


def _matching_part(match: Match) -> str:
    """Cut a long line so that what brought the rule is still to be seen."""
    text = " ".join(match.line.text[:LONGEST_LINE].split())
    if len(text) <= LONGEST_CODE:
        return text
    starts = [0, *(space.end() for space in re.finditer(" ", text))]
    start = max(starts, key=lambda start: shared_cues(match, text[start : start + LONGEST_CODE - 3]))
    return ("..." if start else "") + shortened(text[start:], LONGEST_CODE)


def given_for_last_edit(document: str, rules: Sequence[Rule], conversation: Conversation) -> set[str]:
    """Give the fingerprints of a document's rules that were reminders for the edit that ended last."""
    fingerprints = (rule.fingerprint for rule in rules)
    edit = conversation.edits - 1
    return {each for each in fingerprints if _edit_mark(document, each, edit) in conversation.marks}


def that_fit(reminders: Sequence[Reminder], limit: MessageLimit) -> list[Reminder]:
    """The best one comes even if it is long, as long as the client takes it."""
    kept: list[Reminder] = []
    for reminder in reminders:
        size = limit.size_of(render(AFTER_EDIT, [*kept, reminder]))
        if size <= limit.characters and (size <= ROOM or not kept):
            kept.append(reminder)
    return kept


def deliver(reminders: Sequence[Reminder], conversation: Conversation, limit: MessageLimit) -> str:
    """Mark reminders as given, and give their text. What another hook has just given is dropped."""
    fitting = that_fit(reminders, limit)
    ours = conversation.claim(mark for reminder in fitting for mark in reminder.marks(conversation))
    return render(AFTER_EDIT, [each for each in fitting if each.file_mark in ours])


def render(opening: str, reminders: Sequence[Reminder]) -> str:
    by_place: dict[str, list[str]] = {}
    for reminder in reminders:
        by_place.setdefault(reminder.place, []).append(f"  {reminder.rule}")
    lines = [line for place, rules in by_place.items() for line in (f"- {place}", *rules)]
    return paths.printable("\n".join([opening, *lines])) if lines else ""


def _file_mark(fingerprint: str, path: str) -> str:
    return mark_for(f"reminded {fingerprint} {path}")


def _edit_mark(document: str, fingerprint: str, edit: int) -> str:
    """It holds for one document: the same words in another package or project are a rule of their own."""
    return f"{mark_for(document)}{fingerprint}@{edit}"
