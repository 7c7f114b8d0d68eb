"""A brief as Markdown, within a budget of tokens."""

from collections.abc import Sequence

from memobank.queries.brief import Brief, PublicName
from memobank.support.text import count_tokens, one_line, plural

WIDE_SHARE = 0.3  # code that more of the recent commits touch is too much for one spec
FEW_COMMITS = 20  # a shorter history is judged as if it had this many commits
NAMES_PER_LINE = 8
LONGEST_REST_LINE = "- ... and 000,000 more"

Lists = dict[str, list[str]]  # the lines under each heading


def brief_lines(brief: Brief, globs: Sequence[str], budget: int) -> list[str]:
    """Write a brief. Each list is cut to fit the budget, and says how much it leaves out."""
    lines = _introduction(brief, ", ".join(globs))
    lists = _lists(brief)

    frame = list(lines)
    for heading in lists:
        frame += ["", f"## {heading}", "", LONGEST_REST_LINE]
    room = budget - count_tokens("\n".join(frame))
    if room < 0:
        return [*lines, "The rest does not fit; raise --budget."]

    for heading, kept in _shorten(lists, room).items():
        lines += ["", f"## {heading}", "", *kept]
        rest = len(lists[heading]) - len(kept)
        if rest:
            lines.append(f"- ... and {rest:,} more")
    return lines


def _introduction(brief: Brief, title: str) -> list[str]:
    recent_commits = plural(brief["recent_commits"], "commit")
    activity = f"{brief['touching']} of the last {recent_commits} touch it."
    is_wide = brief["touching"] > WIDE_SHARE * max(brief["recent_commits"], FEW_COMMITS)
    has_anchor = "#" in title
    if is_wide and has_anchor:
        activity += " That counts whole files."
    elif is_wide:
        activity += " A spec this wide will often be stale: narrow the glob, or anchor it with FILE#name."

    lines = [f"# Brief: {title}", "", activity]
    for note in brief["notes"]:
        lines.append(f"Note: {note}.")
    return lines


def _lists(brief: Brief) -> Lists:
    """Write each list in full. An empty one is left out."""
    documents = []
    for document in brief["documents"]:
        documents.append(f"- {document['id']}: {document['title']} ({document['path']})")

    files = []
    for file in brief["files"]:
        edits = plural(file["edits"], "edit")
        files.append(f"- {file['path']} ({edits})")

    fixes = []
    for fix in brief["fixes"]:
        fixes.append(f"- {fix['commit']} {fix['subject']}")

    companions = []
    for companion in brief["changed_with"]:
        commits = plural(companion["commits"], "commit")
        companions.append(f"- {companion['path']} ({commits})")

    lists = {
        "Documents that already govern it": documents,
        "Files, most edited first": files,
        "Public declarations, with their lines": _declaration_lines(brief["declarations"]),
        "Fixes and reverts: each hints at a restriction": fixes,
        "Changes together with": companions,
    }
    return {heading: lines for heading, lines in lists.items() if lines}


def _declaration_lines(declarations: list[PublicName]) -> list[str]:
    """Members such as `Card.charge` come last, so a small budget drops them first."""
    top_level = [declared for declared in declarations if "." not in declared["name"]]
    members = [declared for declared in declarations if "." in declared["name"]]
    return _lines_by_file(top_level) + _lines_by_file(members)


def _lines_by_file(declarations: list[PublicName]) -> list[str]:
    names_by_file: dict[str, list[str]] = {}
    for declared in declarations:
        names = names_by_file.setdefault(declared["path"], [])
        names.append(f"`{declared['name']}`:{declared['line']}")

    lines = []
    for path, names in names_by_file.items():
        for start in range(0, len(names), NAMES_PER_LINE):
            some_names = ", ".join(names[start : start + NAMES_PER_LINE])
            lines.append(f"- {path}: {some_names}")
    return lines


def _shorten(lists: Lists, room: int) -> Lists:
    """Keep the first lines of each list. The lists take turns, so a long one cannot use up all the room."""
    kept: Lists = {heading: [] for heading in lists}
    growing = list(lists)
    while growing:
        for heading in list(growing):
            line = lists[heading][len(kept[heading])]
            cost = count_tokens(f"{one_line(line)}\n")
            fits = cost <= room
            if fits:
                kept[heading].append(line)
                room -= cost
            if not fits or len(kept[heading]) == len(lists[heading]):
                growing.remove(heading)
    return kept
