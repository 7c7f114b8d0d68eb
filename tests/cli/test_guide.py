"""Follows the README and the guide as a reader would, from the install to the removal.

A fenced block is a step. `sh` is run, `diff` is an edit, `diff agent` is an agent's edit, and a block with
`file=PATH` is saved there. A `text` block shows what the step before it printed.
"""

import json
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from support import ROOT, Project, posix_only

README = (ROOT / "README.md").read_text("utf-8")
GUIDE = (ROOT / "docs/guide.md").read_text("utf-8")
INSTALLED_PARTS = ["pyproject.toml", "README.md", "LICENSE", "src", "hooks", "skills", "templates"]
ID = r"\b[0-9a-f]{8,10}\b"  # of a commit or an entry
DATE = r"\d{4}-\d\d-\d\d"


def steps(page):
    return re.findall(r"(?ms)^```(\S[^\n]*)\n(.*?)^```", page)


class Reader:
    """One shell, which keeps its folder and its PATH from block to block."""

    def __init__(self, folder, env):
        self.place = Project(folder)
        self.env = env
        self.printed = ""
        self.real_ids = {}
        self.conversations = 0

    def follow(self, page):
        for label, text in steps(page):
            if label == "sh":
                self.run(text)
            elif label == "text":
                self.compare(text)
            elif label.startswith("diff"):
                self.edit(text, by_agent=label == "diff agent")
            else:
                self.place.write({label.partition(" file=")[2]: text})

    def run(self, script):
        script = re.sub(ID, lambda shown: self.real_ids[shown[0]], script)
        then_tell_state = 'exec 3>&2 2>&1; trap \'printf "%s\\n%s" "$PWD" "$PATH" >&3\' EXIT\n'
        code = 1 if "# exits 1" in script else 0
        done = self.place.call(["sh", "-ec", then_tell_state + script], env=self.env, code=code)
        folder, self.env["PATH"] = done.stderr.split("\n")
        self.place, self.printed = Project(Path(folder)), done.stdout

    def compare(self, shown):
        pattern = "".join("(?:.*\n)*" if line == "..." else _like(line) + "\n" for line in shown.splitlines())
        match = re.fullmatch(pattern, self.printed)
        assert match, f"The page shows:\n{shown}\nBut it printed:\n{self.printed}"
        self.real_ids.update(zip(re.findall(ID, shown), match.groups(), strict=True))

    def edit(self, diff, by_agent):
        header, removed, added = diff.splitlines()
        file, old, new = header.removeprefix("--- "), removed[1:], added[1:]
        before = self.place.read(file)
        assert before.count(old) == 1
        if by_agent:
            self.conversations += 1
            self.tell_hook("PreToolUse", file, old, new)
        (self.place.root / file).write_text(before.replace(old, new), "utf-8")
        if by_agent:
            reply = json.loads(self.tell_hook("PostToolUse", file, old, new))
            self.printed = reply["hookSpecificOutput"]["additionalContext"] + "\n"

    def tell_hook(self, name, file, old, new):
        """Run the command that the set-up has written for Claude Code."""
        hook = json.loads(self.place.read(".claude/settings.json"))["hooks"][name][0]["hooks"][0]
        event = {
            "session_id": f"conversation-{self.conversations}",
            "cwd": str(self.place.root),
            "hook_event_name": name,
            "tool_name": "Edit",
            "tool_input": {"file_path": str(self.place.root / file), "old_string": old, "new_string": new},
        }
        return self.place.call(["sh", "-c", hook["command"]], stdin=json.dumps(event), env=self.env).stdout


def _like(line):
    """A pattern for a line of output, in which ids and dates may differ."""
    parts = (DATE.join(map(re.escape, re.split(DATE, part))) for part in re.split(ID, line))
    return f"({ID})".join(parts)


@pytest.fixture
def reader(make, home):
    """A reader in a fresh clone, with only Python and git on PATH."""
    origin = make(name="origin")
    for part in [*INSTALLED_PARTS, "examples"]:
        copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy
        copy(ROOT / part, origin.root / part)
    origin.commit({".gitignore": "__pycache__/\n"})
    origin.git("clone -q . ../memobank")

    # A test has no network, so pip finds the dependencies and the build backend already in place.
    packages = sysconfig.get_path("purelib", "venv", {"base": str(home / ".venvs/memobank")})
    ours = [folder for folder in sys.path if folder.endswith("site-packages")]
    Project(Path(packages)).write({"dependencies.pth": "\n".join(ours)})
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}

    programs = home / "programs"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    return Reader(origin.root.with_name("memobank"), {"PATH": f"{programs}:/usr/bin:/bin", **offline})


@posix_only
def test_a_reader_gets_what_the_readme_and_the_guide_show(reader, home):
    clone = shlex.quote(str(reader.place.root))
    reader.run("examples/bakery.sh ../your-repository")
    reader.follow(README[README.index("## On your own repository") :])
    assert "Dead references: 1" in reader.printed
    assert "Run `memobank rules --todo` and do what it says." in reader.printed

    reader.run(f"cd {clone}")
    reader.follow(GUIDE)

    bakery = reader.place
    assert "That night has two hours" in bakery.read("docs/specs/orders.md")
    assert "<html" in bakery.read("../bakery.html")
    assert not {".mcp.json", ".claude/settings.json", ".codex/hooks.json"} & set(bakery.files())
    assert not (bakery.root / ".git/hooks/pre-commit").exists()
    assert not (home / ".local/bin/memobank").is_symlink()


def test_the_messages_on_the_readmes_first_screen_are_those_of_the_guide():
    shown = [text for label, text in steps(README) if label == "text"]
    assert len(shown) == 2
    for message in shown:
        assert message in GUIDE


def test_the_guides_workflow_gives_the_action_only_inputs_that_it_has():
    workflow = next(text for label, text in steps(GUIDE) if ".github/workflows" in label)
    given = yaml.safe_load(workflow)["jobs"]["memobank"]["steps"][-1]["with"]
    assert given.keys() <= yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))["inputs"].keys()
