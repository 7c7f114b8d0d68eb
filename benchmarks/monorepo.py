"""Generate a git monorepo with specs and history: monorepo.py DIR [--size small|usual|large]

Each package has 16 files, and four packages in five have a spec.
The ids of the specs that should be stale are written to DIR/.git/stale.json.
"""

import argparse
import json
import random
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from words import prose_writer


class Size(NamedTuple):
    specs: int
    commits: int


SIZES = {
    "small": Size(specs=50, commits=200),
    "usual": Size(specs=500, commits=2000),
    "large": Size(specs=5000, commits=20_000),
}
PACKAGES_PER_APP = 50
FILES_PER_PACKAGE = 16
FUNCTIONS_PER_FILE = 8
FILES_PER_COMMIT = 3
REVIEW_CHANCE = 0.5  # that a commit also reviews its package's spec
VOCABULARY_SIZE = 25_000
WORDS_PER_SECTION = {"Problem": 120, "Contract": 220, "Restrictions": 120, "Open threads": 40}
FIRST_COMMIT_TIME = 1_700_000_000
HISTORY_SECONDS = 700 * 24 * 60 * 60

REGISTRY = '{"slices": [{"name": "mono", "root": "."}]}'
HEADER = """\
---
id: pkg{package}
kind: spec
title: Package {package}
status: active
last_reviewed: {day}
applies_to: ['{folder}/**']
---
"""
COMMIT_START = """\
commit refs/heads/main
committer Dev <dev@example.com> {time} +0000
data 6
change
"""


class Monorepo:
    """Makes up the files of each commit. A package is known by its number, and the first ones have specs."""

    def __init__(self, size):
        self._rng = random.Random(1)
        self._package_count = size.specs * 5 // 4
        prose = prose_writer(self._rng, VOCABULARY_SIZE)
        self._spec_bodies = {package: spec_body(package, prose) for package in range(size.specs)}
        self._review_days = {}
        self._stale = set()

    def first_files(self):
        files = {".island-slices.json": REGISTRY}
        for package in range(self._package_count):
            files.update(source_files(package, range(FILES_PER_PACKAGE), revision=0))
            files[f"{app_folder(package)}/AGENTS.md"] = "Keep functions short.\n"
            if package in self._spec_bodies:
                files.update(self._review(package, day_of(FIRST_COMMIT_TIME)))
        return files

    def next_files(self, revision, day):
        """Change some files of one package, and sometimes review its spec too."""
        package = self._rng.randrange(self._package_count)
        file_numbers = self._rng.sample(range(FILES_PER_PACKAGE), FILES_PER_COMMIT)
        files = source_files(package, file_numbers, revision)
        if package not in self._spec_bodies:
            return files

        self._stale.add(package)
        wants_review = self._rng.random() < REVIEW_CHANCE
        # A second review on one day would not change the spec's file, so git would not record it.
        if wants_review and self._review_days[package] != day:
            files.update(self._review(package, day))
        return files

    def stale_ids(self):
        return sorted(f"pkg{package}" for package in self._stale)

    def _review(self, package, day):
        self._review_days[package] = day
        self._stale.discard(package)
        header = HEADER.format(package=package, day=day, folder=package_folder(package))
        return {f"docs/specs/pkg{package}.md": header + self._spec_bodies[package]}


def generate(root, size_name):
    size = SIZES[size_name]
    monorepo = Monorepo(size)

    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as git:
        git.stdin.write(commit_command(FIRST_COMMIT_TIME, monorepo.first_files()))
        for revision in range(1, size.commits):
            time = FIRST_COMMIT_TIME + HISTORY_SECONDS * revision // size.commits
            files = monorepo.next_files(revision, day_of(time))
            git.stdin.write(commit_command(time, files))
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)

    (root / ".git/stale.json").write_text(json.dumps(monorepo.stale_ids()))


def app_folder(package):
    return f"apps/app{package // PACKAGES_PER_APP}"


def package_folder(package):
    return f"{app_folder(package)}/pkg{package}"


def source_files(package, file_numbers, revision):
    files = {}
    for file in file_numbers:
        functions = []
        for step in range(FUNCTIONS_PER_FILE):
            name = f"step_{package}_{file}_{step}"
            functions.append(f"def {name}(value):\n    return value + {revision + step}\n")
        files[f"{package_folder(package)}/part{file}.py"] = "\n\n".join(functions)
    return files


def spec_body(package, prose):
    sections = []
    for heading, word_count in WORDS_PER_SECTION.items():
        sections.append(f"## {heading}\n\n{prose(word_count)}\n")
    sections.append(f"## Code references\n\n`step_{package}_0_0` in `{package_folder(package)}/part0.py`\n")
    return "\n".join(sections)


def day_of(time):
    return datetime.fromtimestamp(time, UTC).date()


def commit_command(time, files):
    """Write one commit in the input format of `git fast-import`."""
    parts = [COMMIT_START.format(time=time)]
    for path, text in files.items():
        parts.append(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    return "".join(parts).encode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--size", choices=SIZES, default="usual")
    args = parser.parse_args()
    generate(args.dir, args.size)


if __name__ == "__main__":
    main()
