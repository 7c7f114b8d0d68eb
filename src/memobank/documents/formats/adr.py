"""Reading a decision record: the status that it states for itself, and reStructuredText as Markdown."""

import re

from memobank.documents import markdown

STATUS_OF_WORD = {
    "accepted": "active",
    "proposed": "draft",
    "draft": "draft",
    "deprecated": "deprecated",
    "rejected": "abandoned",
}

# We look for a status near the top of a record, above a heading such as "Context" or "Decision".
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

WORD_OF_COMMENTARY = r"(?i)(?<![a-z])(analysis|critique|debate|findings|research|review)s?(?![a-z])"
PARTS_OF_RECORD = (r"(?im)^[#*_ \d.]*+context\b", r"(?im)^[#*_ \d.]*+decision( outcome)?[*_: ]*$")

ADORNMENT = r"([=\-~^\"'`*+#:._])\1{2,}"
DIRECTIVE = r"(?P<indent> *)\.\. (?:(?P<name>[\w-]+):: *(?P<argument>.*)|.*)"
CODE_DIRECTIVES = ("code", "code-block", "sourcecode")
FIELD = r"^( *):([\w -]+):(?= )"
NUMBERED_ITEM = r"^( *)#\. "
LITERAL_LINK_OR_ROLE = (
    r"``(?P<literal>[^`]+)``"
    r"|(?::[\w:-]{1,30}:)?`(?P<text>[^`<]*)<(?P<target>[^`>]+)>`_{0,2}"
    r"|:[\w:-]{1,30}:`~?(?P<name>[^`]+)`"
    r"|`(?P<reference>[^`]+)`_{1,2}"
)


def is_about_a_record(path: str, text: str) -> bool:
    """Whether a page such as `ADR-012-review.md` is commentary. With a Context and a Decision, it is not."""
    folder_and_name = "/".join(path.split("/")[-2:])
    if not re.search(WORD_OF_COMMENTARY, folder_and_name):
        return False
    return not all(re.search(part, text) for part in PARTS_OF_RECORD)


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
    """Find the text of the status. A line or a table counts only at the top: later, it may be HTTP's."""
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


def to_markdown(text: str) -> str:
    """Rewrite the headings, code, links and notes of reStructuredText. Every line keeps its number."""
    lines = text.expandtabs().split("\n")
    count = len(lines)
    lines.append("")  # a fence may have to close after the last line
    heading_styles: list[tuple[str, bool]] = []

    number = 0
    while number < count:
        line = lines[number]
        directive = re.fullmatch(DIRECTIVE, line)
        if directive:
            number = _rewrite_directive(lines, number, directive)
        elif _is_adornment(lines[number + 1]) and line.strip() and not _is_adornment(line):
            _rewrite_heading(lines, number, heading_styles)
            number += 2
        elif line.rstrip().endswith("::") and not lines[number + 1].strip():
            lines[number] = _inline(line.rstrip()[:-1])
            number = _fence(lines, number + 1, _indent_of(line), "")
        else:
            lines[number] = _inline(line)
            number += 1
    return "\n".join(lines if lines[-1] else lines[:-1])


def _is_adornment(line: str) -> bool:
    return re.fullmatch(ADORNMENT, line.rstrip()) is not None


def _rewrite_heading(lines: list[str], number: int, styles: list[tuple[str, bool]]) -> None:
    """The order in which styles of underline first appear gives their levels."""
    has_overline = number > 0 and lines[number - 1].rstrip() == lines[number + 1].rstrip()
    style = (lines[number + 1][0], has_overline)
    if style not in styles:
        styles.append(style)

    level = min(styles.index(style) + 1, 6)
    lines[number] = f"{'#' * level} {_inline(lines[number].strip())}"
    lines[number + 1] = ""
    if has_overline:
        lines[number - 1] = ""


def _rewrite_directive(lines: list[str], number: int, directive: re.Match[str]) -> int:
    """Give the number of the line to go on with."""
    indent = len(directive["indent"])
    if directive["name"] in CODE_DIRECTIVES:
        lines[number] = ""
        return _fence(lines, number, indent, directive["argument"].strip())

    end = _end_of_block(lines, number + 1, indent)
    if directive["name"] is None:  # a comment, or the target of a link
        lines[number:end] = [""] * (end - number)
        return end

    label = directive["name"].capitalize()
    lines[number] = f"{directive['indent']}**{label}:** {_inline(directive['argument'])}".rstrip()
    margin = min((_indent_of(line) for line in lines[number + 1 : end] if line.strip()), default=indent)
    lines[number + 1 : end] = [line[margin - indent :] for line in lines[number + 1 : end]]
    return number + 1


def _fence(lines: list[str], opening: int, indent: int, language: str) -> int:
    """Put the block below the blank line `opening` in fences, if a blank line after it can hold one."""
    end = _end_of_block(lines, opening + 1, indent)
    if end == opening + 1 or lines[end].strip():
        return end
    lines[opening] = f"{' ' * indent}```{language}"
    lines[end] = f"{' ' * indent}```"
    return end + 1


def _end_of_block(lines: list[str], start: int, indent: int) -> int:
    """Find the line after the last one that is indented further than `indent`."""
    end = start
    for number in range(start, len(lines)):
        if not lines[number].strip():
            continue
        if _indent_of(lines[number]) <= indent:
            break
        end = number + 1
    return end


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _inline(line: str) -> str:
    line = re.sub(FIELD, r"\1- \2:", line)
    line = re.sub(NUMBERED_ITEM, r"\g<1>1. ", line)
    return re.sub(LITERAL_LINK_OR_ROLE, _span, line)


def _span(found: re.Match[str]) -> str:
    if found["target"]:
        return f"[{found['text'].strip() or found['target']}]({found['target']})"
    if found["reference"]:
        return found["reference"]
    return f"`{found['literal'] or found['name']}`"
