"""Installing the pre-commit hook where git will look for it, beside whatever is there."""

import os
import re
import shlex

from memobank.authoring.files import find_block, line_end, shipped
from memobank.authoring.hook_managers import advisory_line, manager_of
from memobank.corpus.island import Island
from memobank.corpus.registry import REGISTRY_NAME
from memobank.git.repo import find_top
from memobank.git.settings import hooks_folder, is_hooks_path_shared
from memobank.support import paths
from memobank.support.text import one_line
from memobank.support.writing import Writer

CHECK_COMMAND = "memobank check --mode staged"
BLOCK_BEGIN = b"# memobank:begin"
BLOCK_END = b"# memobank:end"

QUOTED_WORD = rb"""(?:'[^']*'|"'"|[^\s'])++"""  # as `shlex.quote` writes one; it may hold a line break
REGISTRY_OPTION = re.compile(rb"--registry " + QUOTED_WORD)
CHECK_LINE = re.compile(rb"^memobank_advise (?:%b|[^\r\n])*+" % REGISTRY_OPTION.pattern, re.MULTILINE)
SHELL_NAME = re.compile(rb"\b(ba|da|z|k)?sh\b")
READS_ITS_OWN_NAME = re.compile(rb"\$\{?0\b|BASH_SOURCE|argv\[0\]|PROGRAM_NAME")

EARLIER_HOOK = "pre-commit.before-memobank"
RUN_EARLIER_HOOK = f"""\
earlier="$(dirname "$0")/{EARLIER_HOOK}"
if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi
""".encode()


def hook_path(top: str) -> str:
    return f"{paths.real(hooks_folder(top))}/pre-commit"


def runs_our_check(script: bytes | None) -> bool:
    return script is not None and CHECK_COMMAND.encode() in script


def repositories_to_hook(island: Island) -> list[str]:
    """The top of each repository that holds a part of the island."""
    tops = {find_top(island.root), *(slice_.top for slice_ in island.own_slices)}
    return sorted(top for top in tops if top)


def install_git_hooks(writer: Writer, island: Island, *, renew: bool) -> None:
    tops = repositories_to_hook(island)
    if not tops:
        writer.note(
            "skipped the git hook: this is not a git repository; run `git init`, then `memobank init`"
        )
    for top in tops:
        with writer.noting_refusal():
            _install(writer, top, _check_command(island, top), renew)


def _check_command(island: Island, top: str) -> list[str]:
    command = CHECK_COMMAND.split()
    # Git runs a hook in the repository's top, and the search for the registry only goes up from there.
    is_found = paths.name(island.registry) == REGISTRY_NAME and paths.is_within(top, island.root)
    if not is_found:
        command += ["--registry", paths.relative(island.registry, top)]
    return command


def _install(writer: Writer, top: str, command: list[str], renew: bool) -> None:
    path = hook_path(top)
    folder = paths.parent(path)
    if os.path.exists(folder) and not os.path.isdir(folder):
        writer.note(f"skipped the git hook: core.hooksPath is {one_line(folder)}, which turns hooks off")
        return

    writer.check_links(hooks_folder(top))  # `path` has them resolved
    old = writer.read(path)
    if old and runs_our_check(old):
        writer.write(path, _with_block_updated(old, command, renew), replacing=old)
        return

    advice = _advice_if_not_ours(path, top, command)
    if advice:
        writer.note(advice)
    elif old is None and not os.path.islink(path):
        _write_our_hook(writer, path, command)
    else:
        _join_existing_hook(writer, path, old or b"", command)


def _advice_if_not_ours(path: str, top: str, command: list[str]) -> str:
    """What to tell the user if the hook belongs to a hook manager, or to every repository."""
    manager = manager_of(path, top)
    if manager and manager.runs_memobank(top):
        return f"{manager.name} already runs memobank"
    if manager:
        return manager.advice(command)
    if is_hooks_path_shared(top) and not paths.is_within(path, top):
        return (
            f"core.hooksPath makes every repository share {one_line(path)}; to check this one, add:\n"
            f"    if [ -f {REGISTRY_NAME} ]; then {advisory_line(command)}; fi"
        )
    return ""


def _join_existing_hook(writer: Writer, path: str, old: bytes, command: list[str]) -> None:
    is_editable = not os.path.islink(path) and os.access(path, os.X_OK)
    if is_editable and _is_shell_script(old):
        # Our block goes first, since the script may end in `exit` or `exec`.
        shebang, _, rest = old.partition(b"\n")
        block = (_block(command) + b"\n").replace(b"\n", line_end(old))
        writer.write(path, shebang + b"\n" + block + rest, replacing=old)
        return

    # Any other hook gets a new name, and ours runs it. That would break one that reads its own name.
    earlier = f"{paths.parent(path)}/{EARLIER_HOOK}"
    if os.path.lexists(earlier) or READS_ITS_OWN_NAME.search(old):
        writer.note(f"left {writer.shown(path)} alone; add this line to it:\n    {advisory_line(command)}")
        return
    writer.rename(path, EARLIER_HOOK)
    _write_our_hook(writer, path, command)


def _write_our_hook(writer: Writer, path: str, command: list[str]) -> None:
    """It runs the hook that was moved aside, whether by this run or by one that was killed after that."""
    script = _script(command)
    if os.path.lexists(f"{paths.parent(path)}/{EARLIER_HOOK}"):
        script += RUN_EARLIER_HOOK
    writer.write(path, script, replacing=None, executable=True)


def _is_shell_script(script: bytes) -> bool:
    first_line, line_break, _ = script.partition(b"\n")
    return first_line.startswith(b"#!") and bool(line_break) and bool(SHELL_NAME.search(first_line))


def _with_block_updated(script: bytes, command: list[str], renew: bool) -> bytes:
    """Give our block a line for this island. Other lines stay as they are: they may have `--strict`."""
    place = find_block(script, BLOCK_BEGIN, BLOCK_END)
    if place is None:
        return script  # the user has written the command into a hook of their own

    old_block = script[place]
    new_block = _block(command)
    lines = CHECK_LINE.findall(old_block)
    (wanted_line,) = CHECK_LINE.findall(new_block)
    registries = [REGISTRY_OPTION.findall(line) for line in lines]
    if REGISTRY_OPTION.findall(wanted_line) not in registries:
        lines.append(wanted_line)
    elif not renew:
        return script

    new_block = new_block.replace(wanted_line, b"\n".join(lines))
    new_block = new_block.replace(b"\n", line_end(old_block))
    return script[: place.start] + new_block + script[place.stop :]


def _script(command: list[str]) -> bytes:
    return shipped("hooks/pre-commit").replace(CHECK_COMMAND, shlex.join(command)).encode()


def _block(command: list[str]) -> bytes:
    """The part of our script that can go into any shell script: all but the shebang."""
    _, _, block = _script(command).partition(b"\n")
    return block.rstrip()
