"""A conversation's summary, which the agent hook keeps as one personal entry.

It is built turn by turn with no model. Its sections are the only state, and each turn adds to them.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from memobank.base.credentials import redact
from memobank.base.text import shortened
from memobank.base.tuples import NamedTuple
from memobank.documents.markdown import prose
from memobank.documents.rules.wording import sentences_of
from memobank.memory.edits import addition, commit_edits, replacement
from memobank.memory.entry import PERSONAL, SUMMARY, Entry, date_of, entry_path, now
from memobank.memory.inputs import MAX_TEXT_CHARACTERS
from memobank.memory.session import Memory
from memobank.memory.worktree import Worktree

ASKED = "## Asked"
DECIDED = "## Decided"
EDITED = "## Edited"
EARLIER = "## Earlier replies"
COMPACTION = "## Summary at the last compaction"
LAST = "## Last message"
HEADINGS = (ASKED, DECIDED, EDITED, EARLIER, COMPACTION, LAST)  # a briefing may cut the later ones
HEADING = re.compile(f"(?m)^({'|'.join(HEADINGS)})$")
MOST_ITEMS = {ASKED: 6, DECIDED: 12, EDITED: 30, EARLIER: 6}

LONGEST_ITEM = 240
# A shorter text is "Thanks!" or "go on". We count bytes, since Chinese says more in one character.
SHORTEST_USEFUL_BYTES = 24
SHORTEST_SECTION = 40
CUT_MARK = "…"
ID_DIGITS = 16

LINE_MARKER = re.compile(r"(?m)^[ \t]*+(?:[-*>]|#++|\d++\.)[ \t]++")
QUESTION_MARKS = ("?", "\uff1f")
DECISION_WORDS = re.compile(
    r"(?i)\b(?:decided|decision|agreed|chose|chosen|opted|settled on|ruled out|rejected|instead of"
    r"|rather than|(?:go|going|went|stick|sticking) with|switch(?:ed|ing) (?:\w+ ){0,3}to|from now on"
    r"|(?:we['\u2019]ll|we will|let['\u2019]s) (?:use|keep|drop))\b|决定|选择了|采用|改用|而不是"
)


class Turn(NamedTuple):
    """What has happened in a conversation since its summary was last kept."""

    prompts: Sequence[str] = ()
    edited_files: Sequence[str] = ()
    reply: str = ""
    compaction: str = ""


def keep_summary(memory: Memory, conversation: str, turn: Turn, length: int) -> None:
    """Add a turn to a conversation's summary, which may have `length` characters."""
    digest = hashlib.sha256(conversation.encode(errors="replace")).hexdigest()
    id = f"summary-{digest[:ID_DIGITS]}"

    with memory.session(pull=False, writes_to=PERSONAL) as session:
        existing = session.with_id(id)
        if not existing:
            entry = _new_summary(id, with_turn("", turn, length), session.user, memory.worktree)
            commit_edits(session, [addition(entry)], activity=None)
            return

        old = existing[0]
        body = with_turn(old.body, turn, length)
        if body != old.body:
            commit_edits(session, [replacement(old, old._replace(body=body))], activity=None)


def _new_summary(id: str, body: str, author: str, worktree: Worktree) -> Entry:
    created = now()
    return Entry(
        id=id,
        kind=SUMMARY,
        title=f"Conversation of {date_of(created)}",
        body=body,
        author=author,
        created=created,
        updated=created,
        scope=PERSONAL,
        path=entry_path(SUMMARY, id),
        project=worktree.name,
        project_owner=worktree.project.owner,
        branch=worktree.branch,
    )


def with_turn(body: str, turn: Turn, length: int) -> str:
    """Add a turn to a summary, and keep that within `length` characters."""
    sections = _read_sections(body)
    prompts = [_cleaned(prompt) for prompt in turn.prompts]
    reply = _cleaned(turn.reply)

    for prompt in prompts:
        if _is_substantial(prompt) or ASKED not in sections:
            _add_items(sections, ASKED, [prompt])
    for text in [*prompts, reply]:
        _add_items(sections, DECIDED, _decisions_in(text))
    _add_items(sections, EDITED, map(_cleaned, turn.edited_files))

    if reply:
        previous = sections.get(LAST, "")
        is_repeated = reply.startswith(previous.removesuffix(CUT_MARK))  # as when two hooks get one event
        # Earlier replies are kept, since DECISION_WORDS misses some decisions and most languages.
        if _is_substantial(previous) and not is_repeated and _item(previous) not in sections.get(DECIDED, ""):
            _add_items(sections, EARLIER, [previous])
        sections[LAST] = reply
    if turn.compaction:
        sections[COMPACTION] = _cleaned(turn.compaction)
    return _render(sections, length)


def _cleaned(text: str) -> str:
    """Redact credentials, since a hook cannot refuse them. Cut afterwards, or half a token could stay."""
    text = text[: 2 * MAX_TEXT_CHARACTERS].encode(errors="replace").decode()
    text = redact(text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n"))
    return HEADING.sub(r"#\1", text[:MAX_TEXT_CHARACTERS].strip())  # its headings must not pass for ours


def _is_substantial(text: str) -> bool:
    return len(text.encode()) >= SHORTEST_USEFUL_BYTES


def _decisions_in(text: str) -> Iterator[str]:
    if not DECISION_WORDS.search(text):  # most turns then need no Markdown parser
        return
    for line in LINE_MARKER.sub("", prose(text)).split("\n"):
        for sentence in sentences_of(line):
            if DECISION_WORDS.search(sentence) and not sentence.endswith(QUESTION_MARKS):
                yield sentence


def _item(text: str) -> str:
    return f"- {shortened(text, LONGEST_ITEM)}"


def _add_items(sections: dict[str, str], heading: str, texts: Iterable[str]) -> None:
    items = sections[heading].split("\n") if heading in sections else []
    items += [_item(text) for text in texts if text]
    items = list(dict.fromkeys(items))
    # Keep the first item, which says what the conversation is about, and the latest ones.
    del items[1 : max(len(items) - MOST_ITEMS[heading] + 1, 1)]
    if items:
        sections[heading] = "\n".join(items)


def _read_sections(body: str) -> dict[str, str]:
    _, *pieces = HEADING.split(body)  # a heading, its text, the next heading, and so on
    sections = {}
    for heading, text in zip(pieces[::2], pieces[1::2], strict=True):
        if text.strip():
            sections[heading] = text.strip()
    return sections


def _render(sections: Mapping[str, str], length: int) -> str:
    """Share the room equally. What a short section leaves goes to the longer ones."""
    headings = [heading for heading in HEADINGS if heading in sections]
    blocks = {}
    room = length
    # With too little room for all, the first sections get it.
    while len(headings) > 1 and sum(len(heading) + SHORTEST_SECTION for heading in headings) > length:
        headings.pop()
    for done, heading in enumerate(sorted(headings, key=lambda each: len(each + sections[each]))):
        share = room // (len(headings) - done)
        text = _cut(sections[heading], share - len(f"{heading}\n\n\n"), is_list=heading in MOST_ITEMS)
        if text:
            blocks[heading] = f"{heading}\n{text}"
            room -= len(f"{blocks[heading]}\n\n")
    return "\n\n".join(blocks[heading] for heading in headings if heading in blocks)


def _cut(text: str, room: int, *, is_list: bool) -> str:
    if is_list:
        items = text.split("\n")
        while len(items) > 1 and len("\n".join(items)) > room:
            del items[1]
        text = "\n".join(items)
    if len(text) <= room:
        return text
    return text[: room - len(CUT_MARK)] + CUT_MARK if room > len(CUT_MARK) else ""
