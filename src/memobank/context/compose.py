"""The rules that matter for some files, a change, a question or tags, as one reply within a budget.

This module finds the documents to draw on, and builds the reply. `choose` picks the rules.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from memobank.base.errors import MemobankError, require_at_least
from memobank.base.findings import State
from memobank.base.replies import (
    AlwaysOn,
    ContextQuery,
    ContextReply,
    ContextSection,
    OmittedSection,
    Related,
)
from memobank.base.text import count_tokens, tokens_of
from memobank.base.tuples import NamedTuple
from memobank.context.choose import Budget, Choice, Excerpt, Subject, choose
from memobank.context.ranking import ALWAYS_ON, ANSWERING, GOVERNING, TAGGED, Source
from memobank.context.replies import (
    hint_about_files,
    short_slice_status,
    why_no_spec,
    with_gaps,
)
from memobank.context.search import best_current_documents
from memobank.context.text_index.ranking import Hit
from memobank.documents.catalog import Catalog
from memobank.documents.document import Document
from memobank.documents.rules.governing import (
    content_of,
    governing_documents,
    only_for,
    rules_for,
    rules_in,
    rules_of_every_section,
)
from memobank.documents.rules.rule import DocumentRules, RuleSection
from memobank.drift.judge import Freshness
from memobank.git.branches import merge_base
from memobank.git.change import BranchDiff
from memobank.git.checkouts import Checkout, Checkouts
from memobank.git.listing import added_lines, untracked_files
from memobank.git.snapshot import Snapshot
from memobank.project import Workspace
from memobank.scope import current_checkouts, require_git

Row = TypeVar("Row")

DOCUMENTS_PER_QUESTION = 6
SECTIONS_PER_DOCUMENT = 2
WEAKEST_SHARE = 0.3  # of the best score; anything weaker is noise

ALLOWANCE = 1.25  # the whole reply may exceed the budget by a quarter
MOST_RELATED = 40
FEWEST_CANDIDATES = 20  # a reply without rules lists this many ids, however small the budget is
FEW_ROWS = 3
SHARE_FOR_AN_EXTRA = 0.25  # of the room that the rules leave
LARGE_NUMBER = 99_999  # stands for a count that is not known yet

MOST_ADDED_CHARACTERS = 1024 * 1024  # of a diff


class ContextRequest(NamedTuple):
    question: str
    tags: Sequence[str]
    budget: int
    change: str
    files: Sequence[str] = ()  # `compose_context` fills these in, from the workspace and the diff


def compose_context(workspace: Workspace, request: ContextRequest, diff: str | None = None) -> ContextReply:
    """`diff` names a base, and adds the files and the lines that have changed since then."""
    if not (workspace.files or request.tags or request.question.strip() or diff is not None):
        raise MemobankError("there is nothing to compose for; give a path, a question or tags")
    require_at_least("budget_tokens", request.budget, 0)

    request = request._replace(files=workspace.files)
    if diff is not None:
        changed, added = _work_since(workspace, diff)
        request = request._replace(files=[*request.files, *changed], change=f"{request.change}\n{added}")

    catalog = workspace.catalog
    sources = _sources(workspace, request)
    if catalog.has_checks:
        from memobank.context.marks import Marks

        sources = list(map(Marks(workspace, request.files).in_source, sources))
    limit = int(request.budget * ALLOWANCE)

    reply = with_gaps(_empty_reply(request.budget, hint_about_files(workspace)), catalog)
    always_on = [_always_on(source.document) for source in sources if source.group == ALWAYS_ON]
    if always_on:
        reply["always_on"] = _as_many_as_fit(always_on, (limit - request.budget) // 2) or always_on[:1]

    choice = _choose(request, sources, catalog, frame=tokens_of(reply))
    if not choice.excerpts:
        reply = _reply_without_sections(workspace, request, sources, choice, reply)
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
    if tokens_of(reply) > limit:  # we are over the budget anyway, so say what a larger one would bring
        reply["related"] = _related(documents, catalog)[:FEW_ROWS]
        reply["omitted_for_budget"] = omitted[:FEW_ROWS]
    return reply


def _work_since(workspace: Workspace, base: str) -> tuple[list[str], str]:
    """Find the files that this branch has changed, committed or not, and the lines that it has added."""
    registry, checkouts, invocation = workspace.registry, workspace.checkouts, workspace.invocation
    require_git(registry, checkouts)
    branch = BranchDiff(checkouts, follows_pointers=False)
    for checkout in current_checkouts(registry, checkouts, invocation):
        branch.add(checkout, merge_base(checkout.repo, base or invocation.range_start))
    changed = {*branch.files, *Snapshot.of_disk(checkouts).pending_paths()}

    texts = []
    size = 0
    for text in _added_texts(checkouts, branch.bases):
        texts.append(text)
        size += len(text)
        if size > MOST_ADDED_CHARACTERS:
            break
    return [path for path in sorted(changed) if registry.slice_of(path)], "\n".join(texts)


def _added_texts(checkouts: Checkouts, bases: dict[Checkout, str]) -> Iterator[str]:
    for checkout in checkouts:
        since = bases.get(checkout, checkout.repo.head)
        if since:
            yield from added_lines(checkout.repo, since)
        yield content_of(untracked_files(checkout.repo), checkout.top)


def _sources(workspace: Workspace, request: ContextRequest) -> list[Source]:
    """List the documents that govern the files, that have the tags, or that answer the question."""
    catalog = workspace.catalog
    sources: dict[str, Source] = {}
    for document in governing_documents(catalog, request.files):
        rules = rules_for(request.files, document, catalog)
        if document.always:  # the client has most likely loaded it already
            sources[document.path] = Source(document, rules, "matching", group=ALWAYS_ON)
        else:
            sources[document.path] = Source(document, rules, "all", group=GOVERNING)

    for document in _tagged_documents(request.tags, catalog):
        if document.path not in sources:
            sources[document.path] = Source(document, rules_in(document, catalog), "all", group=TAGGED)

    for place, hit in enumerate(_good_hits(workspace, request.question)):
        document = catalog.document(hit.key)
        rules = rules_of_every_section(document, catalog)
        rules = only_for(request.files, document, rules, keeps_rules=True)
        source = sources.get(document.path, Source(document, rules, "answers", group=ANSWERING))
        # Every document's best section comes before any document's second best.
        answers = {}
        for round_, numbers in enumerate(_answering_sections(hit, rules, catalog)):
            answers.update(dict.fromkeys(numbers, round_ * DOCUMENTS_PER_QUESTION + place))
        sources[document.path] = source._replace(rules=rules, answers=answers)
    return list(sources.values())


def _tagged_documents(tags: Sequence[str], catalog: Catalog) -> list[Document]:
    documents = []
    for tag in tags:
        documents += catalog.tagged(tag.strip())
    return [document for document in documents if catalog.is_in_force(document) and not document.always]


def _good_hits(workspace: Workspace, question: str) -> list[Hit]:
    if not question.strip():
        return []
    hits = best_current_documents(workspace, question, DOCUMENTS_PER_QUESTION)
    return [hit for hit in hits if hit.score >= WEAKEST_SHARE * hits[0].score]


def _answering_sections(hit: Hit, rules: DocumentRules, catalog: Catalog) -> list[list[int]]:
    """For each of the best parts of a document, list the numbers of the sections that it is made of."""
    numbered = list(enumerate(rules.sections))
    if not hit.sections:
        # Only the title or a tag matched, so the document's rules are the answer.
        offered = [
            (number, section) for number, section in numbered if section.is_offered and section.rule_count
        ]
        offered.sort(key=lambda pair: not pair[1].is_binding)
        return [[number] for number, _ in offered[:SECTIONS_PER_DOCUMENT]]

    parts = catalog.outline(catalog.document(hit.key)).parts
    found = []
    for part_number in hit.sections[:SECTIONS_PER_DOCUMENT]:
        part = parts[part_number]
        found.append([number for number, section in numbered if part.line <= section.line < part.end])
    return found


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
        request.change, request.question, lambda: content_of(request.files, catalog.registry.root)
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
    """Keep only the best section. If the budget is tiny, we would rather exceed it than send no rule."""
    dropped = [(excerpt.document, excerpt.section) for excerpt in choice.excerpts[1:]]
    return Choice(choice.excerpts[:1], dropped + choice.omitted)


def _empty_reply(budget: int, hint: str) -> ContextReply:
    """Make a reply to measure. Its counts are placeholders, as wide as the real ones can get."""
    reply = ContextReply(
        mode="assembled",
        sections=[],
        used_tokens=budget,
        budget_tokens=budget,
        related=[],
        omitted_for_budget=[],
        omitted_total=LARGE_NUMBER,
        partial=False,
    )
    if hint:
        reply["hint"] = hint
    return reply


def _add_extras(reply: ContextReply, request: ContextRequest, catalog: Catalog, limit: int) -> None:
    """Add the keys that serve programs more than agents. They never take the place of a rule."""
    room = (limit - tokens_of(reply)) * SHARE_FOR_AN_EXTRA
    files = [catalog.registry.shown(path) for path in request.files]
    query = ContextQuery(question=request.question, paths=files, tags=list(request.tags))
    if tokens_of({"query": query}) <= room:
        reply["query"] = query

    status = short_slice_status(catalog, reply.get("sections", []))
    if tokens_of({"slice_status": status}) <= room:
        reply.setdefault("slice_status", status)


def _reply_without_sections(
    workspace: Workspace, request: ContextRequest, sources: list[Source], choice: Choice, reply: ContextReply
) -> ContextReply:
    governing = [source.document for source in sources if source.group == GOVERNING]
    if choice.omitted:
        reason = f"No rule fits in {request.budget} tokens. Raise the budget."
    elif governing:
        reason = "The documents that govern this have no rules written in them yet."
    elif request.files:
        reason = why_no_spec(workspace, bool(reply.get("always_on")))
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
        corpus=document.slice_name,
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
