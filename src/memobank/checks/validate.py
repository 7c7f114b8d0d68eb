"""Every problem of the corpus at once."""

import os
from collections.abc import Iterator

from memobank.checks.locks import LOCK_FOLDER, lock_path
from memobank.checks.scope import Scope
from memobank.corpus.catalog import Catalog
from memobank.corpus.island import Island
from memobank.git.snapshot import today
from memobank.git.submodules import is_submodule
from memobank.languages.compare import has_declarations
from memobank.model.document import OURS, SPEC_SECTIONS, Document
from memobank.model.finding import Finding, Level
from memobank.support import paths
from memobank.support.errors import suggest
from memobank.support.globs import Pattern

HAFT_KINDS = ("note", "prob", "dec")


def validate(scope: Scope) -> list[Finding]:
    """Outside mode `all`, only what the change touches or leaves dangling."""
    catalog, changes = scope.catalog, scope.changes
    validator = _Validator(scope)
    problems = (
        list(_registry_problems(catalog.island))
        if changes is None or catalog.island.registry in changes
        else []
    )
    touched = [*catalog.paths, *catalog.problems] if changes is None else list(changes)
    for path in dict.fromkeys(touched):
        problems += catalog.problems.get(path, ())
        if path in catalog:
            problems += validator.problems_of(catalog.document(path))
    if changes is None:
        problems += _orphaned_locks(catalog)
    elif gone := _ids_removed(scope):
        for document in catalog.referring_to(gone):
            problems += validator.handles(document, only=gone)
    return sorted(set(problems), key=lambda p: (p.level, p.path, p.line or 0, p.message))


def lies_in_submodule(pattern: Pattern, island: Island) -> bool:
    """In one that is no slice, whose files we therefore cannot list."""
    home = island.slice_of(pattern.prefix)
    return bool(home and home.top and is_submodule(home.top, pattern.prefix))


def _registry_problems(island: Island) -> Iterator[Finding]:
    yield from island.warnings
    for home in island.slices:
        if not home.reachable:
            message = (
                f"the slice {home.name} is missing at {island.shown(home.root)}; check it out or mend `root`"
            )
            yield Finding("warning", "missing-slice", island.registry or island.root, None, message)


def _orphaned_locks(catalog: Catalog) -> Iterator[Finding]:
    """A document that changes its id leaves its review behind."""
    folders = [
        path for home in catalog.island.reachable if os.path.isdir(path := f"{home.root}/{LOCK_FOLDER}")
    ]
    locks = {
        f"{folder}/{name}" for folder in folders for name in os.listdir(folder) if name.endswith(".lock")
    }
    for path in locks.difference(map(lock_path, catalog)) if locks and not catalog.faults else ():
        message = "no document has this lock's id; rename it after its document, or delete it"
        yield Finding("warning", "orphaned-lock", path, None, message)


def _ids_removed(scope: Scope) -> set[str]:
    from_before = set()
    for path, entry in (scope.changes or {}).items():
        if not entry.before or paths.extension(path) != "md" or "/docs/" not in path:
            continue
        data = scope.snapshot.read(path, entry.before) or b""
        if path in scope.catalog and f"\nid: {scope.catalog.document(path).id}\n".encode() in data[:4096]:
            continue
        from memobank.corpus.reading import header_of

        from_before.add(header_of(data).text("id") or paths.name(path).rpartition(".")[0])
    return from_before


class _Validator:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._catalog, self._island = scope, scope.catalog, scope.catalog.island
        self._schema = None
        if self._island.settings.get("schema", "").lower().endswith(".json"):
            from memobank.checks.schema import TeamSchema

            self._schema = TeamSchema(self._island)

    def problems_of(self, document: Document) -> Iterator[Finding]:
        yield from self._dead_globs(document)
        if document.source != OURS:
            return
        yield from self._identity(document)
        yield from self.handles(document)
        if document.kind == "spec" and document.is_live:
            cache = self._scope.workspace.cache
            yield from cache.remember(
                f"style {document.path}", document.blob, lambda: self._sections(document)
            )
            yield from self._misplaced_paths(document)
        if self._schema:
            yield from self._schema.problems(document, self._catalog.content(document))

    def handles(self, document: Document, only: set[str] | None = None) -> Iterator[Finding]:
        for handle in document.handles:
            named = self._catalog.with_id(handle.id)
            if (only and handle.id not in only) or any(handle.kind in ("", other.kind) for other in named):
                continue
            level: Level = "warning"
            if any(os.path.isdir(f"{root}/.haft") for root in (self._island.root, *document.bases)):
                cause = "only .haft/ could resolve it"
                if named and handle.kind not in HAFT_KINDS:
                    level, cause = "error", f"write `{named[0].kind}:{handle.id}`"
            elif len(self._island.reachable) < len(self._island.slices) and not named:
                cause = "it may be in a slice that is missing"
            else:
                level = "warning" if handle.kind in HAFT_KINDS else "error"
                cause = suggest(handle.id, self._catalog.ids, otherwise="mend or remove it")
                cause = f"write `{named[0].kind}:{handle.id}`" if named else cause
            message = f"`{handle.key}` names {handle.ref!r}, which is no document; {cause}"
            yield Finding(level, "dangling-handle", document.path, handle.line, message)

    def _problem(self, level: Level, code: str, document: Document, key: str, message: str) -> Finding:
        return Finding(
            level, code, document.path, self._catalog.content(document).key_lines.get(key, 1), message
        )

    def _identity(self, document: Document) -> Iterator[Finding]:
        if others := [
            self._island.shown(p) for p in sorted(self._catalog.ids[document.id]) if p != document.path
        ]:
            message = f"the id {document.id!r} is also that of {', '.join(others)}; rename one"
            yield self._problem("error", "duplicate-id", document, "id", message)
        if document.subproject not in (names := [home.name for home in self._island.slices]):
            message = (
                f"the subproject {document.subproject!r} is no slice; {suggest(document.subproject, names)}"
            )
            yield self._problem("warning", "unknown-subproject", document, "subproject", message)
        if (document.last_reviewed or "") > today():
            message = (
                f"`last_reviewed` is in the future, which hides drift until {document.last_reviewed}; mend it"
            )
            yield self._problem("warning", "future-date", document, "last_reviewed", message)

    def _dead_globs(self, document: Document) -> Iterator[Finding]:
        if not document.is_live or document.always or document.governs_citations:
            return
        includes = document.globs.includes
        alive = {pattern.typed for pattern in includes if self._is_alive(pattern, document)}
        dead = [typed for typed in dict.fromkeys(pattern.typed for pattern in includes) if typed not in alive]
        if dead and not alive:
            level: Level = "error" if document.covers else "warning"
            message = f"no file matches {', '.join(dead)}, so it governs nothing; mend the globs"
            yield self._problem(level, "no-matching-file", document, "applies_to", message)
        elif not document.is_rule_file:
            for typed in dead:
                message = f"no file matches {typed}; mend or remove it"
                yield self._problem("warning", "dead-glob", document, "applies_to", message)
        if document.globs.excludes and not includes:
            message = "every glob excludes, so it governs nothing; add one such as `**` to exclude from"
            yield self._problem("warning", "no-matching-file", document, "applies_to", message)
        for pattern in includes:
            if pattern.anchor and not has_declarations("/".join((pattern.prefix, *pattern.rest))):
                message = f"{pattern.typed}: anchors do not work in this language, so the whole file counts"
                yield self._problem("warning", "unsupported-anchor", document, "applies_to", message)

    def _is_alive(self, pattern: Pattern, document: Document) -> bool:
        only = document.globs._replace(includes=(pattern,))
        if any(map(only.matches, self._files_below(pattern.prefix))):
            return True
        home = self._island.slice_of(pattern.prefix)
        return bool(home and not home.reachable) or lies_in_submodule(pattern, self._island)

    def _files_below(self, prefix: str) -> Iterator[str]:
        if self._scope.changes is not None:
            return self._scope.snapshot.files_below(prefix)
        return self._scope.workspace.files_below(prefix)

    def _sections(self, document: Document) -> list[Finding]:
        outline = self._catalog.outline(document)
        if missing := [name for name in SPEC_SECTIONS if not outline.named(name, inside_title=True)]:
            message = (
                f"a spec has five sections, and this one lacks {', '.join(missing)}; add a heading for each"
            )
            return [Finding("warning", "missing-section", document.path, None, message)]
        return []

    def _misplaced_paths(self, document: Document) -> list[Finding]:
        """Only real files count: `and/or` and `application/json` are no paths."""
        files = [p for p in document.maybe_cited_paths if paths.extension(p) != "md" and os.path.isfile(p)]
        if not files:
            return []
        cache, key = self._scope.workspace.cache, f"misplaced {document.path}"
        return cache.remember(
            key, (document.blob, files), lambda: list(self._outside_references(document, {*files}))
        )

    def _outside_references(self, document: Document, files: set[str]) -> Iterator[Finding]:
        allowed = self._catalog.outline(document).named(SPEC_SECTIONS[-1], inside_title=True)
        lines = self._catalog.content(document)
        outside = [
            line
            for number, line in enumerate(lines.body.split("\n"), lines.body_line)
            if not any(section.line <= number < section.end for section in allowed)
        ]
        if not any(paths.name(path) in line for path in files for line in outside):
            return
        for citation in self._catalog.citations(document):
            inside = any(section.line <= citation.line < section.end for section in allowed)
            if "/" in citation.text and not inside and not files.isdisjoint(citation.targets):
                message = (
                    f"move `{citation.text}` to Code references, so that the contract survives a refactor"
                )
                yield Finding("warning", "path-outside-references", document.path, citation.line, message)
