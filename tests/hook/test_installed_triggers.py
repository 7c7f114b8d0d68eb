"""The hooks that `install` writes bring a reminder after an edit, in the clients that we cannot run.

`client_tests/test_reminders.py` shows that in the others.
"""

import json
import re

import pytest
from hook_support import send, tool_call

RULE = "take icons from the design system"
NEW_LINE = "import { Trash } from 'lucide-react'"
COMMAND = {"command": f'echo "{NEW_LINE}" >> Row.tsx'}
# Each client's file of hooks, and its events before and after a tool.
HOOKS = {
    "cursor": (".cursor/hooks.json", "preToolUse", "postToolUse"),
    "vscode": (".github/hooks/memobank.json", "PreToolUse", "PostToolUse"),
    "windsurf": (".devin/hooks.v1.json", "PreToolUse", "PostToolUse"),
}
CALLS = [
    ("cursor", "Write", {"file_path": "Row.tsx", "content": f"old\n{NEW_LINE}\n"}),
    ("cursor", "Shell", COMMAND),
    (
        "vscode",
        "replace_string_in_file",
        {"filePath": "Row.tsx", "oldString": "old", "newString": f"old\n{NEW_LINE}"},
    ),
    ("vscode", "run_in_terminal", COMMAND),
    ("windsurf", "edit", {"file_path": "Row.tsx", "old_string": "old", "new_string": f"old\n{NEW_LINE}"}),
    ("windsurf", "exec", COMMAND),
]


@pytest.mark.parametrize(("client", "tool", "arguments"), CALLS)
def test_an_edit_brings_its_reminder_in_a_project_with_no_checks(make, client, tool, arguments):
    project = make({"AGENTS.md": f"- Never import from `lucide-react`: {RULE}.\n", "Row.tsx": "old\n"})
    project.run("install", client, "--hooks")
    file, before, after = HOOKS[client]
    settings = json.loads(project.read(file))

    def reply_to(event):
        registrations = settings.get("hooks", settings)[event]
        assert any(re.fullmatch(each.get("matcher", ".*"), tool) for each in registrations)
        return json.dumps(send(project, client, tool_call(tool, arguments, event, tool_use_id="1")))

    assert RULE not in reply_to(before)
    project.write({"Row.tsx": f"old\n{NEW_LINE}\n"})
    reply = reply_to(after)
    assert RULE in reply
    assert "Row.tsx:2" in reply
