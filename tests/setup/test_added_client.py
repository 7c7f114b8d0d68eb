"""One new file is all that a new client needs."""

import json
import sys

import pytest
from support import doc

CLIENT_FILE = """
from memobank.clients.base import Client, Hooks, Trigger

class AcmeHooks(Hooks):
    project_file = ".acme/hooks.json"
    user_file = "~/.acme/hooks.json"
    triggers = (Trigger("open"),)
    file_keys = ("target",)
    context_event = "open"

    def is_sender(self, payload):
        return "acme_version" in payload

    def context_reply(self, event, text):
        return {"say": text}

class Acme(Client):
    project_files = (".acme/servers.json",)
    user_files = ("~/.acme/servers.json",)
    servers_key = "tools"
    hooks = AcmeHooks()

CLIENT = Acme()
"""
LAUNCHER = """
import sys
import memobank.clients
from memobank.__main__ import main

memobank.clients.__path__.append(sys.argv.pop(1))
sys.exit(main())
"""


@pytest.fixture
def project(make):
    return make(doc("pay", ["src/**"]))


@pytest.fixture
def memobank(project, tmp_path):
    """Runs the command with the client `acme-agent` added."""
    folder = tmp_path / "clients"
    folder.mkdir()
    (folder / "acme_agent.py").write_text(CLIENT_FILE)

    def run(*args, **options):
        return project.call([sys.executable, "-c", LAUNCHER, folder, *args], **options).stdout

    return run


def test_install_writes_its_files(project, memobank):
    memobank("install", "acme-agent", "--hooks")
    servers = json.loads(project.read(".acme/servers.json"))
    assert servers == {"tools": {"memobank": {"command": "memobank", "args": ["serve"]}}}
    assert "memobank agent-hook acme-agent" in project.read(".acme/hooks.json")


def test_undo_removes_its_files(project, memobank):
    before = project.files()
    memobank("install", "acme-agent", "--hooks")
    memobank("install", "acme-agent", "--undo")
    assert project.files() == before


@pytest.mark.parametrize("registered_for", ["acme-agent", "claude-code"])
def test_the_agent_hook_speaks_its_format(memobank, registered_for):
    payload = {"acme_version": 1, "hook_event_name": "open", "tool_input": {"target": "src/a.py"}}
    reply = memobank("agent-hook", registered_for, stdin=json.dumps(payload))
    assert "NEVER guess" in json.loads(reply)["say"]
