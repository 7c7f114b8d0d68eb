import os
import sysconfig

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

from support import Project  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees, or touches, the settings of whoever runs it."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text(
        "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
        '[protocol "file"]\nallow = always\n[gc]\nauto = 0\n[maintenance]\nauto = false\n'
    )
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "CLAUDE", "MEMOBANK", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("MEMOBANK_CACHE_DIR", str(folder / "cache"))
    monkeypatch.setenv("MEMOBANK_MEMORY_DIR", str(folder / "memory"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def make(tmp_path):
    """Makes a repository whose first commit, 30 days old, holds `files`."""

    def make(files=None, *, git=True, name=None):
        project = Project(tmp_path.resolve() / (name or f"project{len(os.listdir(tmp_path))}"))
        project.write(files or {})
        if git:
            project.git("init -q")
            if files:
                project.commit(on=-30)
        return project

    return make
