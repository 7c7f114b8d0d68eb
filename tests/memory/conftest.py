import os

import pytest
from memory_support import CODE, Member
from support import Project, remembering

from memobank.memory.store import sync

WAITS = ("READ_WAIT_SECONDS", "WRITE_WAIT_SECONDS", "SYNC_WAIT_SECONDS")


@pytest.fixture(autouse=True)
def long_waits(monkeypatch):
    """A busy machine must not pass for a remote that hangs. Real processes keep the real waits."""
    for name in WAITS:
        monkeypatch.setattr(sync, name, 60)


@pytest.fixture
def project(make):
    return make({"src/db.py": CODE, "src/web.py": ""}, name="shop")


@pytest.fixture
def mcp(project):
    with remembering(project) as session:
        yield session


@pytest.fixture
def store(mcp, home):
    """The personal store, made by a message so that it has no entry."""
    mcp("msg_send", to="nobody", text="Hello")
    return Project(home / "memory/personal")


@pytest.fixture
def remote(tmp_path):
    bare = Project(tmp_path.resolve() / "remote.git")
    bare.git("init -q --bare -b trunk")
    return bare


@pytest.fixture
def join(project, remote, tmp_path):
    """Makes a teammate on a new machine."""

    def join(user):
        folder = tmp_path.resolve() / f"machine{len(os.listdir(tmp_path))}"
        member = Member(project, folder)
        member("init", "--repo", remote.root, "--user", user)
        return member

    return join


@pytest.fixture
def serve(monkeypatch):
    """Starts a member's server in this process. Only one member's may be open at a time."""

    def serve(member):
        monkeypatch.setenv("MEMOBANK_MEMORY_DIR", str(member.folder))
        return remembering(member.project)

    return serve
