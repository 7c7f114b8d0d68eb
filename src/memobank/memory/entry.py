"""An entry: one thing that someone has learned. Its fields, its times, its place in a store, and its file.

Nothing here reads a file or runs git.
"""

import os
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.globs import Globs, compile_globs, split_anchor
from memobank.base.text import MAX_DOCUMENT_BYTES, decode
from memobank.base.tuples import NamedTuple
from memobank.documents.header import read_header, split

FACT = "fact"
HANDOFF = "handoff"
SUMMARY = "summary"
# An entry of these kinds is a file in its kind's folder. A fact is a line of a shared file.
FOLDER_OF_KIND = {
    "note": "notes",
    "decision": "decisions",
    "solution": "solutions",
    "gotcha": "gotchas",
    "pattern": "patterns",
    HANDOFF: "handoffs",
    SUMMARY: "summaries",
}
KIND_OF_FOLDER = {folder: kind for kind, folder in FOLDER_OF_KIND.items()}
KINDS = (*FOLDER_OF_KIND, FACT)

UNVERIFIED = "unverified"
VERIFIED = "verified"
STALE = "stale"
SUPERSEDED = "superseded"
STATUSES = (UNVERIFIED, VERIFIED, STALE, SUPERSEDED)

PERSONAL = "personal"
TEAM = "team"
SCOPES = (PERSONAL, TEAM)  # in the order in which their stores are locked

Moves = Mapping[str, str]  # the present name of each linked file or folder that has moved

TIMESTAMP_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
FIRST_FOUR_DIGIT_YEAR = 1000
SECONDS_A_DAY = 24 * 60 * 60

CORE_FILE = "MEMORY.md"  # the facts for every briefing, and the links to the topic files
RESERVED_FOLDERS = frozenset({*KIND_OF_FOLDER, "status", "profiles", "activity", "messages", "read"})
NOT_TOPIC_FILES = ("readme.md", "agents.md", "claude.md", "contributing.md", "changelog.md", "license.md")

SHORT_ID_CHARACTERS = 8
MAX_AUTHOR_CHARACTERS = 20  # in an id
MAX_NAME_CHARACTERS = 40
WINDOWS_DEVICE = r"(?i)con|prn|aux|nul|(com|lpt)\d"

# An entry's file as a dict: every key of its header, known to us or not, and its body under the key `BODY`.
Fields = dict[str, Any]
BODY = ""

# Brackets alone make no glob, since `app/[id]/page.tsx` is a common name for a file.
GLOB_SIGN = re.compile(r"[*?]|\{[^{},]*,")
GLOBS_KEPT = 1000

BLOB_ID = re.compile("[0-9a-f]{40,64}")
NEVER_WRAP = 1 << 20  # a line width


class Entry(NamedTuple):
    """One note, decision, fact or the like. Its times are timestamps, and are empty if unknown."""

    id: str
    kind: str
    title: str
    body: str
    author: str
    created: str
    updated: str
    scope: str  # which store holds it
    path: str  # of its file, from the top of that store
    status: str = UNVERIFIED
    tags: tuple[str, ...] = ()
    project: str = ""  # empty if it is for all projects
    project_owner: str = ""  # the account that holds the project's repository, if that is known
    branch: str = ""
    files: tuple[str, ...] = ()  # the files, folders and globs that it is about, from the project's top
    blobs: Mapping[str, str] = {}  # git's id of each of those files, when it was saved or verified
    commits: tuple[str, ...] = ()
    superseded_by: str = ""
    verified: str = ""
    anchors: tuple[str, ...] = ()  # such as `src/db.py#pool`; the file itself is among `files`
    edited_by: str = ""  # who last rewrote its text, unless that was its author
    promoted_to: str = ""  # the id of the spec that was started from it

    @property
    def last_confirmed(self) -> str:
        """When someone last said that it is true."""
        if self.verified:
            return self.verified
        if self.status == VERIFIED:  # by a tool that does not record the time
            return self.updated
        return self.created

    @property
    def is_retired(self) -> bool:
        return self.status in (STALE, SUPERSEDED)

    def as_unverified(self) -> "Entry":
        """Drop the verification, for an entry whose text has changed since."""
        return self._replace(status=UNVERIFIED if self.status == VERIFIED else self.status, verified="")

    def anchors_in(self, file: str) -> tuple[str, ...]:
        """The names in one of its files that it is about."""
        parts = map(split_anchor, self.anchors)
        return tuple(name for anchored_file, name in parts if name and anchored_file == file)

    def is_about(self, name: str, moves: Moves) -> bool:
        """Whether one of its links or globs names this path, a folder above it, or a file below it."""
        new_names = [moves[file] for file in self.files if file in moves]
        for file in (*self.files, *new_names):
            linked = file.rstrip("/")
            if name == "." or paths.is_within(name, linked) or paths.is_within(linked, name):
                return True
        for glob in self.globs:
            if glob_matches(glob, name) or any(paths.is_within(start, name) for start in glob_starts(glob)):
                return True
        return False

    @property
    def globs(self) -> list[str]:
        """The links that are globs. One that has a blob id is a real file, even if its name holds a `*`."""
        return [link for link in self.files if is_glob(link) and link not in self.blobs]


def is_glob(link: str) -> bool:
    return GLOB_SIGN.search(link) is not None


def glob_matches(glob: str, name: str) -> bool:
    return _compiled(glob).matches(f"/{name}")


def glob_starts(glob: str) -> list[str]:
    """The fixed paths that a glob starts with: `src` for `src/**/*.py`, and "" for `*.py`."""
    return [prefix.removeprefix("/") for prefix in _compiled(glob).prefixes()]


@lru_cache(GLOBS_KEPT)
def _compiled(glob: str) -> Globs:
    try:
        return compile_globs("", [glob])
    except MemobankError:  # it matches nothing, and a save warns of that
        return Globs()


def split_links(
    links: Iterable[str], whole_names: Collection[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """`db.py#pool` gives the file `db.py` and the anchor `db.py#pool`, unless it is in `whole_names`."""
    files = []
    anchors = []
    for link in links:
        file, name = (link, "") if link in whole_names else split_anchor(link)
        files.append(file)
        if name:
            anchors.append(link)
    return tuple(dict.fromkeys(files)), tuple(anchors)


def known_status(status: str) -> str:
    """Read a status that another tool or a person may have written."""
    return status if status in STATUSES else UNVERIFIED


# Timestamps. All are in UTC and in one form, so that they sort as text.


def now() -> str:
    return datetime.now(UTC).strftime(TIMESTAMP_FORMAT)


def parse_timestamp(text: str) -> str:
    """Turn an ISO date or time into a timestamp. Any other text gives an empty one."""
    try:
        moment = datetime.fromisoformat(text)
        if moment.year < FIRST_FOUR_DIGIT_YEAR:
            return ""
        if moment.tzinfo:
            moment = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return ""
    return moment.strftime(TIMESTAMP_FORMAT)


def date_of(timestamp: str) -> str:
    return timestamp[: len("2026-06-27")]


def days_since(timestamp: str) -> float:
    """The age in days. It is zero for a time that is unknown or in the future."""
    try:
        age = datetime.now(UTC) - datetime.fromisoformat(timestamp)
    except (ValueError, TypeError):
        return 0
    return max(age.total_seconds() / SECONDS_A_DAY, 0)


# Ids, and which file of a store holds what.


def new_id(author: str) -> str:
    """Make an id from the time, the author and random digits, such as `20260627T101500-ann-3fa2c491`.

    The first two digits of the last part are the fraction of the second, so one author's ids sort by time.
    """
    label = re.sub(r"[^a-z0-9]+", "-", author.lower())
    label = label[:MAX_AUTHOR_CHARACTERS].strip("-") or "member"
    moment = datetime.now(UTC)
    part_of_second = moment.microsecond * 256 // 1_000_000
    return f"{moment:%Y%m%dT%H%M%S}-{label}-{part_of_second:02x}{os.urandom(3).hex()}"


def short_id(id: str) -> str:
    """The end of an id, which is enough to name its entry."""
    return id[-SHORT_ID_CHARACTERS:]


def file_name_for(name: str) -> str:
    """Turn a name into one safe path segment, spelt as crewmemory spells it.

    `Ann Lee` becomes `Ann-Lee`. Any other change adds a checksum, so that two names never share a file.
    """
    name = unicodedata.normalize("NFC", name)
    slug = re.sub(r"[^\w-]+", "-", name).strip("-")
    slug = slug[:MAX_NAME_CHARACTERS]
    if slug and slug == name.replace(" ", "-") and not re.fullmatch(WINDOWS_DEVICE, slug):
        return slug
    return f"{slug}-{checksum(name)}".lstrip("-")


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def top_folder(path: str) -> str:
    return path.partition("/")[0]


def stem(path: str) -> str:
    """The name of a Markdown file, without its folder and its ending."""
    return paths.name(path)[: -len(".md")]


def entry_path(kind: str, id: str) -> str:
    return f"{FOLDER_OF_KIND[kind]}/{id}.md"


def is_entry_file(path: str) -> bool:
    """Whether this file of a store holds one entry."""
    if paths.extension(path) != "md" or paths.name(path).lower() == "readme.md":
        return False
    return top_folder(path) in KIND_OF_FOLDER


def is_fact_file(path: str) -> bool:
    """Whether this file of a store holds a list of facts."""
    if paths.extension(path) != "md" or paths.name(path).lower() in NOT_TOPIC_FILES:
        return False
    is_hidden = "/." in f"/{path}"
    return not is_hidden and top_folder(path).lower() not in RESERVED_FOLDERS


def topic_path(topic: str) -> str:
    """The file for the facts of a topic. Facts without a topic go into the core file."""
    topic = topic.strip().removesuffix(".md")
    if not topic or topic.upper() == "MEMORY":
        return CORE_FILE

    segments = topic.split("/")
    path = "/".join(file_name_for(segment) for segment in segments) + ".md"
    if not all(_is_plain(segment) for segment in segments) or not is_fact_file(path):
        raise MemobankError(
            f"{topic!r} cannot be a topic; use a plain name such as `database` or `people/design`"
        )
    return path


def _is_plain(segment: str) -> bool:
    if not segment or segment.startswith("."):
        return False
    return "\\" not in segment and ":" not in segment


# An entry's file: a YAML header and a Markdown body, in crewmemory's layout with blob ids added.


def read_entry(data: bytes, scope: str, path: str) -> Entry:
    fields = read_fields(data)
    title = _text(fields, "title")
    if not title:
        raise MemobankError("the header has no `title`; add one")

    created = parse_timestamp(_text(fields, "created"))
    updated = parse_timestamp(_text(fields, "updated"))
    blobs = _blobs(fields)
    # The first release stored anchors under `files` too.
    links = [link.replace("\\", "/").removeprefix("./") for link in _texts(fields, "files")]
    files, old_anchors = split_links(links, whole_names=blobs)
    entry = Entry(
        id=_text(fields, "id") or paths.printable(stem(path)),
        kind=KIND_OF_FOLDER[top_folder(path)],
        title=title,
        body=fields[BODY],
        author=_text(fields, "author"),
        created=created or updated,
        updated=updated or created,
        scope=scope,
        path=path,
        status=known_status(_text(fields, "status").lower()),
        tags=_texts(fields, "tags"),
        project=_text(fields, "project"),
        project_owner=_text(fields, "project_owner").casefold(),
        branch=_text(fields, "branch"),
        files=files,
        blobs=blobs,
        commits=_texts(fields, "commits"),
        superseded_by=_text(fields, "superseded_by"),
        verified=parse_timestamp(_text(fields, "verified")),
        anchors=tuple(dict.fromkeys(_texts(fields, "anchors") + old_anchors)),
        edited_by=_text(fields, "edited_by"),
        promoted_to=_text(fields, "promoted_to"),
    )
    if _was_rewritten_since_verified(entry, _text(fields, "verified_text")):
        return entry.as_unverified()
    return entry


def render_entry(entry: Entry, old_file: bytes | None = None) -> bytes:
    """Write an entry's file. The keys of `old_file` that we do not know are kept."""
    fields: Fields = {
        "id": entry.id,
        "type": entry.kind,
        "title": entry.title,
        "author": entry.author,
        "created": entry.created,
        "updated": entry.updated,
        "tags": list(entry.tags),
        "status": entry.status,
    }
    optional: Fields = {
        "project": entry.project,
        "project_owner": entry.project_owner,
        "branch": entry.branch,
        "files": list(entry.files),
        "commits": list(entry.commits),
        "superseded_by": entry.superseded_by,
        "verified": entry.verified,
        "blobs": dict(entry.blobs),
        "anchors": list(entry.anchors),
        "edited_by": entry.edited_by,
        "promoted_to": entry.promoted_to,
        "verified_text": _verified_text(entry),
    }
    fields |= {key: value for key, value in optional.items() if value}

    if old_file:
        for key, value in read_fields(old_file).items():
            if key not in fields and key not in optional:
                fields[key] = value

    fields[BODY] = entry.body
    return render_fields(fields)


def read_fields(data: bytes) -> Fields:
    if len(data) > MAX_DOCUMENT_BYTES:
        raise MemobankError("the file is over 2 MiB; shorten it")
    parts = split(decode(data))
    if parts.header is None:
        raise MemobankError("it has no header; start it with `id` and `title` between lines of `---`")

    header = read_header(parts)
    fields = dict(header.values)
    fields["tags"] = header.items("tags")
    fields[BODY] = parts.body.strip("\n").rstrip()
    return fields


def render_fields(fields: Fields) -> bytes:
    import yaml  # slow to import, and most calls only read

    values = dict(fields)
    body = values.pop(BODY, "")
    header = yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=NEVER_WRAP)
    return f"---\n{header}---\n\n{body}\n".encode(errors="replace")


def _verified_text(entry: Entry) -> str:
    """The header's `verified_text`: when the entry was verified, and a checksum of its words."""
    if not entry.verified:
        return ""
    words = " ".join(f"{entry.title} {entry.body}".split())
    return f"{entry.verified} {checksum(words)}"


def _was_rewritten_since_verified(entry: Entry, recorded: str) -> bool:
    """A merge, a person or an older release may change the text and leave the status `verified`.

    An older release may also verify it again without updating `recorded`. Then the two times differ, and
    we ignore the checksum.
    """
    return recorded.startswith(f"{entry.verified} ") and recorded != _verified_text(entry)


def _text(fields: Fields, key: str) -> str:
    value = fields.get(key)
    if value is None:
        return ""
    if isinstance(value, list | dict):
        raise MemobankError(f"`{key}` takes one value; remove the list or mapping")
    return str(value).strip()


def _texts(fields: Fields, key: str) -> tuple[str, ...]:
    """Read a list. A single value counts as a list of one."""
    items = fields.get(key)
    if not isinstance(items, list):
        items = [items]
    return tuple(str(item) for item in items if item is not None)


def _blobs(fields: Fields) -> dict[str, str]:
    written = fields.get("blobs")
    if not isinstance(written, dict):
        return {}
    return {name: str(blob) for name, blob in written.items() if BLOB_ID.fullmatch(str(blob))}
