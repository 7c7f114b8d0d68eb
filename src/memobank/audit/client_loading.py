"""What the clients make of a project's rule files: which do not work, and which start every conversation."""

import os
import re
from collections.abc import Iterator
from typing import TypedDict

from memobank.audit.problems import glob_findings
from memobank.base import paths
from memobank.base.text import count_tokens
from memobank.clients import hooks_by_client
from memobank.clients.base import RuleLoader
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.loading import Loading
from memobank.scope import Scope

# The problems of validation that keep rules from an agent.
NOT_LOADED = ("vendor-mismatch", "no-matching-file", "unreadable", "import-too-deep")
INSIDE_A_SKILL = r"(^|/)\.\w+/skills/"
# Each of these formats belongs to the client of that name, which starts with its always-on files.
FORMATS_OF_ONE_CLIENT = (
    "amazon-q antigravity augment cline continue cursor junie kiro roo trae windsurf".split()
)


class UnloadedRow(TypedDict):
    path: str
    reason: str


class CostRow(TypedDict):
    client: str
    tokens: int
    paths: list[str]  # the largest first


def unloaded(scope: Scope) -> list[UnloadedRow]:
    catalog = scope.catalog
    findings = [finding for of_file in catalog.problems.values() for finding in of_file]
    findings += [finding for document in catalog for finding in glob_findings(document, scope)]

    reasons: dict[str, list[str]] = {}
    for path, reason in _cut_short(catalog):
        reasons.setdefault(path, []).append(reason)
    for finding in sorted(findings, key=lambda finding: finding.path):
        if finding.code in NOT_LOADED:
            reasons.setdefault(finding.path, []).append(finding.message)
    return [
        UnloadedRow(path=scope.registry.shown(path), reason=". ".join(dict.fromkeys(of_file)))
        for path, of_file in reasons.items()
    ]


def always_loaded(catalog: Catalog) -> list[CostRow]:
    """List the clients that the project has files for, the costliest first."""
    root = catalog.registry.root
    loaded: dict[str, set[str]] = {}
    loaders = _loaders_at(root, catalog)
    for client, loader in loaders.items():
        if any(os.path.exists(f"{root}/{sign}") for sign in loader.signs):
            loaded[client] = Loading(loader).among(set(catalog.paths), catalog)
            loaded[client].update(path for path in map(paths.real, loader.cut_short()) if path in catalog)
    for document in catalog.in_force():
        if document.always and document.source in FORMATS_OF_ONE_CLIENT and document.bases[1] == root:
            loaded.setdefault(document.source, set()).add(document.path)

    rows = []
    for client, files in loaded.items():
        sizes = {path: _tokens_in(catalog.document(path), catalog) for path in sorted(files)}
        largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
        names = [_name_for(loaders.get(client), path, catalog) for path in largest_first]
        shown = list(map(catalog.registry.shown, names))
        rows.append(CostRow(client=client, tokens=sum(sizes.values()), paths=shown))
    return sorted((row for row in rows if row["tokens"]), key=lambda row: (-row["tokens"], row["client"]))


def _name_for(loader: RuleLoader | None, path: str, catalog: Catalog) -> str:
    """Give the name under which a client finds a file, which may be a symlink's."""
    places = [*loader.files_at_start(), *Loading(loader).rule_folders()] if loader else []
    names = catalog.names_at(path)
    return next((name for place in places for name in names if paths.is_within(name, place)), path)


def _tokens_in(document: Document, catalog: Catalog) -> int:
    return count_tokens(catalog.content(document).body.strip())


def _cut_short(catalog: Catalog) -> Iterator[tuple[str, str]]:
    """A client may be started in any folder that has a rule file, but nobody starts one inside a skill."""
    names = [name for each in catalog if each.source == "agents-md" for name in catalog.names_at(each.path)]
    names = [name for name in names if not re.search(INSIDE_A_SKILL, catalog.registry.shown(name))]
    for folder in sorted({catalog.registry.root, *map(paths.parent, names)}):
        for loader in _loaders_at(folder, catalog).values():
            for path, reason in loader.cut_short().items():
                if paths.real(path) in catalog:
                    yield path, reason


def _loaders_at(folder: str, catalog: Catalog) -> dict[str, RuleLoader]:
    owner = catalog.registry.slice_of(folder)
    top = owner.top if owner and owner.top else catalog.registry.root
    return {client: hooks.loader(folder, top) for client, hooks in hooks_by_client().items()}
