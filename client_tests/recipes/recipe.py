"""What every client's recipe has."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import pytest

from client_tests.project import NEW_LINE
from client_tests.standin.script import Call

DUMMY_KEY = "dummy-key"


class Launch(NamedTuple):
    """The arguments and the environment variables that make a client work on the main task, offline."""

    arguments: list[str]
    environment: dict[str, str]


class Delegation(NamedTuple):
    """The steps in which a parent runs a subagent, and the step with which the subagent finishes."""

    parent_steps: list[Call]
    last_step: Call | str = "done"


class Recipe(ABC):
    """How to drive one client in a scratch project.

    The methods that are named after a tool give a step for a script. They take a file's name from the
    project's root.
    """

    name: str  # in the ids of tests, and in the folder of recordings
    program: str
    install_name: str  # what `memobank install` is given
    root_rule_file = "AGENTS.md"  # one that it loads by itself
    needs_user_settings_in_subfolder = False  # it reads a project's settings only when started at its root

    def __init__(self, project):
        self.project = project

    @abstractmethod
    def prepare(self, url):
        """Write the settings that the client needs to use the stand-in at `url`, and give a `Launch`."""

    @abstractmethod
    def read(self, name):
        """The step that reads a file."""

    @abstractmethod
    def edit(self, name, line=NEW_LINE):
        """The step that replaces the old line of a file."""

    @abstractmethod
    def create(self, name):
        """The step that makes a file with the new text."""

    @abstractmethod
    def shell(self, command):
        """The step that runs a shell command."""

    @abstractmethod
    def mcp(self, server, tool, arguments):
        """The step that calls a tool of an MCP server."""

    def delegation(self):
        """How this client runs a subagent, as a `Delegation`."""
        pytest.skip("there is no recipe for this client's subagents")

    def compose_context(self, name, **more):
        """The step that asks our server for a file's rules."""
        return self.mcp("memobank", "docs_compose_context", {"path": name, **more})

    def wait_for_servers(self, count=1):
        """The step that waits until our servers have listed their tools. Some clients start before that."""
        return self.shell(self.project.spy.waiting_command(count))

    def path(self, name):
        return str(self.project.root / name)
