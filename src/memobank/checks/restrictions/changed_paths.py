"""The violations of the checks that judge which files a change touches: `frozen` and `changes_with`."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from memobank.checks.restrictions.borrowed import is_borrowed
from memobank.checks.restrictions.change import Change
from memobank.checks.restrictions.excuses import KEYWORD, Excuse, excuses_in, excuses_in_messages
from memobank.checks.restrictions.results import Results
from memobank.checks.restrictions.rulebook import Rulebook
from memobank.checks.restrictions.scanning import text_of
from memobank.git.commits import messages_between
from memobank.model.changes import FileChange
from memobank.support.globs import Globs


def add_breaches(rulebook: Rulebook, change: Change, files: Sequence[FileChange], results: Results) -> None:
    """Judge `files`, which may be only a part of the change."""
    excuses = ExcusesOfChange(rulebook, change)

    def own_changes(globs: Globs) -> list[FileChange]:
        matching = [file for path, file in change.files.items() if globs.matches(path)]
        return [file for file in matching if not is_borrowed(file, change)]

    for restriction in rulebook.of_subject("change"):
        covered = [file for file in files if restriction.copy_for(file.path)]
        governed = [
            file for file in covered if not rulebook.is_exempt(file.path) and not is_borrowed(file, change)
        ]
        for path, text in restriction.breaches(governed, own_changes).items():
            reason = excuses.reason_for(restriction.id)
            if reason:
                results.allowed.append(restriction.exception(path, 1, reason))
            else:
                results.found.append(restriction.violation(path, 1, text))


class ExcusesOfChange:
    """The comments on the lines that a change adds, and the trailers of its commits."""

    def __init__(self, rulebook: Rulebook, change: Change) -> None:
        self._rulebook = rulebook
        self._change = change

    def reason_for(self, check_id: str) -> str:
        for excuse in self._excuses:
            if excuse.check_id == check_id:
                return excuse.reason
        return ""

    @cached_property
    def _excuses(self) -> list[Excuse]:
        # They are counted over all files, so that a comment that only moves is not new.
        before: Counter[Excuse] = Counter()
        after: Counter[Excuse] = Counter()
        for file in self._change.files.values():
            if not self._rulebook.is_exempt(file.path):
                before.update(self._comments_in(file.path, file.old))
                after.update(self._comments_in(file.path, file.new))

        excuses = list(after - before)
        for checkout, base in self._change.bases.items():
            excuses += excuses_in_messages(messages_between(checkout.repo, base))
        return excuses

    def _comments_in(self, path: str, version: str | None) -> list[Excuse]:
        data = self._change.read(path, version) if version else None
        if not data or KEYWORD.encode() not in data:
            return []
        return [Excuse(excuse.check_id, excuse.reason) for excuse in excuses_in(text_of(data))]
