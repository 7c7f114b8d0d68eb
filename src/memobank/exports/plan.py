"""What export has to do: compare the files that the specs call for with those that are there."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Literal

from memobank.base import paths, progress
from memobank.base.cache import Cache
from memobank.base.errors import MemobankError
from memobank.base.generated import NAME_START, NOTICE_START
from memobank.base.tuples import NamedTuple
from memobank.documents.catalog import Catalog
from memobank.documents.document import OURS, Document
from memobank.documents.roles import role_of
from memobank.exports.files import Existing, Notice, is_unedited, read_file, say_the_same
from memobank.exports.render import Rendered, is_exported, render
from memobank.exports.vendors import VENDORS, Destination, Vendor, export_tops, top_of

#   keep:   we cannot read the file's spec, so we do not know what it should hold
#   refuse: the file is out of date, and a person has to act first
Action = Literal["none", "create", "update", "remove", "keep", "refuse"]
CHANGES: tuple[Action, ...] = ("create", "update", "remove")

LONGEST_NAME = 50  # in characters, of up to four bytes each

EDITED = "it was edited by hand; move the edit into {spec}, then delete this file and export again"
EDITED_AND_UNWANTED = (
    "it was edited by hand, and the spec `{id}` no longer calls for it; delete it, or make it your own:"
    " rename it and remove its notice"
)
NOT_GENERATED = "export did not write what lies there; rename it and export again"
OF_ANOTHER_PROJECT = "another project exported its spec `{id}` there; give one of the two specs another id"
OF_ANOTHER_VENDOR = "it was exported for {vendor}; give each tool a folder of its own, not a symlink"

# Gives the entries of a folder by their paths. Raises MemobankError if export cannot use the folder.
ReadFolder = Callable[[Destination], dict[str, Existing]]


class Step(NamedTuple):
    """What is to become of one file."""

    path: str
    vendor: Vendor
    action: Action
    spec_id: str = ""
    spec_path: str = ""
    reason: str = ""  # why it is kept or refused, and how to go on
    old: bytes | None = None
    new: Rendered | None = None


class Planner:
    """Plans for some of a catalog's documents. `read_folder` must then give only the files of those."""

    def __init__(
        self, documents: Iterable[Document], catalog: Catalog, cache: Cache, read_folder: ReadFolder
    ) -> None:
        self._documents = documents
        self._catalog = catalog
        self._registry = catalog.registry
        self._cache = cache
        self._read_folder = read_folder
        self._exported: set[str] = set()

    @cached_property
    def specs(self) -> list[Document]:
        """The specs to export. One with a fault may have lost a glob, so its files stay as they are."""
        with_faults = {fault.path for fault in self._catalog.faults}
        specs = [document for document in self._documents if is_exported(document, self._catalog)]
        return [spec for spec in specs if spec.globs.includes and spec.path not in with_faults]

    def vendors_in_use(self) -> list[Vendor]:
        """List the vendors that this project has exported to."""
        return [vendor for vendor in VENDORS.values() if self._has_exported(vendor)]

    def steps(self, vendors: Collection[Vendor]) -> list[Step]:
        steps: list[Step] = []
        for top in export_tops(self._registry):
            for vendor in vendors:
                steps += self._steps_in(Destination.of(vendor, top))
        return steps

    def skipped_ids(self) -> list[str]:
        """List the specs that gave no file. Call it after `steps`."""
        return [spec.id for spec in self.specs if spec.path not in self._exported]

    def unreadable_specs(self, steps: Iterable[Step]) -> list[str]:
        """List the specs that are too damaged for us to tell whether their exports are up to date."""
        found = {
            self._damaged_file(step.spec_path) for step in steps if step.action == "keep" and step.spec_path
        }
        for fault in self._catalog.faults:
            role = role_of(fault.path, self._registry)
            if fault.level == "error" and role and role.source == OURS:
                found.add(fault.path)
        return sorted(found - {""})

    def _has_exported(self, vendor: Vendor) -> bool:
        for top in export_tops(self._registry):
            destination = Destination.of(vendor, top)
            try:
                notices = [file.notice for file in self._read_folder(destination).values() if file.notice]
            except MemobankError:
                continue
            for notice in notices:
                if self._spec_path(notice, top) and not self._why_not_ours(notice, destination):
                    return True
        return False

    def _steps_in(self, destination: Destination) -> Iterator[Step]:
        vendor = destination.vendor
        wanted = self._wanted(destination)
        try:
            found = self._read_folder(destination)
        except MemobankError as error:
            if wanted:
                yield Step(f"{destination.top}/{vendor.folder}", vendor, "refuse", reason=str(error))
            return

        for path in sorted({*wanted, *found}):
            old = found.get(path, Existing(None))
            if path in wanted:
                new = wanted[path]
                action, reason = self._action_for_wanted(found.get(path), new, destination)
                yield Step(path, vendor, action, new.spec.id, new.spec.path, reason, old.data, new)
            elif old.notice and not self._why_not_ours(old.notice, destination):
                action, reason = self._action_for_unwanted(old.text, old.notice, destination.top)
                spec_path = self._spec_path(old.notice, destination.top)
                yield Step(path, vendor, action, old.notice.spec_id, spec_path, reason, old.data)

    def _wanted(self, destination: Destination) -> dict[str, Rendered]:
        wanted: dict[str, Rendered] = {}
        for spec in progress.track(self.specs, "reading specs", len(self.specs)):
            rendered = render(spec, destination, self._catalog, self._cache)
            if rendered:
                wanted[_free_path(spec, destination, wanted)] = rendered
                self._exported.add(spec.path)
        return wanted

    def _action_for_wanted(
        self, old: Existing | None, new: Rendered, destination: Destination
    ) -> tuple[Action, str]:
        if old is None:
            return "create", ""
        if say_the_same(old.text, new.text):  # any edit by hand is in the spec too, so nothing is lost
            return ("none" if is_unedited(old.text) else "update"), ""
        if NOTICE_START not in old.text:
            return "refuse", NOT_GENERATED
        if old.notice is None or not is_unedited(old.text):
            return "refuse", EDITED.format(spec=self._registry.shown(new.spec.path))

        not_ours = self._why_not_ours(old.notice, destination)
        if not_ours:
            return "refuse", not_ours
        if self._spec_path(old.notice, destination.top) != new.spec.path:  # it has moved, or shares its id
            out_of_reach = self._why_out_of_reach(old.notice, destination.top)
            if out_of_reach:
                return "refuse", out_of_reach
        return "update", ""

    def _action_for_unwanted(self, text: str, notice: Notice, top: str) -> tuple[Action, str]:
        out_of_reach = self._why_out_of_reach(notice, top) if notice.spec_path else ""
        if out_of_reach:
            return "keep", out_of_reach
        if not is_unedited(text):
            return "refuse", EDITED_AND_UNWANTED.format(id=notice.spec_id)
        return "remove", ""

    def _spec_path(self, notice: Notice, top: str) -> str:
        """Find where a file's spec was. The result is empty if this project has no such place."""
        if not notice.slice_name:
            return paths.join(top, notice.spec_path)
        for slice_ in self._registry.slices:
            is_elsewhere = not slice_.reachable or top_of(slice_, self._registry) != top
            if slice_.name == notice.slice_name and is_elsewhere:
                return paths.join(slice_.root, notice.spec_path)
        return ""

    def _why_not_ours(self, notice: Notice, destination: Destination) -> str:
        """One repository can hold several projects, and a symlink can give two vendors one folder."""
        if notice.vendor and notice.vendor != destination.vendor.name:
            return OF_ANOTHER_VENDOR.format(vendor=notice.vendor)
        path = self._spec_path(notice, destination.top)
        if os.path.isfile(path) and not self._catalog.may_be_document(path):
            return OF_ANOTHER_PROJECT.format(id=notice.spec_id)
        return ""

    def _why_out_of_reach(self, notice: Notice, top: str) -> str:
        path = self._spec_path(notice, top)
        if not path:
            cause = f"its spec is in the slice {notice.slice_name}, which this project does not list"
            return f"{cause}; delete the file if that slice is gone for good"
        owner = self._registry.slice_of(path)
        if owner and not owner.reachable:
            return f"the slice {owner.name} of its spec is missing; check it out and export again"

        damaged = self._damaged_file(path)
        if damaged:
            return f"{self._registry.shown(damaged)} cannot be read as a spec; `memobank validate` says why"
        return ""

    def _damaged_file(self, spec_path: str) -> str:
        """A spec may give no export only because a file is damaged. Give that file, or else nothing."""
        catalog = self._catalog
        problems = list(catalog.problems.get(spec_path, ()))
        if spec_path not in catalog:  # it may have been moved to a file that cannot be read
            problems += [fault for fault in catalog.faults if fault.path not in catalog]
        elif not catalog.content(catalog.document(spec_path)).frontmatter:
            return spec_path
        for problem in problems:
            if problem.level == "error":
                return problem.path
        return ""


def current_exports(spec: Document, top: str, catalog: Catalog, cache: Cache) -> Iterator[str]:
    """Yield each format in which the repository at `top` has an up-to-date file for a spec."""
    if not is_exported(spec, catalog):
        return
    for path, spec_id in catalog.exports.items():
        if spec_id != spec.id:
            continue
        file = read_file(path)
        if file.notice is None or file.notice.vendor not in VENDORS:
            continue
        destination = Destination.of(VENDORS[file.notice.vendor], top)
        if paths.parent(path) != destination.folder:
            continue
        rendered = render(spec, destination, catalog, cache)
        if rendered and say_the_same(file.text, rendered.text):
            yield destination.vendor.name


def file_stem(spec_id: str) -> str:
    """It is in lower case, since some file systems cannot tell `Pay` from `pay`."""
    return NAME_START + re.sub(r"[^\w-]", "-", spec_id.lower())[:LONGEST_NAME]


def _free_path(spec: Document, destination: Destination, taken: Collection[str]) -> str:
    """Name a file after its spec. Ids can repeat."""
    name = file_stem(spec.id)
    path = f"{destination.folder}/{name}{destination.vendor.ending}"
    number = 1
    while path in taken:
        number += 1
        path = f"{destination.folder}/{name}-{number}{destination.vendor.ending}"
    return path
