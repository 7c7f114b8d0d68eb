"""On random branches, the agent's hook, the git hook and CI give one answer: a plain count of the matches."""

import re
from collections import Counter
from itertools import count
from random import Random
from typing import NamedTuple

import pytest
from check_support import Agent, checked

CHECKS = {
    "float": {"id": "float", "language": "python", "forbid": "float($$$)", "bad": "float(a)"},
    "print": {"id": "print", "forbid_regex": r"\bprint\(", "bad": "print(a)"},
    "eval": {"id": "eval", "language": "python", "forbid": "eval($$$)", "bad": "eval(a)"},
}
LASTING = ("float", "print")  # a branch may add and remove the other check
# Each statement starts with its own name. One that takes the place of a look-alike would count as an edit.
LAYOUTS = (
    "{name} = keep('a', {call}({name}))",
    '{name} = keep(\n    "a",\n    {call}({name}),\n)',
    '{name} = keep(\n    "a",\n    {call}(\n        {name},\n    ),\n)',
)
THEIRS = "src/theirs.py"  # only main writes there, so no merge has a conflict
STEPS = 8


class Statement(NamedTuple):
    call: str
    name: str
    layout: str
    is_allowed: bool = False

    @property
    def lines(self):
        comments = [f"# memobank: allow {id}: agreed" for id in CHECKS if self.is_allowed]
        return [*comments, *self.layout.format(call=self.call, name=self.name).split("\n")]


class Branch:
    """Knows the statements of each file, so it can count the matches with no help from memobank."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.numbers = count()
        self.checks = set(LASTING)
        self.files = {f"src/{name}.py": [self.statement() for _ in range(4)] for name in "abc"}

    def statement(self):
        call = self.random.choice([*LASTING, *CHECKS, "harmless"])
        return Statement(call, f"name{next(self.numbers)}", self.random.choice(LAYOUTS))

    def texts(self):
        spec = checked(*(CHECKS[id] for id in sorted(self.checks)))
        return spec | {path: "".join(f"{line}\n" for line, _ in self.lines(path)) for path in self.files}

    def lines(self, path):
        return [(line, statement) for statement in self.files[path] for line in statement.lines]

    def matches(self):
        statements = [each for file in self.files.values() for each in file]
        return Counter((each.call, each.name) for each in statements if not each.is_allowed)

    def gained_since(self, matches):
        return only(self.checks, self.matches() - matches)

    def at(self, places):
        statements = [self.lines(path)[int(line) - 1][1] for path, line in places]
        return Counter((each.call, each.name) for each in statements)

    def in_report(self, report):
        return self.at((row["path"], row["line"]) for row in report["violations"])

    def in_reply(self, reply):
        """A reply may also list where a check that is gone was broken. Those lines quote no code."""
        return self.at(re.findall(r"(?m)^- (src/\w+\.py):(\d+): .*\(", reply))

    def change(self):
        edits = [self.add, self.add, self.copy, self.remove, self.move, self.move, self.allow]
        edits += [self.reformat, self.reformat, self.rename, self.split, self.switch_check]
        for edit in self.random.choices(edits, k=self.random.randint(1, 3)):
            path = self.random.choice([path for path in self.own_paths() if self.files[path]])
            edit(path, self.random.randrange(len(self.files[path])))

    def own_paths(self):
        return [path for path in self.files if path != THEIRS]

    def put(self, statement):
        file = self.files[self.random.choice(self.own_paths())]
        file.insert(self.random.randint(0, len(file)), statement)

    def add(self, path, index):
        self.put(self.statement())

    def copy(self, path, index):
        self.put(self.files[path][index])

    def remove(self, path, index):
        del self.files[path][index]

    def move(self, path, index):
        self.put(self.files[path].pop(index))

    def allow(self, path, index):
        self.files[path][index] = self.files[path][index]._replace(is_allowed=True)

    def reformat(self, path, index):
        layout = self.random.choice(LAYOUTS)
        self.files[path] = [each._replace(layout=layout) for each in self.files[path]]

    def rename(self, path, index):
        self.files[f"src/new{next(self.numbers)}.py"] = self.files.pop(path)

    def split(self, path, index):
        self.files[f"src/new{next(self.numbers)}.py"] = self.files[path][index:]
        del self.files[path][index:]

    def switch_check(self, path, index):
        self.checks ^= {"eval"}


def only(checks, matches):
    return Counter({match: number for match, number in matches.items() if match[0] in checks})


@pytest.mark.parametrize("seed", range(5))
def test_the_three_agree_with_a_count(make, seed):
    branch = Branch(seed)
    project = make(branch.texts())
    project.git("switch -qc work")
    agent = Agent(project, "--no-reminders")
    base = branch.matches()

    for _ in range(STEPS):
        before, old_texts = branch.matches(), branch.texts()
        if branch.random.random() < 0.2:
            branch.files.setdefault(THEIRS, []).append(branch.statement())
            project.git("switch -q main")
            project.commit({THEIRS: branch.texts()[THEIRS]})
            project.git("switch -q work")
            base += branch.matches() - before
            said, expected = agent.shell("merge -q --no-ff --no-commit main"), Counter()
        else:
            branch.change()
            texts = dict.fromkeys(old_texts) | branch.texts()
            said = agent.shell({path: text for path, text in texts.items() if text != old_texts.get(path)})
            expected = branch.gained_since(before)

        assert branch.in_reply(said) == expected
        project.stage({})
        assert branch.in_report(project.json("check", "--mode", "staged")) == expected
        project.commit()
        in_ci = branch.in_report(project.json("check", "--mode", "ci", "--base", "main"))
        assert in_ci == branch.gained_since(base)

    assert only(LASTING, branch.in_reply(agent.stop())) == only(LASTING, in_ci)
    assert branch.in_report(project.json("check")) == branch.gained_since(Counter())
