"""The cited package scripts and make targets that the project once had."""

import json
from collections.abc import Collection
from fnmatch import fnmatchcase

from memobank.base.findings import Reference
from memobank.documents.catalog import DocumentText
from memobank.documents.citations import Command, cited_commands, commands_in, is_manifest
from memobank.drift.contents import Contents, has_word
from memobank.drift.inputs import Inputs
from memobank.git import budget
from memobank.git.listing import FileChange
from memobank.git.snapshot import Snapshot


def lost_scripts(inputs: Inputs) -> list[Reference]:
    """Find the cited commands that a manifest near the document once defined, and none of those does now."""
    snapshot = inputs.files
    manifests = [path for path in inputs.text.document.maybe_cited_paths if is_manifest(path)]
    manifests = [path for path in manifests if snapshot.committed_timeline(path)]
    if not manifests:
        return []

    cited = inputs.contents.cache.call(_cited_commands, inputs.text, about=inputs.text.document.path)
    missing = {command for _, command in cited}
    for path in manifests:
        missing -= _still_defined(missing, path, snapshot, inputs.contents)

    former_manifests: dict[Command, str] = {}
    for path in manifests:
        for command in _ever_defined(missing, path, inputs):
            former_manifests.setdefault(command, path)

    references = []
    for line, command in cited:
        if command in former_manifests:
            references.append(Reference("script", line, command.text, former_manifests[command]))
    return references


def _cited_commands(text: DocumentText) -> list[tuple[int, Command]]:
    content = text.content()
    return cited_commands(content.body, content.body_line)


def defined_anywhere(texts: Collection[str], snapshot: Snapshot, contents: Contents) -> set[str]:
    """Find the commands that any manifest defines. The document may mean them to run in that folder."""
    missing: set[Command] = set()
    for text in texts:
        missing.update(commands_in(text))
    for checkout in snapshot.checkouts:
        for path in snapshot.files_below(checkout.top):
            if missing and (is_manifest(path) or path.endswith(".mk")):
                missing -= _still_defined(missing, path, snapshot, contents)
    return set(texts) - {command.text for command in missing}


def defines(path: str, data: bytes, text: str) -> bool:
    """Whether this version of a manifest defines the command in `text`."""
    names = _defined_names(path, data) or set()
    return any(command.can_be_defined_in(path) and command.name in names for command in commands_in(text))


def drops_a_command(change: FileChange, contents: Contents) -> bool:
    """Whether a change to a manifest takes the definition of some command away."""
    old = _defined_names(change.path, contents.read(change.path, change.old) or b"") or set()
    new = _defined_names(change.path, contents.read(change.path, change.new) or b"") or set()
    return not old <= new


def _still_defined(commands: set[Command], path: str, snapshot: Snapshot, contents: Contents) -> set[Command]:
    """A command counts as defined if we cannot read the manifest, or if that may compute its name."""
    wanted = {command for command in commands if command.can_be_defined_in(path)}
    blob = snapshot.blob(path) if wanted else None
    if blob is None:
        return set()
    data = contents.read_whole(path, blob)
    names = None if data is None else _defined_names(path, data)
    if data is None or names is None:
        return wanted
    return {command for command in wanted if command.name in names or _may_run(command, names, data)}


def _may_run(command: Command, names: set[str], data: bytes) -> bool:
    if command.may_be_a_program:
        return f'"{command.name}"'.encode() in data  # as a dependency
    if command.runner != "make":
        return False
    for target in names:
        if target.count("%") == 1 and fnmatchcase(command.name, target.replace("%", "?*")):
            return True
    return any(target.startswith("$") for target in names) and has_word(data, command.name)


def _ever_defined(commands: set[Command], path: str, inputs: Inputs) -> list[Command]:
    wanted = sorted(command for command in commands if command.can_be_defined_in(path))
    if not wanted:
        return []

    # A manifest may have thousands of versions, and the document meets them again after every commit.
    names = sorted({command.name for command in wanted})
    key = f"scripts by blob {inputs.text.document.path} {path}"
    known: dict[str, list[str]] = inputs.contents.cache.get(key, names, default={})
    count_before = len(known)

    def keep() -> None:
        if len(known) > count_before:
            inputs.contents.cache.put(key, known, names)

    defined = set()
    with budget.finishing_with(keep):
        for _, blob in inputs.files.committed_timeline(path):
            if blob is None:
                continue
            if blob not in known:
                budget.checkpoint()
                data = inputs.contents.read(path, blob)
                if data is None:
                    continue
                budget.charge_for_reading(data)
                known[blob] = sorted((_defined_names(path, data) or set()).intersection(names))
            defined.update(known[blob])
    return [command for command in wanted if command.name in defined]


def _defined_names(path: str, data: bytes) -> set[str] | None:
    """The result is None for a file that does not parse."""
    if not path.endswith(".json"):
        return _make_targets(data.decode(errors="replace"))
    try:
        package = json.loads(data)
    except (ValueError, RecursionError):
        return None
    scripts = package.get("scripts") if isinstance(package, dict) else None
    return set(scripts) if isinstance(scripts, dict) else set()


def _make_targets(text: str) -> set[str]:
    targets = set()
    for line in text.replace("\r\n", "\n").replace("\\\n", " ").split("\n"):
        before, colon, after = line.partition("#")[0].replace("\\:", "\0").partition(":")
        is_assignment = "=" in before or after.lstrip(":").startswith("=")
        if colon and not is_assignment and not line.startswith("\t"):
            targets.update(before.replace("\0", ":").split())
    return targets
