"""A cold run is shared among the cores, and answers as one core would."""

import json
import sys

import pytest
from support import doc

from memobank.base import workers

pytestmark = pytest.mark.skipif(not workers.can_fork(), reason="needs Linux and two cores")

SPEC_COUNT = 130
# In a process of its own, since the test runner has threads.
PROGRAM = """
import json, os, sys, time
from contextlib import nullcontext
from memobank.base.cache_file import CacheFile
from memobank.base.cold_work import forking_allowed, map_items

original = os.getpid()

def square(number):
    started = time.thread_time()
    while time.thread_time() - started < 0.003:
        pass
    if os.getpid() != original and "failing" in sys.argv:
        raise OSError
    return number * number, os.getpid()

def work(cache):
    results = map_items(lambda number: cache.call(square, number, about=str(number)), range(150), cache, "")
    return {
        "are_right": [result for result, _ in results] == [number * number for number in range(150)],
        "was_shared": any(process != original for _, process in results),
        "misses": cache.misses,
    }

with forking_allowed() if "allowed" in sys.argv else nullcontext():
    print(json.dumps([CacheFile(os.getcwd()).run(work) for _ in ("cold", "warm")]))
"""


@pytest.mark.parametrize(
    ("words", "is_shared"), [(["allowed"], True), (["allowed", "failing"], False), ([], False)]
)
def test_every_item_is_done_and_cached_whoever_does_it(make, words, is_shared):
    cold, warm = json.loads(make({"a.py": ""}).call([sys.executable, "-c", PROGRAM, *words]).stdout)
    assert cold["are_right"]
    assert cold["was_shared"] == is_shared
    assert warm["are_right"]
    assert warm["misses"] == 0


def code(number, limit):
    return {f"part{number}/pay.py": f"def refund_{number}(amount):\n    return min(amount, {limit})\n"}


@pytest.mark.real_processes
def test_a_shared_drift_answers_as_the_library_does_alone(make, monkeypatch, tmp_path):
    files = {}
    for number in range(SPEC_COUNT):
        rules = f"## Restrictions\n- `refund_{number}` MUST be capped.\n"
        files |= doc(f"part{number}", [f"part{number}/**"], rules) | code(number, limit=1)
    project = make(files)
    for number in range(0, SPEC_COUNT, 2):
        project.write(code(number, limit=2))
    project.commit(on=-5)
    for number in range(0, SPEC_COUNT, 5):
        project.write(code(number, limit=3))

    cold = project.json("drift")
    assert len([finding for finding in cold["findings"] if finding["touched"]]) == 78
    assert project.json("drift") == cold
    monkeypatch.setenv("MEMOBANK_CACHE_DIR", str(tmp_path / "another cache"))
    assert project.bank.drift() == cold
