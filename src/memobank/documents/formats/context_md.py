"""`CONTEXT.md`: a glossary of the project's words, or of those of one folder. It governs nothing."""

import re

from memobank.documents import markdown
from memobank.documents.formats.base import Definition

# `**Order**: text`, `- **Order:** text` or `**Order** - text`. The text may also start on the next line.
BOLD_TERM = (
    r"(?:[-*+] +)?\*\*(?P<term>[^*|]{1,80}?)(?P<colon>:)?\*\*"
    r"(?: *\([^)]{1,80}\))?(?(colon)| *(?:[:\u2013\u2014-]|$)) *(?P<text>.*)"
)
WORDS_TO_AVOID = r"(?i)[-*+ ]*[_*]+(?:aliases to )?avoid[_*:]+ *(.*)"
TERM_COLUMNS = ("term", "concept", "word")
NOT_TEXT_OF_A_TERM = ("#", "|", "- ", "* ", ">")


def definitions(body: str) -> list[Definition]:
    lines = markdown.prose(body).split("\n")
    found = [*_in_paragraphs(lines), *_in_tables(lines)]
    return [definition for definition in found if definition.term and definition.text]


def _in_paragraphs(lines: list[str]) -> list[Definition]:
    found: list[Definition] = []
    goes_on = False
    for line in map(str.strip, lines):
        avoided = re.fullmatch(WORDS_TO_AVOID, line)
        entry = re.fullmatch(BOLD_TERM, line)
        if avoided and found:
            found[-1] = found[-1]._replace(aliases=_aliases(avoided[1]))
            goes_on = False
        elif entry:
            found.append(Definition(entry["term"].strip("` "), entry["text"]))
            goes_on = True
        elif goes_on and line and not line.startswith(NOT_TEXT_OF_A_TERM):
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {line}".lstrip())
        else:
            goes_on = False
    return found


def _in_tables(lines: list[str]) -> list[Definition]:
    found = []
    columns: list[str] = []
    for line in map(str.strip, lines):
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            columns = []
        elif not columns:
            columns = [cell.strip("*").lower() for cell in cells]
        elif columns[0] in TERM_COLUMNS and len(cells) > 1 and cells[0].strip(":- "):
            avoided = [cell for name, cell in zip(columns, cells, strict=False) if "avoid" in name]
            found.append(Definition(cells[0].strip("*` "), cells[1], _aliases(",".join(avoided))))
    return found


def _aliases(text: str) -> list[str]:
    """A word to avoid leads to the word to use. Remarks about it do not."""
    listed = re.split(r"\. | [\u2013\u2014-] ", re.sub(r"\([^()]*\)", "", text))[0]
    words = [word.strip('"`*_.\u2013\u2014\u201c\u201d- ') for word in re.split("[,;]", listed)]
    return [word for word in words if 0 < len(word.split()) <= 3]
