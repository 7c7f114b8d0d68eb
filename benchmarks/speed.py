"""Times memobank against git, Python and ripgrep in one run: speed.py [--size usual|large] [--copy-of DIR]

It works on a scratch monorepo: first as generated, then with a lock for every spec. Each time it also
measures the first call after a new commit. It needs `rg`, and Linux or macOS.
"""

import argparse
import json
import random
import resource
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

from monorepo import SIZES, generate
from timing import MEMOBANK, against, isolate, run, server


class Bench:
    def __init__(self, root):
        self.root, self.rng, self.numbers = root, random.Random(1), count()
        self.specs = sorted((root / "docs/specs").glob("*.md"))
        files = run(root, "git", "ls-files", "*.py").split()
        sample = self.rng.sample(files, 10)
        self.governed = [path for path in sample if any("source" not in p for p in self.pointers(path))]

    def pointers(self, path):
        return json.loads(self.memobank("resolve", path, "--json"))["results"]

    def memobank(self, *args, stdin=""):
        return run(self.root, MEMOBANK, *args, stdin=stdin)

    def stage(self, *paths):
        for path in paths:
            with (self.root / path).open("a") as file:
                file.write(f"\nEXTRA = {next(self.numbers)}\n")
        run(self.root, "git", "add", *paths)

    def commit(self):
        self.stage(self.path())
        run(self.root, "git", "commit", "-qm", "change")

    def path(self):
        return self.rng.choice(self.governed)

    def query(self):
        return " ".join(self.rng.sample(self.rng.choice(self.specs).read_text().split()[30:400], 4))

    def python(self):
        run(self.root, sys.executable, "-c", "pass")

    def status(self):
        self.python()
        run(self.root, "git", "status", "--porcelain")

    def log(self):
        run(self.root, "git", "log", "--first-parent", "--raw", "--no-renames")

    def rg(self):
        run(self.root, "rg", "-j1", "-l", self.specs[0].stem, "docs")

    def drift(self):
        return sorted(finding["id"] for finding in json.loads(self.memobank("drift", "--json"))["findings"])

    def hook(self):
        self.memobank("check", "--mode", "staged")

    def agent_hook(self):
        event = {"session_id": str(next(self.numbers)), "cwd": str(self.root), "tool_name": "Read"}
        event["tool_input"] = {"file_path": self.path()}
        assert "Restrictions" in self.memobank("agent-hook", "claude-code", stdin=json.dumps(event))

    def rows(self):
        """(work, warm, after a commit)"""
        shutil.rmtree(self.root.parent / "cache")
        yield "Full drift, cold", against(self.log, self.drift, 1), ""
        yield "Full drift", *self.both(self.status, self.drift, 5, self.commit)
        for name, also in (("Git hook", []), ("Git hook, spec staged", [self.specs[0]])):

            def next_change(also=also):
                self.commit()
                self.stage(self.path(), *also)

            next_change()
            yield name, *self.both(self.status, self.hook, 7, next_change)
        self.commit()
        yield "Agent hook", *self.both(self.python, self.agent_hook, 15, self.commit)
        with server(self.root, "serve") as call:
            tools = {
                "resolve_path": lambda: call("docs_resolve_path", path=self.path()),
                "compose_context": lambda: call("docs_compose_context", path=self.path()),
                "search_live": lambda: call("docs_search_live", query=self.query()),
            }
            for name, work in tools.items():
                yield name, *self.both(self.rg, work, 15, self.commit)

    def both(self, baseline, work, runs, commit):
        work()
        return against(baseline, work, runs), against(baseline, work, runs, commit)

    def report(self, title):
        print(f"\n| {title} | Warm | First call after a commit |\n|---|---|---|")
        for row in self.rows():
            print(f"| {' | '.join(row)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="usual")
    parser.add_argument("--copy-of", type=Path, help="use a copy of this generated monorepo instead")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        isolate(Path(scratch))
        root = Path(scratch).resolve() / "mono"
        if args.copy_of:
            run(".", "git", "clone", "-q", args.copy_of, root)
        else:
            generate(root, args.size)
        bench = Bench(root)
        if not args.copy_of:
            assert bench.drift() == json.loads((root / ".git/stale.json").read_text())
        bench.report("By date")
        bench.memobank("review", "--all")
        run(root, "git", "add", "-A")
        run(root, "git", "commit", "-qm", "review")
        assert bench.drift() == []
        bench.report("With locks")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // unit
    print(f"\nLargest process, git included: {peak} MB")


if __name__ == "__main__":
    main()
