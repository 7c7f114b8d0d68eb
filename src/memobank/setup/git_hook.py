"""Installing the pre-commit hook where git will look for it, beside whatever is there, and removing it.

A hook manager would overwrite our hook, so the command goes into the manager's own settings instead.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence

from memobank.base import paths
from memobank.base.package import shipped
from memobank.base.programs import find_program
from memobank.base.text import one_line, shell_command
from memobank.base.tuples import NamedTuple
from memobank.base.writing import find_block, line_end, read_if_present
from memobank.documents.registry import REGISTRY_NAME, Registry
from memobank.git.repo import find_top
from memobank.git.settings import hooks_folder, is_hooks_path_shared
from memobank.setup.backups import SetupWriter
from memobank.setup.blocks import with_lines, without_lines
from memobank.setup.hook_managers import (
    BLOCK_BEGIN,
    BLOCK_END,
    HOOK_MANAGERS,
    HUSKY,
    HookManager,
    advisory_line,
    checks_same_project,
    manager_of,
    manager_to_come,
)
from memobank.setup.launcher import PROGRAM, PUT_ON_PATH, UVX

CHECK_COMMAND = "memobank check --mode staged"

QUOTED_WORD = rb"""(?:'[^']*'|"'"|[^\s'])++"""  # as `shlex.quote` writes one; it may hold a line break
REGISTRY_OPTION = re.compile(rb"--registry " + QUOTED_WORD)
CHECK_LINE = re.compile(rb"^memobank_advise (?:%b|[^\r\n])*+" % REGISTRY_OPTION.pattern, re.MULTILINE)
LAUNCHER = re.compile(rb"(?<=^memobank_advise ).*?(?= check --mode staged)")
# Before husky 9, a hook starts by loading a script that runs the hook again.
PREAMBLE = re.compile(rb"(#!.*\n)?((.*\n)*?\. .*husky\.sh.*\n)?")
SHEBANG = b"#!/bin/sh\n"
SHELL_NAME = re.compile(rb"\b(ba|da|z|k)?sh\b")
READS_ITS_OWN_NAME = re.compile(rb"\$\{?0\b|BASH_SOURCE|argv\[0\]|PROGRAM_NAME")

EARLIER_HOOK = "pre-commit.before-memobank"
RUN_EARLIER_HOOK = f"""\
earlier="$(dirname "$0")/{EARLIER_HOOK}"
if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi
""".encode()


class Obstacle(NamedTuple):
    """Something that keeps a repository's commits from being checked."""

    cause: str
    fix: str = ""  # empty if `init` does it, or prints the lines to add
    is_fault: bool = False  # our hook is there, and cannot run


def install_git_hooks(
    writer: SetupWriter, registry: Registry, launcher: Sequence[str], *, renew: bool
) -> None:
    for top in repositories_to_hook(registry):
        with writer.noting_refusal():
            _install(writer, top, _check_command(registry, top, launcher), renew)


def remove_git_hooks(writer: SetupWriter, registry: Registry) -> None:
    for top in repositories_to_hook(registry):
        command = _check_command(registry, top, launcher=())
        for path in dict.fromkeys([hook_path(top), f"{top}/{HUSKY.settings_files[0]}"]):
            with writer.noting_refusal():
                _remove_from_script(writer, path, command)
        for manager in HOOK_MANAGERS:
            with writer.noting_refusal():
                if manager is not HUSKY:  # husky's file is a script, which the loop above has handled
                    manager.remove(writer, top, command)


def obstacles(top: str) -> Iterator[Obstacle]:
    """Judge by the files as they are, so that `init` and `doctor` agree."""
    path = hook_path(top)
    script = read_if_present(path) or b""
    installed = manager_of(path, top) if os.path.isdir(paths.parent(path)) else None
    manager = installed or manager_to_come(top)
    if installed and installed.runs_memobank(top):
        return
    if _turns_hooks_off(paths.parent(path)):
        cause = f"core.hooksPath is {paths.parent(path)}, which turns hooks off"
        yield Obstacle(cause, "unset core.hooksPath, then run `memobank init`")
    elif runs_our_check(script):
        program = UVX if f"{UVX} --from ".encode() in script else PROGRAM
        if not os.access(path, os.X_OK):
            fix = shell_command(["chmod", "+x", path])
            yield Obstacle(f"git skips {path}, since it is not executable", fix, is_fault=True)
        elif not find_program(program):
            yield Obstacle(f"{path} cannot find {program}", PUT_ON_PATH[program], is_fault=True)
    elif manager:
        if not manager.runs_memobank(top):
            yield Obstacle(f"{manager.settings_file(top)} does not run memobank")
        if not installed:
            yield Obstacle(f"{manager.name} is not installed in this clone", manager.install_command)
    else:
        yield Obstacle("no git hook runs memobank")


def _turns_hooks_off(folder: str) -> bool:
    """People set core.hooksPath to /dev/null for that."""
    return os.path.exists(folder) and not os.path.isdir(folder)


def repositories_to_hook(registry: Registry) -> list[str]:
    """The top of each repository that holds a part of the project."""
    tops = {find_top(registry.root), *(slice_.top for slice_ in registry.own_slices)}
    return sorted(top for top in tops if top)


def hook_path(top: str) -> str:
    return f"{paths.real(hooks_folder(top))}/pre-commit"


def runs_our_check(script: bytes | None) -> bool:
    return script is not None and CHECK_COMMAND.encode() in script


def _check_command(registry: Registry, top: str, launcher: Sequence[str]) -> list[str]:
    command = [*(launcher or [PROGRAM]), *CHECK_COMMAND.split()[1:]]
    # Git runs a hook in the repository's top, and the search for the registry only goes up from there.
    is_found = paths.name(registry.file) == REGISTRY_NAME and paths.is_within(top, registry.root)
    if not is_found:
        command += ["--registry", paths.relative(registry.file, top)]
    return command


def _install(writer: SetupWriter, top: str, command: list[str], renew: bool) -> None:
    path = hook_path(top)
    if _turns_hooks_off(paths.parent(path)):
        return

    writer.check_links(hooks_folder(top))  # `path` hides the symlinks
    old = writer.read(path)
    installed = manager_of(path, top)
    manager = installed or manager_to_come(top)
    if old and runs_our_check(old):
        writer.write(path, _with_block_updated(old, command, renew), replacing=old)
        if manager and not installed:
            _join_manager(writer, manager, top, command, renew)
    elif manager:
        _join_manager(writer, manager, top, command, renew)
        if writer.dry_run and not installed:
            writer.note(f"{manager.name} has no hook in this clone yet; run `{manager.install_command}`")
    elif is_hooks_path_shared(top) and not paths.is_within(path, top):
        writer.note(
            f"core.hooksPath makes every repository share {one_line(path)}; to check this one, add:\n"
            f"    if [ -f {REGISTRY_NAME} ]; then {advisory_line(command)}; fi"
        )
    elif old is None and not os.path.islink(path):
        _write_our_hook(writer, path, command)
    else:
        _join_existing_hook(writer, path, old or b"", command)


def _join_manager(
    writer: SetupWriter, manager: HookManager, top: str, command: list[str], renew: bool
) -> None:
    path = f"{top}/{manager.settings_file(top)}"
    old = writer.read(path)
    has_new_source = command[0] == UVX and command[2].encode() not in (old or b"")
    if old and manager.keys and BLOCK_BEGIN in old and not checks_same_project(old, command):
        manager.add(writer, top, command)
    elif old and manager.keys and BLOCK_BEGIN in old and has_new_source:
        manager.remove(writer, top, command)
        if writer.read(path) != old:
            manager.add(writer, top, command)
    elif old and manager is HUSKY and BLOCK_BEGIN in old:
        writer.write(path, _with_block_updated(old, command, renew), replacing=old)
    elif manager.runs_memobank(top):
        writer.note(f"{manager.name} already runs memobank")
    elif manager is not HUSKY or not os.path.isdir(paths.parent(path)):
        manager.add(writer, top, command)
    elif old is None:
        _write_our_hook(writer, path, command)
    elif old.startswith(b"#!") and not _is_shell_script(old):
        manager.add(writer, top, command)
    else:
        _join_script(writer, path, old, command)


def _join_script(writer: SetupWriter, path: str, old: bytes, command: list[str]) -> None:
    """Our block goes first, since the script may end in `exit` or `exec`."""
    preamble = PREAMBLE.match(old)
    writer.write(path, with_lines(old, preamble.end() if preamble else 0, _block(command)), replacing=old)
    if old == SHEBANG:
        writer.keep_on_undo(path)


def _remove_from_script(writer: SetupWriter, path: str, command: list[str]) -> None:
    old = writer.read(path) or b""
    place = find_block(old, BLOCK_BEGIN, BLOCK_END)
    if place is None:
        if runs_our_check(old):
            writer.note(f"kept the line that you added to {writer.shown(path)}; remove it by hand")
        return

    (our_line,) = CHECK_LINE.findall(_block(command))
    others = [line for line in CHECK_LINE.findall(old[place]) if not _has_same_registry(line, our_line)]
    if others:  # these lines are for the repository's other projects
        writer.write(path, _with_check_lines(old, place, others), replacing=old)
        return

    rest = without_lines(old, place)
    if rest == SHEBANG + RUN_EARLIER_HOOK:
        writer.remove(path, holding=old)
        earlier = f"{paths.parent(path)}/{EARLIER_HOOK}"
        if os.path.lexists(earlier):
            writer.rename(earlier, paths.name(path))
    elif rest == SHEBANG and not writer.was_there(path):
        writer.remove(path, holding=old)
    else:
        writer.write(path, rest, replacing=old)


def _join_existing_hook(writer: SetupWriter, path: str, old: bytes, command: list[str]) -> None:
    is_editable = not os.path.islink(path) and os.access(path, os.X_OK)
    if is_editable and _is_shell_script(old):
        _join_script(writer, path, old, command)
        return

    # Any other hook gets a new name, and ours runs it. That would break one that reads its own name.
    earlier = f"{paths.parent(path)}/{EARLIER_HOOK}"
    if os.path.lexists(earlier) or READS_ITS_OWN_NAME.search(old):
        writer.note(f"left {writer.shown(path)} alone; add this line to it:\n    {advisory_line(command)}")
        return
    writer.rename(path, EARLIER_HOOK)
    _write_our_hook(writer, path, command)


def _write_our_hook(writer: SetupWriter, path: str, command: list[str]) -> None:
    """If a hook was moved aside, ours runs it. An earlier `init` may have moved it and then been killed."""
    script = _script(command)
    if os.path.lexists(f"{paths.parent(path)}/{EARLIER_HOOK}"):
        script += RUN_EARLIER_HOOK
    writer.write(path, script, replacing=None, executable=True)


def _is_shell_script(script: bytes) -> bool:
    first_line, line_break, _ = script.partition(b"\n")
    return first_line.startswith(b"#!") and bool(line_break) and bool(SHELL_NAME.search(first_line))


def _with_block_updated(script: bytes, command: list[str], renew: bool) -> bytes:
    """Give our block a line for this project. Other lines stay as they are: they may have `--strict`."""
    place = find_block(script, BLOCK_BEGIN, BLOCK_END)
    if place is None:
        return script  # the user has written the command into a hook of their own

    old_lines = CHECK_LINE.findall(script[place])
    (wanted,) = CHECK_LINE.findall(_block(command))
    lines = list(old_lines)
    if not any(_has_same_registry(line, wanted) for line in lines):
        lines.append(wanted)
    elif command[0] != PROGRAM:
        (launcher,) = LAUNCHER.findall(wanted)
        lines = [LAUNCHER.sub(lambda _: launcher, line) for line in lines]
    return _with_check_lines(script, place, lines) if renew or lines != old_lines else script


def _has_same_registry(line: bytes, other: bytes) -> bool:
    return REGISTRY_OPTION.findall(line) == REGISTRY_OPTION.findall(other)


def _with_check_lines(script: bytes, place: slice, lines: list[bytes]) -> bytes:
    block = CHECK_LINE.sub(lambda _: b"\n".join(lines), _block(CHECK_COMMAND.split()))
    return script[: place.start] + block.replace(b"\n", line_end(script[place])) + script[place.stop :]


def _script(command: list[str]) -> bytes:
    return shipped("hooks/pre-commit").replace(CHECK_COMMAND, shlex.join(command)).encode()


def _block(command: list[str]) -> bytes:
    """The part of our script that can go into any shell script: all but the shebang."""
    _, _, block = _script(command).partition(b"\n")
    return block.rstrip()
