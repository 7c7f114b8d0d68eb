"""Sending events to the agent hook, as a client does."""

import json


def send(project, client, payload, *flags, **options):
    """The hook's reply, or an empty dictionary if it gives none."""
    payload = {"session_id": "one", "cwd": str(project.root), **payload}
    output = project.out("agent-hook", client, *flags, stdin=json.dumps(payload), **options)
    return json.loads(output or "{}")


def tool_call(tool, arguments, event="PreToolUse", **more):
    return {"hook_event_name": event, "tool_name": tool, "tool_input": arguments, **more}


def claude(project, tool, *flags, path="src/a.py", env=None, **more):
    """The inner part of the reply to one of Claude Code's file tools."""
    payload = tool_call(tool, {"file_path": str(project.root / path)}, **more)
    reply = send(project, "claude-code", payload, *flags, env=env)
    return reply.get("hookSpecificOutput", {})


def context(project, tool="Read", *flags, **options):
    """The text that Claude Code adds to the agent's context."""
    return claude(project, tool, *flags, **options).get("additionalContext", "")
