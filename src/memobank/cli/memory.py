"""`memobank memory ...`"""

import json
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator

from memobank.authoring.files import write_atomically
from memobank.cli.memory_text import commit_line, label, results_text, saved_text, stores_text
from memobank.cli.options import Command, add_json, add_location, project_of
from memobank.cli.output import count, say, say_json, table, warn
from memobank.cli.serve import add_log_level, project_folder
from memobank.memory import editing, provenance, recall, team, upkeep
from memobank.memory.briefing import status_line
from memobank.memory.session import Memory, Reply, checked_line
from memobank.support import paths, progress
from memobank.support.errors import MemobankError
from memobank.support.text import decode

Action = Callable[[Memory, Namespace], Reply]


def _command(
    parser: ArgumentParser,
    act: Action,
    render: Callable[[Reply], Iterable[str]],
    fails: Callable[[Reply], bool] = lambda _: False,
) -> Command:
    add_json(parser)
    add_location(parser)

    def run(args: Namespace) -> int:
        with progress.shown():
            reply = act(Memory(_folder(args)), args)
        warn(reply.get("warnings", ()))
        say_json(reply) if args.json else say(*render(reply))
        return 2 * fails(reply)

    return run


def _folder(args: Namespace) -> str:
    return project_of(args).island().root if args.registry else args.root or "."


def _add_scope(parser: ArgumentParser, meaning: str = "default: team, where there is one") -> None:
    parser.add_argument("--scope", default="", help=f"personal or team ({meaning})")


def _from_here(path: str, args: Namespace) -> str:
    return path if args.root or args.registry or not path else os.path.abspath(path)


def define_init(parser: ArgumentParser) -> Command:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--repo", metavar="URL", help="clone this as the team's store")
    source.add_argument("--path", metavar="DIR", help="use this existing repository as the team's store")
    parser.add_argument("--user", metavar="NAME", help="your name in entries (default: git's user.name)")
    parser.add_argument("--personal-remote", metavar="URL", help="keep the personal store in step with this")

    def init(memory: Memory, args: Namespace) -> Reply:
        home = memory.home()
        user = home.user = checked_line(args.user or home.user, "user name", required=True)
        if args.repo:
            home.clone_team(args.repo)
        elif args.path:
            home.adopt_team(args.path)
        home.open("personal")
        home.set_user(user)
        if args.personal_remote:
            home.set_personal_remote(args.personal_remote)
        unsynced = [store["reason"] for store in upkeep.sync_all(memory)["stores"] if not store["synced"]]
        reply = upkeep.overview(memory, pull=False)
        return reply | {"warnings": [*unsynced, *reply.get("warnings", ())]}

    def render(reply: Reply) -> Iterator[str]:
        yield from stores_text(reply)
        if any(store["remote"] or store["scope"] == "team" for store in reply["stores"]):
            yield "Whoever can read a store's remote can read every entry in it."
        yield "Next: memobank install CLIENT --memory"

    return _command(parser, init, render)


def define_serve(parser: ArgumentParser) -> Command:
    parser.add_argument("--name", default="", help="this window's name in the mailbox (default: your name)")
    add_log_level(parser)
    add_location(parser)

    def run(args: Namespace) -> None:
        from memobank.mcp.memory_server import build_server

        args.root = project_folder(args)
        build_server(Memory(_folder(args), args.name), args.log_level).run()

    return run


def define_save(parser: ArgumentParser) -> Command:
    parser.add_argument("words", nargs="*", metavar="TITLE [BODY]", help="a body of - is read from stdin")
    parser.add_argument(
        "--kind", default="note", help="note, decision, solution, gotcha, pattern, handoff or fact"
    )
    parser.add_argument("--title", default="", help="instead of TITLE")
    parser.add_argument("--body", default="", help="instead of BODY")
    parser.add_argument("--tag", action="append", default=[], help="repeatable")
    parser.add_argument("--file", action="append", default=[], help="a file that it is about; repeatable")
    parser.add_argument("--topic", default="", help="the file for a fact; for other kinds, a tag")
    parser.add_argument("--everywhere", action="store_true", help="for all projects")
    parser.add_argument("--supersedes", default="", metavar="ID", help="the entry that it replaces")
    _add_scope(parser)

    def save(memory: Memory, args: Namespace) -> Reply:
        texts = [*[args.title] * bool(args.title), *args.words, *[args.body] * bool(args.body)]
        if len(texts) > 2:
            raise MemobankError("give a title and a body, each in quotes; the kind goes in --kind")
        title, body = [*texts, "", ""][:2]
        body = decode(sys.stdin.buffer.read()) if body == "-" else body
        files = [_from_here(path, args) for path in args.file]
        options = (args.scope, args.topic, args.everywhere, args.supersedes)
        return editing.save(memory, editing.Draft(args.kind, title, body, args.tag, files, *options))

    return _command(parser, save, saved_text)


def define_search(parser: ArgumentParser) -> Command:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="with none, the newest come first")
    parser.add_argument("--match", default="any", help="any or all of the words")
    parser.add_argument("--kind", default="", help="only this kind")
    parser.add_argument("--tag", action="append", default=[], help="only entries with this tag; repeatable")
    parser.add_argument("--author", default="", help="only this author's")
    parser.add_argument("--file", default="", help="only entries about this file or folder")
    parser.add_argument("--project", default="", help="another project, or * for all")
    parser.add_argument("--changed-since", default="", metavar="REF", help="only those that a branch touches")
    parser.add_argument(
        "--at", default="", metavar="REF", help="the store as of one of its commits, or a date"
    )
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="at most this many (default 10)")
    _add_scope(parser, "default: both")

    def search(memory: Memory, args: Namespace) -> Reply:
        file = _from_here(args.file, args)
        filters = recall.Filters(
            args.kind, args.tag, args.author, file, args.project, args.scope, args.changed_since
        )
        options = {"match": args.match, "at": args.at, "limit": args.limit, "budget": sys.maxsize}
        return recall.search(memory, " ".join(args.query), filters, **options)

    return _command(parser, search, results_text)


def define_show(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--history", action="store_true", help="also its earlier versions")

    def render(reply: Reply) -> Iterator[str]:
        yield f"# {reply['title']}\n{label(reply)} · {reply['created'][:10]}\n\n{reply['body']}"
        yield from (
            f"file: {name}{' (changed)' * (name in reply['changed_files'])}" for name in reply["files"]
        )
        for version in reply.get("history", ()):
            yield f"\n{commit_line(version)}\n{version.get('body', '')}".rstrip()

    return _command(parser, lambda memory, args: recall.get(memory, args.id, history=args.history), render)


def define_sync(parser: ArgumentParser) -> Command:
    def render(reply: Reply) -> Iterator[str]:
        for store in reply["stores"]:
            moved = f"pulled {count(store['pulled'], 'commit')}, pushed {store['pushed']}"
            yield (
                f"✓ {store['scope']}: {moved}"
                if store["synced"]
                else f"✗ {store['scope']}: {store['reason']}"
            )

    def fails(reply: Reply) -> bool:
        return bool(reply["partial"] or (reply["stores"] and not reply["synced"]))

    return _command(parser, lambda memory, _: upkeep.sync_all(memory), render, fails)


def define_status(parser: ArgumentParser) -> Command:
    parser.add_argument("--task", help="set what you are doing")
    parser.add_argument("--progress", type=int, metavar="PERCENT", help="set how far you are")
    parser.add_argument("--blocker", action="append", help="set what is in your way; repeatable")

    def status(memory: Memory, args: Namespace) -> Reply:
        warn(team.team_status(memory, args.task, args.progress, args.blocker).get("warnings", ()))
        return upkeep.overview(memory, pull=False)

    return _command(parser, status, lambda reply: [*stores_text(reply), *map(status_line, reply["members"])])


def define_activity(parser: ArgumentParser) -> Command:
    parser.add_argument("--limit", type=int, default=30, metavar="N", help="at most this many (default 30)")

    def activity(memory: Memory, args: Namespace) -> Reply:
        with memory.session() as session:
            events = team.activity(session, max(args.limit, 0))
        return session.reply(activity=events)

    return _command(
        parser, activity, lambda reply: table(list(event.values()) for event in reply["activity"])
    )


def define_profile(parser: ArgumentParser) -> Command:
    keys = ("role", "timezone", "about")
    for key in keys:
        parser.add_argument(f"--{key}", help=f"set your {key}")

    def profile(memory: Memory, args: Namespace) -> Reply:
        return team.profile(memory, {key: value for key in keys if (value := getattr(args, key)) is not None})

    return _command(
        parser,
        profile,
        lambda r: table([p.get(k, "") for k in ("user", "email", *keys)] for p in r["profiles"]),
    )


def define_duplicates(parser: ArgumentParser) -> Command:
    def render(reply: Reply) -> Iterator[str]:
        yield from (
            "".join(f"{entry['id']}  {entry['title']}\n" for entry in pair) for pair in reply["pairs"]
        )
        yield f"{count(len(reply['pairs']), 'pair')} of entries say much the same."

    return _command(parser, lambda memory, _: upkeep.duplicates(memory), render)


def define_why(parser: ArgumentParser) -> Command:
    parser.add_argument("place", metavar="FILE[:LINE]")

    def why(memory: Memory, args: Namespace) -> Reply:
        found = re.fullmatch(r"(.+):(\d+)", args.place)
        return provenance.why(
            memory, _from_here(found[1] if found else args.place, args), found and int(found[2])
        )

    return _command(
        parser, why, lambda reply: [*map(commit_line, reply["commits"]), "", *results_text(reply)]
    )


def define_digest(parser: ArgumentParser) -> Command:
    parser.add_argument("span", metavar="BASE..HEAD")
    _add_scope(parser)
    return _command(parser, lambda memory, args: provenance.digest(memory, args.span, args.scope), saved_text)


def define_prune(parser: ArgumentParser) -> Command:
    parser.add_argument(
        "--days", type=int, default=90, metavar="N", help="untouched for this long (default 90)"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would go, and delete nothing")

    def render(reply: Reply) -> Iterator[str]:
        yield from table((entry["id"], entry["title"]) for entry in reply["entries"])
        totals = (
            f"{count(len(reply['entries']), 'entry', 'entries')} and {count(reply['messages'], 'message')}"
        )
        yield (
            f"Would delete {totals}." if reply["dry_run"] else f"Deleted {totals}; git's history keeps them."
        )

    return _command(
        parser, lambda m, a: upkeep.prune(m, a.days, dry_run=a.dry_run) | {"dry_run": a.dry_run}, render
    )


def define_export(parser: ArgumentParser) -> Command:
    parser.add_argument("file", nargs="?", metavar="FILE", help="default: stdout")
    _add_scope(parser, "default: both")
    add_location(parser)

    def run(args: Namespace) -> None:
        with progress.shown():
            reply = upkeep.export(Memory(_folder(args)), args.scope)
        warn(reply.get("warnings", ()))
        lines = "".join(f"{json.dumps(record)}\n" for record in reply["records"])
        write_atomically(args.file, lines.encode(), private=True) if args.file else print(lines, end="")

    return run


def define_import(parser: ArgumentParser) -> Command:
    parser.add_argument("file", metavar="FILE", help="JSON Lines, as `export` writes")
    _add_scope(parser, "default: personal entries stay personal")
    return _command(
        parser,
        lambda memory, args: upkeep.import_file(memory, args.file, args.scope),
        lambda reply: [f"Imported {reply['imported']:,}; {reply['skipped']:,} were there already."],
    )


def define_promote(parser: ArgumentParser) -> Command:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--as", dest="name", default="", metavar="SPEC_ID", help="default: from its title")

    def promote(memory: Memory, args: Namespace) -> Reply:
        from memobank.memory.promote import promote

        return {
            "path": paths.relative(promote(memory, project_of(args), args.id, args.name), paths.real("."))
        }

    return _command(
        parser, promote, lambda r: [f"Created {r['path']}. Write its rules, then set `status: active`."]
    )
