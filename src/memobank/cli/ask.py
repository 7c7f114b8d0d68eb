"""The MCP tools, for people and scripts."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from memobank.cli.options import Command, add_json, add_location, bank_of, document_name, from_here
from memobank.cli.output import count, say, say_json, table, warn
from memobank.model import replies
from memobank.support import progress
from memobank.support.errors import MemobankError

R = TypeVar("R", bound=replies.Reply)


def _command(
    parser: ArgumentParser, ask: Callable[[Namespace], R], render: Callable[[R], Iterable[str]]
) -> Command:
    add_json(parser)
    add_location(parser)

    def run(args: Namespace) -> None:
        with progress.shown():
            reply = ask(args)
        common: replies.Reply = reply
        warn(common.get("warnings", ()))
        say_json(reply) if args.json else say(*render(reply))

    return run


def _add_subproject(parser: ArgumentParser) -> None:
    parser.add_argument("--subproject", metavar="NAME", help="only this slice")


def define_list(parser: ArgumentParser) -> Command:
    _add_subproject(parser)
    parser.add_argument("--kind", help="spec, state, archive or term")
    parser.add_argument("--tag", help="only documents with this tag")
    parser.add_argument("--include-archive", action="store_true", help="list the archive too")
    parser.add_argument("--limit", type=int, default=100, metavar="N", help="at most this many (default 100)")
    parser.add_argument("--offset", type=int, default=0, metavar="N", help="skip this many")

    def ask(args: Namespace) -> replies.ListReply:
        names = ("subproject", "kind", "tag", "include_archive", "limit", "offset")
        return bank_of(args).list(**{name: getattr(args, name) for name in names})

    def render(reply: replies.ListReply) -> Iterator[str]:
        yield from table(
            (p["id"], p.get("source", p["kind"]), p["status"], p["title"]) for p in reply["results"]
        )
        if not reply["total"]:
            yield "No documents. `memobank new ID --applies-to GLOB` starts one."
        elif len(reply["results"]) < reply["total"]:
            yield f"{len(reply['results'])} of {reply['total']:,}; --limit and --offset show the others"

    return _command(parser, ask, render)


def define_get(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID", help="an id, kind:id or the document's path")
    parser.add_argument("--section", help="only this section")
    whole = _command(parser, lambda args: bank_of(args).get(document_name(args.id, args)), _render_document)

    def run(args: Namespace) -> int | None:
        if args.section is None:
            return whole(args)
        reply = bank_of(args).get_section(document_name(args.id, args), args.section)
        if args.json:
            say_json(reply)
        elif reply["found"]:
            say(f"## {reply['section']}{_suspicion(reply['freshness'])}", "", reply["body"])
        else:
            available = ", ".join(reply["available_sections"])
            raise MemobankError(
                f"{reply['id']} has no section {args.section!r}; it has: {available}", exit_code=1
            )
        return 0

    return run


def define_resolve(parser: ArgumentParser) -> Command:
    parser.add_argument("path", metavar="PATH", help="a file, which need not exist yet")
    parser.add_argument("--subproject", metavar="NAME", help="the path starts at this slice")

    def ask(args: Namespace) -> replies.ResolveReply:
        path = args.path if args.subproject else from_here(args.path, args)
        return bank_of(args).resolve_path(path, subproject=args.subproject)

    def render(reply: replies.ResolveReply) -> Iterator[str]:
        yield from table(
            (
                hit["id"],
                hit["status"],
                hit["freshness"],
                "always on" if hit.get("always") else hit["matched_glob"],
                hit["title"],
            )
            for hit in reply["results"]
        )
        if "hint" in reply:
            yield reply["hint"]

    return _command(parser, ask, render)


def define_search(parser: ArgumentParser) -> Command:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="words to look for")
    parser.add_argument("--archive", action="store_true", help="search the archive instead")
    _add_subproject(parser)
    parser.add_argument("--kind", help="spec, state or term")
    parser.add_argument("--feature", help="only this feature's archive entries")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="at most this many (default 10)")

    def ask(args: Namespace) -> replies.SearchReply:
        bank, query = bank_of(args), " ".join(args.query)
        if args.archive or args.feature:
            return bank.search_archive(
                query, feature=args.feature, subproject=args.subproject, limit=args.limit
            )
        return bank.search_live(query, subproject=args.subproject, kind=args.kind, limit=args.limit)

    def render(reply: replies.SearchReply) -> Iterator[str]:
        for hit in reply["results"]:
            status = "" if hit["status"] in ("active", "landed") else f" ({hit['status']})"
            yield f"{hit['id']}{status}: {hit['title']} · {hit['section']}\n    {hit['snippet']}"
        if reply["unmatched_terms"]:
            yield f"No document uses: {', '.join(reply['unmatched_terms'])}"
        elif not reply["results"]:
            yield "No document matches."

    return _command(parser, ask, render)


def define_term(parser: ArgumentParser) -> Command:
    parser.add_argument("term", nargs="+", metavar="TERM", help="a term or one of its aliases")
    _add_subproject(parser)

    def render(reply: replies.TermReply) -> Iterator[str]:
        if reply["verdict"] != "resolved":
            absent = f"No term map defines it. {reply.get('hint', '')}".strip()
            yield absent if reply["verdict"] == "absent" else "Ambiguous: it depends on the domain."
        yield from (
            f"{entry['term']} ({entry['domain']}): {entry['definition']}" for entry in reply["definitions"]
        )
        if reply["referencing_docs"]:
            yield f"Used in: {', '.join(pointer['id'] for pointer in reply['referencing_docs'])}"

    return _command(
        parser, lambda a: bank_of(a).resolve_term(" ".join(a.term), subproject=a.subproject), render
    )


def define_context(parser: ArgumentParser) -> Command:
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

    def ask(args: Namespace) -> replies.ContextReply:
        files = [from_here(path, args) for path in args.path]
        question = " ".join(args.question)
        return bank_of(args).compose_context(
            question, paths=files, tags=args.tag, budget_tokens=args.budget, diff=args.diff
        )

    return _command(parser, ask, _render_context)


def _suspicion(state: replies.State) -> str:
    return "" if state == "fresh" else f" (freshness: {state})"


def _render_document(reply: replies.DocumentReply) -> Iterator[str]:
    yield f"{reply['kind']}:{reply['id']} · {reply['status']} · {reply['freshness']} · {reply['path']}\n"
    yield reply["body"].strip("\n")


def _render_context(reply: replies.ContextReply) -> Iterator[str]:
    if reply["mode"] == "id_list":
        yield reply["reason"]
        yield from (f"  - {id}" for id in reply["candidates"])
        return
    for section in reply["sections"]:
        yield f"## {section['id']}: {section['section']}{_suspicion(section['freshness'])}\n"
        yield f"{section['body']}\n"
    if omitted := reply["omitted_for_budget"]:
        ids = ", ".join(dict.fromkeys(entry["id"] for entry in omitted))
        yield f"{count(len(omitted), 'section')} did not fit --budget {reply['budget_tokens']}, from: {ids}"
    if reply["related"]:
        yield f"Related: {', '.join(entry['ref'] for entry in reply['related'])}"
