"""Claude Desktop. It does not know projects, and it has no hooks."""

from memobank.clients.base import Client


class ClaudeDesktop(Client):
    user_files = ("{config}/Claude/claude_desktop_config.json",)
    skills_folder = ""
    install_note = "Restart Claude Desktop."


CLIENT = ClaudeDesktop()
