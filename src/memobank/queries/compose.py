"""The rules that matter for some files, a change, a question or tags, as one reply within a budget."""

from collections.abc import Sequence
from typing import TypeVar

from memobank.checks.drift.freshness import Freshness
from memobank.corpus.catalog import Catalog
from memobank.model.document import Document
from memobank.model.finding import State
from memobank.model.replies import (
    AlwaysOn,
    ContextQuery,
    ContextReply,
    ContextSection,
    OmittedSection,
    Related,
)
from memobank.model.rule import RuleSection
from memobank.project import Workspace
from memobank.queries.context_sources import ContextRequest, context_sources
from memobank.queries.missing_files import hint_about_files
from memobank.queries.replies import UNDOCUMENTED, short_slice_status, with_gaps
from memobank.rules.candidates import ALWAYS_ON, GOVERNING, Source
from memobank.rules.choose import Budget, Choice, Subject, choose
from memobank.rules.governing import content_of
from memobank.rules.packing import Excerpt
from memobank.support.errors import MemobankError, require_at_least
from memobank.support.text import count_tokens, tokens_of

Row = TypeVar("Row")

ALLOWANCE = 1.25  # the whole reply may pass the budget by a quarter
MOST_RELATED = 40
FEWEST_CANDIDATES = 20  # with nothing else to say, these are listed however small the budget is
FEW_ROWS = 3
SHARE_FOR_AN_EXTRA = 0.25  # of the room that the rules leave
LARGE_NUMBER = 99_999  # stands for a count that is not known yet


def compose_context(workspace: Workspace, request: ContextRequest, diff: str | None = None) -> ContextReply:
    """`diff` names a base, and adds the files and the lines that have changed since then."""
    if not (workspace.files or request.tags or request.question.strip() or diff is not None):
        raise MemobankError("there is nothing to compose for; give a path, a question or tags")
    require_at_least("budget_tokens", request.budget, 0)

    request = request._replace(files=workspace.files, hint=hint_about_files(workspace))
    if diff is not None:
        from memobank.queries.branch_work import work_since

        changed, added = work_since(workspace, diff)
        request = request._replace(files=[*request.files, *changed], change=f"{request.change}\n{added}")

    catalog = workspace.catalog
    sources = context_sources(request, catalog, workspace.cache)
    limit = int(request.budget * ALLOWANCE)

    reply = with_gaps(_assembled_reply(request), catalog)
    always_on = [_always_on(source.document) for source in sources if source.group == ALWAYS_ON]
    if always_on:
        reply["always_on"] = _as_many_as_fit(always_on, (limit - request.budget) // 2) or always_on[:1]

    choice = _choose(request, sources, catalog, frame=tokens_of(reply))
    if not choice.excerpts:
        reply = _reply_without_sections(request, sources, choice, reply)
        _add_extras(reply, request, catalog, limit)
        return reply

    documents = [excerpt.document for excerpt in choice.excerpts]
    states = Freshness(workspace).of(documents, request.files)
    reply["sections"] = [_section(each, states[each.document.path]) for each in choice.excerpts]
    reply["used_tokens"] = sum(section["tokens"] for section in reply["sections"])
    reply["omitted_total"] = len(choice.omitted)
    _add_extras(reply, request, catalog, limit)

    reply["related"] = _as_many_as_fit(_related(documents, catalog), limit - tokens_of(reply))
    omitted = [_omitted_section(document, section) for document, section in choice.omitted]
    reply["omitted_for_budget"] = _as_many_as_fit(omitted, limit - tokens_of(reply))
    if tokens_of(reply) > limit:  # the budget is too tiny to keep, so say what a larger one would bring
        reply["related"] = _related(documents, catalog)[:FEW_ROWS]
        reply["omitted_for_budget"] = omitted[:FEW_ROWS]
    return reply


class _ReplyCosts:
    """What things cost in a JSON reply, in tokens."""

    def of_text(self, text: str) -> int:
        return tokens_of(text)

    def of_document(self, document: Document) -> int:
        return 0  # every section names its document

    def of_section(self, document: Document, section: RuleSection) -> int:
        empty = _section(Excerpt(document, section, "", [], is_whole=False), "unknown")
        return tokens_of(empty) + 1  # for the digits of `tokens`


class _TextCosts(_ReplyCosts):
    """For a budget so small that only the rules' own text can count."""

    def of_text(self, text: str) -> int:
        return count_tokens(text)

    def of_section(self, document: Document, section: RuleSection) -> int:
        return 0


def _choose(request: ContextRequest, sources: list[Source], catalog: Catalog, frame: int) -> Choice:
    """`frame` is the size of the reply without its sections."""
    subject = Subject(
        request.change, request.question, lambda: content_of(request.files, catalog.island.root)
    )
    room = request.budget - frame
    with_allowance = int(request.budget * ALLOWANCE) - frame

    choice = choose(sources, subject, Budget(_ReplyCosts(), room, room_if_all_fits=with_allowance))
    if sum(count_tokens(excerpt.text) for excerpt in choice.excerpts) > request.budget:
        return choose(sources, subject, Budget(_ReplyCosts(), room, room_if_all_fits=room))
    if choice.omitted and not choice.excerpts:
        return _one_section(choose(sources, subject, Budget(_TextCosts(), request.budget, request.budget)))
    return choice


def _one_section(choice: Choice) -> Choice:
    """Keep only the best section. In a tiny budget, one rule is worth a reply that passes it."""
    dropped = [(excerpt.document, excerpt.section) for excerpt in choice.excerpts[1:]]
    return Choice(choice.excerpts[:1], dropped + choice.omitted)


def _assembled_reply(request: ContextRequest) -> ContextReply:
    reply = ContextReply(
        mode="assembled",
        sections=[],
        used_tokens=request.budget,
        budget_tokens=request.budget,
        related=[],
        omitted_for_budget=[],
        omitted_total=LARGE_NUMBER,
        partial=False,
    )
    if request.hint:
        reply["hint"] = request.hint
    return reply


def _add_extras(reply: ContextReply, request: ContextRequest, catalog: Catalog, limit: int) -> None:
    """Add the keys that serve programs more than agents. They never take the place of a rule."""
    room = (limit - tokens_of(reply)) * SHARE_FOR_AN_EXTRA
    files = [catalog.island.shown(path) for path in request.files]
    query = ContextQuery(question=request.question, paths=files, tags=list(request.tags))
    if tokens_of({"query": query}) <= room:
        reply["query"] = query

    status = short_slice_status(catalog, reply.get("sections", []))
    if tokens_of({"slice_status": status}) <= room:
        reply.setdefault("slice_status", status)


def _reply_without_sections(
    request: ContextRequest, sources: list[Source], choice: Choice, reply: ContextReply
) -> ContextReply:
    governing = [source.document for source in sources if source.group == GOVERNING]
    if choice.omitted:
        reason = f"No rule fits in {request.budget} tokens. Raise the budget."
    elif governing:
        reason = "The documents that govern this have no rules written in them yet."
    elif request.files:
        reason = UNDOCUMENTED
    else:
        reason = "No document matches. Try other words, or give a path."

    del reply["sections"], reply["used_tokens"], reply["related"]
    del reply["omitted_for_budget"], reply["omitted_total"]
    reply["mode"] = "id_list"
    reply["reason"] = reason

    documents = governing + [document for document, _ in choice.omitted]
    ids = list(dict.fromkeys(document.id for document in documents))
    fitting = _as_many_as_fit(ids, request.budget - tokens_of(reply))
    reply["candidates"] = ids[: max(len(fitting), FEWEST_CANDIDATES)]
    return reply


def _always_on(document: Document) -> AlwaysOn:
    return AlwaysOn(id=document.id, title=document.title)


def _section(excerpt: Excerpt, state: State) -> ContextSection:
    document = excerpt.document
    section = ContextSection(
        id=document.id,
        corpus=document.corpus,
        title=document.title,
        section=excerpt.section.name,
        body=excerpt.text,
        tokens=count_tokens(excerpt.text),
        freshness=state,
    )
    if not excerpt.is_whole:
        section["excerpt"] = True
    if document.status == "draft":
        section["status"] = "draft"
    return section


def _omitted_section(document: Document, section: RuleSection) -> OmittedSection:
    return OmittedSection(id=document.id, section=section.name, tokens=count_tokens(section.text))


def _as_many_as_fit(rows: Sequence[Row], tokens: int) -> list[Row]:
    kept = []
    for row in rows:
        tokens -= tokens_of([row])
        if tokens < 0:
            break
        kept.append(row)
    return kept


def _related(documents: list[Document], catalog: Catalog) -> list[Related]:
    """List the documents that these name, and that are not among them."""
    included = {document.id: document for document in documents}
    related: dict[str, Related] = {}
    for document in included.values():
        for handle in document.handles:
            if handle.id in included:
                continue
            named = catalog.with_id(handle.id)
            if named:
                related[handle.id] = Related(ref=f"{named[0].kind}:{handle.id}", title=named[0].title)
            else:
                related[handle.id] = Related(ref=handle.ref)
    return list(related.values())[:MOST_RELATED]
