"""Checking and cleaning what a user gives us to store. All such text passes through here."""

from collections.abc import Iterable

from memobank.base.credentials import find_credentials
from memobank.base.errors import MemobankError
from memobank.memory.entry import Entry
from memobank.memory.facts import fact_id, is_only_a_link

MAX_TEXT_CHARACTERS = 100_000
MAX_LINE_CHARACTERS = 500
# A list goes into a header, and the size of a header is limited.
MAX_LIST_ITEMS = 100
MAX_LIST_CHARACTERS = 10_000


def checked_text(text: str, what: str, *, required: bool = False) -> str:
    """Refuse a text that must not be stored, and clean any other. `what` names it in an error."""
    if len(text) > MAX_TEXT_CHARACTERS or "\0" in text:
        raise MemobankError(
            f"the {what} is over {MAX_TEXT_CHARACTERS:,} characters or holds NUL; shorten or clean it"
        )
    if required and not text.strip():
        raise MemobankError(f"the {what} is empty; give one")
    refuse_credentials(text, what)

    text = text.encode(errors="replace").decode()  # JSON can hold half of a surrogate pair
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.strip("\n").rstrip()


def checked_line(text: str, what: str, *, required: bool = False) -> str:
    """Check a short text, and join its lines."""
    line = single_spaced(checked_text(text, what, required=required))
    if len(line) > MAX_LINE_CHARACTERS:
        raise MemobankError(f"the {what} is over {MAX_LINE_CHARACTERS} characters; shorten it")
    refuse_credentials(line, what)  # joining may have put a value beside its name
    return line


def checked_list(items: Iterable[str], what: str) -> tuple[str, ...]:
    """Check each item as a line. Empty items and repeats are dropped."""
    lines = [checked_line(item, f"list of {what}") for item in items]
    kept = without_repeats(line for line in lines if line)
    if len(kept) > MAX_LIST_ITEMS or len("".join(kept)) > MAX_LIST_CHARACTERS:
        raise MemobankError(f"there are too many {what}; give at most {MAX_LIST_ITEMS} short ones")
    return kept


def checked_fact(entry: Entry) -> Entry:
    """Join an entry's title and body into the one line of a fact, and give it the id of that line."""
    title = single_spaced(entry.title)
    body = single_spaced(entry.body)
    if title in body:
        text = body
    elif body:
        text = f"{title}: {body}"
    else:
        text = title

    text = checked_line(text, "fact")
    if is_only_a_link(text):
        raise MemobankError("a fact cannot be only a link; say what is true")
    id = fact_id(entry.scope, entry.path, entry.project, text)
    return entry._replace(id=id, title=text, body=text)


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def without_repeats(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def refuse_credentials(text: str, what: str) -> None:
    for credential in find_credentials(text):
        line = text.count("\n", 0, credential.start) + 1
        raise MemobankError(
            f"the {what} was refused: line {line} looks like a credential ({credential.kind}),"
            " and git would keep it for ever; leave it out, and say where it is kept instead"
        )
