"""The cited paths that came and went on a merged branch, which first-parent history never shows.

To read every branch would double a cold run. So we read only the one that brought the citation.
"""

from memobank.base import paths
from memobank.documents import markdown
from memobank.documents.citations import Citation, citations
from memobank.drift.inputs import Inputs
from memobank.git import budget
from memobank.git.log import read_file_at, removals_on_branch
from memobank.git.snapshot import Snapshot

WORK_TO_READ_BRANCH = 2000


def lost_on_branches(inputs: Inputs) -> set[str]:
    document = inputs.text.document
    checkout = inputs.files.checkouts.holding(document.path)
    versions = inputs.files.committed_timeline(document.path) if document.maybe_cited_paths else []
    if checkout is None or not any(version.commit.merged for version in versions):
        return set()

    spans = markdown.possible_spans(inputs.text.content().body)
    cited = citations(spans, document.path, document.bases, checkout.top)
    unknown = [citation for citation in cited if _may_be_lost(citation, inputs.files)]
    name = paths.relative(document.path, checkout.top)

    lost = set()
    for commit, blob in versions:
        if not unknown:
            break
        budget.checkpoint()
        text = inputs.contents.read(document.path, blob) or b""
        brought = [citation for citation in unknown if citation.text.encode() in text]
        unknown = [citation for citation in unknown if citation not in brought]
        if not brought or not commit.merged:
            continue

        budget.charge(WORK_TO_READ_BRANCH)
        removals = inputs.contents.cache.call(removals_on_branch, checkout.repo, commit.id, about=commit.id)
        for citation in brought:
            for target in citation.targets:
                removal = removals.get(target)
                page_then = read_file_at(checkout.repo, f"{removal}^", name) if removal else None
                if page_then and citation.text.encode() in page_then:
                    lost.add(target)
    return lost


def _may_be_lost(citation: Citation, snapshot: Snapshot) -> bool:
    """Whether history never had the path. A code span must also start with a real folder, unlike `a.b`."""
    start, slash, _ = citation.text.strip("/").partition("/")
    if citation.form == "code":
        starts = [target.removesuffix(citation.text.strip("/")) + start for target in citation.targets]
        if not slash or not any(map(snapshot.exists, starts)):
            return False
    return not any(any(snapshot.files_ever_below(target)) for target in citation.targets)
