"""The piece of a text that best shows why a query found it."""

from memobank.search.words import Query

SNIPPET_CHARS = 200
LEAD_CHARS = 40
STEM_CHARS = 5


def snippet(text: str, query: Query | None = None) -> str:
    flat = " ".join(text.split())
    lower = flat.lower()
    stems = {
        part.replace(" ", "")[:STEM_CHARS] for word in (query.words if query else ()) for part in word.parts
    }
    starts = sorted(max(found - LEAD_CHARS, 0) for stem in stems if (found := lower.find(stem)) >= 0)
    start = max(
        starts, key=lambda at: sum(stem in lower[at : at + SNIPPET_CHARS] for stem in stems), default=0
    )
    start = max(min(start, len(flat) - SNIPPET_CHARS), 0)
    if start:
        start = flat.find(" ", start, start + LEAD_CHARS // 2) + 1 or start
    end = start + SNIPPET_CHARS
    if end < len(flat) and (space := flat.rfind(" ", end - LEAD_CHARS // 2, end)) > 0:
        end = space
    return "…" * bool(start) + flat[start:end] + "…" * (end < len(flat))
