"""Real repositories, the real command and the SDK's own client."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from memobank import Bank
from memobank.mcp.memory_server import build_server as build_memory_server
from memobank.memory.session import Memory

ROOT = Path(__file__).parent.parent
REGISTRY = ".island-slices.json"
RULES = "## Contract\nIt adds up.\n\n## Restrictions\n- NEVER guess.\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks, modes or odd file names")


def day(offset=0):
    return (date.today() + timedelta(days=offset)).isoformat()


def spec(id, globs, body=RULES, **header):
    keys = {"id": id, "kind": "spec", "title": id, "status": "active", "last_reviewed": day(-30)}
    keys |= {"applies_to": json.dumps(globs), **header}
    lines = "".join(f"{key}: {value}\n" for key, value in keys.items() if value is not None)
    return f"---\n{lines}---\n# {id}\n\n{body}\n"


def doc(id, globs, body=RULES, **header):
    return {f"docs/specs/{id}.md": spec(id, globs, body, **header)}


def registry(*slices, **settings):
    rows = [dict(zip(("name", "root"), each.split("="), strict=True)) for each in slices or ["top=."]]
    return {REGISTRY: json.dumps({"slices": rows, **settings})}


def ids(reply, key="results"):
    return [entry["id"] for entry in reply[key]]


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    @property
    def bank(self):
        return Bank(self.root)

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def files(self):
        found = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in found}

    def call(self, command, *, code=0, stdin="", cwd=".", env=None):
        environment = os.environ | (env or {})
        program = shutil.which(command[0]) or command[0]
        done = subprocess.run(
            [program, *map(str, command[1:])], cwd=self.root / cwd, env=environment, input=stdin,
            capture_output=True, encoding="utf-8", errors="replace", timeout=120,
        )  # fmt: skip
        assert "Traceback" not in done.stderr
        assert "internal error" not in done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def git(self, words, *more, on=0, authored=None, **options):
        dates = {
            "GIT_COMMITTER_DATE": f"{day(on)}T00:00:01",
            "GIT_AUTHOR_DATE": f"{day(on if authored is None else authored)}T00:00:01",
        }
        done = self.call(["git", *words.split(), *more], env=dates | options.pop("env", {}), **options)
        return done.stdout + done.stderr

    def stage(self, files):
        self.write(files)
        self.git("add -A")

    def commit(self, files=None, on=0, authored=None, message="change"):
        self.stage(files or {})
        self.git("commit -q --allow-empty --no-verify -m", message, on=on, authored=authored)

    def clone(self, options=""):
        copy = Project(self.root.with_name(f"clone{len(os.listdir(self.root.parent))}"))
        copy.git(f"clone -q {options}", self.root.as_uri(), ".")
        return copy

    def run(self, *args, **options):
        return self.call(["memobank", *args], **options)

    def out(self, *args, **options):
        return self.run(*args, **options).stdout

    def error(self, *args, code=2, **options):
        return self.run(*args, code=code, **options).stderr

    def json(self, *args, **options):
        return json.loads(self.out(*args, "--json", **options))

    def findings(self, *args):
        return {finding["id"]: finding for finding in self.json("drift", *args)["findings"]}

    def states(self, *args):
        return {id: finding["state"] for id, finding in self.findings(*args).items()}

    def problems(self, *args):
        return [(p["level"], p["code"]) for p in self.json("validate", *args, code=None)["problems"]]

    @contextmanager
    def serve(self, *args, mode="auto", env=None):
        """The server as a client starts it: another process, on stdio."""
        command = ["-m", "memobank", *(args or ["serve"])]
        launch = StdioServerParameters(
            command=sys.executable, args=command, cwd=self.root, env=os.environ | (env or {})
        )
        with connect(launch, mode) as session:
            yield session


@contextmanager
def connect(server, mode="auto"):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode)) as client,
    ):
        yield Session(portal, client)


def remembering(project):
    """The memory server, in this process."""
    return connect(build_memory_server(Memory(str(project.root))))


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def __call__(self, tool, /, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def serving_pages(project):
    command = [sys.executable, "-m", "memobank", "ui", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield next(word for word in process.stdout.readline().split() if word.startswith("http"))
        finally:
            process.terminate()
