"""One settings file of one client, and the commands that write it."""

from typing import NamedTuple

from memobank.clients.base import Client


class ClientFile(NamedTuple):
    """One settings file of one client."""

    client_name: str
    client: Client
    path: str
    label: str
    is_in_project: bool  # as opposed to the user's own

    @property
    def install_command(self) -> str:
        """The command that writes our entries into this file."""
        command = f"memobank install {self.client_name}"
        if self.client.knows_projects and not self.is_in_project:
            command += " --user"
        return command

    @property
    def reinstall_command(self) -> str:
        return f"{self.install_command} --undo, then {self.install_command}"
