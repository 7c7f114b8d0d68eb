"""Random histories against a model: a spec is stale when its files mean something else than at its review."""

import itertools
import random
import re

import pytest
from drift_support import FRESH, STALE, auth, review, states

FILES = ["src/a.py", "src/b.py", "src/c.py", "src/d.py"]
FIRST_DAY = -200
STEPS = 16


class RandomHistory:
    """Makes one commit a day, and knows what was last reviewed."""

    def __init__(self, project, seed, uses_locks):
        self.project = project
        self.random = random.Random(seed)
        self.uses_locks = uses_locks
        self.today = FIRST_DAY
        self.values = itertools.count(10)
        self.reviewed = None

    def step(self):
        steps = [self.edit, self.reformat, self.revert, self.move, self.branch, self.review, self.review]
        self.random.choice(steps)()

    def check(self):
        is_as_reviewed = self.meanings() == self.reviewed
        assert states(self.project) == (FRESH if is_as_reviewed else STALE)

    def meanings(self):
        """The code without layout and file names. Each value is written once, so it stands for its file."""
        values = []
        for path in (self.project.root / "src").glob("*.py"):
            values += re.findall(r"\d+", path.read_text())
        return sorted(values)

    def commit(self, files=None):
        self.today += 1
        self.project.commit(files, on=self.today)

    def some_file(self):
        existing = [name for name in FILES if (self.project.root / name).exists()]
        return self.random.choice(existing)

    def edit(self):
        name = self.random.choice(FILES)
        self.commit({name: f"VALUE = {next(self.values)}\n"})

    def reformat(self):
        name = self.some_file()
        self.commit({name: f"# Note.\n{self.project.read(name)}\n"})

    def revert(self):
        self.edit()
        self.project.git("revert --no-edit HEAD", on=self.today)

    def move(self):
        """Move a file there and back, since a chain of moves and edits has no single meaning."""
        name = self.some_file()
        text = self.project.read(name)
        self.commit({name: None, "src/moved.py": text})
        if self.meanings() == self.reviewed and "Note" not in text:
            self.check()
        self.commit({name: text, "src/moved.py": None})

    def branch(self):
        self.project.git("checkout -qB side")
        self.random.choice([self.edit, self.reformat, self.revert])()

        self.project.git("checkout -q main")
        if self.random.random() < 0.5:
            self.review()
        else:
            self.commit({"other.txt": str(self.today)})

        self.today += 1
        self.random.choice([self.merge_side, self.squash_side, self.rebase_side])()
        self.commit()

    def merge_side(self):
        self.project.git("merge -q --no-ff side", on=self.today)

    def squash_side(self):
        self.project.git("merge -q --squash side", on=self.today)

    def rebase_side(self):
        self.project.git("rebase -q main side", on=self.today)
        self.project.git("checkout -q main")
        self.project.git("merge -q side", on=self.today)

    def review(self):
        if self.uses_locks:
            review(self.project, "auth", "--keep-date")
        else:
            self.project.write(auth(reviewed=self.today + 1, globs=["src/**"]))
        self.commit()
        self.reviewed = self.meanings()


@pytest.mark.parametrize("uses_locks", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_matches_the_model(make, seed, uses_locks):
    project = make()
    project.commit(auth(reviewed=FIRST_DAY, globs=["src/**"]) | {FILES[0]: "VALUE = 1\n"}, on=FIRST_DAY)
    history = RandomHistory(project, seed, uses_locks)
    history.review()
    for _ in range(STEPS):
        history.step()
        history.check()
