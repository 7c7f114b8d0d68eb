"""The skill that teaches an agent to use memobank. Several clients can share one folder of skills."""

from memobank.base.package import shipped
from memobank.base.text import digest, unix_line_ends
from memobank.base.writing import Writer
from memobank.clients import all_clients
from memobank.clients.base import Client, user_path
from memobank.setup.server_entry import our_servers_in

TEMPLATE = "skills/memobank/SKILL.md"
# The digest of the template in each release. The user has not edited a file that has one of these.
RELEASED_DIGESTS = ("9e063546103532b28290cbcc", "2a597eec4eebe72e21ebcfa1", "efe2b06201626e907119f254")


def add_skill(writer: Writer, client: Client, root: str | None) -> None:
    """Write the skill into the project at `root`. With no root, into the user's home folder."""
    if not client.skills_folder:
        return
    path = skill_path(client, root)
    content = writer.read(path)
    if content and digest(unix_line_ends(content)) in RELEASED_DIGESTS:
        writer.write(path, shipped(TEMPLATE).encode(), replacing=content)
    else:
        writer.create(path, shipped(TEMPLATE).encode())


def remove_skill(writer: Writer, client: Client, root: str | None) -> None:
    """Remove the skill, unless another client still uses it or the user has edited it."""
    if not client.skills_folder or _is_in_use(writer, client.skills_folder, root):
        return
    path = skill_path(client, root)
    content = writer.read(path)
    if not content:
        return
    if _is_unedited(content):
        writer.remove(path, holding=content)
    else:
        writer.note(f"kept {writer.shown(path)}, since it differs from ours")


def skill_path(client: Client, root: str | None) -> str:
    folder = f"{root}/{client.skills_folder}" if root else user_path(client.user_skills_folder)
    return f"{folder}/memobank/SKILL.md"


def _is_unedited(content: bytes) -> bool:
    content = unix_line_ends(content)
    return content == shipped(TEMPLATE).encode() or digest(content) in RELEASED_DIGESTS


def _is_in_use(writer: Writer, skills_folder: str, root: str | None) -> bool:
    for client in all_clients().values():
        files = client.server_files(root) if client.skills_folder == skills_folder else []
        if any(our_servers_in(path, writer.read(path), client) for path in files):
            return True
    return False
