"""Replay a clone's last commits through the git hook, with its pages as specs, and count the warnings.

Each Markdown page that cites source files becomes a spec that governs those files and folders.
With --readmes, each package's README is a spec that governs its folder.
After each warning the documents that it names are reviewed, as a team would. It works in a clone of its own.
"""

import json
import re
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path, PurePosixPath
from statistics import median, quantiles

from timing import MEMOBANK, run, scratch_clone

CITED_PATH = re.compile(r"[`(]\.?/?([\w@.\[\]-]+(?:/[\w@.\[\]-]+)+)/?[`)]")
NOT_GUIDANCE = re.compile(r"(?i)changelog|release|migrat|upgrade|/plans?/|/projects/|/archive/")
MOST_PLACES = 12  # a page that cites more is an index
MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "composer.json")
FULL_WARNINGS = ("✗", "names code", "name code", "is gone", "lost its", "lost their")


def pages_as_specs(root, most):
    """Give the registry's entry for each page that cites some code, those that cite most first."""
    tracked = run(root, "git", "ls-files", "-z").split("\0")[:-1]
    code = {name for name in tracked if not name.endswith((".md", ".mdx", ".mdc"))}
    folders = {str(folder) for name in code for folder in PurePosixPath(name).parents}

    entries = []
    for page in tracked:
        if not page.endswith(".md") or NOT_GUIDANCE.search(page) or (root / page).is_symlink():
            continue
        cited = set(CITED_PATH.findall((root / page).read_text("utf-8", errors="replace")))
        places = sorted(cited & (code | folders))
        if 0 < len(places) <= MOST_PLACES:
            entries.append({"files": page, "applies_to": places})
    return sorted(entries, key=lambda entry: -len(entry["applies_to"]))[:most]


def readmes_as_specs(root, most):
    """Give the registry's entry for the README of each package below the root, the largest packages first."""
    tracked = [PurePosixPath(name) for name in run(root, "git", "ls-files", "-z").split("\0")[:-1]]
    packages = {path.parent for path in tracked if path.name in MANIFESTS and path.parent.name}
    sizes = Counter(folder for path in tracked for folder in path.parents)

    readmes = [path for path in tracked if path.name.lower() == "readme.md" and path.parent in packages]
    readmes = [path for path in readmes if not (root / path).is_symlink()]
    readmes.sort(key=lambda path: -sizes[path.parent])
    return [{"files": str(path), "applies_to": [str(path.parent)]} for path in readmes[:most]]


def stage(root, commit):
    """Make the index and the files those of a commit, with our registry and locks beside them."""
    ours = run(root, "git", "ls-files", "--stage", "-z", ".island-slices.json", ".memobank")
    run(root, "git", "read-tree", "-u", "--reset", commit)
    run(root, "git", "update-index", "-z", "--index-info", stdin=ours)
    run(root, "git", "checkout", "--", ".")


def commit(root, message):
    (root / ".memobank").mkdir(exist_ok=True)  # there is no lock while every page is broken
    run(root, "git", "add", "--force", "--", ".island-slices.json", ".memobank")
    run(root, "git", "commit", "--quiet", "--allow-empty", "--no-verify", "--message", message)


def review(root, *arguments):
    """A broken document is refused, and stays as it is."""
    subprocess.run(
        [MEMOBANK, "review", "--keep-date", *arguments], cwd=root, capture_output=True, check=False
    )


def level_of(said):
    headlines = [line for line in said.splitlines() if not line.startswith(" ")]
    if any(sign in line for line in headlines for sign in FULL_WARNINGS):
        return "a full warning"
    if any("due for a review" in line for line in headlines):
        return "one calm line"
    return "other lines" if said else "nothing"


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


CLOCKS = {"wall time": time.perf_counter, "CPU time": cpu_seconds}  # on a busy machine, trust the second


def timed(times, root, *command):
    """Run a command, and add its milliseconds to the list of each clock."""
    starts = {name: clock() for name, clock in CLOCKS.items()}
    output = run(root, *command)
    for name, clock in CLOCKS.items():
        times[name].append((clock() - starts[name]) * 1000)
    return output


def replay(root, commits, verbose):
    """Count the levels of warning, and time the hook in turns with starting Python."""
    levels = Counter()
    hook_times = {clock: [] for clock in CLOCKS}
    python_times = {clock: [] for clock in CLOCKS}
    for each in commits:
        stage(root, each)
        said = timed(hook_times, root, MEMOBANK, "check", "--mode", "staged")
        timed(python_times, root, sys.executable, "-c", "pass")

        level = level_of(said)
        levels[level] += 1
        if verbose and level == "a full warning":
            print(f"\n{run(root, 'git', 'log', '-1', '--format=%h %s', each)}{said}", flush=True)

        if level in ("a full warning", "one calm line"):
            findings = json.loads(run(root, MEMOBANK, "drift", "--mode", "staged", "--json"))["findings"]
            stale = [finding["id"] for finding in findings if finding["changed"]]
            if stale:
                review(root, "--", *stale)
        commit(root, each)
    return levels, hook_times, python_times


def print_times(clock, hook_times, python_times):
    python = median(python_times)
    slow = quantiles(hook_times, n=20, method="inclusive")[-1] if len(hook_times) > 1 else hook_times[0]
    print(f"{clock}\n  starting Python: {python:,.0f} ms")
    for name, milliseconds in (("median", median(hook_times)), ("95th percentile", slow)):
        print(f"  the hook, {name}: {milliseconds:,.0f} ms, {milliseconds / python:.1f}x")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--commits", type=int, default=150)
    parser.add_argument("--pages", type=int, default=40, help="the most pages to use as specs")
    parser.add_argument("--readmes", action="store_true", help="use the READMEs of a monorepo's packages")
    parser.add_argument("--verbose", action="store_true", help="print each full warning")
    args = parser.parse_args()

    with scratch_clone(args.clone) as root:
        newest_first = run(
            root, "git", "rev-list", "--first-parent", f"--max-count={args.commits + 1}", "HEAD"
        )
        start, *commits = reversed(newest_first.split())
        run(root, "git", "reset", "--quiet", "--hard", start)

        documents = (readmes_as_specs if args.readmes else pages_as_specs)(root, args.pages)
        if not documents:
            parser.error(f"no page can serve as a spec at {start[:10]}; try fewer --commits")
        registry = {"slices": [{"name": "top", "root": "."}], "documents": documents}
        (root / ".island-slices.json").write_text(json.dumps(registry))
        review(root, "--all")
        commit(root, "Start")

        levels, hook_times, python_times = replay(root, commits, args.verbose)
        print(f"\n{len(documents)} pages as specs, {len(commits)} commits")
        for level, count in levels.most_common():
            print(f"{level}: {count} ({count / len(commits):.0%})")
        for clock in CLOCKS:
            print_times(clock, hook_times[clock], python_times[clock])


if __name__ == "__main__":
    main()
