"""What the benchmarks share."""

import json
import os
import statistics
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

MEMOBANK = str(Path(sysconfig.get_path("scripts")) / "memobank")


def isolate(folder):
    """Keeps the user's settings, caches and memory out of the figures, and out of harm's way."""
    (folder / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(HOME=str(folder), MEMOBANK_CACHE_DIR=str(folder / "cache"))
    os.environ.update(MEMOBANK_MEMORY_DIR=str(folder / "memory"))


def run(folder, *command, stdin=""):
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True, check=True).stdout


def timed_ms(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def against(baseline, work, runs, prepare=lambda: None):
    """The median time of `work`, and its ratio to `baseline`. They take turns, so both meet the same load."""
    theirs, ours = [], []
    for _ in range(runs):
        prepare()
        ours.append(timed_ms(work))
        theirs.append(timed_ms(baseline))
    return f"{statistics.median(ours):,.0f} ms, {statistics.median(ours) / statistics.median(theirs):.1f}x"


@contextmanager
def server(folder, *args):
    """Plain JSON-RPC, so that no client library's time is counted."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([MEMOBANK, *args], cwd=folder, text=True, **pipes) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)

        def call(tool, **arguments):
            send(id=1, method="tools/call", params={"name": tool, "arguments": arguments})
            result = json.loads(process.stdout.readline())["result"]
            assert not result.get("isError"), result
            return result["structuredContent"]

        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "b", "version": "1"},
        }
        send(id=0, method="initialize", params=hello)
        process.stdout.readline()
        send(method="notifications/initialized")
        yield call
