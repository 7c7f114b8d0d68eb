"""Starting one of our own modules as a process, which may outlive this one."""

import subprocess
import sys
from collections.abc import Mapping, Sequence

if sys.platform == "win32":
    # With no console at all, each git that it starts would open a window.
    WINDOWS_FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    WINDOWS_FLAGS = 0

_started: list[subprocess.Popen[bytes]] = []  # Python warns when a running one is dropped


def module_command(module: str) -> list[str]:
    """The command that runs one of our modules. Start it in a folder of our own, never in a project.

    `-P` keeps the working folder off the import path, but an empty entry in `PYTHONPATH` puts it back.
    """
    flags = ["-P", "-E"] if sys.flags.ignore_environment else ["-P"]
    return [sys.executable, *flags, "-m", module]


def start_detached(
    module: str, arguments: Sequence[str], folder: str, environment: Mapping[str, str]
) -> None:
    """Run a module in `folder`. It inherits no pipe, so whoever waits for our output does not wait for it."""
    process = subprocess.Popen(
        [*module_command(module), *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=WINDOWS_FLAGS,
    )
    _started.append(process)
