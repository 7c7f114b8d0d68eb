"""`memobank export`: write the specs' Restrictions as other tools' rule files."""

from argparse import Namespace
from collections.abc import Sequence

from memobank.base import progress
from memobank.base.text import plural
from memobank.base.writing import Writer
from memobank.cli.commands import Option, command
from memobank.cli.options import JSON, add_location, project_of
from memobank.cli.output import EXIT_FINDINGS, say_json, say_lines, warn
from memobank.documents.registry import Registry
from memobank.exports.export import carry_out, export_plan
from memobank.exports.plan import CHANGES, Step
from memobank.exports.vendors import VENDORS


@command(
    "export",
    Option("formats", nargs="+", metavar="FORMAT", help=f"any of: {', '.join(VENDORS)}"),
    Option("--check", action="store_true", help="write nothing; exit 1 unless all is up to date"),
    JSON,
    add_location,
)
def _export(args: Namespace) -> int:
    project = project_of(args)
    registry = project.registry()
    with progress.shown():
        plan = project.read(export_plan, args.formats)
    writer = Writer(registry.repositories)
    steps = plan.steps if args.check else [carry_out(writer, step) for step in plan.steps]

    failing = ("refuse", *CHANGES) if args.check else ("refuse",)
    out_of_date = [step for step in steps if step.action in failing]
    if args.json:
        files = [_row(step, registry) for step in steps]
        say_json(
            {
                "up_to_date": not out_of_date and not plan.unreadable,
                "files": files,
                "skipped": plan.skipped,
                "warnings": plan.warnings,
            }
        )
    else:
        say_lines(*(_line(step, registry, args.check) for step in steps if step.action != "none"))
        if plan.skipped:
            say_lines(f"skipped, for lack of Restrictions or of files here: {', '.join(plan.skipped)}")
        warn(plan.warnings)
        if plan.unreadable:
            names = ", ".join(map(registry.shown, plan.unreadable))
            say_lines(f"✗ not checked, since these cannot be read as specs: {names}; run `memobank validate`")
        if out_of_date or not plan.unreadable:
            say_lines(_totals(steps, out_of_date))
    return EXIT_FINDINGS if out_of_date or (args.check and plan.unreadable) else 0


def _row(step: Step, registry: Registry) -> dict[str, str | None]:
    return {
        "path": registry.shown(step.path),
        "format": step.vendor.name,
        "spec": step.spec_id or None,
        "action": step.action,
        "reason": step.reason or None,
    }


def _line(step: Step, registry: Registry, only_checks: bool) -> str:
    path = registry.shown(step.path)
    if step.action == "keep":
        return f"kept {path}: {step.reason}"
    if step.action == "refuse":
        return f"left alone: {path}: {step.reason}"
    return f"would {step.action} {path}" if only_checks else f"{step.action}d {path}"


def _totals(steps: Sequence[Step], out_of_date: Sequence[Step]) -> str:
    if out_of_date:
        totals = f"✗ {plural(len(out_of_date), 'file')} out of date"
        formats = dict.fromkeys(step.vendor.name for step in out_of_date if step.action in CHANGES)
        return f"{totals}; run `memobank export {' '.join(formats)}`" if formats else totals
    if not steps:
        return "Found nothing to export. That takes an active spec with `applies_to` and Restrictions."

    totals = f"✓ {plural(sum(1 for step in steps if step.new), 'file')} up to date"
    kept = sum(1 for step in steps if step.action == "keep")
    return f"{totals}, {kept:,} not checked" if kept else totals
