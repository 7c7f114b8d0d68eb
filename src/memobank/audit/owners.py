"""Who owns a document: its `owner`, or else its entry in CODEOWNERS."""

import re
from collections.abc import Iterable

from memobank.base.globs import ANY_FOLDERS, Pattern
from memobank.documents.document import Content
from memobank.git.checkouts import Checkout
from memobank.scope import Scope

CODEOWNERS_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # GitHub reads the first there is
ENTRY = r"((?:\\ |[^\s#])(?:\\ |\S)*+)([^#]*+)"
ESCAPE_OR_BRACKET = r"\\.|\["


def owners_of(documents: Iterable[str], scope: Scope) -> dict[str, str]:
    """Give the owner of each of these documents that has one, by its path."""
    entries: dict[Checkout, list[tuple[Pattern, str]]] = {}
    owners = {}
    for path in set(documents):
        owner = _owner_in_header(path, scope)
        checkout = scope.snapshot.checkouts.holding(path)
        if not owner and checkout:
            if checkout not in entries:
                entries[checkout] = parse_codeowners(_read_codeowners(checkout), checkout.top)
            matching = [names for pattern, names in entries[checkout] if pattern.matches(path)]
            owner = matching[-1] if matching else ""
        if owner:
            owners[path] = owner
    return owners


def written_owner(content: Content) -> str:
    """The header's `owner` as one text, which is empty if there is none."""
    owner = content.frontmatter.get("owner")
    return " ".join(map(str, owner)) if isinstance(owner, list) else str(owner or "")


def parse_codeowners(text: str, top: str) -> list[tuple[Pattern, str]]:
    """List each pattern with its owners. The last one that matches counts."""
    entries = []
    for line in text.splitlines():
        entry = re.match(ENTRY, line.strip())
        if entry and entry[1].strip("/") and not entry[1].startswith("!"):  # GitHub has no negation
            entries.append((_pattern(entry[1], top), " ".join(entry[2].split())))
    return entries


def _pattern(written: str, top: str) -> Pattern:
    """Read it as a line of .gitignore, except that brackets are text and `docs/*` goes no deeper."""
    names = [re.sub(ESCAPE_OR_BRACKET, _as_text, name) for name in written.split("/") if name]
    if "/" not in written.rstrip("/"):
        names.insert(0, ANY_FOLDERS)
    if written.endswith("/"):
        names += [ANY_FOLDERS, "*"]
    return Pattern(written, top, tuple(names), covers_below=names[-1] != "*")


def _as_text(match: re.Match[str]) -> str:
    character = match[0][-1]
    return f"[{character}]" if character in "*?[" else character


def _owner_in_header(path: str, scope: Scope) -> str:
    """For a document that the change removes, read the header that it had."""
    catalog = scope.catalog
    content = catalog.content(catalog.document(path)) if path in catalog else None
    change = scope.change.files.get(path)
    if content is None and change and change.old and catalog.may_be_document(path):
        data = scope.change.old_content(change)
        content = catalog.read_version(path, change.old, data).content if data is not None else None

    return written_owner(content) if content else ""


def _read_codeowners(checkout: Checkout) -> str:
    repo = checkout.repo
    for name in CODEOWNERS_FILES:
        blob = repo.blob_at(repo.head, f"{checkout.top}/{name}")
        if blob:
            return (repo.read_blob(blob) or b"").decode("utf-8-sig", errors="replace")
    return ""
