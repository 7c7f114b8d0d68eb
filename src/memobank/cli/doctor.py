"""`memobank doctor`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.options import Command, add_json, add_location, project_of
from memobank.cli.output import say, say_json
from memobank.doctor.project import examine
from memobank.support import progress

SIGNS = {"ok": "✓", "note": "·", "fault": "✗"}


def define_doctor(parser: ArgumentParser) -> Command:
    add_json(parser)
    add_location(parser)
    return _doctor


def _doctor(args: Namespace) -> int:
    with progress.shown():
        checks = list(examine(project_of(args)))
    if args.json:
        say_json({"checks": [check._asdict() for check in checks]})
    else:
        for status, name, message, fix in checks:
            say(f"{SIGNS[status]} {name}: {message}", *[f"    fix: {fix}"] * bool(fix))
    return int(any(check.status == "fault" for check in checks))
