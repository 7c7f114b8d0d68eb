"""A stand-in for a coding agent. It reads and edits files, and sends the hook its client's events."""

import difflib
import json
import shlex
from uuid import uuid4

from timing import MEMOBANK, run

CLIENTS = ("claude-code", "codex")


def lines_of(content):
    """Split bytes where git does, and keep each line's ending."""
    return [line.decode(errors="replace") for line in content.splitlines(keepends=True)]


class Agent:
    """One conversation. `read` and `edit` give what the hook told the model."""

    def __init__(self, root, client):
        self._root = root
        self._client = client
        self._session = str(uuid4())

    def read(self, file):
        if self._client == "codex":
            call = self._call("Bash", command=f"cat {shlex.quote(file)}")
        else:
            call = self._call("Read", file_path=str(self._root / file))
        return self._send("PreToolUse", call)

    def edit(self, file, start, end, replacement):
        """Replace the lines `[start:end]`. A file that does not exist is created."""
        path = self._root / file
        lines = lines_of(path.read_bytes()) if path.exists() else []
        if lines:
            call = self._update(file, *_with_context(lines, start, end, replacement))
        else:
            call = self._create(file, replacement)

        told_before = self._send("PreToolUse", call)
        lines[start:end] = replacement
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(lines).encode())
        told_after = self._send("PostToolUse", call | {"tool_response": {}})
        return f"{told_before}\n{told_after}".strip()

    def _update(self, file, old, new):
        if self._client == "codex":
            _, _, _, *hunk = difflib.unified_diff(old, new, n=len(old))  # drops the three lines of its header
            return self._patch(f"*** Update File: {file}", "@@", *hunk)
        path = str(self._root / file)
        return self._call("Edit", file_path=path, old_string="".join(old), new_string="".join(new))

    def _create(self, file, lines):
        if self._client == "codex":
            return self._patch(f"*** Add File: {file}", *(f"+{line}" for line in lines))
        return self._call("Write", file_path=str(self._root / file), content="".join(lines))

    def _patch(self, *lines):
        body = "".join(line.rstrip("\r\n") + "\n" for line in lines)
        return self._call("apply_patch", command=f"*** Begin Patch\n{body}*** End Patch")

    def _call(self, tool, **arguments):
        return {
            "session_id": self._session,
            "cwd": str(self._root),
            "tool_use_id": str(uuid4()),
            "tool_name": tool,
            "tool_input": arguments,
        }

    def _send(self, event_name, call):
        event = json.dumps(call | {"hook_event_name": event_name})
        reply = json.loads(run(self._root, MEMOBANK, "agent-hook", self._client, stdin=event) or "{}")
        return reply.get("reason", "") + reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def _with_context(lines, start, end, replacement):
    """Give the old and the new lines, with enough around them that the old ones occur only once."""
    text = "".join(lines)
    first, last = start, end
    while text.count("".join(lines[first:last])) > 1:
        first = max(first - 1, 0)
        last += 1
    return lines[first:last], lines[first:start] + replacement + lines[end:last]
