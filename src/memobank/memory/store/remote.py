"""Git over the network, and the URLs of remotes. It never prompts, outruns its timeout or shows a token."""

import atexit
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from memobank.base import paths
from memobank.base.credentials import TOKEN_VARIABLE, redact
from memobank.base.errors import MemobankError
from memobank.git.process import environment, git_program
from memobank.memory.store.writing import WAIT_FOR_REF_LOCK

TIMEOUT_SECONDS = 60
CLONE_TIMEOUT_SECONDS = 300
STOP_SECONDS = 1
MAX_MESSAGE_CHARACTERS = 400

NO_PROMPTS = {
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
IN_ENGLISH = {"LC_ALL": "C"}  # we read git's messages
# The shell reads the token from its environment, so the token is in no list of arguments.
TOKEN_HELPER = (
    '!f() { test "$1" = get && '
    f"printf 'username=x-access-token\\npassword=%s\\n' \"${TOKEN_VARIABLE}\"; }}; f"
)
LOGIN_REFUSED = r"Authentication failed|could not read (Username|Password)|returned error: 40[13]"
REJECTION = "rejected]"  # the end of both "[rejected]" and "[remote rejected]"
BUSY_BRANCH = r"cannot lock ref|failed to (lock|update ref)|incorrect old value|stale info"
DEFAULT_BRANCH = r"(?m)^ref: refs/heads/(\S+)\tHEAD$"

_running: set[subprocess.Popen[bytes]] = set()

USER_IN_URL = r"\w+://([^/@]*)@"
SCHEME_AND_USER = r"^(\w+://)?([^/@]*@)?"
PORT = r":\d+(?=/)"
SHORTEST_TOKEN = 20  # a user name of this length is probably a token


class PushRejectedError(MemobankError):
    """The remote answered, and did not take the push."""

    def __init__(self, message: str, *, was_busy: bool) -> None:
        super().__init__(message)
        self.was_busy = was_busy  # another push was updating the branch at that moment


class GitNetwork:
    """The network commands for one folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def clone(self, url: str) -> None:
        """Clone into the folder, which must be empty."""
        options = ["--quiet", "--template=", "--origin=origin", "--config=core.autocrlf=false"]
        self._run(["clone", *options, "--", url, "."], CLONE_TIMEOUT_SECONDS)

    def fetch(self, remote: str) -> None:
        options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--prune"]
        every_branch = f"+refs/heads/*:refs/remotes/{remote}/*"
        self._run(["fetch", *options, "--", remote, every_branch], TIMEOUT_SECONDS)

    def default_branch(self, remote: str) -> str:
        """The branch that a new clone would get. It is empty if the remote names none that exists."""
        output = self._run(["ls-remote", "--symref", "--", remote, "HEAD"], TIMEOUT_SECONDS)
        found = re.search(DEFAULT_BRANCH, output)
        return found[1] if found else ""

    def push(self, remote: str, commit: str, branch: str, *, onto: str | None) -> None:
        """Push a commit only if the remote's branch is still at `onto`, which must be an ancestor of it.

        A plain push would also succeed after someone has reset the branch, and so undo their purge.
        """
        reference = f"refs/heads/{branch}"
        options = ["--quiet", "--no-signed", f"--force-with-lease={reference}:{onto or ''}"]
        self._run(["push", *options, "--", remote, f"{commit}:{reference}"], TIMEOUT_SECONDS)

    def _run(self, arguments: Sequence[str], timeout: float) -> str:
        # A file and not a pipe: a pipe stays open for as long as any child of git lives.
        with tempfile.TemporaryFile() as output:
            process = _start(self._folder, arguments, output)
            try:
                if not _ends_within(process, timeout):
                    raise MemobankError(f"the remote did not answer within {timeout:g} seconds")
            finally:
                _stop(process)

            output.seek(0)
            said = output.read().decode(errors="replace")
        if process.returncode:
            raise self._failure(arguments[0], said)
        return said

    def _failure(self, command: str, output: str) -> MemobankError:
        words = []
        for line in output.splitlines():
            if not line.startswith("hint:"):
                words += line.split()
        cause = redact(" ".join(words))

        message = f"git {command} failed: {cause[:MAX_MESSAGE_CHARACTERS]}"
        if re.search(LOGIN_REFUSED, cause):
            message += f"; check your git credentials for this remote, or {TOKEN_VARIABLE}"
        if command == "push" and REJECTION in cause:
            return PushRejectedError(message, was_busy=bool(re.search(BUSY_BRANCH, cause)))
        return MemobankError(message)


def _start(folder: str, arguments: Sequence[str], output: IO[bytes]) -> subprocess.Popen[bytes]:
    command = [git_program(), *WAIT_FOR_REF_LOCK]  # in a reftable, a fetch and a commit share one lock
    if os.environ.get(TOKEN_VARIABLE):
        # The empty helper turns off the user's own helpers, which might store the token.
        command += ["-c", "credential.helper="]
        command += ["-c", f"credential.helper={TOKEN_HELPER}"]

    process = subprocess.Popen(
        [*command, *arguments],
        cwd=folder,
        env=environment() | NO_PROMPTS | IN_ENGLISH,
        start_new_session=True,  # then it has no terminal to ask on
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
    )
    _running.add(process)
    return process


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    """Wait in a thread, since `process.wait(seconds)` polls and notices the end up to 50 ms late."""
    waiter = threading.Thread(target=process.wait, daemon=True)
    waiter.start()
    waiter.join(seconds)
    return not waiter.is_alive()


def _stop(process: subprocess.Popen[bytes]) -> None:
    _running.discard(process)
    if process.poll() is not None:
        return
    with suppress(OSError, subprocess.TimeoutExpired):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGTERM)  # on this signal git removes its own lock files
        process.wait(STOP_SECONDS)


@atexit.register
def _stop_all() -> None:
    for process in list(_running):
        _stop(process)


# URLs.


def checked_url(url: str) -> str:
    """Refuse a URL that holds a credential. A local path is made absolute."""
    if _has_secret_user(url) or redact(url) != url:
        raise MemobankError(
            "the URL seems to hold a credential, which git would store;"
            f" use a credential helper or {TOKEN_VARIABLE}"
        )
    return paths.real(url) if os.path.exists(url) else url


def is_same_remote(first: str, second: str) -> bool:
    """Compare two remotes, each of which may be a path or a file, HTTPS or SSH URL."""
    return _normal_form(first) == _normal_form(second)


def repository_name(url: str) -> str:
    """The last part of a repository's URL or path, without `.git`."""
    path = _without_git_ending(url.replace("\\", "/"))
    return paths.name(path).rpartition(":")[2]


def _has_secret_user(url: str) -> bool:
    found = re.match(USER_IN_URL, url)
    if not found:
        return False
    user = found[1]
    return ":" in user or len(user) >= SHORTEST_TOKEN


def _normal_form(url: str) -> str:
    path = paths.respelled(url)
    if os.path.exists(path):
        address = paths.real(path)
    else:
        address = re.sub(SCHEME_AND_USER, "", url)
        address = re.sub(PORT, "", address)
    return _without_git_ending(address).replace(":", "/").casefold()


def _without_git_ending(path: str) -> str:
    path = path.rstrip("/")
    if path.endswith(".git"):
        return path.removesuffix(".git").removesuffix("/")
    return path
