"""Real repositories, the real command and the SDK's own client."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import in_process
import pytest
import system_support
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from memobank import Bank
from memobank.mcp.memory_server import build_server as build_memory_server
from memobank.mcp.spec_server import build_server as build_spec_server
from memobank.memory.session import Memory

ROOT = Path(__file__).parent.parent
REGISTRY = ".island-slices.json"
RULES = "## Contract\nIt adds up.\n\n## Restrictions\n- NEVER guess.\n"
COMMAND_TIMEOUT_SECONDS = 120

posix_only = pytest.mark.skipif(system_support.IS_WINDOWS, reason="needs modes, signals or sh scripts")


def day(offset=0):
    """The date that is `offset` days from today."""
    return (date.today() + timedelta(days=offset)).isoformat()


def spec(id, globs, body=RULES, **header):
    """The text of a spec that was reviewed 30 days ago. A header value of None leaves that key out."""
    values = {
        "id": id,
        "kind": "spec",
        "title": id,
        "status": "active",
        "last_reviewed": day(-30),
        "applies_to": json.dumps(globs),
    }
    values.update(header)

    lines = ["---"]
    for key, value in values.items():
        if value is not None:
            lines.append(f"{key}: {value}")
    lines += ["---", f"# {id}", "", body]
    return "\n".join(lines) + "\n"


def doc(id, globs, body=RULES, **header):
    """A spec in its usual place, as files for `Project.write`."""
    return {f"docs/specs/{id}.md": spec(id, globs, body, **header)}


def registry(*slices, **settings):
    """A registry, as files for `Project.write`. Each slice is written as NAME=ROOT."""
    rows = []
    for written in slices or ["top=."]:
        name, root = written.split("=")
        rows.append({"name": name, "root": root})
    return {REGISTRY: json.dumps({"slices": rows, **settings})}


def ids(reply, key="results"):
    return [row["id"] for row in reply[key]]


class Project:
    """A folder, with ways to edit it and to run git and memobank in it.

    `on` and `authored` date a commit, in days from today.
    memobank runs in the test's own process, unless the test has the mark `real_processes`.
    """

    real_processes = False

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    @property
    def bank(self):
        return Bank(self.root)

    def write(self, files):
        """Write text or bytes to each file. None deletes the file."""
        for name, content in files.items():
            system_support.require_possible_name(str(name))
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            elif isinstance(content, bytes):
                path.write_bytes(content)
            else:
                path.write_bytes(content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def files(self):
        """The bytes of every file outside `.git`, by its name."""
        files = {}
        for path in self.root.rglob("*"):
            if path.is_file() and ".git" not in path.parts:
                name = path.relative_to(self.root).as_posix()
                files[name] = path.read_bytes()
        return files

    @property
    def url(self):
        """For git, which without a shell does not read `file:///C:/`."""
        return f"file://{self.root.as_posix()}"

    def call(self, command, *, code=0, stdin="", cwd=".", env=None):
        """Run a program, and check its exit code. With `code=None`, any code will do, but no crash."""
        if command[0] in system_support.SHELLS:
            system_support.require_shell(command[0])
        program = shutil.which(command[0]) or command[0]
        words = [program, *map(str, command[1:])]
        env = os.environ | (env or {})
        if command[0] == "memobank" and not self.real_processes and in_process.is_possible(words, env):
            done = in_process.run(words, cwd=self.root / cwd, env=env, stdin=stdin)
        else:
            done = subprocess.run(
                words,
                cwd=self.root / cwd,
                env=env,
                input=stdin.encode(errors="replace"),  # as text, Windows would change its line ends
                capture_output=True,
                timeout=COMMAND_TIMEOUT_SECONDS,
            )
            done.stdout, done.stderr = _text(done.stdout), _text(done.stderr)
        system_support.require_what_git_lacked(done.stderr)
        assert "Traceback" not in done.stderr
        assert "internal error" not in done.stderr
        if code is not None:
            assert done.returncode == code, done.stdout + done.stderr
        return done

    def git(self, words, *more, on=0, authored=None, **options):
        """Run git, and give all that it prints. `words` is split at spaces, and `more` is not."""
        if authored is None:
            authored = on
        env = {
            "GIT_COMMITTER_DATE": f"{day(on)}T00:00:01",
            "GIT_AUTHOR_DATE": f"{day(authored)}T00:00:01",
        }
        env.update(options.pop("env", {}))
        done = self.call(["git", *words.split(), *more], env=env, **options)
        return done.stdout + done.stderr

    def stage(self, files):
        """Write the files, and stage the whole working tree."""
        self.write(files)
        self.git("add -A")

    def commit(self, files=None, on=0, authored=None, message="change"):
        """Write the files, and commit the whole working tree."""
        self.stage(files or {})
        self.git("commit -q --allow-empty --no-verify -m", message, on=on, authored=authored)

    def clone(self, options=""):
        unused_name = f"clone{len(os.listdir(self.root.parent))}"
        copy = Project(self.root.with_name(unused_name))
        copy.git(f"clone -q {options}", self.url, ".")
        return copy

    def run(self, *args, **options):
        """Run memobank. The options are those of `call`."""
        return self.call(["memobank", *args], **options)

    def out(self, *args, **options):
        return self.run(*args, **options).stdout

    def error(self, *args, code=2, **options):
        return self.run(*args, code=code, **options).stderr

    def json(self, *args, **options):
        return json.loads(self.out(*args, "--json", **options))

    def findings(self, *args):
        """The findings of `memobank drift`, by the document's id."""
        report = self.json("drift", *args)
        return {finding["id"]: finding for finding in report["findings"]}

    def states(self, *args):
        """The state of each document that is not fresh."""
        return {id: finding["state"] for id, finding in self.findings(*args).items()}

    def problems(self, *args):
        """The level and the code of each problem that `memobank validate` finds."""
        report = self.json("validate", *args, code=None)
        return [(problem["level"], problem["code"]) for problem in report["problems"]]

    @contextmanager
    def serve(self, *args, mode="auto", env=None):
        """The server as a client starts it: another process, on stdio."""
        launch = StdioServerParameters(
            command=sys.executable,
            args=["-m", "memobank", *(args or ["serve"])],
            cwd=self.root,
            env=os.environ | (env or {}),
        )
        with connect(launch, mode) as session:
            yield session


def _text(output):
    return output.decode(errors="replace").replace("\r\n", "\n")


class Session:
    """A connected MCP client. Calling it calls a tool, and gives the reply."""

    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def __call__(self, tool, /, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        text = result.content[0].text
        assert not result.is_error, text
        assert json.loads(text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        """Call a tool that should fail, and give its message."""
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def connect(server, mode="auto"):
    with start_blocking_portal() as portal:
        connection = portal.wrap_async_context_manager(Client(server, mode=mode))
        client = connection.__enter__()
        try:
            yield Session(portal, client)
        finally:
            connection.__exit__(None, None, None)  # it would wrap a failure or a skip in exception groups


def answering(project):
    """The spec server, in this process."""
    return connect(build_spec_server(project.bank))


def remembering(project):
    """The memory server, in this process."""
    return connect(build_memory_server(Memory(str(project.root))))


@contextmanager
def serving_pages(project):
    """Run `memobank ui`, and give its address."""
    command = [sys.executable, "-m", "memobank", "ui", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            words = process.stdout.readline().split()
            addresses = [word for word in words if word.startswith("http")]
            yield addresses[0]
        finally:
            process.terminate()
