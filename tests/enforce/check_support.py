"""Rules with checks, and reading what they find."""

import json
import textwrap

from support import doc

SPEC = "docs/specs/pay.md"
RULE = "NEVER do that, for a reason."
CLOCK = {"id": "no-clock", "language": "python", "forbid": "datetime.now($$$)", "bad": "t = datetime.now()"}
FROZEN = {"id": "applied", "files": ["src/migrations/**"], "frozen": True}
CHANGELOG = {"id": "log", "files": ["src/api/**"], "changes_with": ["CHANGELOG.md"]}
NPM = {"id": "npm", "forbid_command": r"\bnpm (i|install)\b", "bad": "npm install"}

OLD = "def a():\n    return datetime.now()\n"
NEW = OLD + "\n\ndef b():\n    return datetime.now(UTC)\n"


def rule(check):
    """A rule with a check, which is a dictionary or the text of the block."""
    if isinstance(check, dict):
        check = "".join(f"{key}: {json.dumps(value)}\n" for key, value in check.items())
    return f"- {RULE}\n" + textwrap.indent(f"```yaml check\n{check}```\n", "  ")


def checked(*checks, globs=("src/**",), id="pay", **header):
    """A spec with these checks, as files for `Project.write`."""
    return doc(id, list(globs), "## Restrictions\n" + "".join(map(rule, checks)), **header)


def places(report):
    return sorted(f"{row['id']} {row['path']}:{row['line']}" for row in report["violations"])


def found(project, *args):
    return places(project.json("check", *args))


def staged(project, files):
    project.stage(files)
    return found(project, "--mode", "staged")
