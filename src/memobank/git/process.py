"""Starting git, and reading what it prints."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import IO, TYPE_CHECKING

from memobank.base import paths
from memobank.base.errors import MemobankError
from memobank.base.programs import find_program
from memobank.git import budget

if TYPE_CHECKING:
    import subprocess

# A hook inherits these from the repository that is being committed. They would redirect us in any other.
REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)
OUR_VARIABLES = {
    "GIT_DEFAULT_REF_FORMAT": "files",  # for a store that we make: we read those without starting git
    "GIT_OPTIONAL_LOCKS": "0",  # a lock of ours would race with the user's own git
    "GIT_NO_REPLACE_OBJECTS": "1",  # the cache relies on an id naming the same content for ever
    "GIT_TERMINAL_PROMPT": "0",
}
# These keep a partial clone from fetching. Older git ignores the first, so the second makes its fetch fail.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# Left alone, `git log` takes 250 MB on a long history, and is no faster for it.
MEMORY_LIMITS = ("-c", "core.deltaBaseCacheLimit=24m")
CHUNK_BYTES = 256 * 1024
LONGEST_QUOTED_ERROR = 400


class Git:
    """Runs git in one folder. Call `close` after using `start_early` or `ask`."""

    def __init__(self, top: str, variables: Mapping[str, str] | None = None) -> None:
        self.top = top
        self.variables = dict(variables or {})
        self.inherited_files: tuple[int, ...] = ()  # descriptors that each git process keeps open
        # Each of these writes to a temporary file, since a pipe would fill up and stop it.
        self._started_early: dict[tuple[str, ...], tuple[subprocess.Popen[bytes], IO[bytes]]] = {}
        # The key holds our process id, since a forked child must not use its parent's pipes.
        self._batch_processes: dict[tuple[int, tuple[str, ...]], subprocess.Popen[bytes]] = {}

    def run(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> bytes:
        """Run a command to its end. An exit code that is not in `ok` is an error."""
        process, spool = self._started_early.pop(args, None) or (self._start(args), None)
        stdout, stderr = process.communicate(stdin)
        if spool:
            with spool:
                spool.seek(0)
                stdout = spool.read()
        budget.check_guard()
        if process.returncode not in ok:
            raise self._failure(args, stderr)
        return stdout

    def text(self, *args: str, ok: Sequence[int] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).rstrip("\n")

    def stream(self, *args: str, separator: str = "\0") -> Generator[str, None, None]:
        """Yield the fields of a long output as they arrive. Git is stopped if the reader stops."""
        process, spool = self._started_early.pop(args, None) or (self._start(args), None)
        output = spool or process.stdout
        assert output
        assert process.stderr

        with process, output:
            try:
                stderr = b""
                if spool:
                    stderr = process.stderr.read()  # this returns when git has finished
                    spool.seek(0)
                yield from _fields(output, separator)
                stderr += process.stderr.read()
                if process.wait():
                    raise self._failure(args, stderr)
            finally:
                process.kill()

    def start_early(self, *args: str) -> None:
        """Start a slow command in the background. `run` or `stream` with the same arguments picks it up."""
        if args in self._started_early:
            return
        import tempfile

        with suppress(OSError), ExitStack() as on_failure:
            spool = on_failure.enter_context(tempfile.TemporaryFile())
            self._started_early[args] = (self._start(args, spool), spool)
            on_failure.pop_all()

    def ask(self, args: tuple[str, ...], request: bytes, quiet: bool = False) -> tuple[bytes, IO[bytes]]:
        """Send one line to a batch command. Give the first line of the reply, and the stream for the rest.

        The process stays alive for the next request, so the number of processes does not grow with the work.
        Nobody reads its messages meanwhile, so a command that may print many must be `quiet`, or it blocks.
        """
        key = (os.getpid(), args)
        if key in self._batch_processes and self._batch_processes[key].returncode is not None:
            self._batch_processes.pop(key).communicate()  # it was stopped with some optional work
        if key not in self._batch_processes:
            self._batch_processes[key] = self._start(args, quiet=quiet)
        process = self._batch_processes[key]
        budget.watch(process)
        assert process.stdin
        assert process.stdout

        reply = b""
        with suppress(OSError):
            os.write(process.stdin.fileno(), request + b"\n")
            reply = process.stdout.readline()
        if not reply:
            del self._batch_processes[key]
            _, stderr = process.communicate()
            raise self._failure(args, stderr or b"")
        return reply, process.stdout

    def close(self) -> None:
        for process in self._batch_processes.values():
            process.communicate()
        self._batch_processes.clear()

        for process, spool in self._started_early.values():
            with process, spool:
                process.kill()
        self._started_early.clear()

    def _start(
        self, args: Sequence[str], output: IO[bytes] | None = None, quiet: bool = False
    ) -> subprocess.Popen[bytes]:
        import subprocess

        budget.check_guard()
        try:
            process = subprocess.Popen(
                [git_program(), *MEMORY_LIMITS, *args],
                cwd=paths.for_system(self.top),
                env=environment() | self.variables | (OFFLINE if budget.is_limited() else {}),
                pass_fds=self.inherited_files,
                stdin=subprocess.PIPE,
                stdout=output or subprocess.PIPE,
                stderr=subprocess.DEVNULL if quiet else subprocess.PIPE,
                start_new_session=budget.may_stop(),  # so that it can be killed with its children
            )
        except (FileNotFoundError, NotADirectoryError):
            raise MemobankError(f"git cannot run in {self.top}, since that folder is gone") from None
        budget.watch(process)
        return process

    def _failure(self, args: Sequence[str], stderr: bytes) -> Exception:
        if budget.may_stop():
            return budget.NotKnownYetError()
        words = stderr.decode(errors="replace").split()
        said = " ".join(words)[:LONGEST_QUOTED_ERROR] or "no message"
        return MemobankError(f"git {_subcommand(args)} failed in {self.top}: {said}")


def git_program() -> str:
    # Windows gives a `git.cmd` to its shell, which would read a user's text as commands.
    program = find_program("git.exe" if sys.platform == "win32" else "git")
    if not program:
        raise MemobankError("git is not on PATH; install git 2.31 or later")
    return program


def environment() -> dict[str, str]:
    """The user's environment, without what would change which repository git reads or how."""
    variables = {}
    for name, value in os.environ.items():
        if name not in REPOSITORY_VARIABLES and not name.endswith("_PATHSPECS"):
            variables[name] = value
    return variables | OUR_VARIABLES


def split_names(output: bytes) -> list[str]:
    """Split the output of a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def quoted(name: str) -> bytes:
    """Write a path for the commands that read one path a line."""
    escaped = re.sub(rb'["\\\x00-\x1f]', _octal_escape, os.fsencode(name))
    return b'"' + escaped + b'"'


def _octal_escape(byte: re.Match[bytes]) -> bytes:
    return b"\\%03o" % ord(byte[0])


def _subcommand(args: Sequence[str]) -> str:
    for word in args:
        if not word.startswith("-") and "=" not in word:
            return word
    return args[0]


def _fields(output: IO[bytes], separator: str) -> Generator[str, None, None]:
    unfinished = b""
    while True:
        chunk = os.read(output.fileno(), CHUNK_BYTES)
        if not chunk:
            return
        finished, found, unfinished = (unfinished + chunk).rpartition(separator.encode())
        if found:
            yield from os.fsdecode(finished).split(separator)
