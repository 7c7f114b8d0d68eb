"""Running the command line in the test's own process, which is ten times as quick as starting Python.

The command gets what a new process would: its own folder, environment and standard streams, and empty caches.
"""

import functools
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, chdir, contextmanager
from unittest import mock

from memobank.base import workers
from memobank.cli.main import run as run_command_line

SERVERS = {"serve", "ui"}
# Python reads these when it starts. A test changes PATH to put in a git that may kill its caller.
VARIABLES_OF_A_PROCESS = ("PYTHON", "LC_", "LANG", "TMPDIR", "PATH")
THREAD_ENDING_SECONDS = 5
CACHED_FUNCTION = type(functools.cache(print))
KEPT_RESULTS = {"build_stamp"}  # slow, and it depends only on our installed code


def is_possible(arguments, env):
    """Whether the command would do here what it does in a process of its own."""
    if threading.current_thread() is not threading.main_thread():
        return False  # threads share one folder and one environment
    if SERVERS.intersection(arguments) and "--help" not in arguments:
        return False
    if {"doctor", "benchmark"}.intersection(arguments) and sys.platform == "win32":
        return False  # a handshake with a server leaves a thread there
    changed = [name for name, _ in env.items() ^ os.environ.items()]
    return not any(name.startswith(VARIABLES_OF_A_PROCESS) for name in changed)


def run(command, *, cwd, env, stdin):
    """Like `subprocess.run`. `command` starts with the path of the `memobank` script."""
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
        files[0].write(stdin.encode(errors="replace"))
        files[0].seek(0)
        with (
            chdir(cwd),
            _environment(env),
            _leaving_no_thread(),
            mock.patch.object(sys, "argv", command),
            mock.patch.object(workers, "can_fork", return_value=False),  # the test runner has threads
            _standard_stream("stdin", 0, files[0]),
            _standard_stream("stdout", 1, files[1]),
            _standard_stream("stderr", 2, files[2]),
        ):
            code = _exit_code(command[1:])
        return subprocess.CompletedProcess(command, code, _text_of(files[1]), _text_of(files[2]))


def forget_cached_results():
    """Empty each `functools.cache` of ours, so that no command or test profits from an earlier one."""
    for function in _cached_functions(len(sys.modules)):
        function.cache_clear()


@functools.lru_cache(maxsize=1)
def _cached_functions(module_count):
    """The count makes us look again after an import."""
    functions = set()
    for name, module in list(sys.modules.items()):
        if name.startswith("memobank."):
            functions.update(value for value in vars(module).values() if type(value) is CACHED_FUNCTION)
    return [function for function in functions if function.__name__ not in KEPT_RESULTS]


def _exit_code(arguments):
    forget_cached_results()
    try:
        return run_command_line(arguments)
    except SystemExit as stop:  # as `argparse` ends after `--help`
        return stop.code or 0
    finally:
        forget_cached_results()


@contextmanager
def _leaving_no_thread():
    """The end of a process stops its threads. Here they would go on, and disturb later commands."""
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        thread.join(THREAD_ENDING_SECONDS)
        assert not thread.is_alive(), "the command left a thread; mark the test with real_processes"


@contextmanager
def _environment(env):
    before = dict(os.environ)
    _set_environment(env)
    try:
        yield
    finally:
        _set_environment(before)


def _set_environment(env):
    for name in os.environ.keys() - env.keys():
        del os.environ[name]
    os.environ.update(env)
    if sys.platform != "win32":
        time.tzset()


@contextmanager
def _standard_stream(name, descriptor, file):
    """Replace the descriptor too, since the programs that a command starts inherit it."""
    mode = "r" if name == "stdin" else "w"
    errors = "backslashreplace" if name == "stderr" else "strict"
    original = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        with (
            open(descriptor, mode, encoding="utf-8", errors=errors, closefd=False) as stream,
            mock.patch.object(sys, name, stream),
        ):
            yield
    finally:
        os.dup2(original, descriptor)
        os.close(original)


def _text_of(file):
    file.seek(0)
    with open(file.fileno(), encoding="utf-8", errors="replace", closefd=False) as text:
        return text.read()
