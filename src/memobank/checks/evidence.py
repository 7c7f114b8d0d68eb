"""The names that a document cites, set against the code that changed."""

from collections.abc import Iterable, Iterator

from memobank.checks.changes import Comparer
from memobank.checks.verdict import FileChange, Sighting
from memobank.languages.compare import changed_lines, declarations, holds

STRENGTH = {"signature": 0, "declaration": 1, "use": 2}


def sightings(names: Iterable[str], changes: Iterable[FileChange], comparer: Comparer) -> list[Sighting]:
    """The strongest sign of change for each name, changed declarations first."""
    names = list(names)
    found: list[Sighting] = []
    for change in changes if names else ():
        old, new = comparer.read(change.path, change.old), comparer.read(change.path, change.new)
        if old is not None and new is not None:
            found += _in_file([n for n in names if holds(old, n) or holds(new, n)], change.path, old, new)
    best: dict[str, Sighting] = {}
    for sighting in sorted(found, key=lambda s: (STRENGTH[s.kind], s.path, s.line)):
        best.setdefault(sighting.name, sighting)
    return list(best.values())


def _in_file(names: list[str], path: str, old: bytes, new: bytes) -> Iterator[Sighting]:
    if not names:
        return
    went, came = changed_lines(old, new)
    # Indenting a line does not change what stands on it.
    both = {line.strip() for line in went} & {line.strip() for line in came}
    parsed = None
    for name in names:
        old_lines, new_lines = _lines_with(name, old), _lines_with(name, new)
        changed = [n for n, line in new_lines if line in came and line.strip() not in both]
        changed = changed or [n for n, line in old_lines if line in went and line.strip() not in both]
        # A signature may go on past the line that holds the name.
        if not changed and all(map(_is_complete, (line for _, line in new_lines))):
            continue
        parsed = parsed or (declarations(path, old) or [], declarations(path, new) or [])
        was, now = ([d for d in version if d.is_called(name)] for version in parsed)
        if was and now and [d.signature for d in was] != [d.signature for d in now]:
            altered = [d for d in now if d.signature not in [e.signature for e in was]] or now
            yield Sighting("signature", name, path, altered[0].line)
        elif changed and (was or now) and [d.form for d in was] != [d.form for d in now]:
            yield Sighting("declaration", name, path, now[0].line if now else changed[0])
        elif uses := [n for n in changed if n not in [d.line for d in (*was, *now)]]:
            yield Sighting("use", name, path, uses[0])


def _lines_with(name: str, data: bytes) -> list[tuple[int, bytes]]:
    word = name.encode()
    return [(n, line) for n, line in enumerate(data.splitlines(), 1) if word in line and holds(line, name)]


def _is_complete(line: bytes) -> bool:
    return line.count(b"(") == line.count(b")") and line.rstrip().endswith((b"):", b") {", b";"))
