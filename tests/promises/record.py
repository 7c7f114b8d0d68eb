"""Records what an installed release prints, accepts and stores. See tests/releases/README.md."""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

# The tests' shared helpers lie one folder up.
sys.path.append(str(Path(__file__).parent.parent))

import help_text
import yaml
from comparison import VARIES, without_wording
from installed import installed_scenarios
from recordings import RELEASES_FOLDER, load
from sandbox import Sandbox, fill_names, map_strings, write_file

PLAN = Path(__file__).with_name("plan")
SCENARIO_FILES = ("commands.yaml", "tools.yaml", "python.yaml", "stored.yaml")
# Only the latest release keeps these.
INTERFACE_FILES = ("flags.yaml", "commands.yaml", "tools.yaml", "python.yaml")
STEP_KEYS = {
    *("write", "read", "run", "shell", "python", "serve", "call", "prompt"),
    *("in", "env", "stdin", "day", "with", "prints", "describe", "keeps_running", "keep_id"),
    *("mentions", "lacks", "closed", "any_order"),
}
# These guide the recorder, and are not recorded.
PLAN_KEYS = {"fails", "wording"}
MEMORY_CONFIGS = {"memory": "config.json", "adopter": "config-adopted.json", "mover": "config-moved.json"}
EVERY_LOCATION_FLAG = "--root . --registry .island-slices.json --federation .island-slices.json"
ENTRY_ID = r"\d{8}T\d{6}-[\w-]+"
TIMESTAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"


class Recorder:
    def __init__(self, bin_folder, version, folder):
        self.bin_folder = bin_folder
        self.version = version
        self.folder = folder
        self.names = {"here": EVERY_LOCATION_FLAG}

    @contextmanager
    def sandbox(self, scenario):
        with tempfile.TemporaryDirectory() as top, Sandbox(top, self.bin_folder) as sandbox:
            sandbox.restore(self.folder, scenario)
            yield sandbox

    def record(self):
        for name, steps in load(PLAN / "projects.yaml").items():
            self.store_project(name, steps)
        self.store_memory(load(PLAN / "memory.yaml"))
        plans = {name: load(PLAN / name) for name in SCENARIO_FILES}
        plans["installed.yaml"] = installed_scenarios(load(PLAN / "clients.yaml"), self.sandbox)
        plans = map_strings(plans, lambda text: fill_names(text, self.names))
        flags = self.read_help("memobank")
        require_every_flag_used(flags, plans)
        self.save("flags.yaml", flags)
        played = []
        for file_name, scenarios in plans.items():
            if file_name not in INTERFACE_FILES:
                scenarios = not_yet_recorded(file_name, scenarios)
            self.save(file_name, {name: self.play(scenario) for name, scenario in scenarios.items()})
            played += scenarios.values()
        self.keep_only_samples_of(played)

    def keep_only_samples_of(self, scenarios):
        """The others served only scenarios that an earlier release has recorded."""
        used = {scenario.get(kind) for scenario in scenarios for kind in ("project", "memory")}
        for path in [*self.folder.glob("projects/*.stream"), *self.folder.glob("memory/*.json")]:
            if path.name.removesuffix(".stream") not in used:
                path.unlink()

    def store_project(self, name, steps):
        with self.sandbox({}) as sandbox:
            for step in steps:
                play_as_planned(sandbox, step)
            self.export(sandbox, sandbox.project, f"projects/{name}.stream")

    def store_memory(self, steps):
        with self.sandbox({"project": "shop"}) as sandbox:
            for step in steps:
                play_as_planned(sandbox, step)
                # Times are stored in whole seconds, and a tie would leave the order of entries to chance.
                time.sleep(1)
            self.export(sandbox, sandbox.top / "team.git", "memory/team.stream")
            self.export(sandbox, sandbox.top / "memory/personal", "memory/personal.stream")
            for home, name in MEMORY_CONFIGS.items():
                config = (sandbox.top / home / "config.json").read_text("utf-8")
                write_file(self.folder / "memory" / name, sandbox.without_paths(config))
            self.names["export"] = (sandbox.top / "export.jsonl").read_text("utf-8")
            for step in steps:
                if "keep_id" in step:
                    self.names[step["keep_id"]] = sandbox.names[step["keep_id"]]

    def export(self, sandbox, repository, name):
        stream = sandbox.git(repository, "fast-export", "--branches", "--tags").decode()
        assert "\r" not in stream, "git would change this line end when the stream is committed"
        assert sandbox.without_paths(stream) == stream, f"{name} holds a path of this machine"
        write_file(self.folder / name, stream)

    def read_help(self, command):
        text = help_text.help_of(self.bin_folder, command)
        subcommands = help_text.subcommands_in(text)
        offers = {
            "subcommands": subcommands,
            "flags": help_text.flags_in(text),
            "choices": help_text.choices_in(text),
        }
        found = {command: {"command": command} | {key: words for key, words in offers.items() if words}}
        for name in subcommands:
            found |= self.read_help(f"{command} {name}")
        return found

    def play(self, scenario):
        hide = self.hider(scenario)
        steps = []
        with self.sandbox(scenario) as sandbox:
            for planned in scenario["steps"]:
                result = play_as_planned(sandbox, planned)
                step = {key: value for key, value in planned.items() if key not in PLAN_KEYS}
                if result:
                    step["result"] = without_wording(map_strings(result, hide), planned.get("wording", ()))
                steps.append(step)
        return scenario | {"steps": steps}

    def hider(self, scenario):
        """A function that hides what the next run will give differently. Stored ids and times stay."""
        stored = ""
        if "memory" in scenario:
            for stream in self.folder.glob("memory/*.stream"):
                stored += stream.read_text("utf-8")
        today = f"{datetime.now(UTC):%Y-%m-%d}"
        pattern = re.compile("|".join([ENTRY_ID, TIMESTAMP, today, re.escape(self.version)]))

        def replacement(match):
            # A fact stores only its day, and is shown with the time of midnight.
            is_stored = match[0].removesuffix("T00:00:00Z") in stored
            return match[0] if is_stored else VARIES

        return lambda text: pattern.sub(replacement, text)

    def save(self, name, entries):
        text = f"# Recorded from memobank {self.version} by tests/promises/record.py.\n"
        for key, entry in entries.items():
            text += "\n" + yaml.dump(
                {key: entry},
                Dumper=ReadableDumper,
                allow_unicode=True,
                default_flow_style=None,
                sort_keys=False,
                width=110,
            )
        if entries:
            write_file(self.folder / name, text)


class ReadableDumper(yaml.SafeDumper):
    """Writes text of several lines as a block, and repeats a value instead of pointing to it."""

    def ignore_aliases(self, data):
        return True

    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def not_yet_recorded(file_name, scenarios):
    """A stored format is recorded once, under its name. An installed file is recorded when it has changed."""
    new = dict(scenarios)
    for path in RELEASES_FOLDER.glob(f"*/{file_name}"):
        for name, earlier in load(path).items():
            if name in new and (file_name == "stored.yaml" or files_of(earlier) == files_of(new[name])):
                del new[name]
    return new


def files_of(scenario):
    return [step["write"] for step in scenario["steps"] if "write" in step]


def play_as_planned(sandbox, step):
    """Plays a step, and checks it so that a typing mistake in the plan is not recorded as a promise."""
    assert step.keys() <= STEP_KEYS | PLAN_KEYS, f"{step} has an unknown key"
    result = sandbox.play(step)
    has_failed = bool(result.get("exit") or result.get("is_error"))
    assert has_failed == step.get("fails", False), f"{step} gave {result}"
    return result


def require_every_flag_used(flags, plans):
    """The help shows that a flag is offered. Only a run shows that it is accepted."""
    steps = []
    for scenarios in plans.values():
        for scenario in scenarios.values():
            steps += scenario["steps"]
    lines = [step.get("run") or step.get("serve") or step.get("shell") or "" for step in steps]
    unused = []
    for command, offers in flags.items():
        used = {"-h", "--help"}
        for line in lines:
            if line.startswith(f"{command} "):
                used.update(shlex.split(line))
        unused += [f"{command} {flag}" for flag in offers.get("flags", []) if flag not in used]
    assert not unused, f"add steps to the plan for: {', '.join(unused)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", help="the bin folder of a virtual environment that holds the release")
    bin_folder = Path(parser.parse_args().bin).absolute()
    version = subprocess.check_output([bin_folder / "memobank", "--version"], text=True).split()[-1]
    target = RELEASES_FOLDER / version
    if target.exists():
        parser.error(f"{target} exists, and a release is recorded only once")
    # A run that fails must not leave half a folder for the tests to find.
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, version)
        Recorder(bin_folder, version, folder).record()
        for name in INTERFACE_FILES:
            for earlier in RELEASES_FOLDER.glob(f"*/{name}"):
                earlier.unlink()
        shutil.copytree(folder, target)
    print(f"Recorded {target}")


if __name__ == "__main__":
    main()
