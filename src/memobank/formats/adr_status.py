"""The status that a decision record states for itself. What it says of other records does not count."""

import re

from memobank.corpus import markdown

STATUS_OF_WORD = {
    "accepted": "active",
    "proposed": "draft",
    "draft": "draft",
    "deprecated": "deprecated",
    "rejected": "abandoned",
}

# The top of a record ends where it starts to argue.
LINES_AT_TOP = 30
FIRST_ARGUMENT = r"(?m)^#{2,6} \W*(\d\W*)?(context|background|problem|motivation|decision\W*$|options)"
STRUCK_OUT = r"~~.*?~~"

STATUS_SECTION = r"(?m)^[#*_ ]{0,12}status[*_: ]*\n(?:[=-]{3,}\n)?((?:(?!#).*\n?){1,12})"
STATUS_LINE = r"(?m)^[>#*_\- \t]{0,9}status[*_ ]*[:=-](.*)"
TABLE_RULE = r"\|[ :]*-"
TABLE_HEADER = rf"(?m)^\|.*\n(?={TABLE_RULE})"

END_OF_CLAUSE = r"[\n;,(\u2013\u2014]|\. | - "
# The words that may come before "superseded" when a record speaks of itself.
LEAD_IN = (
    r"this( \w+)? (adr|decision|document|proposal|record|rfc)|\d{4}-\d\d-\d\d|accepted|and|been|but|caution"
    r"|completely|deprecated|entirely|fully|has|important|is|it|later|note|now|on|since|status|this|update"
    r"|warning|was"
)
SUPERSEDED = rf"[\W_]*+(?:(?:{LEAD_IN})[\W_]++)*+super[sc]eded(?![a-z])[\W_]*+(?P<rest>.*)"
NAMES_SUCCESSOR = r"((on|in|since) )?[\W\d_]*+by(?![a-z])"
# As in "superseded by this record", "superseded in part", or an empty field of a template.
NOT_ITS_OWN_END = r"in part|part|by[\W_]*+($|(n/?a|no|none|nothing|null|tbd|this)(?![a-z]))"


def status_of(in_header: str, body: str) -> str:
    """Take the first status that the record names, unless it says that it is superseded."""
    body = _as_stated(body)
    top = _top_of(body)
    stated = _as_stated(in_header) or _statement(body, top)
    if _has_banner(top):
        return "superseded"

    clauses = re.split(END_OF_CLAUSE, stated)
    if any(_after_superseded(clause) is not None for clause in clauses):
        return "superseded"
    for word in re.findall(r"[a-z]+", stated):
        if word in STATUS_OF_WORD:
            return STATUS_OF_WORD[word]
    return "active"


def _as_stated(text: str) -> str:
    return re.sub(STRUCK_OUT, "", markdown.prose(text).lower())


def _top_of(body: str) -> str:
    top = "\n".join(body.lstrip("\n").split("\n")[:LINES_AT_TOP])
    return re.split(FIRST_ARGUMENT, top, maxsplit=1)[0]


def _statement(body: str, top: str) -> str:
    """Further down, a line or a table with "status" is about something else, such as an HTTP reply."""
    line = re.search(STATUS_LINE, top)
    if line and line[1].strip("*_ "):
        return line[1]
    cell = _status_cell(top)
    if cell:
        return cell
    section = re.search(STATUS_SECTION, body)
    return section[1] if section else ""


def _status_cell(top: str) -> str:
    """Read the cell beside the one named "status", or below it if that is one of several columns."""
    lines = [*top.split("\n"), "", ""]
    for number, line in enumerate(lines):
        names = [cell.strip("*_: ") for cell in line.split("|")]
        if not line.startswith("|") or "status" not in names:
            continue
        column = names.index("status")
        beside = " ".join(names[column + 1 : column + 2])
        is_header = re.match(TABLE_RULE, lines[number + 1])
        if not is_header or any(word in beside for word in (*STATUS_OF_WORD, "superseded by ")):
            return beside
        return " ".join(lines[number + 2].split("|")[column : column + 1])
    return ""


def _has_banner(top: str) -> bool:
    for line in re.sub(TABLE_HEADER, "", top).split("\n"):
        for sentence in line.split(". "):
            rest = _after_superseded(sentence)
            if rest is not None and re.match(NAMES_SUCCESSOR, rest):
                return True
    return False


def _after_superseded(clause: str) -> str | None:
    """If a clause says that this record is superseded, give what follows that word."""
    found = re.match(SUPERSEDED, clause)
    if found is None or re.match(NOT_ITS_OWN_END, found["rest"]):
        return None
    return found["rest"]
