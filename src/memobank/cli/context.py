"""`memobank context`: the rules for some paths, a diff or a question."""

from argparse import ArgumentParser, Namespace

from memobank.cli.options import Command, add_json, add_location, bank_of, from_here
from memobank.cli.output import say, say_lines
from memobank.cli.replies import freshness_note, print_reply
from memobank.model.replies import ContextReply
from memobank.support import progress
from memobank.support.text import plural


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "question", nargs="*", metavar="QUESTION", help="also give the sections that answer this"
    )
    parser.add_argument(
        "--path", action="append", default=[], help="a file to give the rules for; repeatable"
    )
    parser.add_argument("--diff", metavar="BASE", help="the files changed since the merge base with BASE")
    parser.add_argument("--tag", action="append", default=[], help="also documents with this tag; repeatable")
    parser.add_argument(
        "--budget", type=int, default=4000, metavar="N", help="at most N tokens (default 4000)"
    )
    add_json(parser)
    add_location(parser)
    return _run


def _run(args: Namespace) -> None:
    question = " ".join(args.question)
    files = [from_here(path, args) for path in args.path]
    with progress.shown():
        reply = bank_of(args).compose_context(
            question,
            paths=files,
            tags=args.tag,
            budget_tokens=args.budget,
            diff=args.diff,
        )
    print_reply(reply, args, _print_text)


def _print_text(reply: ContextReply) -> None:
    if reply["mode"] == "id_list":
        _print_candidates(reply)
    else:
        _print_sections(reply)


def _print_candidates(reply: ContextReply) -> None:
    say_lines(reply["reason"])
    for candidate in reply["candidates"]:
        say_lines(f"  - {candidate}")


def _print_sections(reply: ContextReply) -> None:
    for section in reply["sections"]:
        note = freshness_note(section["freshness"])
        say_lines(f"## {section['id']}: {section['section']}{note}", "")
        say(section["body"], "")

    omitted = reply["omitted_for_budget"]
    if omitted:
        sections = plural(len(omitted), "section")
        ids = dict.fromkeys(section["id"] for section in omitted)
        say_lines(f"{sections} did not fit --budget {reply['budget_tokens']}, from: {', '.join(ids)}")

    handles = [related["ref"] for related in reply["related"]]
    if handles:
        say_lines(f"Related: {', '.join(handles)}")
