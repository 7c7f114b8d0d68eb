"""Windsurf. Its settings are in the folders of its Devin agent, or in the older Codeium folder."""

import sys

from memobank.clients.base import Client

if sys.platform == "win32":
    DEVIN_FOLDER = "{config}/devin"
else:
    DEVIN_FOLDER = "~/.config/devin"


class Windsurf(Client):
    project_files = (".devin/mcp_config.json",)
    user_files = (f"{DEVIN_FOLDER}/mcp_config.json", "~/.codeium/windsurf/mcp_config.json")


CLIENT = Windsurf()
