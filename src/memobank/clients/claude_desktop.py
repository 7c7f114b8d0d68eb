"""Claude Desktop. It does not know projects, and it has no hooks."""

import os
from contextlib import suppress

from memobank.clients.base import Client

SETTINGS_FILE = "Claude/claude_desktop_config.json"


class ClaudeDesktop(Client):
    user_files = (f"{{config}}/{SETTINGS_FILE}",)
    skills_folder = ""
    install_note = "Restart Claude Desktop."

    def server_files(self, root: str | None) -> list[str]:
        """The MSIX build on Windows reads a private copy of the settings, and not the usual file."""
        usual = super().server_files(root)
        if root is not None:
            return usual
        packaged = [f"{folder}/{SETTINGS_FILE}" for folder in _private_folders()]
        return [*packaged, *filter(os.path.exists, usual)] if packaged else usual


def _private_folders() -> list[str]:
    local = os.environ.get("LOCALAPPDATA")
    if not local:
        return []
    packages = f"{local}/Packages".replace(os.sep, "/")
    with suppress(OSError):
        names = sorted(name for name in os.listdir(packages) if name.startswith("Claude_"))
        return [f"{packages}/{name}/LocalCache/Roaming" for name in names]
    return []


CLIENT = ClaudeDesktop()
