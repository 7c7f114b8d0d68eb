"""The text that a tool call puts into a file, or takes out of it."""

from collections.abc import Sequence

from memobank.clients.base import Hooks, JsonObject

EDIT_LIST_KEYS = ("edits", "replacements")  # for tools that make several edits in one call
PATCH_KEYS = ("command", "input", "patch", "patchText")
PATCH_FILE_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def edit_text(hooks: Hooks, arguments: JsonObject) -> str:
    """Give the lines that an edit changes. Removed lines count: taking a guard out can break a rule."""
    return "\n".join(line for _sign, line in _changed_lines(hooks, arguments))


def added_text(hooks: Hooks, arguments: JsonObject) -> str:
    return "\n".join(line for sign, line in _changed_lines(hooks, arguments) if sign == "+")


def _changed_lines(hooks: Hooks, arguments: JsonObject) -> list[tuple[str, str]]:
    """List the lines that an edit adds or removes, each with its sign."""
    if is_patch(arguments):
        return [(line[0], line[1:]) for line in patch_lines(arguments) if line.startswith(("+", "-"))]

    edits = [arguments]
    for key in EDIT_LIST_KEYS:
        listed = arguments.get(key)
        if isinstance(listed, list):
            edits += [edit for edit in listed if isinstance(edit, dict)]

    changed = []
    for edit in edits:
        old = _lines_under(hooks.old_text_keys, edit)
        new = _lines_under(hooks.new_text_keys, edit)
        # A replacement repeats the lines around it, to find its place.
        unchanged = set(old) & set(new)
        changed += [("+", line) for line in new if line not in unchanged]
        changed += [("-", line) for line in old if line not in unchanged]
    return changed


def patch_lines(arguments: JsonObject) -> list[str]:
    for key in PATCH_KEYS:
        patch = arguments.get(key)
        if isinstance(patch, list):  # the words of a command, of which the patch is one
            return "\n".join(map(str, patch)).split("\n")
        if patch:
            return str(patch).split("\n")
    return []


def is_patch(arguments: JsonObject) -> bool:
    """A patch is known by its text: it also comes through the shell, and under the name of an edit."""
    return any(line.startswith(PATCH_FILE_HEADERS) for line in patch_lines(arguments))


def patched_files(arguments: JsonObject) -> list[str]:
    files = []
    for line in patch_lines(arguments):
        if line.startswith(PATCH_FILE_HEADERS):
            _, _, path = line.partition(":")
            files.append(path.strip())
    return files


def _lines_under(keys: Sequence[str], edit: JsonObject) -> list[str]:
    lines = []
    for key in keys:
        text = edit.get(key)
        if isinstance(text, list):  # a notebook cell can come as a list of lines
            text = "\n".join(map(str, text))
        if isinstance(text, str):
            lines += text.splitlines()
    return lines
