"""Which files belong to the corpus, and in which format. A new rule format is one more row."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from memobank.corpus.header import Header
from memobank.corpus.island import KIND_FOLDERS, Island, Slice
from memobank.model.document import ADOPTED, OURS
from memobank.support import paths
from memobank.support.globs import Globs, compile_globs

TERM_MAPS = (".haft/specs/term-map.md", "docs/_terms/term-map.md")
TERM_MAP = "term-map"
LOOSE = "loose"  # Markdown under docs/ that joins only if its header says so
FOLDER_RULES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")


class Reach(NamedTuple):
    """What a rule file's header says that it governs."""

    globs: list[str]
    always: bool = False
    vendor_fault: str = ""  # why its own tool would not load it as meant


EVERYTHING = Reach([], always=True)
NOTHING = Reach([])


def _cursor(header: Header) -> Reach:
    return EVERYTHING if header.flag("alwaysApply") else Reach(header.items("globs"))


def _copilot(header: Header) -> Reach:
    return Reach(header.items("applyTo"))


def _claude(header: Header) -> Reach:
    return Reach(globs) if (globs := header.items("paths")) else EVERYTHING


def _kiro(header: Header) -> Reach:
    inclusion = header.text("inclusion").lower()
    if inclusion == "filematch":
        return _uncommaed(header, "fileMatchPattern", "Kiro")
    return EVERYTHING if inclusion in ("", "always") else NOTHING


def _windsurf(header: Header) -> Reach:
    trigger = header.text("trigger").lower()
    return Reach(header.items("globs") if trigger == "glob" else [], always=trigger == "always_on")


def _cline(header: Header) -> Reach:
    written = header.values.get("paths")
    if written is None:
        return EVERYTHING
    fault = "" if isinstance(written, list) else "Cline takes `paths` only as a list; write one glob a line"
    return Reach(header.items("paths"), vendor_fault=fault)


def _continue(header: Header) -> Reach:
    reach = _uncommaed(header, "globs", "Continue")
    always = header.flag("alwaysApply")
    return EVERYTHING if always or (always is None and not reach.globs) else reach


def _agents(header: Header) -> Reach:
    return EVERYTHING if header.flag("alwaysApply") else Reach(header.items("globs") + header.items("paths"))


def _uncommaed(header: Header, key: str, vendor: str) -> Reach:
    globs, written = header.items(key), header.values.get(key)
    has_commas = len(globs) > (len(written) if isinstance(written, list) else 1)
    fault = f"{vendor} does not split `{key}` at commas; write a list, one glob an item"
    return Reach(globs, vendor_fault=fault if has_commas else "")


def _always(_: Header) -> Reach:
    return EVERYTHING


class Format(NamedTuple):
    source: str
    files: str
    # None: it governs its `applies_to`, else the files that it cites.
    reach: Callable[[Header], Reach] | None = None
    kind: str = "spec"
    unread: str = ""  # why the file is no document, though it looks like one


# These count below any folder; the first match wins.
RULE_FORMATS = (
    Format("cursor", ".cursor/rules/**/*.mdc", _cursor),
    Format("cursor", ".cursor/rules/**/*.md", unread="Cursor ignores .md rules; rename it to .mdc"),
    Format("cursor", ".cursorrules", _always),
    Format("copilot", ".github/instructions/**/*.instructions.md", _copilot),
    Format("copilot", ".github/copilot-instructions.md", _always),
    Format("claude", ".claude/rules/**/*.md", _claude),
    Format("kiro", ".kiro/steering/**/*.md", _kiro),
    Format("windsurf", ".{windsurf,devin}/rules/**/*.md", _windsurf),
    Format("windsurf", ".windsurfrules", _always),
    Format("cline", "{.clinerules,.cline/rules}/**/*.{md,txt}", _cline),
    Format("cline", ".clinerules", _cline),
    Format("continue", ".continue/rules/**/*.md", _continue),
    Format("agents", ".agents/rules/**/*.{md,mdc}", _agents),
)
NOT_RULES = "{.clinerules,.cline/rules}/{workflows,hooks,skills}/**"
# These count from a slice's root.
RECORD_FORMATS = (
    Format("adr", "docs/**/{adr,adrs,decisions}/**/*.md"),
    Format("openspec", "openspec/specs/**/spec.md"),
    Format("openspec", "openspec/changes/archive/**/*.md", kind="archive"),
    Format("spec-kit", "{specs/*/spec.md,docs/superpowers/specs/*.md}"),
    Format("spec-kit", ".specify/memory/constitution.md", _always),
)
FOLDER_FORMAT = Format("agents-md", "")

# What to look at in a folder that may hold rule files: below each name, the paths that can matter.
RULE_ENTRIES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*FOLDER_RULES, ".cursorrules", ".windsurfrules", ".clinerules"), ("",)),
    **dict.fromkeys((".cursor", ".windsurf", ".devin", ".cline", ".continue", ".agents"), ("/rules",)),
    ".github": ("/instructions", "/copilot-instructions.md"),
    ".claude": ("/rules", "/CLAUDE.md"),
    ".kiro": ("/steering",),
}
RECORD_ENTRIES = ("openspec/specs", "openspec/changes/archive", ".specify/memory/constitution.md")


class Role(NamedTuple):
    format: Format
    slice: Slice
    base: str  # the folder that its globs start at


def role_of(path: str, island: Island) -> Role | None:
    """What a file would be to the corpus, by its place alone."""
    home = island.slice_of(path)
    if home is None or not home.reachable or "/.claude/worktrees/" in path[len(home.root) :]:
        return None
    inside = path[len(home.root) + 1 :]
    if inside in TERM_MAPS:
        return Role(Format(TERM_MAP, ""), home, home.root)
    in_docs = (
        inside.startswith("docs/") and inside.lower().endswith(".md") and "/_" not in paths.parent(inside)
    )
    if in_docs and paths.name(inside) not in FOLDER_RULES:
        for kind, folder in KIND_FOLDERS.items():
            if paths.is_within(inside, folder):
                return Role(Format(OURS, "", kind=kind), home, home.root)
    if paths.extension(path) in ("md", "mdc", "txt") and any(a.files.matches(path) for a in island.adoptions):
        return Role(Format(ADOPTED, ""), home, home.root)
    role = _rule_role(inside, home) or _record_role(inside, home)
    if role and role.format.source in island.sources:
        return role
    return Role(Format(LOOSE, ""), home, home.root) if in_docs else None


def base_folder(path: str) -> str | None:
    """The folder whose rule entries lead to `path`."""
    segments = path.split("/")
    for depth in reversed(range(len(segments))):
        if segments[depth] in RULE_ENTRIES and segments[depth - 1 : depth + 1] != [".claude", "CLAUDE.md"]:
            return "/".join(segments[:depth])
    return None


def _rule_role(inside: str, home: Slice) -> Role | None:
    segments = inside.split("/")
    for depth, segment in enumerate(segments):
        if segment not in RULE_ENTRIES:
            continue
        base, below = "/".join([home.root, *segments[:depth]]), "/".join(segments[depth:])
        if below in FOLDER_RULES or below == ".claude/CLAUDE.md":
            return Role(FOLDER_FORMAT, home, base)
        for row in RULE_FORMATS:
            if _is_file_of(row.files, below) and not _is_file_of(NOT_RULES, below):
                return Role(row, home, base)
    return None


def _record_role(inside: str, home: Slice) -> Role | None:
    if "/_" in paths.parent(inside):
        return None
    return next(
        (Role(row, home, home.root) for row in RECORD_FORMATS if _is_file_of(row.files, inside)), None
    )


def _is_file_of(glob: str, path: str) -> bool:
    if "*" not in glob:
        return path == glob
    stem, dot, ending = path.rpartition(".")
    return _compiled(glob).matches(f"/{stem}{dot}{ending.lower()}")


@cache
def _compiled(glob: str) -> Globs:
    return compile_globs("", [glob])
