"""Whether the files that `export` wrote still say what the specs say."""

from collections.abc import Iterator, Sequence
from functools import partial

from memobank.audit.edited_documents import removed_ids
from memobank.base import paths
from memobank.base.findings import Finding
from memobank.exports.files import Existing, existing, read_folder
from memobank.exports.plan import Planner, Step, file_stem
from memobank.exports.vendors import Destination
from memobank.scope import Scope

OUT_OF_DATE = "export-out-of-date"


def export_findings(scope: Scope) -> Iterator[Finding]:
    """A spec gets one finding, however many formats it is exported in."""
    formats_by_spec: dict[str, list[str]] = {}
    for step in _steps_in_scope(scope):
        if step.action == "refuse":
            yield Finding("warning", "export-blocked", step.path, None, step.reason)
        elif step.action == "remove":
            cause = f"the spec `{step.spec_id}` no longer calls for this file"
            message = f"{cause}; run `memobank export {step.vendor.name}`"
            yield Finding("warning", OUT_OF_DATE, step.path, None, message)
        elif step.action in ("create", "update"):
            formats_by_spec.setdefault(step.spec_path, []).append(step.vendor.name)

    for path, formats in formats_by_spec.items():
        message = (
            f"its exported rules are out of date; run `memobank export {' '.join(dict.fromkeys(formats))}`"
        )
        yield Finding("warning", OUT_OF_DATE, path, None, message)


def _steps_in_scope(scope: Scope) -> list[Step]:
    if not scope.is_everything:
        return _steps_of_change(scope)
    planner = Planner(scope.catalog, scope.catalog, scope.cache, read_folder)
    return planner.steps(planner.vendors_in_use())


def _steps_of_change(scope: Scope) -> list[Step]:
    """The git hook waits for this, so read only the touched specs and any with the same file name."""
    catalog = scope.catalog
    stems = set(map(file_stem, _touched_ids(scope)))
    if not stems:
        return []
    specs = [path for id, found in catalog.ids.items() if file_stem(id) in stems for path in found]
    files = [path for path, id in catalog.exports.items() if file_stem(id) in stems]

    one_of_each_folder = {paths.parent(path): path for path in catalog.exports}
    read_samples = partial(_read_from_git, scope, [*one_of_each_folder.values(), *files])
    vendors = Planner([], catalog, scope.cache, read_samples).vendors_in_use()

    documents = map(catalog.document, sorted(specs))
    return Planner(documents, catalog, scope.cache, partial(_read_from_git, scope, files)).steps(vendors)


def _touched_ids(scope: Scope) -> Iterator[str]:
    catalog = scope.catalog
    yield from removed_ids(scope)
    for path in scope.change.files:
        if path in catalog:
            yield catalog.document(path).id
        elif path in catalog.exports:
            yield catalog.exports[path]


def _read_from_git(scope: Scope, files: Sequence[str], destination: Destination) -> dict[str, Existing]:
    found = {}
    for path in files:
        if paths.parent(path) == destination.folder and path.endswith(destination.vendor.ending):
            blob = scope.snapshot.blob(path)
            found[path] = existing(scope.snapshot.read(path, blob) if blob else None)
    return found
