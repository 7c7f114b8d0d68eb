"""What a rule format declares."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memobank.model.header import Header

DOCS_FOLDERS = frozenset(("doc", "docs", "documentation"))


class Activation(NamedTuple):
    """When a rule applies, as its header says."""

    globs: Sequence[str] = ()  # one with no slash matches at any depth
    always: bool = False
    whole_folder: bool = False  # it governs its folder, and is always on only at the island's root
    vendor_warning: str = ""  # why its own tool would not load it as its author meant


def active(header: Header, body: str) -> str:
    return "active"


class Converted(NamedTuple):
    """A file in another syntax, as Markdown. Each line stays where it was, as far as it can."""

    markdown: str
    # For a file whose parts govern different files: the first line of each part, and its glob.
    parts: Sequence[tuple[int, str]] = ()


class Work(NamedTuple):
    """A piece of work, such as a feature. Its specs govern the files that any of its pages cite."""

    folder: str
    specs: Sequence[str] = ()  # each page may name some of them


class Definition(NamedTuple):
    term: str
    text: str
    aliases: Sequence[str] = ()


class FileSet(NamedTuple):
    """Those files of a format that are read in the same way. Paths start at the folder where `glob` does."""

    # It may start in any folder. It must start with a literal name, and end with a literal name or ending:
    # they say where to look.
    glob: str
    # With None, a file is a record: it governs its `applies_to`, or else the files that it cites.
    activation: Callable[[Header], Activation] | None = None
    # Reads the status from the header and the body. An archive's status makes the file an archive.
    status: Callable[[Header, str], str] = active
    skipped: str = ""  # a glob for files that fit `glob` and are something else
    unread_because: str = ""  # if set, these files only get this warning
    accepts: Callable[[str], bool] | None = None  # what a glob cannot say; it gets the path in the slice
    # In a slice's `docs/`, a page with `applies_to` is a spec of ours, and not one of these files.
    yields_to_our_header: bool = False
    convert: Callable[[str], Converted] | None = None  # it may raise `MemobankError`
    work_of: Callable[[str], Work] | None = None
    is_served: bool = True  # otherwise it only tells which files its work is about
    is_kept_current: bool = True  # otherwise a path that it cites may be gone
    overrides: str = ""  # the name of a file beside it, which its tool then does not load
    definitions: Callable[[str], Sequence[Definition]] | None = None  # finds the terms in the body


class RuleFormat(NamedTuple):
    name: str  # as `sources` in the registry and `source` in a reply give it
    files: Sequence[FileSet]  # the first set that fits a file counts
    glob_keys: Sequence[str] = ()  # the header keys that hold globs, which people write without quotes
    has_header: bool = True  # otherwise a first line of `---` may be just a horizontal rule
