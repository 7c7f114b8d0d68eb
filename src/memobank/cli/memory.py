"""`memobank memory ...`. A command imports what only it needs, so that the others start no slower."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from memobank.base import paths, progress
from memobank.base.errors import MemobankError
from memobank.base.text import decode, one_line, plural
from memobank.cli.commands import Option, command, one_of
from memobank.cli.options import JSON, LOG_LEVEL, add_location, limit, project_folder, project_of, registry_of
from memobank.cli.output import EXIT_ERROR, say, say_json, table, warn
from memobank.memory.admin import (
    StoreSummary,
    leave_team,
    overview,
    set_automatic_pushes,
    set_up,
    sync_stores,
)
from memobank.memory.entry import STALE, SUPERSEDED, TEAM, VERIFIED, date_of, short_id
from memobank.memory.history import EntryReply, get, why
from memobank.memory.save import EntryDraft, SaveReply, save, save_digest
from memobank.memory.search import DEFAULT_LIMIT, EntryRow, SearchFilters, search
from memobank.memory.session import CommitRecord, EntryPointer, Memory, MemoryReply
from memobank.memory.similarity import find_duplicates
from memobank.memory.store.activity import description
from memobank.memory.team import (
    ACTIVITY_SHOWN,
    ActivityFilters,
    status_line,
    team_activity,
    team_status,
    update_profile,
)
from memobank.memory.update import UpdateReply, delete, prune, update

P = ParamSpec("P")
R = TypeVar("R", bound=MemoryReply)

WHO_CAN_READ = "Whoever can read a store's remote can read every entry in it."
PRUNE_AFTER_DAYS = 90
SHORT_COMMIT_ID = 10
LINE_NUMBER = r"\d{1,18}"
PROFILE_KEYS = ("role", "timezone", "about")

ID = Option("id", metavar="ID", help="or 8 or more characters from its start or end")
STATUS = Option("--status", default="", help="unverified, verified, stale or superseded")
COMMON = (JSON, add_location)


def _scope(default: str = "team, where there is one") -> Option:
    return Option("--scope", default="", help=f"personal or team (default: {default})")


# The stores.


@command(
    "init",
    one_of(
        Option("--repo", metavar="URL", help="clone this as the team's store"),
        Option("--path", metavar="DIR", help="use this repository as the team's store, or make it"),
    ),
    Option("--user", "--user-name", metavar="NAME", help="your name in entries (default: git's user.name)"),
    Option("--personal-remote", metavar="URL", help="keep the personal store in step with this"),
    *COMMON,
)
def _init(args: Namespace) -> None:
    reply = _ask(
        args,
        set_up,
        user=args.user,
        team_url=args.repo,
        team_folder=args.path,
        personal_url=args.personal_remote,
    )
    lines = list(store_lines(reply["stores"]))
    if any(store["remote"] or store["scope"] == TEAM for store in reply["stores"]):
        lines.append(WHO_CAN_READ)
    _print(reply, args, [*lines, "Next: memobank install CLIENT --memory"])


@command("leave", *COMMON)
def _leave(args: Namespace) -> None:
    reply = _ask(args, leave_team)
    line = "You are in no team."
    if reply["left"]:
        line = f"Left the team, whose store stays in {one_line(reply['left'])}. New entries are personal."
    _print(reply, args, [line, "To join one: memobank memory init --repo URL"])


@command(
    "serve",
    Option("--name", default="", help="this window's name in the mailbox (default: your name)"),
    Option("--lang", choices=("en", "zh"), default="en", help="the language of the tools' descriptions"),
    Option("--everywhere", action="store_true", help="belong to no project until one is selected"),
    LOG_LEVEL,
    add_location,
)
def _serve(args: Namespace) -> None:
    from memobank.mcp.memory_server import build_server

    args.root = project_folder(args)
    memory = Memory(_folder(args), args.name, everywhere=args.everywhere)
    build_server(memory, args.log_level, args.lang).run()


@command(
    "sync",
    Option(
        "--auto", choices=("on", "off"), help="from now on, push the team's store after each write, or not"
    ),
    *COMMON,
)
def _sync(args: Namespace) -> int:
    if args.auto:
        set_automatic_pushes(Memory(_folder(args)).user_stores(), is_on=args.auto == "on")
    reply = _ask(args, sync_stores, is_explicit=args.auto != "off")

    lines = []
    for store in reply["stores"]:
        if store["synced"]:
            counts = f"pulled {plural(store['pulled'], 'commit')}, pushed {store['pushed']}"
            lines.append(f"✓ {store['scope']}: {counts}")
        else:
            lines.append(f"✗ {store['scope']}: {one_line(store['reason'])}")
    _print(reply, args, lines)

    # A store with no remote is not in the list, and is no failure.
    has_failed = reply["partial"] or not all(store["synced"] for store in reply["stores"])
    return EXIT_ERROR if has_failed else 0


@command(
    "export", Option("file", nargs="?", metavar="FILE", help="default: stdout"), _scope("both"), add_location
)
def _export(args: Namespace) -> None:
    from memobank.base.writing import Writer
    from memobank.cli.output_files import MEMORY_EXPORT
    from memobank.memory.export import export_entries

    reply = _ask(args, export_entries, args.scope)
    text = "".join(json.dumps(record) + "\n" for record in reply["records"])
    if args.file:
        Writer(registry_of(args).repositories).write_output(args.file, text.encode(), MEMORY_EXPORT)
    else:
        print(text, end="")


@command(
    "import",
    Option("file", metavar="FILE", help="JSON Lines, as `export` writes"),
    _scope("personal entries stay personal"),
    *COMMON,
)
def _import(args: Namespace) -> None:
    from memobank.memory.export import import_entries

    reply = _ask(args, import_entries, args.file, args.scope)
    _print(reply, args, [f"Imported {reply['imported']:,}; {reply['skipped']:,} were there already."])


# Saving and changing entries.


@command(
    "save",
    Option("words", nargs="*", metavar="TITLE [BODY]", help="a body of - is read from stdin"),
    Option("--kind", default="note", help="note, decision, solution, gotcha, pattern, handoff or fact"),
    Option("--title", default="", help="instead of TITLE"),
    Option("--body", default="", help="instead of BODY"),
    Option("--tag", action="append", default=[], help="repeatable"),
    Option("--file", action="append", default=[], help="a FILE, FILE#name, FILE:LINE or glob; repeatable"),
    Option("--topic", default="", help="the file for a fact; for other kinds, a tag"),
    Option("--everywhere", action="store_true", help="for all projects"),
    Option("--supersedes", default="", metavar="ID", help="the entry that it replaces"),
    _scope(),
    *COMMON,
)
def _save(args: Namespace) -> None:
    title, body = _title_and_body(args)
    draft = EntryDraft(
        kind=args.kind,
        title=title,
        body=_text_or_stdin(body),
        tags=args.tag,
        files=[_typed_path(path, args) for path in args.file],
        scope=args.scope,
        topic=args.topic,
        everywhere=args.everywhere,
        supersedes=args.supersedes,
    )
    _print_saved(_ask(args, save, draft), args)


def _title_and_body(args: Namespace) -> tuple[str, str]:
    """Each may come as an option or as an argument: `save --title T BODY` and `save T --body B` both work."""
    texts = list(args.words)
    if args.title:
        texts.insert(0, args.title)
    if args.body:
        texts.append(args.body)
    if len(texts) > 2:
        raise MemobankError("give a title and a body, each in quotes; the kind goes in --kind")

    title = texts[0] if texts else ""
    body = texts[1] if len(texts) == 2 else ""
    return title, body


@command("digest", Option("commit_range", metavar="BASE..HEAD"), _scope(), *COMMON)
def _digest(args: Namespace) -> None:
    _print_saved(_ask(args, save_digest, args.commit_range, args.scope), args)


@command(
    "edit",
    ID,
    Option("--title", default=""),
    Option("--body", default="", help="- reads it from stdin"),
    Option("--tag", action="append", help="replaces the tags; repeatable, and '' leaves none"),
    Option("--file", action="append", help="replaces the files; repeatable, and '' leaves none"),
    STATUS,
    Option("--scope", default="", help="move it to the personal or the team's store"),
    *COMMON,
)
def _edit(args: Namespace) -> None:
    reply = _ask(
        args,
        update,
        args.id,
        status=args.status,
        title=args.title,
        body=_text_or_stdin(args.body),
        tags=args.tag,
        files=None if args.file is None else [_typed_path(path, args) for path in args.file if path],
        scope=args.scope,
    )
    _print_updated(reply, args)


@command("verify", ID, *COMMON)
def _verify(args: Namespace) -> None:
    _print_updated(_ask(args, update, args.id, status=VERIFIED), args)


@command(
    "retire",
    ID,
    Option("--superseded-by", default="", metavar="ID", help="the entry that replaces it"),
    *COMMON,
)
def _retire(args: Namespace) -> None:
    status = SUPERSEDED if args.superseded_by else STALE
    _print_updated(_ask(args, update, args.id, status=status, superseded_by=args.superseded_by), args)


@command("delete", ID, *COMMON)
def _delete(args: Namespace) -> None:
    reply = _ask(args, delete, args.id)
    _print(reply, args, [f"Deleted {one_line(reply['id'])}. The store's git history still holds it."])


@command(
    "prune",
    Option(
        "--days",
        type=int,
        default=PRUNE_AFTER_DAYS,
        metavar="N",
        help=f"untouched for this long (default {PRUNE_AFTER_DAYS})",
    ),
    Option("--dry-run", action="store_true", help="say what would go, and delete nothing"),
    *COMMON,
)
def _prune(args: Namespace) -> None:
    reply = _ask(args, prune, args.days, dry_run=args.dry_run)
    lines = table((short_id(entry["id"]), entry["title"]) for entry in reply["entries"])
    counts = f"{plural(len(reply['entries']), 'entry', 'entries')} and {plural(reply['messages'], 'message')}"
    if args.dry_run:
        lines.append(f"Would delete {counts}.")
    else:
        lines.append(f"Deleted {counts}; git's history keeps them.")
    _print(reply, args, lines)


@command(
    "promote",
    ID,
    one_of(
        Option("--as", dest="spec_id", default="", metavar="SPEC_ID", help="default: from its title"),
        Option("--into", metavar="SPEC", help="add it to the Restrictions of this spec: an id or a path"),
    ),
    *COMMON,
)
def _promote(args: Namespace) -> None:
    from memobank.memory.promote import promote, promote_into

    here = paths.real(".")
    if args.into is None:
        reply = _ask(args, promote, project_of(args), args.id, args.spec_id, here)
    else:
        spec = paths.real(paths.ours(args.into)) if os.path.isfile(args.into) else args.into
        reply = _ask(args, promote_into, project_of(args), args.id, spec)
    reply["path"] = paths.relative(reply["path"], here)
    if reply["created"]:
        line = f"Created {one_line(reply['path'])}. Write its rules, then set `status: active`."
    elif reply["added"]:
        line = f"Added it to the Restrictions of {one_line(reply['path'])}. Word it as a rule, and commit."
    else:
        line = f"That entry already has a spec: {one_line(reply['path'])}"
    _print(reply, args, [line])


# Finding entries.


@command(
    "search",
    Option("query", nargs="*", metavar="QUERY", help="with none, the newest come first"),
    Option("--match", default="any", help="any or all of the words"),
    Option("--kind", default="", help="only this kind"),
    Option("--tag", action="append", default=[], help="only entries with this tag; repeatable"),
    STATUS,
    Option("--since", default="", metavar="DATE", help="only those created on or after it"),
    Option("--until", default="", metavar="DATE", help="only those created on or before it"),
    Option("--author", default="", help="only this author's"),
    Option("--file", default="", help="only entries about this file or folder"),
    Option("--project", default="", help="another project, or * for all"),
    Option("--changed-since", default="", metavar="REF", help="only those that a branch touches"),
    Option("--at", default="", metavar="REF", help="the store as of one of its commits, or a date"),
    limit(DEFAULT_LIMIT),
    _scope("both"),
    *COMMON,
)
def _search(args: Namespace) -> None:
    filters = SearchFilters(
        kind=args.kind,
        tags=args.tag,
        author=args.author,
        file=_typed_path(args.file, args),
        project=args.project,
        scope=args.scope,
        changed_since=args.changed_since,
        status=args.status,
        since=args.since,
        until=args.until,
    )
    reply = _ask(args, search, " ".join(args.query), filters, match=args.match, at=args.at, limit=args.limit)
    lines = list(_result_lines(reply["results"]))
    if "hint" in reply:
        lines.append(reply["hint"])
    _print(reply, args, lines)


@command("show", ID, Option("--history", action="store_true", help="also its earlier versions"), *COMMON)
def _show(args: Namespace) -> None:
    entry = _ask(args, get, args.id, history=args.history)
    _print(entry, args, _entry_lines(entry))


@command("why", Option("location", metavar="FILE[:LINE]"), *COMMON)
def _why(args: Namespace) -> None:
    file, _, line = args.location.rpartition(":")
    if file and re.fullmatch(LINE_NUMBER, line):
        reply = _ask(args, why, _typed_path(file, args), int(line))
    else:
        reply = _ask(args, why, _typed_path(args.location, args), None)
    _print(reply, args, [*map(_commit_line, reply["commits"]), "", *_result_lines(reply["results"])])


@command("duplicates", *COMMON)
def _duplicates(args: Namespace) -> None:
    reply = _ask(args, find_duplicates)
    lines = []
    for first, second in reply["pairs"]:
        lines += [_pointer_line(first), _pointer_line(second), ""]
    lines.append(f"{plural(len(reply['pairs']), 'pair')} of entries say much the same.")
    for first, second in reply.get("conflicts", []):
        lines += ["", "A conflict; retire the one that is wrong:", *map(_pointer_line, (first, second))]
    _print(reply, args, lines)


# The team.


@command(
    "status",
    Option("--task", help="set what you are doing"),
    Option("--progress", type=int, metavar="PERCENT", help="set how far you are"),
    Option("--blocker", action="append", help="set what is in your way; repeatable"),
    *COMMON,
)
def _status(args: Namespace) -> None:
    _ask(args, team_status, args.task, args.progress, args.blocker)
    reply = _ask(args, overview, pull=False)  # `team_status` has just pulled
    _print(reply, args, [*store_lines(reply["stores"]), *map(status_line, reply["members"])])


@command(
    "activity",
    Option("words", nargs="?", default="", metavar="WORDS", help="only the rows that have these"),
    Option("--author", default="", help="only what this member did"),
    Option("--action", default="", help="only this action, such as delete"),
    limit(ACTIVITY_SHOWN),
    *COMMON,
)
def _activity(args: Namespace) -> None:
    reply = _ask(args, team_activity, args.limit, ActivityFilters(args.words, args.author, args.action))
    rows = []
    for record in reply["activity"]:
        rows.append((record["ts"], record["user"], record["action"], description(record)))
        rows += [("", "", "", f"deleted: {entry['title']}") for entry in record.get("deleted", [])]
    _print(reply, args, [*table(rows), *(["There is more; raise --limit."] if reply["has_more"] else [])])


@command("profile", *(Option(f"--{key}", help=f"set your {key}") for key in PROFILE_KEYS), *COMMON)
def _profile(args: Namespace) -> None:
    changes = {key: value for key in PROFILE_KEYS if (value := getattr(args, key)) is not None}
    reply = _ask(args, update_profile, changes)
    columns = ("user", "name", "email", *PROFILE_KEYS)
    _print(reply, args, table([profile.get(key, "") for key in columns] for profile in reply["profiles"]))


# What the commands share.


def _ask(
    args: Namespace, tool: Callable[Concatenate[Memory, P], R], /, *more: P.args, **named: P.kwargs
) -> R:
    """Call a function of memory with a progress line, and print its warnings."""
    with progress.shown():
        reply = tool(Memory(_folder(args)), *more, **named)
    if "warnings" in reply:
        warn(reply["warnings"])
    return reply


def _folder(args: Namespace) -> str:
    if args.registry:
        return registry_of(args).root
    return args.root or "."


def _typed_path(path: str, args: Namespace) -> str:
    """A relative path starts at the working directory, unless an option says where the project is."""
    if not path or args.root or args.registry:
        return path
    return paths.absolute(path)


def _text_or_stdin(text: str) -> str:
    return decode(sys.stdin.buffer.read()) if text == "-" else text


def _print(reply: MemoryReply, args: Namespace, lines: Iterable[str]) -> None:
    if args.json:
        say_json(reply)
    else:
        say(*lines)


def _print_saved(reply: SaveReply, args: Namespace) -> None:
    verb = "Saved" if reply["created"] else "Already there:"
    others = [f"  conflicts with: {_pointer_line(other)}" for other in reply.get("conflicts", [])]
    others += [f"  similar: {_pointer_line(other)}" for other in reply["similar"]]
    _print(reply, args, [f"{verb} {one_line(reply['id'])} ({reply['scope']})", *others])


def _print_updated(reply: UpdateReply, args: Namespace) -> None:
    _print(reply, args, [f"Updated {one_line(reply['id'])} ({reply['status']})"])


def store_lines(stores: Sequence[StoreSummary]) -> Iterator[str]:
    if not stores:
        yield "There is no store yet. A save makes a personal one; `memobank memory init` joins a team."
    for store in stores:
        entries = plural(store["entries"], "entry", "entries")
        if store["remote"]:
            remote = f"{store['unpushed']} unpushed to {store['remote']}"
        else:
            remote = "no remote"
        yield one_line(f"{store['scope']} store: {store['path']} ({entries}, {remote})")


def _result_lines(rows: Sequence[EntryRow]) -> Iterator[str]:
    if not rows:
        yield "No entry matches."
    for row in rows:
        yield _pointer_line(row)
        yield "    " + " · ".join(filter(None, [_labels_line(row), date_of(row["created"])]))
        if row["files"]:
            yield "    " + one_line(", ".join(row["files"]))
        if row["snippet"] and row["snippet"] != row["title"]:
            yield f"    {row['snippet']}"


def _entry_lines(entry: EntryReply) -> Iterator[str]:
    yield f"# {one_line(entry['title'])}"
    yield f"{_labels_line(entry)} · {date_of(entry['created'])} · {one_line(entry['id'])}"
    yield ""
    yield entry["body"]

    for name in entry["files"]:
        line = f"file: {name}"
        if name in entry["moved_files"]:
            line += f", now {entry['moved_files'][name]}"
        if name in entry["changed_files"]:
            line += " (changed)"
        yield one_line(line)
    for anchor in entry["anchors"]:
        yield f"anchor: {one_line(anchor)}"
    if entry["promoted_to"]:
        yield f"spec: {one_line(entry['promoted_to'])}"

    for version in entry.get("history", []):
        yield ""
        yield _commit_line(version)
        for field, lines in version.get("changes", {}).items():
            yield f"{field}:"
            yield from (f"  {line}" for line in lines)
        if "changes" not in version and version.get("body"):
            yield version["body"]


def _pointer_line(entry: EntryPointer) -> str:
    return one_line(f"{short_id(entry['id'])}  {entry['title']}")


def _labels_line(entry: EntryRow | EntryReply) -> str:
    labels = [entry["kind"]]
    if entry["author"]:
        labels.append(one_line(entry["author"]))
    if entry.get("edited_by"):
        labels.append(f"rewritten by {one_line(entry['edited_by'])}")
    labels.append(entry["status"])
    labels.append(f"confidence {entry['confidence']:.2f}")
    if entry["code_changed"]:
        labels.append("its code has changed")
    return " · ".join(labels)


def _commit_line(commit: CommitRecord) -> str:
    id = commit["commit"][:SHORT_COMMIT_ID]
    return one_line(f"{id} {date_of(commit['date'])} {commit['author']}: {commit['subject']}")
