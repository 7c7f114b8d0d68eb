"""A folder in which one installation of memobank plays the steps of a scenario.

The recorder plays them with a release, and the tests with today's code.
tests/releases/README.md lists the kinds of step.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

import in_process
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from system_support import require_shell, require_what_git_lacked

API_PROBE = Path(__file__).with_name("api_probe.py")
GIT_CONFIG = """\
[user]
name = Dev
email = dev@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
"""
FOREIGN_VARIABLES = ("GIT_", "GITHUB_", "XDG_", "CLAUDE", "MEMOBANK", "PRE_COMMIT")
DEFAULT_COMMIT_DAY = "2020-06-01"
SECONDS_PER_STEP = 120


class Sandbox(ExitStack):
    """Holds the project in `shop`, the memory in `memory`, and a home folder of its own."""

    def __init__(self, top, bin_folder, *, real_processes=True):
        super().__init__()
        self.real_processes = real_processes
        self.top = Path(top).resolve()
        self.project = self.top / "shop"
        self.home = self.top / "user"
        self.names = {"top": self.top.as_posix(), "bin": Path(bin_folder).as_posix()}
        self.project.mkdir(parents=True)
        write_file(self.home / ".gitconfig", GIT_CONFIG)
        self.environment = self._environment()
        self.portal = None
        self.client = None

    def _environment(self):
        kept = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
        for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
            kept[name] = str(self.home)
        # We start Python hundreds of times. Compiling every module anew each time doubles the run.
        kept.pop("PYTHONDONTWRITEBYTECODE", None)
        if self.real_processes:
            kept["PATH"] = self.names["bin"] + os.pathsep + kept["PATH"]
        return kept | {
            "MEMOBANK_CACHE_DIR": str(self.top / "cache"),
            "MEMOBANK_MEMORY_DIR": str(self.top / "memory"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONIOENCODING": "utf-8",
            "TZ": "UTC",
        }

    # Putting back what a release stored

    def restore(self, release, scenario):
        if "project" in scenario:
            self._import(release / "projects" / f"{scenario['project']}.stream", self.project)
        if "memory" in scenario:
            self._restore_memory(release / "memory", scenario["memory"])

    def _restore_memory(self, stored, config_name):
        memory = self.top / "memory"
        remote = self.top / "team.git"
        self._import(stored / "personal.stream", memory / "personal")
        self._import(stored / "team.stream", remote, bare=True)
        config = self._fill((stored / config_name).read_text("utf-8"))
        write_file(memory / "config.json", config)
        settings = json.loads(config)
        team = settings.get("team_path", memory / settings.get("team_clone", "team"))
        self.git(self.top, "clone", "--quiet", "--config=core.autocrlf=false", remote.as_posix(), team)

    def _import(self, stream, folder, bare=False):
        folder.mkdir(parents=True, exist_ok=True)
        self.git(folder, "init", "--quiet", "--bare" if bare else "--no-bare")
        self.git(folder, "fast-import", "--quiet", stdin=stream.read_bytes())
        if not bare:
            self.git(folder, "reset", "--quiet", "--hard")

    def git(self, folder, *words, stdin=b""):
        done = subprocess.run(
            ["git", *words], cwd=folder, env=self.environment, input=stdin, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    # Playing a step

    def play(self, step):
        """Returns what a program would see of the step, with this machine's paths as `{top}` and `{bin}`."""
        players = {
            "write": self._write,
            "read": self._read,
            "run": self._run,
            "shell": self._shell,
            "python": self._python,
            "serve": self._serve,
            "call": self._call,
            "prompt": self._prompt,
        }
        (kind,) = players.keys() & step.keys()
        result, text = players[kind](map_strings(step, self._fill))
        for phrase in step.get("mentions", []):
            assert phrase in text, f"{step[kind]}: {phrase!r} is missing from: {text}"
        for phrase in step.get("lacks", []):
            assert phrase not in text, f"{step[kind]}: {phrase!r} must not be in: {text}"
        if "keep_id" in step:
            self.names[step["keep_id"]] = result["json"]["id"]
        return map_strings(result, self.without_paths)

    def _fill(self, text):
        return fill_names(text, self.names)

    def without_paths(self, text):
        return text.replace(self.names["top"], "{top}").replace(self.names["bin"], "{bin}")

    def _write(self, step):
        for name, text in step["write"].items():
            if text is None:
                (self.project / name).unlink()
            else:
                write_file(self.project / name, text)
        return {}, ""

    def _read(self, step):
        path = self.project / step["read"]
        if not path.exists():
            return {"exists": False}, ""
        text = path.read_text("utf-8")
        return {"exists": True, **parse_output(text, step.get("prints"))}, text

    def _run(self, step):
        words = shlex.split(step["run"])
        if step.get("keeps_running"):
            return {}, self._first_line_of(words)
        return self._start(words, step)

    def _first_line_of(self, words):
        command = [self._find(words[0]), *words[1:]]
        with subprocess.Popen(
            command, cwd=self.project, env=self.environment, stdout=subprocess.PIPE, encoding="utf-8"
        ) as process:
            try:
                return process.stdout.readline()
            finally:
                process.terminate()

    def _shell(self, step):
        require_shell()
        return self._start(["sh", "-c", step["shell"]], step)

    def _python(self, step):
        return self._start(["python", str(API_PROBE), step["python"]], step)

    def _start(self, words, step):
        environment = self.environment | step.get("env", {})
        if words[0] == "git":
            moment = f"{step.get('day', DEFAULT_COMMIT_DAY)}T12:00:00Z"
            environment |= {"GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
        stdin = step.get("stdin", "")
        stdin = stdin if isinstance(stdin, str) else json.dumps(stdin)
        command = [self._find(words[0]), *words[1:]]
        cwd = self.project / step.get("in", ".")
        if words[0] == "memobank" and not self.real_processes and in_process.is_possible(words, environment):
            done = in_process.run(command, cwd=cwd, env=environment, stdin=stdin)
        else:
            done = subprocess.run(
                command,
                cwd=cwd,
                env=environment,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                timeout=SECONDS_PER_STEP,
            )
        require_what_git_lacked(done.stderr)
        # A crash also exits with 1 or 2, and must not pass for a refusal.
        assert "Traceback" not in done.stderr, f"{words}: {done.stderr}"
        assert "internal error" not in done.stderr, f"{words}: {done.stderr}"
        result = {"exit": done.returncode, **parse_output(done.stdout, step.get("prints"))}
        if done.returncode != 0 and done.stderr:
            result["error"] = done.stderr.strip()
        return result, done.stdout + done.stderr

    def _find(self, program):
        return shutil.which(program, path=self.environment["PATH"]) or program

    def _serve(self, step):
        """Starts an MCP server on stdio. The `call` and `prompt` steps that follow go to it."""
        program, *arguments = shlex.split(step["serve"])
        launch = StdioServerParameters(
            command=self._find(program),
            args=arguments,
            cwd=self.project / step.get("in", "."),
            env=self.environment | step.get("env", {}),
        )
        self.portal = self.enter_context(start_blocking_portal())
        self.client = self.enter_context(self.portal.wrap_async_context_manager(Client(launch)))
        tools = self.portal.call(self.client.list_tools).tools
        if not step.get("describe"):
            return {"tools": {tool.name: {} for tool in tools}}, ""
        prompts = self.portal.call(self.client.list_prompts).prompts
        return {
            "tools": {tool.name: describe_tool(tool) for tool in tools},
            "prompts": {prompt.name: describe_prompt(prompt) for prompt in prompts},
        }, ""

    def _call(self, step):
        reply = self.portal.call(self.client.call_tool, step["call"], step.get("with", {}))
        text = reply.content[0].text
        if reply.is_error:
            return {"is_error": True, "error": text}, text
        # Some clients read the text, and others the structured content.
        assert json.loads(text) == reply.structured_content
        return {"is_error": False, "json": reply.structured_content}, text

    def _prompt(self, step):
        reply = self.portal.call(self.client.get_prompt, step["prompt"], step.get("with", {}))
        text = reply.messages[0].content.text
        return {"message": text}, text


def describe_tool(tool):
    return {
        "arguments": tool.input_schema["properties"],
        "required": tool.input_schema.get("required", []),
        "annotations": tool.annotations.model_dump(by_alias=True, exclude_none=True),
    }


def describe_prompt(prompt):
    arguments = prompt.arguments or []
    return {
        "arguments": {argument.name: {} for argument in arguments},
        "required": [argument.name for argument in arguments if argument.required],
    }


def parse_output(text, form):
    """Text for people may be reworded, so we only note that there was some."""
    if form == "json-lines":
        return {"rows": [json.loads(line) for line in text.splitlines()]}
    if form == "annotations":
        return {"rows": [parse_annotation(line) for line in text.splitlines()]}
    if form == "json" or (text.startswith("{") and form != "text"):
        return {"json": json.loads(text)}
    if text:
        return {"has_text": True}
    return {}


def parse_annotation(line):
    """Reads GitHub's `::warning file=a.py,line=1::message`."""
    level, properties, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups()
    annotation = {"level": level, "message": unquote(message)}
    for pair in properties.split(","):
        name, _, value = pair.partition("=")
        annotation[name] = unquote(value)
    return annotation


def fill_names(text, names):
    for name, value in names.items():
        text = text.replace("{" + name + "}", value)
    return text


def map_strings(value, change):
    """A copy of JSON data in which `change` has been applied to every string value."""
    if isinstance(value, dict):
        return {key: map_strings(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [map_strings(inner, change) for inner in value]
    if isinstance(value, str):
        return change(value)
    return value


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    if text.startswith("#!"):
        path.chmod(0o755)
