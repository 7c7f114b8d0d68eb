"""Times a save and a search in team memory, against a bare git add, commit and push.
Times the hook on a prompt against Python's start.

Usage: memory.py [ENTRIES]...
"""

import itertools
import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from timing import MEMOBANK, against, isolate, run, server
from words import prose_writer

DEFAULT_SIZES = (1000, 10_000)
RUNS = 25
VOCABULARY = 10_000
TITLE_WORDS = 6
BODY_WORDS = 80
QUERY_WORDS = 4
PROMPT_WORDS = 25
HANG_SECONDS = 4
PULL_SECONDS = 1.5  # the pull behind a hook has ended by then
NOTE = """\
---
id: {id}
type: note
title: {title}
author: dev
created: '2026-01-02T03:04:05Z'
---

{body}
"""


class PlainClone:
    """A clone of notes that only git works on. It is the baseline."""

    def __init__(self, folder, prose):
        self.folder = folder
        self._prose = prose
        self._notes_written = 0

    def write_note(self):
        id = f"n{self._notes_written}"
        self._notes_written += 1
        text = NOTE.format(id=id, title=self._prose(TITLE_WORDS), body=self._prose(BODY_WORDS))
        path = f"notes/{id}.md"
        (self.folder / path).write_text(text)
        return path

    def publish(self, path):
        run(self.folder, "git", "add", path)
        run(self.folder, "git", "commit", "-qm", "note")
        run(self.folder, "git", "push", "-q", "origin", "HEAD")

    def publish_new_note(self):
        self.publish(self.write_note())


def make_plain_clone(scratch, entries, prose):
    run(scratch, "git", "init", "--bare", "-b", "main", "plain.git")
    run(scratch, "git", "clone", "plain.git", "plain")
    plain = PlainClone(scratch / "plain", prose)
    (plain.folder / "notes").mkdir()
    for _ in range(entries):
        plain.write_note()
    run(plain.folder, "git", "checkout", "-B", "main")
    plain.publish(".")
    return plain


def make_project(scratch):
    """Make a project whose team store starts with the notes of the plain clone."""
    run(scratch, "git", "clone", "--bare", "plain.git", "team.git")
    run(scratch, "git", "init", "project")
    project = scratch / "project"
    (project / "a.py").write_text("A = 1\n")
    run(project, MEMOBANK, "memory", "init", "--repo", scratch / "team.git", "--user", "dev")
    return project


def time_prompts(scratch, project, prose):
    """Give the cells for a prompt: between pulls, when it starts one, and when the remote hangs."""
    numbers = itertools.count()

    def prompt():
        text = prose(PROMPT_WORDS)
        event = {"hook_event_name": "UserPromptSubmit", "session_id": f"s{next(numbers)}", "prompt": text}
        run(project, MEMOBANK, "agent-hook", "claude-code", "--memory", stdin=json.dumps(event))

    def start_python():
        run(project, sys.executable, "-c", "pass")

    def make_pull_due(after_seconds):
        time.sleep(after_seconds)
        shutil.rmtree(scratch / "cache/conversations")

    prompt()  # the first call takes the snapshot
    time.sleep(PULL_SECONDS)
    usual = against(start_python, prompt, RUNS)
    starting = against(start_python, prompt, RUNS // 3, prepare=lambda: make_pull_due(PULL_SECONDS))

    make_pull_due(PULL_SECONDS)
    run(scratch / "memory/team", "git", "config", "remote.origin.uploadpack", f"sleep {HANG_SECONDS}; false")
    prompt()
    hanging = against(start_python, prompt, RUNS)
    time.sleep(HANG_SECONDS)  # so that no process is left
    return f"{usual} | {starting} | {hanging}"


def measure(scratch, entries):
    """Give one row of the table."""
    isolate(scratch)
    prose = prose_writer(random.Random(1), VOCABULARY)
    plain = make_plain_clone(scratch, entries, prose)

    project = make_project(scratch)

    with server(project, "memory", "serve") as call:

        def save():
            title = prose(TITLE_WORDS)
            body = prose(BODY_WORDS)
            assert call("memory_save", kind="note", title=title, body=body, files=["a.py"])["synced"]

        def search():
            assert call("memory_search", query=prose(QUERY_WORDS))["results"]

        save()  # the first call builds the index
        save_time = against(plain.publish_new_note, save, RUNS)
        search_time = against(plain.publish_new_note, search, RUNS)
    return f"| {entries:,} | {save_time} | {search_time} | {time_prompts(scratch, project, prose)} |"


def main():
    sizes = [int(argument) for argument in sys.argv[1:]]
    print("| Entries | Save | Search | Prompt | Prompt that starts a pull | Prompt while the remote hangs |")
    print("|---|---|---|---|---|---|")
    for entries in sizes or DEFAULT_SIZES:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder).resolve(), entries), flush=True)


if __name__ == "__main__":
    main()
