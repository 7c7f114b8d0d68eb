"""Generates a git monorepo with specs and history: monorepo.py DIR [--size usual|large]

Each package has 16 files, and four in five have a spec. What should be stale goes to DIR/.git/stale.json.
"""

import argparse
import json
import random
import subprocess
from datetime import date
from pathlib import Path

from words import prose_writer

SIZES = {"small": (50, 200), "usual": (500, 2000), "large": (5000, 20_000)}  # specs, commits
FIRST_COMMIT = 1_700_000_000
HISTORY_SECONDS = 700 * 86_400
SECTIONS = {"Problem": 120, "Contract": 220, "Restrictions": 120, "Open threads": 40}  # words


def generate(root, size):
    specs, commits = SIZES[size]
    rng = random.Random(1)
    prose = prose_writer(rng, 25_000)
    packages = [f"apps/app{n // 50}/pkg{n}" for n in range(specs * 5 // 4)]

    def code(package, file, revision):
        steps = (
            f"def step_{package}_{file}_{n}(value):\n    return value + {revision + n}\n" for n in range(8)
        )
        return "\n\n".join(steps)

    bodies = [
        "".join(f"## {name}\n\n{prose(words)}\n\n" for name, words in SECTIONS.items())
        + f"## Code references\n\n`step_{n}_0_0` in `{packages[n]}/part0.py`\n"
        for n in range(specs)
    ]

    def spec(n, time):
        header = f"id: pkg{n}\nkind: spec\ntitle: Package {n}\nstatus: active\nlast_reviewed: {day(time)}\n"
        return {f"docs/specs/pkg{n}.md": f"---\n{header}applies_to: ['{packages[n]}/**']\n---\n{bodies[n]}"}

    files = {".island-slices.json": '{"slices": [{"name": "mono", "root": "."}]}'}
    for n, package in enumerate(packages):
        files |= {f"{package}/part{file}.py": code(n, file, 0) for file in range(16)}
        files[f"{package.rpartition('/')[0]}/AGENTS.md"] = "Keep functions short.\n"
        files |= spec(n, FIRST_COMMIT) if n < specs else {}

    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    stale = set()
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as git:
        git.stdin.write(commit(FIRST_COMMIT, files))
        reviewed = {}
        for number in range(1, commits):
            time, n = FIRST_COMMIT + HISTORY_SECONDS * number // commits, rng.randrange(len(packages))
            files = {
                f"{packages[n]}/part{file}.py": code(n, file, number) for file in rng.sample(range(16), 3)
            }
            stale.add(n)
            if n < specs and rng.random() < 0.5 and reviewed.get(n, day(FIRST_COMMIT)) != day(time):
                files |= spec(n, time)
                reviewed[n] = day(time)
                stale.remove(n)
            git.stdin.write(commit(time, files))
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)
    (root / ".git/stale.json").write_text(json.dumps(sorted(f"pkg{n}" for n in stale if n < specs)))


def day(time):
    return date.fromordinal(date(1970, 1, 1).toordinal() + time // 86_400)


def commit(time, files):
    head = f"commit refs/heads/main\ncommitter Dev <dev@example.com> {time} +0000\ndata 6\nchange\n"
    return (head + "".join(f"M 100644 inline {p}\ndata {len(t)}\n{t}\n" for p, t in files.items())).encode()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--size", choices=SIZES, default="usual")
    arguments = parser.parse_args()
    generate(arguments.dir, arguments.size)
