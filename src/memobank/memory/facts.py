"""Facts in the Agent Memory Repo form: one bullet each, in MEMORY.md or a topic file that it links to."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator

from memobank.corpus.markdown import fenced_blocks
from memobank.memory.entries import FACT, KIND_IN, STATUSES, Entry, file_name_for, merge_keys, timestamp_in
from memobank.support import paths
from memobank.support.errors import MemobankError

CORE = "MEMORY.md"
NEW_CORE = "# Memory\n\n## Index\n"
RESERVED = {*KIND_IN, "status", "profiles", "activity", "messages", "read"}
NOT_TOPICS = ("readme.md", "agents.md", "claude.md", "contributing.md", "changelog.md", "license.md")
BULLET = re.compile(r"[-*] +(\S.*)")
NOTES = re.compile(
    r"\s*\[((?:added|source|project|status|tags|superseded_by|verified|updated): "
    r"(?:[^\[\]]|\[\[.*?\]\])*)\]\s*$"
)
WRAPPED = re.compile(r"[ \t]+(?![-*+] |\d+\. |```|~~~)\S")  # a further line of the same bullet
INDEX = re.compile(r"(?im)^## +index[ \t\r]*$")

Notes = dict[str, str]  # what stands in a fact's brackets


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


def identified(fact: Entry) -> Entry:
    """A fact is known by where it is and what it says."""
    key = f"{fact.scope} {fact.name} {fact.project} {fact.title}".encode(errors="replace")
    return fact._replace(id=f"fact-{hashlib.sha256(key).hexdigest()[:12]}")


def read_facts(text: str, scope: str, name: str) -> list[Entry]:
    return list({fact.id: fact for _, _, fact in _bullets(text.split("\n"), scope, name)}.values())


def with_fact(text: str, fact: Entry) -> str:
    """At the end, or above the index."""
    end = "\r\n" if "\r\n" in text else "\n"
    text = text or (NEW_CORE if fact.name == CORE else f"# {paths.name(fact.name)[:-3]}\n")
    index = INDEX.search(text)
    above, below = (text[: index.start()], end + text[index.start() :]) if index else (text, "")
    above = above.rstrip()
    gap = end if BULLET.match(above.rpartition("\n")[2]) else end * 2 if above else ""
    text = f"{above}{gap}{_line(fact, {})}{end}{below}"
    if fact.id not in (found.id for found in read_facts(text, fact.scope, fact.name)):
        raise MemobankError(
            f"{fact.name} would hide this fact; close its last code block, or reword the fact"
        )
    return text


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
    """Only that fact's lines change. None deletes it."""
    lines = text.split("\n")
    for span, notes, fact in reversed(list(_bullets(lines, old.scope, old.name))):
        if fact.id == old.id:
            ending = "\r" * lines[span.start].endswith("\r")
            lines[span] = [_line(new, notes) + ending] if new else []
    return "\n".join(lines)


def merge_twins(lines: list[str], old: list[str]) -> list[str]:
    """Where two people changed the notes of one fact, one bullet has both. The later wins a clash."""
    before = {fact.id: notes for _, notes, fact in _bullets(old, "", "")}
    first: dict[str, tuple[slice, Notes]] = {}
    merged: list[str | None] = list(lines)
    for span, notes, fact in _bullets(lines, "", ""):
        if fact.id in first and span.stop - span.start == 1:
            place, other = first[fact.id]
            versions = sorted((other, notes), key=lambda each: each.get("updated", ""))
            both = merge_keys(before.get(fact.id, {}), *versions)
            merged[place.start], merged[span.start] = _rendered(fact.title, both), None
        elif span.stop - span.start == 1:
            first[fact.id] = span, notes
    return [line for line in merged if line is not None]


def _bullets(lines: list[str], scope: str, name: str) -> Iterator[tuple[slice, Notes, Entry]]:
    blocks = (
        fenced_blocks("\n".join(lines), 0) if any(line.startswith(("```", "~~~")) for line in lines) else ()
    )
    in_code = {first + n for _, code, first in blocks for n in range(code.count("\n"))}
    in_index = False
    for number, line in enumerate(lines):
        if number in in_code:
            continue
        in_index = bool(INDEX.match(line)) if line.startswith(("# ", "## ")) else in_index
        if not BULLET.match(line) or (in_index and "[[" in line):
            continue
        end = number + 1
        while end < len(lines) and WRAPPED.match(lines[end]):
            end += 1
        whole = " ".join(part.strip() for part in lines[number:end])[1:].strip()
        found = NOTES.search(whole)
        pairs = (note.partition(":") for note in re.split(r";\s*(?=\w+: )", found[1])) if found else ()
        notes = {key.strip(): value.strip() for key, _, value in pairs}
        if not re.fullmatch(r"(\[\[.*\]\])?", text := whole[: found.start()] if found else whole):
            yield slice(number, end), notes, _fact(text, notes, scope, name)


def _fact(text: str, written: Notes, scope: str, name: str) -> Entry:
    notes = defaultdict(str, {key: _unescaped(value) for key, value in written.items()})
    added = timestamp_in(notes["added"])
    fact = Entry(
        "", FACT, text, text, notes["source"], added, timestamp_in(notes["updated"]) or added, scope, name
    )
    return identified(
        fact._replace(
            status=notes["status"] if notes["status"] in STATUSES else STATUSES[0],
            tags=tuple(tag.strip() for tag in notes["tags"].split(",") if tag.strip()),
            project=notes["project"],
            superseded_by=notes["superseded_by"],
            verified=timestamp_in(notes["verified"]),
        )
    )


def _line(fact: Entry, old: Notes) -> str:
    own = {
        "added": fact.created[:10],
        "source": fact.author,
        "project": fact.project,
        "status": "" if fact.status == STATUSES[0] else fact.status,
        "tags": ", ".join(fact.tags),
        "superseded_by": fact.superseded_by,
        "verified": fact.verified[:10],
        "updated": fact.updated if fact.updated != fact.created else "",
    }
    changed = {key: value for key, value in own.items() if value != _unescaped(old.get(key, ""))}
    escaped = {
        key: re.sub(r"[\[\];\n]", lambda c: f"%{ord(c[0]):02X}", value) for key, value in changed.items()
    }
    return _rendered(fact.title, old | escaped)


def _unescaped(value: str) -> str:
    return re.sub("%(5B|5D|3B|0A)", lambda code: chr(int(code[1], 16)), value)


def _rendered(text: str, notes: Notes) -> str:
    written = "; ".join(f"{key}: {value}" for key, value in notes.items() if value)
    return f"- {text} [{written}]" if written else f"- {text}"
