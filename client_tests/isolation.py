"""The only place that starts a client, and the checks that it starts nowhere but in isolation."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest

CLIENT_TIMEOUT_SECONDS = 180

VARIABLES_FROM_RUN = {"PATH", "CLIENTS_PREFIX", "CLIENTS_WORK", "CLIENTS_NODE"}
# What the shell, Python and pytest add to an empty environment.
AUTOMATIC_VARIABLES = set("_ PWD SHLVL LC_CTYPE COLUMNS LINES PYTEST_VERSION PYTEST_CURRENT_TEST".split())


class Sandbox(NamedTuple):
    """The places that `client_tests/run` has prepared."""

    prefix: Path  # where npm installed the clients
    work: Path  # where the scratch projects go
    node: Path
    system_path: str


def require_sandbox():
    """Give the `Sandbox`. If this process is not isolated, end the whole test run."""
    if os.environ.keys() - AUTOMATIC_VARIABLES != VARIABLES_FROM_RUN:
        refuse("the environment is not empty")
    if interfaces_that_are_up() != ["lo"]:
        refuse("loopback is not the only network interface that is up")
    return Sandbox(
        prefix=Path(os.environ["CLIENTS_PREFIX"]),
        work=Path(os.environ["CLIENTS_WORK"]),
        node=Path(os.environ["CLIENTS_NODE"]),
        system_path=os.environ["PATH"],
    )


def refuse(cause):
    message = f"no client may start, since {cause}; use client_tests/run"
    pytest.exit(message, returncode=pytest.ExitCode.USAGE_ERROR)


def interfaces_that_are_up():
    listing = subprocess.check_output(["ip", "-json", "link", "show", "up"])
    # Some versions of `ip` print an empty object for each interface that is down.
    return [link["ifname"] for link in json.loads(listing) if link]


def run_client(program, arguments, *, cwd, environment, log):
    """Run a client until it ends or its time is up, and then end all that it has started."""
    sandbox = require_sandbox()
    with log.open("w") as output:
        process = subprocess.Popen(
            [sandbox.prefix / "bin" / program, *arguments],
            cwd=cwd,
            env=environment | {"PWD": str(cwd)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(CLIENT_TIMEOUT_SECONDS)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
