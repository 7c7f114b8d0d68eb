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
        lines += [f"*** Update File: f{name}f", "+*** Add File: content"]
    event = event_of("codex", tool_call("apply_patch", {"command": "\n".join(lines)}))
    assert event.files == [os.path.join(".", f"f{name}f") for name in names]


def test_a_patch_header_with_only_spaces_names_no_file():
    patch = "*** Add File:" + " " * 1_000_000
    assert file_names("codex", tool_call("apply_patch", {"command": patch})) == []
