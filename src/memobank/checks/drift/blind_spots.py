"""What drift cannot see. A check that could not run must say so, and never pass for fresh."""

from memobank.checks.base import Scope
from memobank.corpus.island import Island
from memobank.git.checkouts import Checkouts
from memobank.git.repo import find_top
from memobank.model.document import Document
from memobank.support import paths

SHALLOW_CLONE = (
    "this clone is shallow, so a reference that broke before its oldest commit goes unseen;"
    " run `git fetch --unshallow`"
)


def why_out_of_sight(document: Document, island: Island, checkouts: Checkouts) -> str:
    """Say why one of the document's globs starts where we cannot look. The result is empty if none does."""
    for prefix in document.globs.prefixes():
        owner = island.slice_of(prefix)
        if owner and not owner.reachable:
            place = island.shown(prefix)
            return f"it governs {place} in the slice {owner.name}, which is missing; check that out"

        checkout = checkouts.holding(prefix)
        if checkout is None:
            place = island.shown(prefix)
            return f"it governs {place}, which is in no slice's git repository; run `git init` there"
        if checkout.submodules and checkout.lies_in_submodule(prefix):
            place = island.shown(prefix)
            return f"it governs {place} inside a submodule; add that to the registry as a slice"
    return ""


def is_out_of_sight(path: str, checkouts: Checkouts) -> bool:
    """Whether a file lies in a submodule, or another repository, that is not a slice."""
    checkout = checkouts.holding(path)
    if checkout is None:
        return True
    return checkout.lies_in_submodule(path) or find_top(path) != checkout.top


def blind_spot_notes(scope: Scope) -> list[str]:
    notes = []
    for fault in scope.catalog.faults:
        if fault.path not in scope.catalog and scope.includes(fault.path):
            notes.append(f"{scope.island.shown(fault.path)} was not checked: {fault.message}")

    checkouts = [each for each in scope.snapshot.checkouts if not scope.island.is_shared(each.top)]
    if scope.is_everything and any(checkout.history.cut_off for checkout in checkouts):
        notes.append(SHALLOW_CLONE)

    for root in _submodules_that_are_not_slices(scope):
        for document in scope.catalog.in_force():
            if document.covers and document.globs.may_match_below(root):
                notes.append(
                    f"{document.id} governs files in the submodule {scope.island.shown(root)}, which"
                    " were not checked; make it a slice in the registry, or exclude it with a `!` glob"
                )
                break
    return notes


def _submodules_that_are_not_slices(scope: Scope) -> list[str]:
    roots = []
    for checkout in scope.snapshot.checkouts:
        for root in checkout.submodules:
            holds_a_slice = any(paths.is_within(slice_.root, root) for slice_ in scope.island.slices)
            is_in_scope = scope.is_everything or root in scope.change.submodules
            if is_in_scope and not holds_a_slice:
                roots.append(root)
    return roots
