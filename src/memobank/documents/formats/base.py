"""What a rule format declares, and how each tool's header says when a rule applies."""

from collections.abc import Callable, Sequence

from memobank.base.tuples import NamedTuple
from memobank.documents.document import Header

DOCS_FOLDERS = frozenset(("doc", "docs", "documentation"))


class Activation(NamedTuple):
    """When a rule applies, as its header says."""

    globs: Sequence[str] = ()  # one with no slash matches at any depth
    always: bool = False
    whole_folder: bool = False  # it governs its folder, and is always on only at the project's root
    on_demand: bool = False  # its tool loads it when its description fits the task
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
    # they say where to look. A file that is known by its name alone needs only a literal start: `ADR*.md`.
    glob: str
    # With None, a file is a record: it governs its `applies_to`, or else the files that it cites.
    activation: Callable[[Header], Activation] | None = None
    # Reads the status from the header and the body. An archive's status makes the file an archive.
    status: Callable[[Header, str], str] = active
    skipped: str = ""  # a glob for files that fit `glob` and are something else
    unread_because: str = ""  # if set, these files only get this warning
    accepts: Callable[[str], bool] | None = None  # what a glob cannot say; it gets the path in the slice
    accepts_text: Callable[[str, str], bool] | None = None  # what the path cannot say; it gets the text too
    # In a slice's `docs/`, a page with `applies_to` is a spec of ours, and not one of these files.
    yields_to_our_header: bool = False
    convert: Callable[[str], Converted] | None = None  # it may raise `MemobankError`
    work_of: Callable[[str], Work] | None = None
    is_served: bool = True  # otherwise it is no document, and only adds the files that it cites to its specs
    is_kept_current: bool = True  # otherwise a path that it cites may be gone
    overrides: str = ""  # the name of a file beside it, which its tool then does not load
    definitions: Callable[[str], Sequence[Definition]] | None = None  # finds the terms in the body


class RuleFormat(NamedTuple):
    name: str  # as `sources` in the registry and `source` in a reply give it
    files: Sequence[FileSet]  # the first set that fits a file counts
    glob_keys: Sequence[str] = ()  # the header keys that hold globs, which people write without quotes
    has_header: bool = True  # otherwise a first line of `---` may be just a horizontal rule


ALWAYS = Activation(always=True)
ON_REQUEST = Activation()  # the rule can be searched, and governs nothing
ON_DEMAND = Activation(on_demand=True)

EVERY_FILE = {"*", "**", "**/*"}

NO_TRIGGER = (
    "Antigravity drops a rule with no valid `trigger`; set it to always_on, glob, model_decision or manual"
)
IN_SUBFOLDER = "Antigravity skips the subfolders of `rules/`, unless `rules.json` lists them; move it up"
NO_HEADER = "Cursor does not load a rule with no header by itself; add `globs` or `alwaysApply: true`"


def always(header: Header) -> Activation:
    return ALWAYS


def on_request(header: Header) -> Activation:
    return ON_REQUEST


def whole_folder(header: Header) -> Activation:
    return Activation(whole_folder=True)


def any_tool(header: Header) -> Activation:
    """Several tools share `.agents/rules/`, so a header there may use the keys of any of them."""
    if header.flag("alwaysApply") or header.text("trigger") == "always_on":
        return ALWAYS

    globs = header.items("globs") + header.items("glob") + header.items("paths")
    if header.text("trigger") == "manual":
        return Activation(globs)
    if header.text("trigger") == "model_decision" and not globs:
        return ON_DEMAND
    return _by_globs_or_description(globs, header)


def antigravity(header: Header) -> Activation:
    trigger = header.text("trigger")
    globs = header.items("globs") + header.items("glob")
    if trigger == "always_on":
        return ALWAYS
    if trigger == "glob":
        return Activation(globs)
    if trigger == "model_decision":
        return ON_DEMAND
    if trigger == "manual":
        return ON_REQUEST
    return Activation(globs, vendor_warning=NO_TRIGGER)


def antigravity_in_subfolder(header: Header) -> Activation:
    return antigravity(header)._replace(vendor_warning=IN_SUBFOLDER)


def archgate(header: Header) -> Activation:
    globs = header.items("files") + header.items("applies_to")
    return Activation(globs, whole_folder=not globs)


def augment(header: Header) -> Activation:
    rule_type = header.text("type").lower()
    if rule_type in ("", "always_apply"):
        return ALWAYS
    if rule_type in ("agent_requested", "auto"):
        return ON_DEMAND
    return ON_REQUEST


def claude(header: Header) -> Activation:
    globs = header.items("paths")
    if globs:
        return Activation(globs)
    if header.flag("alwaysApply"):
        return ALWAYS

    for key in ("globs", "applyTo"):
        if not EVERY_FILE.issuperset(header.items(key)):
            warning = f"Claude Code ignores `{key}`, and loads this rule for every file; write `paths`"
            return Activation(always=True, vendor_warning=warning)
    return ALWAYS


def cline(header: Header) -> Activation:
    written = header.values.get("paths")
    if written is None:
        return ALWAYS

    globs = header.items("paths")
    if isinstance(written, list):
        return Activation(globs)
    return Activation(globs, vendor_warning="Cline takes `paths` only as a list; write one glob a line")


def continue_dev(header: Header) -> Activation:
    always_apply = header.flag("alwaysApply")
    if always_apply:
        return ALWAYS

    by_globs = _globs_without_commas(header, "globs", "Continue")
    if by_globs.globs:
        return by_globs
    return ALWAYS if always_apply is None else _by_globs_or_description([], header)


def copilot(header: Header) -> Activation:
    return _by_globs_or_description(header.items("applyTo"), header)


def cursor(header: Header) -> Activation:
    if not header.values:
        return Activation(vendor_warning=NO_HEADER)
    if header.flag("alwaysApply"):
        return ALWAYS
    return _by_globs_or_description(header.items("globs"), header)


def kiro(header: Header) -> Activation:
    inclusion = header.text("inclusion").lower()
    if inclusion in ("", "always"):
        return ALWAYS
    if inclusion == "filematch":
        return _globs_without_commas(header, "fileMatchPattern", "Kiro")
    if inclusion == "auto":
        return ON_DEMAND
    return ON_REQUEST


def rulesync(header: Header) -> Activation:
    if header.flag("root") or header.flag("localRoot"):
        return ALWAYS

    globs = header.items("globs")
    if not EVERY_FILE.issuperset(globs):
        return Activation(globs)

    subproject = _section(header, "agentsmd").text("subprojectPath").strip("/")
    if subproject:
        return Activation([f"{subproject}/**"])

    # A tool's own section may scope a rule that has no shared globs.
    own_globs = _section(header, "claudecode").items("paths") + _section(header, "cursor").items("globs")
    if not EVERY_FILE.issuperset(own_globs):
        return Activation(own_globs)
    return ALWAYS


def _section(header: Header, tool: str) -> Header:
    values = header.values.get(tool)
    if not isinstance(values, dict):
        values = {}
    return header._replace(values=values)


def rulesync_in_old_layout(header: Header) -> Activation:
    """Rules once lay directly in `.rulesync/`. A page there with no header is a README or the like."""
    if not header.values:
        return ON_REQUEST
    return rulesync(header)


def skill(header: Header) -> Activation:
    globs = header.items("paths")
    return Activation(globs) if globs else ON_DEMAND


def trae(header: Header) -> Activation:
    """Its first form, `project_rules.md`, has no header and is always on."""
    always_apply = header.flag("alwaysApply")
    if always_apply:
        return ALWAYS

    globs = header.items("globs")
    if header.text("scene") == "git_message":
        return Activation(globs)
    if always_apply is None and not globs:
        return ALWAYS
    return _by_globs_or_description(globs, header)


def windsurf(header: Header) -> Activation:
    trigger = header.text("trigger").lower()
    if trigger == "always_on":
        return ALWAYS
    if trigger == "glob":
        return Activation(header.items("globs"))
    if trigger == "model_decision":
        return ON_DEMAND
    return ON_REQUEST


def _by_globs_or_description(globs: Sequence[str], header: Header) -> Activation:
    """A rule with neither is loaded only when the user names it."""
    return Activation(globs, on_demand=not globs and bool(header.text("description")))


def _globs_without_commas(header: Header, key: str, vendor: str) -> Activation:
    """Read the globs of a tool that does not split them at commas. We do split them, and warn."""
    globs = header.items(key)
    written = header.values.get(key)
    items_written = len(written) if isinstance(written, list) else 1
    if len(globs) <= items_written:
        return Activation(globs)
    warning = f"{vendor} does not split `{key}` at commas; write a list, one glob an item"
    return Activation(globs, vendor_warning=warning)
