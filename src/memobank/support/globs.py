"""The one glob engine. It matches a segment at a time, so no pattern takes exponential time."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product, takewhile
from typing import NamedTuple

from memobank.support.errors import MemobankError

MAX_EXPANSIONS = 1000
MAX_MIXED_BRACKETS = 4

Closeness = tuple[bool, int, int]


class Pattern(NamedTuple):
    """One brace-free alternative of a glob."""

    typed: str
    prefix: str  # the literal path that everything it matches lies at or below
    rest: tuple[str, ...]
    covers_below: bool
    excludes: bool
    anchor: str

    def matches(self, path: str) -> bool:
        if not path.startswith(self.prefix):
            return False
        tail = path[len(self.prefix) :]
        if not tail:
            return not self.rest
        if tail[0] != "/":
            return False
        if self.rest in ((), ("**",)):
            return True
        names = tail[1:].split("/")
        return _match(self.rest, names) or (self.covers_below and _match((*self.rest, "**"), names))

    def closeness(self, path: str) -> Closeness:
        """Greater is closer: an exact file, then literal leading folders, then literal characters."""
        ours, theirs = [*self.prefix.split("/"), *self.rest], path.split("/")
        pairs = zip(ours, theirs[:-1], strict=False)
        folders = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        return ours == theirs, folders, len(re.sub(r"[*?/]", "", "".join(ours)))


class Globs(NamedTuple):
    includes: tuple[Pattern, ...] = ()
    excludes: tuple[Pattern, ...] = ()

    def matches(self, path: str) -> bool:
        for pattern in self.includes:
            if pattern.matches(path):
                return not any(other.matches(path) for other in self.excludes)
        return False

    def best(self, path: str) -> Pattern | None:
        if not self.matches(path):
            return None
        return max((p for p in self.includes if p.matches(path)), key=lambda p: p.closeness(path))

    def anchors(self, path: str) -> list[str]:
        """The declarations that `path` is narrowed to; none where the whole file is governed."""
        found = {pattern.anchor for pattern in self.includes if pattern.matches(path)}
        return [] if "" in found else sorted(found)

    def may_match_below(self, folder: str) -> bool:
        inside = f"{folder}/"
        reaches = (
            f"{p.prefix}/".startswith(inside)
            or (inside.startswith(f"{p.prefix}/") and (not p.rest or "**" in p.rest))
            for p in self.includes
        )
        return any(reaches) and not any(pattern.matches(inside) for pattern in self.excludes)

    def as_typed(self) -> list[str]:
        return list(dict.fromkeys(pattern.typed for pattern in self.includes + self.excludes))

    def prefixes(self) -> list[str]:
        return list(dict.fromkeys(pattern.prefix for pattern in self.includes))

    def union(self, other: "Globs") -> "Globs":
        return Globs(self.includes + other.includes, self.excludes + other.excludes)


def compile_globs(base: str, globs: Iterable[str], *, bare_names_anywhere: bool = False) -> Globs:
    """`globs` start at the folder `base`, which is never read as a pattern."""
    patterns = [pattern for glob in globs for pattern in _parse(base, glob, bare_names_anywhere)]
    return Globs(tuple(p for p in patterns if not p.excludes), tuple(p for p in patterns if p.excludes))


def exact_files(files: dict[str, str]) -> Globs:
    """Globs for literal paths; `files` maps each to how it was written."""
    return Globs(tuple(Pattern(typed, path, (), False, False, "") for path, typed in files.items()))


def escape(path: str) -> str:
    """A glob for exactly this path. Brackets need no escape, since they also match themselves."""
    return re.sub(r"[*?{,]|^!", lambda found: "?" if found[0] in "{,!" else f"[{found[0]}]", path)


def split_commas(text: str) -> list[str]:
    """Split a comma list, but not inside braces."""
    parts, depth, start = [], 0, 0
    for position, char in enumerate(text):
        if char == "{":
            depth += 1
        elif char == "}":
            depth = max(depth - 1, 0)
        elif char == "," and not depth:
            parts.append(text[start:position])
            start = position + 1
    return [*parts, text[start:]]


def _parse(base: str, typed: str, bare_names_anywhere: bool) -> list[Pattern]:
    text = re.sub(r"\\(?=[\[\]()])", "", typed.strip()).replace("\\", "/")
    excludes = text.startswith("!")
    text = text.removeprefix("!").strip()
    anchor = ""
    if found := re.fullmatch(r"(.*\.[^/#]+)#([\w$]+(?:\.[\w$]+)*)", text):
        text, anchor = found.groups()
    patterns = []
    for alternative in _expand(text) if text else []:
        floats = bare_names_anywhere and "/" not in alternative and alternative != "**"
        segments = ["**"] * floats + [s for s in alternative.split("/") if s not in ("", ".")]
        covers_below = alternative.endswith("/") or not re.search(r"[*?]", "".join(segments[-1:]))
        prefix = base
        while segments and not re.search(r"[*?\[]", segments[0]):
            segment = segments.pop(0)
            prefix = prefix.rpartition("/")[0] if segment == ".." else f"{prefix}/{segment}"
        patterns.append(Pattern(typed, prefix, tuple(segments), covers_below, excludes, anchor))
    return patterns


def _expand(glob: str) -> list[str]:
    """Rewrite braces, and a `**` inside a segment, as plain alternatives."""
    finished: list[str] = []
    pending = [glob]
    while pending:
        text = pending.pop()
        if alternatives := _expand_braces(text) or _expand_inner_stars(text):
            pending += reversed(alternatives)
        else:
            finished.append(text)
        if len(finished) + len(pending) > MAX_EXPANSIONS:
            raise MemobankError(
                f"the glob {glob[:60]!r} expands to over {MAX_EXPANSIONS:,} patterns; use * for some braces"
            )
    return list(dict.fromkeys(finished))


def _expand_braces(text: str) -> list[str]:
    opened: list[int] = []
    pairs = []
    for brace in re.finditer(r"[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            pairs.append((opened.pop(), brace.start()))
    for start, end in sorted(pairs):
        inner = text[start + 1 : end]
        if "," in inner and len(options := split_commas(inner)) > 1:
            return [text[:start] + option.strip() + text[end + 1 :] for option in options]
    # `*.{ts}` means `*.ts`, while `{{cookiecutter.name}}` is a folder's real name.
    if single := re.search(r"(?<=\.)\{(\w+)\}", text):
        return [text[: single.start()] + single[1] + text[single.end() :]]
    return []


def _expand_inner_stars(text: str) -> list[str]:
    for stars in re.finditer(r"\*{2,}", text):
        before, after = text[: stars.start()], text[stars.end() :]
        starts, ends = before[-1:] in ("", "/"), after[:1] in ("", "/")
        if starts and not ends:
            return [f"{before}**/*{after}"]
        if not starts:
            return [f"{before}*{after}", f"{before}*/**{after if ends else '/*' + after}"]
        if stars[0] != "**":
            return [f"{before}**{after}"]
    return []


def _match(segments: Sequence[str], names: Sequence[str]) -> bool:
    """Only the latest `**` is ever retried, which bounds the work by the product of the lengths."""
    if segments[-1] == "**":
        segments = (*segments, "*")  # `a/**` is what lies below `a`, not a file named `a`
    segment = position = 0
    retry: tuple[int, int] | None = None
    while position < len(names):
        if segment < len(segments) and segments[segment] == "**":
            segment += 1
            retry = (segment, position)
        elif segment < len(segments) and _segment_test(segments[segment])(names[position]):
            segment, position = segment + 1, position + 1
        elif retry:
            retry = segment, position = retry[0], retry[1] + 1
        else:
            return False
    return segment == len(segments)


@lru_cache(maxsize=4096)
def _segment_test(segment: str) -> Callable[[str], object]:
    if not re.search(r"[*?\[]", segment):
        return segment.__eq__
    from fnmatch import translate

    # Each bracket is a class or itself: `[id].[jt]s` needs one of each.
    first, *pieces = re.split(r"\[(?<!\[\[)", segment)
    readings: Iterable[Sequence[bool]] = [[False] * len(pieces), [True] * len(pieces)]
    if len(pieces) <= MAX_MIXED_BRACKETS:
        readings = product([False, True], repeat=len(pieces))
    variants = {
        first
        + "".join(
            f"[{piece}".replace("[", "[[]") if literal else f"[{piece}"
            for piece, literal in zip(pieces, reading, strict=True)
        )
        for reading in readings
    }
    return re.compile("|".join(translate(variant) for variant in sorted(variants))).match
