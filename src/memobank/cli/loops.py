"""`check`, `coverage`, `drift` and `backlog`."""

import json
import os
from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from memobank.cli import findings_text as text
from memobank.cli.options import Command, add_json, add_location, bank_of, project_of
from memobank.cli.output import say, say_json, warn
from memobank.git.repo import find_top
from memobank.model.replies import BacklogReport, CoverageReport, DriftReport, ProblemEntry
from memobank.support import paths, progress


class Outcome(NamedTuple):
    report: object
    problems: list[ProblemEntry]
    coverage: CoverageReport | None
    drift: DriftReport | None

    @property
    def caveats(self) -> list[str]:
        return list(
            dict.fromkeys(note for part in (self.coverage, self.drift) if part for note in part["notes"])
        )

    @property
    def fails_strictly(self) -> bool:
        has_findings = (self.coverage and self.coverage["uncovered"]) or (
            self.drift and self.drift["findings"]
        )
        return bool(has_findings) or any(problem["level"] == "error" for problem in self.problems)


def define_check(parser: ArgumentParser) -> Command:
    _add_loop_options(parser)

    def run(args: Namespace) -> int:
        with progress.shown():
            report = bank_of(args).check(mode=_mode(args), base=args.base)
        return _present(Outcome(report, report["problems"], report["coverage"], report["drift"]), args)

    return run


def define_drift(parser: ArgumentParser) -> Command:
    _add_loop_options(parser)

    def run(args: Namespace) -> int:
        with progress.shown():
            report = bank_of(args).drift(mode=_mode(args), base=args.base)
        return _present(Outcome(report, [], None, report), args)

    return run


def define_coverage(parser: ArgumentParser) -> Command:
    _add_loop_options(parser)
    parser.add_argument("--render", action="store_true", help="print the backlog instead")
    parser.add_argument("--store", metavar="FILE", help="also save the backlog here, as JSON")

    def run(args: Namespace) -> int:
        with progress.shown():
            backlog = bank_of(args).backlog() if args.render or args.store else None
            report = None if args.render else bank_of(args).coverage(mode=_mode(args), base=args.base)
        if args.store:
            from memobank.authoring.files import write_atomically

            write_atomically(args.store, (json.dumps(backlog, indent=2) + "\n").encode())
        if report:
            return _present(Outcome(report, [], report, None), args)
        assert backlog
        _present_backlog(backlog, args.format == "json", text.SHOWN)
        return int(args.strict and bool(backlog["files"]))

    return run


def define_backlog(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--limit", type=int, default=text.SHOWN, metavar="N", help="folders in the text (default 10)"
    )
    add_json(parser)
    add_location(parser)

    def run(args: Namespace) -> None:
        with progress.shown():
            report = bank_of(args).backlog()
        _present_backlog(report, args.json, max(args.limit, 0))

    return run


def _add_loop_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--mode", choices=("all", "staged", "ci"), default="all",
        help="the whole working tree (default), this commit, or this branch",
    )  # fmt: skip
    parser.add_argument("--base", metavar="REF", help="with --mode ci: what the branch started from")
    parser.add_argument("--strict", action="store_true", help="exit 1 on any finding or validation error")
    parser.add_argument("--format", choices=("text", "json", "github", "sarif", "markdown"), default="text")
    parser.add_argument(
        "--json", action="store_const", dest="format", const="json", help="short for --format json"
    )
    parser.add_argument("--verbose", "-v", action="store_true", help="list every finding in the text")
    add_location(parser)


def _mode(args: Namespace) -> str:
    """Nothing is staged when the pre-commit framework checks a range of commits."""
    return "ci" if args.mode == "staged" and os.environ.get("PRE_COMMIT_FROM_REF") else str(args.mode)


def _present_backlog(report: BacklogReport, as_json: bool, limit: int) -> None:
    warn(report["notes"])
    say_json(report) if as_json else say(*text.backlog_text(report, limit))


def _present(outcome: Outcome, args: Namespace) -> int:
    if args.format == "text":
        style = (_mode(args), args.strict or args.verbose)
        say(
            *text.problems_text(outcome.problems, *style),
            *(text.coverage_text(outcome.coverage, *style) if outcome.coverage else ()),
            *(text.drift_text(outcome.drift, *style) if outcome.drift else ()),
            *(f"⚠ {caveat}" for caveat in outcome.caveats),
        )
    elif args.format == "json":
        say_json(outcome.report)
    else:
        _present_for_ci(outcome, args)
    return int(args.strict and outcome.fails_strictly)


def _present_for_ci(outcome: Outcome, args: Namespace) -> None:
    from memobank.cli import findings_ci as ci

    notes = [
        *ci.problem_notes(outcome.problems),
        *(ci.drift_notes(outcome.drift) if outcome.drift else ()),
        *(ci.coverage_notes(outcome.coverage) if outcome.coverage else ()),
    ]
    island = project_of(args).island()
    here = find_top(paths.real("."))
    top = here if any(home.top == here for home in island.slices) else find_top(island.root)

    def in_repository(path: str) -> str:
        return paths.relative(paths.join(island.root, path), top or island.root)

    if args.format == "github":
        say(*ci.github(notes, outcome.caveats, in_repository))
    elif args.format == "sarif":
        say_json(ci.sarif(notes, outcome.caveats, in_repository))
    else:
        say(*ci.markdown(notes, outcome.caveats))
