"""Which changes to the code concern a text that names a function, a type or a value."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from memobank.base.findings import ChangeKind
from memobank.base.tuples import NamedTuple
from memobank.drift.changed_file import ChangedFile
from memobank.languages.base import Declaration

SHORT_VALUE = 5  # lines. A longer value has a body, as a function has


class Interest(NamedTuple):
    """What a text wants to know about a name. A change of signature and a removal always count."""

    name: str
    in_body: bool
    in_new_rows: bool  # of a value that is a table or a list
    in_uses: Sequence[ChangedFile]  # the files in which a changed line that uses the name counts
    # All that the document names. If the name is a type's, some may be its members.
    cited: Sequence[str]
    cited_with_body: Sequence[str]


class Alteration(NamedTuple):
    kind: ChangeKind
    path: str
    line: int  # for a removal, where it stood
    code: tuple[str, ...]  # the lines to show, each after `-` or `+`
    member: str = ""  # if it is a member of the name that changed


def alterations_of(
    interest: Interest, judged: Sequence[ChangedFile], files: Sequence[ChangedFile]
) -> Iterator[Alteration]:
    """Give at most one for each judged file. A declaration may have moved to any of `files`."""
    holders = [file for file in judged if file.holds(interest.name)]
    everywhere = _Everywhere(interest.name, holders, files)
    for file in holders:
        found = _in_declarations(interest, file, everywhere) or _in_uses(interest, file)
        if found:
            yield found


class _Everywhere:
    """What all the changed files declare under one name. They are parsed only if an answer needs it."""

    def __init__(self, name: str, judged: Sequence[ChangedFile], files: Sequence[ChangedFile]) -> None:
        self._name = name
        self._judged = judged
        self._files = files

    def is_private(self, member: Declaration, apart_from_type: bool) -> bool:
        """In C++, only the header file says that a member is private."""
        if member.is_private or member.name.rpartition(".")[0] in self._private:
            return True
        return apart_from_type and member.name in self._private

    @cached_property
    def _private(self) -> set[str]:
        before = (file.with_members(self._name, file.before(self._name)) for file in self._judged)
        return {each.name for each in chain.from_iterable(before) if each.is_private}

    @cached_property
    def now_by_name(self) -> dict[str, list[Declaration]]:
        by_name: dict[str, list[Declaration]] = {}
        for each in self._now_in(self._judged):
            by_name.setdefault(each.name, []).append(each)
        return by_name

    def still_has(self, old: Declaration) -> bool:
        """A declaration that has only moved to another file, even to a test, is still there as it was."""
        return old.form in self._forms_in_judged or old.form in self._forms_in_all

    @cached_property
    def _forms_in_judged(self) -> set[Hashable]:
        return {each.form for each in self._now_in(self._judged)}

    @cached_property
    def _forms_in_all(self) -> set[Hashable]:
        return {each.form for each in self._now_in(file for file in self._files if file.holds(self._name))}

    def _now_in(self, files: Iterable[ChangedFile]) -> Iterator[Declaration]:
        for file in files:
            yield from file.with_members(self._name, file.after(self._name))


def _in_declarations(interest: Interest, file: ChangedFile, everywhere: _Everywhere) -> Alteration | None:
    if not file.may_alter(interest.name):
        return None
    before = file.before(interest.name)
    own = file.declarations_of(interest.name, before)

    for old in file.with_members(interest.name, before):
        if old in own:
            in_body = interest.in_body
        elif any(map(old.is_called, interest.cited)):
            in_body = interest.in_body or any(map(old.is_called, interest.cited_with_body))
        elif everywhere.is_private(old, apart_from_type=not own):
            continue
        else:
            in_body = False

        now = everywhere.now_by_name.get(old.name, [])
        kind = _kind_of_change(old, now, file, in_body, interest.in_new_rows)
        if kind and not everywhere.still_has(old):  # this comes last, since comparing bodies is the slow part
            line, code = file.change_in(old)
            return Alteration(kind, file.path, line, code, member="" if old in own else old.name)
    return None


def _kind_of_change(
    old: Declaration, now: list[Declaration], file: ChangedFile, in_body: bool, in_new_rows: bool
) -> ChangeKind | None:
    """Judge a declaration as if it had changed. `now` are those that have its name."""
    if not now:
        return "removed"
    if any(each.signature == old.signature for each in now):
        # The members of a type are judged one by one.
        return "declaration" if in_body and old.body_kind != "members" else None
    if old.body_kind == "value":
        # A new row in a table is like a new member of a type: what was said of the others still holds.
        if file.only_grew(old):
            return "declaration" if in_body and in_new_rows else None
        return "declaration" if in_body or old.last_line - old.line < SHORT_VALUE else None
    return "signature"


def _in_uses(interest: Interest, file: ChangedFile) -> Alteration | None:
    if file not in interest.in_uses:
        return None
    line, code = file.changed_use_of(interest.name)
    if code:
        return Alteration("use", file.path, line, code)
    return Alteration("declaration", file.path, line, code) if file.may_hide_change(interest.name) else None
