"""Architecture decision records. Each states its own status, in its header or in its text."""

import re

from memobank.formats.base import FileSet, RuleFormat
from memobank.model.header import Header

STATUS_HEADING_AND_TEXT = r"^[#*_ ]*status[*_: ]*\n(?:(?!#).*\n?){1,12}"
STATUS_LINE = r"^[>#*_\- \t]{0,9}status[*_ ]*[:=-].*"
STATUS_ROW_OR_COLUMN = r"^\|.*\bstatus\b.*(?:\n\|[ :]*-.*\n.*)?"
STATUS_IN_BODY = f"{STATUS_HEADING_AND_TEXT}|{STATUS_LINE}|{STATUS_ROW_OR_COLUMN}"

STRUCK_OUT = r"~~.*?~~"
PARTLY_SUPERSEDED = r"partial(ly)? super\w+"
SUPERSEDED_BY = r"super[sc]eded\W+by"

STATUS_OF_WORD = {
    "accepted": "active",
    "proposed": "draft",
    "draft": "draft",
    "deprecated": "deprecated",
    "rejected": "abandoned",
    "superseded": "superseded",
    "superceded": "superseded",
}


def _status(header: Header, body: str) -> str:
    """Take the first status that the record names, unless it goes on to say what superseded it."""
    stated = header.text("status") or _statement_in(body)
    stated = re.sub(f"{STRUCK_OUT}|{PARTLY_SUPERSEDED}", "", stated.lower())
    if re.search(SUPERSEDED_BY, stated):
        return "superseded"

    for word in re.findall(r"\w+", stated):
        if word in STATUS_OF_WORD:
            return STATUS_OF_WORD[word]
    return "active"


def _statement_in(body: str) -> str:
    statement = re.search(STATUS_IN_BODY, body, re.IGNORECASE | re.MULTILINE)
    return statement[0] if statement else ""


FORMAT = RuleFormat(
    name="adr",
    files=[FileSet("docs/**/{adr,adrs,decisions}/**/*.md", status=_status)],
    in_any_folder=False,
)
