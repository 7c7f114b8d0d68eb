"""Files that look like rules for agents, and that are not read. Silence would pass for "no rules here"."""

import re
from collections.abc import Iterator

from memobank.corpus.catalog import Catalog
from memobank.corpus.places import can_be_document
from memobank.corpus.roles import LOOSE, NESTED_WORKTREES, role_in_format, role_of
from memobank.git.working_tree import WorkingTree
from memobank.project import Workspace
from memobank.support import paths
from memobank.support.text import one_line, plural

LOOKS_LIKE_RULES = re.compile(
    r"""(?x)
      /\.[\w-]+/(rules|instructions|steering|guidelines|microagents)[\w-]*/(.*/)?[^./][^/]*\.(md|mdc|mdx|txt)$
    | \.(mdc|instructions\.md|cursorrules)$
    | /\.[a-z]+(rules|hints)$
    | /(AGENT|CRUSH|QWEN|WARP)\.md$
    | ^/(CONVENTIONS|[Aa]gents|[Cc]laude)\.md$
    | /(adrs?|ADRs?|decisions)/(.*/)?(?i:adr)?[-_]?\d{2,}[^/]*\.(adoc|asciidoc|markdown|md|mdx|org|rst|txt)$
    """
)
FILES_NAMED = 3

UNKNOWN = "in no place that we read; adopt Markdown with `documents` in the registry"
IGNORED = "ignored by git, or in another repository"
NOT_A_SOURCE = "left out by `sources` in the registry"


def passed_over(workspace: Workspace) -> list[str]:
    """Give a line for each reason."""
    by_reason: dict[str, list[str]] = {}
    for path, reason in _files_and_reasons(workspace.catalog, workspace.working_tree):
        by_reason.setdefault(reason, []).append(workspace.island.shown(path))

    lines = []
    for reason, files in by_reason.items():
        named = ", ".join(files[:FILES_NAMED]) + (" and more" if len(files) > FILES_NAMED else "")
        lines.append(
            one_line(f"passed over {plural(len(files), 'file')} that may hold rules ({named}): {reason}")
        )
    return lines


def _files_and_reasons(catalog: Catalog, working_tree: WorkingTree) -> Iterator[tuple[str, str]]:
    island = catalog.island
    for path in catalog.ignored_files:
        role = role_of(path, island)
        if path in catalog.imported or (role and role.source != LOOSE):
            yield path, IGNORED

    read = {name for path in catalog.paths for name in catalog.names_at(path)}
    for path in working_tree.files:
        if not can_be_document(path) and not LOOKS_LIKE_RULES.search(path):
            continue
        owner = island.slice_of(path)
        if owner is None or path in read or path in catalog.exports or NESTED_WORKTREES in path:
            continue

        inside = path.removeprefix(owner.root)
        role = role_in_format(inside[1:], owner)
        if role is None:
            if LOOKS_LIKE_RULES.search(inside) and "template" not in paths.name(path).lower():
                yield path, UNKNOWN
        elif role.source not in island.sources:
            yield path, NOT_A_SOURCE
        elif role.unread_because:
            yield path, role.unread_because
