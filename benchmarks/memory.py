"""Times a save and a search in team memory against a bare git add, commit and push: memory.py [ENTRIES]..."""

import random
import sys
import tempfile
from itertools import count
from pathlib import Path

from timing import MEMOBANK, against, isolate, run, server
from words import prose_writer


def measure(scratch, entries):
    isolate(scratch)
    rng, numbers = random.Random(1), count()
    prose = prose_writer(rng, 10_000)

    def note():
        id = f"n{next(numbers)}"
        header = f"id: {id}\ntype: note\ntitle: {prose(6)}\nauthor: dev\ncreated: '2026-01-02T03:04:05Z'\n"
        (plain / f"notes/{id}.md").write_text(f"---\n{header}---\n\n{prose(80)}\n")
        return f"notes/{id}.md"

    def bare_git(path=None):
        run(plain, "git", "add", path or note())
        run(plain, "git", "commit", "-qm", "note")
        run(plain, "git", "push", "-q", "origin", "HEAD")

    plain, project = scratch / "plain", scratch / "project"
    for command in ("init --bare -b main plain.git", "clone plain.git plain", "init project"):
        run(scratch, "git", *command.split())
    (plain / "notes").mkdir()
    for _ in range(entries):
        note()
    run(plain, "git", "checkout", "-B", "main")
    bare_git(".")
    run(scratch, "git", "clone", "--bare", "plain.git", "team.git")
    (project / "a.py").write_text("A = 1\n")
    run(project, MEMOBANK, "memory", "init", "--repo", scratch / "team.git", "--user", "dev")
    with server(project, "memory", "serve") as call:

        def save():
            assert call("memory_save", kind="note", title=prose(6), body=prose(80), files=["a.py"])["synced"]

        def search():
            assert call("memory_search", query=prose(4))["results"]

        save()
        print(
            f"| {entries:,} | {against(bare_git, save, 25)} | {against(bare_git, search, 25)} |", flush=True
        )


if __name__ == "__main__":
    print("| Entries | Save | Search |\n|---|---|---|")
    for size in map(int, sys.argv[1:] or [1000, 10_000]):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder).resolve(), size)
