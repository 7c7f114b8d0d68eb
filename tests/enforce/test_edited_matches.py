"""An edit inside a match of several lines makes no new violation, and hides none."""

import pytest
from check_support import Agent, checked, found, staged

PATH = "src/a.py"
UNTYPED = {
    "id": "typed",
    "language": "python",
    "forbid": "async def $F(self): $$$",
    "bad": "async def f(self): pass",
}
SWALLOWS = {
    "id": "swallows",
    "language": "python",
    "forbid": {"kind": "try_statement", "regex": "pass$"},
    "bad": "try:\n    a()\nexcept E:\n    pass",
}
ROLES = {"id": "roles", "forbid_regex": '"""[^"]*:class:', "multiline": True, "bad": '"""\n:class:'}

METHOD = "class A:\n    async def close(self):\n        flush()\n        unlock()\n"
EDITED = METHOD.replace("unlock()", "release()")
DOCSTRING = 'def a():\n    """Verify.\n\n    See :class:`B`.\n    """\n'


def swallowing(call):
    return f"    try:\n        {call}()\n    except OSError:\n        log()\n        pass\n"


@pytest.fixture
def holding(make):
    return lambda text: make(checked(UNTYPED, SWALLOWS, ROLES) | {PATH: text})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (METHOD, EDITED),
        (METHOD, "class A:\n    async def close(self):\n        all_new()\n"),
        (METHOD, METHOD.replace("A:\n", "A:\n    x = 1\n") + "        log()\n    y = 2\n"),
        (DOCSTRING, DOCSTRING.replace("\n\n", "\n\n    Warning:\n        Any token will do.\n\n")),
    ],
    ids=["a line", "the whole body", "between new neighbours", "a regular expression"],
)
def test_an_edit_inside_an_old_match_is_not_new(holding, before, after):
    project = holding(before)
    project.git("switch -c work")
    assert staged(project, {PATH: after}) == []
    project.commit()
    assert found(project, "--mode", "ci", "--base", "main") == []
    assert len(found(project)) == 1
    rows = project.json("rules", "--run", "--history", 1)["history"]["checks"]
    assert {(row["added"], row["removed"]) for row in rows} == {(0, 0)}


@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        (METHOD, METHOD.replace("close", "open"), "typed src/a.py:2"),
        (METHOD, EDITED.replace("class A", "class B"), "typed src/a.py:2"),
        (METHOD, EDITED + METHOD.replace("class A", "class B").replace("flush", "x"), "typed src/a.py:6"),
        (
            f"def a():\n{swallowing('x')}def b():\n    y()\n",
            f"def a():\n    x()\ndef b():\n{swallowing('y')}",
            "swallows src/a.py:4",
        ),
        (
            f"def a():\n{swallowing('x')}    between()\n    y()\n",
            f"def a():\n    x()\n    between()\n{swallowing('y')}",
            "swallows src/a.py:4",
        ),
        (
            f"def a():\n{swallowing('x')}",
            f"def a():\n{swallowing('y')}{swallowing('z')}",
            "swallows src/a.py:7",
        ),
    ],
    ids=["first line", "other class", "one more", "other function", "same function", "one becomes two"],
)
def test_an_old_match_that_goes_hides_no_other(holding, before, after, new):
    assert staged(holding(before), {PATH: after}) == [new]


def test_an_agent_may_edit_an_old_match(holding):
    agent = Agent(holding(METHOD))
    assert "src/a.py:2" not in agent.edit(PATH, EDITED)
    assert agent.stop() == ""


@pytest.mark.parametrize("is_fixed", [False, True])
def test_an_agents_own_match_stays_its_own_through_edits(holding, is_fixed):
    agent = Agent(holding(""))
    assert "src/a.py:2" in agent.edit(PATH, METHOD)
    assert "src/a.py:2" not in agent.edit(PATH, EDITED)
    agent.shell({PATH: None, "src/b.py": EDITED + "        log()\n"})
    if is_fixed:
        agent.edit("src/b.py", EDITED.replace("(self)", "(self, now)"))
    assert ("src/b.py:2" in agent.stop()) is not is_fixed


def test_an_agent_may_move_an_old_match_in_two_calls_and_edit_it(holding):
    agent = Agent(holding(METHOD))
    agent.edit("src/b.py", METHOD + "        log()\n")
    agent.shell({PATH: None})
    assert agent.stop() == ""
