"""The commands that answer questions. Each gives the same data as a method of `Bank`."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import TypeVar

from memobank.bank import Bank
from memobank.base import progress
from memobank.base.errors import MemobankError
from memobank.base.findings import State
from memobank.base.package import shipped
from memobank.base.replies import (
    DEFAULT_BUDGET,
    DEFAULT_SEARCH_LIMIT,
    CheckHistoryRow,
    CheckRow,
    ChecksReply,
    ContextReply,
    DocumentReply,
    ListReply,
    Reply,
    ResolveReply,
    RulesReply,
    SearchReply,
    SectionReply,
    TermReply,
    TodoReply,
)
from memobank.base.text import first_few, one_line, plural
from memobank.cli.commands import Option, command
from memobank.cli.options import (
    JSON,
    SUBPROJECT,
    add_location,
    document_name,
    folder_in_project,
    limit,
    project_of,
    registry_of,
)
from memobank.cli.output import say, say_json, say_lines, table, warn
from memobank.project import Workspace

R = TypeVar("R", bound=Reply)

INDENT = "    "
SHOWN_PER_CHECK = 25
BEARABLE_SHARE = 0.1  # a check that would stop a larger share of the commits is too noisy for an error
SHORT_COMMIT = 10
TODO_BATCH = 30
SHOWN_LINES_OF_RULE = 20
SHOWN_GLOBS = 30
FEW_CHECKS = 20  # with more, a check that finds nothing is listed without its rule
NEEDED_FLAGS = {"check": "run", "history": "run", "limit": "todo"}  # `rules --check` needs `--run`
USUAL_STATUSES = ("active", "landed")  # any other status is shown beside the id


@command(
    "context",
    Option("question", nargs="*", metavar="QUESTION", help="also give the sections that answer this"),
    Option("--path", action="append", default=[], help="a file to give the rules for; repeatable"),
    Option("--change", metavar="TEXT", help="the code to be written; rules that match it come first"),
    Option("--diff", metavar="BASE", help="the files changed since the merge base with BASE"),
    Option("--tag", action="append", default=[], help="also documents with this tag; repeatable"),
    Option(
        "--budget",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="N",
        help=f"at most N tokens (default {DEFAULT_BUDGET})",
    ),
    JSON,
    add_location,
)
def _context(args: Namespace) -> None:
    question = " ".join(args.question)
    with progress.shown():
        reply = _bank(args).compose_context(
            question,
            paths=args.path,
            tags=args.tag,
            budget_tokens=args.budget,
            diff=args.diff,
            change=args.change,
        )
    _print_reply(reply, args, _print_context)


def _print_context(reply: ContextReply) -> None:
    if "hint" in reply:
        say_lines(reply["hint"], "")
    if reply["mode"] == "id_list":
        say_lines(reply["reason"], *(f"  - {candidate}" for candidate in reply["candidates"]))
    else:
        _print_sections(reply)
    if "always_on" in reply:
        say_lines(f"Always on: {', '.join(document['id'] for document in reply['always_on'])}")


def _print_sections(reply: ContextReply) -> None:
    for section in reply["sections"]:
        note = _freshness_note(section["freshness"])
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


@command(
    "rules",
    Option("paths", nargs="*", metavar="PATH", help="a file; with none, every rule is listed"),
    Option("--run", action="store_true", help="show what each check finds in the files now"),
    Option("--check", action="append", metavar="ID[,ID]", help="with --run: only these checks"),
    Option("--history", type=int, metavar="N", help="with --run: what they say of the last N commits"),
    Option("--verbose", "-v", action="store_true", help="with --run: list every violation"),
    Option("--todo", action="store_true", help="the rules with no check yet, and how to write checks"),
    Option("--limit", type=int, metavar="N", help="with --todo: only the next N rules"),
    JSON,
    add_location,
)
def _rules(args: Namespace) -> None:
    if args.run and args.todo:
        raise MemobankError("--run and --todo give different lists; use one at a time")
    for option, mode in NEEDED_FLAGS.items():
        if getattr(args, option) is not None and not getattr(args, mode):
            raise MemobankError(f"--{option} only has a meaning with --{mode}; add that, or leave it out")

    if args.todo:
        # Whoever asks for a batch already has the procedure.
        with_procedure = args.limit is None and not args.json
        with progress.shown():
            work = _bank(args).todo(args.paths, limit=TODO_BATCH if with_procedure else args.limit)
        _print_reply(work, args, partial(_print_todo, with_procedure=with_procedure))
    elif args.run:
        ids = [id.strip() for written in args.check or () for id in written.split(",")]
        with progress.shown():
            found = _bank(args).run_rules(args.paths, checks=ids, history=args.history)
        _print_reply(
            found, args, _print_history if args.history else partial(_print_checks, verbose=args.verbose)
        )
    else:
        with progress.shown():
            rules = _bank(args).rules(args.paths)
        _print_reply(rules, args, _print_rules)


def _print_rules(reply: RulesReply) -> None:
    directives = [rule for rule in reply["rules"] if rule["directive"]]
    for rule in reply["rules"]:
        draft = " (draft)" if "status" in rule else ""
        describes = "" if rule["directive"] else " (only describes)"
        say_lines(f"{rule['path']}:{rule['line']}{draft}{describes}")
        say(*(f"{INDENT}{line}".rstrip() for line in rule["text"].split("\n")))

    documents = {rule["path"] for rule in directives}
    totals = f"{plural(len(directives), 'rule')} in {plural(len(documents), 'document')}"
    others = len(reply["rules"]) - len(directives)
    say_lines(f"{totals}, and {plural(others, 'description')}" if others else totals)
    if "hint" in reply:
        say_lines(reply["hint"])


def _print_todo(reply: TodoReply, with_procedure: bool) -> None:
    """For each rule, print the first lines of its entry in the checks file, ready to copy."""
    if with_procedure and reply["todo"]:
        say(shipped("templates/write-checks.md"), "## The first batch\n")

    for document, rows in groupby(reply["todo"], key=lambda row: row["document"]):
        globs = first_few(reply["governs"][document], SHOWN_GLOBS)
        say_lines(f"# {document} governs {globs or 'no file'}")
        for row in rows:
            lines = f"line {row['line']}: {row['text']}".splitlines()
            if len(lines) > SHOWN_LINES_OF_RULE:
                lines[SHOWN_LINES_OF_RULE:] = ["... the document has the rest"]
            say_lines(f"- document: {_in_quotes(document)}", f"  rule: {_in_quotes(row['rule'])}")
            say(*(f"  # {line}" for line in lines if line.strip()))

    if not reply["remaining"]:
        say_lines("No rule is left without a check or a skip.")
    else:
        left = plural(reply["remaining"], "rule has", "rules have")
        procedure = "" if with_procedure else " For the procedure, run this without --limit."
        say_lines(
            "", f"# {left} no check and no skip; these are the first {len(reply['todo']):,}.{procedure}"
        )
    if "hint" in reply:
        say_lines(f"# {reply['hint']}")


def _in_quotes(text: str) -> str:
    """Quote a text for YAML."""
    return "'" + text.replace("'", "''") + "'"


def _print_checks(reply: ChecksReply, verbose: bool) -> None:
    for check in reply["checks"]:
        _print_check(check, reply, verbose)
    say_lines(*(f"⚠ {note}" for note in reply["notes"]))
    reminding = sum("level" in check for check in reply["checks"])
    enforcing = plural(
        len(reply["checks"]) - reminding, "check enforces its rule", "checks enforce their rules"
    )
    reminders = plural(reminding, "only reminds", "only remind")
    say_lines(f"{enforcing}, {reminders}, and the project has {plural(reply['skips'], 'skip')}")
    totals = f"{plural(len(reply['checks']), 'check')}, {plural(len(reply['violations']), 'violation')}"
    say_lines(f"{totals}, {plural(len(reply['reminders']), 'reminder')}" if reply["reminders"] else totals)
    if not reply["checks"]:
        say_lines("To give the rules checks: memobank rules --todo")
    if "hint" in reply:
        say_lines(reply["hint"])


def _print_check(check: CheckRow, reply: ChecksReply, verbose: bool) -> None:
    violations = [row for row in (*reply["violations"], *reply["reminders"]) if row["id"] == check["id"]]
    noun = "reminder" if "level" in check else "violation"
    allowed = [row for row in reply["allowed"] if row["id"] == check["id"]]

    files = plural(check["files"], "file")
    if "not_run" not in check:
        summary = f"{plural(len(violations), noun)} in the {files} that it covers"
    elif check["files"]:
        summary = f"covers {files}; not run here, since {check['not_run']}"
    else:
        summary = f"not run here, since {check['not_run']}"

    draft = ", a draft" if "status" in check else ""
    say_lines(f"{check['id']} ({check['path']}:{check['line']}{draft}): {summary}")
    if violations or allowed or verbose or len(reply["checks"]) <= FEW_CHECKS:
        say_lines(f"{INDENT}{check['rule']}")
    shown = violations if verbose else violations[:SHOWN_PER_CHECK]
    say_lines(*(f"{INDENT}- {row['path']}:{row['line']}: {row.get('excerpt', row['text'])}" for row in shown))
    if len(violations) > len(shown):
        say_lines(f"{INDENT}... and {len(violations) - len(shown):,} more: add --verbose")
    say_lines(*(f"{INDENT}- {row['path']}:{row['line']}: allowed: {row['reason']}" for row in allowed))


def _print_history(reply: ChecksReply) -> None:
    history = reply["history"]
    checks = {check["id"]: check for check in reply["checks"]}
    for row in history["checks"]:
        if row["added"] or row["removed"]:
            _print_check_history(row, checks[row["id"]], history["commits"])

    say_lines(*(f"⚠ {note}" for note in reply["notes"]))
    if left_out := len(checks) - len(history["checks"]):
        say_lines(
            f"{plural(left_out, 'check judges', 'checks judge')} an agent's commands, which no commit shows"
        )
    told = sum(1 for row in history["checks"] if row["commits"])
    say_lines(
        f"{told:,} of {plural(len(history['checks']), 'check')} would have spoken"
        f" in the last {plural(history['commits'], 'commit')}",
        f"Errors would have stopped {history['stopped']:,} of {plural(history['commits'], 'commit')}",
    )
    if "hint" in reply:
        say_lines(reply["hint"])


def _print_check_history(row: CheckHistoryRow, check: CheckRow, commits: int) -> None:
    told = f"{row['commits']:,} of {plural(commits, 'commit')}"
    matches = f"{plural(row['added'], 'match', 'matches')} added, {row['removed']:,} removed"
    level = ", a reminder" if "level" in check else ""
    say_lines(
        f"{row['id']} ({check['path']}:{check['line']}{level}): {told}, {matches}", f"{INDENT}{check['rule']}"
    )
    for each in row["examples"]:
        code = each.get("excerpt", each["text"])
        say_lines(f"{INDENT}- {each['commit'][:SHORT_COMMIT]} {each['path']}:{each['line']}: {code}")
    if not level and row["commits"] > commits * BEARABLE_SHARE:
        say_lines(
            f"{INDENT}⚠ as an error, it would have stopped over one commit in ten;"
            " narrow it, or give it `level: remind`"
        )


@command(
    "resolve",
    Option("path", metavar="PATH", help="a file, which need not exist yet"),
    Option("--subproject", metavar="NAME", help="the path starts at this slice"),
    JSON,
    add_location,
)
def _resolve(args: Namespace) -> None:
    with progress.shown():
        reply = _bank(args).resolve_path(args.path, subproject=args.subproject)
    _print_reply(reply, args, _print_governing)


def _print_governing(reply: ResolveReply) -> None:
    rows = []
    for document in reply["results"]:
        reason = document["matched_glob"]
        if document.get("always"):
            reason = "always on"
        rows.append((document["id"], document["status"], document["freshness"], reason, document["title"]))
    say_lines(*table(rows))

    if "hint" in reply:
        say_lines(reply["hint"])


@command(
    "search",
    Option("query", nargs="+", metavar="QUERY", help="words to look for"),
    Option("--archive", action="store_true", help="search the archive instead"),
    SUBPROJECT,
    Option("--kind", help="spec, state or term"),
    Option("--feature", help="only archive entries of this feature, or with it in their id or title"),
    limit(DEFAULT_SEARCH_LIMIT),
    JSON,
    add_location,
)
def _search(args: Namespace) -> None:
    bank = _bank(args)
    query = " ".join(args.query)
    with progress.shown():
        if args.archive or args.feature:
            reply = bank.search_archive(
                query, feature=args.feature, subproject=args.subproject, limit=args.limit
            )
        else:
            reply = bank.search_live(query, subproject=args.subproject, kind=args.kind, limit=args.limit)
    _print_reply(reply, args, _print_hits)


def _print_hits(reply: SearchReply) -> None:
    for hit in reply["results"]:
        name = hit["id"]
        if hit["status"] not in USUAL_STATUSES:
            name += f" ({hit['status']})"
        say_lines(f"{name}: {hit['title']} · {hit['section']}")
        say_lines(f"    {hit['snippet']}")

    if reply["unmatched_terms"]:
        words = ", ".join(reply["unmatched_terms"])
        say_lines(f"No document uses: {words}")
    elif not reply["results"]:
        say_lines("No document matches.")


@command(
    "get",
    Option("id", metavar="ID", help="an id, kind:id or the document's path"),
    Option("--section", help="only this section"),
    JSON,
    add_location,
)
def _get(args: Namespace) -> None:
    name = document_name(args.id, args)
    if args.section is None:
        with progress.shown():
            document = _bank(args).get(name)
        _print_reply(document, args, _print_document)
        return

    with progress.shown():
        section = _bank(args).get_section(name, args.section)
    if args.json:
        say_json(section)
    elif section["found"]:
        _print_section(section)
    else:
        available = ", ".join(section["available_sections"])
        message = f"{section['id']} has no section {args.section!r}; it has: {available}"
        raise MemobankError(message, exit_code=1)


def _print_document(reply: DocumentReply) -> None:
    handle = f"{reply['kind']}:{reply['id']}"
    facts = [handle, reply["status"], reply["freshness"], reply["path"]]
    say_lines(" · ".join(facts), "")
    say(reply["body"].strip("\n"))


def _print_section(reply: SectionReply) -> None:
    say_lines(f"## {reply['section']}{_freshness_note(reply['freshness'])}", "")
    say(reply["body"])


@command(
    "list",
    SUBPROJECT,
    Option("--kind", help="spec, state, archive or term"),
    Option("--tag", help="only documents with this tag"),
    Option("--include-archive", action="store_true", help="list the archive too"),
    limit(100),
    Option("--offset", type=int, default=0, metavar="N", help="skip this many"),
    JSON,
    add_location,
)
def _list(args: Namespace) -> None:
    from memobank.context.documents import ListRequest, list_documents, passed_over

    def list_with_unread_files(workspace: Workspace, request: ListRequest) -> ListReply:
        reply = list_documents(workspace, request)
        unread = passed_over(workspace)
        if unread:
            reply["warnings"] = [*reply.get("warnings", []), *unread]
        return reply

    request = ListRequest(args.subproject, args.kind, args.include_archive, args.tag, args.limit, args.offset)
    with progress.shown():
        reply = project_of(args).read(list_with_unread_files, request)
    _print_reply(reply, args, _print_list)


def _print_list(reply: ListReply) -> None:
    rows = []
    for document in reply["results"]:
        format_or_kind = document.get("source", document["kind"])
        rows.append((document["id"], format_or_kind, document["status"], document["title"]))
    say_lines(*table(rows))

    total = reply["total"]
    if total == 0:
        say_lines("No documents. `memobank new ID --applies-to GLOB` starts one.")
    elif len(rows) < total:
        say_lines(f"{len(rows)} of {total:,}; --limit and --offset show the others")


@command(
    "term",
    Option("term", nargs="+", metavar="TERM", help="a term or one of its aliases"),
    SUBPROJECT,
    JSON,
    add_location,
)
def _term(args: Namespace) -> None:
    term = " ".join(args.term)
    with progress.shown():
        reply = _bank(args).resolve_term(term, subproject=args.subproject)
    _print_reply(reply, args, _print_term)


def _print_term(reply: TermReply) -> None:
    if reply["verdict"] == "absent":
        hint = reply.get("hint", "")
        say_lines(f"No term map defines it. {hint}".strip())
    elif reply["verdict"] == "ambiguous":
        say_lines("Ambiguous: it depends on the domain.")

    for meaning in reply["definitions"]:
        label = one_line(f"{meaning['term']} ({meaning['domain']})")
        say(f"{label}: {meaning['definition']}")  # a definition is a paragraph, and keeps its lines

    ids = [document["id"] for document in reply["referencing_docs"]]
    if ids:
        say_lines(f"Used in: {', '.join(ids)}")


def _bank(args: Namespace) -> Bank:
    return Bank(args.root, registry=args.registry, paths_from=folder_in_project(registry_of(args)))


def _print_reply(reply: R, args: Namespace, print_text: Callable[[R], None]) -> None:
    """Print a reply's warnings on stderr, and then the reply: as JSON if `--json` was given."""
    if "warnings" in reply:
        warn(reply["warnings"])
    if args.json:
        say_json(reply)
    else:
        print_text(reply)


def _freshness_note(freshness: State) -> str:
    """What to add to the heading of a section that may be out of date."""
    if freshness == "fresh":
        return ""
    return f" (freshness: {freshness})"
