"""The fixtures that every test can use."""

import os
import sys
import sysconfig
import time

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support", "drift_support")

from support import Project  # noqa: E402
from system_support import can_make_symlinks, skip_for_symlink  # noqa: E402

GIT_CONFIG = """\
[user]
name = Dev
email = dev@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[core]
fsync = none
[gc]
auto = 0
[maintenance]
auto = false
"""
PREFIXES_OF_SETTINGS = ("GIT_", "XDG_", "CLAUDE", "MEMOBANK", "PRE_COMMIT", "CI_")
HOME_VARIABLES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA")

# A test's `day()` and the command's today must be the same day. In the evening, go six hours west.
if sys.platform != "win32":
    os.environ["TZ"] = "UTC" if time.gmtime().tm_hour < 18 else "WEST+6"
    time.tzset()

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--real-processes", action="store_true", help="start Python anew for each command")


@pytest.fixture(autouse=True)
def _real_processes(request, monkeypatch):
    if request.config.getoption("real_processes") or request.node.get_closest_marker("real_processes"):
        monkeypatch.setattr(Project, "real_processes", True)


@pytest.fixture(autouse=True)
def _symlinks(tmp_path, monkeypatch):
    """It comes after `tmp_path`, for which pytest tries a symlink of its own."""
    if not can_make_symlinks():
        monkeypatch.setattr(os, "symlink", skip_for_symlink)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new home folder, so that no test sees or touches the settings of whoever runs it."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text(GIT_CONFIG)

    for name in list(os.environ):
        if name.startswith(PREFIXES_OF_SETTINGS) or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each command would compile us again
    for name in HOME_VARIABLES:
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
    """A function that makes a repository. Its first commit is 30 days old, and holds `files`."""

    def make(files=None, *, git=True, name=None):
        name = name or f"project{len(os.listdir(tmp_path))}"
        project = Project(tmp_path.resolve() / name)
        project.write(files or {})
        if git:
            project.git("init -q")
            if files:
                project.commit(on=-30)
        return project

    return make
