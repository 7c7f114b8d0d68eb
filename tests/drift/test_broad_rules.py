"""The short way to a broad rule file's lost names must give what comparing all its files gives."""

import random

import pytest

from memobank.drift.contents import has_word
from memobank.drift.references import past_names, unreviewed_names

NAMES = ["old_name", "other_name", "$scope_name", "thirdName"]
FILES = ["src/a.py", "src/b.py", "src/notes.md", "lib/c.py", "lib/d.yaml", "lib/skipped.py"]
GLOBS = ["**/*.py", "src/**", "**/*, !lib/skipped.py"]


def rule_file(chance):
    cited = " and ".join(f"`{name}`" for name in chance.sample(NAMES, 3))
    return f"---\nglobs: {chance.choice(GLOBS)}\n---\nUse {cited}.\n"


def code(chance):
    return "".join(f"{name} = {chance.randrange(3)}\n" for name in chance.sample(NAMES, chance.randrange(3)))


@pytest.mark.parametrize("seed", range(3))
def test_both_ways_find_the_same_names(make, tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    rules = {f".cursor/rules/{number}.mdc": rule_file(chance) for number in range(4)}
    project = make({**rules, **{name: code(chance) for name in FILES}})

    found_something = False
    for step in range(25):
        name = chance.choice(FILES)
        is_deleted = (project.root / name).exists() and chance.random() < 0.3
        project.write({name: None if is_deleted else code(chance)})
        if chance.random() < 0.15:
            project.write({chance.choice(list(rules)): rule_file(chance)})
        if chance.random() < 0.7:
            project.commit()

        with_warm_cache = project.bank.drift()
        with monkeypatch.context() as patch:
            patch.setenv("MEMOBANK_CACHE_DIR", str(tmp_path / f"cold{step}"))
            assert project.bank.drift() == with_warm_cache
            patch.setenv("MEMOBANK_CACHE_DIR", str(tmp_path / f"long{step}"))
            patch.setattr(unreviewed_names, "only_checkout", lambda inputs: None)
            assert project.bank.drift() == with_warm_cache
        found_something |= bool(with_warm_cache["findings"])
    assert found_something


@pytest.mark.parametrize("seed", range(3))
def test_a_set_of_names_finds_what_a_search_for_each_finds(monkeypatch, seed):
    monkeypatch.setattr(past_names, "NAMES_IN_ONE_PASS", 7)
    chance = random.Random(seed)
    names = {"".join(chance.choices("aB_$é", k=chance.randint(1, 3))) for _ in range(30)}
    pieces = [*map(str.encode, sorted(names)), b" ", b"\n", b"\0", b"\xff", b"1"]
    name_set = past_names.NameSet(names)
    for _ in range(300):
        data = b"".join(chance.choices(pieces, k=chance.randrange(6)))
        assert set(name_set.found_in(data)) == {name for name in names if has_word(data, name)}, data
