"""Does the rule that an edit breaks reach the agent in the hook's first message?

    python benchmarks/delivery.py CLONE benchmarks/delivery_cases/NAME.yaml

The cases name a public repository and a commit. Clone it and check that commit out first.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

import yaml
from timing import MEMOBANK, isolate, run

NOT_A_WORD = re.compile(r"[\W_]+")


def first_message(clone, file, edit):
    """What Codex is told when it makes an edit at the start of a conversation."""
    added = "".join(f"+{line}\n" for line in edit.split("\n"))
    event = {
        "cwd": str(clone),
        "hook_event_name": "PreToolUse",
        "tool_name": "apply_patch",
        "tool_input": {"command": f"*** Begin Patch\n*** Update File: {file}\n@@\n{added}*** End Patch"},
    }
    reply = run(clone, MEMOBANK, "agent-hook", "codex", stdin=json.dumps(event))
    if not reply:
        return ""
    return json.loads(reply)["hookSpecificOutput"]["additionalContext"]


def words_of(text):
    """Keep only the words, since a message may lay a line out in another way than its document does."""
    return NOT_A_WORD.sub(" ", text).strip().casefold()


def broken_line(clone, place):
    path, _, number = place.rpartition(":")
    lines = (clone / path).read_text("utf-8-sig").split("\n")
    return lines[int(number) - 1].removeprefix("description:")


def measure(clone, cases):
    delivered = 0
    characters = 0
    for case in cases:
        message = first_message(clone, case["file"], case["edit"])
        characters += len(message)
        if words_of(broken_line(clone, case["breaks"])) in words_of(message):
            delivered += 1
        else:
            print(f"missed: {case['breaks']}")
    print(f"{delivered} of {len(cases)} rules arrive, in {characters // len(cases):,} characters a message")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("cases", type=Path)
    args = parser.parse_args()
    clone = args.clone.resolve()
    labelled = yaml.safe_load(args.cases.read_text("utf-8"))

    with tempfile.TemporaryDirectory() as home:
        isolate(Path(home))
        if run(clone, "git", "rev-parse", "HEAD").strip() != labelled["commit"]:
            sys.exit(f"{clone} is at another commit than the cases; check out {labelled['commit']}")
        measure(clone, labelled["cases"])


if __name__ == "__main__":
    main()
