"""Stores that several people, processes and tools share."""

import http.server
import json
import os
import re
import shutil
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Project, ids, posix_only, remembering

from memobank.git.repo import Repo
from memobank.memory.store.conflicts import merge_file


class Member:
    """One machine's stores."""

    def __init__(self, project, folder):
        self.project, self.env = project, {"MEMOBANK_MEMORY_DIR": str(folder)}
        self.folder = folder

    def __call__(self, *args, env=None, **options):
        return self.project.json("memory", *args, env=self.env | (env or {}), **options)

    def serve(self):
        return self.project.serve("memory", "serve", env=self.env)

    def git(self, words):
        return self.project.git(words, cwd=self.folder / "team")

    def titles(self):
        return sorted(row["title"] for row in self("search", "--limit", "999")["results"])


@pytest.fixture
def remote(tmp_path):
    bare = Project(tmp_path.resolve() / "remote.git")
    bare.git("init -q --bare -b trunk")
    return bare


@pytest.fixture
def join(make, remote, tmp_path):
    project = make({"a.py": ""}, name="shop")

    def join(user):
        member = Member(project, tmp_path.resolve() / f"machine{len(os.listdir(tmp_path))}")
        member("init", "--repo", remote.root, "--user", user)
        return member

    return join


def assert_whole(member, remote):
    assert member("sync")["synced"]
    assert member.git("status --porcelain") == ""
    assert member.git("rev-parse HEAD") == remote.git("rev-parse HEAD")
    assert remote.git("grep -l <<<<<<< HEAD", code=1) == ""


def test_a_teammate_sees_team_entries_and_mail_but_nothing_personal(join, remote):
    ann, bob = join("ann"), join("bob")
    with ann.serve() as mcp:
        assert mcp("memory_save", kind="note", title="Shared")["synced"]
        private = mcp("memory_save", kind="note", title="Private", scope="personal")["id"]
        (shared,) = ids(mcp("memory_search", scope="team"))
        assert "cannot supersede" in mcp.refusal("memory_update", id=shared, superseded_by=private)
        mcp("msg_send", to="Bob", text="Hello")
    os.utime(bob.folder / "team/.git/memobank-pulled", (0, 0))
    with bob.serve() as mcp:
        assert [row["title"] for row in mcp("memory_search")["results"]] == ["Shared"]
        assert [message["from"] for message in mcp("msg_read")["messages"]] == ["ann"]
    assert "Private" not in remote.git("log -p")


@pytest.mark.parametrize("clones", [1, 3])
def test_four_writers_lose_nothing(join, remote, clones):
    machines = [join(user) for user in ("ann", "ann", "bob")[:clones]]

    def write(writer):
        with machines[writer % clones].serve() as mcp:
            for n in range(25):
                mcp("memory_save", kind="fact" if n % 5 == 0 else "note", title=f"Entry {writer} {n}")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    for machine in machines * 2:
        machine("sync")
    assert_whole(machines[0], remote)
    assert len(join("new").titles()) == 100


def test_offline_edits_of_one_entry_keep_both_versions(join, remote):
    ann, bob = join("ann"), join("bob")
    id = ann("save", "Pool", "Nine.")["id"]
    assert bob("sync")["stores"] == [{"scope": "team", "synced": True, "pulled": 1, "pushed": 0}]
    away = remote.root.rename(remote.root.with_name("away"))
    for member, change in (
        (ann, {"body": "Ten.", "status": "verified"}),
        (bob, {"body": "Eleven.", "tags": ["db"]}),
    ):
        with member.serve() as mcp:
            assert mcp("memory_update", id=id, **change)["synced"] is False
            assert ids(mcp("memory_search", query=change["body"])) == [id]
    assert ann("sync", code=2)["synced"] is False
    away.rename(remote.root)
    for member in (ann, bob, ann):
        assert_whole(member, remote)
    entry = ann("show", id, "--history")
    assert (entry["status"], entry["tags"]) == ("verified", ["db"])
    assert {version["body"] for version in entry["history"]} == {"Nine.", "Ten.", "Eleven."}


@posix_only
@pytest.mark.parametrize(
    ("script", "said"), [("echo Push blocked; exit 1", "Push blocked"), ("sleep 30; exit 1", "not answered")]
)
def test_a_remote_that_rejects_or_hangs(join, remote, script, said):
    ann, hook = join("ann"), remote.root / "hooks/pre-receive"
    hook.write_text(f"#!/bin/sh\n{script}\n")
    hook.chmod(0o755)
    saved = ann("save", "Kept")
    assert (saved["synced"], said in saved["warnings"][0]) == (False, True)
    hook.unlink()
    assert_whole(ann, remote)
    assert join("bob").titles() == ["Kept"]


KILLER = """#!/bin/sh
echo >> "$STEPS"
if [ $(($(wc -l < "$STEPS"))) -eq "$KILL_AT" ]; then
  case "$*" in *read-tree*) touch .git/index.lock;; *fast-import*|*update-ref*) touch .git/HEAD.lock;; esac
  kill -9 $PPID; exit 1
fi
exec {git} "$@"
"""


@posix_only
@pytest.mark.parametrize("command", ["save", "sync"])
def test_a_kill_before_any_git_step_loses_nothing(join, remote, home, command):
    ann, bob = join("ann"), join("bob")
    killer = home / "bin/git"
    killer.parent.mkdir()
    killer.write_text(KILLER.format(git=shutil.which("git")))
    killer.chmod(0o755)
    acknowledged = []
    for step in range(1, 99):
        acknowledged.append(f"Theirs {step}")
        bob("save", acknowledged[-1])
        env = {
            "PATH": f"{killer.parent}:{os.environ['PATH']}",
            "STEPS": str(home / f"{step}"),
            "KILL_AT": str(step),
        }
        args = [command, *[f"Ours {step}"] * (command == "save")]
        survived = ann.project.run("memory", *args, env=ann.env | env, code=None).returncode == 0
        assert_whole(ann, remote)
        assert set(ann.titles()) >= set(acknowledged)
        if survived:
            break
    assert 6 < step < 98


def test_a_token_goes_to_the_remote_and_nowhere_else(join, home):
    ann, token, offered = join("ann"), "an-unremarkable-token", []

    class Refuser(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            offered.append(self.headers["Authorization"])
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Refuser) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ann.git(f"remote set-url origin http://127.0.0.1:{server.server_port}/memory.git")
        env = {"MEMOBANK_MEMORY_TOKEN": token, "GIT_TRACE": str(home / "trace"), "no_proxy": "127.0.0.1"}
        replies = [ann("save", "Title", env=env), ann("sync", env={"no_proxy": "127.0.0.1"}, code=2)]
        server.shutdown()
    assert f"Basic {b64encode(f'x-access-token:{token}'.encode()).decode()}" in offered
    assert token not in json.dumps(replies)
    assert not any(token.encode() in path.read_bytes() for path in home.parent.rglob("*") if path.is_file())
    assert "credential" in ann.project.error("memory", "save", token, env=ann.env | env)


# A store in format version 1, with what other tools write beside it. Every later release must open this.
STORE = {
    "gotchas/20260102T030405-ann-1a2b3c.md": "\ufeff---\r\nid: 20260102T030405-ann-1a2b3c\r\ntype: gotcha\r\n"
    "title: 'Feet: convert first'\r\nauthor: Ann Lee\r\ncreated: '2026-01-02T03:04:05Z'\r\n"
    "updated: '2026-01-02T03:04:05Z'\r\ntags:\r\n- units\r\nstatus: unverified\r\nproject: shop\r\n"
    "files:\r\n- a.py\r\nmood: wary\r\n---\r\n\r\nThe flag is ignored.\r\n",
    "notes/n.md": "---\nid: n\ntitle: Pinned\nproject: shop\nfiles: [a.py]\n"
    "blobs: {a.py: e69de29bb2d1d6434b8b29ae775ad8c2e48c5391}\n---\n",
    "MEMORY.md": "# Memory\n\n- Ships on Fridays [added: 2026-01-02; source: [[people/ann]]]\n"
    "\n## Index\n- [[db]]\n",
    "db.md": "# DB\n\n- Prefers PostgreSQL [added: 2026-01-02; weight: 3]\n\n```\n- no fact\n```\n",
    "status/Ann-Lee.json": '{"user": "Ann Lee", "task": "Units", "progress": null,'
    ' "updated": "2026-01-02T03:04:05Z"}',
    "activity/Ann-Lee.jsonl": '<<<<<<< HEAD\n{"ts": "2026-01-02T03:04:05Z", "user": "Ann Lee"}\n=======\n',
    "messages/m1.json": '{"version": 1, "from": "x", "user": "x", "to": "all", "text": "Old", "order": 1}',
    "messages/m2.json": '{"version": 1, "from": "x", "user": "x", "to": "all", "text": "New", "order": 2}',
    "read/ann-lee/ann-lee.txt": "version 1\nm1\n",
}


@pytest.fixture
def adopted(make, home):
    store, project = make(STORE), make({"a.py": ""}, name="shop")
    (home / "memory").mkdir()
    config = {"version": 1, "user": "Ann Lee", "team_path": store.root.as_posix()}
    (home / "memory/config.json").write_text(json.dumps(config))
    with remembering(project) as mcp:
        yield store, mcp


def test_a_stored_repository_opens_whole(adopted):
    store, mcp = adopted
    reply = mcp("memory_search")
    found = {row["title"]: row for row in reply["results"]}
    assert found.keys() == {"Feet: convert first", "Pinned", "Ships on Fridays", "Prefers PostgreSQL"}
    assert (reply["partial"], found["Pinned"]["code_changed"]) == (False, False)
    assert [message["text"] for message in mcp("msg_read")["messages"]] == ["New"]
    assert [(member["task"], member["old"]) for member in mcp("team_status")["members"]] == [("Units", True)]
    for title in ("Feet: convert first", "Prefers PostgreSQL"):
        mcp("memory_update", id=found[title]["id"], status="stale")
    assert "mood: wary" in store.read("gotchas/20260102T030405-ann-1a2b3c.md")
    assert re.sub("; updated: [^]]+", "", store.read("db.md")) == STORE["db.md"].replace(
        "3]", "3; status: stale]"
    )
    assert mcp("memory_get", id=found["Prefers PostgreSQL"]["id"])["updated"] > "2026-01-03"


def test_someone_elses_uncommitted_work_is_neither_edited_nor_committed(adopted, home):
    store, mcp = adopted
    store.stage({"staged.txt": "Mine."})
    store.write({"db.md": "- Prefers SQLite\n", "activity/Ann-Lee.jsonl": "mine"})
    store.git("config commit.gpgsign true")
    before, config = store.git("status --porcelain"), (home / ".gitconfig").read_text()
    mcp("memory_save", kind="note", title="Added")
    assert "uncommitted changes" in mcp.refusal("memory_save", kind="fact", title="More", topic="db")
    assert len(ids(mcp("memory_search", query="sqlite added"))) == 2
    assert (store.git("status --porcelain"), (home / ".gitconfig").read_text()) == (before, config)
    assert store.read("db.md") == "- Prefers SQLite\n"


def test_an_ignored_file_is_never_committed(adopted):
    store, mcp = adopted
    store.write({".git/info/exclude": "local.md", "local.md": "- Private\n"})
    assert "git ignores it" in mcp.refusal("memory_save", kind="fact", title="More", topic="local")


def test_nothing_personal_can_reach_the_team_by_a_mix_up(join, remote):
    ann = join("ann")
    assert "personal entries" in ann.project.error(
        "memory", "init", "--personal-remote", remote.root.as_uri(), env=ann.env
    )
    fact = ("save", "Deploys are on Friday", "--kind", "fact")
    assert ann(*fact)["id"] != ann(*fact, "--scope", "personal")["id"]


def test_a_save_goes_out_after_a_fetch_that_was_not_merged(join):
    ann, bob = join("ann"), join("bob")
    bob("save", "Theirs")
    ann.git("fetch")
    assert ann("save", "Ours")["synced"]


def merged(project, *versions):
    return merge_file(Repo(project.root.as_posix()), "db.md", *(text.encode() for text in versions)).decode()


def test_a_merge_keeps_moves_code_blocks_and_both_edits_of_a_fact(make):
    project, block = make(), "\n```sh\n{}\n```\n"
    old = f"## Staging\n- off\n\n## Production\n{block.format('a')}\n## Other\n- one\n"
    theirs = f"## Staging\n\n## Production\n- off\n{block.format('a')}{block.format('b')}\n## Other\n- one\n"
    assert merged(project, old, old + "- two\n", theirs) == theirs + "- two\n"
    edits = (
        "- a [added: 1]\n",
        "- a [added: 1; tags: x; updated: 2]\n",
        "- a [added: 1; status: stale; updated: 3]\n",
    )
    assert merged(project, *edits) == "- a [added: 1; status: stale; updated: 3; tags: x]\n"


def test_merged_bullets_have_every_addition_and_no_removal(make):
    project, bullets = make(), st.sets(st.integers(0, 9).map("- {}\n".format))

    @given(bullets, bullets, bullets)
    def check(old, ours, theirs):
        lines = merged(project, *("".join(sorted(version)) for version in (old, ours, theirs))).splitlines(
            True
        )
        assert set(lines) == ours & theirs | ((ours | theirs) - old)

    check()
