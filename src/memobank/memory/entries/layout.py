"""The names in a store: ids, which file holds what, and safe file names."""

import os
import re
import unicodedata
import zlib
from datetime import UTC, datetime

from memobank.memory.entries.entry import FOLDER_OF_KIND, KIND_OF_FOLDER
from memobank.support import paths
from memobank.support.errors import MemobankError

CORE_FILE = "MEMORY.md"  # the facts for every briefing, and the links to the topic files
RESERVED_FOLDERS = frozenset({*KIND_OF_FOLDER, "status", "profiles", "activity", "messages", "read"})
NOT_TOPIC_FILES = ("readme.md", "agents.md", "claude.md", "contributing.md", "changelog.md", "license.md")

MAX_AUTHOR_CHARACTERS = 20  # in an id
MAX_NAME_CHARACTERS = 40
WINDOWS_DEVICE = r"(?i)con|prn|aux|nul|(com|lpt)\d"


def new_id(author: str) -> str:
    """Make an id from the time, the author and random digits. Titles play no part, so none can collide.

    One author's ids sort by time even within a second, which timestamps cannot do.
    """
    label = re.sub(r"[^a-z0-9]+", "-", author.lower())
    label = label[:MAX_AUTHOR_CHARACTERS].strip("-") or "member"
    moment = datetime.now(UTC)
    part_of_second = moment.microsecond * 256 // 1_000_000
    return f"{moment:%Y%m%dT%H%M%S}-{label}-{part_of_second:02x}{os.urandom(3).hex()}"


def file_name_for(name: str) -> str:
    """Turn a name into one safe path segment, spelt as crewmemory spells it.

    A name that loses more than its spaces gets a checksum, so that two names never share a file.
    """
    name = unicodedata.normalize("NFC", name)
    slug = re.sub(r"[^\w-]+", "-", name).strip("-")
    slug = slug[:MAX_NAME_CHARACTERS]
    if slug and slug == name.replace(" ", "-") and not re.fullmatch(WINDOWS_DEVICE, slug):
        return slug
    checksum = zlib.crc32(name.encode(errors="replace"))
    return f"{slug}-{checksum:08x}".lstrip("-")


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
