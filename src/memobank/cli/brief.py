"""`memobank brief`"""

from argparse import ArgumentParser, Namespace

from memobank.cli.options import Command, add_json, add_location, from_here, project_of
from memobank.cli.output import count, say, say_json
from memobank.queries.brief import Brief, brief
from memobank.support import paths, progress
from memobank.support.text import count_tokens

WIDE_SHARE = 0.3
FEW_COMMITS = 20


def define_brief(parser: ArgumentParser) -> Command:
    parser.add_argument("globs", nargs="+", metavar="GLOB", help="the code to describe")
    parser.add_argument("--budget", type=int, default=4000, metavar="N", help="tokens of text (default 4000)")
    add_json(parser)
    add_location(parser)
    return _brief


def _brief(args: Namespace) -> None:
    project = project_of(args)
    root = project.island().root
    base = paths.real(here) if (here := from_here(".", args)) != "." else root
    globs = [paths.relative(glob, base) if paths.is_within(glob, root) else glob for glob in args.globs]
    with progress.shown():
        found = project.ask(lambda workspace: brief(workspace, base, globs))
    say_json(found) if args.json else say(_markdown(found, ", ".join(args.globs), args.budget))


def _markdown(found: Brief, title: str, budget: int) -> str:
    """The lists grow in turn, so that a long one cannot crowd the others out."""
    by_file: dict[tuple[bool, str], list[str]] = {}
    for declared in sorted(found["declarations"], key=lambda each: "." in each["name"]):  # members last
        by_file.setdefault(("." in declared["name"], declared["path"]), []).append(
            f"`{declared['name']}`:{declared['line']}"
        )
    lists = {
        "Documents that already govern it": [
            f"- {p['id']}: {p['title']} ({p['path']})" for p in found["documents"]
        ],
        "Files, most edited first": [f"- {f['path']} ({count(f['edits'], 'edit')})" for f in found["files"]],
        "Public declarations, with their lines": [
            f"- {path}: {', '.join(names[start : start + 8])}"
            for (_, path), names in by_file.items()
            for start in range(0, len(names), 8)
        ],
        "Fixes and reverts: each hints at a restriction": [
            f"- {f['commit']} {f['subject']}" for f in found["fixes"]
        ],
        "Changes together with": [
            f"- {c['path']} ({count(c['commits'], 'commit')})" for c in found["changed_with"]
        ],
    }
    width = f"{found['touching']} of the last {count(found['recent_commits'], 'commit')} touch it."
    if found["touching"] > WIDE_SHARE * max(found["recent_commits"], FEW_COMMITS):
        advice = "narrow the glob, or anchor it with FILE#name"
        width += (
            " That counts whole files."
            if "#" in title
            else f" A spec this wide will often be stale: {advice}."
        )
    head = [f"# Brief: {title}", "", width, *(f"Note: {note}." for note in found["notes"])]
    lists = {heading: rows for heading, rows in lists.items() if rows}
    room = budget - count_tokens(
        "\n".join([*head, *(f"\n## {name}\n\n- ... and 000,000 more" for name in lists)])
    )
    kept = dict.fromkeys(lists, 0)
    for place in range(max(map(len, lists.values()))):
        for heading, rows in lists.items():
            if kept[heading] == place < len(rows) and (cost := count_tokens(f"{rows[place]}\n")) <= room:
                kept[heading], room = place + 1, room - cost
    for heading, rows in lists.items() if room >= 0 else ():
        rest = len(rows) - kept[heading]
        head += ["", f"## {heading}", "", *rows[: kept[heading]], *[f"- ... and {rest:,} more"] * bool(rest)]
    return "\n".join([*head, *["The rest does not fit; raise --budget."] * (room < 0)])
