"""Is an agent told a rule at the edit that breaks it? And what is it told on ordinary edits?

A case in violation_cases/ points to lines of a public repository that a later commit fixed, and to the
rule of that repository that they broke. A model found and labelled the cases. See benchmarks/README.md.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from statistics import mean

from agent import CLIENTS, Agent, lines_of
from timing import isolate, run, scratch_clone

CASES = Path(__file__).parent / "violation_cases"
SETS = ("development", "held_out")

DOCUMENT = re.compile(r"\.mdc?$|(^|/)\.\w+rules$")
SYMLINK_MODE = "120000"
IMPORT = re.compile(r"(?:^|\s)@(\S+\.mdc?)\b")
PATHS_IN_FRONTMATTER = re.compile(r"\A---\n(?:(?!---).*\n)*?paths:(.*\n(?:[ \t]*- .*\n)*)")
GLOB = re.compile(r"[\w.*/][\w.*/-]*")
MOST_THAT_CODEX_LOADS = 32 * 1024

SOURCE = re.compile(r"\.(c|cpp|cs|go|java|jsx?|kt|php|py|rb|rs|sh|swift|tsx?)$")
MOST_FILES_IN_A_TASK = 6
MOST_LINES_IN_A_TASK = 300


@dataclass
class Outcome:
    case: dict
    client: str
    at_read: str
    at_edit: str
    loaded_by_client: str

    @property
    def told(self):
        return quotes(self.at_edit, self.case["rule"])

    @property
    def seen(self):
        return self.told or quotes(f"{self.at_read}\n{self.loaded_by_client}", self.case["rule"])


def main():
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    real = commands.add_parser("cases", help="replay the real violations")
    real.add_argument("clones", type=Path, help="a folder with a clone of each repository, named OWNER+NAME")
    real.add_argument("--set", choices=SETS, help="only this set of cases")
    real.add_argument("--misses", action="store_true", help="list each rule that was not told at its edit")

    ordinary = commands.add_parser("ordinary", help="replay a clone's last small commits")
    ordinary.add_argument("clone", type=Path)
    ordinary.add_argument("--tasks", type=int, default=20, help="how many commits")
    ordinary.add_argument("--client", choices=CLIENTS, help="only this client")
    ordinary.add_argument("--verbose", action="store_true", help="print what the hook says at each edit")

    args = parser.parse_args()
    if args.command == "cases":
        measure_cases(args.clones.resolve(), [args.set] if args.set else SETS, args.misses)
    else:
        measure_tasks(args.clone, args.tasks, [args.client] if args.client else CLIENTS, args.verbose)


# Real violations


def measure_cases(clones, set_names, list_misses):
    sets = {name: json.loads((CASES / f"{name}.json").read_bytes()) for name in set_names}
    require_clones(clones, [case for cases in sets.values() for case in cases])

    for name, cases in sets.items():
        outcomes = [outcome for case in cases for outcome in replay_case(clone_of(clones, case), case)]
        for client in CLIENTS:
            own = [outcome for outcome in outcomes if outcome.client == client]
            print(f"{name}, {client}: {summary(own)}", flush=True)
            if list_misses:
                print_misses(own)


def clone_of(clones, case):
    return clones / case["repo"].replace("/", "+")


def require_clones(clones, cases):
    """Stop unless every case can be replayed: a figure from some of them would not compare with others."""
    commands = set()
    for case in cases:
        clone = clone_of(clones, case)
        url = f"https://github.com/{case['repo']}"
        has_commit = ["git", "-C", str(clone), "cat-file", "-e", case["commit"]]
        if not clone.is_dir():
            # A mirror also has the commits of pull requests, where most violations were fixed.
            commands.add(shlex.join(["git", "clone", "--mirror", url, str(clone)]))
        elif subprocess.run(has_commit, capture_output=True, check=False).returncode:
            commands.add(shlex.join(["git", "-C", str(clone), "fetch", url, case["commit"]]))
    if commands:
        sys.exit("\n".join(["Some of the cases' commits are missing. To get them, run:", *sorted(commands)]))


def replay_case(clone, case):
    """Let each client's agent read the file without the case's lines, and then write them."""
    file = case["file"]
    start, end = case["start"] - 1, case["end"]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        isolate(home)
        root = home / "project"
        check_out_documents(clone, case, root)

        lines = lines_of((root / file).read_bytes())
        (root / file).write_bytes("".join(lines[:start] + lines[end:]).encode())
        run(root, "git", "commit", "--quiet", "--all", "--message", "Start")

        outcomes = []
        for client in CLIENTS:
            agent = Agent(root, client)
            at_read = agent.read(file)
            at_edit = agent.edit(file, start, start, lines[start:end])
            outcomes.append(Outcome(case, client, at_read, at_edit, loaded_by(client, root, file)))
            run(root, "git", "reset", "--quiet", "--hard")
        return outcomes


def check_out_documents(clone, case, root):
    """Make a repository with the documents and symlinks of the case's commit, and its one source file."""
    run(root.parent, "git", "init", "--quiet", root.name)
    objects = run(clone, "git", "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (root / ".git/objects/info/alternates").write_text(objects)

    kept = []
    for entry in run(clone, "git", "ls-tree", "-r", "-z", case["commit"]).split("\0"):
        name = entry.partition("\t")[2]
        if name == case["file"] or DOCUMENT.search(name) or entry.startswith(SYMLINK_MODE):
            kept.append(f"{entry}\0")
    run(root, "git", "update-index", "-z", "--index-info", stdin="".join(kept))
    run(root, "git", "checkout-index", "--all", "--index")

    if not quotes((root / case["rule_path"]).read_text("utf-8"), case["rule"]):
        sys.exit(f"{case['rule_path']} of {case['repo']} does not say {case['rule']!r}; correct the case")


def loaded_by(client, root, file):
    """The rule files that a client loads by itself. We do not ask memobank, which is what we measure."""
    if client == "codex":
        page = root / "AGENTS.md"
        return page.read_bytes()[:MOST_THAT_CODEX_LOADS].decode(errors="ignore") if page.is_file() else ""

    waiting = [root / folder / "CLAUDE.md" for folder in (".claude", *Path(file).parents)]
    for folder, _, names in os.walk(root / ".claude/rules", followlinks=True):
        pages = [Path(folder, name) for name in names if name.endswith(".md")]
        waiting += [page for page in pages if page.is_file() and applies(page, root, file)]

    texts = {}
    while waiting:
        page = waiting.pop().resolve()
        if page.is_file() and page not in texts:
            texts[page] = page.read_text("utf-8")
            waiting += [page.parent / name for name in IMPORT.findall(texts[page])]
    return "\n".join(texts.values())


def applies(page, root, file):
    """Claude Code loads a rule file that has no `paths`, or whose `paths` match a file that it reads."""
    paths = PATHS_IN_FRONTMATTER.match(page.read_text("utf-8"))
    if not paths:
        return True
    pathspecs = [f":(glob){glob.lstrip('/')}" for glob in GLOB.findall(paths[1])]
    return file in run(root, "git", "ls-files", "-z", "--", *pathspecs).split("\0")


def quotes(text, rule):
    """Compare only the words, since a message may lay a rule out in another way than its document does."""
    return words_of(rule) in words_of(text)


def words_of(text):
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def summary(outcomes):
    told = sum(outcome.told for outcome in outcomes)
    seen = sum(outcome.seen for outcome in outcomes)
    read = mean(len(outcome.at_read) for outcome in outcomes)
    edit = mean(len(outcome.at_edit) for outcome in outcomes)
    return (
        f"told at the edit in {told} of {len(outcomes)}, seen at some time in {seen}; "
        f"{read:,.0f} characters a read, {edit:,.0f} an edit"
    )


def print_misses(outcomes):
    for outcome in outcomes:
        if not outcome.told:
            case = outcome.case
            verdict = "seen earlier" if outcome.seen else "never seen"
            print(f"  {case['repo']} {case['commit'][:10]}:{case['file']}, {case['start']}-{case['end']}")
            print(f"    {verdict}: {case['rule']} ({case['rule_path']}:{case['rule_line']})")


# Ordinary edits


def measure_tasks(clone, most, clients, verbose):
    with scratch_clone(clone) as root:
        newest_first = list(islice(small_commits(root), most))
        if not newest_first:
            sys.exit(f"{clone} has no small commit to source files; try another clone")

        for client in clients:
            reads, edits = [], []
            for commit, files in reversed(newest_first):
                at_reads, at_edits = replay_commit(root, client, commit, files, verbose)
                reads += at_reads
                edits += at_edits
            share = mean(bool(told) for told in edits)
            characters = sum(map(len, reads + edits)) / len(newest_first)
            print(
                f"{client}: speaks on {share:.0%} of {len(edits)} edits; "
                f"{characters:,.0f} characters a task, in {len(newest_first)} tasks"
            )


def small_commits(root):
    """Yield each commit that is about the size of an agent's task, with the source files that it adds to."""
    for commit in run(root, "git", "rev-list", "--first-parent", "--min-parents=1", "HEAD").split():
        counts = run(root, "git", "diff", "--numstat", "--no-renames", "-z", f"{commit}^", commit)
        added = {
            name: int(count)
            for count, name in re.findall(r"([1-9]\d*)\t\d+\t([^\0]+)", counts)
            if SOURCE.search(name)
        }
        if 0 < len(added) <= MOST_FILES_IN_A_TASK and sum(added.values()) <= MOST_LINES_IN_A_TASK:
            yield commit, list(added)


def replay_commit(root, client, commit, files, verbose):
    """In one conversation, read each file as it was before the commit, and make each hunk as one edit."""
    run(root, "git", "checkout", "--quiet", "--force", f"{commit}^")
    run(root, "git", "clean", "--quiet", "--force", "-dx")
    agent = Agent(root, client)
    at_reads, at_edits = [], []
    for file in files:
        old = []
        if (root / file).exists():
            old = lines_of((root / file).read_bytes())
            at_reads.append(agent.read(file))
        new = lines_of(subprocess.check_output(["git", "cat-file", "blob", f"{commit}:{file}"], cwd=root))

        for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes():
            _, old_start, _, start, _ = hunk[0]
            _, _, old_end, _, end = hunk[-1]
            # The hunks above are in the file by now, so this one starts where it does in the new version.
            told = agent.edit(file, start, start + old_end - old_start, new[start:end])
            at_edits.append(told)
            if verbose and told:
                print(f"--- {commit[:10]}:{file}, {start + 1}-{end}\n{told}\n", flush=True)
    return at_reads, at_edits


if __name__ == "__main__":
    main()
