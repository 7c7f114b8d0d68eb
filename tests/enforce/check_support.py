"""Rules with checks, and reading what they find."""

import json
import textwrap

from hook_support import send, tool_call
from support import doc

SPEC = "docs/specs/pay.md"
RULE = "NEVER do that, for a reason."
CLOCK = {"id": "no-clock", "language": "python", "forbid": "datetime.now($$$)", "bad": "t = datetime.now()"}
FROZEN = {"id": "applied", "files": ["src/migrations/**"], "frozen": True}
CHANGELOG = {"id": "log", "files": ["src/api/**"], "changes_with": ["CHANGELOG.md"]}
NPM = {"id": "npm", "forbid_command": r"\bnpm (i|install)\b", "bad": "npm install"}

OLD = "def a():\n    return datetime.now()\n"
NEW = OLD + "\n\ndef b():\n    return datetime.now(UTC)\n"


def rule(check):
    """A rule with a check, which is a dictionary or the text of the block."""
    if isinstance(check, dict):
        check = "".join(f"{key}: {json.dumps(value)}\n" for key, value in check.items())
    return f"- {RULE}\n" + textwrap.indent(f"```yaml check\n{check}```\n", "  ")


def checked(*checks, globs=("src/**",), id="pay", **header):
    """A spec with these checks, as files for `Project.write`."""
    return doc(id, list(globs), "## Restrictions\n" + "".join(map(rule, checks)), **header)


def places(report):
    return sorted(f"{row['id']} {row['path']}:{row['line']}" for row in report["violations"])


def found(project, *args):
    return places(project.json("check", *args))


def staged(project, files):
    project.stage(files)
    return found(project, "--mode", "staged")


class Agent:
    """Sends Claude Code's events around what a tool does. Each method gives the text that the agent gets."""

    def __init__(self, project, *flags):
        self.project = project
        self.flags = flags

    def event(self, name, tool, arguments, **more):
        reply = send(self.project, "claude-code", tool_call(tool, arguments, name, **more), *self.flags)
        return reply.get("hookSpecificOutput", {})

    def denial(self, tool, **arguments):
        return self.event("PreToolUse", tool, arguments).get("permissionDecisionReason", "")

    def edit(self, path, text, **more):
        arguments = {"file_path": str(self.project.root / path)}
        assert "permissionDecision" not in self.event("PreToolUse", "Write", arguments, **more)
        self.project.write({path: text})
        return self.event("PostToolUse", "Write", arguments, **more).get("additionalContext", "")

    def shell(self, *steps, after="PostToolUse"):
        """Each step is the words of a git command, or files that a script writes."""
        command = " && ".join(f"git {step}" if isinstance(step, str) else "python a.py" for step in steps)
        self.event("PreToolUse", "Bash", {"command": command})
        for step in steps:
            if isinstance(step, str):
                self.project.git(step, code=None)
            else:
                self.project.write(step)
        return self.event(after, "Bash", {"command": command}).get("additionalContext", "")

    def stop(self, **more):
        name = "SubagentStop" if "agent_id" in more else "Stop"
        reply = send(self.project, "claude-code", {"hook_event_name": name, **more})
        feedback = reply.pop("hookSpecificOutput", {"hookEventName": name, "additionalContext": ""})
        assert (reply, feedback["hookEventName"]) == ({}, name)
        return feedback["additionalContext"]
