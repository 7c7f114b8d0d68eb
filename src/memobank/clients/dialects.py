"""What differs between the clients that run our hook. A new client is one more row."""

from typing import Any, NamedTuple

MAX_CHARS = 9000


class Dialect(NamedTuple):
    context_event: str
    gate_event: str  # empty: it cannot deny
    own_source: str = ""  # the rule format that it loads by itself when it reads a file
    own_file: str = ""
    max_tokens: int = 0
    flat_context_key: str = ""
    flat_denial: bool = False
    denial_has_context: bool = False

    def context(self, event: str, text: str) -> dict[str, Any]:
        if self.flat_context_key:
            return {self.flat_context_key: text}
        return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}

    def denial(self, event: str, text: str) -> dict[str, Any]:
        if self.flat_denial:
            return {"decision": "deny", "reason": text}
        output = {"hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": text}
        return {
            "hookSpecificOutput": output | ({"additionalContext": text} if self.denial_has_context else {})
        }


DIALECTS = {
    "claude-code": Dialect("PreToolUse", "PreToolUse", "claude", "CLAUDE.md"),
    "codex": Dialect("PreToolUse", "PreToolUse", max_tokens=2500),
    "gemini": Dialect("AfterTool", "BeforeTool", own_file="GEMINI.md", flat_denial=True),
    "cursor": Dialect("postToolUse", "", "cursor", flat_context_key="additional_context"),
    "vscode": Dialect("PreToolUse", "PreToolUse", "copilot", denial_has_context=True),
}
# Other clients run the hooks of .claude/settings.json too. These keys of a payload give them away.
BORROWERS = {
    "cursor_version": "cursor",
    "sessionId": "vscode",
    "filePath": "vscode",
    "replacements": "vscode",
}
