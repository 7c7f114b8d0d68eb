"""The files that reach teammates only through git, and warnings about those that git ignores."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from memobank.base import paths
from memobank.base.text import first_few, one_line, shell_command
from memobank.base.tuples import NamedTuple
from memobank.base.writing import Writer
from memobank.clients import all_clients
from memobank.clients.base import Client
from memobank.documents.registry import KIND_FOLDERS, Registry
from memobank.documents.roles import LOCK_FOLDER, TERM_MAPS
from memobank.drafts import TEMPLATE_FOLDER, TEMPLATE_KINDS, template_names
from memobank.drift.locks import LOCK_ENDING
from memobank.git.ignores import IgnoreLine, ignoring_lines
from memobank.git.repo import find_top
from memobank.setup.launcher import PROGRAM
from memobank.setup.skill import skill_path

ANY_NAME = "*"  # as in `docs/specs/*.md`, to ask whether git would ignore the next spec
MOST_NAMED = 5

ReadFile = Callable[[str], bytes | None]  # gives None if there is no such file


class IgnoredFiles(NamedTuple):
    """A warning about the files that one line of a `.gitignore` keeps out of git."""

    message: str
    fix: str


def project_files(registry: Registry, read: ReadFile) -> list[str]:
    """List all that a project shares. With a writer's `read`, a dry run sees what it would write."""
    files = [registry.file] if registry.file else []
    if registry.settings.get("schema"):
        files.append(registry.path(registry.settings["schema"]))
    for kind in TEMPLATE_KINDS:
        files += [f"{registry.root}/{TEMPLATE_FOLDER}/{name}" for name in template_names(kind)]
    for slice_ in registry.reachable:
        files += [f"{slice_.root}/{folder}/.gitkeep" for folder in KIND_FOLDERS.values()]
        files += [f"{slice_.root}/{name}" for name in TERM_MAPS]
    files = [path for path in files if _content(path, read) is not None]

    files += _mentioning_memobank([f"{registry.root}/AGENTS.md"], read)
    for client in all_clients().values():
        files += client_files(client, registry.root, read)
    for slice_ in registry.reachable:
        for folder in KIND_FOLDERS.values():
            files += files_below(f"{slice_.root}/{folder}", ".md")
        files += files_below(f"{slice_.root}/{LOCK_FOLDER}", LOCK_ENDING)
        if registry.file:
            files.append(f"{slice_.root}/{KIND_FOLDERS['spec']}/{ANY_NAME}.md")
            files.append(f"{slice_.root}/{LOCK_FOLDER}/{ANY_NAME}{LOCK_ENDING}")
    return files


def client_files(client: Client, root: str, read: ReadFile) -> list[str]:
    """List a client's files in the project that hold something of ours. The others are not our concern."""
    files = [f"{root}/{name}" for name in client.project_files]
    if client.hooks:
        files.append(client.hooks.settings_file(root))
    if client.skills_folder:
        files.append(skill_path(client, root))
    return _mentioning_memobank(files, read)


def ignored_files(files: Iterable[str], working_folder: str) -> Iterator[IgnoredFiles]:
    """Yield one report for each rule that ignores some of these files."""
    for top, files_of_repository in _by_repository(files).items():
        by_rule = defaultdict(list)
        for path, rule in ignoring_lines(top, files_of_repository).items():
            by_rule[rule].append(path)
        for rule, ignored in by_rule.items():
            yield IgnoredFiles(_message(ignored, rule, working_folder), _fix(ignored, top, working_folder))


def note_ignored(writer: Writer, files: Iterable[str]) -> None:
    for ignored in ignored_files(files, writer.working_folder):
        writer.note(one_line(f"warning: {ignored.message}; {ignored.fix}"))


def _content(path: str, read: ReadFile) -> bytes | None:
    try:
        return read(path)
    except OSError:
        return None  # a folder, or a file that we may not read


def _mentioning_memobank(files: list[str], read: ReadFile) -> list[str]:
    return [path for path in files if PROGRAM.encode() in (_content(path, read) or b"")]


def files_below(folder: str, ending: str) -> list[str]:
    files = []
    for place, _, names in os.walk(folder):
        files += [paths.join(place.replace(os.sep, "/"), name) for name in names if name.endswith(ending)]
    return sorted(files)


def _by_repository(files: Iterable[str]) -> dict[str, list[str]]:
    names_by_folder = defaultdict(list)
    for path in dict.fromkeys(files):
        names_by_folder[paths.parent(path)].append(paths.name(path))

    by_top: dict[str, list[str]] = defaultdict(list)
    for folder, names in names_by_folder.items():
        real_folder = paths.real(folder)  # git does not follow symlinks to folders
        top = find_top(real_folder)
        if top:
            by_top[top] += [f"{real_folder}/{name}" for name in names]
    return by_top


def _message(files: list[str], rule: IgnoreLine, working_folder: str) -> str:
    names = first_few([_shown(path, working_folder) for path in files], MOST_NAMED)
    place = f"{_shown(rule.file, working_folder)}:{rule.line}"
    return f"git ignores {names}, which teammates need, because of `{rule.pattern}` in {place}"


def _fix(files: list[str], top: str, working_folder: str) -> str:
    fix = "remove or narrow that rule"
    if len(files) > MOST_NAMED or any(paths.name(path).startswith(ANY_NAME) for path in files):
        return fix  # adding files by force would not help the next one

    command = ["git", "add", "-f", *(paths.relative(path, top) for path in files)]
    if top != working_folder:
        command[1:1] = ["-C", _shown(top, working_folder)]
    # People ignore a client's settings because of the tokens in them.
    return f"{fix}, or check for secrets and run: {shell_command(command)}"


def _shown(path: str, working_folder: str) -> str:
    if paths.is_within(path, working_folder):
        path = paths.relative(path, working_folder)
    return paths.printable(path)
