"""Which changes to the code concern a text that names a function, a type or a value."""

from collections.abc import Iterator, Sequence

from memobank.base.findings import ChangeKind
from memobank.base.tuples import NamedTuple
from memobank.drift.evidence import ChangedFile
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


def alterations_of(interest: Interest, files: Sequence[ChangedFile]) -> Iterator[Alteration]:
    """Give at most one for each file."""
    holders = [file for file in files if file.holds(interest.name)]
    before = [each for file in holders for each in file.with_members(interest.name, file.before)]
    # In C++, only the header file says that a member is private.
    private = {each.name for each in before if each.is_private}
    # A declaration that has only moved to another file is still there as it was.
    now = (
        [each for file in holders for each in file.with_members(interest.name, file.after)] if before else []
    )

    for file in holders:
        found = _in_declarations(interest, file, now, private) or _in_uses(interest, file)
        if found:
            yield found


def _in_declarations(
    interest: Interest, file: ChangedFile, now: list[Declaration], private: set[str]
) -> Alteration | None:
    own = file.declarations_of(interest.name, file.before)
    forms = {each.form for each in now}
    by_name: dict[str, list[Declaration]] = {}
    for each in now:
        by_name.setdefault(each.name, []).append(each)

    for old in file.with_members(interest.name, file.before):
        if old in own:
            in_body = interest.in_body
        elif any(map(old.is_called, interest.cited)):
            in_body = interest.in_body or any(map(old.is_called, interest.cited_with_body))
        elif old.is_private or old.name.rpartition(".")[0] in private or (old.name in private and not own):
            continue
        else:
            in_body = False

        kind = _kind_of_change(old, by_name.get(old.name, []), file, in_body, interest.in_new_rows)
        if kind and old.form not in forms:  # this comes last, since comparing bodies is the slow part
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
    # If we cannot parse the file, assume that what is cited has changed.
    return Alteration("declaration", file.path, line, code) if file.cannot_be_parsed else None
