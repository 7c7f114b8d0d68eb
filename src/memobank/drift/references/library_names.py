"""Names that the project used but never declared, such as `useEffect`.

They come from a library, so a rule about them still holds after their last use is gone.
"""

import re

from memobank.base.findings import Reference
from memobank.documents.source_code import SourceRules
from memobank.drift.contents import Contents, has_word
from memobank.git.listing import files_with_words
from memobank.git.repo import Repo
from memobank.git.snapshot import Snapshot, newest_blob

VERSIONS_READ = 200
COMMENT_LINE = rb"(?m)^[ \t]*+(?://|/?\*[\s*]|#\s).*"
IMPORT = rb"(?m)^[ \t]*+(?:import|use|using|from \S++ import)\s[^\n{(=]*+(?:\{[^{}]*+\}|\([^()]*+\))?"


def was_only_used(reference: Reference, snapshot: Snapshot, contents: Contents, sources: SourceRules) -> bool:
    """Judge by the last version of its file that had it. What we cannot read may have declared it."""
    checkout = snapshot.checkouts.holding(reference.path)
    if checkout is None or checkout.repo.is_partial_clone:
        return False

    name = reference.text
    newest_first = reversed(snapshot.committed_timeline(reference.path)[-VERSIONS_READ:])
    texts = ((commit, contents.read(reference.path, blob)) for commit, blob in newest_first)
    holding = ((commit, data) for commit, data in texts if data is None or has_word(data, name))
    commit, data = next(holding, (None, None))
    if commit is None or not _only_uses(data, name):
        return False

    holders = contents.cache.call(_holders, checkout.repo, commit.id, name, about=name)
    for path in filter(sources.is_source, holders):
        then = [each for each in snapshot.committed_timeline(path) if each.commit.number <= commit.number]
        if not _only_uses(contents.read(path, newest_blob(then)), name):
            return False
    return True


def _holders(repo: Repo, commit: str, name: str) -> list[str]:
    return files_with_words(repo, commit, [name])[name]


def _only_uses(data: bytes | None, name: str) -> bool:
    """Whether the code imports the name, or has it only as a member of something else."""
    if data is None:
        return False
    code = re.sub(COMMENT_LINE, b"", data)
    if any(has_word(statement, name) for statement in re.findall(IMPORT, code)):
        return True
    member = rb"(?<!self)(?<!this)\." + re.escape(name.encode()) + rb"\b(?!\s*+=[^=])"
    return not has_word(re.sub(member, b"", code), name)
