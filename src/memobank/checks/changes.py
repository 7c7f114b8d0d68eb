"""Which differences between two sets of files count as a change."""

from collections.abc import Mapping, Sequence

from memobank.checks.verdict import FileChange
from memobank.git.repo import blob_id
from memobank.git.snapshot import Snapshot
from memobank.languages.compare import (
    changed_lines,
    declarations,
    has_declarations,
    holds,
    is_cosmetic,
    unix_lines,
)
from memobank.support import paths
from memobank.support.cache import Cache
from memobank.support.globs import Globs


class Comparer:
    def __init__(self, snapshot: Snapshot, cache: Cache) -> None:
        self._snapshot, self._cache = snapshot, cache
        self._contents: dict[str, bytes | None] = {}
        self.lacked_content = False

    def read(self, path: str, blob: str | None) -> bytes | None:
        """Empty for a file that is not there; None for content that this clone lacks."""
        if blob is None:
            return b""
        if blob not in self._contents:
            data = self._snapshot.read(path, blob)
            self.lacked_content |= data is None
            if len(self._contents) > 200 or len(data or b"") > 1 << 20:
                self._contents.clear()
            self._contents[blob] = data
        return self._contents[blob]

    def changes(self, old: Mapping[str, str], new: Mapping[str, str], globs: Globs) -> list[FileChange]:
        """`old` may hold files that the globs no longer match; they count only as the source of a move."""
        differing = sorted({path for path, _ in old.items() ^ new.items()})
        gone = {path: old[path] for path in differing if path not in new}
        moved = self._moves(gone, {path: new[path] for path in differing if path not in old})
        found = []
        for path in differing:
            if path not in moved and globs.matches(path):
                size = self._size(path, old.get(path), new.get(path), globs.anchors(path))
                found += [FileChange(path, old.get(path), new.get(path), size)] if size else []
        return found

    def declared(self, path: str, blob: str | None, name: str) -> list[str] | None:
        """The normal form of each declaration of that name; None where we cannot parse the file."""
        data = self.read(path, blob)
        found = None if data is None else declarations(path, data)
        if found is None:
            return None
        named = [d for d in found if d.name == name] or [d for d in found if d.is_called(name)]
        return [declaration.form for declaration in named]

    def mentions(self, path: str, blob: str | None, name: str) -> bool:
        return holds(self.read(path, blob) or b"", name.rpartition(".")[2])

    def _keeps(self, path: str, old: str | None, new: str | None, name: str) -> bool:
        """Where we cannot find the declaration of a name that is there, the whole file counts."""
        was, now = self.declared(path, old, name), self.declared(path, new, name)
        return was is not None and was == now and bool(was or not self.mentions(path, new, name))

    def _moves(self, gone: dict[str, str], added: dict[str, str]) -> set[str]:
        """Both ends of each move that leaves the content as it was, or changes only its form."""
        moved: set[str] = set()
        by_blob: dict[str, list[str]] = {}
        by_name: dict[str, list[str]] = {}
        for path, blob in gone.items():
            by_blob.setdefault(blob, []).append(path)
            by_name.setdefault(paths.name(path), []).append(path)
        for path, blob in added.items():
            if by_blob.get(blob):
                moved |= {path, by_blob[blob].pop()}
        for path, blob in added.items():
            sources = [source for source in by_name.get(paths.name(path), ())[:5] if source not in moved]
            if path not in moved and sources and not self._size(path, gone[sources[0]], blob, []):
                moved |= {path, sources[0]}
        return moved

    def _size(self, path: str, old: str | None, new: str | None, anchors: Sequence[str]) -> int:
        """How many lines changed; 0 where nothing that counts did."""
        key, version = f"change {path}", (old, new, anchors)
        if (known := self._cache.get(key, version)) is not None:
            return int(known)
        before, after = self.read(path, old), self.read(path, new)
        if before is None or after is None:
            # Not stored: a later fetch may bring the content.
            lines = unix_lines(after or b"")
            variants = (lines, lines.replace(b"\n", b"\r\n")) if old and new and after is not None else ()
            return int(all(blob_id(variant, like=old or "") != old for variant in variants))
        is_same = bool(old and new and is_cosmetic(path, before, after))
        if anchors and has_declarations(path) and not is_same:
            is_same = all(self._keeps(path, old, new, name) for name in anchors)
        size = 0 if is_same else max(sum(map(len, changed_lines(before, after))), 1)
        self._cache.put(key, size, version)
        return size
