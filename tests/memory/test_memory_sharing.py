"""A store that several people and processes share through a remote."""

import http.server
import json
import os
import shutil
import threading
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest
from memory_support import assert_in_step, forget_last_pull, save, titles, write_script
from support import ids, posix_only

OWN_TOKEN = "an-unremarkable-token"

# Stands in front of git. At its nth start it kills memobank, and leaves the lock that git would leave.
KILL_AT_STEP = """#!/bin/sh
echo >> "$STEPS"
if [ $(($(wc -l < "$STEPS"))) -eq "$KILL_AT" ]; then
  case "$*" in *read-tree*) touch .git/index.lock;; *fast-import*|*update-ref*) touch .git/HEAD.lock;; esac
  kill -9 $PPID; exit 1
fi
exec {git} "$@"
"""


def test_a_teammate_sees_team_entries_but_nothing_personal(join, serve, remote):
    ann = join("ann")
    bob = join("bob")
    with serve(ann) as mcp:
        assert mcp("memory_save", kind="note", title="Shared")["synced"]
        save(mcp, "Private", scope="personal")

    forget_last_pull(bob)
    with serve(bob) as mcp:
        assert titles(mcp("memory_search")) == ["Shared"]
    assert "Private" not in remote.git("log -p")


def test_a_teammate_gets_mail(join, serve):
    ann = join("ann")
    bob = join("bob")
    with serve(ann) as mcp:
        mcp("msg_send", to="Bob", text="Hello")

    forget_last_pull(bob)
    with serve(bob) as mcp:
        assert [message["from"] for message in mcp("msg_read")["messages"]] == ["ann"]


def test_a_personal_entry_cannot_supersede_a_team_entry(join, serve):
    with serve(join("ann")) as mcp:
        shared = save(mcp, "Shared")
        private = save(mcp, "Private", scope="personal")
        assert ids(mcp("memory_search", scope="team")) == [shared]
        assert "cannot supersede" in mcp.refusal("memory_update", id=shared, superseded_by=private)
        assert "cannot supersede" in mcp.refusal(
            "memory_save", kind="note", title="New", scope="personal", supersedes=shared
        )


def test_the_personal_store_cannot_use_the_teams_remote(join, remote):
    ann = join("ann")
    error = ann.project.error("memory", "init", "--personal-remote", remote.root.as_uri(), env=ann.env)
    assert "personal entries" in error


def test_a_fact_has_another_id_in_each_store(join, serve):
    with serve(join("ann")) as mcp:
        in_team = save(mcp, "Deploys are on Friday", kind="fact")
        assert save(mcp, "Deploys are on Friday", kind="fact", scope="personal") != in_team


def test_a_hook_never_pushes(join, remote):
    ann = join("ann")
    ann.git("commit -q --allow-empty -m unsent")
    forget_last_pull(ann)
    event = {"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(ann.project.root)}
    ann.project.run("agent-hook", "claude-code", "--memory", stdin=json.dumps(event), env=ann.env)
    assert "unsent" not in remote.git("log")


@pytest.mark.parametrize("clones", [1, 3])
def test_four_writers_lose_nothing(join, remote, clones):
    members = [join(user) for user in ("ann", "ann", "bob")[:clones]]

    def write(writer):
        with members[writer % clones].serve() as mcp:
            for number in range(25):
                kind = "fact" if number % 5 == 0 else "note"
                mcp("memory_save", kind=kind, title=f"Entry {writer} {number}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    for member in members * 2:
        member("sync")
    assert_in_step(members[0], remote)
    assert len(join("new").titles()) == 100


def test_sync_counts_commits(join):
    ann = join("ann")
    bob = join("bob")
    ann("save", "Pool", "Nine.")
    assert bob("sync")["stores"] == [{"scope": "team", "synced": True, "pulled": 1, "pushed": 0}]


def test_sync_fails_while_the_remote_is_away(join, remote):
    ann = join("ann")
    remote.root.rename(remote.root.with_name("away"))
    assert ann("sync", code=2)["synced"] is False


def test_a_retry_sends_what_the_first_save_could_not(join, remote):
    ann = join("ann")
    away = remote.root.rename(remote.root.with_name("away"))
    ann("save", "Pool")
    away.rename(remote.root)
    assert ann("save", "Pool")["synced"]
    assert "Pool" in remote.git("log")


@pytest.mark.parametrize("gap_seconds", [0.001, 2])
@pytest.mark.parametrize("ann_syncs_first", [True, False])
def test_offline_edits_of_one_entry_keep_both_versions(
    join, serve, remote, monkeypatch, gap_seconds, ann_syncs_first
):
    ann = join("ann")
    id = ann("save", "Pool", "Nine.")["id"]
    bob = join("bob")

    start = int(time.time()) + 1

    def edit_offline(member, delay, **changes):
        with serve(member) as mcp, monkeypatch.context() as clock:
            clock.setattr(time, "time_ns", lambda: start * 10**9 + int(delay * 10**9))
            assert mcp("memory_update", id=id, **changes)["synced"] is False
            assert ids(mcp("memory_search", query=changes["body"])) == [id]

    away = remote.root.rename(remote.root.with_name("away"))
    edit_offline(ann, 0, body="Ten.", status="stale")
    edit_offline(bob, gap_seconds, body="Eleven.", tags=["db"])
    away.rename(remote.root)
    for member in (ann, bob, ann) if ann_syncs_first else (bob, ann, bob):
        assert_in_step(member, remote)

    entry = ann("show", id, "--history")
    assert entry["body"] == "Eleven."
    assert entry["status"] == "stale"
    assert entry["tags"] == ["db"]
    assert {version["body"] for version in entry["history"]} == {"Nine.", "Ten.", "Eleven."}


def test_a_verification_does_not_outlive_a_later_rewrite(join, remote):
    ann = join("ann")
    id = ann("save", "Pool", "Nine.")["id"]
    bob = join("bob")

    away = remote.root.rename(remote.root.with_name("away"))
    ann("edit", id, "--body", "Ten.", "--status", "verified")
    bob("edit", id, "--body", "Eleven.")
    away.rename(remote.root)
    for member in (bob, ann):
        member("sync")

    entry = ann("show", id)
    assert (entry["body"], entry["status"]) == ("Eleven.", "unverified")


def test_a_save_repeats_only_an_entry_of_its_own_store(join, remote):
    ann = join("ann")
    personal = ann("save", "Pool", "Nine.", "--scope", "personal")
    shared = ann("save", "Pool", "Nine.", "--scope", "team")
    assert (shared["created"], shared["scope"]) == (True, "team")
    assert "Nine." in remote.git("show", f"HEAD:notes/{shared['id']}.md")
    assert ann("save", "Pool", "Nine.", "--scope", "personal")["id"] == personal["id"]


@pytest.mark.parametrize("deleted_first", [True, False])
def test_an_edit_wins_over_a_deletion(join, serve, remote, deleted_first):
    ann = join("ann")
    id = ann("save", "Pool")["id"]
    bob = join("bob")

    away = remote.root.rename(remote.root.with_name("away"))
    with serve(ann) as mcp:
        mcp("memory_delete", id=id)
    with serve(bob) as mcp:
        mcp("memory_update", id=id, title="Edited")
    away.rename(remote.root)

    first, second = (ann, bob) if deleted_first else (bob, ann)
    first("sync")
    second("sync")
    assert second.titles() == ["Edited"]


def test_a_save_goes_out_after_a_fetch_that_was_not_merged(join):
    ann = join("ann")
    join("bob")("save", "Theirs")
    ann.git("fetch")
    assert ann("save", "Ours")["synced"]


@posix_only
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo Push blocked; exit 1", "Push blocked"),
        pytest.param("sleep 30; exit 1", "not answered", marks=pytest.mark.real_processes),
    ],
)
def test_a_save_survives_a_remote_that_rejects_or_hangs(join, remote, script, said):
    ann = join("ann")
    hook = remote.root / "hooks/pre-receive"
    write_script(hook, f"#!/bin/sh\n{script}\n")
    saved = ann("save", "Kept")
    assert saved["synced"] is False
    assert said in saved["warnings"][0]

    hook.unlink()
    assert_in_step(ann, remote)
    assert join("bob").titles() == ["Kept"]


@posix_only
@pytest.mark.parametrize("command", ["save", "sync"])
def test_a_kill_before_any_git_step_loses_nothing(join, serve, remote, home, command):
    ann = join("ann")
    bob = join("bob")
    killer = home / "bin/git"
    write_script(killer, KILL_AT_STEP.format(git=shutil.which("git")))

    acknowledged = set()
    for step in range(1, 99):
        with serve(bob) as mcp:
            save(mcp, f"Theirs {step}")
        acknowledged.add(f"Theirs {step}")

        env = {
            "PATH": f"{killer.parent}:{os.environ['PATH']}",
            "STEPS": str(home / f"{step}"),
            "KILL_AT": str(step),
        }
        args = ["save", f"Ours {step}"] if command == "save" else ["sync"]
        done = ann.project.run("memory", *args, env=ann.env | env, code=None)

        assert_in_step(ann, remote)
        assert acknowledged <= set(ann.titles())
        if done.returncode == 0:
            break
    assert 6 < step < 98


@pytest.fixture
def refusing_remote():
    """A local server that asks for credentials and takes none. It lists them in `offered`."""

    class Refuser(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.offered.append(self.headers["Authorization"])
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Refuser) as server:
        server.offered = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_token_goes_to_the_remote_and_nowhere_else(join, home, refusing_remote, monkeypatch):
    ann = join("ann")
    ann.git(f"remote set-url origin http://127.0.0.1:{refusing_remote.server_port}/memory.git")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with_token = {"MEMOBANK_MEMORY_TOKEN": OWN_TOKEN, "GIT_TRACE": str(home / "trace")}
    replies = [ann("save", "Title", env=with_token), ann("sync", code=2)]

    login = b64encode(f"x-access-token:{OWN_TOKEN}".encode()).decode()
    assert f"Basic {login}" in refusing_remote.offered
    assert OWN_TOKEN not in json.dumps(replies)
    for path in home.parent.rglob("*"):
        assert not path.is_file() or OWN_TOKEN.encode() not in path.read_bytes()


def test_the_users_own_token_cannot_be_saved(project):
    error = project.error("memory", "save", OWN_TOKEN, env={"MEMOBANK_MEMORY_TOKEN": OWN_TOKEN})
    assert "credential" in error


def test_the_correction_of_a_personal_entry_stays_personal(join, remote):
    ann = join("ann")
    old = ann("save", "I may leave in May", "--scope", "personal")["id"]
    assert ann("save", "I may leave in June", "--supersedes", old[-8:])["scope"] == "personal"
    assert "June" not in remote.git("log -p")
