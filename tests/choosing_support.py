"""Documents and their rules, made from text with no repository."""

from types import SimpleNamespace

from memobank.context.ranking import Source
from memobank.documents import markdown
from memobank.documents.document import OURS, Content, Document
from memobank.documents.rules.extract import extract_rules


def source(
    name, body, *, rule_file=False, status="active", title=None, description="", only_offered=False, **options
):
    """A document for the chooser. The options are those of `Source`."""
    document = Document(
        id=name,
        kind="spec",
        title=title or name,
        status=status,
        path=f"{name}.md",
        slice_name="top",
        subproject="top",
        blob="",
        source="cursor" if rule_file else OURS,
    )
    content = Content({"description": description}, {}, body, body_line=10)
    outline = markdown.outline(body, content.body_line, document.title)
    text = SimpleNamespace(document=document, content=lambda: content, outline=lambda: outline)
    return Source(document, extract_rules(text, only_offered), **options)


def filler(name, count):
    """Rules that are all different, and that match nothing."""
    return "".join(f"- Never call `{name}x{number}` while a request is open.\n" for number in range(count))
