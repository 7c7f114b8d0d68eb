"""What the tests of memory share, besides the fixtures."""

import json
import os

from hook_support import send
from system_support import require_shell

from memobank.memory.entry import Entry

# Credentials are put together here, so that a scanner of this repository finds none.
TOKEN = "ghp_" + "aB3dE6gH9" * 4
CODE = "def connect():\n    return 1\n"


def save(mcp, title, body="Text.", kind="note", **more):
    """Save an entry, and give its id."""
    return mcp("memory_save", kind=kind, title=title, body=body, **more)["id"]


def save_fact(mcp, text, **more):
    return save(mcp, text, body="", kind="fact", **more)


def titles(reply):
    return [row["title"] for row in reply["results"]]


def found(project, *words):
    return project.json("memory", "search", *words)


def briefing(project, env=None):
    reply = send(project, "claude-code", {"hook_event_name": "SessionStart"}, "--memory", env=env)
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def entry_file(body="", **header):
    """The text of an entry that someone wrote by hand."""
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in header.items()]
    return f"---\n{''.join(lines)}---\n{body}"


def an_entry(**changes):
    entry = Entry(
        id="id",
        kind="note",
        title="Title",
        body="Text.",
        author="Ann",
        created="",
        updated="",
        scope="team",
        path="notes/id.md",
    )
    return entry._replace(**changes)


class Member:
    """A teammate on one machine. Calling it runs `memobank memory ...`, and gives the JSON."""

    def __init__(self, project, folder):
        self.project = project
        self.folder = folder
        self.env = {"MEMOBANK_MEMORY_DIR": str(folder)}

    def __call__(self, *args, env=None, **options):
        return self.project.json("memory", *args, env=self.env | (env or {}), **options)

    def serve(self):
        return self.project.serve("memory", "serve", env=self.env)

    def git(self, words, *more):
        return self.project.git(words, *more, cwd=self.folder / "team")

    def titles(self):
        return sorted(titles(self("search", "--limit", "999")))


def write_script(path, text):
    require_shell()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o755)


def forget_last_pull(member):
    os.utime(member.folder / "team/.git/memobank-pulled", (0, 0))


def assert_in_step(member, remote):
    assert member("sync")["synced"]
    assert member.git("status --porcelain") == ""
    assert member.git("rev-parse HEAD") == remote.git("rev-parse HEAD")
    assert remote.git("grep -l <<<<<<< HEAD", code=1) == ""
