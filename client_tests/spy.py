"""A wrapper around `memobank` that logs what a client and memobank say to each other."""

import json
import shlex
import shutil
import sysconfig
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
REAL_PROGRAM = Path(sysconfig.get_path("scripts"), "memobank")
FROM_SPEC_SERVER = "serve<"  # a label in the log


class HookCall(NamedTuple):
    """One run of the hook. `argv` is what follows the program's name. `reply` is None if it was silent."""

    argv: list[str]
    payload: dict
    reply: dict | None


class Spy:
    """The wrapper in the folder `programs`, and its logs in the folder `logs`."""

    def __init__(self, programs, logs):
        self._programs = programs
        self._logs = logs
        self._server_log = logs / "mcp.log"
        self._server_log.touch()
        shutil.copy(HERE / "wait_for_servers.sh", programs)
        self.write_wrapper()

    def write_wrapper(self, server_delay_seconds=0):
        lines = [
            "#!/bin/sh",
            f"real={shlex.quote(str(REAL_PROGRAM))}",
            f"logs={shlex.quote(str(self._logs))}",
            f"server_delay={server_delay_seconds}",
            (HERE / "spy.sh").read_text("utf-8"),
        ]
        wrapper = self._programs / "memobank"
        wrapper.write_text("\n".join(lines), "utf-8")
        wrapper.chmod(0o755)

    def remove_wrapper(self):
        (self._programs / "memobank").unlink()

    def waiting_command(self, server_count):
        """A shell command that ends once that many servers have listed their tools."""
        script = self._programs / "wait_for_servers.sh"
        return shlex.join(["sh", str(script), str(self._server_log), str(server_count)])

    def listed_tools(self):
        """The tools that the spec server listed. There are none if the client never connected."""
        for line in self._server_log.read_text("utf-8").splitlines():
            label, _, message = line.partition(" ")
            if label != FROM_SPEC_SERVER:
                continue
            result = json.loads(message).get("result", {})
            if "tools" in result:
                return result["tools"]
        return []

    def hook_calls(self):
        """Every `HookCall`, in the order in which they started."""
        calls = []
        for reply_file in sorted(self._logs.glob("hooks/*/reply")):
            argv = reply_file.with_name("argv").read_text("utf-8").splitlines()
            payload = json.loads(reply_file.with_name("payload").read_bytes())
            reply = json.loads(reply_file.read_bytes() or "null")
            calls.append(HookCall(argv, payload, reply))
        return calls
