"""What the commands that write have in common: a project's writer, marked blocks, and the files we ship."""

import os

from memobank.base.text import read_text
from memobank.base.writing import Writer
from memobank.documents.registry import Registry
from memobank.git.repo import find_top


def writer_for(registry: Registry, *, dry_run: bool = False) -> Writer:
    """A writer that lets a symlink lead anywhere in its own repository, and no further."""
    own_folder = find_top(registry.root) or registry.root
    return Writer([own_folder, *(slice_.top or slice_.root for slice_ in registry.slices)], dry_run=dry_run)


def line_end(data: bytes) -> bytes:
    """The line end to use for new lines in this content."""
    return b"\r\n" if b"\r\n" in data else b"\n"


def find_block(data: bytes, begin: bytes, end: bytes) -> slice | None:
    """Find the first part of a file that lies between two markers. The markers are part of it."""
    start = data.find(begin)
    if start < 0:
        return None
    last_marker = data.find(end, start)
    if last_marker < 0:
        return None
    return slice(start, last_marker + len(end))


def shipped(name: str) -> str:
    """Read a file of `templates/` or `hooks/`. A wheel has them in the package, a clone beside `src/`."""
    package = os.path.dirname(os.path.dirname(__file__))
    in_wheel = os.path.join(package, name)
    if os.path.exists(in_wheel):
        return read_text(in_wheel)
    clone = os.path.dirname(os.path.dirname(package))
    return read_text(os.path.join(clone, name))
