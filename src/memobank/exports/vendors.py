"""Where each vendor looks for rule files, and how it wants their headers.

A vendor reads the files at the root of the repository that it works in.
The globs that reach a header hold no quote, comma or backslash, so nothing here has to escape them.
"""

from collections.abc import Callable, Sequence

from memobank.base import paths
from memobank.base.tuples import NamedTuple
from memobank.documents.registry import Registry, Slice


class Vendor(NamedTuple):
    name: str  # that of its rule format
    folder: str  # from the repository's root
    ending: str
    header: Callable[[Sequence[str]], list[str]]  # from the globs to the header's lines
    most_characters: int | None = None


class Destination(NamedTuple):
    """One vendor's folder in one repository."""

    vendor: Vendor
    top: str
    folder: str  # with its symlinks resolved

    @classmethod
    def of(cls, vendor: Vendor, top: str) -> "Destination":
        return cls(vendor, top, paths.real(f"{top}/{vendor.folder}"))


def _copilot_header(globs: Sequence[str]) -> list[str]:
    joined = ",".join(globs)
    return [f'applyTo: "{joined}"']


def _cursor_header(globs: Sequence[str]) -> list[str]:
    """Cursor takes quotes, and a space after a comma, as part of a glob."""
    return [f"globs: {','.join(globs)}", "alwaysApply: false"]


def _claude_header(globs: Sequence[str]) -> list[str]:
    """Claude Code cuts a final `/**` off, and would then match the bare `src` at any depth."""
    lines = ["paths:"]
    for glob in globs:
        tail = "/*" if glob.endswith("**") else ""
        lines.append(f'  - "{glob}{tail}"')
    return lines


def _kiro_header(globs: Sequence[str]) -> list[str]:
    value = ", ".join(f'"{glob}"' for glob in globs)
    if len(globs) > 1:
        value = f"[{value}]"
    return ["inclusion: fileMatch", f"fileMatchPattern: {value}"]


def _windsurf_header(globs: Sequence[str]) -> list[str]:
    return ["trigger: glob", f"globs: {','.join(globs)}"]


VENDORS = {
    vendor.name: vendor
    for vendor in (
        Vendor(
            name="copilot", folder=".github/instructions", ending=".instructions.md", header=_copilot_header
        ),
        Vendor(name="cursor", folder=".cursor/rules", ending=".mdc", header=_cursor_header),
        Vendor(name="claude", folder=".claude/rules", ending=".md", header=_claude_header),
        Vendor(name="kiro", folder=".kiro/steering", ending=".md", header=_kiro_header),
        Vendor(
            name="windsurf",
            folder=".windsurf/rules",
            ending=".md",
            header=_windsurf_header,
            most_characters=12000,
        ),
    )
}


def top_of(slice_: Slice, registry: Registry) -> str:
    """Outside git, the project's root stands in for that of a repository."""
    if slice_.top:
        return slice_.top
    return registry.root if paths.is_within(slice_.root, registry.root) else slice_.root


def export_tops(registry: Registry) -> list[str]:
    """List the roots to export to. A repository that only shares its rules with us is not ours to change."""
    return sorted({top_of(slice_, registry) for slice_ in registry.own_slices if slice_.reachable})
