"""What real clients send to the server, and the SDK's own client does not."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import doc

INITIALIZE = {"protocolVersion": "2025-06-18", "capabilities": {}}
CALL = {"name": "docs_get", "arguments": {"id": "pay"}}


def envelope(client):
    about = {
        "protocolVersion": "2026-07-28",
        "clientInfo": {"name": client, "version": "1"},
        "clientCapabilities": {},
    }
    return {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}}


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"]))


@contextmanager
def plain_server(project):
    """Gives a function that sends some requests at once, and gives the result of the last."""
    command = [sys.executable, "-m", "memobank", "serve"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=project.root, stdin=pipe, stdout=pipe, encoding="utf-8") as server:

        def ask(*requests):
            for method, parameters in requests:
                request = {"jsonrpc": "2.0", "id": method, "method": method, "params": parameters}
                print(json.dumps(request), file=server.stdin, flush=True)
            replies = map(json.loads, server.stdout)
            return next(reply for reply in replies if reply["id"] == method)["result"]

        yield ask
    assert server.returncode == 0


@pytest.mark.parametrize("waits_for_the_answer", [False, True])
def test_a_client_may_fall_back_to_initialize(project, waits_for_the_answer):
    discover = ("server/discover", envelope("slow"))
    initialize = ("initialize", INITIALIZE | {"clientInfo": {"name": "slow", "version": "1"}})
    with plain_server(project) as ask:
        if waits_for_the_answer:
            ask(discover)
        result = ask(initialize) if waits_for_the_answer else ask(discover, initialize)
        assert result["protocolVersion"] == "2025-06-18"
        assert ask(("tools/call", CALL))["structuredContent"]["id"] == "pay"


@pytest.mark.parametrize("is_new_protocol", [False, True])
def test_codex_gets_a_reply_in_one_form(project, is_new_protocol):
    with plain_server(project) as ask:
        if not is_new_protocol:
            ask(("initialize", INITIALIZE | {"clientInfo": {"name": "codex-mcp-client", "version": "1"}}))
        result = ask(("tools/call", CALL | envelope("codex-mcp-client") if is_new_protocol else CALL))
    assert "NEVER guess" in result["content"][0]["text"]
    assert "structuredContent" not in result


def test_the_argument_that_gemini_adds_is_ignored(project):
    with project.serve() as mcp:
        assert mcp("docs_get", id="pay", wait_for_previous=True)["id"] == "pay"
