"""Time the warm agent hook on a file that 800 rules govern, against starting Python."""

import json
import random
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

from timing import MEMOBANK, against, isolate, run
from words import prose_writer

RULE_FILES = 40
RULES_PER_FILE = 20
SOURCE_LINES = 300
RUNS = 21
SETTLING_SECONDS = 2.5  # a file that was written more recently is read again at every call


def generate(root):
    """Write rule files with one example to every four rules, and a source file that they all govern."""
    rng = random.Random(1)
    write = prose_writer(rng, vocabulary_size=5000)

    def line_of_code():
        return "const {} = {}.{}({});".format(*write(4).split())

    for number in range(RULE_FILES):
        lines = ["---", "globs: '**/*.ts'", "---", f"# {write(4)}", ""]
        for place in range(RULES_PER_FILE):
            lines.append(f"- Never call `{write(1)}{rng.randrange(100)}()`: {write(rng.randint(8, 30))}.")
            if place % 4 == 0:
                lines += ["  ```ts", *(f"  {line_of_code()}" for _ in range(4)), "  ```"]
        path = root / f".cursor/rules/topic-{number}.mdc"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")

    source = "\n".join(line_of_code() for _ in range(SOURCE_LINES))
    (root / "app.ts").write_text(source + "\n")
    run(root, "git", "init", "--quiet")
    run(root, "git", "add", "--all")
    run(root, "git", "commit", "--quiet", "--message", "Start")
    return "\n".join(line_of_code() for _ in range(5))


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        root = home / "project"
        root.mkdir()
        isolate(home)
        edit = generate(root)
        time.sleep(SETTLING_SECONDS)
        conversations = count()

        def hook(tool, conversation=None, **arguments):
            event = {
                "session_id": conversation or f"number {next(conversations)}",
                "cwd": str(root),
                "hook_event_name": "PreToolUse",
                "tool_name": tool,
                "tool_input": {"file_path": str(root / "app.ts"), **arguments},
            }
            return run(root, MEMOBANK, "agent-hook", "claude-code", stdin=json.dumps(event))

        def start_python():
            run(root, sys.executable, "-c", "pass")

        assert "Never call" in hook("Read", conversation="long")
        jobs = {
            "First read": lambda: hook("Read"),
            "First edit": lambda: hook("Edit", new_string=edit),
            "Later edit": lambda: hook("Edit", conversation="long", new_string=edit),
        }
        for name, job in jobs.items():
            print(f"{name}: {against(start_python, job, RUNS)}")


if __name__ == "__main__":
    main()
