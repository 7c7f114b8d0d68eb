"""After any series of git operations, every answer is the one that an empty cache gives."""

import random
import re
from operator import methodcaller

import pytest
from drift_support import empty_cache
from support import day, doc

from memobank import MemobankError
from memobank.cli.main import run

FOLDERS = ("a", "b")
CODE_FILES = ("a/0.py", "a/1.py", "b/0.py", "b/1.py")
SPEC_IDS = ("one", "two", "three")
BLOB_ID = r"[0-9a-f]{40}"
SEEDS = 3
STEPS = 30  # one round of all operations

QUESTIONS = [
    methodcaller("drift", mode="all"),
    methodcaller("drift", mode="staged"),
    methodcaller("drift", mode="ci"),
    methodcaller("check", mode="all"),
    methodcaller("check", mode="staged"),
    methodcaller("check", mode="ci"),
    methodcaller("resolve_path", "a/0.py"),
    methodcaller("compose_context", paths=["a/1.py", "b/0.py"]),
    methodcaller("compose_context", diff=""),
    methodcaller("get", "one"),
    methodcaller("list"),
    methodcaller("search_live", "rule alpha beta"),
    methodcaller("backlog"),
]


class Developer:
    """Works at random. Git may refuse an operation or stop at a conflict, as it would for a person."""

    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)

    def start(self):
        """Commit reviewed specs and their code. Fresh specs show a wrong verdict best."""
        for path in CODE_FILES:
            self.project.write({path: self.code(path)})
        self.project.write(doc("one", ["a/**"], "The alpha rule: `name_a0` in `a/0.py`."))
        self.project.write(doc("two", ["b/**"], "The beta rule."))
        self.project.commit(on=-40)
        self.project.git("checkout -qb side")

    def operations(self):
        """Yield rounds of all operations. Those of one row stay in order, since each prepares the next."""
        rows = [
            [self.edit, self.stage, self.amend],
            [self.comment],
            [self.delete],
            [self.move],
            [self.edit_spec],
            [self.edit_rule_file],
            [self.review_and_commit, self.edit_and_amend],
            [self.review],
            [self.review_keeping_dates, self.edit_lock, self.delete_lock],
            [self.edit, self.stash, self.pop],
            [self.switch, self.edit_and_commit, self.switch, self.merge],
            [self.switch, self.edit_and_commit, self.switch, self.rebase],
            [self.commit, self.reset_soft],
            [self.reset_mixed],
            [self.reset_hard],
            [self.visit_old_commit],
        ]
        while True:
            self.random.shuffle(rows)
            for row in rows:
                yield from row

    def git(self, words, *more):
        return self.project.git(words, *more, on=-self.random.randrange(3), code=None)

    def other_branch(self):
        current = self.git("branch --show-current").strip()
        return "main" if current == "side" else "side"

    def some_file(self, ending=""):
        names = sorted(name for name in self.project.files() if name.endswith(ending))
        return self.random.choice(names) if names else None

    def code(self, path):
        """There are few versions, so that the same content comes back, also in other files."""
        own_name = f"name_{path[0]}{path[2]}"
        name = self.random.choice([own_name, own_name, own_name, "name_a0", "other"])
        return f"def {name}(x={self.random.randrange(3)}):\n    return {self.random.randrange(3)}\n"

    def edit(self):
        path = self.random.choice(CODE_FILES)
        self.project.write({path: self.code(path)})

    def comment(self):
        path = self.some_file(".py")
        if path:
            self.project.write({path: self.project.read(path) + "# Why.\n"})

    def delete(self):
        path = self.some_file()
        if path:
            self.project.write({path: None})

    def move(self):
        source = self.some_file(self.random.choice([".py", ".py", ".md"]))
        if source is None:
            return
        if source.endswith(".py"):
            target = self.random.choice(CODE_FILES)
        else:
            target = f"docs/specs/moved{self.random.randrange(2)}.md"
        text = self.project.read(source)
        self.project.write({source: None})
        self.project.write({target: text})

    def body(self):
        path = self.random.choice(CODE_FILES)
        word = self.random.choice(["alpha", "beta"])
        return f"The {word} rule: `name_{path[0]}{path[2]}` in `{path}`."

    def edit_spec(self):
        id = self.random.choice(SPEC_IDS)
        globs = self.random.choice([["a/**"], ["b/**"], ["**"], ["a/0.py#name_a0"], ["*/1.py"]])
        date = self.random.choice([day(-30), day(-1), day(), None])
        self.project.write(doc(id, globs, self.body(), last_reviewed=date))

    def edit_rule_file(self):
        folder = self.random.choice(FOLDERS)
        self.project.write({f"{folder}/AGENTS.md": self.body()})

    def stage(self):
        self.git("add -A", self.random.choice([".", *FOLDERS, "docs"]))

    def commit(self):
        self.git("add -A")
        self.git("commit --allow-empty -m change")

    def edit_and_commit(self):
        self.edit()
        self.commit()

    def amend(self):
        self.git("commit --amend --allow-empty --no-edit")

    def edit_and_amend(self):
        self.edit()
        self.git("add -A")
        self.amend()

    def rebase(self):
        self.git("rebase -X theirs", self.other_branch())
        self.git("rebase --abort")  # only if it stopped at a conflict

    def merge(self):
        way = self.random.choice(["--no-ff", "--ff", "--squash", "--no-ff --no-commit"])
        self.git(f"merge {way}", self.other_branch())

    def switch(self):
        self.commit()
        self.git("checkout", self.other_branch())

    def visit_old_commit(self):
        commits = self.git("reflog --format=%H").split()
        self.git("checkout -f", self.random.choice(commits))

    def reset_soft(self):
        self.git("reset --soft HEAD~1")

    def reset_mixed(self):
        self.git("reset --mixed HEAD~1")

    def reset_hard(self):
        self.git("reset --hard", self.random.choice(["HEAD", "HEAD~1", "HEAD@{1}"]))

    def stash(self):
        self.git("stash --include-untracked")

    def pop(self):
        self.git("stash pop")

    def review(self, *flags):
        documents = self.random.choice(["--all", "--all", "one", "a/AGENTS.md"])
        exit_code = run(["review", documents, *flags, "--root", str(self.project.root)])
        assert exit_code in (0, 1)

    def review_keeping_dates(self):
        self.review("--keep-date")

    def review_and_commit(self):
        self.edit()
        self.review()
        self.commit()

    def edit_lock(self):
        path = self.some_file(".lock")
        if path:
            lock = self.project.read(path)
            other_blob = re.sub(BLOB_ID, "1" * 40, lock, count=1)
            self.project.write({path: self.random.choice([other_blob, other_blob, "<<<<<<< ours\n"])})

    def delete_lock(self):
        path = self.some_file(".lock")
        if path:
            self.project.write({path: None})


def answer(question, bank):
    try:
        return question(bank)
    except MemobankError as error:
        return str(error)


def compare_after_each_operation(project, seed, steps):
    developer = Developer(project, seed)
    developer.start()
    operations = developer.operations()
    server = project.bank  # it lives on, so it also keeps things in memory

    for step in range(steps):
        operation = next(operations)
        operation()
        # The first question meets the cache as the last step left it, so each must sometimes be first.
        for question in developer.random.sample(QUESTIONS, len(QUESTIONS)):
            cached = answer(question, developer.random.choice([server, project.bank]))
            with empty_cache():
                expected = answer(question, project.bank)
            assert cached == expected, f"{question} after step {step}, {operation.__name__}"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_cached_answers_equal_uncached_ones(make, monkeypatch, seed):
    # A server looks everywhere for new rule files only every few seconds. Here no time passes.
    monkeypatch.setattr("memobank.project.RECENT_SECONDS", -1)
    if seed % 2:  # treat each folder as a large one, whose listing is kept in the cache
        monkeypatch.setattr("memobank.git.history.FILES_WORTH_KEEPING", 1)
    compare_after_each_operation(make(), seed, STEPS)
