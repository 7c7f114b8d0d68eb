"""The cited paths, anchors and globs that seem to lead nowhere any more."""

from collections.abc import Sequence

from memobank.base import paths
from memobank.base.findings import Reference
from memobank.base.globs import Globs
from memobank.documents.citations import Citation
from memobank.drift.baseline import Baseline
from memobank.drift.contents import Contents
from memobank.drift.history import FirstWriting
from memobank.drift.inputs import Inputs
from memobank.drift.locks import Lock
from memobank.drift.references.merged_branches import lost_on_branches
from memobank.drift.references.statements import Statement, Statements
from memobank.git.snapshot import Snapshot


def lost_paths(inputs: Inputs, lock: Lock | None, statements: Statements) -> list[Reference]:
    """Find the cited paths that git once tracked and that are gone. One that never existed is an example."""
    snapshot = inputs.files
    document = inputs.text.document
    gone = {path for path in document.maybe_cited_paths if _is_gone(path, snapshot, lock)}
    gone |= lost_on_branches(inputs)
    if not gone and not (document.may_import and "@" in inputs.text.content().body):
        return []

    content = inputs.text.content()
    lines = content.body.split("\n")
    first_writing = FirstWriting(inputs)
    references = []
    for citation in inputs.text.citations():
        line = lines[citation.line - content.body_line]
        lost = [target for target in citation.targets if target in gone]
        if not lost and _is_surely_an_import(citation, line, snapshot):
            lost = [citation.targets[0]]
        if not lost or any(map(snapshot.exists, citation.targets)):
            continue
        if citation.is_of_another_site:
            continue
        if f"`~/{citation.text}`" in content.body:  # with `~/.tool` nearby, `.tool` is about the tool
            continue
        # A dead import is reported even if its file was gone before the document was written.
        if citation.form == "import" or not first_writing.came_after_loss(lost[0], citation):
            elsewhere = _other_readings(citation, statements.at(citation.line), document.bases)
            references.append(
                Reference("path", citation.line, citation.text, lost[0], other_readings=elsewhere)
            )
    return list(dict.fromkeys(references))


def lost_anchors(inputs: Inputs, baseline: Baseline) -> list[Reference]:
    """Find the anchors whose declaration is in none of their files."""
    references = []
    for pattern in inputs.text.document.globs.includes:
        if not pattern.anchor:
            continue
        files = [path for path in baseline.current if pattern.matches(path)]
        if any(_has_anchor(path, pattern.anchor, baseline, inputs.contents) for path in files):
            continue
        if files or any(map(pattern.matches, inputs.files.files_ever_below(pattern.prefix))):
            line = _line_of_glob(pattern.typed, inputs)
            references.append(Reference("anchor", line, pattern.anchor, pattern.prefix))
    return references


def dead_globs(inputs: Inputs, lock: Lock | None) -> list[Reference]:
    """If the globs once matched a file and now match none, give each of them."""
    document = inputs.text.document
    if document.status != "active" or document.always or document.governs_citations:
        return []

    globs = document.globs
    for pattern in globs.includes:
        if any(map(globs.matches, inputs.files.files_below(pattern.prefix, pattern.literal_piece()))):
            return []

    former_match = _former_match(globs, inputs.files, lock)
    if former_match is None:
        return []
    written = dict.fromkeys(pattern.typed for pattern in globs.includes)
    return [Reference("glob", _line_of_glob(glob, inputs), glob, former_match) for glob in written]


def _other_readings(citation: Citation, statement: Statement, bases: Sequence[str]) -> tuple[str, ...]:
    """A path in a code span may start at a folder that is named near it. A link has only one reading."""
    if citation.form != "code":
        return ()
    folders = statement.places()
    if "/" not in citation.text:  # as in "`src/a.py` and `b.py`"
        folders += [paths.parent(place) for place in folders if paths.extension(place)]
    readings = [paths.join(base, f"{folder}/{citation.text}") for folder in folders for base in bases]
    return tuple(dict.fromkeys(readings))


def _is_surely_an_import(citation: Citation, line: str, snapshot: Snapshot) -> bool:
    """`@scope/name` may be a package or a team. A page that stands alone on its line is neither."""
    if citation.form != "import" or not snapshot.checkouts.holding(citation.targets[0]):
        return False
    return citation.text.endswith(".md") and line.strip("-* \t") == f"@{citation.text}"


def _is_gone(path: str, snapshot: Snapshot, lock: Lock | None) -> bool:
    if not snapshot.checkouts.holding(path) or snapshot.exists(path):
        return False
    if any(snapshot.files_ever_below(path)):
        return True
    # A shallow clone or a squash may have lost the commit that had it.
    return lock is not None and any(paths.is_within(pinned, path) for pinned in lock.files)


def _has_anchor(path: str, name: str, baseline: Baseline, contents: Contents) -> bool:
    forms = contents.declared_forms(path, baseline.current[path], name)
    if forms is None or forms:
        return True  # a file that we cannot parse gets the benefit of the doubt
    # A name that we never saw declared, as in `exports.sign = ...`, counts while the file holds it.
    if not contents.mentions(path, baseline.current[path], name):
        return False
    return not contents.declared_forms(path, baseline.reviewed.get(path), name)


def _former_match(globs: Globs, snapshot: Snapshot, lock: Lock | None) -> str | None:
    for prefix in globs.prefixes():
        files = list(snapshot.files_ever_below(prefix))
        candidates = {path for pattern in globs.includes for path in pattern.select(files)}
        for path in files:
            if path in candidates and globs.matches(path):
                return path
    for path in lock.files if lock else ():
        if globs.matches(path):
            return path
    return None


def _line_of_glob(glob: str, inputs: Inputs) -> int:
    lines = (inputs.text.raw() or b"").splitlines()
    for number, line in enumerate(lines[: inputs.text.content().body_line], 1):
        if glob.encode() in line:
            return number
    return 1
