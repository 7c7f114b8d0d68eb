"""Facts: entries of one line each, in the core file or in a topic file that it links to.

A fact is a bullet in the Agent Memory Repo form, with its attributes in brackets:

    - Deploys are on Tuesdays [added: 2026-06-27; source: Ann]

People edit these files by hand, so a change touches only the lines of its own fact.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence

from memobank.base.errors import MemobankError
from memobank.base.text import one_line
from memobank.base.tuples import NamedTuple
from memobank.documents.markdown import fenced_blocks
from memobank.memory.entry import (
    CORE_FILE,
    FACT,
    UNVERIFIED,
    Entry,
    date_of,
    known_status,
    parse_timestamp,
    stem,
)

Attributes = dict[str, str]  # the values are as written, so still escaped

FENCES = ("```", "~~~")
BULLET_START = re.compile(r"[-*] +\S")
# An indented line goes on with the bullet above, unless it starts a list or a code block.
CONTINUATION = re.compile(r"[ \t]+(?![-*+] |\d+\. |```|~~~)\S")
INDEX_HEADING = re.compile(r"(?im)^## +index[ \t\r]*$")

ATTRIBUTES_START = re.compile(r"\[(?:added|source|project|status|tags|superseded_by|verified|updated): ")
ATTRIBUTE_SEPARATOR = re.compile(r";\s*(?=\w+: )")
BRACKET = re.compile(r"[\[\]]")
NEEDS_ESCAPE = re.compile(r"[\[\];\n]")
ESCAPE = re.compile("%(5B|5D|3B|0A)")

EMPTY_CORE = "# Memory\n\n## Index\n"
SECTION_HEADING = re.compile(r"(?m)^#{1,2} ")
ID_DIGITS = 12


class Bullet(NamedTuple):
    text: str
    attributes: Attributes
    start: int  # the index of its first line
    end: int  # the index after its last line

    @property
    def identity(self) -> tuple[str, str]:
        """What makes two bullets of a file the same fact."""
        return unescape(self.attributes.get("project", "")), self.text


def read_bullets(lines: Sequence[str]) -> Iterator[Bullet]:
    """Find the top-level bullets that say something. Code blocks and the links of the index do not count."""
    code_lines = _code_lines(lines)
    in_index = False
    for start, line in enumerate(lines):
        if start in code_lines:
            continue
        if line.startswith(("# ", "## ")):
            in_index = bool(INDEX_HEADING.match(line))
        if not BULLET_START.match(line):
            continue
        if in_index and "[[" in line:
            continue

        bullet = _bullet_at(lines, start)
        if bullet.text and not is_only_a_link(bullet.text):
            yield bullet


def render_bullet(text: str, attributes: Attributes) -> str:
    """Write a bullet as one line. Empty attributes are left out."""
    written = [f"{key}: {value}" for key, value in attributes.items() if value]
    if not written:
        return f"- {text}"
    return f"- {text} [{'; '.join(written)}]"


def is_only_a_link(text: str) -> bool:
    return text.startswith("[[") and text.endswith("]]")


def escape(value: str) -> str:
    """Percent-encode the characters that would end an attribute's value."""
    return NEEDS_ESCAPE.sub(lambda found: f"%{ord(found[0]):02X}", value)


def unescape(value: str) -> str:
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)


def _code_lines(lines: Sequence[str]) -> set[int]:
    """The indexes of the lines inside code blocks."""
    indexes: set[int] = set()
    if any(line.startswith(FENCES) for line in lines):  # most files can do without the Markdown parser
        for _, code, first in fenced_blocks("\n".join(lines), 0):
            indexes.update(range(first, first + code.count("\n")))
    return indexes


def _bullet_at(lines: Sequence[str], start: int) -> Bullet:
    end = start + 1
    while end < len(lines) and CONTINUATION.match(lines[end]):
        end += 1
    joined = " ".join(line.strip() for line in lines[start:end])
    content = joined[1:].strip()  # without the `-` or `*`

    opening = _opening_bracket(content)
    if opening is None:
        return Bullet(content, {}, start, end)

    attributes = {}
    for attribute in ATTRIBUTE_SEPARATOR.split(content[opening + 1 : -1]):
        key, _, value = attribute.partition(":")
        attributes[key.strip()] = value.strip()
    return Bullet(content[:opening].rstrip(), attributes, start, end)


def _opening_bracket(content: str) -> int | None:
    """Find where the attributes start. They end the bullet, and may hold `[[wiki links]]`.

    A single regular expression would backtrack for a very long time on a bullet with many links.
    """
    if not content.endswith("]"):
        return None
    unclosed = content[:-1]
    last_bracket = max(unclosed.rfind("["), unclosed.rfind("]"))
    last_closes_link = unclosed[: last_bracket + 1].endswith("]]")

    for candidate in ATTRIBUTES_START.finditer(unclosed):
        next_bracket = BRACKET.search(unclosed, candidate.end())
        if next_bracket is None:
            return candidate.start()
        if last_closes_link and unclosed.startswith("[[", next_bracket.start()):
            return candidate.start()
    return None


# From bullets to entries, and back.


def fact_id(scope: str, path: str, project: str, text: str) -> str:
    """A fact has no stored id. It is known by where it is and what it says."""
    identity = f"{scope} {path} {project} {text}".encode(errors="replace")
    return f"fact-{hashlib.sha256(identity).hexdigest()[:ID_DIGITS]}"


def read_facts(text: str, scope: str, path: str) -> list[Entry]:
    """Read the facts of a file. If it says the same thing twice, the last bullet counts."""
    by_id = {}
    for bullet in read_bullets(text.split("\n")):
        fact = _as_fact(bullet, scope, path)
        by_id[fact.id] = fact
    return list(by_id.values())


def attributes_of(text: str, fact: Entry) -> Attributes:
    """The attributes in a fact's brackets, including those that we do not know."""
    attributes: Attributes = {}
    for bullet in read_bullets(text.split("\n")):
        if _as_fact(bullet, fact.scope, fact.path).id == fact.id:
            attributes = bullet.attributes
    return attributes


def add_facts(
    text: str, scope: str, path: str, facts: Sequence[Entry], kept: Mapping[str, Attributes]
) -> str:
    """Add bullets at the end of a file, or above its index. An empty file gets a heading first.

    `kept` has the attributes that a fact brings from another file, by its id.
    """
    line_end = _line_end(text)
    if not text:
        text = EMPTY_CORE if path == CORE_FILE else f"# {stem(path)}\n"

    index = INDEX_HEADING.search(text)
    if index:
        above = text[: index.start()]
        below = line_end + text[index.start() :]
    else:
        above = text
        below = ""

    bullets = "".join(_render_fact(fact, kept.get(fact.id, {})) + line_end for fact in facts)
    text = _ready_for_bullet(above, line_end) + bullets + below
    _require_readable(text, scope, path, facts)
    return text


def replace_facts(text: str, scope: str, path: str, replacements: Mapping[str, Entry | None]) -> str:
    """Rewrite the bullets of the facts that have these ids. None deletes a fact."""
    lines = text.split("\n")
    result = []
    copied_up_to = 0
    for bullet in read_bullets(lines):
        id = _as_fact(bullet, scope, path).id
        if id not in replacements:
            continue
        result += lines[copied_up_to : bullet.start]
        copied_up_to = bullet.end

        replacement = replacements[id]
        if replacement:
            line = _render_fact(replacement, bullet.attributes)
            if lines[bullet.start].endswith("\r"):
                line += "\r"
            result.append(line)
    result += lines[copied_up_to:]
    return "\n".join(result)


def link_topic(core: str, path: str) -> str:
    """Link a topic file from the index of the core file, unless the core file links it already."""
    link = f"[[{path.removesuffix('.md')}]]"
    if link in core:
        return core

    line_end = _line_end(core)
    core = core or EMPTY_CORE
    index = INDEX_HEADING.search(core)
    if not index:
        return line_end.join([core.rstrip(), "", "## Index", f"- {link}", ""])

    next_section = SECTION_HEADING.search(core, index.end())
    end_of_index = next_section.start() if next_section else len(core)
    above = core[:end_of_index].rstrip()
    below = core[len(above) :] or line_end
    return f"{above}{line_end}- {link}{below}"


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _ready_for_bullet(text: str, line_end: str) -> str:
    """End a text so that a bullet can follow: directly after a list, else after an empty line."""
    text = text.rstrip()
    if not text:
        return ""
    last_line = text.rpartition("\n")[2]
    if BULLET_START.match(last_line):
        return text + line_end
    return text + line_end + line_end


def _require_readable(text: str, scope: str, path: str, facts: Sequence[Entry]) -> None:
    readable_ids = {fact.id for fact in read_facts(text, scope, path)}
    if any(fact.id not in readable_ids for fact in facts):
        raise MemobankError(
            f"{one_line(path)} would hide this fact; close its last code block, or reword the fact"
        )


def _as_fact(bullet: Bullet, scope: str, path: str) -> Entry:
    def attribute(key: str) -> str:
        return unescape(bullet.attributes.get(key, ""))

    project = attribute("project")
    added = parse_timestamp(attribute("added"))
    tags = [tag.strip() for tag in attribute("tags").split(",")]
    return Entry(
        id=fact_id(scope, path, project, bullet.text),
        kind=FACT,
        title=bullet.text,
        body=bullet.text,
        author=attribute("source"),
        created=added,
        updated=parse_timestamp(attribute("updated")) or added,
        scope=scope,
        path=path,
        status=known_status(attribute("status")),
        tags=tuple(tag for tag in tags if tag),
        project=project,
        project_owner=attribute("project_owner").casefold(),
        superseded_by=attribute("superseded_by"),
        verified=parse_timestamp(attribute("verified")),
        edited_by=attribute("edited_by"),
        promoted_to=attribute("promoted_to"),
    )


def _render_fact(fact: Entry, old_attributes: Attributes) -> str:
    """Write a fact's bullet. Attributes that we do not know or did not change stay as they were written."""
    values = {
        "added": date_of(fact.created),
        "source": fact.author,
        "project": fact.project,
        "project_owner": fact.project_owner,
        "status": "" if fact.status == UNVERIFIED else fact.status,
        "tags": ", ".join(fact.tags),
        "superseded_by": fact.superseded_by,
        "verified": date_of(fact.verified),
        "updated": "" if fact.updated == fact.created else fact.updated,
        "edited_by": fact.edited_by,
        "promoted_to": fact.promoted_to,
    }
    attributes = dict(old_attributes)
    for key, value in values.items():
        if value != unescape(old_attributes.get(key, "")):
            attributes[key] = escape(value)
    return render_bullet(fact.title, attributes)
