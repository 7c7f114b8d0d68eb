"""The source folders as nested rectangles, each with an area in proportion to its files."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

STATES = ("fresh", "stale", "unknown", "ungoverned")
LABEL_HEIGHT = 18
CHAR_WIDTH = 7
GAP = 2
SMALLEST_OPENED = (110, 70)  # a smaller folder shows as one tile
SMALLEST_TILE_AREA = 500


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, by: float, top: float = 0) -> "Box":
        by = min(by, self.width / 4, self.height / 4)
        return Box(self.x + by, self.y + by + top, self.width - 2 * by, self.height - 2 * by - top)


class Tile(NamedTuple):
    box: Box
    label: str
    summary: str
    bands: list[tuple[str, Box]]  # none for a folder that shows its subfolders


class _Folder:
    def __init__(self, name: str, path: str) -> None:
        self.name, self.path = name, path
        self.own: Counter[str] = Counter()
        self.total: Counter[str] = Counter()
        self.children: dict[str, _Folder] = {}

    def parts(self) -> list["_Folder"]:
        """Its subfolders and its own files, largest first. A chain of single folders counts as one."""
        parts = []
        for child in self.children.values():
            while len(child.children) == 1 and not child.own:
                (child,) = child.children.values()
            child.name = child.path.removeprefix(self.path).strip("/")
            parts.append(child)
        if self.own:
            parts.append(_Folder("*", f"{self.path}*"))
            parts[-1].total = self.own
        return sorted(parts, key=lambda part: (-part.total.total(), part.name))


def treemap(files: Mapping[str, str], width: int, height: int) -> list[Tile]:
    root = _Folder("", "")
    for (path, state), count in Counter((p.rpartition("/")[0], state) for p, state in files.items()).items():
        folder = root
        for name in filter(None, path.split("/")):
            folder = folder.children.setdefault(name, _Folder(name, f"{folder.path}{name}/"))
            folder.total[state] += count
        folder.own[state] += count
    return list(_tiles(root, Box(0, 0, width, height)))


def _tiles(folder: _Folder, room: Box) -> Iterator[Tile]:
    parts = folder.parts()
    for part, outer in zip(parts, _squarify([part.total.total() for part in parts], room), strict=True):
        box = outer.inset(GAP / 2)
        fits = int((box.width - 8) // CHAR_WIDTH) if box.height >= LABEL_HEIGHT else 0
        label = part.name if len(part.name) <= fits else f"…{part.name[1 - fits :]}" if fits > 4 else ""
        counts = ", ".join(f"{part.total[state]:,} {state}" for state in STATES if part.total[state])
        is_roomy = box.width >= SMALLEST_OPENED[0] and box.height >= SMALLEST_OPENED[1]
        opens = (
            part.children and is_roomy and box.width * box.height >= SMALLEST_TILE_AREA * len(part.children)
        )
        yield Tile(box, label, f"{part.path}: {counts}", [] if opens else list(_bands(part.total, box)))
        if opens:
            yield from _tiles(part, box.inset(GAP, top=LABEL_HEIGHT - GAP))


def _bands(counts: Counter[str], box: Box) -> Iterator[tuple[str, Box]]:
    states = [state for state in STATES if counts[state]]
    return zip(states, _strip([counts[state] for state in states], box, across=True), strict=True)


def _strip(sizes: list[int], box: Box, *, across: bool) -> Iterator[Box]:
    done, total = 0.0, sum(sizes)
    for share in (size / total for size in sizes):
        if across:
            yield box._replace(x=box.x + done * box.width, width=share * box.width)
        else:
            yield box._replace(y=box.y + done * box.height, height=share * box.height)
        done += share


def _squarify(sizes: list[int], box: Box) -> Iterator[Box]:
    """Rows along the shorter side, each as long as that keeps its tiles squarer. Sizes come largest first."""
    start, left = 0, sum(sizes)
    while start < len(sizes):
        across = box.width < box.height
        short, long = sorted((box.width, box.height))
        end, row, best = start, 0, float("inf")
        while end < len(sizes):
            grown = row + sizes[end]
            depth = long * grown / left
            worst = max(short * sizes[start] / grown / depth, depth * grown / (short * sizes[end]))
            if worst > best:
                break
            end, row, best = end + 1, grown, worst
        strip, box = _strip([row, left - row], box, across=not across)
        yield from _strip(sizes[start:end], strip, across=across)
        start, left = end, left - row
