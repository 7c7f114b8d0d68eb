"""The rules for some files as one message, worded as facts and within the client's limit."""

from typing import NamedTuple

from memobank.checks.states import freshness
from memobank.clients.dialects import MAX_CHARS, Dialect
from memobank.corpus.workspace import Workspace
from memobank.hook.conversation import Conversation
from memobank.hook.event import Event
from memobank.model.document import Document
from memobank.rules.sections import Offer, governors_of, rules_of
from memobank.support import paths
from memobank.support.text import count_tokens

FRAME_CHARS = 1000  # for the opening and closing lines
STATE_WORDS = {
    "fresh": "fresh",
    "stale": "stale: its code has changed since it was last reviewed",
    "broken": "broken: it cites something that is gone",
    "expired": "expired",
    "unknown": "freshness unknown",
}
HEADING_CHARS = 140  # the longest state, and the word that a document was cut short


class Block(NamedTuple):
    """One document's part of the message."""

    document: Document
    path: str
    mark: str
    text: str


class Message(NamedTuple):
    files: list[str]
    blocks: list[Block]
    left_out: list[str]
    loaded_by_client: list[str]  # marks
    faults: list[str]
    spare: int = 0  # characters

    def text(self, *, is_denial: bool = False) -> str:
        files = _listed(self.files, 150)
        parts = [block.text for block in self.blocks]
        if parts:
            parts.insert(0, f"The team's documents that govern {files} say the following.")
        if self.left_out:
            parts.append(
                f"Too long to show here, and governing {files}: {_listed(self.left_out, 300 + self.spare)}."
            )
        if self.faults:
            parts.append(f"Rules may be missing, since these cannot be read: {_listed(self.faults, 100)}.")
        if is_denial:
            parts.append("The edit was held back once so that these could be read. A retry goes through.")
        return paths.printable("\n\n".join(parts))


def compose_message(workspace: Workspace, event: Event, files: list[str], told: Conversation) -> Message:
    catalog, shown = workspace.catalog, workspace.island.shown
    faults = [shown(fault.path) for fault in catalog.faults if not told.has(f"fault {shown(fault.path)}")]
    message = Message([shown(path) for path in files], [], [], [], list(dict.fromkeys(faults)))
    whole = room = MAX_CHARS - FRAME_CHARS
    for document in governors_of(catalog, files):
        sections = [_section_text(offer) for offer in rules_of(catalog, [document])]
        # Rules that change during a conversation are news again.
        mark = f"{document.path} {sections}"
        if not sections or told.has(mark):
            continue
        if not event.is_edit and _is_own_format(document, catalog.names(document), event.dialect):
            message.loaded_by_client.append(mark)
            continue
        path = shown(document.path)
        cost = _size(f"{document.title[:200]}{path}{path}", event.dialect) + HEADING_CHARS
        sizes = [_size(section, event.dialect) for section in sections]
        needed, nothing_fits = cost + sum(sizes), cost + min(sizes) > room
        if nothing_fits or (needed > room and (needed <= whole or message.blocks)):
            message.left_out.append(path)
            continue
        # A document that could never fit whole gives the sections that do, and its path.
        kept, room = [], room - cost
        for section, size in zip(sections, sizes, strict=True):
            if size <= room:
                kept.append(section)
                room -= size
        kept += [f"Its other sections are too long to show here; they are in {path}."] * (kept != sections)
        message.blocks.append(Block(document, path, mark, "\n\n".join(kept)))
    states = freshness(workspace, (block.document for block in message.blocks))
    return message._replace(
        spare=max(room, 0), blocks=[_headed(block, states[block.document.path]) for block in message.blocks]
    )


def _headed(block: Block, state: str) -> Block:
    label = ", ".join([block.path, *["a draft"] * (block.document.status == "draft"), STATE_WORDS[state]])
    return block._replace(text=f"# {block.document.title[:200]} ({label})\n\n{block.text}")


def _section_text(offer: Offer) -> str:
    document, section = offer
    return section.body if section.name == document.title else f"## {section.name}\n{section.body}"


def _is_own_format(document: Document, names: list[str], dialect: Dialect) -> bool:
    if dialect.own_source and document.source == dialect.own_source:
        return True
    return document.is_rule_file and dialect.own_file in map(paths.name, names)


def _size(text: str, dialect: Dialect) -> int:
    """In characters as JavaScript counts them, or the same share of a limit in tokens."""
    by_tokens = count_tokens(text) * MAX_CHARS // dialect.max_tokens if dialect.max_tokens else 0
    return max(len(text.encode("utf-16-le", errors="replace")) // 2, by_tokens) + 2


def _listed(names: list[str], limit: int) -> str:
    kept = 0
    while kept < len(names) and len(", ".join(names[: kept + 1])) <= limit:
        kept += 1
    return ", ".join([*names[:kept], *[f"{len(names) - kept} more"] * (kept < len(names))])
