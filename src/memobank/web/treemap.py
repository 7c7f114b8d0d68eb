"""The source folders as nested tiles, each with an area in proportion to its number of files."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import squarify

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.web.folders import with_folders_above

STATE_WORDS = {
    "fresh": "fresh",
    "stale": "stale",
    "unknown": "unknown",
    "ruled": "with only rule files",
    "uncovered": "ungoverned",
}
SHORTEST_CUT_LABEL = 5  # characters; fewer would say nothing

# In pixels:
GAP = 2
LABEL_HEIGHT = 18
LABEL_PADDING = 8
CHARACTER_WIDTH = 7
# A folder shows its subfolders only if its tile has this much room.
MIN_OPEN_WIDTH = 110
MIN_OPEN_HEIGHT = 70
MIN_AREA_PER_SUBFOLDER = 500


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, margin: float, top: float = 0) -> "Box":
        """Take a margin off each side, and `top` more off the top. A tiny box gets a smaller margin."""
        margin = min(margin, self.width / 4, self.height / 4)
        return Box(
            x=self.x + margin,
            y=self.y + margin + top,
            width=self.width - 2 * margin,
            height=self.height - 2 * margin - top,
        )


class Tile(NamedTuple):
    box: Box
    folder: str  # such as `src/`, or `src/*` for the files that lie directly in it
    label: str
    summary: str
    bands: list[tuple[str, Box]]  # one for each state of its files; none if it shows its subfolders
    violations: int = 0  # in its files


class _Folder:
    def __init__(self, path: str) -> None:
        self.path = path  # it ends in a slash, except that the root's is empty
        self.own_files: Counter[str] = Counter()  # by state
        self.all_files: Counter[str] = Counter()  # the same, with those of its subfolders
        self.subfolders: dict[str, _Folder] = {}


def treemap(files: Mapping[str, str], width: int, height: int, violations: Sequence[str] = ()) -> list[Tile]:
    """Lay out the tiles for files and their states. A folder's tile comes before the tiles inside it.

    `violations` has the file of each violation.
    """
    counts: Counter[str] = Counter()  # by the folder of a tile
    for path in violations:
        counts.update(tiles_of({path.removesuffix(paths.name(path))}))
    tiles = _tiles_inside(_build_tree(files), Box(0, 0, width, height))
    return [tile._replace(violations=counts[tile.folder]) for tile in tiles]


def tiles_of(folders: set[str]) -> set[str]:
    """The tiles that cover these folders. `src/pay/` gives `src/`, `src/pay/` and `src/pay/*`."""
    return with_folders_above(folders) | {f"{folder}*" for folder in folders}


def divide(box: Box, sizes: Sequence[int]) -> list[Box]:
    """Cut a box into nearly square pieces, with areas in proportion to the sizes. The largest comes first."""
    areas = squarify.normalize_sizes(sizes, box.width, box.height)
    return [Box(each["x"], each["y"], each["dx"], each["dy"]) for each in squarify.squarify(areas, *box)]


def _build_tree(files: Mapping[str, str]) -> _Folder:
    counts = Counter((paths.parent(path), state) for path, state in files.items())
    root = _Folder("")
    for (folder_path, state), count in counts.items():
        folder = root
        for name in folder_path.split("/"):
            if not name:
                continue
            if name not in folder.subfolders:
                folder.subfolders[name] = _Folder(f"{folder.path}{name}/")
            folder = folder.subfolders[name]
            folder.all_files[state] += count
        folder.own_files[state] += count
    return root


def _tiles_inside(folder: _Folder, room: Box) -> Iterator[Tile]:
    parts = _parts(folder)
    sizes = [part.all_files.total() for part in parts]
    for part, outer_box in zip(parts, divide(room, sizes), strict=True):
        box = outer_box.inset(GAP / 2)
        label = _label(_name_in(folder, part), box)
        if _has_room_for_subfolders(part, box):
            yield Tile(box, part.path, label, _summary(part), bands=[])
            yield from _tiles_inside(part, box.inset(GAP, top=LABEL_HEIGHT - GAP))
        else:
            yield Tile(box, part.path, label, _summary(part), _bands(part, box))


def _parts(folder: _Folder) -> list[_Folder]:
    """List what gets a tile inside a folder, largest first: each subfolder, and `*` for its own files."""
    parts = []
    for subfolder in folder.subfolders.values():
        # Folders that hold nothing but the next one, such as `src/main/java`, share one tile.
        while len(subfolder.subfolders) == 1 and not subfolder.own_files:
            (subfolder,) = subfolder.subfolders.values()
        parts.append(subfolder)

    if folder.own_files:
        own_part = _Folder(f"{folder.path}*")
        own_part.all_files = folder.own_files
        parts.append(own_part)

    parts.sort(key=lambda part: (-part.all_files.total(), _name_in(folder, part)))
    return parts


def _name_in(folder: _Folder, part: _Folder) -> str:
    return part.path.removeprefix(folder.path).strip("/")


def _label(name: str, box: Box) -> str:
    """The name, or as much as fits in the box: the end of a path, or the start of a plain name."""
    if box.height < LABEL_HEIGHT:
        return ""
    room = int((box.width - LABEL_PADDING) // CHARACTER_WIDTH)
    if len(name) <= room:
        return name
    if room < SHORTEST_CUT_LABEL:
        return ""
    kept = room - 1
    return "…" + name[-kept:] if "/" in name else name[:kept] + "…"


def _has_room_for_subfolders(folder: _Folder, box: Box) -> bool:
    if not folder.subfolders:
        return False
    if box.width < MIN_OPEN_WIDTH or box.height < MIN_OPEN_HEIGHT:
        return False
    return box.width * box.height >= MIN_AREA_PER_SUBFOLDER * len(folder.subfolders)


def _states_in(folder: _Folder) -> list[str]:
    return [state for state in STATE_WORDS if folder.all_files[state]]


def _summary(folder: _Folder) -> str:
    counts = [f"{folder.all_files[state]:,} {STATE_WORDS[state]}" for state in _states_in(folder)]
    return f"{folder.path}: {', '.join(counts)}"


def _bands(folder: _Folder, box: Box) -> list[tuple[str, Box]]:
    bands = []
    x = box.x
    for state in _states_in(folder):
        width = box.width * folder.all_files[state] / folder.all_files.total()
        bands.append((state, box._replace(x=x, width=width)))
        x += width
    return bands
