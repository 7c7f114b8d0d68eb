"""Starting a draft document from a template: the team's own, or else ours.

A template has slots such as `{{id}}`. One without them was written to be copied by hand,
so we set the keys of its header and its heading instead.
"""

import json
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence

from memobank.base.dates import today
from memobank.base.errors import MemobankError, located
from memobank.base.globs import compile_globs
from memobank.base.package import shipped
from memobank.base.text import one_line, read_text
from memobank.base.tuples import NamedTuple
from memobank.documents.registry import KIND_FOLDERS, Registry, Slice
from memobank.project import Workspace

TEMPLATE_KINDS = ("spec", "state", "archive", "term")
TEMPLATE_FOLDER = "docs/_templates"
TEMPLATE_SLOT = re.compile(r"\{\{(\w+)\}\}")

MAX_ID_CHARACTERS = 60
CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")

WORDS_AFTER_A_LETTER = re.compile(r"[^\W\d][\w -]*")
YAML_KEYWORDS = ("null", "true", "false", "yes", "no", "on", "off")

# We set these keys in a template that has no slots. Its other keys stay as the team wrote them.
KEYS_TO_SET = ("id", "kind", "title", "subproject", "status", "last_reviewed", "applies_to", "date")

# Instructions may stand above the header, in comments.
HEADER = re.compile(r"(?P<above>(?>\s|<!--.*?-->)*+)---[ \t]*\n(?P<header>.*?)^---[ \t]*$\n?", re.S | re.M)
KEY = re.compile(r"""["']?(\w[^:"']*+)["']?[ \t]*:""")
FIRST_HEADING = re.compile(r"\A((?>\s|<!--.*?-->)*+)# ([^\n]*)", re.S)
PLACEHOLDER = re.compile(r"[<{\[]|\b(title|name|template)\b", re.I)


class NewDocument(NamedTuple):
    """A document that is not written yet."""

    path: str
    text: str


def draft(
    workspace: Workspace, owner: Slice, name: str, kind: str, globs: Sequence[str], title: str = ""
) -> NewDocument:
    """Fill a template in. The id is made from `name`, and so is the title if none is given."""
    if not owner.reachable:
        raise MemobankError(
            one_line(f"the slice {owner.name} is missing at {owner.root}; check it out first")
        )
    id = kebab_case(name)
    if not id:
        raise MemobankError(
            f"{name!r} has no letter or digit to make an id from; try one such as request-signing"
        )
    compile_globs(owner.root, globs)  # refuses a bad glob

    registry = workspace.registry
    folder = KIND_FOLDERS.get(kind, KIND_FOLDERS["spec"])
    path = f"{owner.root}/{folder}/{id}.md"
    taken_by = list(workspace.catalog.ids.get(id, []))
    if os.path.lexists(path):
        taken_by.append(path)
    if taken_by:
        shown = one_line(registry.shown(taken_by[0]))
        raise MemobankError(f"{shown} already has the id {id!r}; edit it, or choose another")

    title = " ".join(title.split()) or _title_from(name, id)
    values = {
        "id": _yaml_text(id),
        "title": _yaml_text(title),
        "heading": title,
        "subproject": _yaml_text(owner.name),
        "date": today(),
        "applies_to": json.dumps(list(globs), ensure_ascii=False),
    }
    return NewDocument(path, _text(kind, [owner.root, registry.root], values))


def template_names(kind: str) -> tuple[str, str]:
    """The names of a team's template. The first, memo-bank's, wins: the second may be `init`'s."""
    return f"{kind}-template.md", f"{kind}.md"


def default_owner(registry: Registry, working_folder: str) -> Slice:
    """The slice for a new document, if the user names none."""
    return registry.slice_of(working_folder) or registry.slice_of(registry.root) or registry.own_slices[0]


def kebab_case(name: str) -> str:
    """For example "requestSigning: v2" becomes "request-signing-v2"."""
    name = unicodedata.normalize("NFC", name)
    name = CAMEL_CASE_BOUNDARY.sub(" ", name)
    words = LETTERS_AND_DIGITS.findall(name.lower())
    return "-".join(words)[:MAX_ID_CHARACTERS].rstrip("-")


def fill_template(template: str, values: Mapping[str, str]) -> str:
    """Replace each `{{name}}` that has a value. Any other stays as it is."""
    return TEMPLATE_SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def _text(kind: str, roots: Sequence[str], values: Mapping[str, str]) -> str:
    """Fill in the team's own template from the first root that has one, or else ours."""
    ours = fill_template(shipped(f"templates/{kind}.md"), values)
    path = _own_template(kind, roots)
    template = read_text(path) if path else ""
    if not template:
        return ours
    if "{{id}}" in template:
        return fill_template(template, values)

    our_header, _, _ = ours.removeprefix("---\n").partition("\n---\n")
    try:
        return fill_plain_template(fill_template(template, values), f"{our_header}\n", values["heading"])
    except MemobankError as error:
        raise located(path, error) from None


def _own_template(kind: str, roots: Sequence[str]) -> str:
    for root in roots:
        for name in template_names(kind):
            path = f"{root}/{TEMPLATE_FOLDER}/{name}"
            if os.path.isfile(path):
                return path
    return ""


def _title_from(name: str, id: str) -> str:
    if " " in name.strip():
        words = " ".join(name.split())
    else:
        words = id.replace("-", " ")
    return words[0].upper() + words[1:]


def _yaml_text(text: str) -> str:
    """Write a text so that YAML reads it back as text, with quotes only if it needs them."""
    if WORDS_AFTER_A_LETTER.fullmatch(text) and text.lower() not in YAML_KEYWORDS:
        return text
    return json.dumps(text, ensure_ascii=False)


def fill_plain_template(template: str, our_header: str, title: str) -> str:
    """Fill in a template that has no slots. The values come from `our_header`, our own filled header."""
    found = HEADER.match(template)
    if found:
        header = _with_keys_set(found["header"], our_header)
        body = found["above"].lstrip() + template[found.end() :]
    elif template.startswith("---"):
        raise MemobankError("its header does not end; close it with a line `---`")
    else:
        header = our_header
        body = template
    return f"---\n{header}---\n{_with_heading(body, title)}"


def _with_keys_set(header: str, our_header: str) -> str:
    ours = {_key_of(line): line for line in our_header.splitlines()}
    unset = {key: line for key, line in ours.items() if key in KEYS_TO_SET}

    lines = []
    is_in_old_value = False
    for line in header.splitlines():
        key = _key_of(line)
        if key:
            is_in_old_value = key in unset
            lines.append(unset.pop(key, line))
        elif not is_in_old_value or line.startswith("#"):
            lines.append(line)
    return "".join(f"{line}\n" for line in [*lines, *unset.values()])


def _key_of(line: str) -> str:
    """Empty for a comment, and for a line that goes on with a value."""
    found = KEY.match(line)
    return found[1].rstrip() if found else ""


def _with_heading(body: str, title: str) -> str:
    heading = FIRST_HEADING.match(body)
    if not heading or not PLACEHOLDER.search(heading[2]):
        return body
    return f"{heading[1]}# {title}{body[heading.end() :]}"
