"""`memobank doctor`"""

from argparse import ArgumentParser, Namespace

from memobank.base import paths, progress
from memobank.base.text import one_line
from memobank.cli.options import Command, add_json, add_location, project_of
from memobank.cli.output import say, say_json
from memobank.setup.doctor import Diagnosis, diagnose

STATUS_SIGNS = {"ok": "✓", "note": "·", "fault": "✗"}


def define(parser: ArgumentParser) -> Command:
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> int:
    with progress.shown():
        diagnoses = list(diagnose(project_of(args), paths.real(".")))

    if args.json:
        say_json({"checks": [diagnosis._asdict() for diagnosis in diagnoses]})
    else:
        for diagnosis in diagnoses:
            _print(diagnosis)

    has_fault = any(diagnosis.status == "fault" for diagnosis in diagnoses)
    return 1 if has_fault else 0


def _print(diagnosis: Diagnosis) -> None:
    sign = STATUS_SIGNS[diagnosis.status]
    say(one_line(f"{sign} {diagnosis.name}: {diagnosis.message}"))
    if diagnosis.fix:
        say(one_line(f"    fix: {diagnosis.fix}"))
