"""Entries that say opposite things."""

import random

import pytest
from memory_support import an_entry, save
from support import ids

from memobank.memory.opposites import are_opposites
from memobank.memory.similarity import are_in_conflict

OPPOSITES = """\
bun, not npm | npm, not bun
Use bun not npm | Use npm not bun
We install with `bun`, not `npm`. | Use npm instead of bun
Prefer tabs over spaces | Prefer spaces over tabs
Don't use npm, use bun | Use npm rather than bun
Use bun, not npm: it is faster | Use npm, not bun, because CI lacks it
Use bun, not npm | Never use bun
Always squash | Never squash
Always squash: it is tidy | Never squash: it loses history
Always run migrations before a deploy | Don't run migrations before a deploy
The cache is thread-safe | The cache isn't thread-safe
The build works on Windows | The build does not work on Windows
Windows CI: always use symlinks | Windows CI: avoid symlinks
用 bun 而不是 npm | 用 npm 而不是 bun
用bun,不用npm | 用npm,不要用bun
缩进用制表符不用空格 | 缩进用空格不用制表符
总是在部署前运行迁移 | 永远不要在部署前运行迁移
提交前必须运行测试 | 提交前禁止运行测试
"""
COMPATIBLE = """\
Use bun, not npm | Use bun instead of npm
Use bun, not npm | Don't use npm, use bun
Use bun, not npm | Use bun, not yarn
Use bun, not npm | Never use npm
Use bun, not npm | Use npm, not bun, for publishing
The app uses bun, not npm | The docs use npm, not bun
For scripts use bun, not npm | Use bun, not npm, for scripts
Never use npm, yarn | Never use yarn, npm
Always lint before tests | Never test before lint
Always migrate before a deploy | Never migrate after a deploy
Always retry reads | Never retry writes
If it is cached, do not fetch | If it is not cached, fetch
Retry when the lock is held | Retry when the lock is not held
Never use Python 3.9 | Always use Python 3.11
Never log tokens | Don't log tokens
Is the cache safe? | The cache is not safe
Windows: do not use symlinks | Use symlinks
Use C++ | Never use C
Do: rebase | Don't: merge
用 bun 而不是 npm | 不要用 npm,用 bun
总是重试读取 | 不要重试写入
前端用 bun,不用 npm | 后端用 npm,不用 bun
"""


@pytest.mark.parametrize("line", (OPPOSITES + COMPATIBLE).splitlines())
def test_opposites_have_the_same_words_and_deny_different_ones(line):
    first, second = line.split(" | ")
    assert are_opposites(first, second) == are_opposites(second, first) == (line in OPPOSITES.splitlines())


def test_nothing_is_its_own_opposite():
    chance = random.Random(1)
    words = "use bun npm not never always , : but if for 不 用 instead of".split()
    for _ in range(2000):
        text = " ".join(chance.choices(words, k=chance.randint(0, 8)))
        assert not are_opposites(text, text), text


@pytest.mark.parametrize("kind", ["fact", "decision"])
@pytest.mark.parametrize(
    ("first", "second"),
    [("Use bun, not npm", "Use npm, not bun"), ("Always squash", "Never squash"), ("要压缩", "不要压缩")],
)
def test_a_save_and_duplicates_call_it_a_conflict(project, mcp, kind, first, second):
    old = save(mcp, first, "", kind)
    new = mcp("memory_save", kind=kind, title=second, body="")
    assert (new["created"], ids(new, "conflicts"), new["similar"]) == (True, [old], [])
    assert "conflicts with" in project.out("memory", "save", second, "--kind", kind)
    assert project.json("memory", "duplicates")["pairs"] == []
    assert "A conflict" in project.out("memory", "duplicates")

    assert "conflicts" not in mcp("memory_save", kind=kind, title=second, body="", supersedes=old)
    assert "conflicts" not in project.json("memory", "duplicates")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {}, True),
        ({"title": "Staging"}, {"title": "Production"}, False),
        ({"files": ("src/a.py",)}, {"files": ("src/b.py",)}, False),
        ({"files": ("src/a.py",)}, {"files": ("src/*.py",)}, True),
        ({"status": "stale"}, {}, False),
        ({"kind": "handoff"}, {}, False),
        ({"title": "I like tabs, not spaces"}, {"title": "I like spaces, not tabs", "author": "Bob"}, False),
    ],
)
def test_opposite_words_conflict_only_about_the_same_thing(first, second, expected):
    entries = an_entry(body="Agreed. Always retry.", **first), an_entry(body="Agreed. Never retry.", **second)
    assert are_in_conflict(*entries) == expected
