"""CodeRabbit's `reviews.path_instructions`. Each entry becomes a section that governs the entry's `path`."""

from typing import Any

from memobank.base import yaml_text
from memobank.base.errors import MemobankError
from memobank.base.text import MAX_DOCUMENT_BYTES, one_line
from memobank.documents import markdown
from memobank.documents.formats.base import Converted

TITLE = "# CodeRabbit's path instructions"


def convert(text: str) -> Converted:
    lines = [TITLE]
    parts = []
    for entry in _entries(yaml_text.parse_yaml(text, 1, MAX_DOCUMENT_BYTES)):
        fields = yaml_text.as_text(entry)
        glob = fields.get("path")
        instructions = fields.get("instructions") or ""
        if not isinstance(glob, str) or not isinstance(instructions, str):
            raise MemobankError("give this entry one `path`, and `instructions` as text", line=entry.line)
        if not instructions.strip():
            continue

        # Text in a block starts below its key, so the heading goes on the key's line.
        lines += [""] * (entry.lines["instructions"] - 1 - len(lines))
        lines.append(f"# For `{one_line(glob)}`")
        parts.append((len(lines), glob))
        lines += _with_closed_fence(instructions.rstrip()).split("\n")
    return Converted("\n".join(lines) if parts else "", parts)


def _entries(settings: Any) -> list[yaml_text.Table]:
    reviews = settings.get("reviews") if isinstance(settings, dict) else None
    entries = reviews.get("path_instructions") if isinstance(reviews, dict) else None
    if not yaml_text.as_text(entries):
        return []
    if not isinstance(entries, list) or not all(isinstance(entry, yaml_text.Table) for entry in entries):
        message = "`path_instructions` is not a list of entries; start each with `- path:`"
        raise MemobankError(message, line=reviews.lines["path_instructions"] if reviews else None)
    return entries


def _with_closed_fence(text: str) -> str:
    """A code block that is left open would swallow the entries after it."""
    blocks = markdown.parse(text).blocks if "```" in text or "~~~" in text else []
    return f"{text}\n{blocks[-1].fence}" if blocks and blocks[-1].is_open_fence else text
