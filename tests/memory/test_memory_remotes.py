"""A remote that is rewritten, renamed, guarded or silent."""

import http.server
import json
import os
import re
import subprocess
import threading
from base64 import b64encode
from urllib.request import urlopen

import pytest
from memory_support import Member, assert_in_step, forget_last_pull, save_fact
from support import serving_pages

RIGHT_TOKEN = "an-unremarkable-token"


def warnings(reply):
    return " ".join(reply.get("warnings", []))


def set_back(remote, commits=1):
    remote.git(f"update-ref refs/heads/trunk trunk~{commits}")


def offline(member):
    member.git("config remote.origin.receivepack false")


def online(member):
    member.git("config --unset remote.origin.receivepack")


def run_advice(member, text):
    member.git(re.search(r"`git -C \S+ ([^`]+)`", text)[1])


class TestPurge:
    @pytest.fixture
    def bob(self, join):
        ann = join("ann")
        ann("save", "Keep")
        ann("save", "Hunter")
        return join("bob")

    @pytest.mark.parametrize("first_step", ["none", "fetch by hand", "upgrade"])
    def test_a_read_follows_it_and_says_so_until_a_sync(self, bob, remote, first_step):
        set_back(remote)
        if first_step == "fetch by hand":
            bob.git("fetch")
        if first_step == "upgrade":
            (bob.folder / "team/.git/memobank-remote").unlink()
        forget_last_pull(bob)

        assert bob.titles() == ["Keep"]
        backup = re.search(r"refs/memobank/\S+", warnings(bob("search")))[0]
        assert "Hunter" in bob.git("log", backup)
        assert "force-push" in warnings(bob("sync"))
        assert warnings(bob("search")) == ""
        assert "Hunter" not in remote.git("log -p --all")

    def test_a_save_that_did_not_pull_first_sends_only_itself(self, bob, serve, remote):
        with serve(bob) as mcp:
            mcp("memory_sync")
            set_back(remote)
            assert mcp("memory_save", kind="note", title="New")["synced"]
        assert bob.titles() == ["Keep", "New"]
        assert "Hunter" not in remote.git("log -p --all")

    def test_unsent_edits_of_what_was_purged_stay_behind(self, bob, serve, remote):
        with serve(bob) as mcp:
            fact = save_fact(mcp, "Hunter two", topic="db")
            offline(bob)
            (note,) = mcp("memory_search", kind="note", query="hunter")["results"]
            mcp("memory_update", id=note["id"], tags=["x"])
            mcp("memory_update", id=fact, status="verified")
            save_fact(mcp, "New fact", topic="db")
        set_back(remote, commits=2)
        online(bob)

        assert note["id"] in warnings(bob("sync"))
        assert bob.titles() == ["Keep", "New fact"]
        assert "Hunter" not in remote.git("log -p --all")
        assert_in_step(bob, remote)

    def test_a_history_with_a_new_root_is_followed(self, bob, remote):
        root = remote.git("commit-tree trunk~1^{tree} -m Fresh").strip()
        remote.git("update-ref refs/heads/trunk", root)
        assert_in_step(bob, remote)
        assert remote.git("rev-parse trunk").strip() == root

    def test_commits_that_someone_pushes_back_are_reported(self, bob, remote):
        purged = remote.git("rev-parse trunk").strip()
        set_back(remote)
        bob("sync")
        remote.git("update-ref refs/heads/trunk", purged)
        assert "are back" in warnings(bob("sync"))

    def test_an_emptied_remote_is_filled_only_on_request(self, bob, remote):
        remote.git("update-ref -d refs/heads/trunk")
        saved = bob("save", "New")
        assert saved["synced"] is False
        assert remote.git("for-each-ref") == ""
        run_advice(bob, warnings(saved))
        assert_in_step(bob, remote)

    def test_another_remote_is_no_purge(self, bob, make, tmp_path):
        other = tmp_path / "other.git"
        bob.git("clone -q --bare", make({"db.md": "- Theirs\n"}).root, other)
        bob.git("remote set-url origin", other)
        assert bob("sync")["synced"]
        assert bob.titles() == ["Hunter", "Keep", "Theirs"]


class TestRenamedBranch:
    def test_a_save_follows_it(self, join, remote):
        ann = join("ann")
        remote.git("branch -m trunk next")
        saved = ann("save", "After")
        assert saved["synced"]
        assert "from the branch trunk to next" in warnings(saved)
        assert remote.git("branch --format=%(refname:short)") == "next\n"
        assert join("bob").titles() == ["After"]

    def test_a_new_default_that_lacks_our_saves_stops_the_sync(self, join, remote):
        ann = join("ann")
        remote.git("branch next")
        ann("save", "Ours")
        remote.git("symbolic-ref HEAD refs/heads/next")
        bob = join("bob")
        bob("save", "Theirs")

        (report,) = ann("sync", code=2)["stores"]
        assert ann("save", "Unsent")["synced"] is False
        run_advice(ann, report["reason"])
        assert_in_step(ann, remote)
        assert ann.titles() == ["Ours", "Theirs", "Unsent"]

    def test_a_branch_that_was_chosen_stays(self, join, remote):
        ann = join("ann")
        ann.git("config memobank.branch trunk")
        remote.git("branch next")
        remote.git("symbolic-ref HEAD refs/heads/next")
        assert warnings(ann("sync")) == ""
        ann("save", "Ours")
        assert "Ours" in remote.git("log trunk")

    def test_saves_on_the_old_branch_are_reported(self, join, remote):
        ann = join("ann")
        remote.git("branch -m trunk next")
        bob = join("bob")
        offline(ann)
        ann("save", "Astray")
        ann.git("push", remote.root, "HEAD:trunk")  # as the first release does
        assert "someone saves to the branch trunk" in warnings(bob("sync"))


def test_pulls_do_not_pile_up_merges_while_a_save_is_unsent(join, serve, remote):
    ann = join("ann")
    bob = join("bob")
    offline(ann)
    ann("save", "Unsent", "--kind", "fact")
    for number in range(3):
        bob("save", f"Theirs {number}", "--kind", "fact")
        ann("sync", code=2)
    assert ann.git("rev-list --count --merges HEAD") == "1\n"

    online(ann)
    assert_in_step(ann, remote)
    assert ann.titles() == ["Theirs 0", "Theirs 1", "Theirs 2", "Unsent"]


def test_the_dashboard_sends_a_save_that_is_waiting(join, remote, monkeypatch):
    ann = join("ann")
    offline(ann)
    ann("save", "Unsent")
    online(ann)
    forget_last_pull(ann)
    monkeypatch.setenv("MEMOBANK_MEMORY_DIR", str(ann.folder))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving_pages(ann.project) as address, urlopen(f"{address.rstrip('/')}/memory") as page:
        assert b"Unsent" in page.read()
    assert "Unsent" in remote.git("log")


def test_the_later_edit_of_each_key_wins(join, remote):
    ann = join("ann")
    ann("save", "Pool", "Nine.")
    bob = join("bob")

    def edit(member, old, new, minute):
        (file,) = (member.folder / "team/notes").iterdir()
        file.write_text(file.read_text().replace(old, new))
        member.git(f"commit -qam edit --date=2030-01-01T00:0{minute}:00Z")

    edit(ann, "Nine.", "Earlier.", minute=1)
    edit(bob, "Nine.", "Later.", minute=2)
    edit(bob, "title: Pool", "title: Earlier", minute=3)
    edit(ann, "title: Pool", "title: Later", minute=4)
    ann("sync")
    bob("sync")
    (row,) = bob("search")["results"]
    assert (row["title"], row["snippet"]) == ("Later", "Later.")


class TestAdopting:
    @pytest.fixture
    def adopt(self, project, make, remote, tmp_path):
        def adopt(files):
            own = make(files)
            own.git("remote add origin", remote.root)
            own.git("push -qu origin HEAD:trunk")
            own.git("commit -q --allow-empty -m Private")
            member = Member(project, tmp_path / "machine")
            member("init", "--path", own.root, "--user", "ann")
            return member, own

        return adopt

    def test_ones_own_repository_is_pushed_only_on_request(self, adopt, remote):
        ann, own = adopt({"MEMORY.md": "# Memory\n", "notes/mine.txt": ""})
        assert "only when you ask" in warnings(ann("save", "First"))
        (own.root / ".git/memobank-pulled").unlink()
        ann("search")
        ann("init", "--path", own.root)
        assert "Private" not in remote.git("log")

        ann("sync")
        assert "First" in remote.git("log")
        assert ann("save", "Second")["synced"] is False
        ann("sync", "--auto", "on")
        ann("init", "--path", own.root)
        assert ann("save", "Third")["synced"]
        ann("sync", "--auto", "off")
        assert ann("save", "Fourth")["synced"] is False

    @pytest.mark.parametrize(
        "files", [{"notes/.gitkeep": ""}, {"MEMORY.md": "", "activity/bob.jsonl": ""}], ids=["crew", "team"]
    )
    def test_a_teams_store_syncs(self, adopt, files):
        ann, _ = adopt(files)
        assert ann("save", "First")["synced"]

    def test_one_that_the_first_release_adopted_still_syncs(self, adopt):
        ann, own = adopt({"MEMORY.md": "# Memory\n"})
        config = {"version": 1, "user": "ann", "team_path": own.root.as_posix()}
        (ann.folder / "config.json").write_text(json.dumps(config))
        ann("init", "--path", own.root)
        assert ann("save", "First")["synced"]

    @pytest.mark.parametrize("exists", [True, False])
    def test_a_missing_or_empty_folder_becomes_a_store(self, project, tmp_path, exists):
        folder = tmp_path / "new/memory"
        if exists:
            folder.mkdir(parents=True)
        project.run("memory", "init", "--path", folder)
        project.run("memory", "save", "Likes tabs", "--kind", "fact")
        assert "Likes tabs" in (folder / "MEMORY.md").read_text()

    def test_a_folder_that_cannot_be_made_is_an_error(self, project, tmp_path):
        (tmp_path / "file").touch()
        assert "cannot make" in project.error("memory", "init", "--path", tmp_path / "file/memory")


class GitOverHttp(http.server.BaseHTTPRequestHandler):
    """Serves the repositories in `server.folder` to whoever has the token."""

    def do_GET(self):
        self.server.may_answer.wait()
        login = b64encode(f"x-access-token:{RIGHT_TOKEN}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {login}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()
            return

        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "member",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    def do_POST(self):
        self.do_GET()


class TestOverHttp:
    @pytest.fixture
    def server(self, remote, monkeypatch):
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), GitOverHttp) as server:
            server.folder = remote.root.parent
            server.url = f"http://127.0.0.1:{server.server_port}/{remote.root.name}"
            server.may_answer = threading.Event()
            server.may_answer.set()
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield server
            server.may_answer.set()
            server.shutdown()

    @pytest.fixture
    def ann(self, project, server, tmp_path):
        member = Member(project, tmp_path / "machine")
        member.env["MEMOBANK_MEMORY_TOKEN"] = RIGHT_TOKEN
        member("init", "--repo", server.url, "--user", "ann")
        return member

    def test_the_token_clones_pulls_and_pushes(self, ann, join, remote):
        join("bob")("save", "Theirs")
        assert ann("save", "Ours")["synced"]
        assert_in_step(ann, remote)
        assert ann.titles() == ["Ours", "Theirs"]

    def test_joining_without_the_token_names_it(self, project, server):
        assert "MEMOBANK_MEMORY_TOKEN" in project.error("memory", "init", "--repo", server.url)

    def test_a_save_outlasts_a_refused_token(self, ann, remote):
        saved = ann("save", "Kept", env={"MEMOBANK_MEMORY_TOKEN": "an-expired-token"})
        assert saved["synced"] is False
        assert "MEMOBANK_MEMORY_TOKEN" in warnings(saved)
        assert "an-expired-token" not in warnings(saved)
        assert_in_step(ann, remote)
        assert "Kept" in remote.git("log")

    @pytest.mark.real_processes
    def test_a_save_and_a_read_outlast_a_remote_that_hangs(self, ann, server, remote):
        server.may_answer.clear()
        assert ann("save", "Kept")["synced"] is False
        forget_last_pull(ann)
        found = ann("search")
        assert len(found["results"]) == 1
        assert "has not answered" in warnings(found)

        server.may_answer.set()
        assert_in_step(ann, remote)
        assert "Kept" in remote.git("log")
