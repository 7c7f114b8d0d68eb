"""`memobank export`: the plan with its warnings, and carrying out each step."""

from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.base.errors import require_one_of
from memobank.base.text import code_span, first_few, one_line
from memobank.base.tuples import NamedTuple
from memobank.base.writing import RefusedError, Writer, line_end
from memobank.documents.catalog import Catalog
from memobank.documents.registry import Registry
from memobank.exports.files import read_folder
from memobank.exports.plan import CHANGES, Planner, Step
from memobank.exports.portable_globs import PortableGlobs
from memobank.exports.vendors import VENDORS
from memobank.git.checkouts import Checkouts
from memobank.project import Workspace

MOST_GLOBS_NAMED = 3


class ExportPlan(NamedTuple):
    steps: list[Step]
    skipped: list[str]  # the ids of the active specs that have nothing to export
    warnings: list[str]
    unreadable: list[str]  # the paths of specs


def export_plan(workspace: Workspace, formats: Sequence[str]) -> ExportPlan:
    catalog = workspace.catalog
    vendors = [VENDORS[require_one_of("format", name, VENDORS)] for name in dict.fromkeys(formats)]
    planner = Planner(catalog, catalog, workspace.cache, read_folder)
    steps = planner.steps(vendors)

    registry = catalog.registry
    warnings = [
        *_out_of_reach(catalog),
        *_widened(steps, registry),
        *_too_long(steps, registry),
        *_ignored(steps, workspace.checkouts, registry),
    ]
    return ExportPlan(
        steps, planner.skipped_ids(), list(dict.fromkeys(warnings)), planner.unreadable_specs(steps)
    )


def carry_out(writer: Writer, step: Step) -> Step:
    """Make one change. One that fails comes back as refused, so that the others can still be made."""
    if step.action not in CHANGES:
        return step

    try:
        if step.new:
            data = step.new.text.encode().replace(b"\n", line_end(step.old or b""))
            writer.write(step.path, data, replacing=step.old)
        else:
            writer.remove(step.path, holding=step.old)
    except RefusedError as error:
        return step._replace(action="refuse", reason=str(error).removeprefix(f"{writer.shown(step.path)}: "))
    except OSError as error:
        reason = f"it cannot be changed ({error.strerror}); check its folder, and export again"
        return step._replace(action="refuse", reason=reason)
    return step


def _out_of_reach(catalog: Catalog) -> Iterator[str]:
    registry = catalog.registry
    for slice_ in registry.slices:
        if not slice_.reachable:
            yield f"the slice {slice_.name} is missing, so its specs were not exported; check it out"
    for fault in catalog.faults:
        if fault.level == "error":
            yield f"{registry.shown(fault.path)} was not exported: {fault.message}"


def _widened(steps: Sequence[Step], registry: Registry) -> Iterator[str]:
    """Warn of widened globs only when the file is written. Nobody can fix them, so more would be noise."""
    for step in steps:
        if step.new is None or step.action not in ("create", "update"):
            continue
        causes = _causes(step.new.scope)
        if causes:
            spec = registry.shown(step.spec_path)
            yield f"{spec}: its globs were widened, and the exported text says so: {'; '.join(causes)}"


def _causes(scope: PortableGlobs) -> list[str]:
    causes = []
    if scope.excluded:
        causes.append(f"the header cannot exclude {_some(scope.excluded)}")
    if scope.at_root:
        causes.append(f"{_some(scope.at_root)} may match at any depth")
    if scope.inexact:
        causes.append(f"{_some(scope.inexact)} cannot be written exactly")
    return causes


def _some(globs: Sequence[str]) -> str:
    return first_few([code_span(one_line(glob)) for glob in globs], MOST_GLOBS_NAMED)


def _too_long(steps: Sequence[Step], registry: Registry) -> Iterator[str]:
    for step in steps:
        limit = step.vendor.most_characters
        if step.new and limit and len(step.new.text) > limit:
            size = f"{registry.shown(step.path)} has {len(step.new.text):,} characters"
            cause = f"{step.vendor.name.title()} reads only the first {limit:,}"
            yield f"{size}, and {cause}; shorten or split {registry.shown(step.spec_path)}"


def _ignored(steps: Sequence[Step], checkouts: Checkouts, registry: Registry) -> Iterator[str]:
    for checkout in checkouts:
        files = [step.path for step in steps if step.new and checkouts.holding(step.path) is checkout]
        ignored = checkout.repo.ignored(files, even_if_tracked=False)
        for folder in sorted(set(map(paths.parent, ignored))):
            cause = f"git ignores the exported files in {registry.shown(folder)}"
            yield f"{cause}, so review bots and teammates will not get them; change .gitignore"
