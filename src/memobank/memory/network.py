"""Git over the network: it never prompts, never outlasts its time, and never shows a token."""

import atexit
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress

from memobank.git.process import environment
from memobank.memory.secrets import TOKEN_VARIABLE, redact
from memobank.support.errors import MemobankError

TIMEOUT_SECONDS = 60
NO_PROMPTS = {"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never", "LC_ALL": "C"}
# The shell reads the token from its environment. The empty helper drops the others, which might store it.
TOKEN_HELPER = (
    *("-c", "credential.helper=", "-c"),
    'credential.helper=!f() { test "$1" = get &&'
    f" printf 'username=x-access-token\\npassword=%s\\n' \"${TOKEN_VARIABLE}\"; }}; f",
)

_running: set[subprocess.Popen[bytes]] = set()


def run_remote(folder: str, *args: str, timeout: float = TIMEOUT_SECONDS) -> None:
    command = ["git", *(TOKEN_HELPER if os.environ.get(TOKEN_VARIABLE) else ()), *args]
    # A file, since a pipe stays open while any child lives; a session of its own has no terminal to ask on.
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment() | NO_PROMPTS, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=output, stderr=output,
        )  # fmt: skip
        _running.add(process)
        try:
            process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise MemobankError(f"the remote did not answer within {timeout:g} seconds") from None
        finally:
            _stop(process)
        if process.returncode:
            output.seek(0)
            lines = [
                line
                for line in output.read().decode(errors="replace").splitlines()
                if not line.startswith("hint:")
            ]
            raise MemobankError(f"git {args[0]} failed: {redact(' '.join(' '.join(lines).split()))[:400]}")


def _stop(process: subprocess.Popen[bytes]) -> None:
    _running.discard(process)
    if process.poll() is None:
        with suppress(OSError, subprocess.TimeoutExpired):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGTERM)  # git then removes its own locks
            process.wait(1)


@atexit.register
def _stop_all() -> None:
    for process in list(_running):
        _stop(process)
