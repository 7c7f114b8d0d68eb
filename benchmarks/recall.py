"""How often a prompt or a failed command brings the entry that fits, and how often anything comes unasked.

Usage: recall.py [measured|tuning]...
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import yaml
from timing import MEMOBANK, isolate, run

CASES = Path(__file__).parent / "recall_cases"
ID_IN_REPLY = r"(?m)^- \w+: .*?\bcase-(\w+)\)"


def make_project(scratch):
    """Make a project whose personal store holds the entries."""
    isolate(scratch)
    run(scratch, "git", "init", "project")
    records = []
    for line in (CASES / "entries.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            id, kind, title, body = line.split(" | ")
            records.append(json.dumps({"id": f"case-{id}", "kind": kind, "title": title, "body": body}))
    (scratch / "entries.jsonl").write_text("\n".join(records))
    run(scratch / "project", MEMOBANK, "memory", "import", scratch / "entries.jsonl")
    return scratch / "project"


def recalled(project, case, conversation):
    """The ids of the entries that the hook gives to a new conversation."""
    if "prompt" in case:
        event = {"hook_event_name": "UserPromptSubmit", "prompt": case["prompt"]}
    else:
        call = {"tool_name": "Bash", "tool_input": {"command": "make"}}
        event = {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 1\n{case['error']}", **call}
    event |= {"session_id": conversation, "cwd": str(project)}
    reply = run(project, MEMOBANK, "agent-hook", "claude-code", "--memory", stdin=json.dumps(event))
    return (
        re.findall(ID_IN_REPLY, json.loads(reply)["hookSpecificOutput"]["additionalContext"]) if reply else []
    )


def measure(project, name):
    """Print each mistake, and then the counts."""
    cases = yaml.safe_load((CASES / f"{name}.yaml").read_text("utf-8"))
    right = unasked = with_others = 0
    for number, case in enumerate(cases):
        came = recalled(project, case, f"{name} {number}")
        wanted = [case["wants"]] if "wants" in case else []
        if wanted:
            right += wanted[0] in came
            with_others += bool(set(came) - set(wanted))
        else:
            unasked += bool(came)
        if came != wanted:
            print(f"  wanted {wanted}, got {came}: {(case.get('prompt') or case['error'])[-70:]!r}")

    fitting = sum("wants" in case for case in cases)
    print(f"{name}: the right entry came for {right} of {fitting}, and another one for {with_others}.")
    print(f"{name}: something came for {unasked} of the {len(cases) - fitting} that no entry fits.")


def main():
    with tempfile.TemporaryDirectory() as folder:
        project = make_project(Path(folder).resolve())
        for name in sys.argv[1:] or ["measured"]:
            measure(project, name)


if __name__ == "__main__":
    main()
