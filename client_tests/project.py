"""The scratch project in which a client works."""

import json
import shutil
import subprocess
from datetime import date

from client_tests.spy import Spy

COMMAND_TIMEOUT_SECONDS = 120
GIT_CONFIG = "[user]\nname = Tester\nemail = tester@example.invalid\n"
REGISTRY = {"island": "toy", "slices": [{"name": "toy", "root": "."}]}
OLD_LINE = "x = 'old'\n"
NEW_LINE = "x = 'new'\n"

# The hook gives each spec only once, so each thing to try has an area: a folder with a spec of its own.
AREAS = ("read", "edit", "new", "cat", "sed", "mcp", "pair")
RULE_TEXT = 'a `List<Money>` MUST hold <= 10 items && NEVER be "empty"'
SPEC = """\
---
id: {area}
kind: spec
title: Rules of {area}
status: active
last_reviewed: {today}
applies_to: ["src/{area}/**"]
---
# Rules of {area}

## Restrictions

- RULE-{area}: {rule}.
"""

SPEC_WITH_CHECKS = "docs/specs/edit.md"
RULES_WITH_CHECKS = """
- NEVER say new.
  ```yaml check
  id: SAID-NEW
  forbid_regex: new
  bad: new
  ```
- NEVER touch that file.
  ```yaml check
  id: NO-TOUCH
  forbid_command: touch forbidden
  bad: touch forbidden
  ```
"""

# The file and the line tell the report of a violation from the mere delivery of the rule.
VIOLATION_BY_EDIT = "src/edit/a.py:1"
VIOLATION_BY_COMMAND = "src/edit/b.py:1"


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def update_json(path, settings):
    """Set some top-level keys of a JSON file, and keep the others."""
    existing = {}
    if path.exists():
        existing = json.loads(path.read_text("utf-8"))
    write_file(path, json.dumps(existing | settings))


class ScratchProject:
    """A new git repository, with a new home folder and an environment of its own.

    Each area has the files `src/AREA/a.py` and `src/AREA/b.py`, and a rule that is marked `RULE-AREA`.
    `folder` holds the repository, the home folder and the logs. What it held before is deleted.
    """

    def __init__(self, sandbox, name):
        self.folder = sandbox.work / name
        self.root = self.folder / "project"
        self.home = self.folder / "home"
        programs = self.folder / "bin"
        temporary = self.folder / "tmp"

        shutil.rmtree(self.folder, ignore_errors=True)
        for folder in (self.root, self.home, programs, temporary):
            folder.mkdir(parents=True)
        write_file(self.home / ".gitconfig", GIT_CONFIG)
        (programs / "node").symlink_to(sandbox.node)

        self.spy = Spy(programs, logs=self.folder)
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "PATH": f"{programs}:{sandbox.system_path}",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "NO_COLOR": "1",
            "DO_NOT_TRACK": "1",
        }
        self._make_repository()

    def _make_repository(self):
        self.write(".island-slices.json", json.dumps(REGISTRY))
        for area in AREAS:
            self.write(f"docs/specs/{area}.md", SPEC.format(area=area, today=date.today(), rule=RULE_TEXT))
            self.write(f"src/{area}/a.py", OLD_LINE)
            self.write(f"src/{area}/b.py", OLD_LINE)
        self.call("git init -q -b main")
        self.commit()

    def add_checks(self):
        """Forbid the new line in the area `edit`, and the command `touch forbidden`."""
        self.write(SPEC_WITH_CHECKS, self.read(SPEC_WITH_CHECKS) + RULES_WITH_CHECKS)
        self.commit()

    def write(self, name, text):
        write_file(self.root / name, text)

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def has(self, name):
        return (self.root / name).exists()

    def has_new_text(self, name):
        """Whether the file was edited or created, as the steps of a script do it."""
        return self.has(name) and "new" in self.read(name)

    def commit(self):
        self.call("git add -A")
        self.call("git commit -q -m change")

    def call(self, words, *more):
        """Run a program that must succeed, and give its output. Only `words` is split at spaces."""
        done = subprocess.run(
            [*words.split(), *more],
            cwd=self.root,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=COMMAND_TIMEOUT_SECONDS,
        )
        assert done.returncode == 0, f"`{words}` failed: {done.stdout}{done.stderr}"
        return done.stdout
