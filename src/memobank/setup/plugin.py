"""The Claude Code plugin. It is on in every project, so its server offers tools only where they are needed.

Its hooks can always run: they are silent without rules, and a second hook never repeats the first.
"""

from contextlib import suppress

from memobank.base import paths
from memobank.clients.claude_code import CLIENT
from memobank.enforce.commands import check_summary
from memobank.project import Project
from memobank.setup.launcher import PROGRAM
from memobank.setup.server_entry import is_memory_server, our_servers_in

# Claude Code itself starts only one of two servers that have the same command.
COMMAND = [PROGRAM, "serve"]


def needs_server(project: Project, folder: str) -> bool:
    """Whether the project has rules, and no other server of ours for a client that starts in `folder`."""
    if any(command != COMMAND for command in _listed_spec_servers(folder)):
        return False
    return bool(project.registry().file) or project.read(check_summary).has_documents


def _listed_spec_servers(folder: str) -> list[list[str]]:
    commands: list[list[str]] = []
    for path in (*CLIENT.server_files(folder), *CLIENT.server_files(None)):
        with suppress(OSError):
            commands += our_servers_in(path, paths.read_bytes(path), CLIENT).values()
    return [command for command in commands if not is_memory_server(command)]
