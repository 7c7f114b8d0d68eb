"""The read-only MCP server. Each tool passes its arguments to one method of the `Bank`.

The docstrings of the tools are written for the model, which reads them in every conversation.
"""

from collections.abc import Callable, Sequence

from mcp.types import ToolAnnotations

from memobank.bank import Bank
from memobank.base import replies
from memobank.base.package import shipped
from memobank.mcp.tool_server import ToolFunction, ToolServer

INSTRUCTIONS = """\
This project's specs: the rules that its team has written down for its code.
- Before you edit or create a file, call {docs}compose_context with its path, and obey its rules.
- A rule marked [checked] has a check. After your edits, call {docs}check_changes, and fix what it finds.
- To learn how something works or why, call {docs}search_live, then {docs}get_section. \
{docs}search_archive has past work, which binds nothing.
- For a word of the team's own, call {docs}resolve_term.
`freshness` other than "fresh" means that the spec is suspect: check it against the code, and say so. \
`partial: true` means that rules may be missing; `warnings` says which."""
READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def build_server(bank: Bank, *, dotted_names: bool = False, log_level: str = "WARNING") -> ToolServer:
    """Make the server. Each tool answers as `docs_NAME` and as `docs.NAME`, but only one form is listed."""
    listed_prefix = "docs_"
    alias_prefix = "docs."
    if dotted_names:
        listed_prefix, alias_prefix = alias_prefix, listed_prefix
    server = ToolServer("memobank", INSTRUCTIONS.format(docs=listed_prefix), log_level)

    def tool(name: str, *, always_load: bool = False) -> Callable[[ToolFunction], ToolFunction]:
        alias = alias_prefix + name
        return server.offer(listed_prefix + name, READ_ONLY, alias=alias, always_load=always_load)

    @tool("compose_context", always_load=True)
    def compose_context(
        question: str = "",
        path: str = "",
        paths: Sequence[str] = (),
        tags: Sequence[str] = (),
        budget_tokens: int = replies.DEFAULT_BUDGET,
        change: str = "",
    ) -> replies.ContextReply:
        """Call this before you edit or create a file. Gives the rules that govern `path` (or several
        `paths`), and the sections that answer `question` or carry `tags`. Put the code that you are about
        to write in `change`: if not all rules fit in `budget_tokens`, the Restrictions come first, then the
        rules that match it. get_section gives the rest of a section marked `excerpt`, and any under
        `omitted_for_budget`. A section with `status: "draft"` is not agreed yet. `always_on` lists documents
        that govern every file; read any that your client has not shown you."""
        return bank.compose_context(
            question, path=path, paths=paths, tags=tags, budget_tokens=budget_tokens, change=change
        )

    @tool("resolve_path", always_load=True)
    def resolve_path(path: str, subproject: str = "") -> replies.ResolveReply:
        """Which specs govern a file? Gives pointers, closest first, without their text. `path` is absolute
        or relative to the project (to the slice, with `subproject`), and need not exist yet."""
        return bank.resolve_path(path, subproject=subproject)

    @tool("search_live", always_load=True)
    def search_live(
        query: str, subproject: str = "", kind: str = "", limit: int = replies.DEFAULT_SEARCH_LIMIT
    ) -> replies.SearchReply:
        """Search the current specs. Matching is by words, not meaning, so add synonyms and likely
        identifiers to `query`; `unmatched_terms` shows which of your words no document uses. `kind` is
        spec, state or term."""
        return bank.search_live(query, subproject=subproject, kind=kind, limit=limit)

    @tool("check_changes")
    def check_changes(paths: Sequence[str] = ()) -> replies.ChangesReply:
        """Call this after you have edited files. Runs the checks that the team's rules carry, and gives the
        `violations` that the working tree has and HEAD does not, each with its rule. `reminders` are rules
        that may apply: check each, and change nothing if it does not. `paths` narrows it to some files or
        folders. `notes` says what could not be checked. It runs no code of the project."""
        return bank.check_changes(paths)

    @tool("get_section")
    def get_section(id: str, section: str) -> replies.SectionReply:
        """Read one section of a document, such as Restrictions or Contract. `id` may also be `kind:id` or
        the document's path. A miss lists the sections that exist."""
        return bank.get_section(id, section)

    @tool("get")
    def get(id: str) -> replies.DocumentReply:
        """Read a whole document with its header. `id` may also be `kind:id` or the document's path."""
        return bank.get(id)

    @tool("list")
    def list_documents(
        subproject: str = "",
        kind: str = "",
        include_archive: bool = False,
        tag: str = "",
        limit: int = 100,
        offset: int = 0,
    ) -> replies.ListReply:
        """List the documents, without their text. `kind` is spec, state, archive or term."""
        return bank.list(
            subproject=subproject,
            kind=kind,
            include_archive=include_archive,
            tag=tag,
            limit=limit,
            offset=offset,
        )

    @tool("search_archive")
    def search_archive(
        query: str, feature: str = "", subproject: str = "", limit: int = replies.DEFAULT_SEARCH_LIMIT
    ) -> replies.SearchReply:
        """Search the record of past work, to learn why something is as it is. It binds nothing. Matching is
        by words, so add synonyms. `feature` may be a part of an id or a title."""
        return bank.search_archive(query, feature=feature, subproject=subproject, limit=limit)

    @tool("resolve_term")
    def resolve_term(term: str, subproject: str = "") -> replies.TermReply:
        """What does this word mean to the team? `ambiguous` means that its domains define it differently."""
        return bank.resolve_term(term, subproject=subproject)

    server.prompt("write-checks")(_write_checks)
    return server


def _write_checks() -> str:
    """Turn this project's written rules into checks."""
    return shipped("templates/write-checks.md")
