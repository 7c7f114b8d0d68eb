"""Colour is for a person at a terminal."""

import os
import re
import subprocess

import pytest
from support import doc, posix_only

FORCED = {"FORCE_COLOR": "1"}
CODE = r"\x1b\[\d+m"


@pytest.fixture
def project(make):
    project = make({**doc("pay", ["src/**"]), "src/a.py": "A = 1\n"})
    project.write({"src/a.py": "A = '\x1b[2J'\n"})
    return project


@posix_only
@pytest.mark.parametrize(
    ("env", "is_coloured"),
    [
        ({}, True),
        ({"NO_COLOR": ""}, True),
        ({"NO_COLOR": "1", **FORCED}, False),
        ({"TERM": "dumb"}, False),
        ({"FORCE_COLOR": "0"}, False),
    ],
)
def test_a_terminal_gets_colour_unless_it_is_turned_off(project, env, is_coloured):
    reader, terminal = os.openpty()
    env = os.environ | {"TERM": "xterm"} | env
    subprocess.run(["memobank", "drift"], cwd=project.root, env=env, stdout=terminal, check=True)
    said = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert (b"\x1b[33m" in said) == is_coloured


@pytest.mark.parametrize("command", [["check"], ["review", "pay", "--diff"]])
def test_colour_adds_only_our_own_codes(project, command):
    plain, coloured = project.out(*command), project.out(*command, env=FORCED)
    assert "\x1b" not in plain
    assert coloured != plain
    assert re.sub(CODE, "", coloured) == plain


@pytest.mark.parametrize("format", ["json", "markdown", "github", "gitlab", "sarif"])
def test_what_a_program_reads_has_no_colour(project, format):
    assert "\x1b" not in project.out("check", "--format", format, env=FORCED)
