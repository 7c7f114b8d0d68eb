"""The text of a glob: escapes, anchors, commas and braces. `globs.py` matches what comes out."""

import re

from memobank.support.errors import MemobankError

MAX_EXPANSIONS = 1000

ESCAPED_BRACKET = r"\\(?=[\[\]()])"
DECLARATION_NAME = r"[\w$]+(?:\.[\w$]+)*"
ENDING_IN_BRACES = r"(?<=\.)\{(\w+)\}"
MANY_STARS = r"\*{3,}"
STARS_THAT_START_A_NAME = r"(?<![^/])\*\*(?=[^/])"
STARS_INSIDE_A_NAME = r"(?<=[^/])\*\*"


def has_wildcard(segment: str) -> bool:
    return "*" in segment or "?" in segment or "[" in segment


def unescape(glob: str) -> str:
    """Drop a backslash that escapes a bracket. Any other one is a Windows folder separator."""
    if "\\" not in glob:
        return glob
    return re.sub(ESCAPED_BRACKET, "", glob).replace("\\", "/")


def split_anchor(glob: str) -> tuple[str, str]:
    """Split `auth.py#Token.check` into the file and the declaration, which is empty if there is none."""
    file, _, anchor = glob.rpartition("#")
    name = file.rpartition("/")[2].rpartition("#")[2]
    has_ending = "." in name[:-1]
    if has_ending and re.fullmatch(DECLARATION_NAME, anchor):
        return file, anchor
    return glob, ""


def split_commas(text: str) -> list[str]:
    """Split a list at its commas, but not at those inside braces."""
    if "," not in text:
        return [text]

    items = []
    depth = 0
    start = 0
    for position, character in enumerate(text):
        if character == "{":
            depth += 1
        elif character == "}" and depth:
            depth -= 1
        elif character == "," and not depth:
            items.append(text[start:position])
            start = position + 1
    items.append(text[start:])
    return items


def expand(glob: str) -> list[str]:
    """Rewrite a glob as alternatives that have no braces, and no `**` inside a name."""
    if not glob:
        return []

    finished = []
    pending = [glob]
    while pending:
        text = pending.pop()
        alternatives = _expand_first_braces(text)
        if not alternatives:
            text = _simplified(text)
            alternatives = _expand_first_inner_stars(text)
        if not alternatives:
            finished.append(text)
        pending.extend(reversed(alternatives))

        if len(finished) + len(pending) > MAX_EXPANSIONS:
            raise MemobankError(
                f"the glob {glob[:60]!r} expands to over {MAX_EXPANSIONS:,} patterns; use * for some braces"
            )
    return list(dict.fromkeys(finished))


def _expand_first_braces(text: str) -> list[str]:
    if "{" not in text or "," not in text:
        return []
    braces = _first_braces_with_comma(text)
    if braces is None:
        return []

    start, end = braces
    before = text[:start]
    after = text[end + 1 :]
    options = split_commas(text[start + 1 : end])
    # One option past the limit is enough for `expand` to refuse the glob.
    return [before + option.strip() + after for option in options[: MAX_EXPANSIONS + 1]]


def _first_braces_with_comma(text: str) -> tuple[int, int] | None:
    """Find the positions of the two braces. `{{cookiecutter.name}}` has no comma, and is a real name."""
    unclosed: list[int] = []
    with_comma = set()
    pairs = []
    for position, character in enumerate(text):
        if character == "{":
            unclosed.append(position)
        elif character == "," and unclosed:
            with_comma.add(unclosed[-1])
        elif character == "}" and unclosed:
            start = unclosed.pop()
            if start in with_comma:
                pairs.append((start, position))
            if pairs and not unclosed:
                break
    return min(pairs, default=None)


def _simplified(text: str) -> str:
    """Rewrite what has just one meaning: `*.{ts}` is `*.ts`, `***` is `**`, and `**.py` is `**/*.py`."""
    if ".{" in text:
        text = re.sub(ENDING_IN_BRACES, r"\1", text)
    if _has_stars_in_a_name(text):
        text = re.sub(MANY_STARS, "**", text)
        text = re.sub(STARS_THAT_START_A_NAME, "**/*", text)
    return text


def _expand_first_inner_stars(text: str) -> list[str]:
    """In `a**b`, the stars stay within one name or run across folders."""
    if not _has_stars_in_a_name(text):
        return []

    before, after = re.split(STARS_INSIDE_A_NAME, text, maxsplit=1)
    within_one_name = f"{before}*{after}"
    if not after or after.startswith("/"):
        return [within_one_name, f"{before}*/**{after}"]
    return [within_one_name, f"{before}*/**/*{after}"]


def _has_stars_in_a_name(text: str) -> bool:
    if "**" not in text:
        return False
    return any("**" in segment and segment != "**" for segment in text.split("/"))
