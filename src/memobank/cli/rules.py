"""`memobank rules`: the rules that govern some files, one by one, or what their checks find."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import CheckRow, ChecksReply, RulesReply
from memobank.base.text import plural
from memobank.cli.options import Command, add_json, add_location, from_here
from memobank.cli.output import say, say_json, say_lines, warn
from memobank.cli.replies import bank_of

INDENT = "    "
SHOWN_PER_CHECK = 25


def define(parser: ArgumentParser) -> Command:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file; with none, every rule is listed")
    parser.add_argument("--run", action="store_true", help="show what each check finds in the files now")
    parser.add_argument("--verbose", "-v", action="store_true", help="with --run: list every violation")
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    files = [from_here(path, args) for path in args.paths]
    if args.run:
        _run_checks(files, args)
        return

    with progress.shown():
        reply = bank_of(args).rules(files)
    warn(reply.get("warnings", ()))
    if args.json:
        say_json(reply)
    else:
        _print_rules(reply)


def _print_rules(reply: RulesReply) -> None:
    for rule in reply["rules"]:
        draft = " (draft)" if "status" in rule else ""
        say_lines(f"{rule['path']}:{rule['line']}{draft}")
        say(*(f"{INDENT}{line}".rstrip() for line in rule["text"].split("\n")))

    documents = {rule["path"] for rule in reply["rules"]}
    say_lines(f"{plural(len(reply['rules']), 'rule')} in {plural(len(documents), 'document')}")
    if "hint" in reply:
        say_lines(reply["hint"])


def _run_checks(files: list[str], args: Namespace) -> None:
    with progress.shown():
        reply = bank_of(args).run_rules(files)
    warn(reply.get("warnings", ()))
    if args.json:
        say_json(reply)
        return

    for check in reply["checks"]:
        _print_check(check, reply, args.verbose)
    say_lines(*(f"⚠ {note}" for note in reply["notes"]))
    say_lines(f"{plural(len(reply['checks']), 'check')}, {plural(len(reply['violations']), 'violation')}")
    if "hint" in reply:
        say_lines(reply["hint"])


def _print_check(check: CheckRow, reply: ChecksReply, verbose: bool) -> None:
    violations = [row for row in reply["violations"] if row["id"] == check["id"]]
    allowed = [row for row in reply["allowed"] if row["id"] == check["id"]]

    files = plural(check["files"], "file")
    if "not_run" not in check:
        summary = f"{plural(len(violations), 'violation')} in the {files} that it covers"
    elif check["files"]:
        summary = f"covers {files}; not run here, since {check['not_run']}"
    else:
        summary = f"not run here, since {check['not_run']}"

    draft = ", a draft" if "status" in check else ""
    say_lines(
        f"{check['id']} ({check['path']}:{check['line']}{draft}): {summary}", f"{INDENT}{check['rule']}"
    )
    shown = violations if verbose else violations[:SHOWN_PER_CHECK]
    say_lines(*(f"{INDENT}- {row['path']}:{row['line']}: {row['text']}" for row in shown))
    if len(violations) > len(shown):
        say_lines(f"{INDENT}... and {len(violations) - len(shown):,} more: add --verbose")
    say_lines(*(f"{INDENT}- {row['path']}:{row['line']}: allowed: {row['reason']}" for row in allowed))
