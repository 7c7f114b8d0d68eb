"""A formatter's run and a move between files add no violation, and hide none. Exceptions survive both."""

import pytest
from check_support import CLOCK, OLD, Agent, checked, found, places, staged

PRINT = {"id": "no-print", "forbid_regex": r"\bprint\(", "bad": "print(a)"}
FLOAT = {"id": "no-float", "language": "python", "forbid": "float($$$)", "bad": "float(a)"}
SPACE = {"id": "space", "forbid_regex": "[ ]$", "bad": "a "}
LONG = {"id": "long", "max_lines": 30}
A, B, C = "src/a.py", "src/b.py", "src/c.py"
KEEP = "".join(f"keep{number} = {number}\n" for number in range(9))
OTHER = KEEP.replace("keep", "other_name")
ALLOW = "# memobank: allow no-clock: agreed"


@pytest.fixture
def holding(make):
    return lambda files: make(checked(CLOCK, PRINT, FLOAT, SPACE, LONG) | files)


@pytest.mark.parametrize(
    ("short", "wrapped"),
    [
        ("print('a (', b)  # why\n", 'print(\n    "a (",\n    b,\n)  # why\n'),
        ("x = f(a, print(b))\n", "x = f(\n    a,\n    print(b),\n)\n"),
        ("x = {'a': print(a), 'b': print(b)}\n", 'x = {\n    "a": print(a),\n    "b": print(b),\n}\n'),
        ("x = a.b().print(c).d() // why\n", "x = a\n  .b()\n  .print(c)\n  .d(); // why\n"),
        ("print(a)\nprint(\n    b\n)\n", "print(\n    a\n)\nprint(\n    b\n)\n"),
    ],
)
def test_a_formatter_adds_nothing_either_way(holding, short, wrapped):
    assert staged(holding({A: short, B: wrapped}), {A: wrapped}) == []
    assert staged(holding({A: wrapped}), {A: short}) == []


@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        ("f(print(a), b)\n", "f(\n    print(a),\n    print(b),\n)\n", ["no-print"] * 2),
        ("print(a)\n", "print(\n    a\n)\nprint(\n    a\n)\n", ["no-print"]),
        ("a()\nprint(\n    a\n)\nb()\nc()\n", "a()\nb()\nprint(\n    z\n)\nc()\n", ["no-print"]),
        ("f(\n    a, \n    b,\n)\n", "f(\n    a, \n    b, \n)\n", ["space"]),
        ("f(datetime.now(), datetime.now)\n", "f(\n  datetime.now(),\n  datetime.now(),\n)\n", ["no-clock"]),
    ],
)
def test_a_formatter_hides_nothing(holding, before, after, new):
    assert [place.split()[0] for place in staged(holding({A: before}), {A: after})] == new


@pytest.mark.parametrize(
    ("files", "new"),
    [
        ({A: KEEP, B: OTHER + OLD}, []),
        ({A: None, B: OTHER + OLD.replace("()\n", "(\n    )\n")}, []),
        ({A: "from c import *\n", C: KEEP + OLD}, []),
        ({B: OTHER + OLD}, [f"no-clock {B}:11"]),
        ({A: KEEP, B: OTHER + OLD, C: OLD}, [f"no-clock {C}:2"]),
        ({A: None, C: KEEP + OLD, B: OTHER + OLD}, [f"no-clock {B}:11"]),
        ({A: KEEP, B: OTHER + "t = datetime.now()\n"}, [f"no-clock {B}:10"]),
        ({A: KEEP + "t = datetime.now()\n", B: OTHER + OLD}, [f"no-clock {A}:10"]),
        ({"lib/a.py": KEEP, B: OTHER + "t = float(a)\n"}, [f"no-float {B}:10"]),
        ({A: (KEEP + OLD).encode("utf-16"), B: OTHER + OLD}, [f"no-clock {B}:11"]),
    ],
)
def test_only_code_that_another_covered_file_lost_has_moved(holding, files, new):
    assert staged(holding({A: KEEP + OLD, B: OTHER, "lib/a.py": KEEP + "t = float(a)\n"}), files) == new


def test_a_long_file_may_move_and_leave_a_shim(holding):
    assert staged(holding({A: KEEP * 4}), {A: "from b import *\n", B: KEEP * 4}) == []


def test_a_move_is_seen_when_only_its_new_place_is_asked_about(holding):
    project = holding({A: KEEP + OLD, B: OTHER})
    project.write({A: KEEP, B: OTHER + OLD})
    assert places(project.bank.check_changes(paths=[B])) == []


def test_what_a_merge_removes_excuses_nothing(holding):
    project = holding({A: OLD + KEEP, B: OTHER})
    project.git("switch -qc other")
    project.commit({A: KEEP, B: OTHER + OLD})
    project.git("switch -q main")
    project.commit({A: OLD + KEEP + "x = 1\n"})
    project.git("merge -q --no-commit other")
    assert staged(project, {C: OLD}) == [f"no-clock {C}:2"]


@pytest.mark.parametrize("order", [(A, B), (B, A)])
def test_an_agent_may_move_old_code_in_two_calls(holding, order):
    agent = Agent(holding({A: KEEP + OLD, B: OTHER}))
    for path in order:
        agent.edit(path, {A: KEEP, B: OTHER + OLD}[path])
    assert agent.stop() == ""


def test_one_removal_excuses_only_one_of_an_agents_copies(holding):
    agent = Agent(holding({A: KEEP + OLD, B: OTHER, C: ""}))
    agent.edit(B, OTHER + OLD)
    agent.project.commit()
    agent.edit(C, OLD)
    agent.edit(A, KEEP)
    assert agent.stop().count("datetime.now()") == 1


def test_an_agents_own_match_stays_its_own_through_a_formatter_and_a_move(holding):
    agent = Agent(holding({A: KEEP, B: OTHER}))
    assert f"{A}:10" in agent.edit(A, KEEP + "x = f(print(a))\n")
    wrapped = "x = f(\n    print(a),\n)\n"
    assert agent.shell({A: KEEP + wrapped}) == ""
    assert agent.shell({A: KEEP, B: OTHER + wrapped}) == ""
    assert f"{B}:11" in agent.stop()


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"{ALLOW}\nx = f(\n    a,\n    datetime.now(),\n)\ndatetime.now()\n", [6]),
        (f"x = f(\n    datetime.now(),\n    a,\n)  {ALLOW}\ndatetime.now()\n", [5]),
        (f"x = f(  {ALLOW}\n    a,\n    g(\n        datetime.now()\n    ),\n)\n", []),
        (f"x = [\n    datetime.now(),  {ALLOW}\n    datetime.now(),\n]\n", [3]),
        (f"x = [\n    {ALLOW}\n    f(\n        datetime.now()\n    ),\n    datetime.now(),\n]\n", [6]),
        (f"{ALLOW}\ndef f(\n    t=datetime.now(),\n):\n    return datetime.now()\n", [5]),
        (f"{ALLOW}\n# memobank: allow no-float: too\n# noqa\nfloat(datetime.now())\nfloat(a)\n", [5]),
        (f"{ALLOW}\n\ndatetime.now()\n", [3]),
        (f"{ALLOW}\nf('(')\ndatetime.now()\n", [3]),
    ],
)
def test_an_exception_holds_for_its_statement_and_no_further(holding, text, lines):
    assert [int(place.rpartition(":")[2]) for place in found(holding({A: text}))] == lines


def test_an_exception_does_not_reach_into_a_callback(holding):
    text = "// memobank: allow no-print: agreed\nrun(print(a), () => {\n  print(b);\n});\n"
    assert found(holding({"src/a.js": text})) == ["no-print src/a.js:3"]
