"""Finds the recordings in tests/releases, and holds today's code to them."""

import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from comparison import Comparison
from sandbox import Sandbox
from support import Project

RELEASES_FOLDER = Path(__file__).parent.parent / "releases"
TODAYS_BIN = sysconfig.get_path("scripts")


def load(path):
    return yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)


def recorded(file_name):
    """Test parameters: `release, entry` for each entry of this file, in every release that has it."""
    parameters = []
    for path in sorted(RELEASES_FOLDER.glob(f"*/{file_name}")):
        release = path.parent
        for name, entry in load(path).items():
            parameters.append(pytest.param(release, entry, id=f"{release.name}: {name}"))
    assert parameters, f"no release has {file_name}"
    return parameters


def broken_promises(release, scenario, folder):
    """Plays a scenario with today's code. Returns a report of what differs, which should be empty."""
    if scenario.get("posix_only") and sys.platform == "win32":
        pytest.skip("needs file names or programs that Windows lacks")
    report = []
    with Sandbox(folder, TODAYS_BIN, real_processes=Project.real_processes) as sandbox:
        sandbox.restore(release, scenario)
        for recorded_step in scenario["steps"]:
            step = dict(recorded_step)
            old = step.pop("result", {})
            new = sandbox.play(step)
            options = scenario | step
            comparison = Comparison(tuple(options.get("closed", ())), options.get("any_order", False))
            differences = comparison.differences(old, new)
            if differences:
                report += [str(step), *(f"    {line}" for line in differences)]
            if differences and "error" in new:
                report.append(f"    it said: {new['error']}")
    return "\n".join(report)
