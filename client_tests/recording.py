"""Recordings of the payloads that a client sent to the hook, with no path of this machine in them."""

import json
import re
from pathlib import Path

from client_tests.project import write_file

PAYLOADS = Path(__file__).parent.parent / "tests/payloads"
RECORDED_SCENARIOS = ("gate", "hooks", "subagent")  # those that the ordinary tests play again
LEFT_OUT_KEY = "llm_request"  # it holds the vendor's whole prompt, and the hook does not read it

# The rest of a path, inside JSON text. A backslash starts an escape, such as that of a line break.
REST_OF_PATH = r"""[^\s"'\\]*"""


def recording_file(client_name, scenario_name):
    return PAYLOADS / client_name / f"{scenario_name}.jsonl"


def write_recording(file, project):
    """Write one line for each call of the hook. A scenario that never called it has no file."""
    lines = []
    for call in project.spy.hook_calls():
        payload = {key: value for key, value in call.payload.items() if key != LEFT_OUT_KEY}
        line = json.dumps({"argv": call.argv, "payload": payload}, ensure_ascii=False)
        lines.append(without_machine_paths(line, project) + "\n")
    if lines:
        write_file(file, "".join(lines))
    else:
        file.unlink(missing_ok=True)


def without_machine_paths(text, project):
    text = text.replace(str(project.root), "/PROJECT")
    text = text.replace(str(project.home), "/HOME")
    text = text.replace(as_folder_name(project.root), "-PROJECT")
    work_folder = str(project.folder.parent)
    return re.sub(re.escape(work_folder + "/") + REST_OF_PATH, "", text)


def as_folder_name(path):
    """A path as Claude Code writes it in the name of the folder for that project's transcripts."""
    return re.sub("[^A-Za-z0-9]", "-", str(path))
