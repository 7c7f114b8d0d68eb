"""What not every system has. A test is skipped, with the reason, at the moment that it needs such a thing."""

import functools
import os
import re
import shutil
import stat
import sys
import tempfile

import pytest

IS_WINDOWS = sys.platform == "win32"
SHELLS = ("sh", "bash")
NO_NAME_ON_WINDOWS = r'[<>:"|?*\\\x00-\x1f]|[. ](/|$)'
SCRIPT_DID_NOT_START = r"cannot (spawn|run) "  # as git says it
MISSING_PART_OF_GIT = r"'(submodule|remote-http)' is not a git command"


def require_shell(name="sh"):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")


def require_change_times():
    if IS_WINDOWS:
        pytest.skip("needs a file's time of change, which Python does not give on Windows")


def require_possible_name(name):
    steps = [step for step in name.split("/") if step not in (".", "..")]
    if IS_WINDOWS and re.search(NO_NAME_ON_WINDOWS, "/".join(steps)):
        pytest.skip("needs a file name that Windows forbids")


def require_what_git_lacked(git_said):
    if re.search(SCRIPT_DID_NOT_START, git_said):
        require_shell()
    if IS_WINDOWS and (missing := re.search(MISSING_PART_OF_GIT, git_said)):
        pytest.skip(f"needs git {missing[1]}")


@functools.cache
def can_make_symlinks():
    """Windows asks for a privilege. Wine reports success, and makes none."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink("target", f"{folder}/link")
        except OSError:
            return False
        return os.path.islink(f"{folder}/link")


def skip_for_symlink(*_arguments, **_options):
    pytest.skip("needs symlinks")


def remove_tree(folder):
    """Windows does not remove read-only files, such as git's objects."""
    for parent, _, names in os.walk(folder):
        for name in names:
            if not os.path.islink(f"{parent}/{name}"):
                os.chmod(f"{parent}/{name}", stat.S_IRUSR | stat.S_IWUSR)
    shutil.rmtree(folder)
