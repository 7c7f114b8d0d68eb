"""What real clients have sent, played to the hook again. `client_tests/run --record` writes the files."""

import json
import re

import pytest
from support import ROOT, doc, posix_only

PAYLOADS = ROOT / "tests/payloads"
CLIENTS = ["claude-code", "codex", "copilot", "copilot-claude", "copilot-gpt", "gemini", "opencode"]
PROBES = ["read", "edit", "new", "cat", "sed", "pair"]

pytestmark = posix_only


@pytest.fixture
def play(make, home):
    """Gives each event of a recording with the hook's reply, both as JSON text."""
    files = {}
    for probe in PROBES:
        files |= doc(probe, [f"src/{probe}/**"], f"## Restrictions\n- RULE-{probe} MUST hold.\n")
        files |= {f"src/{probe}/a.py": "", f"src/{probe}/b.py": ""}
    project = make(files)

    def play(client, scenario):
        for line in (PAYLOADS / client / f"{scenario}.jsonl").read_text("utf-8").splitlines():
            call = json.loads(line.replace("/PROJECT", str(project.root)).replace("/HOME", str(home)))
            payload = json.dumps(call["payload"])
            done = project.run(*call["argv"], stdin=payload)
            assert done.stderr == ""
            yield payload, done.stdout

    return play


def rules_in(reply):
    return sorted(set(re.findall(r"RULE-(\w+)", reply)))


@pytest.mark.parametrize("client", CLIENTS)
def test_each_way_to_a_file_brings_its_rule_once(play, client):
    delivered = [rule for _, reply in play(client, "hooks") for rule in rules_in(reply)]
    assert delivered == ["read", "edit", "new", "cat", "sed"]


@pytest.mark.parametrize(
    "client", [client for client in CLIENTS if client != "codex"]
)  # its turns are in a file
def test_the_gate_holds_the_edits_whose_rules_the_model_has_not_seen(play, client):
    held = []
    for payload, reply in play(client, "gate"):
        if "held back" in reply:
            held.append(re.search(r"src/(\w+/\w+)\.py", payload)[1])
    assert sorted(held) == ["edit/a", "new/n", "pair/a", "pair/b", "read/a"]


@pytest.mark.parametrize("client", ["claude-code", "codex", "copilot", "gemini"])
def test_a_subagent_and_its_parent_each_get_a_rule(play, client):
    delivered = [rule for _, reply in play(client, "subagent") for rule in rules_in(reply)]
    assert delivered == ["edit", "edit", "pair", "pair"]
