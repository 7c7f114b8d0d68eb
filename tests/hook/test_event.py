"""Reading a client's payload. No repository is needed."""

import json
import os

import pytest
from hook_support import tool_call
from hypothesis import given
from hypothesis import strategies as st

from memobank.clients import load_client
from memobank.hook.event import read_event


def event_of(client, payload):
    return read_event(load_client(client).hooks, payload, {})


def file_names(client, payload):
    return [os.path.basename(path) for path in event_of(client, payload).files]


@pytest.mark.parametrize(
    ("client", "payload"),
    [
        ("claude-code", tool_call("NotebookEdit", {"notebook_path": "a b"})),
        ("claude-code", {"sessionId": "one", "toolName": "view", "toolArgs": json.dumps({"path": "a b"})}),
        ("codex", tool_call("apply_patch", "*** Add File: a b\r\n")),
        ("codex", tool_call("apply_patch", {"command": ["apply_patch", "*** Delete File: a b"]})),
        ("gemini", tool_call("read_file", {"absolute_path": "a b"})),
        ("vscode", tool_call("apply_patch", {"input": "*** Update File: a b"})),
        ("vscode", tool_call("editFiles", {"files": ["file:///project/a%20b"]})),
        ("vscode", tool_call("editFiles", {"filePath": "a b", "files": ["a b"]})),
    ],
)
def test_each_way_to_name_a_file(client, payload):
    assert file_names(client, payload) == ["a b"]


@pytest.mark.parametrize(
    ("client", "name"),
    [
        ("claude-code", "PostCompact"),
        ("cursor", "preCompact"),
        ("gemini", "PreCompress"),
        ("vscode", "PreCompact"),
    ],
)
def test_a_compaction_starts_afresh(client, name):
    assert event_of(client, {"hook_event_name": name}).starts_afresh


def test_cursor_names_a_conversation_by_its_own_key():
    first = event_of("cursor", {"conversation_id": "one", "session_id": "same"})
    second = event_of("cursor", {"conversation_id": "two", "session_id": "same"})
    assert first.conversation != second.conversation


@given(st.lists(st.text("ab:*", min_size=1), unique=True))
def test_a_patch_names_the_files_of_its_headers_and_not_of_its_content(names):
    lines = []
    for name in names:
        lines += [f"*** Update File: file{name}f", "+*** Add File: content"]
    event = event_of("codex", tool_call("apply_patch", {"command": "\n".join(lines)}))
    assert [os.path.basename(path) for path in event.files] == [f"file{name}f" for name in names]


def test_a_patch_header_with_only_spaces_names_no_file():
    patch = "*** Add File:" + " " * 1_000_000
    assert file_names("codex", tool_call("apply_patch", {"command": patch})) == []


OLD = "keep()\nold()"
NEW = "keep()\nnew()"
SNAKE_CASE = {"old_string": OLD, "new_string": NEW}
CAMEL_CASE = {"oldString": OLD, "newString": NEW}
PATCH = "*** Begin Patch\n*** Update File: a\n@@\n keep()\n+new()\n-old()\n*** End Patch"


@pytest.mark.parametrize(
    ("client", "payload"),
    [
        ("claude-code", tool_call("Edit", SNAKE_CASE)),
        ("claude-code", tool_call("MultiEdit", {"edits": [SNAKE_CASE, 3]})),
        ("claude-code", tool_call("replace_string_in_file", {"filePath": "a", **CAMEL_CASE})),
        ("codex", tool_call("apply_patch", {"command": PATCH})),
        ("codex", tool_call("apply_patch", {"command": ["apply_patch", PATCH]})),
        ("codex", tool_call("apply_patch", PATCH)),
        ("cursor", tool_call("Write", SNAKE_CASE)),
        ("gemini", tool_call("replace", SNAKE_CASE)),
        ("vscode", tool_call("apply_patch", {"input": PATCH})),
        ("vscode", tool_call("multi_replace_string_in_file", {"replacements": [CAMEL_CASE]})),
        ("vscode", {"toolName": "edit", "toolArgs": json.dumps({"old_str": OLD, "new_str": NEW})}),
    ],
)
def test_the_text_of_a_replacement_is_the_lines_that_differ(client, payload):
    assert event_of(client, payload).edit_text == "new()\nold()"


@pytest.mark.parametrize(
    ("client", "tool", "key"),
    [
        ("claude-code", "Write", "content"),
        ("claude-code", "NotebookEdit", "new_source"),
        ("cursor", "Write", "contents"),
        ("cursor", "edit_file", "code_edit"),
        ("gemini", "write_file", "content"),
        ("vscode", "create_file", "content"),
        ("vscode", "create", "file_text"),
        ("vscode", "insert_edit_into_file", "code"),
        ("vscode", "edit_notebook_file", "newCode"),
    ],
)
def test_the_text_of_a_write_is_all_of_it(client, tool, key):
    assert event_of(client, tool_call(tool, {key: NEW})).edit_text == NEW


def test_a_read_has_no_edit_text():
    assert event_of("claude-code", tool_call("Read", {"content": NEW})).edit_text == ""
