"""Writers that are killed, alone or with the git processes that they have started."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from memory_support import assert_in_step, save, titles, write_script
from support import posix_only

pytestmark = posix_only

ROUNDS = 5
LONGEST_LIFE_SECONDS = 0.25  # several saves

# Saves until it is killed, and prints the title of each save that has returned.
# After the first it waits for the others. One that ran ahead could keep them from the lock for seconds.
WRITER = """
import itertools, os, sys
from memobank.__main__ import main

name = sys.argv[1]
acknowledgements = sys.stdout
sys.stdout = open(os.devnull, "w")
for number in itertools.count():
    title = f"{name} {number}"
    sys.argv = ["memobank", "memory", "save", title, "--kind", "fact" if number % 2 else "note"]
    assert main() == 0
    print(title, file=acknowledgements, flush=True)
    sys.stdin.read()
"""

# Stands in front of git. At one command it kills memobank, and lets git go on a second later.
OUTLIVING_GIT = """#!/bin/sh
case "$*" in *{command}*)
  cat > "$HOME/input"; kill -9 $PPID; sleep 1
  {git} "$@" < "$HOME/input" > /dev/null 2>&1; touch "$HOME/ended"; exit;;
esac
exec {git} "$@"
"""

KILLING_GIT = """#!/bin/sh
case " $* " in *" push "*) kill -9 $PPID; exit 1;; esac
exec {git} "$@"
"""


def start_writer(member, name):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, name],
        cwd=member.project.root,
        env=os.environ | member.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


@pytest.mark.parametrize("kill", ["kill", "killpg"], ids=["alone", "with children"])
def test_kills_at_random_instants_lose_no_acknowledged_write(join, serve, remote, kill):
    chance = random.Random(kill)
    ann = join("ann")
    bob = join("bob")
    acknowledged = set()

    for round in range(ROUNDS):
        # Two share a store, and the third gives them something to merge.
        writers = [start_writer(member, f"Entry {round} {n}") for n, member in enumerate([ann, ann, bob])]
        try:
            acknowledged.update(writer.stdout.readline().strip() for writer in writers)
            for writer in writers:
                writer.stdin.close()
            for writer in chance.sample(writers, len(writers)):
                time.sleep(chance.uniform(0, LONGEST_LIFE_SECONDS))
                getattr(os, kill)(writer.pid, signal.SIGKILL)
        finally:
            for writer in writers:
                writer.kill()

        with serve(ann) as mcp:
            save(mcp, f"After {round}", body="", kind="fact")
            found = titles(
                mcp("memory_search", query=f"Entry {round}", match="all", budget_tokens=20_000, limit=100)
            )
        acknowledged.add(f"After {round}")
        for writer in writers:
            acknowledged.update(writer.stdout.read().splitlines())
            writer.stdout.close()
            assert writer.wait() == -signal.SIGKILL
        assert {f"Entry {round} 0 0", f"Entry {round} 1 0"} <= set(found)

    for member in (ann, bob, ann):
        assert_in_step(member, remote)
    exported = ann.project.out("memory", "export", env=ann.env)
    assert [title for title in acknowledged if f'"{title}"' not in exported] == []


@pytest.mark.parametrize("command", ["fast-import", "read-tree"])
def test_the_next_call_waits_for_a_git_that_outlives_memobank(join, serve, remote, home, command):
    ann = join("ann")
    shim = home / "bin/git"
    write_script(shim, OUTLIVING_GIT.format(command=command, git=shutil.which("git")))
    env = ann.env | {"PATH": f"{shim.parent}:{os.environ['PATH']}"}

    with serve(ann) as mcp:
        ann.project.run("memory", "save", "One", "--kind", "fact", env=env, code=-signal.SIGKILL)
        save(mcp, "Two", body="", kind="fact")
    assert (home / "ended").exists()
    assert_in_step(ann, remote)
    assert ann.titles() == ["One", "Two"]


def test_a_kill_while_leaving_keeps_the_team_and_the_unsent_work(join, remote, home):
    ann = join("ann")
    ann.git("commit -q --allow-empty -m Unsent")
    shim = home / "bin/git"
    write_script(shim, KILLING_GIT.format(git=shutil.which("git")))
    env = ann.env | {"PATH": f"{shim.parent}:{os.environ['PATH']}"}

    ann.project.run("memory", "leave", env=env, code=-signal.SIGKILL)
    assert "Unsent" not in remote.git("log")
    assert ann("leave")["synced"]
    assert "Unsent" in remote.git("log")
