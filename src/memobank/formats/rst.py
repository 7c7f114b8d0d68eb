"""reStructuredText as Markdown: headings, code, links and notes. Every line keeps its number."""

import re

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


def to_markdown(text: str) -> str:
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
