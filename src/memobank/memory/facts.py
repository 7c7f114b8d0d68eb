"""Facts in the Agent Memory Repo form: one bullet each, in MEMORY.md or a topic file that it links to."""

import hashlib
import re
from collections.abc import Iterator

from memobank import paths
from memobank.corpus.markdown import fenced_blocks
from memobank.errors import MemobankError
from memobank.memory.entries import FACT, KIND_IN, STATUSES, Entry, file_name_for, timestamp_in

CORE = "MEMORY.md"
NEW_CORE = "# Memory\n\n## Index\n"
RESERVED = {*KIND_IN, "status", "profiles", "activity", "messages", "read"}
NOT_TOPICS = ("readme.md", "agents.md", "claude.md", "contributing.md", "changelog.md", "license.md")
BULLET = re.compile(r"[-*] +(\S.*)")
NOTES = re.compile(
    r"\s*\[((?:added|source|project|status|tags|superseded_by|verified): (?:[^\[\]]|\[\[.*?\]\])*)\]\s*$"
)
INDEX = re.compile(r"(?im)^## +index[ \t\r]*$")


def is_fact_file(name: str) -> bool:
    is_elsewhere = name.partition("/")[0].lower() in RESERVED or f"/{name}".count("/.")
    return paths.extension(name) == "md" and not is_elsewhere and paths.name(name).lower() not in NOT_TOPICS


def topic_file(topic: str) -> str:
    if not (topic := topic.strip().removesuffix(".md")) or topic.upper() == "MEMORY":
        return CORE
    name = "/".join(file_name_for(segment) for segment in topic.split("/")) + ".md"
    if re.search(r"(^|/)(\.|/|$)|[\\:]", topic) or not is_fact_file(name):
        raise MemobankError(
            f"{topic!r} cannot be a topic; use a plain name such as `database` or `people/design`"
        )
    return name


def fact_id(name: str, text: str, project: str) -> str:
    return f"fact-{hashlib.sha256(f'{name} {project} {text}'.encode(errors='replace')).hexdigest()[:12]}"


def read_facts(text: str, scope: str, name: str) -> list[Entry]:
    return list({fact.id: fact for _, fact in _bullets(text.split("\n"), scope, name)}.values())


def with_fact(text: str, fact: Entry) -> str:
    """At the end of a topic file, or above the index."""
    end = "\r\n" if "\r\n" in text else "\n"
    text = text or (NEW_CORE if fact.name == CORE else f"# {paths.name(fact.name)[:-3]}\n")
    index = INDEX.search(text) if fact.name == CORE else None
    above, below = (text[: index.start()], end + text[index.start() :]) if index else (text, "")
    above = above.rstrip()
    gap = end if BULLET.match(above.rpartition("\n")[2]) else end * 2 if above else ""
    return f"{above}{gap}{_line(fact, {})}{end}{below}"


def with_link(core: str, name: str) -> str:
    link, end = f"[[{name[:-3]}]]", "\r\n" if "\r\n" in core else "\n"
    if link in core:
        return core
    core = core or NEW_CORE
    if not (index := INDEX.search(core)):
        return f"{core.rstrip()}{end * 2}## Index{end}- {link}{end}"
    following = re.compile(r"\s*^#{1,2} |\s*\Z", re.MULTILINE).search(core, index.end())
    at = following.start() if following else len(core)
    return f"{core[:at].rstrip()}{end}- {link}{core[len(core[:at].rstrip()) :] or end}"


def with_edit(text: str, old: Entry, new: Entry | None) -> str:
    """Only that fact's line changes. None deletes it."""
    lines = text.split("\n")
    for number, fact in reversed(list(_bullets(lines, old.scope, old.name))):
        if fact.id == old.id:
            ending = "\r" * lines[number].endswith("\r")
            lines[number : number + 1] = [_line(new, _notes(lines[number])) + ending] if new else []
    return "\n".join(lines)


def _bullets(lines: list[str], scope: str, name: str) -> Iterator[tuple[int, Entry]]:
    blocks = (
        fenced_blocks("\n".join(lines), 0) if any(line.startswith(("```", "~~~")) for line in lines) else ()
    )
    in_code = {first + n for _, code, first in blocks for n in range(code.count("\n"))}
    in_index = False
    for number, line in enumerate(lines):
        if number in in_code:
            continue
        in_index = bool(INDEX.match(line)) if line.startswith(("# ", "## ")) else in_index
        if not (bullet := BULLET.match(line)) or (in_index and "[[" in line):
            continue
        if not re.fullmatch(r"(\[\[.*\]\])?", text := NOTES.sub("", bullet[1]).strip()):
            notes = _notes(line)
            added, project = timestamp_in(notes.get("added", "")), notes.get("project", "")
            fact = Entry(
                *(
                    fact_id(name, text, project),
                    FACT,
                    text,
                    text,
                    notes.get("source", ""),
                    added,
                    added,
                    scope,
                    name,
                ),
                status=notes["status"] if notes.get("status") in STATUSES else STATUSES[0],
                tags=tuple(tag.strip() for tag in notes.get("tags", "").split(",") if tag.strip()),
                project=project,
                superseded_by=notes.get("superseded_by", ""),
                verified=timestamp_in(notes.get("verified", "")),
            )
            yield number, fact


def _notes(line: str) -> dict[str, str]:
    found = NOTES.search(line)
    pairs = (note.partition(":") for note in re.split(r";\s*(?=\w+: )", found[1])) if found else ()
    return {key.strip(): value.strip() for key, _, value in pairs}


def _line(fact: Entry, old_notes: dict[str, str]) -> str:
    own = {
        "added": fact.created[:10],
        "source": fact.author,
        "project": fact.project,
        "status": "" if fact.status == STATUSES[0] else fact.status,
        "tags": ", ".join(fact.tags),
        "superseded_by": fact.superseded_by,
        "verified": fact.verified[:10],
    }
    notes = old_notes | {k: re.sub(r"[\[\];\s]+", " ", v) for k, v in own.items() if v != old_notes.get(k)}
    written = "; ".join(f"{key}: {value}" for key, value in notes.items() if value)
    return f"- {fact.title} [{written}]" if written else f"- {fact.title}"
