"""Random histories against a model: a spec is stale when its files mean something else than at its review."""

import random
import re

import pytest
from support import day, doc

from memobank.cli.main import run

NAMES = [f"src/{name}.py" for name in "abcd"]


def meanings(project):
    """Layout and file names aside. Every value is written once, so equal lists mean equal code."""
    return sorted(re.search(r"\d+", path.read_text())[0] for path in (project.root / "src").glob("*.py"))


class History:
    def __init__(self, project, rng, locks):
        self.project, self.rng, self.locks = project, rng, locks
        self.today, self.values = -200, iter(range(10, 10_000))
        self.reviewed = meanings(project)

    def commit(self, files=None):
        self.today += 1
        self.project.commit(files, self.today)

    def some_file(self):
        return self.rng.choice([name for name in NAMES if (self.project.root / name).exists()])

    def edit(self):
        self.commit({self.rng.choice(NAMES): f"VALUE = {next(self.values)}\n"})

    def reformat(self):
        name = self.some_file()
        self.commit({name: f"# Note.\n{self.project.read(name)}\n"})

    def revert(self):
        self.edit()
        self.project.git("revert --no-edit HEAD", on=self.today)

    def move(self):
        """There and back, since a chain of moves and edits has no single meaning."""
        name = self.some_file()
        text = self.project.read(name)
        self.commit({name: None, "src/moved.py": text})
        if meanings(self.project) == self.reviewed and "Note" not in text:
            self.check()
        self.commit({name: text, "src/moved.py": None})

    def branch(self):
        git = self.project.git
        git("checkout -qB side")
        self.rng.choice([self.edit, self.reformat, self.revert])()
        git("checkout -q main")
        self.review() if self.rng.random() < 0.5 else self.commit({"other.txt": str(self.today)})
        self.today += 1
        way = self.rng.choice(["merge", "squash", "rebase"])
        if way == "rebase":
            git("rebase -q main side", on=self.today)
            git("checkout -q main")
        git(
            {"merge": "merge -q --no-ff side", "squash": "merge -q --squash side"}.get(way, "merge -q side"),
            on=self.today,
        )
        self.commit()

    def review(self):
        if self.locks:
            assert run(["review", "pay", "--keep-date", "--root", str(self.project.root)]) == 0
        self.commit(None if self.locks else doc("pay", ["src/**"], last_reviewed=day(self.today + 1)))
        self.reviewed = meanings(self.project)

    def check(self):
        states = [finding["state"] for finding in self.project.bank.drift()["findings"]]
        assert states == ([] if meanings(self.project) == self.reviewed else ["stale"])


@pytest.mark.parametrize("locks", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_matches_the_model(make, seed, locks):
    project = make()
    project.commit(doc("pay", ["src/**"], last_reviewed=day(-200)) | {NAMES[0]: "VALUE = 1\n"}, -200)
    rng = random.Random(seed)
    history = History(project, rng, locks)
    history.review()
    for _ in range(16):
        getattr(history, rng.choice(["edit", "reformat", "revert", "move", "branch", "review", "review"]))()
        history.check()
