"""`memobank context`: the rules for some paths, a diff or a question."""

from argparse import ArgumentParser, Namespace

from memobank.base import progress
from memobank.base.replies import ContextReply
from memobank.base.text import plural
from memobank.cli.options import Command, add_json, add_location, from_here
from memobank.cli.output import say, say_lines
from memobank.cli.replies import bank_of, freshness_note, print_reply


def define(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "question", nargs="*", metavar="QUESTION", help="also give the sections that answer this"
    )
    parser.add_argument(
        "--path", action="append", default=[], help="a file to give the rules for; repeatable"
    )
    parser.add_argument(
        "--change", metavar="TEXT", help="the code to be written; rules that match it come first"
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
            change=args.change,
        )
    print_reply(reply, args, _print_text)


def _print_text(reply: ContextReply) -> None:
    if "hint" in reply:
        say_lines(reply["hint"], "")
    if reply["mode"] == "id_list":
        _print_candidates(reply)
    else:
        _print_sections(reply)
    if "always_on" in reply:
        say_lines(f"Always on: {', '.join(document['id'] for document in reply['always_on'])}")


def _print_candidates(reply: ContextReply) -> None:
    say_lines(reply["reason"])
    for candidate in reply["candidates"]:
        say_lines(f"  - {candidate}")


def _print_sections(reply: ContextReply) -> None:
    for section in reply["sections"]:
        note = freshness_note(section["freshness"])
        if "status" in section:
            note += " (draft: not yet agreed)"
        if "excerpt" in section:
            note += " (excerpt)"
        say_lines(f"## {section['id']}: {section['section']}{note}", "")
        say(section["body"], "")

    if reply["omitted_total"]:
        say_lines(_omitted_line(reply))

    handles = [related["ref"] for related in reply["related"]]
    if handles:
        say_lines(f"Related: {', '.join(handles)}")


def _omitted_line(reply: ContextReply) -> str:
    listed = reply["omitted_for_budget"]
    line = f"{plural(reply['omitted_total'], 'section')} did not fit --budget {reply['budget_tokens']}"
    if not listed:
        return line
    ids = list(dict.fromkeys(section["id"] for section in listed))
    if len(listed) < reply["omitted_total"]:
        ids.append("...")
    return f"{line}, from: {', '.join(ids)}"
