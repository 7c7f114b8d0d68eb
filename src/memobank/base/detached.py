"""Starting one of our own modules as a process that outlives this one."""

import subprocess
import sys
from collections.abc import Mapping, Sequence

if sys.platform == "win32":
    # With no console at all, each git that it starts would open a window.
    WINDOWS_FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
else:
    WINDOWS_FLAGS = 0

_started: list[subprocess.Popen[bytes]] = []  # Python warns when a running one is dropped


def start_detached(
    module: str, arguments: Sequence[str], folder: str, environment: Mapping[str, str]
) -> None:
    """It inherits no pipe, so whoever waits for our output does not wait for it.

    `folder` must be our own: an empty entry in `PYTHONPATH` would make a project's files importable.
    """
    flags = ["-P", "-E"] if sys.flags.ignore_environment else ["-P"]
    process = subprocess.Popen(
        [sys.executable, *flags, "-m", module, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=WINDOWS_FLAGS,
    )
    _started.append(process)
