"""The plain data of a document: the facts that every look-up needs, and the content that only some do."""

from collections.abc import Sequence
from typing import Any

from memobank.base import paths
from memobank.base.findings import Finding
from memobank.base.globs import Globs, split_commas
from memobank.base.tuples import NamedTuple

HANDLE_KEYS = ("related", "supersedes", "superseded_by", "produced")
QUOTES = "\"'\u201c\u201d\u2018\u2019"
FLAG_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

KINDS = ("spec", "state", "archive", "term")
LIVE_KINDS = ("spec", "state")
STATUSES = ("draft", "active", "superseded", "deprecated")
LIVE_STATUSES = ("draft", "active")
ARCHIVE_STATUSES = ("landed", "superseded", "abandoned")
SPEC_SECTIONS = ("Problem", "Contract", "Restrictions", "Open threads", "Code references")

# A document's `source` is the name of a rule format, or one of these.
OURS = ""  # written in our own format
ADOPTED = "documents"  # named by that key of the registry
IMPORTED = "import"  # a page that is read only because a rule file imports it
LINKED = "linked"  # a page that is read only because a rule file links to it

SKILL = "skill"  # the name of a rule format

MOST_IMPORT_HOPS = 5  # no client follows more


class Handle(NamedTuple):
    """A reference to another document, such as `related: spec:auth` in a header."""

    key: str
    ref: str  # `kind:id`, or the id alone
    line: int | None

    @property
    def kind(self) -> str:
        return self.ref.rpartition(":")[0].strip().lower()

    @property
    def id(self) -> str:
        return self.ref.rpartition(":")[2].strip()


class Part(NamedTuple):
    """The lines of a document that govern files of their own. They end where the next part starts."""

    line: int
    globs: Globs


class Document(NamedTuple):
    """One version of a spec, a rule file or another page, without its text."""

    id: str
    kind: str
    title: str  # always one line
    status: str
    path: str
    slice_name: str
    subproject: str
    blob: str  # git's id for the bytes that it was read from
    source: str = OURS  # else ADOPTED, or the name of a rule format
    globs: Globs = Globs()
    on_demand_for: Globs = Globs()  # the files that it does not govern, and may still have a rule for
    always: bool = False  # its own tool loads it for every task
    governs_citations: bool = False  # it is a record, such as an ADR, and governs the files that it cites
    parts: tuple[Part, ...] = ()  # none if all of its text is for all of its files
    link_digest: str = ""  # for cache keys: a digest of its globs and status, if `linking.py` changed them
    shared: bool = False  # it lies in a shared slice
    may_import: bool = False  # an agent reads `@path` in it as an order to load that file
    is_plain: bool = False  # it lies in a folder of ours, and has no header of ours
    bases: tuple[str, ...] = ()  # the folders that a path in a code span may start at
    tags: tuple[str, ...] = ()
    indexed: bool = True
    feature: str = ""
    last_reviewed: str | None = None
    valid_until: str | None = None
    date_fault: str = ""  # why a date in the header cannot be used
    handles: tuple[Handle, ...] = ()
    # Found without a Markdown parser, so these may hold too much. `Catalog.citations` is exact.
    maybe_cited_paths: tuple[str, ...] = ()
    maybe_cited_names: tuple[str, ...] = ()

    @property
    def is_live(self) -> bool:
        """Whether it can govern files."""
        return self.kind in LIVE_KINDS and self.status in LIVE_STATUSES

    @property
    def is_rule_file(self) -> bool:
        """Whether it is written in another tool's format."""
        return self.source not in (OURS, ADOPTED)

    @property
    def is_ordinary_file(self) -> bool:
        """Whether checks, coverage and drift treat it as they do any file that is not a document."""
        return self.source in (SKILL, LINKED)

    @property
    def can_drift(self) -> bool:
        """Whether we judge its freshness and its references. A shared one is judged where it is written."""
        return not self.shared and not self.is_ordinary_file

    @property
    def covers(self) -> bool:
        """Whether the files that it governs count as covered."""
        return self.is_live and self.status == "active" and not self.is_rule_file and not self.shared

    def governs(self, path: str) -> bool:
        """Whether its globs take in a file. A record that cites a folder does not govern the files in it."""
        if self.governs_citations:
            return any(pattern.prefix == path for pattern in self.globs.includes)
        return self.globs.matches(path)

    def supersedes(self, other: "Document") -> bool:
        for handle in self.handles:
            if handle.key == "supersedes" and handle.id == other.id and handle.kind in ("", other.kind):
                return True
        return False


class Header(NamedTuple):
    values: dict[str, Any]
    lines: dict[str, int]  # where each key stands in the file
    repeated: Sequence[tuple[str, int]] = ()  # each key that comes again, with its line
    lenient: Sequence[str] = ()  # the keys that a YAML parser would reject or misread
    glob_keys: frozenset[str] = frozenset()

    def text(self, key: str) -> str:
        """Read a key as text. It is empty if the key is absent or holds something else."""
        value = self.values.get(key)
        if isinstance(value, str):
            return value.strip()
        return ""

    def items(self, key: str) -> list[str]:
        """Read a key as a list, whether it was written as one, with commas, or as a single value."""
        value = self.values.get(key)
        if isinstance(value, list):
            written = [item for item in value if isinstance(item, str)]
        elif isinstance(value, str):
            written = [value]
        else:
            return []

        # People put several globs into one item of a list. In other lists, a comma is part of the item.
        if isinstance(value, str) or key in self.glob_keys:
            written = _split_each(written)
        items = [unquote(item) for item in written]
        return [item for item in items if item]

    def flag(self, key: str) -> bool | None:
        """Read a key as yes or no. It is None if the key says neither."""
        word = str(self.values.get(key)).strip().lower()
        return FLAG_WORDS.get(word)


class CheckBlock(NamedTuple):
    """A `yaml check` block below a rule, as it is written."""

    line: int  # of its opening fence
    id: str  # found without a YAML parser; it may be empty
    text: str  # what stands between the fences
    source: str  # its lines in the document, with the fences
    fault: str = ""  # why Markdown does not make a check of it


class Entry(NamedTuple):
    """An item of a checks file, as it is written: a check or a skip, and the rule that it is for."""

    path: str
    line: int
    base: str  # the folder where its paths start
    values: dict[str, Any]  # of all its keys but `document` and `rule`
    key_lines: dict[str, int]
    document: str = ""  # a path or an id
    words: str = ""  # the value of `rule`
    id: str = ""
    is_skip: bool = False
    fault: str = ""  # why it cannot be used, whatever its check says
    fault_line: int | None = None

    @property
    def document_path(self) -> str:
        """Where its document is, if it names that by a path."""
        return paths.join(self.base, self.document.replace("\\", "/"))


class Content(NamedTuple):
    """The text of a document."""

    frontmatter: dict[str, Any]  # the header, as replies give it
    key_lines: dict[str, int]  # where each key of the header stands in the file
    body: str
    body_line: int  # where the body starts in the file
    checks: tuple[CheckBlock, ...] = ()


class Term(NamedTuple):
    """A word of the project, with its meaning in one domain."""

    term: str
    domain: str
    definition: str
    aliases: tuple[str, ...]
    slice_name: str
    path: str
    is_ours: bool = True  # otherwise it comes from another tool's glossary


class Reference(NamedTuple):
    """An import of a page, or a link to one."""

    line: int
    pages: tuple[str, ...]  # where the page may lie, the likeliest first


class Referenced(NamedTuple):
    """The pages that rule files lead to, whether or not they are there."""

    imported: tuple[str, ...] = ()
    linked: tuple[str, ...] = ()


class Relations(NamedTuple):
    """What a file says that changes which files other documents govern."""

    imports: tuple[Reference, ...] = ()
    links: tuple[Reference, ...] = ()
    overrides: str = ""  # the file that its tool loads only when this one is not there
    work: str = ""  # the folder of the feature or the change that it is a page of
    specs_of_work: tuple[str, ...] = ()
    cited: Globs = Globs()  # the files that it adds to those specs


class Reading(NamedTuple):
    """All that one file adds to the catalog."""

    document: Document | None = None
    content: Content | None = None
    terms: tuple[Term, ...] = ()
    problems: tuple[Finding, ...] = ()
    relations: Relations | None = None
    has_checks: bool = False  # even if the file cannot be read
    entries: tuple[Entry, ...] = ()  # those of a checks file
    exported_spec: str = ""  # the id of the spec that `export` wrote this file from


def unquote(text: str) -> str:
    """Take off one pair of quotes, straight or curly."""
    text = text.strip()
    inner = text[1:-1]
    if len(text) > 1 and text[0] in QUOTES and text[-1] in QUOTES and text[0] not in inner:
        return inner.strip()
    return text


def _split_each(texts: list[str]) -> list[str]:
    items = []
    for text in texts:
        items += split_commas(text.replace("\n", ","))
    return items
